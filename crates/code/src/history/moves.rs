//! Finds the place that a commit moved some lines from, so that their history can go on there.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tracked::{Step, Tracked, hunks};

/// A shorter line, such as a closing brace, is the same in many places.
const MIN_TELLING_BYTES: usize = 8;

/// How much text must have moved together. A line or two that short could be alike by chance, so
/// a few lines on each side count towards it.
const MIN_MOVED_BYTES: usize = 60;
const LINES_AROUND: usize = 3;

/// The most places that are kept of one line. Comparing them all could take quadratic time.
const MAX_PLACES: usize = 8;

/// The lines that a change removed from a file, each without its indentation and with its indexes.
type Removed<'a> = FxHashMap<&'a str, Vec<usize>>;

/// Goes back from some `lines` of `text` to where they stood in `before`, if the change from
/// `before` to `after` removed most of them, including one that still stands today.
pub fn step_back(lines: &Tracked, text: &str, before: &str, after: &str) -> Option<Step> {
    let [own, old] = [text, before].map(|it| Vec::from_iter(it.split_inclusive('\n')));
    let span = lines.ranges.first()?.start as usize..lines.ranges.last()?.end as usize;
    let moved_text = own.get(span.clone())?.concat();
    let removed = removed_lines(&old, before, after);
    // Each edit widens the lines a little, so lines that have all been rewritten since may be other code.
    let was_removed =
        |line: u32| own.get(line as usize).is_some_and(|it| removed.contains_key(it.trim()));
    if !lines.unchanged.iter().any(|(line, _)| was_removed(*line)) {
        return None;
    }
    let source = source_of(&own, &span, &removed)?;
    let source_text = old.get(source.start..source.end.min(old.len()))?.concat();
    let step = lines.shifted(-(span.start as i32)).step_back(&source_text, &moved_text);
    Some(Step { before: step.before.shifted(source.start as i32), ..step })
}

fn removed_lines<'a>(old: &[&'a str], before: &str, after: &str) -> Removed<'a> {
    let mut removed = Removed::default();
    for index in hunks(before, after).into_iter().flat_map(|hunk| hunk.before) {
        let line = old[index as usize].trim();
        if line.len() >= MIN_TELLING_BYTES {
            let places = removed.entry(line).or_default();
            if places.len() < MAX_PLACES {
                places.push(index as usize);
            }
        }
    }
    removed
}

/// The old lines that became `span` of the lines `own`.
fn source_of(own: &[&str], span: &Range<usize>, removed: &Removed) -> Option<Range<usize>> {
    let places = |index: usize| removed.get(own[index].trim()).into_iter().flatten().copied();
    let bytes = |index: usize| own[index].trim().len();

    // Lines that move together go the same distance, so each votes for the distances that it may have gone.
    let mut votes: FxHashMap<isize, usize> = FxHashMap::default();
    for index in span.start.saturating_sub(LINES_AROUND)..own.len().min(span.end + LINES_AROUND) {
        for place in places(index) {
            *votes.entry(place as isize - index as isize).or_default() += bytes(index);
        }
    }
    let (distance, moved_bytes) = votes.into_iter().max_by_key(|it| (it.1, Reverse(it.0)))?;

    // An edit on the way puts the lines after it a little off that distance.
    let pair = |index: usize| {
        let error = |place: &usize| (*place as isize - index as isize).abs_diff(distance);
        let place = places(index).min_by_key(error).filter(|it| error(it) <= span.len() / 2)?;
        Some((index, place))
    };
    let pairs: Vec<(usize, usize)> = span.clone().filter_map(pair).collect();
    let found_bytes: usize = pairs.iter().map(|(index, _)| bytes(*index)).sum();
    if moved_bytes < MIN_MOVED_BYTES || 2 * found_bytes < span.clone().map(bytes).sum() {
        return None;
    }
    let (first, last) = (pairs.first()?, pairs.last()?);
    let source = first.1.saturating_sub(first.0 - span.start)..last.1 + (span.end - last.0);
    (!source.is_empty()).then_some(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moved_lines_lead_only_to_lines_with_the_same_text() {
        let mut followed = 0;
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut lines = |count: usize| -> Vec<String> {
                let line = |_| match random.u32(..40) {
                    ..8 => "}\n".into(),
                    number => format!("count_the_tusks({number});\n"),
                };
                (0..count).map(line).collect()
            };
            let old = lines(30);
            let mut own = lines(10);
            let from = random.usize(..20);
            let length = random.usize(1..10);
            let to = random.usize(..10);
            own.splice(to..to, old[from..from + length].iter().cloned());
            let after = [&old[..from], &old[from + length..]].concat().concat();
            let tracked = Tracked::new(to as u32 + 1, (to + length) as u32);
            let Some(step) = step_back(&tracked, &own.concat(), &old.concat(), &after) else {
                continue;
            };
            followed += 1;
            assert_eq!(step.before.unchanged.len() + step.written.len(), length, "{seed}");
            for (line, today) in step.before.unchanged {
                assert_eq!(old[line as usize], own[today as usize - 1], "{seed}");
            }
        }
        assert!(followed > 250, "{followed}");
    }
}
