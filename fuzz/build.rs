//! Points `CARGO_MANIFEST_DIR` at the host's folder, where its macros look for `assets/`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=CARGO_MANIFEST_DIR={}/..", env!("CARGO_MANIFEST_DIR"));
}
