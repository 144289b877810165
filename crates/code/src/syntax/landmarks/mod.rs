//! Finds the definitions that the most files use, which are what a newcomer should meet first.

mod counts;
mod uses;

use counts::Candidate;
pub(super) use counts::Counts;
use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::file::Definition;
use crate::outline::Kind;
use crate::paths::extension;
use crate::search::Damaged;
use crate::{Clock, Snapshot};

/// The most names whose files are parsed, unless many landmarks are asked for.
const USUAL_CANDIDATES: usize = 120;

/// Each definition with its path and how many files use it, the most used first.
pub fn landmarks(
    snapshot: &Snapshot,
    scopes: &Scopes,
    limit: usize,
    clock: &dyn Clock,
) -> Result<Vec<(String, Definition, usize)>, Damaged> {
    let _span = tracing::debug_span!("landmarks").entered();
    let counts = Counts::of(snapshot, scopes, USUAL_CANDIDATES.max(2 * limit), clock)?;
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    for batch in counts.candidates.chunks(limit.max(1)) {
        let paths: FxHashSet<&str> = batch.iter().map(|it| it.path.as_str()).collect();
        let files = snapshot.parse_paths(&Vec::from_iter(paths), clock);
        for Candidate { name, path, users } in batch {
            let file = files.iter().find(|file| file.path == *path);
            let mut named = file.into_iter().flat_map(|file| file.definitions_of(name));
            if let Some(definition) =
                named.find(|it| is_landmark(it, path)).filter(|_| seen.insert(name))
            {
                found.push((path.clone(), definition, *users));
            }
        }
        if found.len() >= limit {
            break;
        }
    }
    found.truncate(limit);
    Ok(found)
}

/// A member's name means nothing without its type, which matching by name cannot tell.
fn is_landmark(definition: &Definition, path: &str) -> bool {
    !is_private(definition, path)
        && !definition.is_member
        && !definition.is_test
        && (definition.kind != Kind::Variable || !definition.is_guess)
        && !definition.is_declaration
        && !matches!(definition.kind, Kind::Module | Kind::Field | Kind::Method)
}

/// Whether other modules cannot use a definition, so that their word of that name is something else.
fn is_private(Definition { name, signature, .. }: &Definition, path: &str) -> bool {
    match extension(path) {
        "go" => !name.starts_with(char::is_uppercase),
        "rs" => !signature.starts_with("pub") && !signature.starts_with("macro_rules"),
        "ts" | "tsx" | "mts" | "mjs" => !signature.starts_with("export"),
        "c" | "cc" | "cpp" => signature.starts_with("static") || signature.starts_with('#'),
        _ => signature.starts_with("private") || signature.starts_with("local "),
    }
}
