//! Puts numbers, lists and lines into words.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `12`, or `12-40`.
pub fn range(lines: &RangeInclusive<u32>) -> String {
    match (lines.start(), lines.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    }
}

/// As many of `items` as fit in `max_bytes`, and how many more there are.
pub fn list(items: impl IntoIterator<Item = String>, max_bytes: usize) -> String {
    let mut text = String::new();
    let mut more = 0;
    for item in items {
        if more > 0 || !text.is_empty() && text.len() + item.len() > max_bytes {
            more += 1;
        } else {
            text += if text.is_empty() { "" } else { ", " };
            text += &shortened(&item, max_bytes);
        }
    }
    if more > 0 { format!("{text} and {more} more") } else { text }
}

/// Sorted line numbers as ranges, such as `3-5, 9`.
pub fn ranges(lines: &[u32]) -> String {
    let runs = lines.chunk_by(|a, b| a + 1 == *b);
    list(runs.map(|run| range(&(run[0]..=run[run.len() - 1]))), 40)
}

/// The start of `text`, with an ellipsis if that is not all of it.
pub fn shortened(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(max_bytes)];
    let word_end = kept.rfind(char::is_whitespace).filter(|end| *end > max_bytes / 2);
    format!("{}…", kept[..word_end.unwrap_or(kept.len())].trim_end())
}

/// Where some things are, given how many each file has: by file if they are few, else by folder.
pub fn places(by_file: &[(&str, usize)], max_bytes: usize) -> String {
    const MAX_PLACES: usize = 8;
    /// Deeper folders than this are not told apart.
    const MAX_DEPTH: usize = 12;
    let at_depth = |depth: usize| {
        let mut totals: BTreeMap<&str, usize> = BTreeMap::new();
        for (path, number) in by_file {
            let end = path.match_indices('/').nth(depth).map_or(path.len(), |(at, _)| at + 1);
            *totals.entry(&path[..end]).or_default() += number;
        }
        totals
    };
    let mut totals = at_depth(0);
    for depth in 1..=MAX_DEPTH {
        let finer = at_depth(depth);
        let all: usize = totals.values().sum();
        let largest = |totals: &BTreeMap<&str, usize>| totals.values().max().copied().unwrap_or(0);
        // One folder that has nearly all says nothing of where to look, if it has a large part.
        let is_lopsided = largest(&totals) * 10 > all * 8 && largest(&finer) * 10 > all;
        if finer.len() > MAX_PLACES && !is_lopsided {
            break;
        }
        totals = finer;
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|(_, number)| std::cmp::Reverse(*number));
    list(totals.into_iter().map(|(place, number)| format!("{place} ({number})")), max_bytes)
}

/// Some sorted files, with each folder spelled once: `a/{b.go,c.go}, d/e.go`.
pub fn by_folder(files: &[(&str, usize)]) -> String {
    let folder_end = |path: &str| path.rfind('/').map_or(0, |at| at + 1);
    let is_beside =
        |(a, _): &(&str, usize), (b, _): &(&str, usize)| a[..folder_end(a)] == b[..folder_end(b)];
    let folder = |files: &[(&str, usize)]| {
        let (first, end) = (files[0].0, folder_end(files[0].0));
        let names = Vec::from_iter(files.iter().map(|it| &it.0[end..])).join(",");
        if files.len() == 1 { first.into() } else { format!("{}{{{names}}}", &first[..end]) }
    };
    Vec::from_iter(files.chunk_by(is_beside).map(folder)).join(", ")
}
