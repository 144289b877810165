//! The default framework on a large tree. The unit is one warm scan by ripgrep.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::client::Client;
use super::{Bench, answered, copy_tree, every_call, files_below, git, in_turns, row};

const TASK: &str = "how are dirty pages written back";
const COMMON_NAME: &str = "kmalloc";
const FILESYSTEM: &str = "filesystem";

pub fn measure(bench: &Bench, tree: &Path) -> Result<()> {
    let scan = || every_call::scan(tree);
    let query = || answered(&mut bench.query(&[], tree, FILESYSTEM.as_ref(), TASK));
    scan()?;
    answered(&mut bench.query(&[], &bench.path("small"), FILESYSTEM.as_ref(), "failover"))?;

    let (first, first_mib) = cold(bench, tree)?;
    let unchanged = in_turns(9, query, scan)?;
    row("Large tree, first query", (first, unchanged.1), "one scan", "12");
    println!("| The same, peak memory | {first_mib:.0} MiB | | | 146 MiB |");
    row("Large tree, later query", unchanged, "one scan", "0.5");
    super::navigation::in_large_tree(bench, tree)?;

    let files = files_below(tree)?;
    let edited =
        files.iter().step_by(files.len().div_ceil(10)).map(|file| Ok((file, fs::read(file)?)));
    let edited = edited.collect::<Result<Vec<_>>>()?;
    let after_edits = measure_edits(bench, tree, &edited, scan);
    edited.iter().try_for_each(|(file, bytes)| fs::write(file, bytes))?;
    after_edits?;

    let worktree = bench.path("worktree");
    git(tree, &format!("worktree add --detach {}", worktree.display()))?;
    let in_worktree = answered(&mut bench.query(&[], &worktree, FILESYSTEM.as_ref(), TASK));
    git(tree, &format!("worktree remove --force {}", worktree.display()))?;
    row("A new linked worktree, first query", (in_worktree?, unchanged.1), "one scan", "4");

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

/// Measures new processes and then the MCP server, as files are edited. `files` has their bytes.
fn measure_edits(
    bench: &Bench,
    tree: &Path,
    files: &[(&std::path::PathBuf, Vec<u8>)],
    scan: impl Fn() -> Result<f64>,
) -> Result<()> {
    let mut turn = 0;
    let mut edit = |count: usize| -> Result<String> {
        turn += 1;
        let word = format!("edited{turn}times");
        for (file, bytes) in files.iter().cycle().skip(turn).take(count) {
            fs::write(file, [bytes, format!("\n{word}").as_bytes()].concat())?;
        }
        Ok(word)
    };
    let query = || answered(&mut bench.query(&[], tree, FILESYSTEM.as_ref(), TASK));
    let after_edits = in_turns(9, || edit(files.len()).and_then(|_| query()), &scan)?;
    row("The same, ten files edited", after_edits, "one scan", "0.5");

    let mut client = Client::start(bench, tree)?;
    client.ask(TASK)?;
    let common = client.call("references", &json!({"name": COMMON_NAME}))?.0;
    row("Over MCP, first `references` to a common name", (common, after_edits.1), "one scan", "1");
    let edit_and_call = || {
        let word = edit(1)?;
        let seconds = client.ask(TASK)?.0;
        ensure!(!client.ask(&word)?.1.contains(": 0 snippets"), "the server missed an edit");
        Ok(seconds)
    };
    row("One question again, after an edit", in_turns(15, edit_and_call, &scan)?, "one scan", "");
    let status_and_call = || {
        // Git writes its index again when it finds a file that was touched but is the same.
        fs::write(files[0].0, &files[0].1)?;
        git(tree, "status --short --untracked-files=no")?;
        Ok(client.ask(TASK)?.0)
    };
    row(
        "The same, after an edit and `git status`",
        in_turns(9, status_and_call, &scan)?,
        "one scan",
        "",
    );
    println!("| The server's memory after those calls | {:.0} MiB | | | |", client.resident_mib()?);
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
