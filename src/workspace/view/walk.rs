//! Lists every visible file. Links are not followed, so each file appears once, by its real path.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use super::folder::{Folder, Kind, Meta};
use super::mount::Mount;
use crate::locked;
use crate::text::{count, one_line};
use crate::workspace::Scopes;

#[derive(Default)]
pub struct Listing {
    /// Sorted bytewise by path.
    pub files: Vec<File>,
    pub skipped: Skipped,
}

#[derive(PartialEq)]
pub struct File {
    pub path: String,
    pub meta: Meta,
}

/// The paths that the host could not read, each with the cause.
#[derive(Clone, Default)]
pub struct Skipped(pub BTreeMap<String, String>);

impl Skipped {
    pub fn add(&mut self, more: &Self, scopes: &Scopes) {
        let in_scope = more.0.iter().filter(|(path, _)| scopes.contains(path));
        self.0.extend(in_scope.map(|(path, cause)| (path.clone(), cause.clone())));
    }

    /// One sentence that counts them and gives a few examples.
    pub fn summary(&self) -> Option<String> {
        const EXAMPLES: usize = 3;
        let examples = self.0.iter().take(EXAMPLES);
        let examples: Vec<_> =
            examples.map(|(path, cause)| format!("`{}` ({cause})", one_line(path, 200))).collect();
        let more = if self.0.len() > EXAMPLES { ", …" } else { "" };
        let total = count(self.0.len(), "path");
        (!self.0.is_empty())
            .then(|| format!("could not read {total}: {}{more}", examples.join(", ")))
    }
}

/// The files of each folder, under that folder's path.
type Batches = Vec<(String, Vec<File>)>;

pub fn walk(mounts: &[Arc<Mount>]) -> Listing {
    let found = Mutex::default();
    rayon::scope(|scope| {
        for mount in mounts {
            visit(scope, mount.root(), mount.cite(""), &found);
        }
    });
    let (mut batches, skipped): (Batches, _) = std::mem::take(&mut *locked(&found));
    batches.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut files = Vec::with_capacity(batches.iter().map(|batch| batch.1.len()).sum());
    files.extend(batches.into_iter().flat_map(|batch| batch.1));
    // This sort is quick on what is now nearly in order.
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Listing { files, skipped }
}

fn visit<'a>(
    scope: &rayon::Scope<'a>,
    folder: &'a Folder,
    path: String,
    found: &'a Mutex<(Batches, Skipped)>,
) {
    let contents = match folder.contents() {
        Ok(contents) => contents,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return,
        Err(error) => {
            let path = if path.is_empty() { ".".into() } else { path };
            locked(found).1.0.insert(path, error.to_string());
            return;
        }
    };
    let prefix = if path.is_empty() { path } else { path + "/" };
    let path_of = |name: &str| [&prefix, name].concat();
    let mut files = Vec::with_capacity(contents.entries.len());
    for entry in contents.entries.iter().filter(|entry| entry.hidden.is_none()) {
        match &entry.kind {
            Kind::File(meta) => files.push(File { path: path_of(&entry.name), meta: *meta }),
            Kind::Folder(folder) => {
                let path = path_of(&entry.name);
                scope.spawn(move |scope| visit(scope, folder, path, found));
            }
            Kind::Link(_) | Kind::Special => {}
        }
    }
    let (batches, skipped) = &mut *locked(found);
    skipped.0.extend(contents.skipped.iter().map(|(name, cause)| (path_of(name), cause.clone())));
    batches.push((prefix, files));
}
