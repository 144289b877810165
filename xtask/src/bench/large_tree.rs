//! The default framework on a large tree. The unit is one warm scan by ripgrep.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Bench, answered, copy_tree, files_below, git, in_turns, row, timed};

const TASK: &str = "how are dirty pages written back";
const FILESYSTEM: &str = "filesystem";

pub fn measure(bench: &Bench, tree: &Path) -> Result<()> {
    // The word is rare, so that ripgrep's time is the scan's and not the printing's.
    let scan = || {
        Ok(timed(Command::new("rg").current_dir(tree).args([
            "--count",
            "balance_dirty_pages",
            ".",
        ]))?
        .0)
    };
    let query = || answered(&mut bench.query(&[], tree, FILESYSTEM.as_ref(), TASK));
    scan()?;
    answered(&mut bench.query(&[], &bench.path("small"), FILESYSTEM.as_ref(), "failover"))?;

    let (first, first_mib) = cold(bench, tree)?;
    let unchanged = in_turns(9, query, scan)?;
    row("Large tree, first query", (first, unchanged.1), "one scan", "40");
    println!("| The same, peak memory | {first_mib:.0} MiB | | | 1,024 MiB |");
    row("Large tree, later query", unchanged, "one scan", "0.5");

    let files = files_below(tree)?;
    let edited =
        files.iter().step_by(files.len().div_ceil(10)).map(|file| Ok((file, fs::read(file)?)));
    let edited = edited.collect::<Result<Vec<_>>>()?;
    let mut turn = 0;
    let edit_and_query = || {
        turn += 1;
        edited.iter().try_for_each(|(file, bytes)| {
            fs::write(file, [bytes, format!("\nedit{turn}").as_bytes()].concat())
        })?;
        query()
    };
    let after_edits = in_turns(9, edit_and_query, scan);
    edited.iter().try_for_each(|(file, bytes)| fs::write(file, bytes))?;
    row("The same, ten files edited", after_edits?, "one scan", "0.5");

    let tenth = bench.path("tenth");
    copy_tree(tree, &tenth, 10)?;
    git(&tenth, "init")?;
    git(&tenth, "add --force .")?;
    let tenth_query = || answered(&mut bench.query(&[], &tenth, FILESYSTEM.as_ref(), TASK));
    let later = in_turns(9, query, tenth_query)?;
    let (tenth_first, tenth_mib) = cold(bench, &tenth)?;
    let rival = "every tenth file";
    row("Ten times the files, first query", (first, tenth_first), rival, "12");
    row("The same, later query", later, rival, "12");
    println!(
        "| The same, peak memory | {first_mib:.0} MiB | {rival}: {tenth_mib:.0} MiB | {:.3} | 12 |",
        first_mib / tenth_mib
    );
    Ok(())
}

/// The seconds and peak MiB of a query with no index. GNU time measures the memory.
fn cold(bench: &Bench, tree: &Path) -> Result<(f64, f64)> {
    bench.forget_projects()?;
    let report = bench.path("memory");
    let wrapper = ["time", "--format=%M", &format!("--output={}", report.display())];
    let seconds = answered(&mut bench.query(&wrapper, tree, FILESYSTEM.as_ref(), TASK))?;
    Ok((seconds, fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0))
}
