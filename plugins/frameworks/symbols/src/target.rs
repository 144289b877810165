//! Works out what a target means: `NAME`, `PATH`, `PATH:NAME`, `PATH:LINE` or `PATH:FIRST-LAST`.

use std::ops::RangeInclusive;

use proagent_sdk::{
    Command, Definition, Fact, Kind, Lines, Project, Query, Result, Retrieval, Tally,
};

use crate::answer::{ask_instead, budget, cited, nothing, widening};
use crate::words::{count, list, places, range, shortened};

const MAX_CANDIDATES: u32 = 1000;

/// How many candidates are listed at depth 0.
const USUAL_CANDIDATES: usize = 25;
const MAX_NEAR_NAMES: u32 = 6;

/// How many lines are shown on each side of one that is in no definition.
const LINES_AROUND: u32 = 10;

/// Some lines of one file.
pub struct Target {
    pub path: String,
    pub text: Lines,
    /// There are several only for overloads, which share a name and a file.
    pub pieces: Vec<Piece>,
    /// The one line that was given, if the target is the lines around it.
    pub line: Option<u32>,
    /// What the reader should know of how it was chosen.
    pub notes: Vec<String>,
}

pub struct Piece {
    pub lines: RangeInclusive<u32>,
    pub definition: Option<Definition>,
}

/// The target, or else the answer that says why there is none, or lists the candidates.
pub type Resolved = std::result::Result<Target, Retrieval>;

pub fn resolve(project: &Project, query: &Query) -> Result<Resolved> {
    let typed = query.task.trim().trim_matches('`');
    let problem = match project.text(typed) {
        Ok(text) => return in_file(project, query, typed, text, ""),
        Err(problem) => problem.to_string(),
    };
    let (path, rest) = split(typed);
    if let Ok(text) = project.text(path) {
        return in_file(project, query, path, text, rest);
    }
    let files = files_ending_with(project, query, path)?;
    let is_path = path.contains('/') || parse_lines(rest).is_some();
    if files.is_empty() && is_path {
        // A key such as `paths./orders.get` only looks like a path.
        let mut found = named(project, typed, &query.scopes)?;
        found.retain(|it| typed.ends_with(&it.name) && it.qualified_name.ends_with(typed));
        if !found.is_empty() {
            return by_name(project, query, typed, &query.scopes, found);
        }
        return Ok(Err(no_such_file(project, query, path, &problem)?));
    } else if files.is_empty() || !path.contains(['.', '/']) {
        let found = named(project, typed, &query.scopes)?;
        if found.is_empty() && files.is_empty() && is_folder(project, typed) {
            return Ok(Err(no_such_file(project, query, typed, &problem)?));
        } else if found.is_empty()
            && files.is_empty()
            && !like_named(project, query, path)?.is_empty()
        {
            return Ok(Err(no_such_file(project, query, path, &problem)?));
        } else if !found.is_empty() || files.is_empty() {
            return by_name(project, query, typed, &query.scopes, found);
        }
    }
    match &files[..] {
        [only] => in_file(project, query, only, project.text(only)?, rest),
        _ => Ok(Err(nothing(format!(
            "{} fit; give one: {}",
            count(files.len(), "file"),
            list(files.clone(), 400)
        )))),
    }
}

/// The definitions of a name, or else the tests, sections and extensions that go by it.
fn named(project: &Project, typed: &str, scopes: &[String]) -> Result<Vec<Definition>> {
    const MAX_PLACES: u32 = 40;
    let found = project.definitions(typed, scopes, MAX_CANDIDATES)?;
    if !found.is_empty() {
        return Ok(found);
    }
    let places = project.quotes(typed, scopes, MAX_PLACES)?.into_iter();
    let mut paths = Vec::from_iter(places.filter(|it| it.share == 1.0).map(|it| it.path));
    paths.dedup();
    let all = project.outlines(&paths)?.into_iter().flat_map(|it| it.definitions);
    Ok(all
        .filter(|it| {
            matches!(it.kind, Kind::Test | Kind::Section | Kind::Extension) && it.name == typed
        })
        .collect())
}

