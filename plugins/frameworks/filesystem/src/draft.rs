//! An answer as it is put together: passages, which are joined where they touch, then rows of one line,
//! and last the candidates, which are only names.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use proagent_sdk::{
    Budget, Fact, FollowUp, Lines, Project, Purpose, Query, Result, Retrieval, Snippet, Task,
};

use crate::window::{self, Span};

pub const NAME: &str = "filesystem";

/// The confidence from which a ranked answer counts as sure.
pub const SURE: f64 = 0.6;

/// The size of a passage that only the budget limits.
pub const ANY_SIZE: usize = usize::MAX / 2;

/// Passages with no more lines than this between them are shown as one. A heading costs as much.
const MAX_GAP_LINES: u32 = 2;

/// How much of a row's line is shown, and how much of a matching line that is overlong.
pub const ROW_BYTES: usize = 100;
const LONG_LINE_BYTES: usize = 400;

/// Kept back for warnings, which are written last.
const WARNING_BYTES: usize = 500;

/// Lines to show, and why.
#[derive(Clone)]
pub struct Pick {
    pub path: String,
    pub lines: Span,
    /// The line to keep if not all fit.
    pub focus: u32,
    /// What to keep of that line if it is overlong, the most telling first.
    pub terms: Vec<String>,
    pub reason: String,
    pub confidence: f64,
    pub fact: Fact,
    /// Its file's weight and its own. Passages are shown in that order, the greatest first.
    pub weight: (f64, f64),
}

/// A pick that is in the answer. Its snippet has only part of a line if that is overlong.
struct Shown {
    pick: Pick,
    snippet: Snippet,
}

pub struct Draft<'a> {
    pub project: &'a Project,
    pub query: &'a Query,
    /// The task's text, and how the host reads it.
    pub text: &'a str,
    pub task: Task,
    pub depth: u32,
    pub budget: Budget,
    pub warnings: Vec<String>,
    pub follow_ups: Vec<FollowUp>,
    /// The files that the task points to, if it is a path.
    pub named_files: Vec<String>,
    /// None for a file that cannot be read.
    sources: HashMap<String, Option<Rc<Lines>>>,
    passages: Vec<Shown>,
    rows: Vec<Shown>,
    candidates: Vec<Shown>,
}

impl Pick {
    /// Lines that are sure to be wanted, and so come before any that are ranked.
    pub fn new(path: &str, lines: Span, reason: impl Into<String>, confidence: f64) -> Self {
        let path = path.into();
        let focus = *lines.start();
        let reason = reason.into();
        Self {
            path,
            lines,
            focus,
            terms: Vec::new(),
            reason,
            confidence,
            fact: Fact::Passage,
            weight: (f64::INFINITY, 0.0),
        }
    }

    fn is_sure(&self) -> bool {
        self.weight.0.is_infinite()
    }

    /// The snippet of a candidate, whose name is the first term. The usual provenance repeats the path,
    /// which would halve the list.
    pub fn as_candidate(&self) -> Snippet {
        let mut snippet = self.snippet(&self.terms[0]).with_fact(Fact::RunnerUp);
        snippet.provenance.push(NAME.into());
        snippet
    }

    fn snippet(&self, text: &str) -> Snippet {
        let mut snippet =
            Snippet::new(&self.path, text).because(&self.reason).with_fact(self.fact.clone());
        snippet.lines = Some(self.lines.clone());
        snippet
    }

    fn show(self, lines: Span, text: &str) -> Shown {
        let pick = Self { lines, ..self };
        Shown { snippet: pick.snippet(text), pick }
    }
}

impl<'a> Draft<'a> {
    pub fn new(project: &'a Project, query: &'a Query) -> Result<Self> {
        let text = query.task.trim();
        Ok(Self {
            project,
            query,
            text,
            task: project.classify(text)?,
            depth: query.depth.unwrap_or(0).min(4),
            budget: Budget::new(query.max_bytes).with_metadata(NAME, WARNING_BYTES),
            warnings: Vec::new(),
            follow_ups: Vec::new(),
            named_files: Vec::new(),
            sources: HashMap::new(),
            passages: Vec::new(),
            rows: Vec::new(),
            candidates: Vec::new(),
        })
    }

    /// The factor by which the depth raises what is shown and listed.
    pub fn widening(&self) -> usize {
        1 + 3 * self.depth as usize
    }

    /// The task without the quotes around it.
    pub fn unquoted(&self) -> String {
        self.task.quotation.as_deref().unwrap_or(self.text).into()
    }

    pub fn is_empty(&self) -> bool {
        self.passages.is_empty() && self.rows.is_empty()
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.picks().any(|pick| pick.path == path)
    }

