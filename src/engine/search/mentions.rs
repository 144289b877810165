//! Finds the files that a task names, by a path in a traceback or by a dotted module name.

use rustc_hash::FxHashMap;

/// For each mentioned file, by its position in `paths`, how surely it is meant: from 0 to 1.
///
/// A traceback's paths begin elsewhere, so a mention need only agree with the end of a path.
/// The files that agree furthest share it.
pub fn strengths<'a>(
    mentions: &[Vec<String>],
    paths: impl Iterator<Item = &'a str>,
) -> FxHashMap<usize, f32> {
    let mut places: FxHashMap<&str, Vec<(usize, usize)>> = FxHashMap::default();
    for (mention, names) in mentions.iter().enumerate() {
        for (position, name) in names.iter().enumerate() {
            places.entry(name).or_default().push((mention, position));
        }
    }
    let mut best: Vec<(usize, Vec<usize>)> = vec![(0, Vec::new()); mentions.len()];
    for (file, path) in paths.enumerate().take_while(|_| !mentions.is_empty()) {
        let (module, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let module =
            ["/__init__", "/mod"].iter().find_map(|it| module.strip_suffix(it)).unwrap_or(module);
        let own_names = || module.rsplit(['/', '.']);
        for &(mention, position) in
            own_names().next().and_then(|it| places.get(it)).into_iter().flatten()
        {
            let names = &mentions[mention];
            let backwards = names[..=position].iter().rev().zip(own_names());
            let agreement = backwards.take_while(|(named, own)| named == own).count()
                + usize::from(names.get(position + 1).is_some_and(|next| next == extension));
            let (furthest, files) = &mut best[mention];
            if agreement > *furthest {
                (*furthest, *files) = (agreement, vec![file]);
            } else if agreement == *furthest {
                files.push(file);
            }
        }
    }

    let mut strengths = FxHashMap::default();
    // One name alone is only a word, which the index already counts.
    for (_, files) in best.iter().filter(|(agreement, _)| *agreement > 1) {
        for &file in files {
            let strength: &mut f32 = strengths.entry(file).or_default();
            *strength = strength.max(1.0 / files.len() as f32);
        }
    }
    strengths
}

#[cfg(test)]
mod tests {
    use super::super::task::Task;
    use super::*;

    #[test]
    fn the_longest_agreement_wins_and_ties_share() {
        let paths = ["app/db/query.py", "app/sql/query.py", "app/util/__init__.py", "app/main.py"];
        let found = |task| {
            let strengths = strengths(&Task::parse(task).mentions, paths.into_iter());
            [0, 1, 2, 3].map(|file| strengths.get(&file).copied().unwrap_or(0.0))
        };
        assert_eq!(found(r#"File "C:\env\app\db\query.py", line 3"#), [1.0, 0.0, 0.0, 0.0]);
        assert_eq!(found("see query.py and app.util.helper"), [0.5, 0.5, 1.0, 0.0]);
        assert_eq!(found("self.main"), [0.0; 4]);
    }
}
