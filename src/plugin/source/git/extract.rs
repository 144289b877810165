//! Reads a plugin's files out of a commit. Each error completes the sentence "cannot fetch the
//! URL: ".

use std::collections::BTreeMap;

use gix::bstr::ByteSlice;
use gix::object::tree::EntryKind;
use gix::{ObjectId, Repository};
use proagent_base::text::one_line;

use crate::plugin::source::entry::{self, Entry, Tree};
use crate::plugin::source::fetch_error::FetchError;
use crate::plugin::source::files::{Files, MAX_ENTRIES};
use crate::project::Pin;

const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// A plugin works without its pictures, so these may be left in Git LFS.
const MEDIA_EXTENSIONS: [&str; 7] = [".gif", ".jpeg", ".jpg", ".mp4", ".png", ".svg", ".webp"];

/// A folder of one commit. The path is empty or ends with a slash.
struct Folder<'a> {
    repository: &'a Repository,
    top: &'a gix::Tree<'a>,
    path: String,
}

impl<'a> Folder<'a> {
    fn find(&self, path: &str) -> Option<(EntryKind, ObjectId)> {
        let path = [&self.path, path].concat();
        if path.is_empty() {
            return Some((EntryKind::Tree, self.top.id));
        }
        let found =
            self.top.lookup_entry(path.split('/').filter(|name| !name.is_empty())).ok()??;
        Some((found.mode().kind(), found.object_id()))
    }

    fn at(&self, path: &str) -> Self {
        Self { path: if path.is_empty() { String::new() } else { format!("{path}/") }, ..*self }
    }
}

impl Tree for Folder<'_> {
    fn file_names(&self) -> Vec<String> {
        let tree = self.find("").and_then(|(_, id)| self.repository.find_tree(id).ok());
        let entries = tree.iter().flat_map(|tree| tree.iter().map_while(Result::ok));
        entries
            .filter(|it| it.mode().is_blob_or_symlink())
            .map(|it| it.filename().to_string())
            .collect()
    }

    fn has_file(&self, path: &str) -> bool {
        self.find(path)
            .is_some_and(|(kind, _)| !matches!(kind, EntryKind::Tree | EntryKind::Commit))
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        Some(self.repository.find_blob(self.find(path)?.1).ok()?.take_data())
    }
}

pub fn extract(
    repository: &Repository,
    commit: ObjectId,
    path: &str,
    pin: Option<&Pin>,
    max_bytes: u64,
) -> Result<Files, FetchError> {
    let tree = repository
        .find_commit(commit)
        .and_then(|commit| commit.tree())
        .map_err(|it| it.to_string())?;
    let top = Folder { repository, top: &tree, path: String::new() };
    let (folder, entry) = match top.find(path).map(|(kind, _)| kind) {
        None => return Err(format!("the commit has no folder `{path}`").into()),
        Some(EntryKind::Commit) => {
            return Err(format!("`{path}` is a submodule; give its own URL").into());
        }
        Some(EntryKind::Tree) => {
            let name = if path.is_empty() { "the repository".into() } else { format!("`{path}`") };
            (
                top.at(path),
                entry::find(&top.at(path)).map_err(|problem| format!("{name} {problem}"))?,
            )
        }
        // A file brings the nearest package around it, or else its own folder.
        Some(_) => {
            let mut parents = path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""]);
            let own = parents.clone().next().unwrap_or_default();
            let folder =
                top.at(parents.find(|it| top.at(it).has_file("package.json")).unwrap_or(own));
            let entry = Entry::of_file(path[folder.path.len()..].to_owned());
            (folder, entry)
        }
    };

    let read = |path: &str, name: &str| {
        let start = folder.find(path).map(|(kind, id)| (name.to_owned(), kind, id));
        read_all(repository, Vec::from_iter(start), max_bytes)
    };
    if entry.is_script() {
        return Ok(Files { entry, contents: read("", "")? });
    }
    // A component needs only its own file and its data.
    let entry = entry.file;
    let name = entry.rsplit('/').next().unwrap_or_default();
    let mut files = Files { entry: Entry::of_file(name.into()), contents: read(&entry, name)? };
    let data = entry::data_folder(&entry);
    // A pin from before components had data covers none, and stays good without it.
    let is_pinned_alone = pin.is_some_and(|pin| pin.sha256 == files.sha256());
    if !is_pinned_alone && folder.find(&data).is_some_and(|(kind, _)| kind == EntryKind::Tree) {
        files.contents.extend(read(&data, &entry::data_folder(name))?);
    }
    Ok(files)
}

fn read_all(
    repository: &Repository,
    mut pending: Vec<(String, EntryKind, ObjectId)>,
    max_bytes: u64,
) -> Result<BTreeMap<String, Vec<u8>>, FetchError> {
    let mut contents = BTreeMap::new();
    let mut bytes = 0;
    let mut entries = 0;
    while let Some((path, kind, id)) = pending.pop() {
        let shown = one_line(&path, 300);
        let unreadable = |error: gix::Error| format!("cannot read `{shown}`: {error}");
        match kind {
            // npm's links to programs are of no use in the sandbox.
            EntryKind::Tree if path.ends_with("node_modules/.bin") => {}
            // Many repositories link one name for their instructions to another.
            EntryKind::Link if path.ends_with(".md") && !path.contains('/') => {}
            EntryKind::Commit => {}
            EntryKind::Link => {
                return Err(format!("`{shown}` is a symbolic link; commit the file itself").into());
            }
            EntryKind::Tree => {
                for child in
                    repository.find_tree(id).map_err(unreadable)?.iter().map_while(Result::ok)
                {
                    let name = safe_name(child.filename())
                        .ok_or_else(|| format!("`{shown}/` holds an unsafe name"))?;
                    let path = if path.is_empty() { name.into() } else { format!("{path}/{name}") };
                    pending.push((path, child.mode().kind(), child.object_id()));
                    entries += 1;
                    if entries > MAX_ENTRIES {
                        return Err(format!("the plugin has more than {MAX_ENTRIES} files").into());
                    }
                }
            }
            EntryKind::Blob | EntryKind::BlobExecutable => {
                bytes += repository.find_header(id).map_err(unreadable)?.size();
                if bytes > max_bytes {
                    return Err(FetchError::too_large(max_bytes));
                }
                let data = repository.find_blob(id).map_err(unreadable)?.take_data();
                if data.starts_with(LFS_POINTER)
                    && !MEDIA_EXTENSIONS.iter().any(|it| path.ends_with(it))
                {
                    return Err(format!(
                        "`{shown}` is a Git LFS pointer; commit the file itself, without LFS"
                    )
                    .into());
                }
                contents.insert(path, data);
            }
        }
    }
    Ok(contents)
}

/// A tree can hold names that git itself refuses to check out, such as `..`.
fn safe_name(name: &gix::bstr::BStr) -> Option<&str> {
    let options = gix::validate::path::component::Options {
        protect_windows: cfg!(windows),
        ..Default::default()
    };
    gix::validate::path::component(name, None, options)
        .ok()?
        .to_str()
        .ok()
        .filter(|name| !name.contains('\n'))
}
