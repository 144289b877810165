//! Measures how good proagent's answers are. The truth comes from labelled cases, or from tools
//! that share no code with it: git, ripgrep and Universal Ctags.

mod case;
mod cases;
mod fixes;
mod language;
mod lexer;
mod navigation;
mod program;
mod project;
mod scores;
mod sizes;
mod tags;

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use program::Program;

use crate::build_release;

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    measure: Measure,

    /// Measure this program, such as an earlier release, in place of a new build
    #[arg(long, value_name = "PATH", global = true)]
    binary: Option<PathBuf>,

    /// Print each miss to stderr
    #[arg(long, global = true)]
    misses: bool,
}

#[derive(clap::Subcommand)]
enum Measure {
    /// Score the search on a file of labelled cases
    Cases(cases::Options),
    /// Make cases from the bug fixes in a repository's history, and print them
    Fixes(fixes::Options),
    /// Measure the answers to messages, symbols, unknown names and questions
    Sizes(sizes::Options),
    /// Compare `outline`, `references` and `history` with ctags, ripgrep and git
    Navigation(navigation::Options),
}

struct Quality {
    program: Program,
    shows_misses: bool,
}

pub fn measure(options: &Options) -> Result<()> {
    match &options.measure {
        Measure::Cases(cases) => with_program(options, |quality| cases::measure(quality, cases)),
        Measure::Fixes(fixes) => fixes::print(fixes),
        Measure::Sizes(sizes) => with_program(options, |quality| sizes::measure(quality, sizes)),
        Measure::Navigation(navigation) => {
            with_program(options, |quality| navigation::measure(quality, navigation))
        }
    }
}

fn with_program(options: &Options, measure: impl FnOnce(&Quality) -> Result<()>) -> Result<()> {
    let binary = options.binary.clone().map_or_else(build_release, Ok)?;
    let quality = Quality { program: Program::new(&binary)?, shows_misses: options.misses };
    measure(&quality)?;
    quality.program.ensure_no_failures()
}

impl Quality {
    /// Misses go to stderr, so that stdout holds only tables.
    fn miss(&self, place: &str, what: impl Display) {
        if self.shows_misses {
            eprintln!("miss: {place}: {what}");
        }
    }
}

/// The same on every run, so that two builds are measured on the same samples.
fn seeded() -> fastrand::Rng {
    fastrand::Rng::with_seed(1)
}

/// The items in a random but repeatable order. A sample is the start of it, so a larger sample
/// includes a smaller one.
fn shuffled<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    seeded().shuffle(&mut items);
    items
}
