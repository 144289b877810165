//! The `syntax` service: the definitions, references and imports in the visible files.

mod dependencies;
mod relations;
mod wire;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use proagent_base::text::{count, one_line};
use proagent_code::Clock;
use proagent_code::syntax::relations::{Relations, Target, Wish};
use proagent_code::syntax::{Name, Source};
use proagent_view::{MAX_PATH_BYTES, Scopes};
use wasmtime::component::Linker;
pub use wire::{kind as kind_to_wire, kind_from_wire};

use super::facts::role_from_wire;
use super::{
    Call, ChangeLog, Guest, HasCall, MAX_FOUND, MAX_REPLY_BYTES, Served, Service, bounded,
    cannot_search, size_of_strings,
};
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::syntax;

const MAX_NAME_BYTES: usize = 1000;
const MAX_DEFINITIONS: u32 = 1000;
const MAX_LINES: usize = 10_000;
const MAX_TARGETS: usize = 256;
const MAX_REFERENCES: u32 = 100_000;

/// One call outlines files until there are this many, or they hold this much text.
const MAX_OUTLINES: usize = 256;
const MAX_OUTLINED_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct SyntaxService {
    /// Any file may define or use a name, so a guest that has asked has read them all.
    pub has_asked: bool,
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    syntax::add_to_linker::<_, HasCall<SyntaxService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.syntax)
    })
}

impl Service for SyntaxService {
    /// A change of languages drops the instance earlier, since they are part of its key.
    fn try_reuse(&mut self, _: &RunContext, _: &RunContext, changes: &ChangeLog) -> bool {
        !(self.has_asked && changes.touches_files_in(&Scopes::default()))
    }
}

fn checked_name(name: &str) -> Result<Name, String> {
    if name.len() > MAX_NAME_BYTES || name.trim().contains('\n') {
        return Err(format!("a name is one line of at most {MAX_NAME_BYTES} bytes"));
    }
    Ok(Name::parse(name))
}

/// The first target, and each further one until enough has been done for one call.
fn while_time_allows<'a>(
    targets: &'a [Target],
    relations: &Relations,
) -> impl Iterator<Item = &'a Target> {
    let all = targets.iter().enumerate();
    all.take_while(|(done, _)| *done == 0 || !relations.is_spent()).map(|(_, target)| target)
}

impl Call<'_, SyntaxService> {
    fn begin(&mut self, name: &str, scopes: &[String]) -> Result<(Name, Scopes), String> {
        let name = checked_name(name)?;
        self.service.has_asked = true;
        Ok((name, self.use_index(scopes)?))
    }

    fn begin_with(
        &mut self,
        targets: Vec<syntax::Target>,
        scopes: &[String],
    ) -> Result<(Vec<Target>, Scopes), String> {
        let view = &self.context.snapshot.view;
        let from_wire = |target| match target {
            syntax::Target::Name(name) => Ok(Target::Name(checked_name(&name)?)),
            syntax::Target::Place(syntax::Place { path, name, line }) => {
                if path.len() > MAX_PATH_BYTES {
                    return Err(format!("a path has at most {MAX_PATH_BYTES} bytes"));
                }
                let path = view.find(&path).map_or(path, |found| found.path);
                Ok(Target::Place { path, name: checked_name(&name)?, line })
            }
        };
        let targets =
            targets.into_iter().take(MAX_TARGETS).map(from_wire).collect::<Result<_, String>>()?;
        self.service.has_asked = true;
        Ok((targets, self.use_index(scopes)?))
    }

    /// Reads the first of `paths`, as many as are parsed at once. Each of those has a place in the
    /// second list, with a problem if it is not in the first.
    fn read_batch(&self, paths: &[String]) -> (Vec<Source>, Vec<Option<String>>) {
        let (mut sources, mut problems, mut bytes) = (Vec::new(), Vec::new(), 0);
        for path in paths.iter().take(MAX_OUTLINES) {
            match self.read(path) {
                Ok((path, text)) => {
                    bytes += text.len();
                    sources.push((path, text));
                    problems.push(None);
                }
                Err(problem) => problems.push(Some(problem)),
            }
            if bytes > MAX_OUTLINED_BYTES {
                break;
            }
        }
        (sources, problems)
    }

    /// An error completes a sentence that begins with the path.
    fn read(&self, path: &str) -> Result<Source, String> {
        let view = &self.context.snapshot.view;
        let found = (path.len() <= MAX_PATH_BYTES).then(|| view.find(path).ok()).flatten();
        let found = found.ok_or("cannot be read: not found")?;
        let path = found.path.clone();
        if let Some(text) = self.context.snapshot.search.text(&path) {
            return Ok((path, text));
        }
        view.text(Ok(found)).map(|text| (path, text)).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => "cannot be read: not found".into(),
            _ => format!("cannot be read: {error}"),
        })
    }
}

