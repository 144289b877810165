package com.shop

import com.shop.store.Store as Db
import com.shop.items.*

class Cart<T : Item>(val store: Db, size: Int) : Base<T>(size), Priced {
    private val items: List<T>? = null
    val total by lazy { Money(1) }

    fun add(vararg more: T, build: Line.() -> Unit): store.Row {
        val (row, count) = this.store.find(key = 1)!!.first()
        for (item in more) item.check()
        items?.map { it.price() }?.forEach { price -> price.round() }
        row.let { it.save() }
        Line(size = 1).apply { check() }
        if (row is Book) row.read()
        when (row) {
            is Map -> row.fold()
        }
        row.next.size = !super.isEmpty()
        try { run(2) { Money::round } } catch (error: Missing) { error.report() }
    }
}

enum class State { OPEN }

fun Cart.first() = items[0]

class Till
@Inject internal constructor(val cart: Cart) : Priced {
    fun open() = cart.first()
}
