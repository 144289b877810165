//! A framework's handle on the project: its folders and the host's services.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::Result;

/// The project that a framework is asked about. Secrets and ignored files do not exist here.
pub struct Project {
    pub(crate) roots: Vec<PathBuf>,
    pub(crate) cache: PathBuf,
    pub(crate) services: Box<dyn Services>,
}

impl Project {
    /// The read-only folders to use with `std::fs`: the project, then any outside folders.
    pub fn roots(&self) -> &[PathBuf] {
        &self.roots
    }

    /// A folder that is kept between runs. It is writable only during `discover`.
    pub fn cache(&self) -> &Path {
        &self.cache
    }

    /// The path to cite for a file that was found below one of the [`roots`](Self::roots).
    pub fn cite(&self, file: &Path) -> String {
        let path = file.strip_prefix(&self.roots[0]).unwrap_or(file);
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Every file within `scopes`, in path order. Far quicker than walking with `std::fs`.
    pub fn files(&self, scopes: &[String]) -> Result<Vec<File>> {
        self.services.files(scopes)
    }

    /// A file's text, from any common encoding, with LF line ends.
    pub fn text(&self, path: &str) -> Result<String> {
        self.services.text(path)
    }

    /// The matching passages of the best `files` files, grouped by file, best first.
    pub fn search(&self, text: &str, scopes: &[String], files: u32) -> Result<Vec<Hit>> {
        self.services.search(text, scopes, files)
    }

    /// The checked-out commit, or none before the first one. Fails outside git.
    pub fn head(&self) -> Result<Option<String>> {
        self.services.head()
    }

    /// A page of the commits that change something within `scopes`, newest first.
    pub fn log(&self, scopes: &[String], skip: u32, limit: u32) -> Result<Vec<Commit>> {
        self.services.log(scopes, skip, limit)
    }

    /// This framework's `settings` table in `proagent.toml`, which is empty by default.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T> {
        let table: serde_json::Value = serde_json::from_str(&self.services.settings())?;
        T::deserialize(table)
            .map_err(|error| format!("bad settings in proagent.toml: {error}").into())
    }
}

/// A visible file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct File {
    /// The path to read or cite.
    pub path: String,
    /// The size in bytes.
    pub size: u64,
    /// An opaque token that changes when the file does.
    pub stamp: u64,
}

/// A passage that matches a search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The path to read or cite.
    pub path: String,
    /// A whole function or section, where that is short enough.
    pub lines: RangeInclusive<u32>,
    /// The line that matches best.
    pub focus: u32,
    /// Higher is better. Comparable only within one result.
    pub score: f64,
    /// How much of the task the file accounts for, from 0 to 1.
    pub coverage: f64,
    /// The task's words that stand in the passage or the path, the most telling first.
    pub terms: Vec<String>,
    /// The name from the task that the passage defines, if any.
    pub defines: Option<String>,
}

/// A git commit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Commit {
    /// The full hash.
    pub id: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// The whole message.
    pub message: String,
    /// The visible files that it changed.
    pub paths: Vec<String>,
}

/// The host in a component, and a stand-in in native tests.
pub(crate) trait Services {
    fn files(&self, scopes: &[String]) -> Result<Vec<File>>;
    fn text(&self, path: &str) -> Result<String>;
    fn search(&self, text: &str, scopes: &[String], files: u32) -> Result<Vec<Hit>>;
    fn head(&self) -> Result<Option<String>>;
    fn log(&self, scopes: &[String], skip: u32, limit: u32) -> Result<Vec<Commit>>;
    fn settings(&self) -> String;
}
