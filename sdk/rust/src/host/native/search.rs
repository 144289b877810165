//! The test host's quotes, citations, purposes, words and kinds of task.

use super::Host;
use crate::host::Services;
use crate::{Citation, Purpose, Query, Quote, Result, Task, Word};

/// Finds only the places that hold the whole text exactly.
pub fn quotes(host: &Host, text: &str, scopes: &[String], limit: u32) -> Result<Vec<Quote>> {
    let wanted = text.trim();
    let mut found = Vec::new();
    if wanted.is_empty() {
        return Ok(found);
    }
    let line_ends = |text: &str| text.matches('\n').count() as u32;
    for (path, text) in host.texts(scopes)? {
        for (start, _) in text.match_indices(wanted) {
            let first = line_ends(&text[..start]) + 1;
            let lines = first..=first + line_ends(wanted);
            found.push(Quote { path: path.clone(), lines, share: 1.0 });
        }
    }
    found.dedup();
    found.sort_by_cached_key(|quote| purpose(host, &quote.path) != Purpose::Source);
    found.truncate(limit as usize);
    Ok(found)
}

/// Finds the files whose paths end as a word of `text` does, each with the line of a `path:12`. It
/// reads no tracebacks.
pub fn citations(host: &Host, text: &str, scopes: &[String]) -> Result<Vec<Citation>> {
    const MAX_WORDS: usize = 100;
    let files = host.files(scopes)?;
    let mut found = Vec::new();
    for word in Query::new(text).path_words().iter().take(MAX_WORDS) {
        let agreement = |path: &str| {
            let names = path.rsplit('/').zip(word.rsplit('/'));
            names.take_while(|(own, typed)| own == typed).count()
        };
        let best = files.iter().map(|file| agreement(&file.path)).max().unwrap_or(0);
        let fitting =
            Vec::from_iter(files.iter().filter(|it| best > 0 && agreement(&it.path) == best));
        let name = word.rsplit('/').next().unwrap_or_default();
        let after = text.split_once(&format!("{name}:")).map_or("", |(_, after)| after);
        let digits: String = after.chars().take_while(char::is_ascii_digit).collect();
        for file in &fitting {
            let has_other_folders = best == 1 && word.contains('/') && file.path.contains('/');
            found.push(Citation {
                path: file.path.clone(),
                lines: digits.parse().ok().map(|line| line..=line),
                function: None,
                certainty: if has_other_folders { 0.25 } else { 1.0 } / fitting.len() as f64,
            });
        }
    }
    Ok(found)
}

/// Splits at punctuation and before a capital. It knows a few endings and a few filler words.
pub fn words(text: &str) -> Vec<Word> {
    const FILLER: &str = "a an and are does for how in is it of on the this to what who why with";
    let word = |letters: &[char]| {
        let text = String::from_iter(letters).to_lowercase();
        let stem = ["ing", "ed", "s"].iter().find_map(|ending| text.strip_suffix(ending));
        let stem = stem.filter(|stem| stem.len() > 2).unwrap_or(&text).into();
        Word { stem, is_filler: FILLER.split(' ').any(|filler| filler == text), text }
    };
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        let letters: Vec<char> = run.chars().collect();
        words.extend(letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())).map(word));
    }
    words
}

/// Knows names that are joined by `.` or `::`, and plain quotes.
pub fn classify(text: &str) -> Task {
    const MAX_QUESTION_WORDS: usize = 30;
    let text = text.trim();
    let name = text.trim_matches('`').trim_end_matches("()");
    let is_name = |piece: &str| {
        piece.starts_with(|c: char| !c.is_numeric())
            && piece.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let between =
        |mark| text.strip_prefix(mark)?.strip_suffix(mark).filter(|it| !it.contains(mark));
    Task {
        name: name.replace("::", ".").split('.').all(is_name).then(|| name.into()),
        quotation: ['"', '\'', '`'].into_iter().find_map(between).map(String::from),
        is_report: text.split_whitespace().count() > MAX_QUESTION_WORDS,
    }
}

/// Judges a text file by the words of its path.
pub fn purpose(host: &Host, path: &str) -> Purpose {
    let words = words(path);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.text.as_str()));
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    if host.text(path).is_err() {
        Purpose::Other
    } else if has(&["generated", "min", "lock"]) {
        Purpose::Generated
    } else if has(&["test", "tests", "spec"]) {
        Purpose::Test
    } else if has(&["example", "examples"]) {
        Purpose::Example
    } else if ["md", "rst", "txt"].contains(&extension) {
        Purpose::Prose
    } else if ["csv", "json", "toml", "xml", "yaml", "yml"].contains(&extension) {
        Purpose::Data
    } else {
        Purpose::Source
    }
}
