//! Includes in C and C++.

use proagent_sdk::Outline;

use super::found::Found;
use super::{Endings, Imported};
use crate::paths;
use crate::tree::Tree;

/// Headers of C and POSIX. Projects have files of these names too, for other systems or purposes.
const SYSTEM_HEADERS: &str = "assert ctype dirent endian errno fcntl float getopt glob inttypes \
    limits locale malloc math memory poll pthread regex sched semaphore signal stdalign stdarg \
    stdatomic stdbool stddef stdint stdio stdlib string strings syslog threads time unistd wchar";

/// Each path, after a `<` if it is written in angle brackets.
pub fn scan(outline: &Outline, found: &mut Found) {
    for import in &outline.imports {
        let is_quoted = import.statement.contains(&format!("\"{}", import.module));
        found.add(&[if is_quoted { "" } else { "<" }, &import.module], import.line);
    }
}

pub fn resolve(name: &str, file: &str, tree: &Tree, endings: &Endings) -> Vec<Imported> {
    let path = name.trim_start_matches('<');
    let is_quoted = path == name;
    if !is_quoted && is_of_the_system(path) {
        return Vec::new();
    }
    let beside = paths::join(paths::parent(file), path).and_then(|it| tree.file(&it));
    match beside.filter(|_| is_quoted) {
        Some(found) => vec![Imported::File(found)],
        None => endings.files(paths::without_dots(path), file),
    }
}

fn is_of_the_system(path: &str) -> bool {
    // The headers of the C++ library have no extension.
    paths::extension(path).is_empty()
        || path.starts_with("sys/")
        || SYSTEM_HEADERS.split(' ').any(|name| path.strip_suffix(".h") == Some(name))
}
