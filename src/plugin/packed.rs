//! Decompresses the bundled components and templates, which `build.rs` compresses against one dictionary.

use std::io::Read;

use lzma_rust2::Lzma2Reader;

static DICTIONARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/dictionary.lzma2"));

/// How far back the compressor looks, at the preset that the build uses.
const WINDOW_BYTES: u32 = 8 << 20;

pub fn unpack(packed: &[u8]) -> Vec<u8> {
    decompress(packed, Some(&decompress(DICTIONARY, None)))
}

fn decompress(packed: &[u8], dictionary: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut reader = Lzma2Reader::new(packed, WINDOW_BYTES, dictionary);
    reader.read_to_end(&mut bytes).expect("the build compressed it");
    bytes
}
