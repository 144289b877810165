//! Lists every visible file. Links are not followed, so each file appears once, by its real path.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use super::folder::{Contents, Folder, Kind};
use super::{FileMeta, Hidden, Mount, Skipped, join};

#[derive(Default)]
pub struct Listing {
    /// Sorted bytewise by path.
    pub files: Vec<ListedFile>,
    pub skipped: Skipped,
    /// What is not listed, and might be missed, in path order.
    pub unlisted: Vec<(String, Unlisted)>,
    /// What the user should know of the rules of nested repositories.
    pub notices: Vec<String>,
}

pub struct ListedFile {
    pub path: Box<str>,
    pub meta: FileMeta,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unlisted {
    IgnoredFolder,
    Link,
    Worktree,
    /// One that is also ignored is not listed here, as it most likely is a secret.
    GuessedSecret,
}

impl Listing {
    pub(super) fn of(mounts: &[Arc<Mount>]) -> Self {
        let _span = tracing::debug_span!("list_files").entered();
        let mut listing = Self::default();
        for mount in mounts {
            match mount.root() {
                Ok(root) => {
                    listing.files.reserve_exact(read_all(root));
                    listing.add_folder(root, &mount.display_path(""));
                }
                Err(error) => listing.skip_folder(&mount.display_path(""), error),
            }
        }
        if mounts.len() > 1 {
            listing.files.sort_by(|a, b| a.path.cmp(&b.path));
        }
        tracing::debug!(files = listing.files.len(), "listed");
        listing
    }

    /// The position of a file, by its path.
    pub fn position(&self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok()
    }

    /// The files whose paths start with `prefix`.
    pub fn starting_with(&self, prefix: &str) -> &[ListedFile] {
        let rest = &self.files[self.files.partition_point(|file| &*file.path < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(prefix))]
    }

    fn skip_folder(&mut self, path: &str, error: &io::Error) {
        if error.kind() != io::ErrorKind::NotFound {
            self.skipped.insert(if path.is_empty() { "." } else { path }, &error.to_string());
        }
    }

    /// Adds the files in order, since sorting the whole list would take a tenth of a query.
    fn add_folder(&mut self, folder: &Folder, path: &str) {
        let contents = match folder.contents() {
            Ok(contents) => contents,
            Err(error) => return self.skip_folder(path, error),
        };
        for (name, cause) in &contents.skipped {
            self.skipped.insert(&join(path, name), cause);
        }
        if !folder.path.is_empty() {
            self.notices.extend(contents.notices.iter().cloned());
        }
        // With its slash, the folder `a` comes after the file `a.rs`, as the paths in it do.
        let mut subfolders: Vec<_> =
            visible_subfolders(contents).map(|(name, it)| (format!("{name}/"), it)).collect();
        subfolders.sort_by(|a, b| a.0.cmp(&b.0));
        let mut subfolders = subfolders.into_iter().peekable();

        for entry in &contents.entries {
            while let Some((name, subfolder)) = subfolders.next_if(|(name, _)| *name < entry.name) {
                self.add_folder(subfolder, &join(path, name.trim_end_matches('/')));
            }
            let unlisted = match (&entry.hidden, &entry.kind) {
                (None, Kind::File(meta)) => {
                    self.files
                        .push(ListedFile { path: join(path, &entry.name).into(), meta: *meta });
                    continue;
                }
                // What `.proagentignore` names is meant to be missed.
                (Some(hidden @ Hidden::Ignored { .. }), _) if hidden.blocks_module_loading() => {
                    continue;
                }
                (None | Some(Hidden::Ignored { .. }), Kind::Link(_)) => Unlisted::Link,
                (Some(Hidden::Ignored { .. }), Kind::Folder(_)) => Unlisted::IgnoredFolder,
                (Some(Hidden::Worktree), _) => Unlisted::Worktree,
                (Some(hidden), Kind::File(_))
                    if hidden.is_guessed_secret() && !contents.rules.ignores_file(&entry.name) =>
                {
                    Unlisted::GuessedSecret
                }
                _ => continue,
            };
            self.unlisted.push((join(path, &entry.name), unlisted));
        }
        for (name, subfolder) in subfolders {
            self.add_folder(subfolder, &join(path, name.trim_end_matches('/')));
        }
    }
}

/// Reads all visible folders, side by side, and returns the number of their entries.
fn read_all(folder: &Folder) -> usize {
    let Ok(contents) = folder.contents() else { return 0 };
    let subfolders: Vec<_> = visible_subfolders(contents).collect();
    let below: usize = subfolders.into_par_iter().map(|(_, subfolder)| read_all(subfolder)).sum();
    contents.entries.len() + below
}

fn visible_subfolders(contents: &Contents) -> impl Iterator<Item = (&str, &Arc<Folder>)> {
    let visible = contents.folders().filter(|(_, entry, _)| entry.hidden.is_none());
    visible.map(|(_, entry, folder)| (entry.name.as_str(), folder))
}

#[cfg(test)]
mod tests {
    use crate::{Policy, View};

    #[test]
    fn files_are_listed_in_the_order_of_their_whole_paths() {
        let mut random = fastrand::Rng::with_seed(1);
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let mut made = std::collections::BTreeSet::new();
        for turn in 0..300 {
            let name = |_| random.choice(["a", "a.b", "a-b", "a0", "b"]).unwrap();
            let path = Vec::from_iter((0..=turn % 4).map(name)).join("/");
            std::fs::create_dir_all(root.join(&path).parent().unwrap()).ok();
            let path = if turn % 4 < 2 { path + ".rs" } else { path };
            made.extend(std::fs::write(root.join(&path), "").ok().map(|()| path));
        }
        let view = View::new(&root, &[], Policy::default());
        assert!(
            made.len() > 20
                && view
                    .listing()
                    .files
                    .iter()
                    .map(|it| &*it.path)
                    .eq(made.iter().map(String::as_str))
        );
    }
}
