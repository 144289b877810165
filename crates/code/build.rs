//! Hashes the code that decides what an index holds. An index made by other code would still open,
//! and would quietly rank wrongly.

use std::path::Path;
use std::{fs, io};

use sha2::{Digest, Sha256};

/// Those outside this crate are absent from a published one, where its version stands for them.
const INPUTS: [&str; 4] = ["src", "../base/src/text", "../view/src", "../../Cargo.lock"];

fn main() -> io::Result<()> {
    let mut hash = Sha256::new_with_prefix(env!("CARGO_PKG_VERSION"));
    for input in INPUTS.into_iter().map(Path::new).filter(|input| input.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
        add(&mut hash, input)?;
    }
    println!("cargo::rustc-env=INDEX_FORMAT={}", hex::encode(&hash.finalize()[..8]));
    Ok(())
}

fn add(hash: &mut Sha256, path: &Path) -> io::Result<()> {
    if path.is_file() {
        hash.update(fs::read(path)?);
        return Ok(());
    }
    let children = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut children = children.collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| add(hash, child))
}
