//! The definitions, references and imports in the visible files.
//!
//! The index says which files may hold a name, and only those are parsed. A file that no language
//! parses is guessed at, and says so.

mod candidates;
mod definitions;
pub mod dependencies;
mod file;
mod landmarks;
pub mod language;
pub mod modules;
mod name;
mod references;
pub mod relations;
pub mod resolve;
mod store;
mod tidy;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use definitions::definitions;
pub use file::{Definition, Import, ParsedFile, Source};
pub use landmarks::landmarks;
use language::{Catalogue, Language, Languages, ParseFailure};
pub use name::Name;
use parking_lot::Mutex;
use proagent_base::answer::Diagnostic;
use proagent_base::storage::MIB;
use proagent_base::text::Lines;
use proagent_view::View;
use rayon::prelude::*;
pub use references::{Tally, references};
use rustc_hash::{FxHashMap, FxHashSet};
pub(super) use store::SyntaxStore;
use store::{Key, Outcome};

use crate::outline::{Parsed, Span, guess, skeleton};
use crate::paths::{extension, file_name, has_keys, is_component, is_markdown};
use crate::{Clock, Snapshot};

/// The largest file that a language is given. Its tree would take a hundred times that in memory.
const MAX_PARSED_BYTES: usize = 4 * MIB as usize;

/// The most that is parsed only to name a search's passages. It takes a tenth of a second.
const MAX_SKELETON_BYTES: usize = 256 << 10;
const MAX_KEPT_SKELETONS: usize = 64;

/// The syntax of one snapshot's files.
pub struct Syntax {
    store: Arc<SyntaxStore>,
    view: Arc<View>,
    languages: Arc<dyn Languages>,
    catalogue: OnceLock<Catalogue>,
    cache_folder: OnceLock<Option<PathBuf>>,
    components: OnceLock<Vec<String>>,
    /// By path, each with a hash of its whole text. A framework and the host both ask for most.
    skeletons: Mutex<FxHashMap<String, (u64, String)>>,
}

/// Which text of a file is parsed.
#[derive(Clone, Copy, PartialEq)]
enum Version {
    Current,
    Skeleton,
    /// Only bundled languages see this, and nothing of it is stored.
    Old,
}

/// A file on its way to being parsed.
struct Pending<'a> {
    path: String,
    text: String,
    language: Option<&'a Language>,
    outcome: Option<Outcome>,
}

impl Syntax {
    pub(super) fn new(
        store: Arc<SyntaxStore>,
        view: Arc<View>,
        languages: Arc<dyn Languages>,
    ) -> Self {
        let (catalogue, cache_folder, components, skeletons) = Default::default();
        Self { store, view, languages, catalogue, cache_folder, components, skeletons }
    }

    /// Changes whenever a language does.
    pub fn fingerprint(&self) -> String {
        self.languages.fingerprint()
    }

    /// Why some of the project's languages cannot be used, if any file has needed a language.
    pub fn problems(&self) -> &[Diagnostic] {
        self.catalogue.get().map_or(&[], |catalogue| &catalogue.problems)
    }

    /// Compiles the languages that the visible files' names call for.
    pub fn prepare_languages_in_use(&self) {
        self.catalogue.get_or_init(|| self.languages.catalogue(&self.view));
        let files = &self.view.listing().files;
        for language in self.languages() {
            let fits = |path: &str| language.info.fits_name(file_name(path), extension(path));
            if files.iter().any(|file| fits(&file.path)) {
                language.parser.prepare();
            }
        }
    }

    /// Parses files side by side, unless their results are cached.
    pub fn parse(&self, sources: Vec<Source>, clock: &dyn Clock) -> Vec<ParsedFile> {
        self.parse_from(Version::Current, sources, clock)
    }

    /// The same, but quicker, for a caller that wants only the names and lines of functions and types. The
    /// text of each result may be the file's [skeleton].
    pub fn parse_skeletons(&self, sources: Vec<Source>, clock: &dyn Clock) -> Vec<ParsedFile> {
        // What is too large even so is guessed at.
        let (skeletons, large): (Vec<Source>, Vec<Source>) = (sources.par_iter())
            .map(|(path, text)| (path.clone(), self.skeleton(path, text)))
            .partition(|(path, text)| {
                text.len() <= MAX_SKELETON_BYTES / if has_keys(path) { 4 } else { 1 }
            });
        let mut files = self.parse_from(Version::Skeleton, skeletons, clock);
        // The error may come of a body that was misjudged.
        let has_errors = |it: &mut ParsedFile| !it.parsed.errors.is_empty();
        let broken = Vec::from_iter(files.extract_if(.., has_errors));
        let mut again = Vec::new();
        for file in broken {
            let whole =
                sources.iter().find(|it| it.0 == file.path && it.1.len() <= MAX_SKELETON_BYTES);
            match whole {
                Some(source) => again.push(source.clone()),
                None => files.push(file),
            }
        }
        files.extend(self.parse(again, clock));
        let guessed = |(path, text)| finish(Pending { path, text, language: None, outcome: None });
        files.par_extend(large.into_par_iter().map(guessed));
        files
    }

