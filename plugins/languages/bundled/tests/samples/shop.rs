//! The module.
extern crate alloc;
use a::{b::{c, self}, d as e, f::*};
use g;
pub use crate::store::Store;
mod other;

pub const LIMIT: [u8; 1] = [
    u8::MAX,
];
static COUNT: u8 = 0;
/// A cart.
#[derive(Clone)]
// Between attributes.
#[allow(clippy::all)]
pub struct Cart<T> {
    #[serde(skip)]
    items: std::vec::Vec<T>,
}
enum Color { Red, Mixed(u8) }
trait Pay {
    type Receipt;
    fn pay(&self);
}
impl<T> Pay for &shop::Cart<T> {
    fn pay(&self) {
        fn inner() {}
        let cart = Cart { items: crate::a::b() };
        crate::a::b();
        store::Db::open::<T>().close();
        println!("é {cart:?} {{x}} {}", money::round(1));
    }
}
macro_rules! twice {
    ($a:expr) => { run($a) };
}
cfg_if! {
    pub fn wrapped(a: u8) -> u8 { a }
}
#[cfg(not(test))]
fn real() {}
#[cfg(all(test, unix))]
mod tests {
    #[tokio::test]
    async fn pays() {}
}
