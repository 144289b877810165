//! A change as the definitions that it touches.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use proagent_sdk::{
    Cut, Definition, Diff, FileDiff, Kind, Lines, Outline, Project, Purpose, RemovedDefinition,
    Result, Status,
};

use super::ranking::may_be_code;
use crate::target::Target;
use crate::words::{count, list};

/// The most changed files that are looked into. The others are only counted.
const MAX_FILES: usize = 150;

#[derive(Default)]
pub struct Change {
    /// Those that were looked into, source first.
    pub files: Vec<ChangedFile>,
    /// Every path that the change touches, old ones included.
    pub paths: Vec<(String, Purpose)>,
    pub removed: Vec<Removed>,
    /// How many files changed. None for targets.
    pub file_count: Option<usize>,
    pub notes: Vec<String>,
}

pub struct ChangedFile {
    pub path: String,
    pub purpose: Purpose,
    pub text: Lines,
    /// `changed`, `added` or `target`.
    pub verb: &'static str,
    /// The changed lines in order. Where lines were only cut, it is a line beside the place.
    pub lines: Vec<u32>,
    pub definitions: Vec<Touched>,
    /// The changed lines that are in no definition, and are no imports.
    pub loose_lines: Vec<u32>,
    /// The lines above the heads of the types that hold the definitions. A method's route may stand there.
    pub class_decorators: Vec<u32>,
}

pub struct Touched {
    pub definition: Definition,
    /// The changed lines that are in it, and in nothing inside it.
    pub lines: Vec<u32>,
    /// Whether all of its lines changed.
    pub is_whole: bool,
    /// Whether it stands inside a definition that changed as a whole, which says enough.
    pub is_implied: bool,
    /// The outermost function around it. What calls that may run it without naming it.
    pub outer: Option<Definition>,
}

pub struct Removed {
    pub path: String,
    pub definition: RemovedDefinition,
}

impl Change {
    pub fn of_targets(project: &Project, targets: Vec<Target>) -> Result<Self> {
        let mut change = Self::default();
        let mut files: Vec<FileDiff> = Vec::new();
        for target in targets {
            let mut file = match files.iter().position(|it| it.path == target.path) {
                Some(at) => files.remove(at),
                None => FileDiff::default(),
            };
            file.path = target.path;
            file.written.extend(target.pieces.into_iter().map(|piece| piece.lines));
            files.push(file);
            change.notes.extend(target.notes);
        }
        change.add_files(project, &files, |_| "target")?;
        Ok(change)
    }

    pub fn of_diff(project: &Project, diff: Diff) -> Result<Self> {
        let mut change = Self { file_count: Some(diff.files.len()), ..Self::default() };
        let verb = |file: &FileDiff| if file.status == Status::Added { "added" } else { "changed" };
        change.add_files(project, &diff.files, verb)?;
        let mut unknown = Vec::new();
        for (file, (_, purpose)) in diff.files.iter().zip(&change.paths) {
            match &file.removed {
                Some(removed) => change.removed.extend(outermost(&file.path, removed)),
                None if *purpose == Purpose::Source && may_be_code(&file.path) => {
                    unknown.push(file.path.clone())
                }
                None => {}
            }
        }
        let earlier = diff.files.iter().zip(&change.paths);
        let earlier = earlier.filter_map(|(file, now)| Some((file.earlier_path.clone()?, now.1)));
        change.paths.extend(Vec::from_iter(earlier));
        change.note_files(&diff.files, unknown);
        change.notes.extend(diff.gaps);
        Ok(change)
    }

    /// The changed definitions that are not in tests.
    pub fn definitions(&self) -> impl Iterator<Item = &Touched> {
        let files = self.files.iter().filter(|file| file.purpose != Purpose::Test);
        files.flat_map(|file| &file.definitions).filter(|it| !it.definition.is_test)
    }

    /// Whether a line is among those that changed.
    pub fn has_line(&self, path: &str, line: u32) -> bool {
        self.files.iter().any(|file| file.path == path && file.lines.binary_search(&line).is_ok())
    }

