//! The tables in which git keeps its refs.

use std::io::Cursor;

use gix::hash::Kind;
use proagent_view::repository::table::Table;

use crate::Check;

/// An input is a byte for the size of blocks, a byte for where the index starts, and the blocks.
pub const TABLE: Check = Check {
    run: table,
    seeds: &[
        "\0\0r\0\0\x38\0\x23HEAD\0\x0frefs/heads/main\0\0\x1c\0\x01",
        "\x60\0r\0\0\x44\0\x31refs/a\0aaaaaaaaaaaaaaaaaaaa\x05\x08b\0\0\0\x1c\0\x01\0\0\0\0",
        "\0\x39r\0\0\x27\0\x18abc\0\0\0\x1c\0\x01r\0\0\x12\0\x30refs/b\0\0\0\x04\0\x01\
         i\0\0\x18\0\x18abc\0\0\x30refs/b\x27\0\0\x04\0\x01",
    ],
};

/// Reading ends without a panic, and gives only the refs that were asked for, in order.
fn table(data: &[u8]) {
    let [block_size, index_start, blocks @ ..] = data else { return };
    // No mutation would find the checksum, so the blocks are put in a sound frame.
    let header = [&b"REFT\x01\0\0"[..], &[*block_size], &[0; 16]].concat();
    let footer = [&header[..], &u64::from(*index_start).to_be_bytes(), &[0; 32]].concat();
    let framed = [&header, blocks, &footer, &crc32fast::hash(&footer).to_be_bytes()].concat();
    for (file, prefix) in [(&framed[..], &b""[..]), (&framed, b"refs/"), (data, b"")] {
        let mut allowance = 1 << 20;
        let Ok(mut table) = Table::open(Cursor::new(file), Kind::Sha1, &mut allowance) else {
            assert_ne!(file, framed);
            continue;
        };
        if let Ok(refs) = table.refs_from(prefix, |name| name.starts_with(prefix)) {
            assert!(refs.iter().all(|(name, _)| name.starts_with(prefix)));
            assert!(refs.is_sorted_by(|a, b| a.0 < b.0));
        }
    }
}
