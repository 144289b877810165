//! The probe's commands for the `syntax` service, the finer searches and `trace`.

use proagent_sdk::{Change, Citation, Definition, Outline, Project, Result, Usage};

const LIMIT: u32 = 100;

/// The lines of a command's outcome, or none if it is not one of these.
pub fn run(project: &Project, command: &str, argument: &str) -> Result<Option<Vec<String>>> {
    let paths: Vec<String> = argument.split_whitespace().map(String::from).collect();
    let lines = match command {
        "outlines" => project.outlines(&paths)?.iter().flat_map(outline).collect(),
        "definitions" => each(project.definitions(argument, &[], LIMIT)?, definition),
        "dependencies" => {
            project.dependencies(&paths, false)?.iter().flat_map(dependencies).collect()
        }
        "dependencies-by-name" => {
            project.dependencies(&paths, true)?.iter().flat_map(dependencies).collect()
        }
        "users" => each(project.users(&paths)?.files, |it| {
            format!("{}:{} [{}]", it.path, it.line, it.names.join(" "))
        }),
        "similar-names" => project.similar_names(argument, &[], LIMIT)?,
        "references" => usage(project.references(argument, &[], LIMIT, false)?),
        "mentions" => usage(project.references(argument, &[], LIMIT, true)?),
        "landmarks" => each(project.landmarks(&paths, LIMIT)?, |it| {
            format!("{} used by {}", definition(&it.definition), it.users)
        }),
        "passages" => each(project.passages(argument, &[], LIMIT)?, |it| it.path.clone()),
        "quotes" => each(project.quotes(argument, &[], LIMIT)?, |it| {
            format!("{} {:?} {}", it.path, it.lines, it.share)
        }),
        "citations" => each(project.citations(argument, &[])?, citation),
        "purposes" => each(project.purposes(&paths)?, |it| it.as_str().into()),
        "words" => each(project.words(&[argument])?.concat(), |it| {
            format!("{} {}{}", it.text, it.stem, if it.is_filler { " filler" } else { "" })
        }),
        "classify" => vec![format!("{:?}", project.classify(argument)?)],
        "trace" => {
            let [path, first, last] = &paths[..] else {
                return Err("give a path and two lines".into());
            };
            each(project.trace(path, first.parse()?..=last.parse()?)?.changes, change)
        }
        _ => return Ok(None),
    };
    Ok(Some(lines))
}

/// Calls each function past the SDK, which offers none of them in `describe`. Names those that answer.
#[cfg(target_family = "wasm")]
pub fn without_a_project() -> String {
    use proagent_sdk::guest::bindings::proagent::context::{history, search, syntax};

    let paths = ["bill.py".to_owned()];
    let outcomes = [
        ("outlines", syntax::outlines(&paths).is_ok()),
        ("definitions", syntax::definitions("settle", &[], LIMIT).is_ok()),
        ("similar-names", syntax::similar_names("settle", &[], LIMIT).is_ok()),
        ("references", syntax::references("settle", &[], LIMIT, true).is_ok()),
        ("landmarks", syntax::landmarks(&[], LIMIT).is_ok()),
        ("passages", search::passages("settle", &[], LIMIT).is_ok()),
        ("quotes", search::quotes("settle", &[], LIMIT).is_ok()),
        ("citations", search::citations(&paths[0], &[]).is_ok()),
        ("purposes", search::purposes(&paths).is_ok()),
        ("trace", history::trace(&paths[0], 1, 1).is_ok()),
    ];
    let answered: Vec<_> = outcomes.iter().filter(|it| it.1).map(|it| it.0).collect();
    format!("{} failed, and these answered: {answered:?}", outcomes.len() - answered.len())
}

fn each<T>(items: Vec<T>, show: impl Fn(&T) -> String) -> Vec<String> {
    items.iter().map(show).collect()
}

fn dependencies(file: &proagent_sdk::FileDependencies) -> Vec<String> {
    let each = file.dependencies.iter();
    let lines =
        each.map(|it| format!("{}:{} {} [{}]", file.path, it.line, it.path, it.names.join(" ")));
    lines.chain(file.problem.iter().map(|problem| format!("{} {problem}", file.path))).collect()
}

fn outline(outline: &Outline) -> Vec<String> {
    let language = outline.language.as_deref().unwrap_or("no language");
    let mut lines = vec![format!("{} in {language}", outline.path)];
    lines.extend(outline.problem.iter().map(|problem| format!("problem: {problem}")));
    lines.extend(
        outline
            .imports
            .iter()
            .map(|it| format!("{} imports {} {:?}", it.line, it.module, it.names)),
    );
    lines.extend(outline.definitions.iter().map(definition));
    lines
}

fn definition(it: &Definition) -> String {
    format!("{} {:?} {} {}", it.path, it.lines, it.kind.as_str(), it.qualified_name)
}

fn usage(usage: Usage) -> Vec<String> {
    let mut lines =
        each(usage.references, |it| format!("{}:{} {}", it.path, it.line, it.role.as_str()));
    let mut files = each(usage.files, |tally| tally.path.clone());
    files.sort();
    lines.push(format!("in {files:?}"));
    lines
}

fn citation(it: &Citation) -> String {
    format!("{} {:?}", it.path, it.lines)
}

fn change(it: &Change) -> String {
    format!("{} +{} -{} {:?}", it.commit.message.trim_end(), it.added, it.removed, it.surviving)
}
