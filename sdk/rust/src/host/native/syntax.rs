//! The test host's `syntax` service. It parses nothing, and works from the supplied outlines.

use std::collections::BTreeSet;

use std::cmp::Reverse;

use super::Host;
use super::search::purpose;
use crate::host::Services;
use crate::query::in_scopes;
use crate::{
    Definition, Dependency, FileDependencies, Landmark, Outline, Purpose, Reference, Result, Role,
    Tally, Usage, User, Users,
};

/// The supplied outline, with its empty signatures and statements filled in from the file.
pub fn outline(host: &Host, path: &str) -> Outline {
    let unparsed = |problem: &str| Outline {
        path: path.into(),
        problem: Some(problem.into()),
        ..Outline::default()
    };
    let Ok(text) = host.text(path) else { return unparsed("cannot be read") };
    let Some(mut outline) = host.outlines.iter().find(|it| it.path == path).cloned() else {
        return unparsed("is in no language that can be parsed");
    };
    let line = |number: u32| text.lines().nth(number.saturating_sub(1) as usize).unwrap_or("");
    for definition in outline.definitions.iter_mut().filter(|it| it.signature.is_empty()) {
        definition.signature = line(definition.signature_first).into();
    }
    for import in outline.imports.iter_mut().filter(|it| it.statement.is_empty()) {
        import.statement = line(import.line).trim().into();
    }
    outline
}

/// The supplied dependencies of a file, which counts as parsed if it has an outline.
pub fn dependencies(host: &Host, path: &str, by_name: bool) -> FileDependencies {
    let Outline { path, language, problem, .. } = outline(host, path);
    let mut dependencies = host.dependencies.get(&path).cloned().unwrap_or_default();
    dependencies.retain(|it| by_name || it.names.is_empty());
    let is_parsed = language.is_some();
    FileDependencies { path, is_parsed, problem, manifest_problems: Vec::new(), dependencies }
}

/// The files whose supplied dependencies have names from `paths`.
pub fn users(host: &Host, paths: &[String]) -> Users {
    let user = |(path, all): (&String, &Vec<Dependency>)| {
        let uses = all.iter().filter(|it| !it.names.is_empty() && paths.contains(&it.path));
        let line = uses.clone().map(|it| it.line).min().filter(|_| !paths.contains(path))?;
        Some(User {
            path: path.clone(),
            line,
            names: uses.flat_map(|it| it.names.clone()).collect(),
        })
    };
    Users { files: host.dependencies.iter().filter_map(user).collect(), problems: Vec::new() }
}

pub fn definitions_at(host: &Host, lines: &[(String, u32)]) -> Vec<Definition> {
    let paths = BTreeSet::from_iter(lines.iter().map(|it| &it.0));
    let all = paths.into_iter().flat_map(|path| outline(host, path).definitions);
    let holds = |it: &Definition, (path, line): &(String, u32)| {
        *path == it.path && (it.comment_first..=*it.lines.end()).contains(line)
    };
    all.filter(|it| lines.iter().any(|line| holds(it, line))).collect()
}

pub fn definitions(host: &Host, name: &str, scopes: &[String], limit: u32) -> Vec<Definition> {
    let ending = format!(".{}", name.replace("::", "."));
    let mut found = all_definitions(host, scopes);
    found.retain(|it| format!(".{}", it.qualified_name.replace("::", ".")).ends_with(&ending));
    found.sort_by_key(|it| (it.is_test, it.is_declaration));
    found.truncate(limit as usize);
    found
}

