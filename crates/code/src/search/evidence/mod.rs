//! Ranks short passages across the best files, by how likely each is to be what a task is about.
//!
//! Each passage gets a number for each of the [`signals`], and its score is their weighted sum.
//! `PROAGENT_LOG=trace` prints them.

pub mod cut;
mod hits;
mod reading;
mod scored;
mod signals;
mod spread;
mod wanted;
mod weights;

pub use hits::Hit;
use proagent_view::View;
use rayon::prelude::*;
use scored::File;
use wanted::Wanted;

use super::citations::Citation;
use super::rank::Ranking;
use super::task::Task;
use super::words::Analyzer;
use crate::document::Document;

/// Which of the scored passages are returned, and in what order.
#[derive(Clone, Copy)]
pub enum Selection {
    /// This many passages, whichever files they are in.
    Passages(usize),
    /// The best passages of each of this many files.
    Files(usize),
}

impl Selection {
    /// How many of the index's best files are read. Their passages reorder them, so that is more
    /// than are asked for.
    pub fn files_to_read(self) -> usize {
        match self {
            Self::Passages(_) => 30,
            Self::Files(count) => count + 20,
        }
    }
}

pub fn hits(
    view: &View,
    task: &Task,
    ranking: &Ranking,
    citations: &[Citation],
    selection: Selection,
) -> Vec<Hit> {
    let _span = tracing::debug_span!("rank_passages").entered();
    let wanted = Wanted::new(task);
    let files = ranking.candidates.par_iter().map_init(Analyzer::new, |analyzer, candidate| {
        let reading = reading::read(&Document::read(view, &candidate.path)?, &wanted, analyzer);
        Some(File { candidate, reading })
    });
    let files: Vec<File> = files.flatten().collect();
    let mut scored = signals::measure(&files, &wanted, ranking, citations);
    spread::spread(&files, &mut scored);
    match selection {
        Selection::Passages(count) => hits::by_worth(scored, task, ranking, count),
        Selection::Files(count) => hits::by_file(&scored, task, ranking, count),
    }
}
