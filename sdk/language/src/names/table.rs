//! A map from numbers to expressions. It is asked about most nodes of a file, so its hash is cheap.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::Id;

pub type Table = HashMap<usize, Id, BuildHasherDefault<NumberHasher>>;

#[derive(Default)]
pub struct NumberHasher(u64);

impl Hasher for NumberHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    /// Multiplies by 2⁶⁴ over the golden ratio, which spreads near numbers far apart.
    fn write_usize(&mut self, number: usize) {
        self.0 = (self.0 ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    /// The best bits of a product are its upper ones, and the map goes by the lower.
    fn finish(&self) -> u64 {
        self.0.rotate_left(32)
    }
}
