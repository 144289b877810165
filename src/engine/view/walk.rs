//! Lists every visible file. Links are not followed, so each file appears once, by its real path.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use super::folder::{Folder, Kind, Meta};
use super::mount::Mount;
use crate::engine::Scopes;
use crate::sync::locked;
use crate::text::{count, one_line};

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

/// One folder's visible files, in order.
#[derive(Default)]
struct Batch {
    files: Vec<File>,
    /// In order, each with the number of files that come before it. A later task fills it.
    subfolders: Vec<(usize, Arc<Mutex<Batch>>)>,
}

pub fn walk(mounts: &[Arc<Mount>]) -> Listing {
    let skipped = Mutex::default();
    let subfolders = Vec::from_iter(mounts.iter().map(|_| (0, Arc::<Mutex<Batch>>::default())));
    rayon::scope(|scope| {
        for (mount, (_, batch)) in mounts.iter().zip(&subfolders) {
            *locked(batch) = visit(scope, mount.root(), mount.cite(""), &skipped);
        }
    });
    let mut files = flatten(Batch { files: Vec::new(), subfolders });
    if mounts.len() > 1 {
        files.sort_by(|a, b| a.path.cmp(&b.path));
    }
    Listing { files, skipped: std::mem::take(&mut *locked(&skipped)) }
}

/// Sorting the whole list instead would take a tenth of a query on a large tree.
fn flatten(top: Batch) -> Vec<File> {
    let open =
        |batch: Batch| (batch.files.len(), batch.files.into_iter(), batch.subfolders.into_iter());
    let (mut all, mut trail) = (Vec::new(), vec![open(top)]);
    while let Some((count, files, subfolders)) = trail.last_mut() {
        let Some((before, subfolder)) = subfolders.next() else {
            all.extend(files);
            trail.pop();
            continue;
        };
        let taken = *count - files.len();
        all.extend(files.take(before - taken));
        trail.push(open(std::mem::take(&mut *locked(&subfolder))));
    }
    all
}

fn visit<'a>(
    scope: &rayon::Scope<'a>,
    folder: &'a Folder,
    path: String,
    skipped: &'a Mutex<Skipped>,
) -> Batch {
    let contents = match folder.contents() {
        Ok(contents) => contents,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Batch::default(),
        Err(error) => {
            let path = if path.is_empty() { ".".into() } else { path };
            locked(skipped).0.insert(path, error.to_string());
            return Batch::default();
        }
    };
    let prefix = if path.is_empty() { path } else { path + "/" };
    let path_of = |name: &str| [&prefix, name].concat();
    for (name, cause) in &contents.skipped {
        locked(skipped).0.insert(path_of(name), cause.clone());
    }
    let (mut files, mut subfolders) = (Vec::with_capacity(contents.entries.len()), Vec::new());
    for entry in contents.entries.iter().filter(|entry| entry.hidden.is_none()) {
        match &entry.kind {
            Kind::File(meta) => files.push(File { path: path_of(&entry.name), meta: *meta }),
            Kind::Folder(folder) => {
                let (path, batch) = (path_of(&entry.name), Arc::<Mutex<Batch>>::default());
                // With its slash, `a` comes after `a.rs`, as the paths in it do.
                subfolders.push((format!("{path}/"), batch.clone()));
                scope.spawn(move |scope| *locked(&batch) = visit(scope, folder, path, skipped));
            }
            Kind::Link(_) | Kind::Special => {}
        }
    }
    subfolders.sort_by(|a, b| a.0.cmp(&b.0));
    let place = |(start, batch): (String, _)| (files.partition_point(|it| it.path < start), batch);
    Batch { subfolders: subfolders.into_iter().map(place).collect(), files }
}

#[cfg(test)]
mod tests {
    use crate::engine::view::{Policy, View};

    #[test]
    fn files_are_listed_in_the_order_of_their_whole_paths() {
        let (mut random, folder) = (fastrand::Rng::with_seed(1), tempfile::tempdir().unwrap());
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
        assert!(made.len() > 20 && view.listing().files.iter().map(|it| &it.path).eq(&made));
    }
}
