//! Does at build time what would otherwise cost every start, or be forgotten.

use std::fmt::Write;
use std::io::{Read, Write as _};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use flate2::read::GzDecoder;
use lzma_rust2::{Lzma2Options, Lzma2Writer};
use sha2::{Digest, Sha256};

/// Each language holds the same parser, and each component the same standard library. Compressed
/// against a small language, they take half the room.
const DICTIONARY: &str = "assets/languages/proto.wasm.gz";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let dictionary = component(&package.join(DICTIONARY))?;
    fs::write(out.join("dictionary.lzma2"), compress(&dictionary, None)?)?;
    for (table, folder) in [("bundle.rs", "assets/plugins"), ("languages.rs", "assets/languages")] {
        fs::write(out.join(table), component_table(&package.join(folder), &dictionary, &out)?)?;
    }
    for template in watched_files(&package.join("assets/templates"))? {
        let packed = out.join(template.with_extension("lzma2").file_name().unwrap_or_default());
        fs::write(packed, compress(&fs::read(&template)?, Some(&dictionary))?)?;
    }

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
fn component_table(
    folder: &Path,
    dictionary: &[u8],
    out: &Path,
) -> Result<String, Box<dyn std::error::Error>> {
    let mut table = String::new();
    for file in watched_files(folder)? {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy();
        let Some((name, _)) = file_name.split_once(".wasm") else { continue };
        let sha256 = hex::encode(Sha256::digest(fs::read(&file)?));
        // This script runs again after many edits that leave the components as they are.
        let both = Sha256::new_with_prefix(&sha256).chain_update(dictionary).finalize();
        let packed = out.join(format!("{}.lzma2", hex::encode(both)));
        if !packed.exists() {
            let partial = packed.with_extension("partial");
            fs::write(&partial, compress(&component(&file)?, Some(dictionary))?)?;
            fs::rename(partial, &packed)?;
        }
        writeln!(table, "({name:?}, {sha256:?}, include_bytes!({packed:?})),")?;
    }
    Ok(format!("&[{table}]"))
}

fn component(file: &Path) -> io::Result<Vec<u8>> {
    let stored = fs::read(file)?;
    if file.extension().is_none_or(|it| it != "gz") {
        return Ok(stored);
    }
    let mut bytes = Vec::new();
    GzDecoder::new(&stored[..]).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// LZMA makes the components a third smaller than gzip does. `src/plugin/packed.rs` undoes this.
fn compress(bytes: &[u8], dictionary: Option<&[u8]>) -> io::Result<Vec<u8>> {
    let mut options = Lzma2Options::with_preset(6);
    options.lzma_options.preset_dict = dictionary.map(Vec::from);
    let mut writer = Lzma2Writer::new(Vec::new(), options);
    writer.write_all(bytes)?;
    writer.finish()
}

fn watched_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
