//! Fits what was found into an answer: a line for each entry, and notes for the rest.

use std::collections::{BTreeMap, BTreeSet};

use proagent_sdk::{Budget, Fact, Link, Purpose, Query, Retrieval, Role, Snippet, Tie};

use super::callers::{Caller, Callers};
use super::change::{Change, ChangedFile, Touched};
use super::ranking::{Ranking, Test};
use super::removed::Leftover;
use crate::answer::{NAME, cited, widening};
use crate::words::{count, list, places, ranges, shortened};

/// How many entries of each kind are listed at depth 0, with the usual budget.
const USUAL_CHANGED: usize = 30;
const USUAL_LEFTOVERS: usize = 30;
const USUAL_CALLERS: usize = 20;
const USUAL_DOUBTS: usize = 4;
const USUAL_TESTS: usize = 8;

const CALLERS_PER_TURN: usize = 4;

/// Beyond the first few, a test is listed only if it has this much of their lowest score, or is sure.
const MIN_TESTS: usize = 5;
const MIN_SCORE_SHARE: f64 = 0.7;

const MAX_LINE_BYTES: usize = 120;
const NOTE_BYTES: usize = 2400;

const LIMITS_OF_TESTS: &str = "a test that gets here through HTTP, a command line or reflection \
    has no call to follow, and may be missing";

pub struct Report {
    pub change: Change,
    pub leftovers: Vec<Leftover>,
    pub callers: Callers,
    pub tests: Ranking,
}

/// The entries of one kind that were taken, and the paths of those that were not.
#[derive(Default)]
struct Part {
    listed: Vec<Snippet>,
    left_out: Vec<String>,
}

impl Report {
    pub fn into_answer(self, query: &Query) -> Retrieval {
        let room = widening(query) * query.max_bytes.div_ceil(Query::new("").max_bytes).max(1);
        let mut budget = Budget::new(query.max_bytes).with_metadata(NAME, NOTE_BYTES);
        let (sure_leftovers, doubted_leftovers) = self.leftover_rows();
        let (sure_callers, doubted_callers) = self.caller_rows(query.depth.unwrap_or(0));
        let changed = self.change.files.iter().flat_map(changed_rows).collect();
        let mut test_rows = self.test_rows();
        let later_tests = test_rows.split_off(test_rows.len().min(MIN_TESTS));

        // The budget goes first to what a reader could least do without.
        let mut take = |rows, most| Part::take(&mut budget, rows, most);
        let leftovers = take(sure_leftovers, USUAL_LEFTOVERS * room);
        let mut tests = take(test_rows, MIN_TESTS);
        let changed = take(changed, USUAL_CHANGED * room);
        let callers = take(sure_callers, USUAL_CALLERS * room);
        tests.append(take(later_tests, USUAL_TESTS * room - MIN_TESTS));
        let doubted_leftovers = take(doubted_leftovers, USUAL_DOUBTS * room);
        let doubted_callers = take(doubted_callers, USUAL_DOUBTS * room);
        tests.left_out.extend(self.tests.sure_others.iter().cloned());

        let mut answer = Retrieval::default();
        answer.warnings.push(self.totals(query, &changed, &callers, &tests));
        answer.warnings.extend(self.removals());
        let parts = [
            (changed, "changes"),
            (leftovers, "uses of removed names"),
            (callers, "callers"),
            (doubted_leftovers, "lines that may use a removed name"),
            (doubted_callers, "unresolved lines that may be callers"),
            (tests, "files of tests"),
        ];
        for (part, what) in parts {
            answer.truncated |= !part.left_out.is_empty();
            answer.warnings.extend(part.note(what));
            answer.snippets.extend(part.listed);
        }
        if answer.snippets.iter().any(|it| it.reason.starts_with('?')) {
            answer.warnings.push("those marked `?` were matched by name, and not resolved".into());
        }
        if !self.callers.incomplete.is_empty() {
            let names = list(self.callers.incomplete, 120);
            answer
                .warnings
                .push(format!("too many to follow, so callers may be missing for: {names}"));
        }
        answer.with_warnings(self.change.notes).with_warnings(self.tests.notes)
    }

