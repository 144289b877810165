//! An agent knows the project by its real path, and a guest as `/workspace`. This translates between them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use proagent_base::storage;
use proagent_view::{MAX_TEXT_BYTES, WORKSPACE};
use serde_json::Value;

/// The most files, and lines of them, that a result is compared with.
const MAX_QUOTED_FILES: usize = 200;
const MAX_QUOTED_LINES: usize = 200;

pub struct Translation {
    /// Each spelling of the root, with the guest's. The first is a URL, which holds the others.
    spellings: Vec<(String, String)>,
}

/// The lines with `/workspace` in the files that a call has read, as in a Dockerfile. A result that
/// quotes one means that text, and not the project.
pub struct QuotedLines<'a> {
    files: &'a BTreeSet<PathBuf>,
    lines: OnceCell<BTreeSet<String>>,
}

impl Translation {
    pub fn new(root: &Path) -> Self {
        let url = url::Url::from_file_path(root).map(String::from).ok();
        let native = root.to_string_lossy().into_owned();
        let paths = [native.replace(std::path::MAIN_SEPARATOR, "/"), native];
        let mut spellings = Vec::from_iter(url.map(|url| (url, format!("file://{WORKSPACE}"))));
        spellings.extend(paths.map(|path| (path, WORKSPACE.into())));
        spellings.dedup();
        Self { spellings }
    }

    /// Returns whether `text` named the root.
    pub fn to_guest(&self, text: &mut String) -> bool {
        let mut has_changed = false;
        for (real, guests) in &self.spellings {
            let is_path = text.starts_with(real);
            has_changed |= replace_paths(text, real, guests, &[]);
            if is_path {
                *text = text.replace(std::path::MAIN_SEPARATOR, "/");
            }
        }
        has_changed
    }

    pub(super) fn to_host(&self, text: &mut String, quoted: &QuotedLines) {
        for (real, guests) in &self.spellings {
            if text.contains(guests) {
                replace_paths(text, guests, real, &quoted.places_in(text));
            }
        }
    }
}

impl<'a> QuotedLines<'a> {
    pub fn of(files: &'a BTreeSet<PathBuf>) -> Self {
        Self { files, lines: OnceCell::new() }
    }

    fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        let lines = self.lines.get_or_init(|| self.read());
        let places = lines.iter().flat_map(|line| text.match_indices(line));
        places.map(|(at, line)| at..at + line.len()).collect()
    }

    fn read(&self) -> BTreeSet<String> {
        let mut lines = BTreeSet::new();
        for file in self.files.iter().take(MAX_QUOTED_FILES) {
            let bytes = storage::read_regular(file, MAX_TEXT_BYTES).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let found = text.lines().filter(|line| line.contains(WORKSPACE));
            lines.extend(found.map(|line| line.trim().into()).take(MAX_QUOTED_LINES - lines.len()));
        }
        lines
    }
}

/// Replaces `from` wherever it is a whole path or the start of one, outside the `kept` places.
fn replace_paths(text: &mut String, from: &str, to: &str, kept: &[Range<usize>]) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let mut kept = kept.to_vec();
    kept.sort_by_key(|place| std::cmp::Reverse(place.start));
    let mut kept_until = 0;
    let mut replaced = String::new();
    let mut copied = 0;
    for (at, _) in text.match_indices(from) {
        while let Some(place) = kept.pop_if(|place| place.start <= at) {
            kept_until = kept_until.max(place.end);
        }
        let (before, after) = (&text[..at], &text[at + from.len()..]);
        // Text often holds JSON, in which a line starts after an escape.
        let starts_path = !before.ends_with(|c| is_in_name(c) || "./~}".contains(c))
            || before.ends_with("\\n")
            || before.ends_with("\\t");
        let ends_name = !after.strip_prefix('.').unwrap_or(after).starts_with(is_in_name);
        if starts_path && ends_name && at >= kept_until {
            replaced += &text[copied..at];
            replaced += to;
            copied = at + from.len();
        }
    }
    if copied > 0 {
        *text = replaced + &text[copied..];
    }
    copied > 0
}

/// Keys are visited too, since some results have a key for each file.
pub fn for_each_string(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_string(item, visit)),
        Value::Object(fields) => {
            for (mut key, mut field) in std::mem::take(fields) {
                visit(&mut key);
                for_each_string(&mut field, visit);
                fields.insert(key, field);
            }
        }
        _ => {}
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn to_host(text: &str, files: &BTreeSet<PathBuf>) -> String {
        let mut text = text.to_owned();
        Translation::new("/home/a b/shop".as_ref()).to_host(&mut text, &QuotedLines::of(files));
        text
    }

    #[test]
    fn only_the_root_itself_is_translated() {
        let mut text = "/shop/a /shop. /shop2 /a/shop /shop.git file:///shop/b".to_owned();
        assert!(Translation::new("/shop".as_ref()).to_guest(&mut text));
        assert_eq!(text, "/workspace/a /workspace. /shop2 /a/shop /shop.git file:///workspace/b");

        let kept = "https://a.test/workspace/b /workspaces ~/workspace ${A}/workspace";
        assert_eq!(to_host(kept, &BTreeSet::new()), kept);
        assert_eq!(
            to_host(r#""a\n/workspace/b" file:///workspace"#, &BTreeSet::new()),
            r#""a\n/home/a b/shop/b" file:///home/a%20b/shop"#
        );
    }

    #[test]
    fn a_line_of_a_file_that_was_read_stays_as_it_is() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "FROM a\r\n  WORKDIR /workspace\r\n").unwrap();
        let result =
            to_host("/workspace/Dockerfile:\n2 WORKDIR /workspace", &[file.path().into()].into());
        assert_eq!(result, "/home/a b/shop/Dockerfile:\n2 WORKDIR /workspace");
    }
}
