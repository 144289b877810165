//! `agents-code-context` on a generated project of 200 boundaries, 5,000 files and 20 MB.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Bench, NODE, answered, empty_script, git, in_turns, row, snippets, timed};

const FRAMEWORK: &str = "agents-code-context";

/// A boundary for each pair.
const SUBJECTS: [&str; 20] = [
    "account", "address", "basket", "carrier", "coupon", "customer", "invoice", "ledger",
    "message", "order", "parcel", "payment", "price", "product", "refund", "review", "session",
    "stock", "supplier", "voucher",
];
const JOBS: [&str; 10] = [
    "archive", "audit", "export", "forecast", "history", "merge", "report", "rules", "search",
    "sync",
];
const BOUNDARIES: usize = SUBJECTS.len() * JOBS.len();

/// With its contract, a boundary has 25 files.
const SOURCES: usize = 24;
const SOURCE_BYTES: usize = 4150;
const IMPORTS: usize = 6;

pub fn measure(bench: &Bench) -> Result<()> {
    let project = bench.path("boundaries");
    generate(&project)?;
    let task = "the refund forecast is too high";
    let plain = || bench.query(&[], &project, FRAMEWORK.as_ref(), task);
    let impact = || {
        let mut command =
            bench.query(&[], &project, FRAMEWORK.as_ref(), &format!("src/{}/part0.ts", name(0)));
        command.args(["--capability", "impact"]);
        command
    };

    let (first, printed) = timed(&mut plain())?;
    let found = snippets(&printed, "path")?;
    ensure!(
        found.first().is_some_and(|it| it == "src/refund_forecast/AGENTS.md"),
        "found {found:?}"
    );
    let dependents = snippets(&timed(&mut impact())?.1, "text")?.concat();
    ensure!(dependents.contains("hop 2"), "`impact` followed no imports: {dependents}");

    let repeated = in_turns(30, || answered(&mut plain()), empty_script)?;
    row("200 boundaries and 5,000 files, repeated query", repeated, NODE, "1");
    let repeated_impact = in_turns(30, || answered(&mut impact()), empty_script)?;
    row("The same, repeated `impact` query", repeated_impact, NODE, "1");

    let edited = project.join(format!("src/{}/part1.ts", name(0)));
    let edit_and_query = || {
        fs::write(&edited, fs::read_to_string(&edited)? + "// Edited.\n")?;
        answered(&mut plain())
    };
    row("The same, one file edited", in_turns(9, edit_and_query, empty_script)?, NODE, "");
    row("The same, first query, compiling and indexing", (first, repeated.1), NODE, "");
    Ok(())
}

fn name(boundary: usize) -> String {
    format!("{}_{}", SUBJECTS[boundary / JOBS.len()], JOBS[boundary % JOBS.len()])
}

/// One of four boundaries that this one uses. They are in its language, which is `boundary % 4`.
fn neighbour(boundary: usize, which: usize) -> String {
    name((boundary + [4, 12, 36, 88][which % 4]) % BOUNDARIES)
}

fn generate(project: &Path) -> Result<()> {
    for boundary in 0..BOUNDARIES {
        let folder = project.join("src").join(name(boundary));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("AGENTS.md"), contract(boundary))?;
        for part in 0..SOURCES {
            let (extension, text) = source(boundary, part);
            let mark = if part % 6 == 5 { "_test" } else { "" };
            fs::write(folder.join(format!("part{part}{mark}.{extension}")), text)?;
        }
    }
    fs::write(project.join("AGENTS.md"), "# Shop\n\n## Constraints\n\n- Count money in cents.\n")?;
    git(project, "init")?;
    git(project, "add .")?;
    Ok(())
}

fn contract(boundary: usize) -> String {
    let words = name(boundary).replace('_', " ");
    let declared = neighbour(boundary, 0);
    format!(
        "# {words}\n\n## Purpose\n\nRuns the {words} for each shop.\n\n\
         ## Responsibilities\n\n- Check every request for the {words}.\n- Record the outcome.\n\n\
         ## Dependencies\n\n- src/{declared}\n\n\
         ## Constraints\n\n- The {words} must be safe to repeat.\n\
         - Keep personal data out of logs.\n"
    )
}

fn source(boundary: usize, part: usize) -> (&'static str, String) {
    let extension = ["ts", "js", "py", "rs"][boundary % 4];
    let import = |which: usize| {
        // The parts that are tests have another name.
        let folder = neighbour(boundary, which);
        let other = (part + which) % 4 * 6 + part % 5;
        match extension {
            "py" => format!("from src.{folder}.part{other} import step0 as step_{which}\n"),
            "rs" => format!("use crate::{folder}::part{other}::step0 as step_{which};\n"),
            _ => format!("import {{ step0 as step_{which} }} from \"../{folder}/part{other}\";\n"),
        }
    };
    let mut text: String = (0..IMPORTS).map(import).collect();
    for step in 0.. {
        if text.len() >= SOURCE_BYTES {
            break;
        }
        let subject = SUBJECTS[(boundary + part + step) % SUBJECTS.len()];
        let note = format!("Applies step {step} to the {subject}.");
        let name = format!("step{step}");
        let value = format!("step_{}({subject})", step % IMPORTS);
        text += &match extension {
            "py" => format!("\n# {note}\ndef {name}({subject}):\n    return {value}\n"),
            "rs" => format!("\n// {note}\npub fn {name}({subject}: u32) -> u32 {{ {value} }}\n"),
            _ => format!("\n// {note}\nexport function {name}({subject}) {{ return {value}; }}\n"),
        };
    }
    (extension, text)
}
