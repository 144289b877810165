//! Decides whether a line means a given definition by its name, by each language's rules of what a
//! file can see.

use std::collections::HashMap;
use std::rc::Rc;

use proagent_sdk::{Project, Reference, Role};

use super::names::Name;
use crate::imports::{Imported, Link};
use crate::language::Language;
use crate::paths;
use crate::tree::{FileId, Tree};

pub struct Sight<'a> {
    project: &'a Project,
    tree: &'a Tree,
    links: &'a [Link],
    heads: HashMap<String, Rc<Head>>,
}

/// The lines of a file that say what it can see.
#[derive(Default)]
struct Head {
    /// Its package or namespace, which is empty if it names none.
    package: String,
    /// The lines that may be imports, without their indentation.
    imports: Vec<String>,
}

impl<'a> Sight<'a> {
    pub fn new(project: &'a Project, tree: &'a Tree, links: &'a [Link]) -> Self {
        Self { project, tree, links, heads: HashMap::new() }
    }

    /// Whether a line of `file` means `name`, and not its namesake in one of the `rivals`.
    pub fn means(
        &mut self,
        name: &Name,
        line: &Reference,
        file: FileId,
        rivals: &[String],
    ) -> bool {
        if !name.language.may_stand_in(&line.path) {
            return false;
        }
        match name.language {
            Language::Go => self.sees_in_go(name, line, file, rivals),
            Language::Jvm => self.sees_in_package(name, line, '.', rivals),
            Language::Php => self.sees_in_package(name, line, '\\', rivals),
            language if language.imports_all_it_uses() => {
                !rivals.contains(&line.path)
                    && self
                        .imported_folders(file)
                        .any(|folder| paths::is_within(&name.path, folder))
            }
            _ => is_written_like(name, line) && is_nearest(self.tree, name, line, rivals),
        }
    }

    /// In Go a name is bare within its package, and follows the package's name elsewhere.
    fn sees_in_go(
        &mut self,
        name: &Name,
        line: &Reference,
        file: FileId,
        rivals: &[String],
    ) -> bool {
        let folder = paths::parent(&name.path);
        let is_importer = self.imported_folders(file).any(|it| it == folder);
        let is_beside = paths::parent(&line.path) == folder;
        if !is_importer && !is_beside {
            return false;
        }
        let mut qualifiers = before(&name.text, &line.text).map(|it| qualifier(it, "."));
        if name.is_member {
            // Any type may have a `Close`, so such a method counts only near its own type.
            let is_distinct = rivals.is_empty() && !name.is_plain();
            return (is_distinct || is_beside && line.role == Role::Call)
                && qualifiers.any(|it| it.is_some());
        }
        if !is_importer {
            return qualifiers.any(|it| it.is_none());
        }
        let (own, head) = (self.head(&name.path), self.head(&line.path));
        let end = format!("{}\"", paths::name(folder));
        let is_alias = |word: &str| {
            let start = format!("{word} \"");
            let mut imports = head.imports.iter().map(|it| it.trim_start_matches("import "));
            imports.any(|it| it.starts_with(&start) && it.contains(&end))
        };
        qualifiers.any(|it| it == Some(&own.package) || is_alias(it.unwrap_or(".")))
    }

    /// In Java, Kotlin and PHP a name is seen in its package, and where that is spelled out.
    fn sees_in_package(
        &mut self,
        name: &Name,
        line: &Reference,
        separator: char,
        rivals: &[String],
    ) -> bool {
        let (package, head) = (&self.head(&name.path).package, self.head(&line.path));
        let prefix = format!("{package}{separator}");
        let is_ours =
            |before: &str| before.ends_with(&prefix) || before.contains(&format!("{prefix}{{"));
        // PHP also spells a name from a namespace in between, as in `Tax\Rate`.
        let is_relative = |before: &str| {
            separator == '\\'
                && qualifier(before, "\\").is_some_and(|it| package.rsplit('\\').next() == Some(it))
        };
        if before(&name.text, &line.text).any(|it| is_ours(it) || is_relative(it)) {
            return true;
        }
        let is_qualified =
            before(&name.text, &line.text).all(|it| it.ends_with(separator) || it.ends_with("->"));
        // A Kotlin extension is called on a value, and PHP's global names may follow a `\`.
        let may_be_qualified = if separator == '.' { !name.is_type } else { package.is_empty() };
        if is_qualified && !may_be_qualified || rivals.contains(&line.path) {
            return false;
        }
        let mut imports = head.imports.iter().flat_map(|import| {
            let names_it =
                import.trim_end_matches(';').ends_with(&name.text) || import.contains('{');
            before(&name.text, import).filter(move |_| names_it)
        });
        match imports.next() {
            Some(import) => is_ours(import) || package.is_empty() && !import.ends_with(separator),
            None => {
                let wildcard = format!(" {prefix}*");
                let is_global = separator == '\\' && package.is_empty() && !name.is_type;
                head.package == *package
                    || is_global
                    || head.imports.iter().any(|it| it.contains(&wildcard))
            }
        }
    }