    fn skeleton(&self, path: &str, text: &str) -> String {
        let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
        if let Some((_, known)) = self.skeletons.lock().get(path).filter(|it| it.0 == hash) {
            return known.clone();
        }
        let made = skeleton(path, text);
        let mut kept = self.skeletons.lock();
        if made.len() <= MAX_SKELETON_BYTES && kept.len() < MAX_KEPT_SKELETONS {
            kept.insert(path.into(), (hash, made.clone()));
        }
        made
    }

    /// The same for text from the history, which has been masked.
    pub(crate) fn parse_old(&self, sources: Vec<Source>, clock: &dyn Clock) -> Vec<ParsedFile> {
        self.parse_from(Version::Old, sources, clock)
    }

    fn parse_from(
        &self,
        version: Version,
        sources: Vec<Source>,
        clock: &dyn Clock,
    ) -> Vec<ParsedFile> {
        let _span = tracing::debug_span!("parse", files = sources.len()).entered();
        if self.catalogue.get().is_none() {
            clock.pause_for("loading languages", &mut || {
                self.catalogue.get_or_init(|| self.languages.catalogue(&self.view));
            });
        }
        let pending = |(path, text): Source| Pending {
            language: self.language_of(&path, &text, version),
            path,
            text,
            outcome: None,
        };
        let mut files: Vec<Pending> = sources.into_iter().map(pending).collect();
        self.resolve(&mut files, version, clock);
        files.into_par_iter().map(finish).collect()
    }

    /// The paths of the files that are each one component of a user interface.
    fn components(&self) -> &[String] {
        let paths = self.view.listing().files.iter().map(|it| &*it.path);
        self.components
            .get_or_init(|| paths.filter(|it| is_component(it)).map(String::from).collect())
    }

    fn languages(&self) -> &[Language] {
        self.catalogue.get().map_or(&[], |catalogue| &catalogue.languages)
    }

    fn language_of(&self, path: &str, text: &str, version: Version) -> Option<&Language> {
        let name = file_name(path);
        let extension = match extension(path) {
            "h" | "H" => extension_of_header(text),
            own => own,
        };
        let languages =
            || self.languages().iter().filter(|it| version != Version::Old || it.is_bundled);
        let by_name = languages().find(|it| it.info.fits_name(name, extension));
        by_name.or_else(|| languages().find(|it| it.info.fits_script(text)))
    }

    /// Gives an outcome to each file that has a language.
    fn resolve(&self, files: &mut [Pending], version: Version, clock: &dyn Clock) {
        let mut files: Vec<&mut Pending> =
            files.iter_mut().filter(|it| it.language.is_some()).collect();
        if files.is_empty() {
            return;
        }
        let folder =
            self.cache_folder.get_or_init(|| self.store.folder(self.view.root())).as_deref();
        let folder = folder.filter(|_| version != Version::Old);
        files.par_iter_mut().for_each(|file| {
            file.outcome = match file.identity(version) {
                Some((slot, key)) => self.store.get(folder, &slot, key),
                None => Some(Err(failure(&format!(
                    "takes files of up to {} MiB",
                    MAX_PARSED_BYTES >> 20
                )))),
            };
        });
        files.retain(|file| file.outcome.is_none());
        for language in files.iter().filter_map(|file| file.language) {
            if !language.parser.is_prepared() {
                clock.pause_for("compiling a language", &mut || language.parser.prepare());
            }
        }
        // The largest go first, so that no thread is left alone with one at the end.
        files.sort_by_key(|file| std::cmp::Reverse(file.text.len()));
        // A scope moves the work off this thread, which may be running a guest already.
        rayon::scope(|_| {
            files.into_iter().par_bridge().for_each(|file| {
                let (Some(language), Some((slot, key))) = (file.language, file.identity(version))
                else {
                    return;
                };
                let outcome = if clock.is_up() {
                    Err(failure("was not asked, as time ran out"))
                } else {
                    let parsed = language.parser.parse(&file.text, &file.extension());
                    parsed.map(|parsed| Arc::new(tidy::tidy(parsed, &file.text)))
                };
                self.store.put(folder, &slot, key, &outcome);
                file.outcome = Some(outcome);
            });
        });
    }
}

