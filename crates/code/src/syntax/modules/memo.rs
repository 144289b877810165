//! Keeps what was worked out for a path, so that each manifest is read once.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub struct Memo<T>(RefCell<FxHashMap<String, Rc<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Memo<T> {
    /// The value for `path`. `make` may ask for the values of other paths.
    pub fn get(&self, path: &str, make: impl FnOnce() -> T) -> Rc<T> {
        if let Some(known) = self.0.borrow().get(path) {
            return known.clone();
        }
        let made = Rc::new(make());
        self.0.borrow_mut().insert(path.into(), made.clone());
        made
    }
}
