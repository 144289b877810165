//! Turns a scope that is a glob into literal paths, which are all that a plugin is given.

use proagent_base::error::{Error, Result};
use proagent_base::text::one_line;
use proagent_view::{ListedFile, Listing, Scopes, View, join};
use regex::Regex;

use super::Host;

const SPECIAL: [char; 4] = ['*', '?', '[', '{'];

/// The fewest files and folders that hold just the visible files that `typed` matches. None if it
/// is no glob, or if a file has that very name.
pub fn expand(host: &Host, view: &View, typed: &str) -> Result<Option<Vec<String>>> {
    let typed = typed.replace(std::path::MAIN_SEPARATOR, "/");
    let find = |path: &str| Some(view.find(&host.display_path(view, path)?).ok()?.path);
    if !typed.contains(SPECIAL) || find(&typed).is_some() {
        return Ok(None);
    }
    // The folders that exist are taken as they are, since one may be called `[id]`.
    let mut starts = typed.rmatch_indices('/').map(|(at, _)| at + 1);
    let start = starts.find_map(|at| Some((find(&typed[..at])?, &typed[at..])));
    let (folders, pattern) = match start {
        Some((folder, pattern)) => (vec![folder], pattern),
        None if host.display_path(view, literal_start(&typed)).is_none() => return Ok(None),
        None => (Vec::from_iter(find(".").into_iter().chain([String::new()])), &*typed),
    };
    // As in an ignore file, a pattern without a slash matches a name in any folder.
    let depth = if typed.trim_end_matches('/').contains('/') { "" } else { "**/" };
    let regex = compile(&format!("{depth}{pattern}")).map_err(|problem| {
        Error::invalid_input(format!("the scope `{}` {problem}", one_line(&typed, 300)))
    })?;
    let mut paths = Vec::new();
    for folder in &folders {
        let prefix = join(folder, "");
        let matches = |path: &str| {
            let inside = &path[prefix.len()..];
            !inside.starts_with('/') && regex.is_match(inside)
        };
        if add_matches(view.listing(), &prefix, &matches, &mut paths) {
            paths = vec![if folder.is_empty() { ".".into() } else { folder.clone() }];
        }
        if !paths.is_empty() {
            break;
        }
    }
    Ok(Some(paths))
}

/// The one file that a glob with a folder matches, as `.venv/lib/*/site-packages/six.py` does.
pub fn only_file(host: &Host, view: &View, typed: &str) -> Option<String> {
    let typed = Some(typed).filter(|it| it.contains(['/', std::path::MAIN_SEPARATOR]))?;
    let scopes =
        Scopes::new(&expand(host, view, typed).ok()??).ok().filter(|it| !it.is_everything())?;
    let mut files = view.listing().files.iter().filter(|it| scopes.contains(&it.path));
    files.next().filter(|_| files.next().is_none()).map(|it| it.path.to_string())
}

/// The folders that a glob starts with, or all of a scope that is no glob.
pub fn literal_start(typed: &str) -> &str {
    match typed.find(SPECIAL) {
        Some(at) => {
            typed[..at].rsplit_once(['/', std::path::MAIN_SEPARATOR]).map_or(".", |it| it.0)
        }
        None => typed,
    }
}

/// The paths, ignored or not, that hold all that a glob can match. It is followed name by name, so
/// that `lib/*/site-packages/one` does not lead to every package.
pub fn reached(host: &Host, view: &View, typed: &str) -> Vec<String> {
    let start = literal_start(typed);
    let mut paths = Vec::from_iter(host.display_path(view, start));
    let names =
        typed.get(start.len()..).unwrap_or_default().split(['/', std::path::MAIN_SEPARATOR]);
    for name in names.filter(|name| !name.is_empty()) {
        let Some(regex) = compile(name).ok().filter(|_| !name.contains("**")) else { break };
        let fits = |path: &String| regex.is_match(path.rsplit('/').next().unwrap_or(path));
        let below = paths.iter().flat_map(|folder| view.entries_even_if_ignored(folder));
        let below = Vec::from_iter(below.filter(fits));
        if below.len() > Scopes::MAX_TYPED {
            break;
        }
        paths = below;
    }
    paths
}

/// Adds the matches in the folder whose files start with `prefix`, with a subfolder in place of its
/// files if they all match. Returns whether all of this folder's do.
fn add_matches(
    listing: &Listing,
    prefix: &str,
    matches: &dyn Fn(&str) -> bool,
    paths: &mut Vec<String>,
) -> bool {
    let mut files = listing.starting_with(prefix);
    let mut is_all = !files.is_empty();
    while let Some(ListedFile { path, .. }) = files.first() {
        let known = paths.len();
        let slash = path[prefix.len()..].find('/').map(|at| prefix.len() + at);
        let (is_whole, count) = match slash.map(|slash| &path[..=slash]) {
            Some(below) => {
                (add_matches(listing, below, matches, paths), listing.starting_with(below).len())
            }
            None => (matches(path), 1),
        };
        if is_whole {
            paths.truncate(known);
            paths.push(path[..slash.unwrap_or(path.len())].into());
        }
        is_all &= is_whole;
        files = &files[count..];
    }
    is_all
}

/// An expression for the paths that a glob matches, and all that is below them. An error completes
/// a sentence about the glob.
fn compile(glob: &str) -> Result<Regex, &'static str> {
    let (mut rest, mut pattern, mut braces) = (glob.trim_end_matches('/'), String::new(), 0);
    while let Some(next) = rest.chars().next() {
        let class_end = rest.get(2..).and_then(|it| it.find(']')).map(|at| at + 2);
        let (length, piece) = match (next, class_end) {
            ('*', _) if rest.starts_with("**/") => (3, "(?:.*/)?".into()),
            ('*', _) if rest.starts_with("**") => (2, ".*".into()),
            ('*', _) => (1, "[^/]*".into()),
            ('?', _) => (1, "[^/]".into()),
            // The brackets may also be part of a name, as in `*/[id]/page.tsx`.
            ('[', Some(end)) => {
                (end + 1, format!("(?:{}|{})", class(&rest[1..end]), regex::escape(&rest[..=end])))
            }
            ('{', _) => {
                braces += 1;
                (1, "(?:".into())
            }
            (',', _) if braces > 0 => (1, "|".into()),
            ('}', _) if braces > 0 => {
                braces -= 1;
                (1, ")".into())
            }
            _ => (next.len_utf8(), regex::escape(&next.to_string())),
        };
        pattern += &piece;
        rest = &rest[length..];
    }
    if braces > 0 {
        return Err("has a `{` without a `}`");
    }
    Regex::new(&format!("(?s)^{pattern}(?:/.*)?$")).map_err(|_| "is not a valid glob")
}

/// An expression for one character of a class such as `a-z` or `!abc`.
fn class(members: &str) -> String {
    let negated = members.strip_prefix(['!', '^']).filter(|it| !it.is_empty());
    let ranges = regex::escape(negated.unwrap_or(members)).replace(r"\-", "-");
    let class = if negated.is_some() { format!("[^/{ranges}]") } else { format!("[{ranges}]") };
    // A name such as `[user-id]` has no valid range.
    if Regex::new(&class).is_ok() { class } else { regex::escape(&format!("[{members}]")) }
}
