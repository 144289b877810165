package com.shop

import com.shop.store.{Store, Row => Line}
import com.shop.items._
import scala.util.Try

/** What someone buys. */
@deprecated("old")
case class Cart[T](items: List[T], owner: String) extends Base[T] with Priced {
  val limit = 10
  var count: Int = 0

  def add(item: T): Cart[T] = {
    val text = s"for $owner: ${items.size}"
    def twice(n: Int) = n * 2
    new Cart(item :: items, text.trim())
  }

  def +(other: Cart[T]) = merge[T](other)
}

class Till(val id: Int, drawer: Drawer)

trait Priced {
  type Unit
  val currency: String
  def price: Int
}

object Ledger:
  given byCents: Ordering[Entry] = Ordering.by(_.cents)
  val (low, high) = (1, 'c')

  extension (cart: Cart[Int]) def total = cart.items map price

enum State:
  case Open, Paid
  case Failed(reason: String)

class CartSuite extends FunSuite {
  test("is empty") {
    check()
  }
  "A cart" should "add up" in {
    check()
  }
  @Test def totals(): Unit = ()
}
