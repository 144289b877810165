//! A passage with its measure by each signal, and the score that those add up to.

use super::reading::{FileReading, Passage, Unit};
use super::weights::{Signal, WEIGHTS};
use crate::search::rank::Candidate;

/// One of the best files.
pub struct File<'a> {
    pub candidate: &'a Candidate,
    pub reading: &'a FileReading,
}

pub struct Scored<'a> {
    pub file: &'a File<'a>,
    pub passage: &'a Passage,
    /// The logarithm of how likely it is to be wanted, give or take a constant.
    pub score: f32,
    pub measures: [f32; WEIGHTS.len()],
}

impl<'a> Scored<'a> {
    pub fn new(file: &'a File, passage: &'a Passage) -> Self {
        Self { file, passage, score: 0.0, measures: [0.0; WEIGHTS.len()] }
    }

    pub fn function(&self) -> Option<&'a Unit> {
        Some(&self.file.reading.units[self.passage.function?])
    }

    pub fn class(&self) -> Option<&'a Unit> {
        Some(&self.file.reading.units[self.passage.class?])
    }

    /// Its function and its class.
    pub fn units(&self) -> impl Iterator<Item = &'a Unit> + use<'a> {
        self.function().into_iter().chain(self.class())
    }

    /// The units whose first line it has.
    pub fn units_begun(&self) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let units = &self.file.reading.units;
        let position = |line: usize| units.partition_point(|unit| unit.lines.start < line);
        units[position(self.passage.lines.start)..position(self.passage.lines.end)].iter()
    }

    /// The indexes of the task's terms that stand in it, or in the names around it.
    pub fn terms(&self) -> Vec<usize> {
        let in_names = self.units().flat_map(|unit| &unit.matched_parts);
        self.passage.counts.iter().map(|(term, _)| term).chain(in_names).copied().collect()
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file)
    }

    pub fn get(&self, signal: Signal) -> f32 {
        self.measures[signal as usize]
    }

    pub fn set(&mut self, signal: Signal, measure: f32) {
        self.measures[signal as usize] = measure;
    }

    pub fn add_up(&mut self) {
        self.score = WEIGHTS.iter().map(|&(signal, weight)| weight * self.get(signal)).sum();
    }
}

/// The values on either side of the one at `position`, or zero at an end.
pub fn neighbours(values: &[f32], position: usize) -> [f32; 2] {
    [position.wrapping_sub(1), position + 1].map(|at| values.get(at).copied().unwrap_or(0.0))
}
