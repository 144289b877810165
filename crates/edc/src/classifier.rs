//! Decides which module, if any, a path belongs to.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::glob::Glob;
use super::manifest::{Manifest, Module, items, texts};
use super::work::WorkLimit;

/// The most text in all globs and ignore patterns together. Compiled, it is about 40 times larger.
const MAX_PATTERN_BYTES: usize = 1 << 20;

/// A manifest's routing rules and the ignore patterns, compiled.
pub struct Classifier<'a> {
    /// The modules that list each exact file.
    by_file: HashMap<&'a str, Vec<&'a Module>>,
    /// The modules that list each prefix.
    by_prefix: HashMap<&'a str, Vec<&'a Module>>,
    prefix_lengths: BTreeSet<usize>,
    /// Each glob, with the module that lists it.
    globs: Vec<(Glob, &'a Module)>,
    /// Each entry's id and review policy, with its patterns.
    contextless: Vec<((&'a str, &'a str), Vec<PathPattern<'a>>)>,
    unmapped: Vec<PathPattern<'a>>,
    ignored: Vec<PathPattern<'a>>,
}

/// What a path is to the manifest. It displays as EDC's classifier prints it.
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
struct PathPattern<'a> {
    text: &'a str,
    /// The compiled text. None if it ends in a slash, and so is only a prefix.
    glob: Option<Glob>,
}

/// The patterns in an `.edcignore`.
pub fn ignore_patterns(file: &str) -> Vec<String> {
    let lines = file.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(String::from).collect()
}

impl<'a> Classifier<'a> {
    /// Compiles the rules. Fails if any glob is invalid, or if all together are too long.
    pub fn new(manifest: &'a Manifest, ignored: &'a [String]) -> Result<Self, String> {
        let mut compiler = Compiler { bytes_left: MAX_PATTERN_BYTES };
        let mut by_file: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_prefix: HashMap<_, Vec<_>> = HashMap::new();
        let mut globs = Vec::new();
        for module in &manifest.modules {
            for file in module.exact_files() {
                by_file.entry(file).or_default().push(module);
            }
            for prefix in texts(&module.rules["prefixes"]) {
                by_prefix.entry(prefix).or_default().push(module);
            }
            for pattern in texts(&module.rules["globs"]) {
                globs.push((compiler.glob(pattern)?, module));
            }
        }
        let mut contextless = Vec::new();
        for entry in items(&manifest.json["contextless"]["entries"]) {
            let text = |key: &str| entry[key].as_str().filter(|text| !text.is_empty());
            if let Some(id) = text("id") {
                let review_policy = text("reviewPolicy").unwrap_or("account-only");
                contextless.push(((id, review_policy), compiler.patterns(texts(&entry["globs"]))?));
            }
        }
        Ok(Self {
            prefix_lengths: by_prefix.keys().map(|prefix| prefix.len()).collect(),
            by_file,
            by_prefix,
            globs,
            contextless,
            unmapped: compiler.patterns(texts(&manifest.json["unmapped"]["allowedGlobs"]))?,
            ignored: compiler.patterns(ignored.iter().map(String::as_str))?,
        })
    }

