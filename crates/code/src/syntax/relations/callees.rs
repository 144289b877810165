//! Finds what a definition calls.

use proagent_base::text::Lines;
use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::subject::{Subject, Target};
use super::{Located, Relations, Tie, excerpt, locate};
use crate::outline::{self, Kind, Span};
use crate::search::{Damaged, FileKind};
use crate::syntax::modules::Ecosystem;
use crate::syntax::resolve::{File, Meaning, Symbol};
use crate::syntax::tidy::span_at;
use crate::word_bounds::is_word_char;

/// The most different callees that are listed of one target.
const MAX_CALLEES: usize = 2000;

/// The fields of these two are those of the records of the same names in the WIT package.
pub struct Callee {
    pub name: String,
    pub path: String,
    pub line: u32,
    pub text: String,
    pub tie: Tie,
    pub definition: Option<Located>,
}

#[derive(Default)]
pub struct Calls {
    pub callees: Vec<Callee>,
    pub problem: Option<String>,
}

/// The callees so far, and what tells each from the others.
#[derive(Default)]
struct List {
    calls: Calls,
    seen: FxHashSet<(String, Tie, Option<Symbol>)>,
}

/// What counts as called if it is passed on. A route or a decorator may be given a class.
#[derive(Clone, Copy, PartialEq)]
enum Passed {
    Functions,
    Any,
}

/// Where a name stands.
struct Site<'a> {
    file: &'a File,
    lines: &'a Lines<'a>,
    name: Span,
}

impl Relations<'_> {
    pub fn callees(&self, target: &Target) -> Result<Calls, Damaged> {
        let _span = tracing::debug_span!("callees").entered();
        let mut list = List::default();
        if let Target::Place { path, name, line } = target
            && name.bare.is_empty()
            && let Some(file) = self.resolver.files(&[path]).pop()
        {
            let lines = file.lines();
            let names = names_used(&file, &statement_at(&lines, *line));
            self.add_calls(&file, &lines, names, Passed::Any, &mut list)?;
            return Ok(list.calls);
        }
        let callers = self.subject(target)?.symbols;
        if callers.is_empty() {
            list.calls.problem = Some("no such definition was found".into());
        }
        for caller in &callers {
            let file = &caller.file;
            let raw = &file.parsed.definitions[caller.position];
            let lines = file.lines();
            if let Target::Place { line, .. } = target
                && *line > lines.number_at(raw.signature.end as usize)
                && let Some(names) = self.registration_at(file, &statement_at(&lines, *line))
            {
                self.add_calls(file, &lines, names, Passed::Any, &mut list)?;
                list.calls.problem.get_or_insert(format!(
                    "only the statement at line {line} was followed, since it passes on a function"
                ));
                break;
            }
            let site = Site { file, lines: &lines, name: raw.name.clone() };
            self.add_implementations(caller, &site, &mut list)?;
            // The decorators of its class apply to it too, as a controller's guards do.
            let class = caller.parent().filter(Symbol::is_type);
            let class = class.map(|it| &file.parsed.definitions[it.position]);
            for decorated in class.into_iter().chain([raw]) {
                let decorators = decorated.whole.start..decorated.signature.start;
                self.add_calls(
                    file,
                    &lines,
                    names_used(file, &decorators),
                    Passed::Any,
                    &mut list,
                )?;
            }
            let code = raw.signature.start..raw.whole.end;
            self.add_calls(file, &lines, names_used(file, &code), Passed::Functions, &mut list)?;
        }
        Ok(list.calls)
    }

    /// The names that a statement uses, if it passes on one of the project's functions, as a route does.
    fn registration_at(&self, file: &File, statement: &Span) -> Option<Vec<Span>> {
        let names = names_used(file, statement);
        let is_passed_function = |name: &Span| {
            span_at(&file.parsed.calls, name.start).is_none() && self.means_function(file, name)
        };
        names.iter().take(MAX_CALLEES).any(is_passed_function).then_some(names)
    }

    fn means_function(&self, file: &File, name: &Span) -> bool {
        let meaning = self.resolver.meaning(file, name.clone());
        matches!(meaning, Meaning::Definitions(symbols) if symbols.iter().any(is_function))
    }

    fn add_calls(
        &self,
        file: &File,
        lines: &Lines,
        names: Vec<Span>,
        passed: Passed,
        list: &mut List,
    ) -> Result<(), Damaged> {
        if let Some(problem) = &file.problem {
            let loss = if file.language.is_some() {
                "some calls may be missed"
            } else {
                "its calls are unknown"
            };
            list.calls.problem = Some(format!("`{}` {problem}; {loss}", file.path));
        }
        for name in names {
            if list.calls.callees.len() >= MAX_CALLEES || self.clock.is_up() {
                let line = lines.number_at(name.start as usize);
                list.calls.problem =
                    Some(format!("the calls from `{}:{line}` on were not analysed", file.path));
                break;
            }
            let is_call = span_at(&file.parsed.calls, name.start).is_some();
            let meaning = self.resolver.meaning(file, name.clone());
            let site = Site { file, lines, name };
            match meaning {
                Meaning::Definitions(symbols) => {
                    for symbol in &symbols {
                        if is_call || is_function(symbol) {
                            self.add_resolved(symbol, &site, list)?;
                        } else if passed == Passed::Any && symbol.kind() == Kind::Class {
                            list.add(&site, Tie::Resolved, Some(symbol));
                        }
                    }
                }
                _ if !is_call => {}
                Meaning::Other => _ = list.add(&site, Tie::Other, None),
                Meaning::Unknown if self.resolver.is_built_in(file, &site.name) => {
                    list.add(&site, Tie::Other, None);
                }
                Meaning::Unknown => {
                    // A receiver that was a module would have been resolved.
                    let needs_method = self.resolver.has_receiver(file, &site.name);
                    let only = self.only_definition(file, file.cut(&site.name))?;
                    let only = only.filter(|it| !needs_method || it.kind() == Kind::Method);
                    list.add(&site, Tie::Unresolved, only.as_ref());
                }
            }
        }
        Ok(())
    }

    /// Calling a type runs its constructor, if it has just one.
    fn add_resolved(&self, symbol: &Symbol, site: &Site, list: &mut List) -> Result<(), Damaged> {
        let constructors =
            if symbol.is_type() { self.resolver.constructors(symbol) } else { Vec::new() };
        let called = if let [only] = &constructors[..] { only } else { symbol };
        if list.add(site, Tie::Resolved, Some(called)) {
            self.add_implementations(called, site, list)?;
        }
        Ok(())
    }

    fn add_implementations(
        &self,
        called: &Symbol,
        site: &Site,
        list: &mut List,
    ) -> Result<(), Damaged> {
        if !called.is_abstract() {
            return Ok(());
        }
        let found = self.overriders(&Subject::of(called), &Scopes::default())?;
        if !found.unanalysed.is_empty() {
            list.calls.problem = Some(format!(
                "too many files have `{}` to find all that implement it",
                called.name()
            ));
        }
        for implementation in found.symbols.iter().filter(|it| !it.is_abstract()) {
            list.add(site, Tie::Dispatched, Some(implementation));
        }
        Ok(())
    }

    /// The one function of this name in the language of `from`, if the index knows of just one.
    fn only_definition(&self, from: &File, name: &str) -> Result<Option<Symbol>, Damaged> {
        const MAX_DEFINERS: usize = 4;
        let definers =
            self.snapshot.search.definers(&[name], |it| it == FileKind::Source)?.remove(0);
        if definers.len() > MAX_DEFINERS {
            return Ok(None);
        }
        let files = self.resolver.files(&Vec::from_iter(definers.iter().map(String::as_str)));
        let alike = files.iter().filter(|it| it.language == from.language);
        let all = alike.flat_map(|file| file.defining(name).map(|it| file.symbol(it)));
        let mut all = Vec::from_iter(all.filter(Symbol::is_callable));
        Ok(all.pop().filter(|_| all.is_empty()))
    }
}

