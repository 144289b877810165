//! Random values under a grant, where they must differ from run to run: a service may take a repeated
//! key for a repeated request. Without a grant the engine's seeded `Math.random` serves for everything.

use std::cell::{Cell, RefCell};

use wasip2::random::random::get_random_bytes;

/// The host limits how many bytes one call may ask for.
const MAX_REQUEST: usize = 64 << 10;

/// How many numbers to fetch at once.
const POOL_SIZE: usize = 256;

thread_local! {
    static WAS_DRAWN: Cell<bool> = const { Cell::new(false) };
    static POOL: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Returns bytes for `crypto`.
pub fn bytes(length: usize) -> Vec<u8> {
    WAS_DRAWN.set(WAS_DRAWN.get() || length > 0);
    let mut bytes = Vec::new();
    while bytes.len() < length {
        bytes.extend(get_random_bytes(MAX_REQUEST.min(length - bytes.len()) as u64));
    }
    bytes
}

/// `Math.random`.
pub fn number() -> f64 {
    WAS_DRAWN.set(true);
    POOL.with_borrow_mut(|pool| {
        if pool.is_empty() {
            let bytes = get_random_bytes((POOL_SIZE * size_of::<u64>()) as u64);
            pool.extend(bytes.as_chunks().0.iter().map(|it| fraction(u64::from_le_bytes(*it))));
        }
        pool.pop().expect("it has been filled")
    })
}

/// Maps random bits to a number from 0 up to 1.
fn fraction(bits: u64) -> f64 {
    (bits >> (u64::BITS - f64::MANTISSA_DIGITS)) as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
}

/// Whether the JavaScript may hold random values, which a snapshot would repeat.
pub fn was_drawn() -> bool {
    WAS_DRAWN.get()
}

/// Forgets the values of an engine that has ended.
pub fn begin_engine() {
    WAS_DRAWN.set(false);
    POOL.take();
}
