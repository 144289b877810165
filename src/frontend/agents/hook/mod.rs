//! Answers an agent's hooks in EDC's inject mode. It can add context, warn, or deny a call. It
//! never allows one, which would skip the agent's own permission prompt. A user's prompt is another
//! matter, for which see [`prompt`].

mod already_said;
mod conversation;
pub mod event;
mod fit;
mod gemini;
mod markers;
pub mod named_path;
mod passages;
pub mod prompt;
mod reply;
mod route;
mod shell;
pub mod shell_words;
pub mod touched;
mod transcript;

use std::path::{Path, PathBuf};

use already_said::AlreadySaid;
use fit::Doc;
use named_path::{Certainty, Touched};
use proagent_base::error::Error;
use proagent_base::storage::canonical_or_planned;
use proagent_edc::INDEX;
use proagent_view::{MAX_PATH_BYTES, View};
use reply::Reply;
use route::route;
use serde_json::{Value, json};

use super::Agent;
use crate::edc::{Docs, Mode, check_index};
use crate::host::{Host, Options};
use crate::project::{Approvals, find_root, is_marked};

/// What the registered command line says.
pub struct Hook {
    pub agent: Agent,
    pub options: Options,
    /// Overrides the manifest's.
    pub mode: Option<Mode>,
}

impl Hook {
    /// The JSON to print for the JSON that the agent sent.
    pub fn answer(&self, event: &Value) -> Value {
        let current = working_folder(event);
        let by_content = if event["tool_name"].is_null() { "" } else { "PreToolUse" };
        let name = event["hook_event_name"].as_str().unwrap_or(by_content);
        let touched = match name {
            "SessionStart" => None,
            "PreToolUse" if let Some(touched) = touched::by(event, &current) => Some(touched),
            _ => return json!({}),
        };
        let docs = self.docs(&current, touched.as_deref());
        let mut reply = Reply::default();
        let docs = self.restrict(docs, current);
        if let Err(problem) = docs.and_then(|docs| self.fill(&mut reply, &docs, event, touched)) {
            reply.warn(format!("no EDC docs can be added: {problem}; run `proagent edc doctor`"));
        }
        let mut reply = reply.to_json(self.agent, name);
        if let Some(Value::String(context)) =
            reply.pointer_mut("/hookSpecificOutput/additionalContext")
            && gemini::is_calling(self.agent, event)
        {
            *context = gemini::escape(context);
        }
        if name == "SessionStart" {
            reply::repeat_for_other_agents(&mut reply, self.agent, event);
        }
        reply
    }

    /// Drops the record of what the conversation has been told, so that it is all said again.
    pub fn forget(&self, event: &Value) {
        if let Ok(root) = find_root(self.options.root.as_deref(), &working_folder(event))
            && self.is_project(&root)
        {
            let mut said = AlreadySaid::open(&root, self.agent, event);
            said.forget();
            said.save();
        }
    }

    /// A hook in the user's own settings also runs in folders such as Downloads.
    fn is_project(&self, root: &Path) -> bool {
        self.options.root.is_some() || is_marked(root)
    }

    /// By an absolute path an agent may edit another checkout than the one that it is in.
    fn docs(&self, current: &Path, touched: Option<&[Touched]>) -> Docs {
        if let Some(root) = &self.options.root {
            return Docs::at(canonical_or_planned(root));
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
        found.unwrap_or_else(|| Docs::at(current.into()))
    }

    /// What a hook adds reaches the model, so it is read through the view that frameworks have.
    fn restrict(&self, docs: Docs, current: PathBuf) -> Result<Docs, String> {
        if !docs.exist() {
            return Ok(docs);
        }
        let view = || {
            let root = find_root(self.options.root.as_deref(), &docs.root)?;
            let start = if current.starts_with(&docs.root) { current } else { docs.root.clone() };
            let host =
                Host::open_from(start, Options { root: Some(root), ..self.options.clone() })?;
            let policy = host.policy(&Approvals::load(host.root())?)?;
            Ok(View::new(host.root(), &[], policy))
        };
        let view = view().map_err(|error: Error| error.to_string())?;
        Ok(docs.seen_through(view))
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
        let mut said = AlreadySaid::open(&docs.root, self.agent, event);
        let added = match touched {
            Some(touched) => route(reply, docs, &manifest, &mut said, touched)?,
            None => {
                add_index(reply, docs);
                Vec::new()
            }
        };
        if !said.has("stale", "")
            && let Some(reason) = manifest.stale_reason(docs.head().as_deref())
        {
            said.add("stale", "");
            reply.warn_of_staleness(reason);
        }
        let is_shared = added.len() > 1;
        for (doc, is_cut) in added.iter().zip(reply.fitted(self.agent).are_cut) {
            doc.record(&mut said, is_cut && is_shared);
        }
        said.save();
        Ok(())
    }
}

fn working_folder(event: &Value) -> PathBuf {
    let named = event["cwd"].as_str().or(event["workspace_roots"][0].as_str());
    let folder = named.filter(|folder| (1..=MAX_PATH_BYTES).contains(&folder.len()));
    canonical_or_planned(Path::new(folder.unwrap_or(".")))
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
