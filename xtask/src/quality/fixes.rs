//! Makes cases from a repository's own history. The query is a fix's commit message, and the spans
//! are the lines that it changed. One old tree serves all the fixes after it, so a fix is used only
//! if its lines stood there already.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::json;

use super::case::{Span, checksum, folder_name};
use super::language::Language;
use super::lexer::lex;
use super::project::{Project, printed_by, read_text};
use super::shuffled;

/// A shorter message seldom describes the bug.
const MIN_MESSAGE_CHARACTERS: usize = 70;

/// A longer one is a pasted log or many squashed commits.
const MAX_MESSAGE_CHARACTERS: usize = 5000;

/// A wider change is a rewrite, and has no lines that are the answer.
const MAX_FILES: usize = 3;
const MAX_SPANS: usize = 8;

/// The lines on each side of a change that must match too.
const CONTEXT_LINES: usize = 2;

/// How the words start that speak of a fix, and those that speak of a chore.
const FIX_WORDS: [&str; 9] =
    ["fix", "bug", "crash", "wrong", "incorrect", "fail", "error", "avoid", "prevent"];
const CHORE_WORDS: [&str; 4] = ["typo", "lint", "bump", "warning"];

/// Words of a path that mark tests and examples.
const TEST_WORDS: [&str; 8] =
    ["test", "testing", "testdata", "spec", "fixture", "example", "sample", "playground"];

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "REPO")]
    repository: PathBuf,

    /// Search the tree of this many first-parent commits before HEAD
    #[arg(long, value_name = "N")]
    back: usize,

    /// Unpack that tree into a folder here
    #[arg(long, value_name = "DIR")]
    corpora: PathBuf,

    /// Print at most this many cases [default: all]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
}

pub fn print(options: &Options) -> Result<()> {
    let project = Project::open(&options.repository)?;
    let base = project.git(&["rev-parse", "--verify", &format!("HEAD~{}", options.back)]);
    let base = base.with_context(|| format!("cannot go back {} commits", options.back))?;
    let base = base.trim();
    let corpus = format!("git:{}@{}", project.name, &base[..12]);
    let tree = std::path::absolute(&options.corpora)?.join(folder_name(&corpus));
    if !tree.is_dir() {
        unpack(&project, base, &tree)?;
    }

    let later = format!("{base}..HEAD");
    let log =
        project.git(&["log", "-z", "--no-merges", "--min-parents=1", "--format=%H %B", &later])?;
    let mut printed = 0;
    for (commit, message) in shuffled(log.split('\0').filter_map(|entry| entry.split_once(' '))) {
        if Some(printed) == options.sample {
            break;
        }
        let query = without_trailers(message);
        if !describes_a_fix(&query) {
            continue;
        }
        let Some(spans) = changed_spans(&project, commit, &tree)? else { continue };
        let case = json!({
            "id": format!("{}@{}", project.name, &commit[..12]),
            "corpus": corpus,
            "language": Language::of(&spans[0].path).map(Language::name),
            "query": query,
            "spans": spans.iter().map(Span::to_json).collect::<Vec<_>>(),
            "check": checksum(&tree, &spans)?,
        });
        println!("{case}");
        printed += 1;
    }
    eprintln!("{printed} cases, to be searched in `{}`", tree.display());
    Ok(())
}

/// Uses an index of its own, so the repository is left as it was. `git archive` would be shorter,
/// but many projects tell it to leave out their tests.
fn unpack(project: &Project, commit: &str, tree: &Path) -> Result<()> {
    let corpora = tree.parent().context("the corpora need a folder")?;
    fs::create_dir_all(corpora)?;
    let scratch = tempfile::tempdir_in(corpora)?;
    let unpacked = scratch.path().join("tree");
    let prefix = format!("--prefix={}/", unpacked.display());
    for arguments in [&["read-tree", commit][..], &["checkout-index", "--all", &prefix]] {
        let mut git = Command::new("git");
        git.current_dir(&project.root).env("GIT_INDEX_FILE", scratch.path().join("index"));
        printed_by(git.args(arguments))?;
    }
    // Renamed last, so that an interrupted run leaves no half tree to be taken for a whole one.
    Ok(fs::rename(unpacked, tree)?)
}

/// Drops lines such as `Signed-off-by: …` wherever they stand, as squashing scatters them.
fn without_trailers(message: &str) -> String {
    let is_trailer = |line: &str| {
        let key = line.split_once(": ").map_or("", |(key, _)| key).to_lowercase();
        let has_trailer_key =
            key.ends_with("-by") || key.ends_with("-id") || key.ends_with("revid");
        (has_trailer_key && !key.contains(' ')) || line.starts_with("-----")
    };
    let lines: Vec<_> = message.lines().filter(|line| !is_trailer(line.trim())).collect();
    lines.join("\n").trim().to_owned()
}

