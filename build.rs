//! Does at build time what would otherwise cost every start, or be forgotten.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use flate2::read::GzDecoder;
use lzma_rust2::{XzOptions, XzWriter};
use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("bundle.rs"), component_table(&package.join("assets/plugins"), &out)?)?;
    fs::write(out.join("languages.rs"), component_table(&package.join("assets/languages"), &out)?)?;

    // Windows gives the main thread 1 MiB of stack, where the other systems give 8.
    if env::var("CARGO_CFG_TARGET_OS")? == "windows" {
        let flag =
            if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 * 1024 * 1024);
    }
    Ok(())
}

/// Lists the built components with their hashes, so that bundling one takes no code. Each is
/// embedded compressed, since its bytes are needed only the first time that it is compiled.
fn component_table(folder: &Path, out: &Path) -> Result<String, Box<dyn std::error::Error>> {
    let mut table = String::new();
    for file in watched_files(folder)? {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy();
        let Some((name, ending)) = file_name.split_once(".wasm") else { continue };
        let bytes = fs::read(&file)?;
        let sha256 = hex::encode(Sha256::digest(&bytes));
        // This script runs again after many edits that leave the components as they are.
        let packed = out.join(format!("{sha256}.xz"));
        if !packed.exists() {
            let partial = packed.with_extension("partial");
            match ending {
                ".gz" => compress(GzDecoder::new(&bytes[..]), &partial)?,
                _ => compress(&bytes[..], &partial)?,
            }
            fs::rename(partial, &packed)?;
        }
        writeln!(table, "({name:?}, {sha256:?}, include_bytes!({packed:?})),")?;
    }
    Ok(format!("&[{table}]"))
}

/// xz makes the components a third smaller than gzip does.
fn compress(mut component: impl io::Read, file: &Path) -> io::Result<()> {
    let mut writer = XzWriter::new(fs::File::create(file)?, XzOptions::with_preset(6))?;
    io::copy(&mut component, &mut writer)?;
    writer.finish().map(drop)
}

fn watched_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