impl syntax::Host for Call<'_, SyntaxService> {
    fn outlines(&mut self, paths: Vec<String>) -> Served<Vec<syntax::Outline>> {
        self.serve(|call| {
            call.service.has_asked = true;
            let (sources, problems) = call.read_batch(&paths);
            let RunContext { snapshot, deadline, .. } = call.context;
            let mut files = snapshot.syntax.parse(sources, &**deadline).into_iter();
            let outlines = paths.iter().zip(problems).map(|(path, problem)| {
                Ok(match problem {
                    Some(problem) => wire::unread_outline(one_line(path, MAX_PATH_BYTES), problem),
                    None => wire::outline(&files.next().expect("each was parsed"), MAX_REPLY_BYTES),
                })
            });
            bounded(outlines, wire::size_of_outline)
        })
    }

    fn definitions(
        &mut self,
        name: String,
        scopes: Vec<String>,
        limit: u32,
    ) -> Served<Vec<syntax::Definition>> {
        self.serve(|call| {
            let (name, scopes) = call.begin(&name, &scopes)?;
            let RunContext { snapshot, deadline, .. } = call.context;
            let found = proagent_code::syntax::definitions(snapshot, &name, &scopes, &**deadline);
            let found = found.map_err(cannot_search)?;
            if found.unparsed_files > 0 {
                let files = count(found.unparsed_files, "more file");
                let warning =
                    format!("not parsed: {files} that may define the name too; give a scope");
                call.report.warnings.insert(warning);
            }
            let kept = found.found.into_iter().take(limit.min(MAX_DEFINITIONS) as usize);
            Ok(kept.map(|(path, definition)| wire::definition(path, definition)).collect())
        })
    }

    fn definitions_at(&mut self, lines: Vec<(String, u32)>) -> Served<Vec<syntax::Definition>> {
        self.serve(|call| {
            call.service.has_asked = true;
            let mut by_file = IndexMap::<&str, Vec<u32>>::new();
            lines.iter().for_each(|(path, line)| by_file.entry(path).or_default().push(*line));
            if lines.len() > MAX_LINES || by_file.len() > MAX_OUTLINES {
                return Err(format!("give at most {MAX_LINES} lines, in {MAX_OUTLINES} files"));
            }
            let RunContext { snapshot, deadline, .. } = call.context;
            let (mut sources, mut wanted) = (Vec::new(), IndexMap::<String, Vec<u32>>::new());
            for (path, numbers) in by_file.into_iter().take_while(|_| !deadline.is_up()) {
                let Ok((path, text)) = call.read(path) else { continue };
                sources.extend((!wanted.contains_key(&path)).then(|| (path.clone(), text)));
                wanted.entry(path).or_default().extend(numbers);
            }
            let mut files = snapshot.syntax.parse_skeletons(sources, &**deadline);
            files.sort_by_key(|file| wanted.get_index_of(&file.path));
            let found = files.iter().flat_map(|file| {
                let all = file.definitions_at(&wanted[&file.path]).into_iter();
                all.map(|definition| wire::definition(file.path.clone(), definition))
            });
            Ok(found.take(MAX_LINES).collect())
        })
    }

    fn dependencies(
        &mut self,
        paths: Vec<String>,
        by_name: bool,
    ) -> Served<Vec<syntax::FileDependencies>> {
        self.serve(|call| call.find_dependencies(&paths, by_name))
    }

    fn users(&mut self, paths: Vec<String>) -> Served<syntax::UserList> {
        self.serve(|call| call.find_users(&paths))
    }

    fn defining_files(&mut self, name: String, scopes: Vec<String>) -> Served<Vec<String>> {
        self.serve(|call| {
            let (name, scopes) = call.begin(&name, &scopes)?;
            let files = call.context.snapshot.search.definers(&[&name.bare], |_| true);
            let files = files.map_err(cannot_search)?.into_iter().flatten();
            let paths = files.filter(|path| scopes.contains(path));
            bounded(paths.map(Ok), |path| size_of_strings([path]))
        })
    }

    fn similar_names(
        &mut self,
        name: String,
        scopes: Vec<String>,
        limit: u32,
    ) -> Served<Vec<String>> {
        self.serve(|call| {
            let (name, scopes) = call.begin(&name, &scopes)?;
            let names = call.context.snapshot.search.similar_names(&name.bare, &scopes);
            Ok(names
                .map_err(cannot_search)?
                .into_iter()
                .take(limit.min(MAX_FOUND) as usize)
                .collect())
        })
    }

    fn references(
        &mut self,
        name: String,
        scopes: Vec<String>,
        limit: u32,
        with_mentions: bool,
    ) -> Served<syntax::Usage> {
        self.serve(|call| {
            let (name, scopes) = call.begin(&name, &scopes)?;
            let RunContext { snapshot, deadline, .. } = call.context;
            let limit = limit.min(MAX_REFERENCES) as usize;
            let (references, files) = proagent_code::syntax::references(
                snapshot,
                name,
                &scopes,
                limit,
                with_mentions,
                &**deadline,
            )
            .map_err(cannot_search)?;
            let references = references.into_iter().map(|it| Ok(wire::reference(it)));
            Ok(syntax::Usage {
                references: bounded(references, |it| {
                    size_of_strings([&it.path, &it.text].into_iter().chain(&it.holder))
                })?,
                files: files.into_iter().map(wire::tally).collect(),
            })
        })
    }

    fn links(
        &mut self,
        targets: Vec<syntax::Target>,
        scopes: Vec<String>,
        roles: Vec<syntax::LinkRole>,
        limit: u32,
    ) -> Served<Vec<syntax::Linkage>> {
        self.serve(|call| {
            let (targets, scopes) = call.begin_with(targets, &scopes)?;
            let RunContext { snapshot, deadline, .. } = call.context;
            let relations = Relations::new(snapshot, &**deadline);
            let roles = Vec::from_iter(BTreeSet::from_iter(roles.into_iter().map(role_from_wire)));
            let limit = limit.min(MAX_REFERENCES) as usize;
            let wish = Wish { scopes: &scopes, roles: &roles, limit, is_literal: false };
            let answer =
                |target| relations::linkage(relations.links(target, &wish).map_err(cannot_search)?);
            bounded(while_time_allows(&targets, &relations).map(answer), relations::size_of_linkage)
        })
    }

    fn callees(&mut self, targets: Vec<syntax::Target>) -> Served<Vec<syntax::Calls>> {
        self.serve(|call| {
            let (targets, _) = call.begin_with(targets, &[])?;
            let RunContext { snapshot, deadline, .. } = call.context;
            let relations = Relations::new(snapshot, &**deadline);
            let answer =
                |target| relations.callees(target).map(relations::calls).map_err(cannot_search);
            bounded(while_time_allows(&targets, &relations).map(answer), relations::size_of_calls)
        })
    }

    fn implementations(
        &mut self,
        target: syntax::Target,
        scopes: Vec<String>,
    ) -> Served<syntax::Subtypes> {
        self.serve(|call| {
            let (targets, scopes) = call.begin_with(vec![target], &scopes)?;
            let RunContext { snapshot, deadline, .. } = call.context;
            let found = Relations::new(snapshot, &**deadline).implementations(&targets[0], &scopes);
            relations::subtypes(found.map_err(cannot_search)?)
        })
    }

    fn landmarks(&mut self, scopes: Vec<String>, limit: u32) -> Served<Vec<syntax::Landmark>> {
        self.serve(|call| {
            call.service.has_asked = true;
            let scopes = call.use_index(&scopes)?;
            let RunContext { snapshot, deadline, .. } = call.context;
            let limit = limit.min(MAX_FOUND) as usize;
            let found = proagent_code::syntax::landmarks(snapshot, &scopes, limit, &**deadline);
            let to_wire = |(path, definition, users)| syntax::Landmark {
                definition: wire::definition(path, definition),
                users: users as u32,
            };
            Ok(found.map_err(cannot_search)?.into_iter().map(to_wire).collect())
        })
    }
}
