//! An answer as it is being written: quotes from files, and lists that are derived from them.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proagent_sdk::{Budget, Hit, Project, Query, Retrieval, Snippet};

use crate::auxiliary::{self, Guide};
use crate::boundaries::BoundaryId;
use crate::document::{Document, Kind, Section};
use crate::focus::{Focus, Target};
use crate::graph::Graph;
use crate::model::ProjectModel;
use crate::{lists, paths, rank, reading};

/// The most warnings, and the longest warning or reason. The host would cut what goes over.
const MAX_WARNINGS: usize = 10;
const MAX_NOTE_BYTES: usize = 450;

/// The most lines in a quote of source, which is here only to show where to start reading.
const MAX_SOURCE_LINES: u32 = 30;

/// The factor on the confidence of a discovered edge. An import is a fact about today's code, where
/// a declaration is a promise.
pub const TRUST_IN_IMPORTS: f64 = 0.7;

/// The share of the budget for one list. An answer has up to four, and contracts after them.
pub const SHARE_OF_A_LIST: f64 = 0.25;

/// Even a small share of the budget has room for a short text.
const MIN_SHARE_BYTES: usize = 400;

/// How many snippets may fail to fit before the answer ends. Until then, smaller ones may follow.
const MAX_MISSES: usize = 8;

/// Each section's score, from 0 to 1, and the task's words that it has.
type SectionMatches = Rc<[(f64, Vec<String>)]>;

pub struct Reply<'a> {
    pub project: &'a Project,
    pub model: &'a ProjectModel,
    pub query: &'a Query,
    pub focus: &'a Focus<'a>,
    pub warnings: Vec<String>,
    graph: &'a Graph,
    /// What the query asks for, or the project's configured size if that is lower.
    max_bytes: usize,
    budget: Budget,
    snippets: Vec<Snippet>,
    misses: usize,
    documents: HashMap<String, Rc<Document>>,
    /// The texts quoted so far. Nothing is quoted twice, even from two files.
    quoted: HashSet<String>,
    /// Every standard and skill, once they have been listed.
    all_guides: Option<Rc<[Guide]>>,
    /// The positions in `all_guides` of those that each contract names.
    named_guides: HashMap<BoundaryId, Vec<usize>>,
    section_matches: HashMap<String, SectionMatches>,
    /// Whether the answer rests on the graph, and so needs its warnings.
    uses_graph: Cell<bool>,
}

/// Why a snippet is in the answer, and how much that is worth.
pub struct Relevance {
    reason: String,
    pub confidence: f64,
    /// The most of the budget that one snippet may take.
    share: f64,
}

impl Relevance {
    pub fn new(reason: impl Into<String>, confidence: f64) -> Self {
        Self { reason: reason.into(), confidence, share: 1.0 }
    }

    pub fn up_to(self, share: f64) -> Self {
        Self { share, ..self }
    }
}

impl<'a> Reply<'a> {
    pub fn new(
        project: &'a Project,
        model: &'a ProjectModel,
        graph: &'a Graph,
        query: &'a Query,
        focus: &'a Focus,
    ) -> Self {
        let max_bytes =
            query.max_bytes.min(model.config.max_bytes.map_or(usize::MAX, |it| it as usize));
        Self {
            project,
            model,
            query,
            focus,
            graph,
            max_bytes,
            budget: Budget::new(max_bytes),
            snippets: Vec::new(),
            misses: 0,
            warnings: Vec::new(),
            documents: HashMap::new(),
            quoted: HashSet::new(),
            all_guides: None,
            named_guides: HashMap::new(),
            section_matches: HashMap::new(),
            uses_graph: Cell::new(false),
        }
    }

