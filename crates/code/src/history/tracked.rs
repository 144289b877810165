//! Carries some lines of a file from one version of it to the version before.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// Lines of one version of a file, counted from 0.
#[derive(Clone, Default)]
pub struct Tracked {
    /// All that later became the lines that were asked about, in order.
    pub ranges: Vec<Range<u32>>,
    /// The lines that still stand unchanged today, each with the number that it has there.
    pub unchanged: Vec<(u32, u32)>,
}

/// What one change did to some tracked lines.
#[derive(Default)]
pub struct Step {
    /// The same lines in the version before.
    pub before: Tracked,
    /// Today's numbers of the lines that this change wrote.
    pub written: Vec<u32>,
    pub added: u32,
    pub removed: u32,
}

impl Tracked {
    /// The lines `first` to `last` of today's file, counted from 1.
    pub fn new(first: u32, last: u32) -> Self {
        let ranges = std::iter::once(first - 1..last).collect();
        Self { ranges, unchanged: (first..=last).map(|line| (line - 1, line)).collect() }
    }

    /// Adds lines of the same version, which reached it along another branch.
    pub fn merge(&mut self, other: Self) {
        self.unchanged.extend(other.unchanged);
        self.ranges.extend(other.ranges);
        self.join_ranges();
    }

    /// The same lines, standing `distance` lines further down.
    pub fn shifted(&self, distance: i32) -> Self {
        let shift = |line: u32| line.saturating_add_signed(distance);
        Self {
            ranges: self.ranges.iter().map(|it| shift(it.start)..shift(it.end)).collect(),
            unchanged: self.unchanged.iter().map(|&(line, today)| (shift(line), today)).collect(),
        }
    }

    fn join_ranges(&mut self) {
        self.ranges.retain(|range| !range.is_empty());
        self.ranges.sort_by_key(|range| range.start);
        self.ranges.dedup_by(|later, kept| {
            let touches = later.start <= kept.end;
            if touches {
                kept.end = kept.end.max(later.end);
            }
            touches
        });
    }

    /// Goes back over the change that made the text `after`, which these lines are of, from `before`.
    pub fn step_back(&self, before: &str, after: &str) -> Step {
        let hunks = hunks(before, after);
        let mut step = Step::default();
        for range in &self.ranges {
            let from = hunks.partition_point(|hunk| hunk.after.end <= range.start);
            // Lines that were removed just outside a range are no part of its history.
            for hunk in hunks[from..].iter().take_while(|hunk| hunk.after.start < range.end) {
                step.added += hunk.after.end.min(range.end) - hunk.after.start.max(range.start);
                step.removed += hunk.before.len() as u32;
            }
            let start = earlier(&hunks, range.start).unwrap_or_else(|hunk| hunk.before.start);
            let end =
                earlier(&hunks, range.end - 1).map_or_else(|hunk| hunk.before.end, |it| it + 1);
            step.before.ranges.push(start..end);
        }
        step.before.join_ranges();
        for &(line, today) in &self.unchanged {
            match earlier(&hunks, line) {
                Ok(line) => step.before.unchanged.push((line, today)),
                Err(_) => step.written.push(today),
            }
        }
        step
    }
}

impl Step {
    pub fn is_change(&self) -> bool {
        self.added + self.removed > 0
    }
}

/// The runs of lines that differ between two texts, in order.
pub fn hunks(before: &str, after: &str) -> Vec<Hunk> {
    let input = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}

/// The number that a line had before the change, or else the hunk that wrote it.
pub fn earlier(hunks: &[Hunk], line: u32) -> Result<u32, &Hunk> {
    let passed = hunks.partition_point(|hunk| hunk.after.start <= line);
    match hunks[..passed].last() {
        None => Ok(line),
        Some(hunk) if hunk.after.contains(&line) => Err(hunk),
        Some(hunk) => Ok(line - hunk.after.end + hunk.before.end),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(before: &str, after: &str, first: u32, last: u32) -> Step {
        let lines = |text: &str| text.chars().map(|c| format!("{c}\n")).collect::<String>();
        Tracked::new(first, last).step_back(&lines(before), &lines(after))
    }

    #[test]
    fn a_change_outside_only_moves_the_lines() {
        let step = step("xabcy", "pqabc", 3, 5);
        assert!(!step.is_change());
        assert_eq!(step.before.unchanged, [(1, 3), (2, 4), (3, 5)]);
    }

    #[test]
    fn a_replaced_line_is_followed_to_what_it_replaced() {
        let step = step("axyc", "abc", 2, 2);
        assert_eq!((step.added, step.removed, step.written), (1, 2, vec![2]));
        assert_eq!(step.before.ranges.first(), Some(&(1..3)));
    }

    #[test]
    fn added_lines_have_no_past_and_a_removal_inside_counts() {
        assert!(step("ac", "abc", 2, 2).before.ranges.is_empty());
        assert_eq!(step("abc", "ac", 1, 2).removed, 1);
    }
}
