//! Weighs the words of contracts and file names, so that those of a task can meet them.

use std::collections::BTreeMap;

use proagent_sdk::{Project, Result, Word};
use serde::{Deserialize, Serialize};

use crate::document::{Document, Kind};
use crate::{cache, paths};

/// Words that any task may have, besides the host's filler. A project has too few contracts for rarity
/// alone to show that they say nothing.
const IN_ANY_TASK: [&str; 12] =
    ["add", "after", "all", "any", "before", "change", "fix", "make", "need", "new", "no", "us"];

/// What one use of a word counts for, where a use in ordinary text counts for 1.
const IN_OWN_NAME: f32 = 8.0;
const IN_PARENT_NAME: f32 = 0.5;
const IN_FILE_NAME: f32 = 1.5;
const IN_SUBJECT: f32 = 3.0;

/// The usual sizes of texts and lists of files. Longer ones count for less by the word, or they
/// would match everything.
const USUAL_SECTION_TERMS: f32 = 40.0;
const USUAL_CONTRACT_TERMS: f32 = 150.0;
const USUAL_FILES: f32 = 20.0;

/// The length of a root. Words that begin alike are often forms of one word, in any language with
/// suffixes.
const ROOT_LETTERS: usize = 5;
const LATIN_ROOT_LETTERS: usize = 6;
const WEIGHT_OF_A_ROOT: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub struct Term {
    stem: u32,
    root: Option<u32>,
}

impl Term {
    /// None for a word that says nothing.
    pub fn of(Word { text, stem, is_filler, .. }: &Word) -> Option<Self> {
        let letters = text.chars().count();
        if *is_filler || letters < 2 || IN_ANY_TASK.contains(&text.as_str()) {
            return None;
        }
        let root_letters = if text.is_ascii() { LATIN_ROOT_LETTERS } else { ROOT_LETTERS };
        let root =
            (letters >= root_letters).then(|| String::from_iter(text.chars().take(root_letters)));
        Some(Self {
            stem: cache::key([stem]) as u32,
            root: root.map(|it| cache::key([&it, "*"]) as u32),
        })
    }
}

/// How much a text says about each of its terms.
#[derive(Default, Serialize, Deserialize)]
pub struct Vocabulary(Vec<(u32, f32)>);

impl Vocabulary {
    /// That of the boundary at `path`, which owns `files`.
    pub fn of_boundary(
        project: &Project,
        path: &str,
        contract: &Document,
        files: &[&str],
    ) -> Result<Self> {
        let mut names: Vec<&str> = Vec::new();
        for file in files.iter().filter(|file| !paths::is_contract(file)) {
            names.push(paths::subject(file));
            names.extend(paths::parent(file)[path.len()..].split('/'));
        }
        names.sort_unstable();
        names.dedup();
        let of_names = terms(project, &[paths::name(path), paths::parent(path), &names.join(" ")])?;
        let weights =
            [IN_OWN_NAME, IN_PARENT_NAME, IN_FILE_NAME * damping(names.len(), USUAL_FILES)];
        let mut texts = Vec::from_iter(of_names.into_iter().zip(weights));

        let by_section = terms_by_section(project, contract)?;
        let length = by_section.iter().map(Vec::len).sum();
        for (section, terms) in contract.sections.iter().zip(by_section) {
            let weight = match section.kind {
                Kind::Purpose | Kind::Responsibilities => {
                    IN_SUBJECT * damping(terms.len(), USUAL_SECTION_TERMS)
                }
                // These are the names of other boundaries.
                Kind::Dependencies => 0.1,
                _ => damping(length, USUAL_CONTRACT_TERMS),
            };
            texts.push((terms, weight));
        }
        Ok(Self::new(texts))
    }

    /// That of each section by itself.
    pub fn of_sections(project: &Project, document: &Document) -> Result<Vec<Self>> {
        let alone = |terms: Vec<Term>| {
            let weight = IN_SUBJECT * damping(terms.len(), USUAL_SECTION_TERMS);
            Self::new([(terms, weight)])
        };
        Ok(terms_by_section(project, document)?.into_iter().map(alone).collect())
    }

    /// Takes the terms of some texts, each with what one use counts for.
    fn new(texts: impl IntoIterator<Item = (Vec<Term>, f32)>) -> Self {
        let mut weights = BTreeMap::new();
        for (terms, weight) in texts {
            for key in terms.iter().flat_map(|term| std::iter::once(term.stem).chain(term.root)) {
                *weights.entry(key).or_default() += weight;
            }
        }
        Self(weights.into_iter().collect())
    }

    pub fn weight(&self, term: Term) -> f32 {
        let find = |key| Some(self.0[self.0.binary_search_by_key(&key, |it| it.0).ok()?].1);
        find(term.stem)
            .or_else(|| Some(find(term.root?)?.min(3.0) * WEIGHT_OF_A_ROOT))
            .unwrap_or(0.0)
    }
}

/// The terms of each of `texts`.
fn terms(project: &Project, texts: &[&str]) -> Result<Vec<Vec<Term>>> {
    let of_text = |words: Vec<Word>| words.iter().filter_map(Term::of).collect();
    Ok(project.words(texts)?.into_iter().map(of_text).collect())
}

fn terms_by_section(project: &Project, document: &Document) -> Result<Vec<Vec<Term>>> {
    terms(project, &Vec::from_iter(document.sections.iter().map(|it| document.text_of(it))))
}

/// The factor on each word of a text or a list that has `count` of them.
fn damping(count: usize, usual: f32) -> f32 {
    (usual / count as f32).sqrt().min(1.0)
}
