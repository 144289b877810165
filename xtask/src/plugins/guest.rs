//! One committed guest, and the record of what it was built from.
//!
//! Beside each `.wasm` is a `.sources` file with a hash of it and of its inputs. File times would
//! say nothing after a checkout.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::workshop::Workshop;
use crate::{repository, sorted_children};

/// These never reach a built guest.
const NOT_INPUTS: [&str; 7] =
    ["target", "template", "node_modules", "dist", "tests", "tests.rs", "README.md"];

#[derive(Default)]
pub struct Guest {
    pub package: String,
    /// Which of the package's examples it is, if it is not the package's library.
    pub example: Option<String>,
    /// Its folder in the repository.
    pub workspace: &'static str,
    pub inputs: Vec<PathBuf>,
    /// What it is built from in files that also hold much else, and so are not among `inputs`.
    pub excerpts: String,
    /// It is compressed if this ends in `.gz`.
    pub output: PathBuf,
}

impl Guest {
    pub fn name(&self) -> &str {
        self.example.as_ref().unwrap_or(&self.package)
    }

    /// Returns what `output` should hold.
    pub fn build(&self, workshop: &Workshop) -> Result<Vec<u8>> {
        let bytes = workshop
            .compile(self.workspace, &self.package, self.example.as_deref())
            .with_context(|| format!("cannot build `{}`", self.name()))?;
        if self.output.extension().is_some_and(|it| it == "gz") { gzip(&bytes) } else { Ok(bytes) }
    }

    pub fn save(&self, built: &[u8]) -> Result<()> {
        fs::write(&self.output, built)?;
        Ok(fs::write(self.record(), self.hash()? + "\n")?)
    }

    /// The committed file that saving `built` would change, or the first of the two.
    pub fn differing_file(&self, built: &[u8]) -> Option<PathBuf> {
        if !fs::read(&self.output).is_ok_and(|committed| committed == built) {
            return Some(self.output.clone());
        }
        (!self.is_current()).then(|| self.record())
    }

    /// `a.sources`, for both `a.wasm` and `a.wasm.gz`.
    fn record(&self) -> PathBuf {
        self.output.with_extension("").with_extension("sources")
    }

    pub fn is_current(&self) -> bool {
        let recorded = fs::read_to_string(self.record());
        recorded.is_ok_and(|recorded| self.hash().is_ok_and(|hash| hash == recorded.trim()))
    }

    fn hash(&self) -> Result<String> {
        let mut hash = Sha256::new_with_prefix(&self.excerpts);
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

    #[test]
    fn a_binary_that_its_sources_do_not_give_differs_although_its_record_fits() {
        fs::create_dir_all(repository().join("target")).unwrap();
        let folder = tempfile::tempdir_in(repository().join("target")).unwrap();
        let guest = Guest { output: folder.path().join("a.wasm"), ..Guest::default() };
        guest.save(b"committed").unwrap();
        assert!(guest.is_current());
        assert_eq!(guest.differing_file(b"rebuilt"), Some(guest.output.clone()));
        assert_eq!(guest.differing_file(b"committed"), None);
        fs::write(guest.record(), "edited").unwrap();
        assert_eq!(guest.differing_file(b"committed"), Some(folder.path().join("a.sources")));
    }
}
