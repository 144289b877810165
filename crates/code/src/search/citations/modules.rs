//! Finds the files that a task names, by a path in a traceback or by a dotted module name.

use rustc_hash::FxHashMap;

use super::spans::spans;

/// The most paths and dotted modules that are taken from a task.
const MAX_MENTIONS: usize = 100;

/// How often one name counts in one mention, from its end. Each file of that name is compared at
/// each such place.
const MAX_REPEATS: usize = 4;

/// For each mentioned file, by its position in `paths`, how surely it is meant: from 0 to 1.
///
/// A traceback's paths begin elsewhere, so a mention need only agree with the end of a path.
/// The files that agree furthest share it.
pub fn strengths<'a>(text: &str, paths: impl Iterator<Item = &'a str>) -> FxHashMap<usize, f32> {
    let mentions = qualified_names(text);
    let mut strengths = FxHashMap::default();
    if mentions.is_empty() {
        return strengths;
    }
    let places = places_by_name(&mentions);
    // For each mention, the furthest agreement so far and the files that reach it.
    let mut best: Vec<(usize, Vec<usize>)> = vec![(0, Vec::new()); mentions.len()];
    for (file, path) in paths.enumerate() {
        let (module, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let module =
            ["/__init__", "/mod"].iter().find_map(|it| module.strip_suffix(it)).unwrap_or(module);
        let own_names = || module.rsplit(['/', '.']);
        let Some(places) = own_names().next().and_then(|name| places.get(name)) else { continue };
        for &(mention, position) in places {
            let names = &mentions[mention];
            let backwards = names[..=position].iter().rev().zip(own_names());
            let agreement = backwards.take_while(|(named, own)| *named == own).count()
                + usize::from(names.get(position + 1).is_some_and(|next| *next == extension));
            // One name alone is only a word, which the index already counts.
            if agreement < 2 {
                continue;
            }
            let (furthest, files) = &mut best[mention];
            if agreement > *furthest {
                *furthest = agreement;
                files.clear();
            }
            if agreement == *furthest && files.last() != Some(&file) {
                files.push(file);
            }
        }
    }

    for (_, files) in &best {
        for &file in files {
            let strength: &mut f32 = strengths.entry(file).or_default();
            *strength = strength.max(1.0 / files.len() as f32);
        }
    }
    strengths
}

/// The paths and dotted modules in `text`, each once and as its names.
fn qualified_names(text: &str) -> Vec<Vec<&str>> {
    let mut found = Vec::new();
    for span in text.lines().flat_map(spans) {
        let names = span.split(['/', '\\', '.', ':', '#', '$', '+', '~']);
        let names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
        if names.len() > 1 && found.len() < MAX_MENTIONS && !found.contains(&names) {
            found.push(names);
        }
    }
    found
}

/// Where each name stands: the index of the mention, and the position in it.
fn places_by_name<'a>(mentions: &[Vec<&'a str>]) -> FxHashMap<&'a str, Vec<(usize, usize)>> {
    let mut places: FxHashMap<&str, Vec<(usize, usize)>> = FxHashMap::default();
    for (mention, names) in mentions.iter().enumerate() {
        for (position, &name) in names.iter().enumerate().rev() {
            let known = places.entry(name).or_default();
            let repeats = known.iter().rev().take_while(|place| place.0 == mention).count();
            if repeats < MAX_REPEATS {
                known.push((mention, position));
            }
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_agreement_wins_and_ties_share() {
        let paths = ["app/db/query.py", "app/sql/query.py", "app/util/__init__.py", "app/main.py"];
        let found = |task| {
            let strengths = strengths(task, paths.into_iter());
            [0, 1, 2, 3].map(|file| strengths.get(&file).copied().unwrap_or(0.0))
        };
        assert_eq!(found(r#"File "C:\env\app\db\query.py", line 3"#), [1.0, 0.0, 0.0, 0.0]);
        assert_eq!(found("see query.py and app.util.helper"), [0.5, 0.5, 1.0, 0.0]);
        assert_eq!(found("self.main"), [0.0; 4]);
    }

    #[test]
    fn a_name_repeated_through_a_whole_task_finds_its_file() {
        let task = format!("{}a.py", "a/".repeat(49_000));
        let paths = std::iter::repeat_n("b/a.rs", 200_000).chain(["a/a.py"]);
        assert_eq!(Vec::from_iter(strengths(&task, paths)), [(200_000, 1.0)]);
    }
}