    /// The uses of removed names outside tests: those of a name that nothing else has, and the rest.
    fn leftover_rows(&self) -> (Vec<Snippet>, Vec<Snippet>) {
        let (mut sure, mut doubted) = (Vec::new(), Vec::new());
        for leftover in &self.leftovers {
            for link in leftover.uses.iter().flatten().filter(|it| !it.is_test) {
                let name = &leftover.name;
                if leftover.has_namesake {
                    doubted.push(link_row(link, format!("? uses removed {name}"), 0.2));
                } else {
                    sure.push(link_row(link, format!("still uses removed {name}"), 0.45));
                }
            }
        }
        (sure, doubted)
    }

    /// The callers outside tests: the resolved, and the rest.
    /// A line that changed itself says nothing new.
    fn caller_rows(&self, depth: u32) -> (Vec<Snippet>, Vec<Snippet>) {
        let is_news = |it: &&Caller| {
            it.level <= depth
                && !it.link.is_test
                && !self.change.has_line(&it.link.path, it.link.line)
        };
        let mut callers = Vec::from_iter(self.callers.lines.iter().filter(is_news));
        callers.sort_by_key(|it| (!it.is_sure, it.level));
        let mut seen = BTreeSet::new();
        callers.retain(|it| seen.insert((&it.link.path, it.link.line)));
        // Each callee gets its turn, so that one with many callers does not crowd out the others.
        let mut turns: BTreeMap<&str, usize> = BTreeMap::new();
        let mut in_turn = Vec::new();
        for caller in callers {
            let turn = turns.entry(&caller.callee).or_default();
            *turn += 1;
            in_turn.push(((caller.level, *turn / CALLERS_PER_TURN), caller));
        }
        in_turn.sort_by_key(|it| it.0);
        in_turn.into_iter().map(|it| caller_row(it.1)).partition(|it| it.confidence >= 0.5)
    }

    fn test_rows(&self) -> Vec<Snippet> {
        let bar = self.tests.best.get(MIN_TESTS - 1).map_or(0.0, |it| it.score);
        let is_worth = |(at, it): &(usize, &Test)| {
            *at < MIN_TESTS || it.confidence >= 0.5 || it.score >= bar * MIN_SCORE_SHARE
        };
        let row = |(_, it): (usize, &Test)| {
            let fact = Fact::Reference { role: Role::Use, holder: None };
            let name = it.holder.as_ref().map(|it| format!(" {}", shortened(it, 50)));
            let reason = format!("test{}: {}", name.unwrap_or_default(), it.reason);
            row(&it.path, it.line, &it.text, fact).because(reason).with_confidence(it.confidence)
        };
        self.tests.best.iter().enumerate().filter(is_worth).map(row).collect()
    }

    fn totals(&self, query: &Query, changed: &Part, callers: &Part, tests: &Part) -> String {
        let definitions = self.change.definitions().filter(|it| !it.is_implied).count();
        let mut text = count(definitions, "definition");
        if let Some(files) = self.change.file_count {
            text = format!("{} changed, with {text} outside tests", count(files, "file"));
        }
        if changed.len() > 0 && definitions > 0 {
            let lines = count(callers.len(), "resolved use");
            text += &format!("; {lines} outside tests and these lines");
        }
        text + &match (self.tests.file_count, tests.len()) {
            (0, _) if !query.scopes.is_empty() => "; no file of tests is in the scopes".into(),
            (0, _) => "; no file of tests was found".into(),
            (all, 0) => {
                format!("; none of {all} files of tests is tied to it, but {LIMITS_OF_TESTS}")
            }
            (_, _) => format!("; the likeliest tests come first, but {LIMITS_OF_TESTS}"),
        }
    }

    /// Names the removed definitions, by what became of them.
    fn removals(&self) -> Vec<String> {
        let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for Leftover { name, moved_to, has_namesake, uses } in &self.leftovers {
            let (heading, item) = match (uses, moved_to) {
                (None, _) => ("removed, and not all uses were looked for", name.clone()),
                (Some(uses), _) if !uses.is_empty() => {
                    let heading = if *has_namesake {
                        "removed, and perhaps still used"
                    } else {
                        "removed, and still used"
                    };
                    (heading, format!("{name} ({})", count(uses.len(), "line")))
                }
                (_, Some(path)) => {
                    ("removed, and now defined elsewhere", format!("{name} in {path}"))
                }
                (_, None) => ("removed, with no use left in code", name.clone()),
            };
            groups.entry(heading).or_default().push(item);
        }
        groups
            .into_iter()
            .map(|(heading, items)| format!("{heading}: {}", list(items, 200)))
            .collect()
    }
}

