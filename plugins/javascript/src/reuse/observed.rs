//! The adapter's window on the world: reads that leave a note in the journal.

use std::hash::Hash;

use super::journal::{self, Purpose};
use super::question::{Aspect, Question, list_for_adapter};
use crate::launch;
use crate::services::Request;
use crate::vfs::{self, Kind, MAX_LINKS, Stat, tmp};

/// Normalises a path as a system would: `..` leaves the folder that a link leads to, and only a folder
/// can have something after its name.
fn resolve(path: &str, purpose: Purpose) -> vfs::Result<String> {
    let check_is_folder = |path: &str| match kind(path, true, purpose)? {
        Kind::Folder => Ok(()),
        _ => Err(vfs::NOT_A_FOLDER),
    };
    let mut done = String::from(if path.starts_with('/') { "" } else { "." });
    for name in path.split('/') {
        if name == ".." {
            let folder = real_path(&format!("{done}/"), purpose)?;
            check_is_folder(&folder)?;
            done = vfs::normalize(&format!("{folder}/.."));
        } else {
            done.extend(["/", name]);
        }
    }
    let normal = vfs::normalize(&done);
    if normal != "/" && (path.ends_with('/') || path.ends_with("/.")) {
        check_is_folder(&normal)?;
    }
    Ok(normal)
}

/// Whether `path` may differ when a snapshot is restored.
fn can_change_unseen(path: &str) -> bool {
    // Only `discover` changes the cache, and that replaces the snapshot.
    let is_saved_with_it = vfs::relative_to(vfs::CACHE, path).is_some() || tmp::holds(path);
    // The top folder holds only the mounts.
    let is_fixed = path == "/" || launch::get().pins(path);
    !is_saved_with_it && !is_fixed
}

fn observe<T: Hash>(
    path: &str,
    aspect: Aspect,
    purpose: Purpose,
    ask: impl FnOnce(&str) -> vfs::Result<T>,
) -> vfs::Result<T> {
    let path = tmp::follow_links(resolve(path, purpose)?, aspect.follows_link())?;
    if !can_change_unseen(&path) {
        return ask(&path);
    }
    journal::record(Question::File(path.clone(), aspect), purpose, || ask(&path))
}

/// Returns a whole file.
pub fn read(path: &str, purpose: Purpose) -> vfs::Result<Vec<u8>> {
    observe(path, Aspect::Content, purpose, vfs::read)
}

/// Returns part of a file, which then counts as read in full.
pub fn read_part(path: &str, offset: u64, length: usize) -> vfs::Result<Vec<u8>> {
    let path = tmp::follow_links(resolve(path, Purpose::Data)?, true)?;
    if can_change_unseen(&path) {
        journal::depend_on(Question::File(path.clone(), Aspect::Content));
    }
    vfs::File::open(&path)?.read(offset, length)
}

/// Returns a folder's entries.
pub fn list(path: &str) -> vfs::Result<Vec<(String, Kind)>> {
    observe(path, Aspect::Listing, Purpose::Data, list_for_adapter)
}

/// Returns a link's target.
pub fn read_link(path: &str, purpose: Purpose) -> vfs::Result<String> {
    observe(path, Aspect::Target, purpose, vfs::read_link)
}

/// Says what `path` names, without depending on its size or times.
pub fn kind(path: &str, follow: bool, purpose: Purpose) -> vfs::Result<Kind> {
    observe(path, Aspect::Kind { follow }, purpose, |path| Ok(vfs::stat(path, follow)?.kind))
}

/// Returns a file's metadata.
pub fn stat(path: &str, follow: bool) -> vfs::Result<Stat> {
    observe(path, Aspect::Stat { follow }, Purpose::Data, |path| vfs::stat(path, follow))
}

/// Returns a file's inode number.
pub fn identity(path: &str, follow: bool) -> vfs::Result<u64> {
    observe(path, Aspect::Identity { follow }, Purpose::Data, |path| vfs::identity(path, follow))
}

/// Returns the path of the same file with no link in it.
pub fn real_path(path: &str, purpose: Purpose) -> vfs::Result<String> {
    let mut path = vfs::normalize(path);
    for _ in 0..MAX_LINKS {
        let Some(end) = first_link(&path, purpose)? else { return Ok(path) };
        let (link, rest) = path.split_at(end);
        path = vfs::normalize(&match read_link(link, purpose)? {
            target if target.starts_with('/') => format!("{target}{rest}"),
            target => format!("{link}/../{target}{rest}"),
        });
    }
    Err(vfs::TOO_MANY_LINKS)
}

/// Returns the length of the shortest prefix of `path` that names a link.
fn first_link(path: &str, purpose: Purpose) -> vfs::Result<Option<usize>> {
    for end in path.match_indices('/').skip(1).map(|(at, _)| at).chain([path.len()]) {
        if kind(&path[..end], false, purpose)? == Kind::Link {
            return Ok(Some(end));
        }
    }
    Ok(None)
}

/// Calls a host service.
pub fn call(request: &Request) -> Result<String, String> {
    match request {
        // A change of settings brings another `/cache`.
        Request::Settings => request.send(),
        // The host refuses these in `describe`, but loading can also happen in `discover`.
        _ if journal::is_loading() => Err("host services are closed until `discover`".into()),
        _ => journal::record(Question::Service(request.clone()), Purpose::Data, || request.send()),
    }
}
