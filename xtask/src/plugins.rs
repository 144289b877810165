//! Builds the guests that are committed, so that installing and testing need only cargo.

mod frameworks;
mod guest;
mod languages;
mod workshop;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use guest::Guest;
use workshop::Workshop;

use crate::{repository, templates};

#[derive(clap::Args)]
pub struct Options {
    /// Rebuild all of them
    #[arg(long)]
    all: bool,
    /// Rebuild all of them, change nothing, and fail if a committed file differs
    #[arg(long, conflicts_with = "all")]
    check: bool,
}

pub fn build(options: &Options) -> Result<()> {
    if options.check {
        return check();
    }
    let workshop = Workshop::open()?;
    for guest in guests()?.iter().filter(|guest| options.all || !guest.is_current()) {
        guest.save(&guest.build(&workshop)?)?;
        println!("built {}", guest.output.strip_prefix(repository())?.display());
    }
    templates::pack()
}

fn check() -> Result<()> {
    let workshop = Workshop::open()?;
    let mut differing: Vec<PathBuf> = Vec::new();
    for guest in guests()? {
        differing.extend(guest.differing_file(&guest.build(&workshop)?));
    }
    differing.extend(templates::outdated()?.into_iter().map(|(path, _)| path));
    for path in &differing {
        println!("differs: {}", path.strip_prefix(repository())?.display());
    }
    ensure!(
        differing.is_empty(),
        "these files are not what their sources give: run `cargo xtask plugins --all`, with the tools \
         of the job `plugins` in .github/workflows/ci.yml"
    );
    println!("The committed plugins and templates are what their sources give.");
    Ok(())
}

fn guests() -> Result<Vec<Guest>> {
    let mut guests = frameworks::guests()?;
    guests.extend(languages::guests()?);
    Ok(guests)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_committed_guest_matches_its_sources() {
        let guests = guests().unwrap();
        let stale: Vec<_> = guests.iter().filter(|it| !it.is_current()).map(Guest::name).collect();
        assert!(
            !guests.is_empty() && stale.is_empty(),
            "{stale:?} out of date: run `cargo xtask plugins`"
        );
    }
}