impl Part {
    fn take(budget: &mut Budget, rows: Vec<Snippet>, most: usize) -> Self {
        // A few more rows take little more room than the note that they are missing.
        let most = if rows.len() <= most + most / 4 { rows.len() } else { most };
        let mut part = Self::default();
        for row in rows {
            if part.left_out.is_empty() && part.listed.len() < most && budget.fits(&row) {
                budget.spend(&row);
                part.listed.push(row);
            } else {
                part.left_out.push(row.path);
            }
        }
        part
    }

    fn append(&mut self, other: Self) {
        self.listed.extend(other.listed);
        self.left_out.extend(other.left_out);
    }

    fn len(&self) -> usize {
        self.listed.len() + self.left_out.len()
    }

    fn note(&self, what: &str) -> Option<String> {
        let by_file = Vec::from_iter(self.left_out.iter().map(|path| (&**path, 1)));
        let left = by_file.len();
        (left > 0)
            .then(|| format!("{what} that are not listed: {left}, in {}", places(&by_file, 130)))
    }
}

/// A line for each changed definition of a file, or else for the file. Tests are listed apart.
fn changed_rows(file: &ChangedFile) -> Vec<Snippet> {
    let of_definition = |Touched { definition, lines, is_whole, .. }: &Touched| {
        let line = definition.signature_first;
        let holder = definition.qualified_name.rsplit_once('.').map(|it| shortened(it.0, 60));
        let lines =
            if *is_whole { Vec::from_iter(definition.lines.clone()) } else { lines.clone() };
        row(
            &file.path,
            line,
            file.text.line(line),
            Fact::Reference { role: Role::Definition, holder },
        )
        .because(format!("{} {}", file.verb, ranges(&lines)))
    };
    let of_lines = |lines: &[u32]| {
        let line = *lines.iter().find(|it| !file.text.line(**it).trim().is_empty())?;
        let row = row(&file.path, line, file.text.line(line), Fact::RunnerUp);
        Some(row.because(format!("{} {}", file.verb, ranges(lines))))
    };
    if file.purpose == Purpose::Test {
        let is_data = !super::ranking::may_be_code(&file.path);
        return Vec::from_iter(of_lines(&file.lines).filter(|_| is_data));
    }
    let shown = file.definitions.iter().filter(|it| !it.is_implied && !it.definition.is_test);
    let mut rows = Vec::from_iter(shown.map(of_definition));
    if file.definitions.is_empty() {
        rows.extend(of_lines(&file.lines));
    } else if file.verb == "changed" {
        rows.extend(of_lines(&file.loose_lines));
    }
    rows
}

fn caller_row(caller: &Caller) -> Snippet {
    let verb = match caller.link.role {
        Role::Call if caller.link.tie == Tie::Dispatched => "calls, through an interface,",
        Role::Call => "calls",
        Role::Implementation => "implements",
        _ => "uses",
    };
    let (doubt, confidence) =
        if caller.is_sure { ("", 0.5 + 0.4 / f64::from(caller.level + 1)) } else { ("? ", 0.3) };
    link_row(&caller.link, format!("{doubt}{verb} {}", caller.callee), confidence)
}

fn link_row(link: &Link, reason: String, confidence: f64) -> Snippet {
    let holder = link.holder.as_ref().map(|it| shortened(&it.qualified_name, 60));
    let fact = Fact::Reference { role: link.role, holder };
    row(&link.path, link.line, &link.text, fact).because(reason).with_confidence(confidence)
}

fn row(path: &str, line: u32, text: &str, fact: Fact) -> Snippet {
    let text = text.trim();
    cited(path, line..=line, text[..text.floor_char_boundary(MAX_LINE_BYTES)].trim_end(), fact)
}
