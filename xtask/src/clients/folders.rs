//! The scratch folders of one scene: a project, a home, and places for programs and temporary files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

/// Not below `target`: clients read instructions from every folder above the project.
pub struct Folders(TempDir);

impl Folders {
    pub fn new() -> Result<Self> {
        let temporary = std::env::temp_dir().canonicalize()?;
        let folders = Self(TempDir::with_prefix_in("clients-", temporary)?);
        for name in ["bin", "home", "project", "tmp"] {
            fs::create_dir(folders.path(name))?;
        }
        Ok(folders)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn project(&self) -> PathBuf {
        self.path("project")
    }

    pub fn home(&self) -> PathBuf {
        self.path("home")
    }

    pub fn write_in_project(&self, file: &str, text: &str) -> Result<()> {
        write_with_folders(&self.project().join(file), text)
    }

    pub fn write_in_home(&self, file: &str, text: &str) -> Result<()> {
        write_with_folders(&self.home().join(file), text)
    }

    /// Leaves them on the disk, and returns the folder that holds them.
    pub fn keep(self) -> PathBuf {
        self.0.keep()
    }
}

fn write_with_folders(path: &Path, text: &str) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, text)?)
}
