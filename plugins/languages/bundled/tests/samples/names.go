package shop

import (
	"example.com/app/store/v2"
	y "gopkg.in/yaml.v3"
	. "example.com/app/money"
)

type Cart[T Item] struct {
	*store.Base
	items  []T
	prices map[string]*Price
}

type Reader interface {
	io.Closer
	Read(a, b int) (Item, error)
}

type Code Number

const (
	Open Code = iota
	Closed
)

var empty = &Cart[Item]{items: nil}

func (c *Cart[T]) Add(store *store.DB, more ...T) error {
	item, err := store.Find(c.items[0].ID)
	if price, ok := c.prices["a"]; ok {
		price.Show()
	}
	for _, it := range more {
		it.Check()
	}
	switch v := item.(type) {
	case *Book:
		v.Read()
	}
	lines := []Line{{Count: 1}}
	byName := map[string]Line{key: {Count: 2}}
	run := func(l Line) *Price { return new(Price) }
	for _, test := range []struct{ cart *Cart }{{cart: nil}} {
		test.cart.Add()
	}
	return err
}
