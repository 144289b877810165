//! Decides which module, if any, a path belongs to.

use std::collections::BTreeSet;
use std::fmt;

use super::glob::Glob;
use super::manifest::{Manifest, Module, items, texts};

pub struct Classifier<'a> {
    /// Each with its globs.
    modules: Vec<(&'a Module, Vec<Glob>)>,
    /// Each entry's id and review policy, with its patterns.
    contextless: Vec<((&'a str, &'a str), Vec<Loose<'a>>)>,
    unmapped: Vec<Loose<'a>>,
    ignored: Vec<Loose<'a>>,
}

/// It displays as the classifier prints it.
pub enum State<'a> {
    Ignored,
    /// Holds a description of the modules and contextless entries that claim the path.
    Ambiguous(String),
    Module(&'a Module),
    Contextless {
        id: &'a str,
        review_policy: &'a str,
    },
    Uncovered,
}

/// A pattern that also matches as a literal file or folder.
struct Loose<'a> {
    text: &'a str,
    /// None if it ends in a slash, and so is only a prefix.
    glob: Option<Glob>,
}

/// The patterns in an `.edcignore`.
pub fn ignore_patterns(file: &str) -> Vec<String> {
    let lines = file.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
}

impl<'a> Classifier<'a> {
    /// Fails if any glob is invalid.
    pub fn new(manifest: &'a Manifest, ignored: &'a [String]) -> Result<Self, String> {
        let mut modules = Vec::new();
        for module in &manifest.modules {
            modules
                .push((module, texts(&module.rules["globs"]).map(glob).collect::<Result<_, _>>()?));
        }
        let mut contextless = Vec::new();
        for entry in items(&manifest.json["contextless"]["entries"]) {
            let text = |key: &str| entry[key].as_str().filter(|text| !text.is_empty());
            if let Some(id) = text("id") {
                let review_policy = text("reviewPolicy").unwrap_or("account-only");
                contextless.push(((id, review_policy), loose(texts(&entry["globs"]))?));
            }
        }
        let unmapped = loose(texts(&manifest.json["unmapped"]["allowedGlobs"]))?;
        Ok(Self {
            modules,
            contextless,
            unmapped,
            ignored: loose(ignored.iter().map(String::as_str))?,
        })
    }

    pub fn classify(&self, path: &str) -> State<'a> {
        let any_matches = |patterns: &[Loose]| patterns.iter().any(|it| it.matches(path));
        if any_matches(&self.ignored) {
            return State::Ignored;
        }
        let winners = self.winners(path);
        let matching = self.contextless.iter().filter(|(_, patterns)| any_matches(patterns));
        let entries = Vec::from_iter(matching.map(|it| it.0).collect::<BTreeSet<_>>());
        match (&winners[..], &entries[..]) {
            ([module], []) => State::Module(module),
            ([], &[(id, review_policy)]) => State::Contextless { id, review_policy },
            ([], []) if any_matches(&self.unmapped) => {
                State::Contextless { id: "legacy-unmapped", review_policy: "account-only" }
            }
            ([], []) => State::Uncovered,
            _ => {
                let modules = winners.iter().map(|module| format!("module `{}`", module.name));
                let entries = entries.iter().map(|(id, _)| format!("contextless entry `{id}`"));
                State::Ambiguous(modules.chain(entries).collect::<Vec<_>>().join(" and "))
            }
        }
    }

    /// The modules with the best claim, one for each name. More than one is a tie.
    fn winners(&self, path: &str) -> Vec<&'a Module> {
        // An exact file beats any prefix, a longer prefix a shorter, and any prefix a glob.
        let strength = |(module, globs): &(&'a Module, Vec<Glob>)| {
            let is_exact = module.exact_files().any(|file| file == path);
            let prefixes = texts(&module.rules["prefixes"]).filter(|it| path.starts_with(it));
            let by_prefix = || prefixes.map(|prefix| prefix.len() + 1).max();
            let by_glob = || globs.iter().any(|glob| glob.matches(path)).then_some(0);
            let tier = is_exact.then_some(usize::MAX).or_else(by_prefix).or_else(by_glob)?;
            Some(((tier, module.priority), *module))
        };
        let claims: Vec<_> = self.modules.iter().filter_map(strength).collect();
        let best = claims.iter().map(|it| it.0).reduce(|a, b| if b > a { b } else { a });
        let mut winners: Vec<_> =
            claims.iter().filter(|it| Some(it.0) == best).map(|it| it.1).collect();
        winners.sort_by_key(|module| &module.name);
        winners.dedup_by_key(|module| &module.name);
        winners
    }
}

fn glob(pattern: &str) -> Result<Glob, String> {
    Glob::new(pattern).ok_or_else(|| format!("the glob `{pattern}` has an invalid character class"))
}

fn loose<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Vec<Loose<'a>>, String> {
    let compile = |text: &'a str| {
        Ok(Loose { text, glob: (!text.ends_with('/')).then(|| glob(text)).transpose()? })
    };
    patterns.map(compile).collect()
}

impl Loose<'_> {
    fn matches(&self, path: &str) -> bool {
        let rest = path.strip_prefix(self.text);
        let Some(glob) = &self.glob else { return rest.is_some() };
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) || glob.matches(path)
    }
}

impl fmt::Display for State<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ignored => f.write_str("ignored"),
            Self::Ambiguous(_) => f.write_str("ambiguous"),
            Self::Module(module) => write!(f, "context-module:{}", module.name),
            Self::Contextless { id, review_policy } => {
                write!(f, "contextless:{id}:{review_policy}")
            }
            Self::Uncovered => f.write_str("uncovered"),
        }
    }
}
