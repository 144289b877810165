//! The plain answer: what an agent should read before it works on the targets, most binding first.

use super::reply::{Relevance, Reply};
use super::{edges, gaps};
use crate::boundaries::BoundaryId;
use crate::config::Part;
use crate::document::Kind;
use crate::focus::Target;
use crate::graph::Direction;
use crate::{auxiliary, paths};

const MAX_SOURCES: usize = 3;

/// The share of the budget for a list of edges, which only introduces the contracts after it.
const SHARE_OF_EDGES: f64 = 0.08;

/// Which of a contract's sections are quoted, besides its constraints.
#[derive(Clone, Copy, PartialEq)]
enum Sections {
    /// The few that match the task best.
    Matching,
    All,
}

pub fn write(reply: &mut Reply, targets: &[Target]) {
    let model = reply.model;
    let is_wide = reply.depth() > 0;
    let includes = |part| model.config.includes(part);
    let each = |reply: &mut Reply, part, write: fn(&mut Reply, &Target)| {
        if includes(part) {
            for target in targets {
                write(reply, target);
            }
        }
    };
    if model.boundaries.all.iter().all(|it| it.contract.is_none()) {
        return;
    }
    if includes(Part::Constraints) {
        reply.quote_constraints(targets);
    }
    each(reply, Part::Contract, |reply, target| reply.quote_own(target, &[Kind::Purpose]));
    each(reply, Part::Contract, |reply, target| {
        other_sections(reply, target.boundary, &reply.why_own(target), Sections::All);
    });
    if is_wide {
        each(reply, Part::Hierarchy, |reply, target| inherited(reply, target, Sections::Matching));
    }
    each(reply, Part::Memory, memory);
    if is_wide && model.boundaries.all.len() > 1 {
        each(reply, Part::Dependencies, |reply, target| {
            let way = Direction::Dependencies;
            let hops = reply.depth();
            neighbours(reply, target, way, hops, &edges::WHAT_A_CALLER_NEEDS);
        });
        each(reply, Part::Dependencies, |reply, target| {
            neighbours(reply, target, Direction::Dependents, 1, &[Kind::Purpose]);
        });
    }
    each(reply, Part::Contract, guides);
    if is_wide {
        each(reply, Part::Hierarchy, |reply, target| inherited(reply, target, Sections::All));
    }
    if is_wide && includes(Part::Implementations) {
        sources(reply, targets);
    }
}

/// Quotes what is not a constraint, the sections that match the task first.
fn other_sections(reply: &mut Reply, boundary: BoundaryId, why: &Relevance, wanted: Sections) {
    let Some(contract) = reply.contract(boundary) else { return };
    let matches = reply.section_matches(&contract);
    let mut sections: Vec<_> =
        matches.iter().map(|(score, _)| *score).zip(&contract.sections).collect();
    sections.retain(|(_, section)| section.kind != Kind::Constraints);
    sections.sort_by(|a, b| b.0.total_cmp(&a.0));
    // A long contract has a word of any task in most sections, so few come early.
    let early = sections.iter().take(2).filter(|(score, _)| *score > 0.0).count();
    for (_, section) in &sections[..if wanted == Sections::All { sections.len() } else { early }] {
        reply.quote(&contract, section, why);
    }
}

/// Quotes the other sections of the contracts above a target. An `AGENTS.md` applies to everything
/// below it, whatever its headings are.
fn inherited(reply: &mut Reply, target: &Target, wanted: Sections) {
    let mut why = reply.why_inherited(target);
    why.confidence *= if wanted == Sections::All { 0.6 } else { 0.8 };
    for above in reply.model.boundaries.above(target.boundary) {
        other_sections(reply, above, &why, wanted);
    }
}

fn memory(reply: &mut Reply, target: &Target) {
    let folder = &reply.model.boundaries.all[target.boundary].path;
    let path = auxiliary::locate(reply.project, folder, auxiliary::MEMORY, &mut reply.warnings);
    let Some(path) = path else { return };
    let why =
        Relevance::new(format!("memory of {}", paths::display(folder)), 0.6 * target.confidence);
    let notes = reply.document(&path);
    for section in &notes.sections {
        reply.quote(&notes, section, &why);
    }
}

fn neighbours(reply: &mut Reply, target: &Target, way: Direction, hops: u32, kinds: &[Kind]) {
    let steps = reply.graph().walk(&[target.boundary], way, hops);
    let subject = &reply.model.boundaries.all[target.boundary].path;
    edges::list_steps(reply, (target, subject), way, &steps, SHARE_OF_EDGES);
    edges::quote_steps(reply, target, way, &steps, kinds);
    if way == Direction::Dependencies {
        let boundaries = &reply.model.boundaries;
        let unread =
            gaps::unread_imports(reply, |file| boundaries.of_file(file) == target.boundary);
        reply.warnings.extend(unread);
        // A bare name that is not found is nearly always a library, and not worth a warning.
        edges::warn_of_unresolved(reply, &[target.boundary], |name| name.contains('/'));
    }
}

fn guides(reply: &mut Reply, target: &Target) {
    for guide in reply.guides(target.boundary) {
        let reason = format!("{} required by {}", guide.kind(), reply.name(target.boundary));
        let document = reply.document(&guide.path);
        let why = Relevance::new(reason, 0.7 * target.confidence);
        // A skill's opening says when to load the rest.
        let sections = if guide.is_skill { 1 } else { usize::MAX };
        for section in document.sections.iter().take(sections) {
            reply.quote(&document, section, &why);
        }
    }
}

fn sources(reply: &mut Reply, targets: &[Target]) {
    let model = reply.model;
    let hits = reply.focus.hits();
    for target in targets {
        let is_inside = |path: &str| {
            paths::is_within(path, &target.path)
                && model.boundaries.nearest(path) == target.boundary
        };
        let files = hits.chunk_by(|a, b| a.path == b.path).filter(|it| is_inside(&it[0].path));
        let best: Vec<_> = files.take(MAX_SOURCES.div_ceil(targets.len())).collect();
        for passages in &best {
            reply.quote_hit(&passages[0], 0.6 * target.confidence * passages[0].coverage);
        }
        if best.is_empty() && !target.is_guess && model.tree.file(&target.path).is_some() {
            let why = Relevance::new(format!("source; {}", target.reason), 0.6 * target.confidence);
            reply.quote_source(&target.path, 1, u32::MAX, &why);
        }
    }
}
