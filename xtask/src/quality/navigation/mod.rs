//! Compares the navigation commands with the tools that an agent would use in their place.

mod history;
mod outline;
mod references;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::language::Language;
use super::project::Project;
use super::{Quality, tags};
use crate::figures::{Share, cell, median, print_heading, print_row};

/// So large that what an answer lacks was not found, rather than cut.
const LARGE_BUDGET: &str = "--max-bytes=16000000";

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "REPO", required = true)]
    repositories: Vec<PathBuf>,

    /// Files to outline, and names to look up, in each repository
    #[arg(long, value_name = "N", default_value_t = 50)]
    sample: usize,

    /// Functions to trace in each repository. `git log -L` can take seconds for each.
    #[arg(long, value_name = "N", default_value_t = 20)]
    history_sample: usize,
}

/// What was measured, in one repository or in all.
#[derive(Default)]
struct Findings {
    /// Of the functions that ctags finds, those that `outline` has.
    functions: ByLanguage,
    /// Of the lines that use a name in code, those that `references` lists.
    uses: ByLanguage,
    /// Of all the lines that hold a name, those that `references` lists at depth 1.
    mentions: Share,
    /// For each name, the bytes that `references` and `rg -nw` print.
    sizes: Vec<(usize, usize)>,
    /// Of the commits that `git blame` names, those that `history` names too.
    blamed: Share,
    /// Of the commits that `history` names, those that `git log -L` lacks.
    extra: Share,
}

type ByLanguage = BTreeMap<Language, Share>;

pub fn measure(quality: &Quality, options: &Options) -> Result<()> {
    print_heading(&[
        "Repository",
        "Functions outlined",
        "Uses in code listed",
        "All lines listed at depth 1",
        "Bytes over `rg -nw`: median",
        "Of sums",
        "Blamed commits named",
        "Commits not in `git log -L`",
    ]);
    let mut all = Findings::default();
    for path in &options.repositories {
        let project = Project::open(path)?;
        let tags = tags::find(&project)?;
        let mut findings = Findings::default();
        outline::compare(quality, &project, &tags, options.sample, &mut findings)?;
        references::compare(quality, &project, &tags, options.sample, &mut findings)?;
        history::compare(quality, &project, &tags, options.history_sample, &mut findings)?;
        findings.print(&project.name);
        all.add(findings);
    }
    all.print("All");
    println!();
    all.print_languages();
    Ok(())
}

impl Findings {
    fn add(&mut self, other: Self) {
        for (language, share) in other.functions {
            *self.functions.entry(language).or_default() += share;
        }
        for (language, share) in other.uses {
            *self.uses.entry(language).or_default() += share;
        }
        self.mentions += other.mentions;
        self.sizes.extend(other.sizes);
        self.blamed += other.blamed;
        self.extra += other.extra;
    }

    fn print(&self, label: &str) {
        let ratios = self.sizes.iter().map(|&(ours, theirs)| ours as f64 / theirs as f64);
        let ours: usize = self.sizes.iter().map(|(ours, _)| ours).sum();
        let theirs: usize = self.sizes.iter().map(|(_, theirs)| theirs).sum();
        let cells = [
            total(&self.functions).to_string(),
            total(&self.uses).to_string(),
            self.mentions.to_string(),
            cell(median(ratios), 2),
            cell((theirs > 0).then(|| ours as f64 / theirs as f64), 2),
            self.blamed.to_string(),
            self.extra.to_string(),
        ];
        print_row(label, &cells);
    }

    fn print_languages(&self) {
        print_heading(&["Language", "Functions outlined", "Uses in code listed"]);
        let mut languages: Vec<_> = self.functions.keys().chain(self.uses.keys()).collect();
        languages.sort();
        languages.dedup();
        for language in languages {
            let share = |of: &ByLanguage| of.get(language).copied().unwrap_or_default().to_string();
            print_row(language.name(), &[share(&self.functions), share(&self.uses)]);
        }
    }
}

fn total(shares: &ByLanguage) -> Share {
    let mut total = Share::default();
    for share in shares.values() {
        total += *share;
    }
    total
}
