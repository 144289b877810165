package shop

import "fmt"
import (
	alias "example.com/a/b"
)

const Limit = 3
const (
	A = iota // first
	B
)

var x, _ = load(`raw`)

// Cart holds items.
type Cart[T any] struct {
	Items, More []T `json:"items"`
	Embedded
}
type Payer interface {
	Pay(n int) error
}
type ID = string

func (c *Cart[T]) Add(item T) {
	var local = alias.Thing{}
	each := func() { fmt.Println("é", local) }
	each()
	convert[int](item)
}
