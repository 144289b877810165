//! What comes with npm packages: lock files and tarballs.

use std::collections::HashSet;
use std::path::{Component, Path};

use proagent_base::limits::Limits;
use proagent_npm::{LockFile, Places, Quota, package_lock, tarball};

use crate::Check;

/// In an input, `#` stands for a SHA-512.
pub const LOCK: Check = Check {
    run: lock,
    seeds: &[
        r##"{"version":1,"trees":[{"spec":"npm:a","packages":{"node_modules/a":{"name":"a","version":"1.0.0","integrity":"#"}}}]}"##,
        r##"{"version":1,"trees":[{"spec":"../\"","packages":{"node_modules/a/node_modules/@s/b":{"name":"@s/c","version":"1.0.0-a+b","integrity":"#"}}}]}"##,
        r##"{"packages":{"":{"dependencies":{"a":"file:../"}},"node_modules/b":{"name":"c","version":"1.0.0","integrity":"#"}}}"##,
        r##"{"dependencies":{"a":{"version":"npm:b@1.0.0","integrity":"#","dependencies":{"c":{"version":"2.0.0","integrity":"#"}}}}}"##,
    ],
};

/// An input has a line for each entry: a byte for its type, its path, a space, and its contents.
pub const TARBALL: Check = Check {
    run: tarball,
    seeds: &[
        "0package/a one\n5package/b/ \n0package/b/./c two\n0package/a one",
        "Lname package/long/../name\n0package/short text\n2package/link /etc",
        "xpax 22 path=package/a/b/c\n0package/A \n0other/a//b \n0/top/..\\a ",
    ],
};

/// Whatever is read stays inside `node_modules`, and a lock reads back as it was written.
fn lock(data: &[u8]) {
    let text = String::from_utf8_lossy(data).replace('#', &format!("sha512-{}==", "A".repeat(86)));
    let check = |places: &Places| {
        for (place, package) in places {
            assert!(place.starts_with("node_modules/") && stays_inside(place), "{place}");
            assert!(stays_inside(&package.name) && stays_inside(&package.version), "{package}");
        }
    };
    package_lock::parse(&text).iter().for_each(check);
    if let Ok(lock) = LockFile::parse(&text) {
        lock.trees().for_each(|(_, tree)| check(tree.places()));
        assert_eq!(LockFile::parse(&lock.text()).unwrap(), lock);
    }
}

/// Every file is inside the package, and none is another's folder or differs from it only in case.
fn tarball(data: &[u8]) {
    // No mutation would find a header's checksum, so the lines are put in a sound frame.
    let mut framed = tar::Builder::new(Vec::new());
    for line in data.split(|byte| *byte == b'\n') {
        let [kind, rest @ ..] = line else { continue };
        let (path, contents) = rest.split_at(memchr::memchr(b' ', rest).unwrap_or(rest.len()));
        let (path, contents) =
            (&path[..path.len().min(100)], contents.get(1..).unwrap_or_default());
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path);
        header.set_entry_type(tar::EntryType::new(*kind));
        header.set_size(contents.len() as u64);
        header.set_cksum();
        framed.append(&header, contents).unwrap();
    }
    for archive in [&framed.into_inner().unwrap(), data] {
        let mut seen = HashSet::<String>::new();
        let visit = |path: &str, _: &[u8]| {
            assert!(stays_inside(path), "{path}");
            let path = path.to_lowercase();
            let holds = |outer: &str, inner: &str| Path::new(inner).starts_with(outer);
            assert!(!seen.iter().any(|other| holds(other, &path) || holds(&path, other)), "{path}");
            seen.insert(path);
            Ok(())
        };
        tarball::read(archive, &Quota::new(&Limits::default()), visit).ok();
    }
}

fn stays_inside(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    !path.is_empty() && !path.contains('\\') && parts.all(|it| matches!(it, Component::Normal(_)))
}
