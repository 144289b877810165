//! What `tsconfig.json` and `jsconfig.json` say of where modules are.

use std::rc::Rc;

use proagent_view::join;

use super::MAX_NAME_BYTES;
use super::aliases::{Aliases, strings_in};
use super::files::Files;
use super::memo::Memo;
use super::npm::{Packages, split_name};
use crate::paths::{follow, parent};

const NAMES: [&str; 4] =
    ["tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json"];

/// The most `extends` that are followed from one file. This also ends a cycle.
const MAX_EXTENDS: usize = 8;

/// A file's options. Its folders are spelled from the project's root.
#[derive(Clone, Default)]
pub struct Options {
    base_url: Option<String>,
    /// `paths`, and the folder of the file that gives it.
    paths: Option<(Rc<Aliases>, String)>,
    pub root_dir: Option<String>,
    pub out_dir: Option<String>,
}

impl Options {
    /// The paths that `name` may stand for, likeliest first.
    pub fn expand(&self, name: &str) -> Vec<String> {
        let mut expanded = Vec::new();
        if let Some((aliases, folder)) = &self.paths {
            let base = self.base_url.as_ref().unwrap_or(folder);
            expanded.extend(aliases.targets(name).iter().filter_map(|it| follow(base, it)));
        }
        expanded.extend(self.base_url.as_ref().and_then(|base| follow(base, name)));
        expanded
    }

    fn inherit(&mut self, extended: &Self) {
        let extended = extended.clone();
        self.base_url = self.base_url.take().or(extended.base_url);
        self.paths = self.paths.take().or(extended.paths);
        self.root_dir = self.root_dir.take().or(extended.root_dir);
        self.out_dir = self.out_dir.take().or(extended.out_dir);
    }
}

/// What one file says itself.
struct Config {
    options: Options,
    extends: Vec<String>,
    references: Vec<String>,
}

#[derive(Default)]
pub struct Configs {
    by_path: Memo<Config>,
    by_folder: Memo<Vec<Options>>,
}

impl Configs {
    /// The options of each configuration in `folder`, with those that it refers to there.
    pub fn in_folder(&self, files: &Files, packages: &Packages, folder: &str) -> Rc<Vec<Options>> {
        self.by_folder.get(folder, || {
            let mut paths = Vec::new();
            for path in NAMES.iter().map(|name| join(folder, name)).filter(|it| files.has(it)) {
                let config = self.config(files, packages, &path);
                paths.push(path);
                // One in another folder applies to that folder, and is found from there.
                paths.extend(config.references.iter().filter(|it| parent(it) == folder).cloned());
            }
            paths.iter().map(|path| self.with_inherited(files, packages, path)).collect()
        })
    }

    fn with_inherited(&self, files: &Files, packages: &Packages, path: &str) -> Options {
        let (mut options, mut waiting) = (Options::default(), vec![path.to_owned()]);
        for _ in 0..=MAX_EXTENDS {
            // Of several extended files, the last one wins.
            let Some(next) = waiting.pop() else { break };
            let config = self.config(files, packages, &next);
            options.inherit(&config.options);
            waiting.extend(config.extends.iter().cloned());
        }
        if !waiting.is_empty() {
            files.report(path, format!("only {MAX_EXTENDS} `extends` were followed from `{path}`"));
        }
        options
    }

    fn config(&self, files: &Files, packages: &Packages, path: &str) -> Rc<Config> {
        self.by_path.get(path, || Config::read(files, packages, path))
    }
}

impl Config {
    fn read(files: &Files, packages: &Packages, path: &str) -> Self {
        let (json, folder) = (files.json(path), parent(path));
        let from_here = |relative: &str| {
            if relative.len() > MAX_NAME_BYTES {
                files.report(path, format!("a path in `{path}` was not followed: too long"));
                return None;
            }
            follow(folder, relative)
        };
        let file_at = |stem: String| files.with_ending(&stem, &["", ".json", "/tsconfig.json"]);
        let extended = |written: &str| {
            if written.starts_with('.') {
                return file_at(from_here(written)?);
            }
            let (name, inner) = split_name(written);
            file_at(follow(&packages.named(files, path, name)?.folder, inner)?)
        };
        let references = json["references"].as_array().into_iter().flatten();
        let references = references.filter_map(|it| file_at(from_here(it["path"].as_str()?)?));
        let options = &json["compilerOptions"];
        let folder_option = |key: &str| from_here(options[key].as_str()?);
        let paths = options.get("paths").map(|table| Aliases::read(files, path, table));
        Self {
            options: Options {
                base_url: folder_option("baseUrl"),
                paths: paths.map(|aliases| (Rc::new(aliases), folder.into())),
                root_dir: folder_option("rootDir"),
                out_dir: folder_option("outDir"),
            },
            extends: strings_in(&json["extends"]).into_iter().filter_map(extended).collect(),
            references: references.collect(),
        }
    }
}
