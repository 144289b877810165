package shop

import a.b.C as D
import a.c.*

const val LIMIT = 3
typealias Id = String

/** A cart. */
@Entity
class Cart(val size: Int, plain: Int) : Base(plain) {
    val total: Int
        get() = sum(1)

    constructor() : this(0, 0)

    @Test
    fun `adds one`() {
        val local = "é $size and ${items.count()}"
        fun inner() = 1 to 2
        if (!isEmpty()) listOf<Int>(1).forEach { print(it) }
    }

    companion object {
        fun create() = Cart()
    }
}
interface Payer {
    fun pay()
}
enum class Color { RED, GREEN }
object Registry
fun List<Cart>?.first(): Cart = TODO()