/// What may be a path, and what follows it.
fn split(typed: &str) -> (&str, &str) {
    let (path, rest) = typed.split_once("#L").or(typed.split_once(':')).unwrap_or((typed, ""));
    (path, rest.trim_start_matches(':').trim())
}

/// `12`, `12-40`, or a compiler's `12:7`. The last line is none if only one is given.
fn parse_lines(text: &str) -> Option<(u32, Option<u32>)> {
    let number = |text: &str| text.trim().trim_start_matches('L').parse::<u32>().ok();
    let lines = text.split(':').next()?;
    match lines.split_once(['-', ',']) {
        Some((first, "")) => Some((number(first)?, Some(u32::MAX))),
        Some((first, last)) => Some((number(first)?, Some(number(last)?))),
        None => Some((lines.parse().ok()?, None)),
    }
}

/// The files whose paths end with `typed`, or with which it ends.
fn files_ending_with(project: &Project, query: &Query, typed: &str) -> Result<Vec<String>> {
    let fits = |path: &String| {
        let typed = typed.replace('\\', "/");
        path.ends_with(typed.trim_start_matches("./")) || typed.ends_with(&format!("/{path}"))
    };
    Ok(project
        .citations(typed, &query.scopes)?
        .into_iter()
        .map(|it| it.path)
        .filter(fits)
        .collect())
}

fn is_folder(project: &Project, path: &str) -> bool {
    let inside = project.files(&[path.into()]).unwrap_or_default();
    inside.iter().any(|file| file.path.starts_with(&format!("{path}/")))
}

/// The files that are spelled almost as `path` is, or else that best match its words and have its
/// extension.
fn like_named(project: &Project, query: &Query, path: &str) -> Result<Vec<String>> {
    let meant = project.files_spelled_like(path, &query.scopes)?;
    if !meant.is_empty() {
        return Ok(meant);
    }
    let Some((_, extension)) = path.rsplit_once('.') else { return Ok(Vec::new()) };
    let mut paths =
        Vec::from_iter(project.search(path, &query.scopes, 3)?.into_iter().map(|it| it.path));
    paths.dedup();
    paths.retain(|it| it.rsplit_once('.').is_some_and(|(_, own)| own == extension));
    Ok(paths)
}

fn no_such_file(project: &Project, query: &Query, path: &str, problem: &str) -> Result<Retrieval> {
    let inside = project.files(&[path.into()])?;
    if inside.iter().any(|file| file.path == path) {
        return Ok(nothing(problem));
    } else if !inside.is_empty() {
        return Ok(ask_instead(format!("`{path}` is a folder"), Command::Outline, path));
    }
    let name = path.rsplit('/').next().unwrap_or(path);
    let same_name = files_ending_with(project, query, name)?;
    let near = if same_name.is_empty() {
        let nearest = list(like_named(project, query, path)?, 200);
        if nearest.is_empty() { nearest } else { format!("; the nearest: {nearest}") }
    } else {
        format!("; of that name: {}", list(same_name, 300))
    };
    Ok(nothing(format!("there is no visible file `{}`{near}", shortened(path, 150))))
}

/// `rest` is what followed the path.
fn in_file(
    project: &Project,
    query: &Query,
    path: &str,
    text: String,
    rest: &str,
) -> Result<Resolved> {
    let text = Lines::new(text);
    let line_count = text.count();
    let (first, last) = match parse_lines(rest) {
        Some(lines) => lines,
        None if rest.is_empty() && line_count == 0 => {
            return Ok(Err(nothing(format!("`{path}` is empty"))));
        }
        None if rest.is_empty() => (1, Some(line_count)),
        None => return named_in_file(project, query, path, rest),
    };
    let (first, last) = (first.max(1), last.map(|last| last.min(line_count)));
    if first > line_count {
        return Ok(Err(nothing(format!(
            "`{path}` has only {}",
            count(line_count as usize, "line")
        ))));
    } else if last.is_some_and(|last| last < first) {
        return Ok(Err(nothing(format!("`{}` ends before it begins", shortened(rest, 40)))));
    }
    let mut target = Target::new(path, text);
    if let Some(last) = last {
        target.pieces.push(Piece { lines: first..=last, definition: None });
        return Ok(Ok(target));
    }
    target.line = Some(first);
    let holds = |it: &Definition| (it.comment_first..=*it.lines.end()).contains(&first);
    match project.outline(path)?.definitions.into_iter().rfind(holds) {
        Some(definition) => target.add(definition),
        None => {
            let lines =
                first.saturating_sub(LINES_AROUND).max(1)..=(first + LINES_AROUND).min(line_count);
            target.pieces.push(Piece { lines, definition: None });
            target.notes.push(format!(
                "line {first} is in no definition, so these are the lines around it"
            ));
        }
    }
    Ok(Ok(target))
}