impl Snapshot {
    /// A visible file's path and text. None if it has gone, or is not text.
    fn source(&self, path: &str) -> Option<Source> {
        Some((path.into(), self.search.text(path)?))
    }

    /// Reads and parses some listed files. Those that cannot be read are left out.
    fn parse_paths(&self, paths: &[&str], clock: &dyn Clock) -> Vec<ParsedFile> {
        self.syntax.parse(paths.par_iter().filter_map(|path| self.source(path)).collect(), clock)
    }
}

/// C, C++ and Objective-C share the extension `.h`. This is one that only the header's language has.
fn extension_of_header(text: &str) -> &'static str {
    const OBJECTIVE_C: [&str; 4] = ["@interface ", "@protocol ", "@class ", "#import "];
    const CPP: [&str; 5] = ["namespace ", "template <", "template<", "public:", "using "];
    let has_line = |is_telling: &dyn Fn(&str) -> bool| text.lines().map(str::trim).any(is_telling);
    let is_class = |code: &str| code.starts_with("class ") && code.ends_with(['{', ';']);
    if has_line(&|code| OBJECTIVE_C.iter().any(|start| code.starts_with(start))) {
        "m"
    } else if has_line(&|code| is_class(code) || CPP.iter().any(|start| code.starts_with(start))) {
        "hpp"
    } else {
        "h"
    }
}

fn failure(cause: &str) -> ParseFailure {
    ParseFailure { cause: cause.into(), is_certain: false }
}

impl Pending<'_> {
    fn extension(&self) -> String {
        extension(&self.path).to_ascii_lowercase()
    }

    /// Its slot and key in the store. None if it is too large to parse.
    fn identity(&self, version: Version) -> Option<(String, Key)> {
        let language = self.language.filter(|_| self.text.len() <= MAX_PARSED_BYTES)?;
        let key = Key::new(&language.hash, &self.extension(), &self.text);
        let suffix = if version == Version::Skeleton { "\0skeleton" } else { "" };
        Some((format!("{}\0{}{suffix}", language.info.name, self.path), key))
    }
}

/// Fills in with guesses whatever the language could not tell.
fn finish(Pending { path, text, language, outcome }: Pending) -> ParsedFile {
    const GUESSED: &str = "so its definitions are guessed from keywords and indentation";
    let guessed = || Arc::new(tidy::tidy(guess(&path, &text), &text));
    let name = language.map(|it| it.info.name.clone());
    let (parsed, language, problem) = match (name, outcome) {
        (Some(name), Some(Ok(parsed))) => match parsed.errors.first() {
            None => (parsed, Some(name), None),
            Some(error) => {
                let line = Lines::new(&text).number_at(error.start as usize);
                let problem = format!(
                    "has syntax that `{name}` cannot parse, first at line {line}; definitions there are guessed"
                );
                (Arc::new(with_guesses(&parsed, &guessed())), Some(name), Some(problem))
            }
        },
        (Some(name), Some(Err(ParseFailure { cause, .. }))) => {
            (guessed(), None, Some(format!("was not parsed: `{name}` {cause}, {GUESSED}")))
        }
        _ if is_markdown(&path) => (guessed(), Some("markdown".into()), None),
        _ => (guessed(), None, Some(format!("is in no language that is parsed, {GUESSED}"))),
    };
    let mut file = ParsedFile::new(path, text, parsed);
    file.language = language;
    file.problem = problem;
    file
}

/// Adds the guessed definitions that stand where the language met errors.
fn with_guesses(parsed: &Parsed, guessed: &Parsed) -> Parsed {
    let known: FxHashSet<u32> = parsed.definitions.iter().map(|it| it.name.start).collect();
    let is_in = |spans: &[Span], offset| tidy::span_at(spans, offset).is_some();
    let is_missed = |at: u32| {
        is_in(&parsed.errors, at)
            && !known.contains(&at)
            && !is_in(&parsed.comments, at)
            && !is_in(&parsed.strings, at)
    };
    let mut both = parsed.clone();
    both.definitions
        .extend(guessed.definitions.iter().filter(|it| is_missed(it.name.start)).cloned());
    tidy::sort_definitions(&mut both.definitions);
    both
}