    fn add_files(
        &mut self,
        project: &Project,
        files: &[FileDiff],
        verb: impl Fn(&FileDiff) -> &'static str,
    ) -> Result<()> {
        let paths = Vec::from_iter(files.iter().map(|it| it.path.clone()));
        let purposes = project.purposes(&paths)?;
        self.paths = paths.into_iter().zip(purposes.iter().copied()).collect();
        let mut edited = Vec::from_iter(files.iter().zip(purposes));
        edited.retain(|(file, _)| !file.written.is_empty() || !file.cuts.is_empty());
        edited.sort_by_key(|(_, purpose)| *purpose);
        if edited.len() > MAX_FILES {
            self.notes.push(format!(
                "only {MAX_FILES} of the {} edited files were looked into; give a scope for the others",
                edited.len()
            ));
            edited.truncate(MAX_FILES);
        }
        let has_code =
            |purpose| matches!(purpose, Purpose::Source | Purpose::Test | Purpose::Example);
        let code = edited.iter().filter(|it| has_code(it.1)).map(|it| it.0.path.clone());
        let mut outlines = project.outlines(&Vec::from_iter(code))?.into_iter();
        let mut unparsed = Vec::new();
        for (file, purpose) in edited {
            let outline = if has_code(purpose) { outlines.next() } else { None };
            if outline.as_ref().is_some_and(|it| it.language.is_none()) && may_be_code(&file.path) {
                unparsed.push(file.path.clone());
            }
            let Ok(text) = project.text(&file.path) else { continue };
            let mut changed = ChangedFile::new(file, purpose, Lines::new(text), verb(file));
            changed.assign(file, outline.unwrap_or_default());
            self.files.push(changed);
        }
        if !unparsed.is_empty() {
            let paths = list(unparsed, 120);
            self.notes.push(format!("not parsed, so their definitions are guessed: {paths}"));
        }
        Ok(())
    }

    /// Says what no line of the working tree can show.
    fn note_files(&mut self, files: &[FileDiff], removals_unknown: Vec<String>) {
        let gone = files.iter().filter(|it| it.status == Status::Removed).map(|it| it.path.clone());
        let renamed = files
            .iter()
            .filter_map(|it| Some(format!("{} to {}", it.earlier_path.as_ref()?, it.path)));
        let is_empty = |it: &&FileDiff| it.status == Status::Added && it.written.is_empty();
        let empty = files.iter().filter(is_empty).filter(|it| it.problem.is_none());
        let lists = [
            ("removed files", list(gone, 200)),
            ("renamed", list(renamed, 200)),
            ("added, and empty", list(empty.map(|it| it.path.clone()), 100)),
            ("whether definitions were removed is not known for", list(removals_unknown, 120)),
        ];
        for (heading, items) in lists.into_iter().filter(|it| !it.1.is_empty()) {
            self.notes.push(format!("{heading}: {items}"));
        }
        for problem in BTreeSet::from_iter(files.iter().filter_map(|it| it.problem.as_ref())) {
            let having = files.iter().filter(|it| it.problem.as_ref() == Some(problem));
            let paths = Vec::from_iter(having.map(|it| it.path.clone()));
            self.notes.push(match &paths[..] {
                [only] => format!("{only} {problem}"),
                _ => format!(
                    "each of {} {problem}: {}",
                    count(paths.len(), "file"),
                    list(paths, 120)
                ),
            });
        }
    }
}

/// The removed definitions, without the members of those that went as a whole.
fn outermost(path: &str, removed: &[RemovedDefinition]) -> Vec<Removed> {
    let names = BTreeSet::from_iter(removed.iter().map(|it| &*it.qualified_name));
    let is_outermost = |it: &&RemovedDefinition| {
        it.qualified_name.rsplit_once('.').is_none_or(|(owner, _)| !names.contains(owner))
    };
    let kept = removed.iter().filter(is_outermost).filter(|it| it.kind != Kind::Module);
    kept.map(|it| Removed { path: path.into(), definition: it.clone() }).collect()
}

impl ChangedFile {
    fn new(file: &FileDiff, purpose: Purpose, text: Lines, verb: &'static str) -> Self {
        let (lines, definitions, loose_lines, class_decorators) = Default::default();
        Self {
            path: file.path.clone(),
            purpose,
            text,
            verb,
            lines,
            definitions,
            loose_lines,
            class_decorators,
        }
    }

