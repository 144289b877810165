//! Looks files and folders up in the view's listing, and reads manifests.
//!
//! Many languages import from search paths that only the build knows. Whatever those are, the
//! import is the end of the path that it means, so paths can also be found by their ends.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use proagent_view::{ListedFile, View, join};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Ecosystem, Module};
use crate::paths::{ancestors, file_name, parent, shared_names};
use crate::search::FileKind;

pub struct Files<'a> {
    view: &'a View,
    by_name: OnceCell<FxHashMap<&'a str, Vec<&'a str>>>,
    /// One source file for each folder and ecosystem, by the last word of the folder's name.
    by_folder_word: OnceCell<FxHashMap<&'a str, Vec<&'a str>>>,
    /// Each after the path of its manifest.
    problems: RefCell<BTreeSet<(String, String)>>,
}

impl<'a> Files<'a> {
    pub fn new(view: &'a View) -> Self {
        let (by_name, by_folder_word, problems) = Default::default();
        Self { view, by_name, by_folder_word, problems }
    }

    pub fn has(&self, path: &str) -> bool {
        self.view.listing().position(path).is_some()
    }

    pub fn is_folder(&self, path: &str) -> bool {
        !self.starting_with(&join(path, "")).is_empty()
    }

    /// Whether there is source of this ecosystem anywhere below `folder`.
    pub fn holds(&self, folder: &str, ecosystem: Ecosystem) -> bool {
        let below = self.starting_with(&join(folder, ""));
        below.iter().any(|file| Ecosystem::of(&file.path) == Some(ecosystem))
    }

    pub fn directly_in(&self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = join(folder, "");
        let below = self.starting_with(&prefix).iter().map(|file| &*file.path);
        below.filter(move |path| !path[prefix.len()..].contains('/'))
    }

    /// The file that is `stem` and the earliest of `endings`.
    pub fn with_ending(&self, stem: &str, endings: &[&str]) -> Option<String> {
        // Most stems begin no path at all, and one search shows that.
        self.starting_with(stem).first()?;
        endings.iter().map(|ending| [stem, ending].concat()).find(|path| self.has(path))
    }

    /// The files called `name` in the folders above `from`, nearest first.
    pub fn above(&self, from: &str, name: &str) -> impl Iterator<Item = String> {
        ancestors(parent(from)).map(move |folder| join(folder, name)).filter(|path| self.has(path))
    }

    /// Every file called `name`, in path order.
    pub fn named(&self, name: &str) -> &[&'a str] {
        let index = self.by_name.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for file in &self.view.listing().files {
                index.entry(file_name(&file.path)).or_default().push(&*file.path);
            }
            index
        });
        index.get(name).map_or(&[], Vec::as_slice)
    }

    /// Of the files whose paths end with the names in `end`, those nearest to `from`.
    pub fn files_ending(&self, end: &str, from: &str) -> Vec<Module> {
        let fitting = self.named(file_name(end)).iter().filter(|path| ends_with(path, end));
        nearest(fitting.copied(), from).map(|path| Module::File(path.into())).collect()
    }

    /// The same for the folders that hold files of `from`'s ecosystem. A dot in a folder's name
    /// counts as a slash, since `Shop.Billing/Tax` holds the namespace `Shop.Billing.Tax`.
    pub fn folders_ending(&self, end: &str, from: &str) -> Vec<Module> {
        let index = self.by_folder_word.get_or_init(|| {
            let (mut index, mut seen) = (FxHashMap::<_, Vec<_>>::default(), BTreeSet::new());
            for file in &self.view.listing().files {
                let folder = parent(&file.path);
                if Ecosystem::of(&file.path).is_some_and(|it| seen.insert((folder, it))) {
                    let word = folder.rsplit(['/', '.']).next().unwrap_or(folder);
                    index.entry(word).or_default().push(&*file.path);
                }
            }
            index
        });
        let fitting = index.get(file_name(end)).into_iter().flatten().filter(|path| {
            Ecosystem::of(path) == Ecosystem::of(from)
                && ends_with(&parent(path).replace('.', "/"), end)
        });
        nearest(fitting.copied(), from).map(|path| Module::Folder(parent(path).into())).collect()
    }

    /// A file's text, which is empty if it cannot be read.
    pub fn text(&self, path: &str) -> String {
        self.view.text(self.view.find(path)).unwrap_or_else(|error| {
            self.report(path, format!("`{path}` was not analysed: {error}"));
            String::new()
        })
    }

    /// A manifest in JSON, which may have comments. It is null if it cannot be used.
    pub fn json(&self, path: &str) -> Value {
        let text = self.text(path);
        let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default());
        let problem = match parsed.map(|it| it.value.map_or(Value::Null, Value::from)) {
            Ok(value @ (Value::Object(_) | Value::Null)) => return value,
            Ok(_) => "it is not a JSON object".into(),
            Err(error) => format!("it is not valid JSON: {error}"),
        };
        self.report(path, format!("`{path}` was not analysed: {problem}"));
        Value::Null
    }

    /// Notes a problem with a manifest. An extended file is often generated and so absent, and a
    /// test's sample is often broken on purpose, so those are let pass.
    pub fn report(&self, manifest: &str, problem: String) {
        if self.has(manifest) && !is_sample(manifest) {
            self.problems.borrow_mut().insert((manifest.into(), problem));
        }
    }

    pub fn problems(&self) -> Vec<(String, String)> {
        self.problems.borrow().iter().cloned().collect()
    }

    fn starting_with(&self, prefix: &str) -> &'a [ListedFile] {
        self.view.listing().starting_with(prefix)
    }
}

/// The paths that share the most folders with `from`. Source does not import tests, so for source
/// those come last.
pub fn nearest<'a>(
    paths: impl Iterator<Item = &'a str>,
    from: &str,
) -> impl Iterator<Item = &'a str> {
    let mut paths: Vec<&str> = paths.collect();
    if paths.len() > 1 {
        let is_from_test = is_test(from);
        let rank = |path: &str| (is_from_test || !is_test(path), shared_names(path, from));
        let best = paths.iter().map(|path| rank(path)).max();
        paths.retain(|path| Some(rank(path)) == best);
    }
    paths.into_iter()
}

pub fn is_test(path: &str) -> bool {
    FileKind::of(path, "") == FileKind::Test
}

/// Whether a path is among a test's samples, which often borrow the names of real packages.
pub fn is_sample(path: &str) -> bool {
    path.split('/').any(|name| matches!(name, "fixtures" | "__fixtures__" | "testdata"))
}

/// A relative path without the `./` and `../` that it starts with.
pub fn without_dots(mut path: &str) -> &str {
    while let Some(rest) = path.strip_prefix("../").or(path.strip_prefix("./")) {
        path = rest;
    }
    path
}

/// Whether the last names of `path` are those of `end`.
fn ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}
