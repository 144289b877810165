//! The `git` framework on a long history, which is made up so that anyone can repeat it.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use anyhow::Result;

use super::{Bench, answered, git, in_turns, row, timed};

const COMMITS: usize = 50_000;
const FILES: usize = 5000;
const VOCABULARY: f64 = 20_000.0;

pub fn measure(bench: &Bench) -> Result<()> {
    let project = bench.path("history");
    fs::create_dir(&project)?;
    fs::write(bench.path("commits"), import_stream()?)?;
    git(&project, "init --initial-branch=main")?;
    let stream = fs::File::open(bench.path("commits"))?;
    timed(Command::new("git").current_dir(&project).arg("fast-import").stdin(stream))?;
    git(&project, "checkout main")?;

    let task = [300, 900, 2000].map(word).join(" ");
    let ours = || answered(&mut bench.query(&[], &project, "git".as_ref(), &task));
    let grep = ["log", "--oneline", "-i", "--grep", &word(2000)];
    let theirs = || Ok(timed(Command::new("git").current_dir(&project).args(grep))?.0);
    let first = ours()?;
    let repeated = in_turns(9, ours, theirs)?;
    row("`git` on 50,000 commits, repeated query", repeated, "`git log -i --grep`", "1");
    row("The same, first query", (first, repeated.1), "`git log -i --grep`", "");
    Ok(())
}

/// A pronounceable word for each number.
fn word(number: usize) -> String {
    let syllable = |place: usize| {
        let digit = number / place % 50;
        [b"bdfgklmnrt"[digit % 10], b"aeiou"[digit / 10]].map(char::from)
    };
    [1, 50, 2500].into_iter().flat_map(syllable).collect()
}

/// Each commit has 50 words, a few of them common and most rare, and changes one to four files.
fn import_stream() -> Result<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut stream = String::new();
    for time in 0..COMMITS {
        let mut words = |count| {
            Vec::from_iter((0..count).map(|_| word(VOCABULARY.powf(random.f64()) as usize)))
                .join(" ")
        };
        let message = format!("{}\n\n{}", words(8), words(42));
        writeln!(stream, "commit refs/heads/main\ncommitter A <a@example.com> {time} +0000")?;
        writeln!(stream, "data {}\n{message}", message.len())?;
        for _ in 0..random.usize(1..=4) {
            let file = random.usize(..FILES);
            let path = [file % 10, file % 200, file].map(word).join("/");
            writeln!(stream, "M 644 inline {path}.rs\ndata 8\n{time:08}")?;
        }
    }
    Ok(stream)
}
