//! Fills the heap's free blocks with zeros, so that an image can leave them out.
//!
//! The allocator does not list its free blocks. So this takes them all, by allocating until nothing is
//! left, while the linker sends the allocator's requests for more memory here to be refused.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_GROWTH_REFUSED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    fn __real_sbrk(increment: isize) -> *mut c_void;
    fn malloc(size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_sbrk(increment: isize) -> *mut c_void {
    if IS_GROWTH_REFUSED.load(Relaxed) {
        return ptr::without_provenance_mut(usize::MAX);
    }
    // SAFETY: The argument is the allocator's own.
    unsafe { __real_sbrk(increment) }
}

/// Clears the free blocks of `smallest` bytes or more. None is larger than `largest`.
pub fn clear(smallest: usize, largest: usize) {
    // The compiler takes `malloc` and `free` to have no effect but the usual one.
    let malloc = black_box(malloc as unsafe extern "C" fn(usize) -> *mut c_void);
    let free = black_box(free as unsafe extern "C" fn(_));
    IS_GROWTH_REFUSED.store(true, Relaxed);
    // Each block begins with the address of the one taken before it.
    let mut last: *mut c_void = null_mut();
    let mut size = largest;
    // SAFETY: Each block is ours from `malloc` to `free`, and is aligned and large enough for an address.
    unsafe {
        while size >= smallest {
            let block = malloc(size);
            if block.is_null() {
                // Small steps take most free blocks in one piece, so that few headers are left in them.
                size -= size / 8;
            } else {
                block.cast::<u8>().write_bytes(0, size);
                block.cast::<*mut c_void>().write(last);
                last = block;
            }
        }
        while !last.is_null() {
            let block = last;
            last = block.cast::<*mut c_void>().read();
            free(block);
        }
    }
    IS_GROWTH_REFUSED.store(false, Relaxed);
}
