//! What the adapter has asked, and whether the answers still hold.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};
use wasip2::clocks::wall_clock;

use super::question::{LastStat, Question, digest};
use crate::vfs;

/// A file can change again within one tick of its timestamps, and FAT's tick is two seconds.
const TICK_NANOSECONDS: u64 = 2_100_000_000;

/// Why something was read.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To find or load a module.
    Code,
    Data,
}

/// Questions, and what came of them.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Journal(Vec<(Question, Note)>);

#[derive(Clone, Copy, Deserialize, Serialize)]
struct Note {
    /// A digest of the answer, or none if the same question got two answers.
    answer: Option<u64>,
    /// A digest of the source file's metadata. While that stays the same, so does the answer.
    stamp: Option<u64>,
    is_code: bool,
    while_loading: bool,
}

/// The outcome of checking a journal.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Current,
    /// Current, and quicker to check next time if stored again.
    Restamped,
    Outdated,
}

impl Journal {
    /// Asks every question again, unless a stamp vouches for its answer.
    pub fn check(&mut self) -> Verdict {
        let mut verdict = Verdict::Current;
        let mut stats = LastStat::default();
        let now = now();
        for (question, note) in &mut self.0 {
            let stamp = stamp(question, &mut stats, now);
            if stamp.is_some() && stamp == note.stamp {
                continue;
            }
            if note.answer != Some(question.ask(&mut stats)) {
                return Verdict::Outdated;
            }
            if stamp.is_some() {
                note.stamp = stamp;
                verdict = Verdict::Restamped;
            }
        }
        verdict
    }
}

fn now() -> u64 {
    vfs::nanoseconds(wall_clock::now())
}

/// Stamps the question's source file, unless that changed so recently that a further change might
/// leave its metadata the same. Must come before the question is asked.
fn stamp(question: &Question, stats: &mut LastStat, now: u64) -> Option<u64> {
    let stat = question.source(stats)?;
    let settled = |time: u64| time.abs_diff(now) > TICK_NANOSECONDS;
    (settled(stat.modified) && settled(stat.changed)).then(|| digest(&stat))
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Loading,
    Discovering,
    Retrieving,
    /// A server is answering calls. It is to see each change, so none makes it out of date.
    Serving,
    /// The journal is incomplete, and so never current.
    Spoilt,
}

thread_local! {
    static NOTES: RefCell<BTreeMap<Question, Note>> = const { RefCell::new(BTreeMap::new()) };
    static PHASE: Cell<Phase> = const { Cell::new(Phase::Loading) };
}

/// Starts a new journal, for an adapter that is about to be loaded.
pub fn begin_loading() {
    NOTES.take();
    PHASE.set(Phase::Loading);
}

/// Marks the end of what the adapter's description depends on.
pub fn end_loading() {
    PHASE.set(Phase::Discovering);
}

/// Marks the end of what a snapshot depends on.
pub fn end_discovery() {
    PHASE.set(Phase::Retrieving);
}

/// Marks the end of a server's start-up, after which nothing is noted.
pub fn begin_serving() {
    PHASE.set(Phase::Serving);
}

fn is_noting() -> bool {
    !matches!(PHASE.get(), Phase::Serving | Phase::Spoilt)
}

/// Rules out reusing the live adapter.
pub fn spoil() {
    PHASE.set(Phase::Spoilt);
}

/// Whether the adapter's modules or its constructor are running.
pub fn is_loading() -> bool {
    PHASE.get() == Phase::Loading
}

/// Calls `ask`, and notes its result as the answer to `question`.
pub fn record<T: Hash>(question: Question, purpose: Purpose, ask: impl FnOnce() -> T) -> T {
    // Searches differ with each query, so a long-lived journal of them would grow without end.
    let is_search = matches!(&question, Question::Service(request) if request.is_open_ended());
    if is_search && PHASE.get() == Phase::Retrieving {
        spoil();
    }
    if !is_noting() {
        return ask();
    }
    let stamp = stamp(&question, &mut LastStat::default(), now());
    let answer = ask();
    insert(question, Note::new(digest(&answer), stamp, purpose));
    answer
}

/// Notes the answer to `question`, unless one is noted already.
pub fn depend_on(question: Question) {
    if is_noting() && !NOTES.with_borrow(|notes| notes.contains_key(&question)) {
        let stats = &mut LastStat::default();
        let stamp = stamp(&question, stats, now());
        let note = Note::new(question.ask(stats), stamp, Purpose::Data);
        insert(question, note);
    }
}

/// Adds the notes of an earlier process.
pub fn inherit(journal: Journal) {
    for (question, note) in journal.0 {
        insert(question, Note { while_loading: false, ..note });
    }
}

impl Note {
    fn new(answer: u64, stamp: Option<u64>, purpose: Purpose) -> Self {
        let is_code = purpose == Purpose::Code;
        Self { answer: Some(answer), stamp, is_code, while_loading: is_loading() }
    }
}

fn insert(question: Question, note: Note) {
    NOTES.with_borrow_mut(|notes| {
        let known = notes.entry(question).or_insert(note);
        known.is_code |= note.is_code;
        if known.answer != note.answer {
            (known.answer, known.stamp) = (None, None);
        }
    });
}

fn select(keep: fn(&Note) -> bool) -> Journal {
    NOTES.with_borrow(|notes| {
        let kept = notes.iter().filter(|(_, note)| keep(note));
        Journal(kept.map(|(question, note)| (question.clone(), *note)).collect())
    })
}

/// Returns all that the live adapter has asked.
pub fn everything() -> Journal {
    select(|_| true)
}

/// Returns what it asked while it loaded.
pub fn loading() -> Journal {
    select(|note| note.while_loading)
}

/// Returns what was asked to find and load its modules.
pub fn code() -> Journal {
    select(|note| note.is_code)
}

/// Whether all that the live adapter has read is unchanged.
pub fn is_current() -> bool {
    PHASE.get() != Phase::Spoilt && everything().check() != Verdict::Outdated
}
