package com.shop

import com.shop.store.{Store, Row => Line}
import com.shop.items._
import com.shop.Money.round
import com.shop.tax.Rate as Tax

class Cart[T <: Item](val items: List[T], store: Store) extends Base[T](1) with a.Priced {
  val first = new Line(1)
  def size: Int = items.size

  def add(item: T, more: Seq[Line]): Line = {
    val row = store.find(this.items, limit = 1).first
    val (left, right) = row.halves
    for (it <- more) it.check()
    items.map(it => it.price)
    more.foreach { (line: Line) => line.print() }
    row match {
      case book: Book => book.read()
      case Pair(one, _) => one.read()
    }
    super.add(Line(2))
  }
}