    /// Whether it has anything from a file of source.
    pub fn has_source(&self) -> Result<bool> {
        let paths = Vec::from_iter(self.picks().map(|pick| pick.path.clone()));
        Ok(self.project.purposes(&paths)?.contains(&Purpose::Source))
    }

    pub fn file_count(&self) -> usize {
        self.picks().map(|pick| &pick.path).collect::<HashSet<_>>().len()
    }

    pub fn has_line(&self, path: &str, line: u32) -> bool {
        self.picks().any(|pick| pick.path == path && pick.lines.contains(&line))
    }

    fn picks(&self) -> impl Iterator<Item = &Pick> {
        self.passages.iter().chain(&self.rows).chain(&self.candidates).map(|shown| &shown.pick)
    }

    /// A file's text. One that has gone since it was found is named in a warning.
    pub fn source(&mut self, path: &str) -> Option<Rc<Lines>> {
        let read = || {
            let text = self.project.text(path).map_err(|it| self.warnings.push(it.to_string()));
            text.ok().map(|text| Rc::new(Lines::new(text)))
        };
        self.sources.entry(path.into()).or_insert_with(read).clone()
    }

    /// Shows all of `pick`, unless that adds more than `max_bytes` or some line is unreadable.
    pub fn add_whole(&mut self, pick: Pick, max_bytes: usize) -> bool {
        let Some(source) = self.source(&pick.path) else { return false };
        let Some(lines) = source.trim(&pick.lines) else { return false };
        let pick = Pick { lines, ..pick };
        let reach = window::widened(&pick.lines, MAX_GAP_LINES + 1);
        let touches = |Shown { pick: other, snippet }: &Shown| {
            other.path == pick.path
                && other.lines.start() <= reach.end()
                && reach.start() <= other.lines.end()
                && snippet.text == source.cut(&other.lines)
        };
        let touched: Vec<usize> =
            (0..self.passages.len()).filter(|&at| touches(&self.passages[at])).collect();
        // A sure passage keeps its own lines, its heading and its place.
        if !pick.is_sure() && touched.iter().any(|&at| self.passages[at].pick.is_sure()) {
            self.add_new_lines(pick, &source, max_bytes)
        } else {
            self.join(pick, &touched, &source, max_bytes)
        }
    }

    /// Shows the first run of `pick` that is not shown yet, if it fits.
    fn add_new_lines(&mut self, pick: Pick, source: &Lines, max_bytes: usize) -> bool {
        let is_new = |line: &u32| !self.has_line(&pick.path, *line);
        let new: Vec<u32> =
            pick.lines.clone().skip_while(|it| !is_new(it)).take_while(is_new).collect();
        let rest = new.first().zip(new.last()).and_then(|(a, b)| source.trim(&(*a..=*b)));
        let Some(rest) = rest else { return true };
        let text = source.cut(&rest);
        let shown = pick.show(rest, text);
        let fits = text.len() <= max_bytes && self.budget.fits(&shown.snippet);
        // What is left may be only a scrap between two passages.
        if fits && text.contains('\n') && text.lines().all(window::is_readable) {
            self.budget.spend(&shown.snippet);
            self.passages.push(shown);
        }
        fits
    }

    /// Shows `pick` as one passage with those at the positions `touched`, if that fits.
    fn join(
        &mut self,
        mut pick: Pick,
        touched: &[usize],
        source: &Lines,
        max_bytes: usize,
    ) -> bool {
        let (mut first, mut last) = pick.lines.clone().into_inner();
        let mut bytes_before = 0;
        for other in touched.iter().map(|&at| &self.passages[at]) {
            first = first.min(*other.pick.lines.start());
            last = last.max(*other.pick.lines.end());
            bytes_before += other.snippet.text.len();
        }
        let lines = first..=last;
        let text = source.cut(&lines);
        if text.len() > bytes_before + max_bytes.min(self.budget.left())
            || !text.lines().all(window::is_readable)
            || touched.is_empty()
                && !self.budget.fits(&pick.clone().show(lines.clone(), text).snippet)
        {
            return false;
        }
        // The joined passage has the reason of its weightiest part, and the place of its earliest.
        let mut weight = pick.weight;
        for Shown { pick: other, snippet } in
            touched.iter().rev().map(|&at| self.passages.remove(at))
        {
            self.budget.refund(&snippet);
            weight = (weight.0.max(other.weight.0), weight.1 + other.weight.1);
            pick = if other.weight >= pick.weight { other } else { pick };
        }
        let is_covered =
            |row: &mut Shown| row.pick.path == pick.path && lines.contains(&row.pick.focus);
        for row in self.rows.extract_if(.., is_covered) {
            self.budget.refund(&row.snippet);
        }
        let shown = Pick { weight, ..pick }.show(lines, text);
        self.budget.spend(&shown.snippet);
        self.passages.insert(touched.first().copied().unwrap_or(self.passages.len()), shown);
        true
    }

