//! Copies this instance's memory to a file, and back into another instance.
//!
//! The linker puts the stack first and constants next, and an image is all that lies above them: static
//! data, the allocator's books and the heap. No host handle may be stored there, since handles mean
//! nothing to another process. Blocks of zeros are left out, so the system need not back them with memory.

use std::arch::wasm32::{memory_grow, memory_size};
use std::hint::black_box;
use std::ops::Range;
use std::{ptr, slice};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::Xxh64;

use super::free_memory;
use crate::vfs::{self, CHUNK, File};
use crate::{clock, output};

/// What WebAssembly's memory grows by.
const PAGE: usize = 64 << 10;

/// What most systems hand memory out by.
const BLOCK: usize = 4 << 10;

/// The most separate ranges in an image. The last takes in all that remains.
const MAX_RANGES: usize = 4096;

/// The linker gives a section of this name a place of its own, after the constants and before the data.
#[unsafe(link_section = ".rodata_end")]
static END_OF_CONSTANTS: u8 = 1;

/// Describes an image, so that a damaged or mismatched one is noticed.
#[derive(Deserialize, Serialize)]
pub struct Seal {
    size: usize,
    /// Where the file's bytes belong, in order, counted from the image's start.
    ranges: Vec<Range<usize>>,
    checksum: u64,
}

/// An image that has been read and checked. Its upper part is already in place. The lower part,
/// whose place is still in use, waits above everything else.
pub struct Staged {
    waiting_at: usize,
    waiting_size: usize,
}

fn start() -> usize {
    black_box(&raw const END_OF_CONSTANTS).expose_provenance() / BLOCK * BLOCK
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
    free_memory::clear(BLOCK, size());
    // SAFETY: The range is within memory, and nothing changes it until it has been written: the hasher
    // and the ranges are on the stack, and writing allocates nothing.
    let memory = unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start()), size()) };
    let mut room = [const { 0..0 }; MAX_RANGES];
    let ranges = find_used_ranges(memory, &mut room);
    let mut hasher = Xxh64::new(0);
    let mut offset = 0;
    for range in ranges {
        hasher.update(&memory[range.clone()]);
        file.write(offset, &memory[range.clone()])?;
        offset += range.len() as u64;
    }
    Ok(Seal { size: memory.len(), ranges: ranges.to_vec(), checksum: hasher.digest() })
}

/// Lists, in `room`, the runs of blocks that hold more than zeros.
fn find_used_ranges<'a>(memory: &[u8], room: &'a mut [Range<usize>]) -> &'a [Range<usize>] {
    let mut count = 0;
    for (number, block) in memory.chunks(BLOCK).enumerate() {
        if block.as_chunks().0.iter().all(|word| u64::from_ne_bytes(*word) == 0) {
            continue;
        }
        let at = number * BLOCK;
        if count == 0 || room[count - 1].end < at && count < room.len() {
            room[count].start = at;
            count += 1;
        }
        room[count - 1].end = at + BLOCK;
    }
    &room[..count]
}

/// Reads an image into fresh memory, leaving the present state untouched in case it is damaged.
pub fn stage(file: &File, seal: &Seal) -> Option<Staged> {
    if file.size().ok()? != seal.ranges.iter().map(|range| range.len() as u64).sum::<u64>() {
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
    for range in &seal.ranges {
        let mut at = range.start;
        while at < range.end {
            let (base, limit) =
                if at < waiting_size { (waiting_at, waiting_size) } else { (start(), seal.size) };
            let chunk = file.read(offset, CHUNK.min(limit.min(range.end) - at)).ok()?;
            if chunk.is_empty() {
                return None;
            }
            hasher.update(&chunk);
            let target = ptr::with_exposed_provenance_mut(base + at);
            // SAFETY: The target lies within the pages added above.
            unsafe { ptr::copy_nonoverlapping(chunk.as_ptr(), target, chunk.len()) };
            at += chunk.len();
            offset += chunk.len() as u64;
        }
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
        output::tell_restored();
    }
}
