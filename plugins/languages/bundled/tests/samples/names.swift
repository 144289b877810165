class Cart<T: Item>: Base, Shop.Priced {
    var items: [T]? = nil
    let total = Money(1)

    func add(to store: Store, size: Int) -> Row {
        let row = try self.items[0].find(key: .first)
        guard let line = store.first() else { return }
        for item in items { item.check() }
        items.map { it in it.price }.filter { $0.isOpen }
        switch row {
        case .book(let book): super.read(book as Book)
        }
    }
}

extension Cart: Sized {}

enum State { case open }
