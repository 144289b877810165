//! The commands of navigation, and the prompt hook.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Bench, answered, in_turns, row, timed};

/// A method with namesakes and calls all over Django, so that many files are parsed and resolved.
const DJANGO_NAME: &str = "QuerySet.filter";

/// A function that few of Linux's files name.
const RARE_NAME: &str = "balance_dirty_pages";

fn command(bench: &Bench, tree: &Path, words: [&str; 2]) -> Command {
    let mut command = bench.proagent(&[], tree);
    command.args(words).args(["--json", "--strict", "--root", "."]);
    command
}

/// Both start with no index and nothing parsed, but with all code compiled.
pub fn first_references(bench: &Bench, django: &Path) -> Result<()> {
    let first = |words| {
        fs::create_dir_all(bench.path("cache/proagent-v1/projects"))?;
        bench.forget_projects()?;
        answered(&mut command(bench, django, words))
    };
    let times =
        in_turns(5, || first(["references", DJANGO_NAME]), || first(["search", DJANGO_NAME]))?;
    row("Django, first qualified `references`", times, "first search", "2");
    Ok(())
}

pub fn in_large_tree(bench: &Bench, tree: &Path) -> Result<()> {
    let scan = || Ok(timed(Command::new("rg").current_dir(tree).args(["-nw", RARE_NAME, "."]))?.0);
    let references = || answered(&mut command(bench, tree, ["references", RARE_NAME]));
    row("Large tree, `references` to a rare name", in_turns(9, references, scan)?, "one scan", "1");

    let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": format!("why is {RARE_NAME} so slow on a full disk")});
    fs::write(bench.path("event"), event.to_string())?;
    let hook = || {
        let input = fs::File::open(bench.path("event"))?;
        let (seconds, printed) =
            timed(bench.proagent(&[], tree).args(["hook", "claude"]).stdin(input))?;
        ensure!(printed.contains(RARE_NAME), "the hook added nothing: {printed}");
        Ok(seconds)
    };
    row("Large tree, the prompt hook", in_turns(9, hook, scan)?, "one scan", "");
    Ok(())
}
