//! Path resolution in the view, against the operating system's.
//!
//! An input is a script. Its lines are `dir PATH`, `file PATH`, `link PATH TARGET` and `find PATH`.
//! Each name in a path stands for one of a few, so that random paths meet.

use std::fs;
use std::path::Path;

use proagent_base::storage::path_below;
use proagent_view::{Policy, View};

use crate::{Check, Scratch};

pub const RESOLUTION: Check = Check {
    run: resolution,
    seeds: &[
        "dir a\ndir a/b\nfile a/b/c\nlink b a/b\nlink a/c ../b/./c\nfind b/c\nfind a//c\nfind b/../a",
        "file .env\ndir .ssh\nfile .ssh/a\nlink a .env\nlink b .ssh\nlink c b/../.env\nfind b/a",
        "dir ignored\nfile ignored/a\nfile b\nlink ignored/b ../b\nlink a ignored\nfind a/a\nfind a/b",
        "link a ../outside\nlink b /outside/a\nlink c /project/c\nfind a/a\nfind ../outside/a",
        "dir a\nfile a/a\nlink b /project/a/a\nlink c ../project/a\nlink a/b ..\nfind a/b/a/b/b",
    ],
};

const NAMES: [&str; 11] =
    ["a", "b", "c", ".env", ".ssh", "ignored", "outside", "project", "..", ".", ""];

/// The names that hide a file or a folder.
const HIDDEN: [&str; 3] = [".env", ".ssh", "ignored"];

const MAX_LINES: usize = 40;
const MAX_DEPTH: usize = 8;

/// What the view finds is visible, is inside the root, and is what the system finds. What is
/// visible and is reached without a link, the view finds.
fn resolution(data: &[u8]) {
    let scratch = Scratch::with_file("project/.ignore", b"ignored\n");
    scratch.write("outside/a", b"outside");
    let root = scratch.root.join("project");

    let mut paths = Vec::new();
    for line in String::from_utf8_lossy(data).lines().take(MAX_LINES) {
        let mut words = line.split(' ');
        let (Some(action), Some(path)) = (words.next(), words.next()) else { continue };
        let path = from_known_names(path).trim_start_matches('/').to_owned();
        if is_free_place(&root, &path) {
            let place = root.join(&path);
            match action {
                "dir" => fs::create_dir(place).unwrap(),
                "file" => fs::write(place, &path).unwrap(),
                "link" => link(&scratch.root, &place, words.next().unwrap_or("a")),
                _ => {}
            }
        }
        paths.push(path);
    }

    let view = View::new(&root, &[], Policy::default());
    for path in paths {
        // The view takes `..` out of the path that it is given before it follows any link.
        let plain = without_dots(&path);
        let real = plain.as_ref().and_then(|plain| dunce::canonicalize(root.join(plain)).ok());
        let inside = real.and_then(|real| path_below(&root, &real));
        let visible = inside.filter(|it| !it.split('/').any(|name| HIDDEN.contains(&name)));
        let Ok(found) = view.find(&path) else {
            assert!(visible.is_none() || visible != plain, "`{path}` was not found");
            continue;
        };
        assert_eq!(Some(&found.path), visible.as_ref(), "for `{path}`");
        // Each file holds its own real path.
        let content = root.join(&found.path).is_file().then(|| found.path.clone().into_bytes());
        assert_eq!(view.read(&found.path, 1000).ok(), content, "for `{path}`");
    }
}

/// `path` with each unknown name replaced by one of [`NAMES`].
fn from_known_names(path: &str) -> String {
    let known = |name: &str| {
        let by_sum = name.bytes().map(usize::from).sum::<usize>() % NAMES.len();
        NAMES.into_iter().find(|known| *known == name).unwrap_or(NAMES[by_sum])
    };
    path.split('/').take(MAX_DEPTH).map(known).collect::<Vec<_>>().join("/")
}

/// Whether `path` is a new name in a real folder, so that nothing is ever written through a link.
fn is_free_place(root: &Path, path: &str) -> bool {
    let place = root.join(path);
    let is_real = |folder: &Path| dunce::canonicalize(folder).is_ok_and(|real| real == folder);
    path.split('/').all(|name| !matches!(name, "" | "." | ".."))
        && place.parent().is_some_and(|folder| folder.is_dir() && is_real(folder))
        && place.symlink_metadata().is_err()
}

/// Makes a link at `place`. An absolute target starts from `top`.
#[cfg(unix)]
fn link(top: &Path, place: &Path, target: &str) {
    let mut target = from_known_names(target);
    if target.is_empty() || target.starts_with('/') {
        target = format!("{}{target}", top.display());
    }
    std::os::unix::fs::symlink(target, place).unwrap();
}

/// Makes nothing, since a link needs a privilege here.
#[cfg(not(unix))]
fn link(_: &Path, _: &Path, _: &str) {}

/// `path` without `.` and `..`. None if it climbs out.
fn without_dots(path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in path.split('/') {
        if name == ".." {
            names.pop()?;
        } else if !name.is_empty() && name != "." {
            names.push(name);
        }
    }
    Some(names.join("/"))
}
