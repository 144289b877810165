//! Includes in C and C++.

use super::Module;
use super::files::{Files, without_dots};
use crate::paths::{extension, follow, parent};

/// Headers of C and POSIX. Projects have files of these names too, for other systems or purposes.
const SYSTEM_HEADERS: &str = "assert ctype dirent endian errno fcntl float getopt glob inttypes \
    limits locale malloc math memory poll pthread regex sched semaphore signal stdalign stdarg \
    stdatomic stdbool stddef stdint stdio stdlib string strings syslog threads time unistd wchar";

/// `written` starts with `<` if it is known to stand in angle brackets.
pub fn find(files: &Files, from: &str, written: &str) -> Vec<Module> {
    let path = written.trim_matches(['<', '>']);
    let beside = follow(parent(from), path).filter(|it| path == written && files.has(it));
    match beside {
        Some(found) => vec![Module::File(found)],
        None if path != written && is_of_the_system(path) => vec![Module::Outside],
        None => files.files_ending(without_dots(path), from),
    }
}

fn is_of_the_system(path: &str) -> bool {
    // The headers of the C++ library have no extension.
    extension(path).is_empty()
        || path.starts_with("sys/")
        || SYSTEM_HEADERS.split(' ').any(|name| path.strip_suffix(".h") == Some(name))
}
