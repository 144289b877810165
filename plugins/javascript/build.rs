//! Compiles the JavaScript that `npm run build` left in `dist/` to bytecode, so that no query
//! pays for parsing it, and sets the linker arguments.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use flate2::Compression;
use flate2::bufread::DeflateEncoder;
use rquickjs::module::WriteOptions;
use rquickjs::{CatchResultExt, Context, Module, Runtime};

/// Must exceed `engine::STACK_LIMIT` by what native code needs between two of QuickJS's checks.
const STACK_BYTES: usize = 4 << 20;

/// Larger units are compressed. Every process holds them all in memory, and loads few of them.
const PACKED_FROM_BYTES: usize = 8 << 10;

fn main() {
    println!("cargo::rerun-if-changed=dist");
    println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
    println!("cargo::rustc-link-arg=--wrap=lre_compile");
    println!("cargo::rustc-link-arg=--wrap=sbrk");

    let dist = fs::read("dist/units.json").expect("run `npm ci && npm run build` first");
    let units: Vec<(String, String)> = serde_json::from_slice(&dist).expect("a list of units");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut table = String::from("&[\n");
    for (number, (id, source)) in units.iter().enumerate() {
        let bytecode = compile(id, source);
        let is_packed = bytecode.len() > PACKED_FROM_BYTES;
        write(
            &out.join(format!("{number}.bin")),
            &if is_packed { pack(&bytecode) } else { bytecode },
        );
        writeln!(table, "({id:?}, {is_packed}, include_bytes!(\"{number}.bin\")),")
            .expect("a string grows");
    }
    table.push(']');
    write(&out.join("units.rs"), table.as_bytes());
}

fn compile(id: &str, source: &str) -> Vec<u8> {
    let runtime = Runtime::new().expect("a QuickJS runtime");
    // An unoptimised parser has large frames.
    runtime.set_max_stack_size(0);
    let options = WriteOptions { strip_source: true, strip_debug: true, ..Default::default() };
    Context::full(&runtime).expect("a QuickJS context").with(|ctx| {
        Module::declare(ctx.clone(), format!("runtime:{id}"), source)
            .and_then(|module| module.write(options))
            .catch(&ctx)
            .unwrap_or_else(|error| panic!("cannot compile `{id}`: {error}"))
    })
}

fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    DeflateEncoder::new(bytes, Compression::best())
        .read_to_end(&mut packed)
        .expect("it is in memory");
    packed
}

fn write(path: &Path, bytes: &[u8]) {
    fs::write(path, bytes).unwrap_or_else(|error| panic!("cannot write {path:?}: {error}"));
}
