//! Lists the built plugins for the binary to embed, so that bundling one takes no code. Their
//! hashes are taken here to keep that work out of every start.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=assets/plugins");
    let folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("assets/plugins");
    let mut files = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    files.sort();

    let mut table = String::new();
    for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "wasm")) {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let sha256 = hex::encode(Sha256::digest(fs::read(file)?));
        writeln!(table, "({name:?}, {sha256:?}, include_bytes!({file:?})),")?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("bundle.rs"), format!("&[{table}]"))?)
}
