//! Tests the bytes of a text 64 at a time. A loop that branches on each byte guesses wrong at
//! every word's edge, and is several times slower.

/// For each 64 bytes of `text`, its offset and a bit for each byte that passes `test`. The last block
/// is filled up with at least one zero. `test` must have no branches, so that it is vectorised.
pub fn each_block(text: &[u8], test: impl Fn(u8) -> bool, mut visit: impl FnMut(usize, u64)) {
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let mut flags = [0; 64];
        for (flag, &byte) in flags.iter_mut().zip(block) {
            *flag = u8::from(test(byte));
        }
        // The product gathers the lowest bits of eight bytes in its top byte.
        let gather =
            |it: &[u8; 8]| u64::from_le_bytes(*it).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let bits = flags.as_chunks().0.iter().rev().fold(0, |bits, it| bits << 8 | gather(it));
        visit(index * 64, bits);
    }
}
