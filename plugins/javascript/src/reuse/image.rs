//! Copies this instance's memory to a file, and back into another instance.
//!
//! The linker puts the stack first, and an image is all that lies above it: static data, the
//! allocator's books and the heap. No host handle may be stored there, since handles mean nothing
//! to another process.

use std::arch::wasm32::{memory_grow, memory_size};
use std::hint::black_box;
use std::{ptr, slice};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

use crate::clock;
use crate::vfs::{self, CHUNK, File};

const PAGE: usize = 64 << 10;

unsafe extern "C" {
    /// The linker's mark for the upper end of the stack.
    static __stack_high: u8;
}

/// Identifies an image, so that a damaged or mismatched one is noticed.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Seal {
    size: usize,
    checksum: u64,
}

/// An image that has been read and checked. Its upper part is already in place. The lower part,
/// whose place is still in use, waits above everything else.
pub struct Staged {
    waiting_at: usize,
    waiting_size: usize,
}

fn start() -> usize {
    black_box(&raw const __stack_high).expose_provenance()
}

fn end() -> usize {
    memory_size::<0>() * PAGE
}

/// Returns how large an image would be now.
pub fn size() -> usize {
    end() - start()
}

/// Writes an image to `file`.
pub fn write(file: &File) -> vfs::Result<Seal> {
    vfs::release();
    clock::pause();
    // SAFETY: The range is within memory, and nothing changes it until this function returns: the
    // hasher is on the stack, and writing allocates nothing.
    let memory = unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start()), size()) };
    let mut hasher = Xxh64::new(0);
    hasher.update(memory);
    file.write(0, memory)?;
    Ok(Seal { size: memory.len(), checksum: hasher.digest() })
}

/// Reads an image into fresh memory, leaving the present state untouched in case it is damaged.
pub fn stage(file: &File, seal: Seal) -> Option<Staged> {
    if file.size().ok()? != seal.size as u64 {
        return None;
    }
    let waiting_size = size().min(seal.size);
    let waiting_at = end().max(start() + seal.size);
    // The allocator only uses pages that it asked for itself, so these stay ours.
    if memory_grow::<0>((waiting_at + waiting_size - end()).div_ceil(PAGE)) == usize::MAX {
        return None;
    }
    let mut hasher = Xxh64::new(0);
    let mut offset = 0;
    while offset < seal.size {
        let (base, limit) =
            if offset < waiting_size { (waiting_at, waiting_size) } else { (start(), seal.size) };
        let chunk = file.read(offset as u64, CHUNK.min(limit - offset)).ok()?;
        if chunk.is_empty() {
            return None;
        }
        hasher.update(&chunk);
        let target = ptr::with_exposed_provenance_mut(base + offset);
        // SAFETY: The target lies within the pages added above.
        unsafe { ptr::copy_nonoverlapping(chunk.as_ptr(), target, chunk.len()) };
        offset += chunk.len();
    }
    (hasher.digest() == seal.checksum).then_some(Staged { waiting_at, waiting_size })
}

impl Staged {
    /// Replaces every static and the whole heap with the image's.
    ///
    /// # Safety
    ///
    /// Nothing on the stack may point into the heap or borrow from a static.
    #[inline(never)]
    pub unsafe fn restore(self) {
        vfs::release();
        let source = ptr::with_exposed_provenance::<u8>(self.waiting_at);
        let target = ptr::with_exposed_provenance_mut(start());
        // SAFETY: Both ranges are within memory, and the caller holds nothing that they replace.
        unsafe { ptr::copy_nonoverlapping(source, target, self.waiting_size) };
    }
}
