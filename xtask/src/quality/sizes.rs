//! Measures how long the search's answers are, and whether the right lines come first, for tasks
//! that are drawn from a repository itself.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::lexer::lex;
use super::program::{Snippet, first_place};
use super::project::Project;
use super::tags::{self, Tag};
use super::{Quality, seeded, shuffled};
use crate::figures::{Share, median_bytes, print_heading, print_row};

/// A longer string is data, which nobody would search for whole.
const MAX_MESSAGE_BYTES: usize = 200;

/// Older subjects tend to speak of code that is gone.
const RECENT_COMMITS: &str = "--max-count=1000";

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "REPO", required = true)]
    repositories: Vec<PathBuf>,

    /// Tasks of each kind for each repository
    #[arg(long, value_name = "N", default_value_t = 50)]
    sample: usize,
}

/// The answers to one kind of task.
#[derive(Default)]
struct Answers {
    right: Share,
    bytes: Vec<usize>,
    ripgrep_bytes: Vec<usize>,
}

struct Sampler<'a> {
    quality: &'a Quality,
    project: &'a Project,
    count: usize,
}

pub fn measure(quality: &Quality, options: &Options) -> Result<()> {
    print_heading(&[
        "Repository",
        "Message: first",
        "Median bytes",
        "Of `rg -nF`",
        "Symbol: first",
        "Median bytes",
        "Unknown name: no snippets",
        "Median bytes",
        "Question: median bytes",
    ]);
    let mut totals: [Answers; 4] = Default::default();
    for path in &options.repositories {
        let project = Project::open(path)?;
        let tags = tags::find(&project)?;
        let sampler = Sampler { quality, project: &project, count: options.sample };
        let kinds = [
            sampler.messages()?,
            sampler.symbols(&tags)?,
            sampler.unknown_names(&tags)?,
            sampler.questions()?,
        ];
        print_answers(&project.name, &kinds);
        for (total, answers) in totals.iter_mut().zip(kinds) {
            total.right += answers.right;
            total.bytes.extend(answers.bytes);
            total.ripgrep_bytes.extend(answers.ripgrep_bytes);
        }
    }
    print_answers("All", &totals);
    Ok(())
}

fn print_answers(label: &str, [messages, symbols, unknown_names, questions]: &[Answers; 4]) {
    let cells = [
        messages.right.to_string(),
        median_bytes(&messages.bytes),
        median_bytes(&messages.ripgrep_bytes),
        symbols.right.to_string(),
        median_bytes(&symbols.bytes),
        unknown_names.right.to_string(),
        median_bytes(&unknown_names.bytes),
        median_bytes(&questions.bytes),
    ];
    print_row(label, &cells);
}

