//! Tables of patterns with a star: `paths` in a `tsconfig.json`, and `imports` and `exports` in a
//! `package.json`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::MAX_NAME_BYTES;
use super::files::Files;

/// The most targets of the patterns that start alike. An import tries each of them.
const MAX_TARGETS: usize = 16;

/// The most stars in a target. Each is replaced with a part of the import.
const MAX_STARS: usize = 4;

#[derive(Default)]
pub struct Aliases {
    /// The aliases by the text before their star, or by all of it if there is none.
    by_start: FxHashMap<String, Vec<Alias>>,
    start_lengths: BTreeSet<usize>,
}

struct Alias {
    /// The text after the star, if there is one.
    end: Option<String>,
    target: String,
}

impl Aliases {
    /// Reads an object of `manifest`. Each key is a pattern, and each string below it a target.
    pub fn read(files: &Files, manifest: &str, table: &Value) -> Self {
        let mut entries = Vec::from_iter(table.as_object().into_iter().flatten());
        // A name without a star goes before the patterns that start with it.
        entries.sort_by_key(|(pattern, _)| pattern.contains('*'));
        let (mut aliases, mut is_whole) = (Self::default(), true);
        for (pattern, targets) in entries {
            for target in strings_in(targets) {
                is_whole &= aliases.add(pattern, target);
            }
        }
        if !is_whole {
            let problem =
                format!("some aliases in `{manifest}` were not used: too long or too many");
            files.report(manifest, problem);
        }
        aliases
    }

    /// Returns false if a limit keeps it out.
    fn add(&mut self, pattern: &str, target: &str) -> bool {
        if pattern.len().max(target.len()) > MAX_NAME_BYTES
            || target.matches('*').count() > MAX_STARS
        {
            return false;
        }
        let (start, end) = match pattern.split_once('*') {
            Some((start, end)) => (start, Some(end.into())),
            None => (pattern, None),
        };
        let aliases = self.by_start.entry(start.into()).or_default();
        if aliases.len() == MAX_TARGETS {
            return false;
        }
        aliases.push(Alias { end, target: target.into() });
        self.start_lengths.insert(start.len());
        true
    }

    /// The targets for `name`, with their stars filled in, by the most specific pattern first.
    pub fn targets(&self, name: &str) -> Vec<String> {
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

/// Every string in a value, in order, however it is nested in lists and conditions.
pub fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(conditions) => conditions.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}