fn named_in_file(project: &Project, query: &Query, path: &str, name: &str) -> Result<Resolved> {
    let all = project.outline(path)?.definitions;
    let dotted = name.trim_end_matches("()").replace("::", ".");
    let is_named = |it: &&Definition| {
        let mut rests =
            [name, &dotted].into_iter().filter_map(|end| it.qualified_name.strip_suffix(end));
        rests.any(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    let scopes = [path.to_owned()];
    let mut found = Vec::from_iter(all.iter().filter(is_named).cloned());
    if found.iter().any(|it| it.kind != Kind::Extension) {
        found.retain(|it| it.kind != Kind::Extension);
    } else if found.is_empty() {
        found = project.definitions(name, &scopes, MAX_CANDIDATES)?;
    }
    // A table such as `tool.ruff` may be there only as the start of longer keys.
    if found.is_empty() {
        let start = format!("{dotted}.");
        found.extend(all.iter().filter(|it| it.qualified_name.starts_with(&start)).cloned());
        let top = found.iter().map(|it| it.depth).min();
        found.retain(|it| Some(it.depth) == top);
    }
    by_name(project, query, name, &scopes, found)
}

fn by_name(
    project: &Project,
    query: &Query,
    name: &str,
    scopes: &[String],
    all: Vec<Definition>,
) -> Result<Resolved> {
    if all.is_empty() {
        return unknown(project, query, name, scopes).map(Err);
    }
    let is_constructor =
        |it: &Definition| it.qualified_name.ends_with(&format!("{0}.{0}", it.name));
    let wants_constructor = name.matches(bare(name)).count() > 1;
    let is_lesser =
        |it: &Definition| (it.is_test, it.is_declaration, is_constructor(it) != wants_constructor);
    let least = all.iter().map(is_lesser).min();
    let (meant, others): (Vec<_>, Vec<_>) =
        all.iter().cloned().partition(|it| Some(is_lesser(it)) == least);
    let first = &meant[0];
    if meant.iter().any(|it| (&it.path, &it.qualified_name) != (&first.path, &first.qualified_name))
    {
        let heading = format!("`{name}` has {}", count(all.len(), "definition"));
        return Ok(Err(candidates(query, &heading, &all)));
    }
    let mut target = Target::new(&first.path, Lines::new(project.text(&first.path)?));
    meant.into_iter().for_each(|definition| target.add(definition));
    let elsewhere = others.iter().filter(|it| is_constructor(it) == wants_constructor);
    let elsewhere = list(elsewhere.map(|it| format!("{}:{}", it.path, it.signature_first)), 300);
    if !elsewhere.is_empty() {
        target.notes.push(format!("also declared, or defined in tests: {elsewhere}"));
    }
    Ok(Ok(target))
}

impl Target {
    fn new(path: &str, text: Lines) -> Self {
        Self { path: path.into(), text, pieces: Vec::new(), line: None, notes: Vec::new() }
    }

    /// How to ask the host about its definition. None if it is none that code can refer to.
    pub fn place(&self) -> Option<proagent_sdk::Target> {
        let definition = self.pieces[0].definition.as_ref();
        let definition = definition.filter(|it| !matches!(it.kind, Kind::Test | Kind::Section))?;
        // A line picks one overload, where a name means them all.
        if self.line.is_some() && definition.kind != Kind::Extension {
            return Some(definition.into());
        }
        let name = definition.qualified_name.clone();
        Some(proagent_sdk::Target::Place { path: self.path.clone(), name, line: 0 })
    }

    fn add(&mut self, definition: Definition) {
        if definition.is_guess && self.pieces.is_empty() {
            self.notes.push("this code was not parsed, so where the definition ends is guessed from indentation".into());
        }
        let lines = definition.comment_first..=*definition.lines.end();
        self.pieces.push(Piece { lines, definition: Some(definition) });
    }
}

/// One line for each definition, from which the reader can choose.
fn candidates(query: &Query, heading: &str, all: &[Definition]) -> Retrieval {
    let row = |it: &Definition| {
        let test = if it.is_test { ", in a test" } else { "" };
        let reason = format!("{} ({}{test})", it.qualified_name, range(&it.lines));
        let head = it.signature.lines().next().unwrap_or_default();
        let line = it.signature_first;
        cited(&it.path, line..=line, &head[..head.floor_char_boundary(120)], Fact::RunnerUp)
            .because(reason)
            .with_confidence(0.5)
    };
    let wanted = USUAL_CANDIDATES * widening(query);
    let mut answer = budget(query).fill_whole(all.iter().take(wanted).map(row));
    let listed = answer.snippets.len();
    let at_least = if all.len() == MAX_CANDIDATES as usize { " or more" } else { "" };
    answer
        .warnings
        .push(format!("{heading}{at_least}; choose one as PATH:LINE, or qualify the name"));
    if listed < all.len() {
        let rest: Vec<(&str, usize)> = all[listed..].iter().map(|it| (&*it.path, 1)).collect();
        answer.truncated = true;
        answer.warnings.push(format!("{} more are in {}", rest.len(), places(&rest, 350)));
    }
    answer
}

/// The last piece of a qualified name.
pub fn bare(name: &str) -> &str {
    let name = name.trim().trim_matches('`');
    let name = name.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map_or(name, |it| it.0);
    name.rsplit(['.', ':', '#', '\\', '>']).find(|piece| !piece.is_empty()).unwrap_or(name)
}

/// Says that nothing defines `name`, and what is nearest to it.
fn unknown(project: &Project, query: &Query, name: &str, scopes: &[String]) -> Result<Retrieval> {
    let place = if scopes.is_empty() {
        String::new()
    } else {
        format!(" in {}", list(scopes.to_vec(), 150))
    };
    let heading = format!("no definition of `{}` was found{place}", shortened(name, 100));
    if !scopes.is_empty() && bare(name) != name {
        let outside = project.definitions(name, &[], MAX_CANDIDATES)?;
        if !outside.is_empty() {
            let paths = list(outside.into_iter().map(|it| it.path), 200);
            return Ok(nothing(format!("{heading}; it is defined outside, in {paths}")));
        }
    }
    if bare(name) != name || !scopes.is_empty() {
        let others = project.definitions(bare(name), &[], MAX_CANDIDATES)?;
        if !others.is_empty() {
            let heading = format!(
                "{heading}, but `{}` has {}",
                bare(name),
                count(others.len(), "definition")
            );
            return Ok(candidates(query, &heading, &others));
        }
    }
    let heading = heading + &near_misses(project, name, scopes)?;
    let files = files_holding(project, name, scopes)?;
    if files.is_empty() {
        return Ok(nothing(heading));
    }
    let mut reason = format!("{heading}; it stands in {}", count(files.len(), "file"));
    let unparsed = list(files.into_iter().filter(|it| it.is_guess).map(|it| it.path), 100);
    if !unparsed.is_empty() {
        reason += &format!(", of which these are not parsed and may define it: {unparsed}");
    }
    Ok(ask_instead(reason, Command::References, name))
}

fn files_holding(project: &Project, name: &str, scopes: &[String]) -> Result<Vec<Tally>> {
    let listed_lines = 0;
    let with_mentions = false;
    Ok(project.references(name, scopes, listed_lines, with_mentions)?.files)
}

/// The end of a sentence, which lists the names that are nearest to `name` if any is near.
pub fn near_misses(project: &Project, name: &str, scopes: &[String]) -> Result<String> {
    let near = project.similar_names(name, scopes, MAX_NEAR_NAMES)?;
    Ok(if near.is_empty() {
        String::new()
    } else {
        format!("; the nearest names: {}", list(near, 200))
    })
}