impl List {
    /// False if it is listed already.
    fn add(&mut self, site: &Site, tie: Tie, symbol: Option<&Symbol>) -> bool {
        let Site { file, lines, name } = site;
        let written = file.cut(name);
        let is_new =
            self.seen.insert((symbol.map_or(written, Symbol::name).into(), tie, symbol.cloned()));
        if is_new {
            self.calls.callees.push(Callee {
                name: written.into(),
                path: file.path.clone(),
                line: lines.number_at(name.start as usize),
                text: excerpt(&file.text, name.start as usize, lines).into(),
                tie,
                definition: symbol.and_then(|it| locate(std::slice::from_ref(it)).pop()),
            });
        }
        is_new
    }
}

/// A macro that is passed on is a constant.
fn is_function(symbol: &Symbol) -> bool {
    matches!(symbol.kind(), Kind::Function | Kind::Method)
}

/// The bytes of a line, and of those below it that are indented further or close its brackets. An
/// argument that has a line to itself stands for its call.
fn statement_at(lines: &Lines, line: u32) -> Span {
    if line == 0 || line as usize > lines.count() {
        return 0..0;
    }
    let indentation = |line: u32| outline::indentation(lines.text(line));
    let opener = (1..line).rev().find(|above| indentation(*above) < indentation(line));
    let is_argument = |opener: &u32| {
        lines.text(*opener).trim_end().ends_with('(') && !lines.text(line).contains('(')
    };
    let first = opener.filter(is_argument).unwrap_or(line);
    let is_inside = |line: &u32| {
        let text = lines.text(*line).trim_start();
        text.is_empty()
            || indentation(*line) > indentation(first)
            || indentation(*line) == indentation(first) && text.starts_with([')', '}', ']'])
    };
    let last = (first + 1..=lines.count() as u32).take_while(is_inside).last().unwrap_or(first);
    lines.start(first) as u32..lines.end(last) as u32
}

/// The names that some code calls, and those that it passes on, as a route does its handler.
fn names_used(file: &File, code: &Span) -> Vec<Span> {
    if code.is_empty() {
        return Vec::new();
    }
    let parsed = &file.parsed;
    let mut names =
        Vec::from_iter(parsed.calls.iter().filter(|it| code.contains(&it.start)).cloned());
    // In C most arguments are types, constants and the fields that macros take, and each would be sought in
    // the whole project. A function that is passed on is nearly always the file's own.
    let is_c = Ecosystem::of(&file.path) == Some(Ecosystem::C);
    let own = parsed.definitions.iter().filter(|_| is_c).map(|it| file.cut(&it.name));
    let own = FxHashSet::from_iter(own);
    let text = file.cut(code);
    for (end, _) in text.match_indices([',', ')']) {
        let before = text[..end].trim_end();
        let start = before.trim_end_matches(is_word_char).len();
        let name = code.start + start as u32..code.start + before.len() as u32;
        let is_in = |spans: &[Span]| span_at(spans, name.start).is_some();
        let is_code = !is_in(&parsed.strings) && !is_in(&parsed.comments) && !is_in(&parsed.calls);
        if !name.is_empty() && is_code && (!is_c || own.contains(file.cut(&name))) {
            names.push(name);
        }
    }
    names.sort_by_key(|it| it.start);
    names
}
