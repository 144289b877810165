//! Decides what a tool call gets for the paths that it touches: module docs, a warning or a denial.

use std::path::Path;

use indexmap::IndexMap;
use proagent_base::storage;
use proagent_base::text::one_line;
use proagent_edc::work::WorkLimit;
use proagent_edc::{Classifier, FOLDER, MANIFEST, Manifest, State};
use proagent_view::{Absent, Hidden};

use super::already_said::AlreadySaid;
use super::fit::Doc;
use super::named_path::{Certainty, Touched};
use super::reply::Reply;
use crate::edc::{Docs, ENTRY_FILES};

/// More would leave each too little room. The rest are named, and come with a later call.
const MAX_DOCS: usize = 6;

/// The work of routing one call's paths, which takes about half a second.
const MAX_COMPARISONS: u64 = 200_000_000;

/// A module's doc, as the conversation's record knows it.
pub struct DocVersion {
    topic: String,
    hash: String,
}

impl DocVersion {
    /// A doc that was cut to make room for others is due again when a call is about it alone.
    fn is_due(&self, said: &AlreadySaid, is_alone: bool) -> bool {
        !said.has(&self.topic, &self.hash) && (is_alone || !said.has(&self.topic, &self.squeezed()))
    }

    pub fn record(&self, said: &mut AlreadySaid, was_squeezed: bool) {
        said.add(&self.topic, &if was_squeezed { self.squeezed() } else { self.hash.clone() });
    }

    fn squeezed(&self) -> String {
        format!("part of {}", self.hash)
    }
}

/// Returns the docs that it has added to `reply`, in order.
pub fn route(
    reply: &mut Reply,
    docs: &Docs,
    manifest: &Manifest,
    said: &mut AlreadySaid,
    touched: Vec<Touched>,
) -> Result<Vec<DocVersion>, String> {
    let ignored = docs.ignore_patterns()?;
    let classifier = Classifier::new(manifest, &ignored)?;
    let mut work = WorkLimit::new(MAX_COMPARISONS);
    let mut modules = IndexMap::new();
    let mut uncovered = Vec::new();
    for touched in touched {
        // The agent has to be able to read the docs, and to mend a manifest that stops it.
        let is_routed = |path: &String| !Path::new(path).starts_with(FOLDER);
        let Some(path) = touched.relative_to(&docs.root).filter(is_routed) else { continue };
        let shown = one_line(&path, 200);
        let Some(state) = classifier.classify_within(&path, &mut work) else {
            reply.warn(format!("`{MANIFEST}` has too many rules to route every path of this call"));
            break;
        };
        match state {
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
                uncovered.extend(needs_cover(docs, &path).then_some(shown));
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
        return Ok(Vec::new());
    }
    for path in &uncovered {
        let topic = format!("uncovered {path}");
        if !said.has(&topic, "") {
            if reply.has_room_to_warn() {
                said.add(&topic, "");
            }
            reply.warn(format!("`{path}` is in no module of `{MANIFEST}`, so it has no doc"));
        }
    }
    let mut added = Vec::new();
    let is_alone = modules.len() == 1;
    for (module, path) in modules.into_values() {
        let (file, text) = match docs.module_doc(module) {
            Ok(found) => found,
            Err(problem) => {
                reply.warn(problem);
                continue;
            }
        };
        let version = DocVersion {
            topic: format!("module {}", module.name),
            hash: storage::key(&[text.as_bytes()]),
        };
        if !version.is_due(said, is_alone) {
            continue;
        }
        let name = one_line(&module.name, 100);
        if reply.docs.len() == MAX_DOCS {
            reply.mention(format!("The doc of module \"{name}\" is in `{file}`"));
        } else {
            let header =
                format!("[edc] Auto-injected context for module \"{name}\" (touching {path})");
            reply.docs.push(Doc::new(header, file, &text));
            added.push(version);
        }
    }
    Ok(added)
}

/// A manifest covers what git tracks, and not build products, packages or git's own files. The
/// entry file is what the agent is told to read first.
fn needs_cover(docs: &Docs, path: &str) -> bool {
    let is_untracked = matches!(
        docs.hides(path),
        Some(Absent::Hidden { by: Hidden::Ignored { .. } | Hidden::Worktree, .. })
    );
    !is_untracked && !path.starts_with(".git/") && !ENTRY_FILES.contains(&path)
}