    /// What `path` is, however long that takes to find.
    #[allow(dead_code, reason = "the plugin always sets a limit")]
    pub fn classify(&self, path: &str) -> State<'a> {
        self.state_of(path, &mut WorkLimit::new(u64::MAX))
    }

    /// What `path` is, or none if `work` runs out first.
    #[allow(dead_code, reason = "the host need not set a limit")]
    pub fn classify_within(&self, path: &str, work: &mut WorkLimit) -> Option<State<'a>> {
        if work.is_spent() {
            return None;
        }
        let state = self.state_of(path, work);
        if work.is_spent() { None } else { Some(state) }
    }

    fn state_of(&self, path: &str, work: &mut WorkLimit) -> State<'a> {
        work.spend(path.len() + self.contextless.len());
        if any_matches(&self.ignored, path, work) {
            return State::Ignored;
        }
        let winners = self.winners(path, work);
        let mut entries = Vec::new();
        for &((id, review_policy), ref patterns) in &self.contextless {
            if any_matches(patterns, path, work) {
                work.spend(id.len() + review_policy.len());
                entries.push((id, review_policy));
            }
        }
        entries.sort_unstable();
        entries.dedup();
        match (&winners[..], &entries[..]) {
            ([module], []) => State::Module(module),
            ([], &[(id, review_policy)]) => State::Contextless { id, review_policy },
            ([], []) => {
                if any_matches(&self.unmapped, path, work) {
                    State::Contextless { id: "legacy-unmapped", review_policy: "account-only" }
                } else {
                    State::Uncovered
                }
            }
            _ => {
                let modules = winners.iter().map(|module| format!("module `{}`", module.name));
                let entries = entries.iter().map(|(id, _)| format!("contextless entry `{id}`"));
                let rivals = modules.chain(entries).collect::<Vec<_>>().join(" and ");
                work.spend(rivals.len());
                State::Ambiguous(rivals)
            }
        }
    }

    /// The claimants with the highest priority, one for each name. More than one is a tie.
    fn winners(&self, path: &str, work: &mut WorkLimit) -> Vec<&'a Module> {
        let mut winners = self.claimants(path, work);
        // A module that lists a rule twice is here twice, in a row.
        work.spend(winners.len());
        winners.dedup_by(|a, b| std::ptr::eq(*a, *b));
        work.spend(winners.iter().map(|module| module.name.len()).sum());
        let best = winners.iter().map(|module| module.priority).reduce(f64::max);
        winners.retain(|module| Some(module.priority) == best);
        winners.sort_by_key(|module| &module.name);
        winners.dedup_by_key(|module| &module.name);
        winners
    }

    /// The modules with the strongest kind of claim. An exact file beats any prefix, a longer
    /// prefix a shorter, and any prefix a glob.
    fn claimants(&self, path: &str, work: &mut WorkLimit) -> Vec<&'a Module> {
        if let Some(modules) = self.by_file.get(path) {
            return modules.clone();
        }
        for &length in self.prefix_lengths.range(..=path.len()).rev() {
            work.spend(length);
            if let Some(modules) = path.get(..length).and_then(|start| self.by_prefix.get(start)) {
                return modules.clone();
            }
        }
        let mut modules = Vec::new();
        for (glob, module) in &self.globs {
            if glob.matches(path, work) {
                modules.push(*module);
            }
        }
        modules
    }
}

/// Compiles patterns until their total size reaches the limit.
struct Compiler {
    bytes_left: usize,
}

impl Compiler {
    fn glob(&mut self, pattern: &str) -> Result<Glob, String> {
        self.count(pattern)?;
        Glob::new(pattern)
            .ok_or_else(|| format!("the glob `{pattern}` has an invalid character class"))
    }

    fn patterns<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<PathPattern<'a>>, String> {
        let mut patterns = Vec::new();
        for text in texts {
            let glob = if text.ends_with('/') {
                self.count(text)?;
                None
            } else {
                Some(self.glob(text)?)
            };
            patterns.push(PathPattern { text, glob });
        }
        Ok(patterns)
    }

    fn count(&mut self, pattern: &str) -> Result<(), String> {
        self.bytes_left = self.bytes_left.checked_sub(pattern.len().max(1)).ok_or_else(|| {
            format!("the globs and ignore patterns are over {} MiB in all", MAX_PATTERN_BYTES >> 20)
        })?;
        Ok(())
    }
}

fn any_matches(patterns: &[PathPattern], path: &str, work: &mut WorkLimit) -> bool {
    work.spend(patterns.len());
    patterns.iter().any(|pattern| pattern.matches(path, work))
}

impl PathPattern<'_> {
    fn matches(&self, path: &str, work: &mut WorkLimit) -> bool {
        let rest = path.strip_prefix(self.text);
        let Some(glob) = &self.glob else { return rest.is_some() };
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            || glob.matches(path, work)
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
