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
use reading::FileReading;
use scored::File;
use wanted::Wanted;

use super::citations::Citation;
use super::index::Index;
use super::rank::Ranking;
use super::task::Task;
use super::words::Analyzer;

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

/// The best files for a task, read into passages.
pub struct Evidence {
    task: Task,
    ranking: Ranking,
    /// One for each of the ranking's candidates. None if it has gone.
    readings: Vec<Option<FileReading>>,
    citations: Vec<Citation>,
}

impl Evidence {
    pub(super) fn gather(
        index: &Index,
        view: &View,
        task: Task,
        ranking: Ranking,
        citations: Vec<Citation>,
    ) -> Self {
        let _span = tracing::debug_span!("read_passages").entered();
        let wanted = Wanted::new(&task);
        // Files differ much in size, so each is a job of its own.
        let readings = ranking.candidates.par_iter().with_max_len(1).map_init(
            Analyzer::new,
            |analyzer, candidate| {
                Some(reading::read(&index.read(view, &candidate.path)?, &wanted, analyzer))
            },
        );
        Self { readings: readings.collect(), task, ranking, citations }
    }

    pub fn hits(&self, selection: Selection) -> Vec<Hit> {
        let _span = tracing::debug_span!("rank_passages").entered();
        let Self { task, ranking, readings, citations } = self;
        let pairs = ranking.candidates.iter().zip(readings);
        let files = Vec::from_iter(
            pairs.filter_map(|(candidate, it)| Some(File { candidate, reading: it.as_ref()? })),
        );
        let mut scored = signals::measure(&files, &Wanted::new(task), ranking, citations);
        spread::spread(&files, &mut scored);
        match selection {
            Selection::Passages(count) => hits::by_worth(scored, task, ranking, count),
            Selection::Files(count) => hits::by_file(&scored, task, ranking, count),
        }
    }
}
