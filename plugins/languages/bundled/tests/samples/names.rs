use super::super::money::*;
use crate::store::{self, Row as Line, rows::Key};

struct Cart<'a, T: Item> {
    items: Vec<&'a T>,
    store: Arc<dyn store::Reader + Send>,
}

enum Change {
    Clear,
    Add(Line),
    Move { to: Key },
}

trait Priced: Sized {
    fn price(&self, round: impl Fn(Line) -> u32) -> Option<Self>;
}

impl<T> Priced for Cart<'_, T>
where
    T: Item,
{
    fn price(&self, (first, _): (Line, Key)) -> Option<Self> {
        let row = self.store.find(first.0)?;
        if let Some(Change::Move { to }) = row.change() {
            to.check();
        }
        for item in &self.items {
            assert!(item.size().is_empty(), "{}", other.size(Key::new()));
        }
        let total = self.items.iter().map(|it| it.price());
        Self { items, store: store::open() }
    }
}

cfg_rt! {
    fn wrapped(cart: Cart) { cart.total(); }
}
