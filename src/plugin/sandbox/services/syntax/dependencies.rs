//! The functions of the `syntax` service that link whole files.

use proagent_base::text::one_line;
use proagent_code::Clock;
use proagent_code::syntax::dependencies::{Dependency, FileDependencies, Finder, Users, users};
use proagent_code::syntax::modules::Module;
use proagent_view::MAX_PATH_BYTES;

use super::super::{Call, bounded, cannot_search, size_of_strings};
use super::SyntaxService;
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::syntax;

/// One call takes this many files. They share what is read of manifests, so it is a large number.
const MAX_FILES: usize = 4096;

impl Call<'_, SyntaxService> {
    pub(super) fn find_dependencies(
        &mut self,
        paths: &[String],
        by_name: bool,
    ) -> Result<Vec<syntax::FileDependencies>, String> {
        self.service.has_asked = true;
        self.list_files();
        if by_name {
            self.use_index(&[])?;
        }
        let RunContext { snapshot, deadline, .. } = self.context;
        let finder = Finder::new(snapshot, &**deadline);
        let (paths, mut found) = (&paths[..paths.len().min(MAX_FILES)], Vec::new());
        while found.len() < paths.len() && (found.is_empty() || !deadline.is_up()) {
            let rest = &paths[found.len()..];
            let (sources, problems) = self.read_batch(rest);
            let mut files = finder.of(sources, by_name).into_iter();
            found.extend(rest.iter().zip(problems).map(|(path, problem)| match problem {
                None => files.next().expect("each was parsed"),
                problem => {
                    let path = one_line(path, MAX_PATH_BYTES);
                    FileDependencies { path, problem, ..FileDependencies::default() }
                }
            }));
        }
        bounded(found.into_iter().map(|file| Ok(to_wire(file))), |file| {
            let each = file.dependencies.iter().flat_map(|it| it.names.iter().chain([&it.path]));
            size_of_strings(each.chain(&file.manifest_problems).chain([&file.path]))
        })
    }

    pub(super) fn find_users(&mut self, paths: &[String]) -> Result<syntax::UserList, String> {
        self.service.has_asked = true;
        self.use_index(&[])?;
        let RunContext { snapshot, deadline, .. } = self.context;
        let real =
            Vec::from_iter(paths.iter().filter_map(|it| Some(snapshot.view.find(it).ok()?.path)));
        let real = Vec::from_iter(real.iter().map(String::as_str));
        let Users { files, mut problems } =
            users(snapshot, &real, &**deadline).map_err(cannot_search)?;
        if real.len() < paths.len() {
            problems.push("includes a file that cannot be read".into());
        }
        let all = files.len();
        let files = files
            .into_iter()
            .map(|it| Ok(syntax::User { path: it.path, line: it.line, names: it.names }));
        let files = bounded(files, |it| size_of_strings(it.names.iter().chain([&it.path])))?;
        if files.len() < all {
            problems.push("has too many users to list them all".into());
        }
        Ok(syntax::UserList { files, problems })
    }
}

fn to_wire(file: FileDependencies) -> syntax::FileDependencies {
    let dependency = |Dependency { on, line, is_declaration, names }| {
        let (path, is_folder) = match on {
            Module::File(path) => (path, false),
            Module::Folder(path) => (path, true),
            Module::Outside => return None,
        };
        Some(syntax::Dependency { path, is_folder, line, is_declaration, names })
    };
    syntax::FileDependencies {
        path: file.path,
        is_parsed: file.is_parsed,
        problem: file.problem,
        manifest_problems: file.manifest_problems,
        dependencies: file.dependencies.into_iter().filter_map(dependency).collect(),
    }
}
