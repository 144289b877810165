//! Compiles guests so that their bytes do not depend on where the checkout or cargo's home is.
//!
//! Cargo hashes the absolute path of a dependency outside the workspace's folder, such as an SDK,
//! into every symbol. So each checkout is copied to the same path, and compiled there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{output, repository, run, sorted_children};

const FOLDER: &str = "/tmp/proagent-plugins";
const TARGET: &str = "wasm32-wasip2";

/// These are not copied, and the copy keeps its own.
const NOT_COPIED: [&str; 4] = [".git", "dist", "node_modules", "target"];

/// A copy of the checkout, which nobody else uses meanwhile.
pub struct Workshop {
    _lock: File,
}

impl Workshop {
    pub fn open() -> Result<Self> {
        let folder = Path::new(FOLDER);
        fs::create_dir_all(folder)?;
        let is_ours = is_own_folder(folder)?;
        ensure!(is_ours, "`{FOLDER}` is a link or belongs to another user: remove it");
        fs::create_dir_all(folder.join("target"))?;
        let lock = File::create(folder.join("target/workshop.lock"))?;
        lock.lock()?;
        mirror(repository(), folder).with_context(|| format!("cannot copy to `{FOLDER}`"))?;
        Ok(Self { _lock: lock })
    }

    /// Returns a package's library, or one of its examples. `workspace` is a path in the repository.
    pub fn compile(
        &self,
        workspace: &str,
        package: &str,
        example: Option<&str>,
    ) -> Result<Vec<u8>> {
        let copy = Path::new(FOLDER).join(workspace);
        if copy.join("package.json").exists() {
            for arguments in [["ci", "--ignore-scripts"], ["run", "build"]] {
                run(Command::new("npm").current_dir(&copy).args(arguments))?;
            }
        }
        // Cargo and rustup read settings from above the current folder, and anyone can write to `/tmp`.
        let checkout = repository().join(workspace);
        let cargo = |subcommand: &str| {
            let mut cargo = Command::new("cargo");
            cargo.current_dir(&checkout).args([subcommand, "--locked", "--target", TARGET]);
            cargo.arg("--manifest-path").arg(copy.join("Cargo.toml"));
            cargo
        };
        // This makes the registry's folder, whose name the remapping needs.
        run(&mut cargo("fetch"))?;
        let target_folder = Path::new(FOLDER).join("target");
        run(cargo("build")
            .args(["--release", "--package", package])
            .args(example.iter().flat_map(|example| ["--example", example]))
            .env("CARGO_TARGET_DIR", &target_folder)
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_ENCODED_RUSTFLAGS", path_remapping()?.join("\x1f")))?;
        let built = match example {
            Some(example) => format!("examples/{example}"),
            None => package.replace('-', "_"),
        };
        Ok(fs::read(target_folder.join(format!("{TARGET}/release/{built}.wasm")))?)
    }
}

/// Whether `folder` is no link, and has the owner that a new file gets.
#[cfg(unix)]
fn is_own_folder(folder: &Path) -> Result<bool> {
    use std::os::unix::fs::MetadataExt;

    let found = fs::symlink_metadata(folder)?;
    Ok(found.is_dir() && found.uid() == tempfile::tempfile()?.metadata()?.uid())
}

#[cfg(not(unix))]
fn is_own_folder(folder: &Path) -> Result<bool> {
    Ok(fs::symlink_metadata(folder)?.is_dir())
}

/// Makes the folder `to` hold what `from` holds. Only files that differ are written, because cargo
/// goes by their times.
fn mirror(from: &Path, to: &Path) -> Result<()> {
    let copied_children = |folder: &Path| -> Result<Vec<PathBuf>> {
        let mut children = sorted_children(folder)?;
        children.retain(|it| !it.is_symlink() && !NOT_COPIED.iter().any(|name| it.ends_with(name)));
        Ok(children)
    };
    fs::create_dir_all(to)?;
    for copy in copied_children(to)? {
        let original = from.join(copy.strip_prefix(to)?);
        if copy.is_dir() && !original.is_dir() {
            fs::remove_dir_all(copy)?;
        } else if copy.is_file() && !original.is_file() {
            fs::remove_file(copy)?;
        }
    }
    for original in copied_children(from)? {
        let copy = to.join(original.strip_prefix(from)?);
        if original.is_dir() {
            mirror(&original, &copy)?;
        } else if original.is_file() {
            let bytes = fs::read(original)?;
            if !fs::read(&copy).is_ok_and(|copied| copied == bytes) {
                fs::write(copy, bytes)?;
            }
        }
    }
    Ok(())
}

/// Panic messages hold source paths, which must not be those of whoever built the guest.
fn path_remapping() -> Result<Vec<String>> {
    let remap = |from: &Path, to: &str| format!("--remap-path-prefix={}={to}", from.display());
    let home = std::env::home_dir().map(|home| home.join(".cargo"));
    let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or(home).unwrap_or_default();
    let registries = sorted_children(&cargo_home.join("registry/src"))?;
    let mut flags: Vec<_> = registries.iter().map(|registry| remap(registry, "crates")).collect();
    flags.push(remap(Path::new(FOLDER), "proagent"));

    // Where the standard library's sources are installed, rustc names those in place of `/rustc/…`.
    let sysroot = output(Command::new("rustc").args(["--print", "sysroot"]))?;
    let version = output(Command::new("rustc").arg("-vV"))?;
    let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: "));
    let commit = commit.context("`rustc -vV` names no commit")?;
    let library = Path::new(sysroot.trim()).join("lib/rustlib/src/rust");
    flags.push(remap(&library, &format!("/rustc/{commit}")));
    Ok(flags)
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_copy_follows_its_original_and_keeps_what_was_built() {
        let [from, to] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let write = |path: PathBuf, text: &str| {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            let file = File::options().write(true).open(path).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        };
        for name in ["same.rs", "src/edited.rs", "was-a-file/new.rs", "target/theirs"] {
            write(from.path().join(name), "new");
        }
        write(to.path().join("same.rs"), "new");
        for name in ["src/edited.rs", "src/removed.rs", "was-a-file", "target/ours"] {
            write(to.path().join(name), "old");
        }

        mirror(from.path(), to.path()).unwrap();

        let text = |name: &str| fs::read_to_string(to.path().join(name)).ok();
        let time = |name: &str| to.path().join(name).metadata().unwrap().modified().unwrap();
        assert_eq!(time("same.rs"), SystemTime::UNIX_EPOCH);
        assert_ne!(time("src/edited.rs"), SystemTime::UNIX_EPOCH);
        assert_eq!(text("src/edited.rs").unwrap(), "new");
        assert_eq!(text("was-a-file/new.rs").unwrap(), "new");
        assert_eq!(text("target/ours").unwrap(), "old");
        assert_eq!([text("src/removed.rs"), text("target/theirs")], [None, None]);
    }
}
