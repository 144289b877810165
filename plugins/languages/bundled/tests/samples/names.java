package com.shop;

import com.shop.store.Store;
import com.shop.store.Store.Row;
import static com.shop.Money.round;
import com.shop.items.*;

class Cart<T extends Item> extends Base<T> implements Priced, a.Sized {
    private final List<? extends T> items = null;
    Row rows[];

    @Route(path = "/")
    <R> R add(Store store, T... more) {
        var row = store.find(this.items.get(0)).first();
        for (var item : more) item.check();
        try (Reader reader = open()) {
            super.add(rows[0].id);
        } catch (Missing | Broken error) {
            error.report();
        }
        if (row instanceof Book book) book.read();
        items.stream().map(it -> it.price()).forEach(Money::round);
        return ((Maker<R>) row).make(Row::new, Cart.this.rows);
    }

    enum State { OPEN }

    record Line(Item item) {}
}
