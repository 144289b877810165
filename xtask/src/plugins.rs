//! Builds the guests that are committed, so that installing and testing need only cargo.
//!
//! Beside each `.wasm` is a `.sources` file with a hash of it and of what it was built from.
//! File times would say nothing after a checkout.

mod languages;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::{repository, run, sorted_children};

const TARGET: &str = "wasm32-wasip2";
const RUST_WORKSPACE: &str = "example-plugins";

/// What every Rust guest is built from, besides its own folder.
const RUST_INPUTS: [&str; 4] =
    ["wit", "sdk/rust", "example-plugins/Cargo.toml", "example-plugins/Cargo.lock"];

/// What the JavaScript runtime is built from, within `sdk/js`.
const JAVASCRIPT_INPUTS: [&str; 10] = [
    "../../wit",
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "build.rs",
    "js",
    "package-lock.json",
    "package.json",
    "scripts",
    "src",
];

/// These never reach a built guest.
const NOT_INPUTS: [&str; 7] =
    ["target", "template", "node_modules", "dist", "tests", "tests.rs", "README.md"];

#[derive(Default)]
struct Guest {
    package: String,
    /// Which of the package's examples it is, if it is not the package's library.
    example: Option<String>,
    workspace: PathBuf,
    inputs: Vec<PathBuf>,
    /// The part of the interface that it is built from, if `inputs` do not hold all of that.
    interface: String,
    /// It is compressed if this ends in `.gz`.
    output: PathBuf,
}

fn guests() -> Result<Vec<Guest>> {
    let root = repository();
    let mut guests = Vec::new();
    for (sources, outputs) in [(RUST_WORKSPACE, "assets/plugins"), ("tests/guests", "tests/guests")]
    {
        for folder in sorted_children(&root.join(sources))? {
            if folder.join("Cargo.toml").exists() {
                let package = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
                guests.push(Guest {
                    output: root.join(outputs).join(&package).with_extension("wasm"),
                    inputs: RUST_INPUTS
                        .iter()
                        .map(|input| root.join(input))
                        .chain(borrowed_sources(&package))
                        .chain([folder])
                        .collect(),
                    workspace: root.join(RUST_WORKSPACE),
                    package,
                    ..Guest::default()
                });
            }
        }
    }
    let runtime = root.join("sdk/js");
    guests.push(Guest {
        package: "proagent-js".into(),
        inputs: JAVASCRIPT_INPUTS.iter().map(|input| runtime.join(input)).collect(),
        workspace: runtime,
        output: root.join("assets/plugins/javascript.wasm"),
        ..Guest::default()
    });
    guests.extend(languages::guests()?);
    Ok(guests)
}

/// The code outside its own folder that a guest compiles too.
fn borrowed_sources(package: &str) -> Option<PathBuf> {
    match package {
        "edc" => Some(repository().join("src/compat/edc/contract")),
        
        _ => None,
    }
}

pub fn rebuild(all: bool) -> Result<()> {
    for guest in guests()?.iter().filter(|guest| all || !guest.is_current()) {
        guest.build().with_context(|| format!("cannot build `{}`", guest.name()))?;
        println!("built {}", guest.output.strip_prefix(repository())?.display());
    }
    Ok(())
}

impl Guest {
    fn name(&self) -> &str {
        self.example.as_ref().unwrap_or(&self.package)
    }

    fn build(&self) -> Result<()> {
        if self.workspace.join("package.json").exists() {
            for arguments in [["ci", "--ignore-scripts"], ["run", "build"]] {
                run(Command::new("npm").current_dir(&self.workspace).args(arguments))?;
            }
        }
        let target_folder = repository().join("target/guests");
        run(Command::new("cargo")
            .current_dir(&self.workspace)
            .args(["build", "--release", "--target", TARGET, "--package", &self.package])
            .args(self.example.iter().flat_map(|example| ["--example", example]))
            .env("CARGO_TARGET_DIR", &target_folder)
            .env("CARGO_ENCODED_RUSTFLAGS", path_remapping().join("\x1f")))?;
        let folder = if self.example.is_some() { "release/examples" } else { "release" };
        let built = format!("{TARGET}/{folder}/{}.wasm", self.name().replace('-', "_"));
        let mut bytes = fs::read(target_folder.join(built))?;
        if self.output.extension().is_some_and(|it| it == "gz") {
            bytes = gzip(&bytes)?;
        }
        fs::write(&self.output, bytes)?;
        Ok(fs::write(self.record(), self.hash()? + "\n")?)
    }

    /// `a.sources`, for both `a.wasm` and `a.wasm.gz`.
    fn record(&self) -> PathBuf {
        self.output.with_extension("").with_extension("sources")
    }

    fn is_current(&self) -> bool {
        let recorded = fs::read_to_string(self.record());
        recorded.is_ok_and(|recorded| self.hash().is_ok_and(|hash| hash == recorded.trim()))
    }

    fn hash(&self) -> Result<String> {
        let mut hash = Sha256::new_with_prefix(&self.interface);
        for path in self.inputs.iter().chain([&self.output]) {
            add_to_hash(&mut hash, path)?;
        }
        Ok(hex::encode(hash.finalize()))
    }
}

/// The header holds no time or name, so the same input gives the same bytes.
fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Panic messages hold source paths, which must not be those of whoever built the guest.
fn path_remapping() -> Vec<String> {
    let home = std::env::home_dir().map(|home| home.join(".cargo"));
    let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or(home).unwrap_or_default();
    let registries = sorted_children(&cargo_home.join("registry/src")).unwrap_or_default();
    let prefixes =
        registries.iter().map(|it| (it.as_path(), "crates")).chain([(repository(), "proagent")]);
    prefixes.map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display())).collect()
}

fn add_to_hash(hash: &mut Sha256, path: &Path) -> Result<()> {
    if path.is_dir() {
        let is_input = |child: &&PathBuf| !NOT_INPUTS.iter().any(|name| child.ends_with(name));
        return sorted_children(path)?
            .iter()
            .filter(is_input)
            .try_for_each(|child| add_to_hash(hash, child));
    }
    hash.update(path.strip_prefix(repository())?.to_string_lossy().replace('\\', "/"));
    hash.update(Sha256::digest(fs::read(path)?));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_committed_guest_matches_its_sources() {
        let guests = guests().unwrap();
        let stale: Vec<_> = guests.iter().filter(|it| !it.is_current()).map(Guest::name).collect();
        assert!(
            !guests.is_empty() && stale.is_empty(),
            "{stale:?} out of date: run `cargo xtask plugins`"
        );
    }

    #[test]
    fn an_edited_source_or_binary_makes_a_guest_stale() {
        fs::create_dir_all(repository().join("target")).unwrap();
        let folder = tempfile::tempdir_in(repository().join("target")).unwrap();
        let [source, output] = ["lib.rs", "a.wasm"].map(|name| folder.path().join(name));
        let guest =
            Guest { inputs: vec![source.clone()], output: output.clone(), ..Guest::default() };
        for edited in [&source, &output] {
            fs::write(&source, "source").unwrap();
            fs::write(&output, "binary").unwrap();
            fs::write(output.with_extension("sources"), guest.hash().unwrap()).unwrap();
            assert!(guest.is_current());
            fs::write(edited, "edited").unwrap();
            assert!(!guest.is_current());
        }
    }
}