    /// Shows as much of `pick` around its focus as `max_bytes` allows.
    pub fn add_around(&mut self, pick: Pick, max_bytes: usize) {
        if self.add_whole(pick.clone(), max_bytes) {
            return;
        }
        let Some(source) = self.source(&pick.path) else { return };
        let room = max_bytes.min(self.budget.left());
        let focus = pick.focus;
        self.budget.truncated |= source.cut(&pick.lines).len() > self.budget.left();
        if let Some(lines) = window::around(&source, &pick.lines, focus, room) {
            self.add_whole(Pick { lines, ..pick }, room);
        } else if !self.has_line(&pick.path, focus) {
            let part =
                window::part_of_line(source.line(focus), &pick.terms, room.min(LONG_LINE_BYTES));
            // A scrap of a line is worth showing only when there would be nothing else.
            let is_useful = !part.trim().is_empty() && (room >= ROW_BYTES || self.is_empty());
            let shown = pick.show(focus..=focus, part);
            if is_useful && self.budget.fits(&shown.snippet) {
                self.budget.spend(&shown.snippet);
                self.passages.push(shown);
            }
        }
    }

    /// Lists the focus of `pick` in one line. Returns false if the budget is used up.
    pub fn add_row(&mut self, mut pick: Pick) -> bool {
        let focus = pick.focus;
        let source = self.source(&pick.path).filter(|_| !self.has_line(&pick.path, focus));
        let Some(source) = source else { return true };
        // A notebook's line must stay whole to be read as source.
        let max_bytes = if pick.path.ends_with(".ipynb") { LONG_LINE_BYTES } else { ROW_BYTES };
        let text = window::part_of_line(source.line(focus).trim(), &pick.terms, max_bytes).trim();
        if text.is_empty() {
            return true;
        }
        if pick.fact == Fact::Passage {
            pick.fact = Fact::RunnerUp;
        }
        let Shown { pick, snippet } = pick.show(focus..=focus, text);
        let Some(snippet) = self.budget.take(snippet) else { return false };
        self.rows.push(Shown { pick, snippet });
        true
    }

    /// Lists a definition by its name.
    pub fn add_candidate(&mut self, pick: Pick) {
        let pick = Pick { fact: Fact::RunnerUp, ..pick };
        if let Some(snippet) = self.budget.take(pick.as_candidate()) {
            self.candidates.push(Shown { pick, snippet });
        }
    }

    /// Multiplies the confidence of each ranked passage, once it is known how much they hold together.
    pub fn scale_ranked(&mut self, factor: f64) {
        let ranked = self.passages.iter_mut().filter(|it| !it.pick.is_sure());
        ranked.for_each(|it| it.pick.confidence *= factor);
    }

    /// The best files for `text` by the host's ranking of whole files, the best first.
    pub fn best_files(&self, text: &str) -> Result<Vec<String>> {
        let hits = self.project.search(text, &self.query.scopes, 10 * (1 + self.depth))?;
        Ok(hits.chunk_by(|a, b| a.path == b.path).map(|hits| hits[0].path.clone()).collect())
    }

    pub fn finish(mut self) -> Retrieval {
        let is_explained =
            !self.warnings.is_empty() || !self.follow_ups.is_empty() || self.budget.truncated;
        if self.is_empty() && !is_explained {
            self.warnings.push("no file matches the task".into());
        }
        self.passages
            .sort_by(|a, b| b.pick.weight.partial_cmp(&a.pick.weight).unwrap_or(Ordering::Equal));
        let mut snippets = Vec::new();
        // Nothing is surer than what stands before it.
        let mut ceiling = 1.0;
        for Shown { pick, mut snippet } in
            self.passages.into_iter().chain(self.rows).chain(self.candidates)
        {
            ceiling = f64::min(ceiling, (pick.confidence * 100.0).round() / 100.0);
            // A script's name is read as a name, and still names its file.
            if self.named_files.contains(&pick.path)
                || pick.path.rsplit('/').next() == Some(self.text) && pick.fact != Fact::RunnerUp
            {
                snippet.fact = Some(Fact::Definition);
            }
            snippets.push(snippet.with_confidence(ceiling));
        }
        let mut answer = self.budget.answer(snippets).with_warnings(self.warnings);
        answer.follow_ups = self.follow_ups;
        answer
    }
}

/// Where `path` stands among `best`, or else after them all.
pub fn rank(best: &[String], path: &str) -> usize {
    best.iter().position(|it| it == path).unwrap_or(best.len())
}