pub fn defining_files(host: &Host, name: &str, scopes: &[String]) -> Vec<String> {
    let all = all_definitions(host, scopes).into_iter();
    let mut paths: Vec<_> =
        all.filter(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.path).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// Finds the names that hold `name` in any case, but no misspellings.
pub fn similar_names(host: &Host, name: &str, scopes: &[String], limit: u32) -> Vec<String> {
    let wanted = name.to_lowercase();
    let mut names: Vec<_> = all_definitions(host, scopes).into_iter().map(|it| it.name).collect();
    names.retain(|it| it.to_lowercase().contains(&wanted));
    names.sort_by_cached_key(|it| (it.to_lowercase().find(&wanted), it.len(), it.clone()));
    names.dedup();
    names.truncate(limit as usize);
    names
}

pub fn references(
    host: &Host,
    name: &str,
    scopes: &[String],
    limit: u32,
    with_mentions: bool,
) -> Result<Usage> {
    let mut parts = name.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let name = parts.next().unwrap_or_default();
    let qualifier = parts.next();
    let mut usage = Usage::default();
    for (path, text) in host.texts(scopes)? {
        if !has_word(&text, name) {
            continue;
        }
        let outline = outline(host, &path);
        let purpose = purpose(host, &path);
        let is_likely = qualifier.is_none_or(|qualifier| has_word(&text, qualifier));
        let is_guess = outline.language.is_none();
        let mut tally = Tally { path: path.clone(), is_guess, ..Tally::default() };
        for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| has_word(text, name)) {
            let role = match purpose {
                Purpose::Prose => Role::Mention,
                _ => role(&outline, line, text, name),
            };
            let holder = outline.definitions.iter().rfind(|it| it.lines.contains(&line));
            let reference = Reference {
                path: path.clone(),
                line,
                text: text.trim().into(),
                role,
                holder: holder.map(|it| it.qualified_name.clone()),
                is_test: purpose == Purpose::Test || holder.is_some_and(|it| it.is_test),
                is_likely,
            };
            count(&mut tally, &reference);
            if with_mentions || role != Role::Mention {
                usage.references.push(reference);
            }
        }
        usage.files.push(tally);
    }
    let defines = |path: &str| usage.files.iter().any(|it| it.path == path && it.definitions > 0);
    usage.references.sort_by_key(|it| (!it.is_likely, !defines(&it.path), it.is_test));
    usage.references.truncate(limit as usize);
    Ok(usage)
}

pub fn landmarks(host: &Host, scopes: &[String], limit: u32) -> Result<Vec<Landmark>> {
    let mut sources = host.texts(&[])?;
    sources.retain(|(path, _)| purpose(host, path) == Purpose::Source);
    let mut found = Vec::new();
    for definition in all_definitions(host, scopes) {
        let others = sources.iter().filter(|(path, _)| *path != definition.path);
        let users = others.filter(|(_, text)| has_word(text, &definition.name)).count() as u32;
        if users > 0 && !definition.is_test {
            found.push(Landmark { definition, users });
        }
    }
    found.sort_by_key(|landmark| Reverse(landmark.users));
    found.truncate(limit as usize);
    Ok(found)
}

pub fn all_definitions(host: &Host, scopes: &[String]) -> Vec<Definition> {
    let in_scope = host.outlines.iter().filter(|it| in_scopes(scopes, &it.path));
    in_scope.flat_map(|it| outline(host, &it.path).definitions).collect()
}

/// Only a line that is all comment counts as a mention.
fn role(outline: &Outline, line: u32, text: &str, name: &str) -> Role {
    let defined =
        outline.definitions.iter().find(|it| it.name == name && it.signature_first == line);
    if let Some(definition) = defined {
        if definition.is_declaration { Role::Declaration } else { Role::Definition }
    } else if outline.imports.iter().any(|import| import.line == line) {
        Role::Import
    } else if ["//", "/*", "# "].iter().any(|mark| text.trim_start().starts_with(mark)) {
        Role::Mention
    } else if text.contains(&format!("{name}(")) {
        Role::Call
    } else {
        Role::Use
    }
}

fn count(tally: &mut Tally, reference: &Reference) {
    match reference.role {
        Role::Definition => tally.definitions += 1,
        Role::Declaration => tally.declarations += 1,
        Role::Call => tally.calls += 1,
        Role::Import => tally.imports += 1,
        Role::Use | Role::Implementation => tally.uses += 1,
        Role::Mention | Role::String => tally.mentions += 1,
    }
    if reference.is_test && reference.role != Role::Mention {
        tally.in_tests += 1;
    }
}

pub fn has_word(text: &str, word: &str) -> bool {
    !word.is_empty() && text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == word)
}
