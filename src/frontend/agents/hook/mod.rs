//! Answers an agent's hooks in EDC's inject mode. It can add context, warn, or deny a call. It
//! never allows one, which would skip the agent's own permission prompt.

mod fit;
mod marks;
mod reply;
mod shell;
mod shell_words;
mod touched;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Agent;
use crate::compat::edc::contract::{Classifier, FOLDER, INDEX, MANIFEST, Manifest, State};
use crate::compat::edc::{Docs, ENTRY_FILES, Mode, check_index};
use crate::engine::view::{Absent, Hidden, Policy, View};
use crate::storage::canonical_or_planned;
use crate::text::one_line;
use fit::Doc;
use marks::Marks;
use reply::Reply;
use touched::{Certainty, Touched};

/// More would leave each too little room. The rest are named, and come with a later call.
const MAX_DOCS: usize = 6;

/// What the registered command line says.
pub struct Hook {
    pub agent: Agent,
    pub root: Option<PathBuf>,
    /// Overrides the manifest's.
    pub mode: Option<Mode>,
}

impl Hook {
    /// The JSON to print for the JSON that the agent sent.
    pub fn answer(&self, event: &Value) -> Value {
        let current = canonical_or_planned(Path::new(event["cwd"].as_str().unwrap_or(".")));
        let by_content = if event["tool_name"].is_null() { "" } else { "PreToolUse" };
        let name = event["hook_event_name"].as_str().unwrap_or(by_content);
        let touched = match name {
            "SessionStart" => None,
            "PreToolUse" if let Some(touched) = touched::by(event, &current) => Some(touched),
            _ => return json!({}),
        };
        let (docs, mut reply) = (self.docs(&current, touched.as_deref()), Reply::default());
        if let Err(problem) = self.fill(&mut reply, &docs, event, touched) {
            reply.warn(format!("no EDC docs can be added: {problem}; run `proagent edc doctor`"));
        }
        reply.to_json(self.agent, name)
    }

    /// By an absolute path an agent may edit another checkout than the one that it is in.
    fn docs(&self, current: &Path, touched: Option<&[Touched]>) -> Docs {
        if let Some(root) = &self.root {
            return Docs { root: canonical_or_planned(root) };
        }
        let starts = std::env::var_os("CLAUDE_PROJECT_DIR").into_iter().chain([".".into()]);
        let mut starts = starts.filter_map(|folder| dunce::canonicalize(folder).ok());
        let of_the_file = || match touched? {
            [only] if only.certainty == Certainty::File => {
                Docs::nearest(&canonical_or_planned(&only.path))
            }
            _ => None,
        };
        let found = of_the_file()
            .or_else(|| Docs::nearest(current))
            .or_else(|| starts.find_map(|it| Docs::nearest(&it)));
        found.unwrap_or_else(|| Docs { root: current.into() })
    }

    /// `touched` is none at the start of a session.
    fn fill(
        &self,
        reply: &mut Reply,
        docs: &Docs,
        event: &Value,
        touched: Option<Vec<Touched>>,
    ) -> Result<(), String> {
        let manifest = docs.manifest()?;
        if self.mode.map_or_else(|| Mode::of(&manifest), Ok)? == Mode::Advisory {
            return Ok(());
        }
        manifest.faults().for_each(|fault| reply.warn(fault));
        let mut marks = Marks::open(&docs.root, event);
        match touched {
            Some(touched) => route(reply, docs, &manifest, &mut marks, touched)?,
            None => {
                marks.start_session(matches!(event["source"].as_str(), Some("compact" | "clear")));
                add_index(reply, docs);
            }
        }
        if !marks.has("stale")
            && let Some(doubt) = manifest.doubt(docs.head().as_deref())
        {
            marks.add("stale");
            reply.warn_of_staleness(doubt);
        }
        marks.save();
        Ok(())
    }
}

fn add_index(reply: &mut Reply, docs: &Docs) {
    match docs.index() {
        Ok(text) => {
            check_index(&text).unwrap_or_else(|problem| reply.warn(problem));
            reply.docs.push(Doc::new(
                format!("[edc] The project's index, `{INDEX}`"),
                INDEX,
                &text,
            ));
        }
        Err(problem) => reply.warn(problem),
    }
}

fn route(
    reply: &mut Reply,
    docs: &Docs,
    manifest: &Manifest,
    marks: &mut Marks,
    touched: Vec<Touched>,
) -> Result<(), String> {
    let ignored = docs.ignore_patterns()?;
    let classifier = Classifier::new(manifest, &ignored)?;
    let view = View::new(&docs.root, &[], Policy::default());
    let (mut modules, mut uncovered) = (IndexMap::new(), Vec::new());
    for touched in touched {
        // The agent has to be able to read the docs, and to mend a manifest that stops it.
        let is_routed = |path: &String| !Path::new(path).starts_with(FOLDER);
        let Some(path) = touched.relative_to(&docs.root).filter(is_routed) else { continue };
        let shown = one_line(&path, 200);
        match classifier.classify(&path) {
            State::Module(module) => {
                modules.entry((&module.name, &module.doc)).or_insert((module, shown));
            }
            State::Ambiguous(rivals) if touched.certainty != Certainty::Mention => {
                reply.deny(format!("`{shown}` is ambiguous: it is claimed by {rivals}. Give it one owner in `{MANIFEST}`"));
            }
            State::Uncovered
                if touched.certainty == Certainty::File
                    && manifest.unmatched_policy() != "allow" =>
            {
                uncovered.extend(needs_cover(&view, &path).then_some(shown));
            }
            _ => {}
        }
    }
    if manifest.unmatched_policy() == "fail" {
        for path in &uncovered {
            reply.deny(format!("`{path}` is in no module, and `unmatchedPathPolicy` is `fail`. Cover it in `{MANIFEST}`"));
        }
    }
    if reply.is_denial() {
        return Ok(());
    }
    for path in uncovered.iter().filter(|path| marks.add(&format!("uncovered {path}"))) {
        reply.warn(format!("`{path}` is in no module of `{MANIFEST}`, so it has no doc"));
    }
    for (module, path) in modules.into_values() {
        let (name, mark) = (one_line(&module.name, 100), format!("module {}", module.name));
        if marks.has(&mark) {
            continue;
        }
        match docs.module_doc(module) {
            Err(problem) => reply.warn(problem),
            Ok((file, _)) if reply.docs.len() == MAX_DOCS => {
                reply.mention(format!("The doc of module \"{name}\" is in `{file}`"))
            }
            Ok((file, text)) => {
                let header =
                    format!("[edc] Auto-injected context for module \"{name}\" (touching {path})");
                reply.docs.push(Doc::new(header, file, &text));
                marks.add(&mark);
            }
        }
    }
    Ok(())
}

/// A manifest covers what git tracks, and not build products, packages or git's own files. The
/// entry file is what the agent is told to read first.
fn needs_cover(view: &View, path: &str) -> bool {
    let is_untracked = matches!(
        view.hides(path),
        Some(Absent::Hidden { by: Hidden::Ignored { .. } | Hidden::Worktree, .. })
    );
    !is_untracked && !path.starts_with(".git/") && !ENTRY_FILES.contains(&path)
}
