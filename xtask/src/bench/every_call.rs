//! Every command and tool on one project, at the command line and over MCP.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::client::Client;
use super::tasks::{self, Subject};
use super::{Bench, answered, in_turns, median, row, time, timed};

/// How often each call is timed through each interface. The first time is shown apart.
const TURNS: usize = 8;

/// A kind of call.
struct Call {
    label: &'static str,
    /// The command and the tool.
    name: &'static str,
    /// The tool's main argument.
    argument: &'static str,
    target: fn(&Subject) -> String,
}

const CALLS: [Call; 10] = [
    Call {
        label: "A question",
        name: "context",
        argument: "task",
        target: |it| it.question.clone(),
    },
    Call {
        label: "A bug report",
        name: "context",
        argument: "task",
        target: |it| it.report.clone(),
    },
    Call { label: "A name", name: "context", argument: "task", target: |it| it.name.clone() },
    Call { label: "`read`", name: "read", argument: "target", target: |it| it.name.clone() },
    Call { label: "`outline`", name: "outline", argument: "path", target: |it| it.path.clone() },
    Call { label: "A folder's map", name: "outline", argument: "path", target: folder },
    Call { label: "`references`", name: "references", argument: "name", target: definition },
    Call { label: "`callees`", name: "callees", argument: "target", target: definition },
    Call {
        label: "`impact` of ten lines",
        name: "impact",
        argument: "change",
        target: |it| lines(it, 10),
    },
    Call {
        label: "`history` of 30 lines",
        name: "history",
        argument: "target",
        target: |it| lines(it, 30),
    },
];

fn folder(subject: &Subject) -> String {
    subject.path.rsplit_once('/').map_or(".", |it| it.0).into()
}

fn definition(subject: &Subject) -> String {
    format!("{}:{}", subject.path, subject.name)
}

fn lines(subject: &Subject, count: u64) -> String {
    format!("{}:{}-{}", subject.path, subject.first, subject.first + count - 1)
}

/// One warm scan of a project by ripgrep. The word is in no file, so that no time goes into printing.
pub fn scan(project: &Path) -> Result<f64> {
    let started = std::time::Instant::now();
    Command::new("rg")
        .current_dir(project)
        .args(["--count", "in_no_file_at_al[l]", "."])
        .output()?;
    Ok(started.elapsed().as_secs_f64())
}

/// Prints a table of its own, and then the rows that compare with something else than a scan.
pub fn measure(bench: &Bench, project: &Path) -> Result<()> {
    let subjects = tasks::draw(bench, project, (2 * CALLS.len() + 4) * TURNS)?;
    let mut turns = subjects.chunks(TURNS);
    let mut next = || turns.next().expect("enough were drawn");
    timed(bench.proagent(&[], project).args(["cache", "warm"]))?;
    let mut client = Client::start(bench, project)?;
    let scan = median((0..5).map(|_| scan(project)).collect::<Result<_>>()?);
    let name = project.file_name().unwrap_or_default().display();
    println!(
        "\n| {name}, where a scan takes {} | Command, first | Later | MCP, first | Later | In scans |",
        time(scan)
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for Call { label, name, argument, target } in CALLS {
        let command = |it| {
            Ok(timed(bench.proagent(&[], project).args([name, "--strict", "--", &target(it)]))?.0)
        };
        let commands = next().iter().map(command).collect::<Result<Vec<_>>>()?;
        let tool = |it| Ok(client.call(name, &json!({argument: target(it)}))?.0);
        let tools = next().iter().map(tool).collect::<Result<Vec<_>>>()?;
        let later = |all: &[f64]| median(all[1..].to_vec());
        let times = [commands[0], later(&commands), tools[0], later(&tools)].map(time).join(" | ");
        println!("| {label} | {times} | {:.3} |", later(&tools) / scan);
    }
    println!(
        "\n| Work | proagent | Compared with | Ratio | Target |\n| --- | --- | --- | --- | --- |"
    );
    let mut map = || Ok(client.call("outline", &json!({}))?.0);
    row("The whole map, over MCP", (map()?, scan), "one scan", "2");
    let maps = next().iter().map(|it| after_edit(project, it, &mut map));
    row("The same, after an edit", (median(maps.collect::<Result<_>>()?), scan), "one scan", "0.2");
    let questions =
        next().iter().map(|it| after_edit(project, it, || Ok(client.ask(&it.question)?.0)));
    row(
        "A question after an edit",
        (median(questions.collect::<Result<_>>()?), scan),
        "one scan",
        "0.08",
    );
    against_git(bench, project, &mut client, [next(), next()])
}

fn after_edit(
    project: &Path,
    subject: &Subject,
    call: impl FnOnce() -> Result<f64>,
) -> Result<f64> {
    let file = project.join(&subject.path);
    let bytes = fs::read(&file)?;
    fs::write(&file, [&bytes[..], b"\n"].concat())?;
    let seconds = call();
    fs::write(&file, bytes)?;
    seconds
}

fn against_git(
    bench: &Bench,
    project: &Path,
    client: &mut Client,
    [asked, traced]: [&[Subject]; 2],
) -> Result<()> {
    let git = |words: &[&str]| Ok(timed(Command::new("git").current_dir(project).args(words))?.0);
    let mut asked = asked.iter().map(|it| &it.question);
    let question = || {
        let task = asked.next().expect("there is one for each turn");
        answered(&mut bench.query(&[], project, "filesystem".as_ref(), task))
    };
    let times = in_turns(TURNS - 1, question, || git(&["status"]))?;
    row("A question in a new process", times, "`git status`", "1");

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for subject in traced {
        let arguments: Value = json!({"target": lines(subject, 30)});
        ours.push(client.call("history", &arguments)?.0);
        theirs.push(git(&["log", "-L", &format!("{},+30:{}", subject.first, subject.path)])?);
    }
    row("`history` of 30 lines, over MCP", (median(ours), median(theirs)), "`git log -L`", "0.5");
    Ok(())
}
