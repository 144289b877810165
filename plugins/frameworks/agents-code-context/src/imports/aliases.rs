//! Path aliases: `paths` and `baseUrl` in a `tsconfig.json`, and `imports` in a `package.json`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use jsonc_parser::{JsonObject, JsonValue};

use super::MAX_NAME_BYTES;
use crate::paths;

/// The most targets of the patterns that start alike. An import tries each of them.
const MAX_TARGETS: usize = 16;

/// The most stars in a target. Each is replaced with a part of the import.
const MAX_STARS: usize = 4;

/// The aliases that one manifest gives its folder.
#[derive(Clone, Default)]
pub struct Aliases {
    /// The `baseUrl`, from the root.
    pub base: Option<String>,
    /// The patterns, which are shared by all that extend the same file.
    pub table: Option<Rc<AliasTable>>,
}

impl Aliases {
    /// The paths that `name` may stand for, by the most specific pattern first.
    pub fn expand(&self, name: &str) -> Vec<String> {
        let mut expanded = Vec::new();
        if let Some(table) = &self.table {
            let base = self.base.as_ref().unwrap_or(&table.folder);
            expanded.extend(table.targets(name).iter().filter_map(|it| paths::join(base, it)));
        }
        expanded.extend(self.base.as_ref().and_then(|base| paths::join(base, name)));
        expanded
    }
}

/// The patterns of one `paths` or `imports` object.
#[derive(Default)]
pub struct AliasTable {
    /// Whether a limit kept something out.
    pub is_incomplete: bool,
    /// The folder of the manifest.
    folder: String,
    /// The aliases by the text before their star, or by all of it if there is none.
    by_start: HashMap<String, Vec<Alias>>,
    start_lengths: BTreeSet<usize>,
}

struct Alias {
    /// The text after the star, if there is one.
    end: Option<String>,
    target: String,
}

impl AliasTable {
    pub fn new(folder: &str, object: JsonObject) -> Self {
        let mut table = Self { folder: folder.into(), ..Self::default() };
        let mut entries: Vec<_> = object.into_iter().collect();
        entries.sort_by_cached_key(|(pattern, _)| {
            Reverse((pattern.find('*').unwrap_or(usize::MAX), pattern.clone()))
        });
        for (pattern, value) in entries {
            let targets = match value {
                JsonValue::Array(targets) => targets.take_inner(),
                target => vec![target],
            };
            for target in targets {
                if let JsonValue::String(target) = target {
                    table.add(&pattern, &target);
                }
            }
        }
        table
    }

    fn add(&mut self, pattern: &str, target: &str) {
        if pattern.len().max(target.len()) > MAX_NAME_BYTES
            || target.matches('*').count() > MAX_STARS
        {
            self.is_incomplete = true;
            return;
        }
        let (start, end) = match pattern.split_once('*') {
            Some((start, end)) => (start, Some(end.into())),
            None => (pattern, None),
        };
        let aliases = self.by_start.entry(start.into()).or_default();
        if aliases.len() == MAX_TARGETS {
            self.is_incomplete = true;
            return;
        }
        aliases.push(Alias { end, target: target.into() });
        self.start_lengths.insert(start.len());
    }

    /// The targets of the patterns that match `name`, with their stars filled in.
    fn targets(&self, name: &str) -> Vec<String> {
        let mut targets = Vec::new();
        for &length in self.start_lengths.range(..=name.len()).rev() {
            let Some((start, rest)) = name.split_at_checked(length) else { continue };
            for Alias { end, target } in self.by_start.get(start).into_iter().flatten() {
                targets.extend(match end {
                    Some(end) => rest.strip_suffix(end).map(|middle| target.replace('*', middle)),
                    None => rest.is_empty().then(|| target.clone()),
                });
            }
        }
        targets
    }
}