    pub fn graph(&self) -> &'a Graph {
        self.uses_graph.set(true);
        self.graph
    }

    pub fn name(&self, boundary: BoundaryId) -> &'a str {
        self.model.boundaries.name(boundary)
    }

    /// How many edges away to look: the query's depth, or else the project's.
    pub fn depth(&self) -> u32 {
        self.query.depth.or(self.model.config.depth).unwrap_or(1)
    }

    /// A Markdown file, parsed once. One that cannot be read is empty, and a warning says so.
    pub fn document(&mut self, path: &str) -> Rc<Document> {
        let read = || Rc::new(reading::document(self.project, path, &mut self.warnings));
        self.documents.entry(path.into()).or_insert_with(read).clone()
    }

    pub fn contract(&mut self, boundary: BoundaryId) -> Option<Rc<Document>> {
        Some(self.document(self.model.boundaries.all[boundary].contract.as_ref()?))
    }

    /// How well each section of a document matches the task.
    pub fn section_matches(&mut self, document: &Document) -> SectionMatches {
        let judge = || match rank::sections(self.project, document, &self.focus.keywords) {
            Ok(matches) => matches.into(),
            Err(error) => {
                self.warnings
                    .push(format!("cannot rank the sections of `{}`: {error}", document.path));
                vec![(0.0, Vec::new()); document.sections.len()].into()
            }
        };
        self.section_matches.entry(document.path.clone()).or_insert_with(judge).clone()
    }

    /// Every standard and skill of the project.
    pub fn all_guides(&mut self) -> Rc<[Guide]> {
        let list = || auxiliary::guides(self.project, &mut self.warnings).into();
        self.all_guides.get_or_insert_with(list).clone()
    }

    /// The standards and skills that a boundary's contract names, then those that it inherits.
    pub fn guides(&mut self, boundary: BoundaryId) -> Vec<Guide> {
        let all = self.all_guides();
        let mut is_taken = vec![false; all.len()];
        let mut guides = Vec::new();
        for id in std::iter::once(boundary).chain(self.model.boundaries.above(boundary)) {
            let Some(contract) = self.contract(id) else { continue };
            let named = self.named_guides.entry(id).or_insert_with(|| {
                let text = contract.lines.text().to_lowercase();
                (0..all.len()).filter(|&at| all[at].is_named_in(&text)).collect()
            });
            for &at in named.iter() {
                if !is_taken[at] {
                    is_taken[at] = true;
                    guides.push(all[at].clone());
                }
            }
        }
        guides
    }

    /// Quotes a section, unless its text is in the answer already.
    pub fn quote(&mut self, document: &Document, section: &Section, why: &Relevance) {
        let text = document.text_of(section);
        let start = section.bytes.start;
        if self.is_spent() || self.quoted.contains(text) {
            return;
        }
        self.quoted.insert(text.into());
        let mut snippet = Snippet::new(&document.path, text);
        let first = document.lines.number_at(start);
        snippet.lines = Some(first..=document.lines.number_at(section.bytes.end));
        let ends: Vec<_> = section.block_ends.iter().map(|end| end - start).collect();
        self.add(snippet, ends, why);
    }

    /// Quotes a contract's sections of each kind in turn.
    pub fn quote_contract(&mut self, boundary: BoundaryId, kinds: &[Kind], why: &Relevance) {
        if !self.is_spent()
            && let Some(contract) = self.contract(boundary)
        {
            for section in kinds.iter().flat_map(|&kind| contract.of_kind(kind)) {
                self.quote(&contract, section, why);
            }
        }
    }

    pub fn quote_own(&mut self, target: &Target, kinds: &[Kind]) {
        self.quote_contract(target.boundary, kinds, &self.why_own(target));
    }

    pub fn why_own(&self, target: &Target) -> Relevance {
        let reason = format!("governs {}; {}", paths::display(&target.path), target.reason);
        Relevance::new(reason, target.confidence)
    }

    /// Quotes the constraints of the targets, then those that they inherit, nearest first.
    pub fn quote_constraints(&mut self, targets: &[Target]) {
        for target in targets {
            self.quote_own(target, &[Kind::Constraints]);
        }
        for target in targets {
            for above in self.model.boundaries.above(target.boundary) {
                self.quote_contract(above, &[Kind::Constraints], &self.why_inherited(target));
            }
        }
    }

    pub fn why_inherited(&self, target: &Target) -> Relevance {
        Relevance::new(
            format!("inherited by {}", self.name(target.boundary)),
            0.95 * target.confidence,
        )
    }

    pub fn quote_hit(&mut self, hit: &Hit, confidence: f64) {
        let mut first = *hit.lines.start();
        if hit.focus >= first + MAX_SOURCE_LINES {
            first = hit.focus - MAX_SOURCE_LINES / 3;
        }
        let why = Relevance::new(format!("source; {}", rank::matched(&hit.terms)), confidence);
        self.quote_source(&hit.path, first, *hit.lines.end(), &why);
    }

    pub fn quote_source(&mut self, path: &str, first: u32, last: u32, why: &Relevance) {
        // A picture or an archive can be a target, and has nothing to quote.
        let text = reading::text_unless_binary(self.project, path).unwrap_or_else(|warning| {
            self.warnings.push(warning);
            String::new()
        });
        let snippet = Snippet::excerpt(path, &text, first..=last.min(first + MAX_SOURCE_LINES - 1));
        if !snippet.text.is_empty() && !self.quoted.contains(&snippet.text) {
            self.quoted.insert(snippet.text.clone());
            let ends: Vec<_> = snippet.text.match_indices("\n\n").map(|(end, _)| end).collect();
            self.add(snippet, ends, why);
        }
    }

    /// Adds a derived list about `path`, labelled `acc:<topic>:<path>`.
    pub fn list(
        &mut self,
        topic: &str,
        path: &str,
        heading: &str,
        items: &[String],
        why: &Relevance,
    ) {
        if items.is_empty() || self.is_spent() {
            return;
        }
        let snippet = Snippet::new(format!("acc:{topic}:{}", paths::display(path)), heading);
        let taken = self.budget.take_list(snippet, items, self.room(why));
        self.keep(taken, why);
    }

    /// Adds as much of `snippet` as fits in its share. `ends` are where its blocks end.
    fn add(&mut self, snippet: Snippet, mut ends: Vec<usize>, why: &Relevance) {
        if self.is_spent() {
            return;
        }
        let room = self.room(why).max(ends.first().copied().unwrap_or(0));
        // A line that introduces a list says nothing without it.
        ends.retain(|&end| !snippet.text[..end].ends_with(':'));
        let taken = self.budget.take_blocks(snippet, &ends, room);
        self.keep(taken, why);
    }

    fn room(&self, why: &Relevance) -> usize {
        ((self.max_bytes as f64 * why.share) as usize).max(MIN_SHARE_BYTES)
    }

    fn keep(&mut self, taken: Option<Snippet>, why: &Relevance) {
        let confidence = (why.confidence * 100.0).round() / 100.0;
        match taken {
            Some(it) => self.snippets.push(it.because(&why.reason).with_confidence(confidence)),
            None => self.misses += 1,
        }
    }

    fn is_spent(&self) -> bool {
        self.misses >= MAX_MISSES
    }

    pub fn finish(mut self) -> Retrieval {
        if self.uses_graph.get() {
            self.warnings.extend(self.graph().imports.warnings.iter().cloned());
        }
        let mut answer = self.budget.answer(self.snippets);
        let max_bytes = self.max_bytes;
        if answer.truncated && answer.snippets.is_empty() {
            answer.warnings.push(format!("no whole paragraph or bullet fits in {max_bytes} bytes"));
        }
        if answer.truncated && max_bytes < self.query.max_bytes {
            answer.warnings.push(format!(
                "`context.default_max_bytes` limits the answer to {max_bytes} bytes"
            ));
        }
        answer.warnings.append(&mut self.warnings);
        if answer.snippets.is_empty() && answer.warnings.is_empty() {
            answer.warnings.push("the contracts that govern the task have nothing to show".into());
        }
        answer.warnings = lists::distinct(answer.warnings);
        if answer.warnings.len() > MAX_WARNINGS {
            let more = answer.warnings.split_off(MAX_WARNINGS - 1);
            answer.warnings.push(format!("{} more warnings: {}", more.len(), more.join("; ")));
        }
        for warning in &mut answer.warnings {
            shorten(warning);
        }
        for snippet in &mut answer.snippets {
            shorten(&mut snippet.reason);
        }
        answer
    }
}

fn shorten(note: &mut String) {
    note.retain(|c| !c.is_control());
    if note.len() > MAX_NOTE_BYTES {
        note.replace_range(note.floor_char_boundary(MAX_NOTE_BYTES).., "…");
    }
}