    fn imported_folders(&self, file: FileId) -> impl Iterator<Item = &'a str> {
        let first = self.links.partition_point(|link| link.from < file);
        let own = self.links[first..].iter().take_while(move |link| link.from == file);
        own.filter_map(|link| match &link.to {
            Imported::Folder(folder) => Some(folder.as_str()),
            Imported::File(_) => None,
        })
    }

    fn head(&mut self, path: &str) -> Rc<Head> {
        let read = || Rc::new(Head::read(path, &self.project.text(path).unwrap_or_default()));
        self.heads.entry(path.into()).or_insert_with(read).clone()
    }
}

impl Head {
    fn read(path: &str, text: &str) -> Self {
        let is_go = Language::of(path) == Some(Language::Go);
        let mut head = Self::default();
        for line in text.lines() {
            let words: Vec<&str> =
                line.trim_start_matches("<?php").split_whitespace().take(3).collect();
            match words[..] {
                ["package" | "namespace", name, ..] if head.package.is_empty() => {
                    head.package = name.trim_end_matches([';', '{']).into();
                }
                // An indented `use` takes in a trait.
                ["use", ..] if line.starts_with(char::is_whitespace) => {}
                ["import" | "use", ..] => head.imports.push(line.trim().into()),
                // One of a group of Go imports, under another name.
                [_, module, ..] if is_go && module.starts_with('"') => {
                    head.imports.push(line.trim().into())
                }
                _ => {}
            }
        }
        head
    }
}

/// Whether the name stands in the line as a use of this definition would.
fn is_written_like(name: &Name, line: &Reference) -> bool {
    // A shell command has no brackets, but the host still knows it for a call.
    if name.is_plain() && line.role != Role::Call {
        return false;
    }
    let fits = |before: &str| match name.language {
        Language::C => name.is_type || !before.ends_with('.') && !before.ends_with("->"),
        Language::Ruby if name.is_type => qualifier(before, "::")
            .is_none_or(|it| it.is_empty() || name.qualifier.as_deref() == Some(it)),
        _ => true,
    };
    before(&name.text, &line.text).any(fits)
}

/// Whether no namesake is nearer to the line. One in a test is no rival outside tests.
fn is_nearest(tree: &Tree, name: &Name, line: &Reference, rivals: &[String]) -> bool {
    let is_spelled_out =
        |before| name.qualifier.is_some() && qualifier(before, "::") == name.qualifier.as_deref();
    if before(&name.text, &line.text).any(is_spelled_out) {
        return true;
    }
    let own = paths::shared_names(&name.path, &line.path);
    let mut seen =
        rivals.iter().filter(|rival| !tree.is_for_tests(rival) || tree.is_for_tests(&line.path));
    seen.all(|rival| paths::shared_names(rival, &line.path) <= own)
}

/// The start of `line` up to each place where `word` stands as a whole word.
fn before<'a>(word: &'a str, line: &'a str) -> impl Iterator<Item = &'a str> {
    let starts = line.match_indices(word).map(|(start, _)| start);
    let is_whole = move |&start: &usize| {
        !line[..start].ends_with(is_in_word) && !line[start + word.len()..].starts_with(is_in_word)
    };
    starts.filter(is_whole).map(|start| &line[..start])
}

/// The word before the `separator` that `before` ends with. It is empty after a bracket.
fn qualifier<'a>(before: &'a str, separator: &str) -> Option<&'a str> {
    // Three dots come before the type of a variadic parameter.
    let rest = before.strip_suffix(separator).filter(|rest| !rest.ends_with(".."))?;
    Some(&rest[rest.trim_end_matches(is_in_word).len()..])
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