    /// Gives each changed line to the innermost definition that holds it.
    fn assign(&mut self, file: &FileDiff, outline: Outline) {
        let last = self.text.count().max(1);
        let definitions = outline.definitions;
        let mut holders = vec![None; last as usize + 1];
        for (at, it) in definitions.iter().enumerate().filter(|(_, it)| it.kind != Kind::Module) {
            let lines = it.comment_first as usize..=*it.lines.end() as usize;
            holders.get_mut(lines).unwrap_or_default().fill(Some(at));
        }
        let written = BTreeSet::from_iter(file.written.iter().cloned().flatten());
        let is_filled = |line: &u32| *line <= last && !self.text.line(*line).trim().is_empty();
        let mut changed: BTreeSet<(u32, Option<usize>)> = written
            .iter()
            .copied()
            .filter(is_filled)
            .map(|it| (it, holders[it as usize]))
            .collect();
        changed.extend(file.cuts.iter().map(|cut| place_of(cut, &definitions, last)));
        if changed.is_empty() {
            changed.extend(written.first().map(|line| (*line.min(&last), None)));
        }

        let imports =
            outline.imports.iter().map(|it| it.line..it.line + it.statement.lines().count() as u32);
        let imports = BTreeSet::from_iter(imports.flatten());
        let mut lines_of = vec![Vec::new(); definitions.len()];
        for (line, holder) in changed {
            self.lines.push(line);
            match holder {
                Some(at) => lines_of[at].push(line),
                None if written.contains(&line) && !imports.contains(&line) => {
                    self.loose_lines.push(line)
                }
                None => {}
            }
        }
        let types = definitions.iter().filter(|it| is_type(it.kind));
        let types = Vec::from_iter(types.map(|it| (it.lines.clone(), it.signature_first)));
        let mut whole: Option<RangeInclusive<u32>> = None;
        let mut function: Option<Definition> = None;
        for (definition, lines) in definitions.into_iter().zip(lines_of) {
            function.take_if(|it| it.depth >= definition.depth);
            let outer = function.clone().filter(|_| !lines.is_empty());
            if function.is_none() && matches!(definition.kind, Kind::Function | Kind::Method) {
                function = Some(definition.clone());
            }
            let is_implied = whole.as_ref().is_some_and(|it| it.contains(definition.lines.end()));
            // A type changes with its members, which say more. Only its own text counts for it.
            let is_written = lines.iter().any(|line| written.contains(line));
            let lost_members =
                !is_written && is_type(definition.kind) && has_lost_member(file, &definition);
            if lines.is_empty() || lost_members {
                continue;
            }
            let is_whole =
                definition.lines.clone().filter(is_filled).all(|it| written.contains(&it));
            if is_whole && !is_implied {
                whole = Some(definition.lines.clone());
            }
            self.definitions.push(Touched { definition, lines, is_whole, is_implied, outer });
        }
        for (lines, head) in types {
            if self.definitions.iter().any(|it| lines.contains(it.definition.lines.start())) {
                self.class_decorators.extend(*lines.start()..head);
            }
        }
    }
}

/// The line beside a cut, and the position of the definition that it was cut from.
fn place_of(cut: &Cut, definitions: &[Definition], last: u32) -> (u32, Option<usize>) {
    let nearest = |it: &Definition| cut.after.clamp(*it.lines.start(), *it.lines.end());
    let named = (0..definitions.len()).filter(|&at| {
        definitions[at].kind != Kind::Module
            && Some(&definitions[at].qualified_name) == cut.holder.as_ref()
    });
    if let Some(at) = named.min_by_key(|&at| nearest(&definitions[at]).abs_diff(cut.after)) {
        return (nearest(&definitions[at]), Some(at));
    }
    let surrounds = |it: &Definition| {
        it.kind != Kind::Module && *it.lines.start() <= cut.after && cut.after < *it.lines.end()
    };
    (cut.after.clamp(1, last), definitions.iter().rposition(surrounds))
}

fn has_lost_member(file: &FileDiff, owner: &Definition) -> bool {
    let mut owners =
        file.removed.iter().flatten().filter_map(|it| it.qualified_name.rsplit_once('.'));
    owners.any(|(name, _)| name == owner.qualified_name)
}

pub fn is_type(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Class | Kind::Interface | Kind::Struct | Kind::Enum | Kind::Type | Kind::Extension
    )
}