impl Sampler<'_> {
    /// Strings that stand on just one line of the project. That line should come first.
    fn messages(&self) -> Result<Answers> {
        let mut candidates = BTreeSet::new();
        for (path, language) in self.project.source_files()? {
            let text = self.project.read(&path)?;
            let strings = lex(&text, language).strings.into_iter().map(|inside| &text[inside]);
            candidates.extend(strings.filter(|it| is_message(it)).map(|it| it.trim().to_owned()));
        }
        let mut answers = Answers::default();
        for message in shuffled(candidates) {
            if answers.bytes.len() == self.count {
                break;
            }
            let matches = self.project.matches("-nF", &message)?;
            let [(path, line)] = &matches.lines[..] else { continue };
            answers.ripgrep_bytes.push(matches.printed_bytes);
            let wanted = format!("the message at {path}:{line}");
            self.ask(&mut answers, &message, &wanted, |first| {
                first.is_some_and(|snippet| snippet.shows(path, *line))
            })?;
        }
        Ok(answers)
    }

    /// Names of functions and types. One of their definitions should come first.
    fn symbols(&self, tags: &[Tag]) -> Result<Answers> {
        let mut answers = Answers::default();
        for name in shuffled(tags::names(tags)).into_iter().take(self.count) {
            let definitions: Vec<_> = tags.iter().filter(|tag| tag.name == name).collect();
            let wanted =
                format!("a definition such as {}:{}", definitions[0].path, definitions[0].line);
            self.ask(&mut answers, name, &wanted, |first| {
                first.is_some_and(|it| definitions.iter().any(|tag| it.shows(&tag.path, tag.line)))
            })?;
        }
        Ok(answers)
    }

    /// Names that look like the project's own, but are nowhere in it. They should get no snippets.
    fn unknown_names(&self, tags: &[Tag]) -> Result<Answers> {
        let halves: Vec<_> = tags::names(tags).into_iter().filter_map(split_name).collect();
        let mut random = seeded();
        let mut answers = Answers::default();
        for (start, _) in shuffled(&halves) {
            if answers.bytes.len() == self.count {
                break;
            }
            let name = format!("{start}{}", halves[random.usize(..halves.len())].1);
            // Not even in another case or as part of a longer name, which would be fair answers.
            if self.project.matches("-niF", &name)?.lines.is_empty() {
                self.ask(&mut answers, &name, "nothing", |first| first.is_none())?;
            }
        }
        Ok(answers)
    }

    /// Commit subjects stand in for questions. They have no right answer, only a size.
    fn questions(&self) -> Result<Answers> {
        let log = self.project.git(&["log", "--no-merges", "--format=%s", RECENT_COMMITS])?;
        let is_question = |subject: &&str| (4..=15).contains(&subject.split_whitespace().count());
        let subjects: BTreeSet<_> = log.lines().filter(is_question).collect();
        let mut answers = Answers::default();
        for subject in shuffled(subjects).into_iter().take(self.count) {
            answers.bytes.push(self.printed_bytes(subject)?);
        }
        Ok(answers)
    }

    /// Searches, and judges the answer by its first snippet.
    fn ask(
        &self,
        answers: &mut Answers,
        task: &str,
        wanted: &str,
        is_right: impl Fn(Option<&Snippet>) -> bool,
    ) -> Result<()> {
        let snippets = self.quality.program.snippets(&self.project.root, &["context"], task)?;
        let right = is_right(snippets.first());
        if !right {
            let got = first_place(&snippets);
            let what = format!("context {task:?}: wanted {wanted}, first is {got}");
            self.quality.miss(&self.project.name, what);
        }
        answers.right.count(right);
        answers.bytes.push(self.printed_bytes(task)?);
        Ok(())
    }

    fn printed_bytes(&self, task: &str) -> Result<usize> {
        self.quality.program.printed_bytes(&self.project.root, &["context"], task)
    }
}

/// Three or more words on one line. A string with escapes is left out, since its reader sees other
/// text than the source holds.
fn is_message(text: &str) -> bool {
    let is_word = |word: &&str| {
        let word = word.trim_end_matches(['.', ',', ':', ';', '!', '?']);
        !word.is_empty() && word.chars().all(char::is_alphabetic)
    };
    let is_plain =
        |it: char| !it.is_control() && !['\\', char::REPLACEMENT_CHARACTER].contains(&it);
    text.len() <= MAX_MESSAGE_BYTES
        && text.chars().all(is_plain)
        && text.split_whitespace().filter(is_word).count() >= 3
}

/// Cuts a name before its last word: `read_all_lines` into `read_all` and `_lines`.
fn split_name(name: &str) -> Option<(&str, &str)> {
    let starts_word = |pair: &[u8]| {
        pair[0].is_ascii_lowercase() && (pair[1] == b'_' || pair[1].is_ascii_uppercase())
    };
    let before = name.trim_end_matches('_').as_bytes().windows(2).rposition(starts_word)?;
    Some(name.split_at(before + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_has_three_words_and_no_escapes() {
        assert!(is_message("cannot open %s: denied"));
        assert!(!is_message("%s = %d, x"));
        assert!(!is_message("cannot open the file\\n"));
    }

    #[test]
    fn names_are_cut_before_their_last_word() {
        assert_eq!(split_name("read_all_lines"), Some(("read_all", "_lines")));
        assert_eq!(split_name("parseURL"), Some(("parse", "URL")));
        assert_eq!(split_name("__init__"), None);
    }
}