fn describes_a_fix(message: &str) -> bool {
    let lowered = message.to_lowercase();
    let has_any = |starts: &[&str]| {
        let mut words = lowered.split(|character: char| !character.is_alphanumeric());
        words.any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    (MIN_MESSAGE_CHARACTERS..=MAX_MESSAGE_CHARACTERS).contains(&message.chars().count())
        && has_any(&FIX_WORDS)
        && !has_any(&CHORE_WORDS)
}

/// Goes by whole words, so that `latest.go` and `inspect.py` are not tests.
fn is_test(path: &str) -> bool {
    path.split(|character: char| !character.is_alphanumeric()).any(|word| {
        let word = word.strip_suffix('s').unwrap_or(word);
        TEST_WORDS.contains(&word.to_lowercase().as_str()) || word.ends_with("Test")
    })
}

/// Where the code that a commit changed stands in `tree`, if all of it does.
fn changed_spans(project: &Project, commit: &str, tree: &Path) -> Result<Option<Vec<Span>>> {
    let parent = format!("{commit}^");
    let diff = |options: &[&str], paths: &[&str]| {
        project.git(&[&["diff-tree", "-r"], options, &[&parent, commit, "--"], paths].concat())
    };
    let modified = diff(&["-z", "--name-only", "--diff-filter=M"], &[])?;
    let sources = modified.split('\0').filter(|path| !is_test(path));
    let sources: Vec<_> = sources.filter_map(|path| Some((path, Language::of(path)?))).collect();
    if sources.len() > MAX_FILES || sources.iter().any(|(path, _)| !tree.join(path).is_file()) {
        return Ok(None);
    }
    let mut spans = Vec::new();
    for (path, language) in sources {
        let before = project.git(&["cat-file", "blob", &format!("{parent}:{path}")])?;
        let code = lex(&before, language).code;
        let unpacked = read_text(&tree.join(path))?;
        let before = lines(&before);
        let code = lines(&code);
        let unpacked = lines(&unpacked);
        for header in diff(&["--patch", "--unified=0"], &[path])?.lines() {
            let Some(changed) = changed_lines(header, before.len()) else { continue };
            if changed.clone().all(|line| is_incidental(before[line], code.get(line).copied())) {
                continue;
            }
            let Some(start) = place(&before, &changed, &unpacked) else { return Ok(None) };
            spans.push(Span {
                path: path.to_owned(),
                first: start + 1,
                last: start + changed.len(),
            });
        }
    }
    Ok((1..=MAX_SPANS).contains(&spans.len()).then_some(spans))
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).collect()
}

/// Whether a line is blank, a comment or an import. Those change with a fix, but are not the bug.
/// `code` is the line as the lexer left it.
fn is_incidental(line: &str, code: Option<&str>) -> bool {
    let is_import = ["import ", "use ", "using "].iter().any(|word| line.starts_with(word));
    is_import || code.is_none_or(str::is_empty)
}

/// The old lines, from 0, that a header such as `@@ -7,2 +7,3 @@` names. An insertion has none,
/// and so stands for the line on each side of it.
fn changed_lines(header: &str, line_count: usize) -> Option<Range<usize>> {
    let old = header.strip_prefix("@@ -")?.split(' ').next()?;
    let (first, count) = old.split_once(',').unwrap_or((old, "1"));
    let (first, count): (usize, usize) = (first.parse().ok()?, count.parse().ok()?);
    let end = if count == 0 { first + 1 } else { first + count - 1 };
    Some(first.saturating_sub(1)..end.min(line_count))
}

/// Where the `changed` lines of `before` start in `unpacked`, if they stand there just once with
/// the lines around them.
fn place(before: &[&str], changed: &Range<usize>, unpacked: &[&str]) -> Option<usize> {
    let start = changed.start.saturating_sub(CONTEXT_LINES);
    let wanted = &before[start..before.len().min(changed.end + CONTEXT_LINES)];
    let mut places = unpacked.windows(wanted.len()).enumerate().filter(|(_, it)| *it == wanted);
    let (found, _) = places.next()?;
    places.next().is_none().then_some(found + changed.start - start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_insertion_stands_for_the_lines_beside_it() {
        assert_eq!(changed_lines("@@ -7,2 +7,3 @@ fn main() {", 20), Some(6..8));
        assert_eq!(changed_lines("@@ -7 +7 @@", 20), Some(6..7));
        assert_eq!(changed_lines("@@ -7,0 +8 @@", 20), Some(6..8));
        assert_eq!(changed_lines("@@ -0,0 +1 @@", 20), Some(0..1));
        assert_eq!(changed_lines("@@ -20,0 +21 @@", 20), Some(19..20));
        assert_eq!(changed_lines("+@@ -7 +7 @@", 20), None);
    }

    #[test]
    fn lines_are_placed_only_where_their_context_is_unique() {
        let place_in = |text: &str| {
            place(&["a", "b", "c", "d", "e", "f"], &(3..4), &text.split(' ').collect::<Vec<_>>())
        };
        assert_eq!(place_in("d x y b c d e f"), Some(5));
        assert_eq!(place_in("b c d e x"), None);
        assert_eq!(place_in("b c d e f b c d e f"), None);
    }

    #[test]
    fn trailers_do_not_make_a_message_long_enough() {
        let message =
            "Fix: a crash\n\nSigned-off-by: Somebody With A Long Name <some@example.com>\n";
        assert!(describes_a_fix(message));
        assert_eq!(without_trailers(message), "Fix: a crash");
        assert!(!describes_a_fix(&without_trailers(message)));
    }

    #[test]
    fn tests_are_known_by_whole_words() {
        for path in ["a/b_test.go", "Tests/A.swift", "src/jvmTest/A.kt", "a/__tests__/b.ts"] {
            assert!(is_test(path), "{path}");
        }
        assert!(!is_test("src/latest/inspect.py"));
    }
}
