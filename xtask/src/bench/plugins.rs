//! What running a plugin in the sandbox costs.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::{Bench, against_node, answered, copy_tree, git, in_turns, row, snippets, timed};
use crate::repository;

const TASK: &str = "database failover";

fn under_node(project: &Path, adapter: &Path) -> Command {
    let mut node = Command::new("node");
    node.current_dir(project)
        .arg(repository().join("xtask/bench/under-node.mjs"))
        .arg(adapter)
        .arg(TASK);
    node
}

pub fn start_up(bench: &Bench) -> Result<()> {
    let project = bench.path("small");
    fs::create_dir(&project)?;
    fs::write(project.join("notes.md"), "# Database failover\nPromote the replica.\n")?;
    git(&project, "init")?;
    let [runbooks, adapter] =
        ["tests/guests/runbooks.wasm", "xtask/bench/minimal.mjs"].map(|path| {
            let copy = project.join(path.rsplit('/').next().unwrap_or(path));
            fs::copy(repository().join(path), &copy).map(|_| copy)
        });
    let runbooks = runbooks?;
    let adapter = adapter?;

    let ours = || answered(&mut bench.query(&[], &project, &runbooks, TASK));
    against_node("Repeated `runbooks` query", "0.1", ours)?;

    let ours = || answered(&mut bench.query(&[], &project, &adapter, TASK));
    let theirs = || answered(&mut under_node(&project, &adapter));
    let first = ours()?;
    let repeated = in_turns(50, ours, theirs)?;
    row("Minimal script, repeated query", repeated, "Node", "0.1");
    row("The same, first query, compiling the runtime", (first, repeated.1), "Node", "");
    Ok(())
}

pub fn guest_reads(bench: &Bench, django: &Path) -> Result<()> {
    // The probe's `read-all`, natively.
    fn walk(path: &Path) -> Vec<String> {
        if !path.is_dir() {
            return vec![path.display().to_string()];
        }
        fs::read_dir(path).into_iter().flatten().flatten().flat_map(|it| walk(&it.path())).collect()
    }
    let read_all = |path| walk(path).iter().flat_map(fs::read).map(|it| it.len()).sum::<usize>();
    let probe = repository().join("tests/guests/probe.wasm");
    let all_bytes = read_all(django);
    let ours = || {
        let printed = timed(&mut bench.query(&[], django, &probe, "read-all /workspace"))?.1;
        let outcome = snippets(&printed, "text")?.concat();
        let (bytes, seconds) = outcome.split_once(' ').context("the probe gave no time")?;
        ensure!(
            bytes.parse::<usize>()? > all_bytes / 100 * 99,
            "the guest read only {bytes} bytes"
        );
        Ok(seconds.parse()?)
    };
    let native = || {
        let started = Instant::now();
        std::hint::black_box(read_all(django));
        Ok(started.elapsed().as_secs_f64())
    };
    row("A plugin reads all of Django", in_turns(15, ours, native)?, "the same loop natively", "4");
    Ok(())
}

pub fn full_text_adapter(bench: &Bench, django: &Path) -> Result<()> {
    let project = bench.path("django");
    let package = bench.path("full-text");
    copy_tree(django, &project, 1)?;
    fs::create_dir(&package)?;
    fs::write(package.join("package.json"), "{}")?;
    timed(Command::new("npm").current_dir(&package).args([
        "install",
        "--ignore-scripts",
        "minisearch@7",
    ]))?;
    let adapter = package.join("index.mjs");
    fs::copy(repository().join("xtask/bench/full-text.mjs"), &adapter)?;

    let (first, printed) = timed(&mut bench.query(&[], &project, &adapter, TASK))?;
    let expected = snippets(&timed(&mut under_node(&project, &adapter))?.1, "path")?;
    ensure!(snippets(&printed, "path")? == expected, "the adapter's answer differs from Node's");
    let ours = || answered(&mut bench.query(&[], &project, &adapter, TASK));
    let repeated = in_turns(5, ours, || answered(&mut under_node(&project, &adapter)))?;
    row("A script's full-text index of Django, repeated query", repeated, "Node", "0.1");
    row("The same, first query", (first, repeated.1), "Node", "");
    Ok(())
}
