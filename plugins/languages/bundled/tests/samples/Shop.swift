import Foundation
@testable import Shop.Parts

let limit = 3
/// A cart.
@MainActor
public final class Cart<T>: Base {
    var size = 0
    var total: Int {
        let local = items[0]
        return 1 + sum(local)
    }
    init(size: Int) { super.init() }
    deinit {}
    subscript(i: Int) -> Int { i }
    @Test func adds() throws {
        func inner() {}
        try log.write("é \(format(size)) end")
        finish(.success(()), Box<Int>())
    }
}
protocol Payer {
    associatedtype Receipt
    var name: String { get }
    func pay()
}
enum Color { case red, green(Int) }
struct Point {}
extension Shop.Cart: Payer where T: Equatable {
#if os(iOS)
    func pay() {}
#else
    func refuse() {}
#endif
}
typealias Id = String
