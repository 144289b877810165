//! The calls into `js/adapter.js`, and the records that their results become.

use rquickjs::function::IntoArgs;
use rquickjs::{Ctx, Function, Object, Result};

use crate::engine::{Engine, Outcome};
use crate::exports::proagent::context::framework::{Info, Lines, Query, Retrieval, Snippet};
use crate::exports::proagent::context::needs::{Declaration, Destination, Setting};
use crate::text::Text;
use crate::{facts, native};

/// An engine with one adapter in it.
pub struct Adapter(pub Engine);

impl Adapter {
    /// Loads the module at `entry`, and creates its adapter. With `may_be_program`, a module that acts
    /// as a program does is stopped.
    pub fn load(entry: &str, may_be_program: bool) -> Outcome<(Self, Info)> {
        let engine = Engine::start()?;
        let info = engine.enter(|ctx| {
            let info = call(ctx, "load", (entry, may_be_program))?;
            Ok(Info {
                name: text(&info, "name")?,
                version: text(&info, "version")?,
                description: text(&info, "description")?,
                capabilities: texts(&info, "capabilities")?,
            })
        })?;
        Ok((Self(engine), info))
    }

    /// Asks the adapter what it needs.
    pub fn needs(&self) -> Outcome<Declaration> {
        self.0.enter(|ctx| {
            let needs = call(ctx, "needs", ())?;
            let destination = |it: &Object| {
                Ok(Destination { host: text(it, "host")?, headers: texts(it, "headers")? })
            };
            let setting = |it: &Object| {
                Ok(Setting {
                    name: text(it, "name")?,
                    description: text(it, "description")?,
                    required: it.get("required")?,
                })
            };
            let hosts: Vec<Object> = needs.get("hosts")?;
            let settings: Vec<Object> = needs.get("settings")?;
            let limit = |key| needs.get::<_, Option<f64>>(key);
            Ok(Declaration {
                hosts: hosts.iter().map(destination).collect::<Result<_>>()?,
                post: needs.get("post")?,
                ignored_paths: texts(&needs, "ignoredPaths")?,
                fuel: limit("fuel")?.map(|it| it as u64),
                timeout_seconds: limit("timeoutSeconds")?.map(|it| it.ceil() as u32),
                memory_mib: limit("memoryMib")?.map(|it| it.ceil() as u32),
                settings: settings.iter().map(setting).collect::<Result<_>>()?,
            })
        })
    }

    /// Calls the adapter's `discover`.
    pub fn discover(&self, roots: &[String]) -> Outcome<()> {
        self.0.enter(|ctx| call(ctx, "discover", (roots.to_vec(),)).map(drop))
    }

    /// Puts a query to the adapter.
    pub fn retrieve(&self, query: Query) -> Outcome<Retrieval> {
        let Query { task, scopes, max_bytes, depth, capability } = query;
        self.0.enter(|ctx| {
            let result = call(ctx, "retrieve", (task, scopes, max_bytes, depth, capability))?;
            if let Some(stated) = result.get::<_, Option<Object>>("facts")? {
                facts::state(&stated)?;
            }
            let snippets: Vec<Object> = result.get("snippets")?;
            Ok(Retrieval {
                snippets: snippets.iter().map(snippet).collect::<Result<_>>()?,
                truncated: result.get("truncated")?,
                warnings: texts(&result, "warnings")?,
            })
        })
    }
}

fn call<'js>(ctx: &Ctx<'js>, method: &str, args: impl IntoArgs<'js>) -> Result<Object<'js>> {
    native::export::<Function>(ctx, "adapter", method)?.call(args)
}

fn snippet(snippet: &Object) -> Result<Snippet> {
    let lines: Option<Vec<u32>> = snippet.get("lines")?;
    Ok(Snippet {
        path: text(snippet, "path")?,
        text: text(snippet, "text")?,
        reason: text(snippet, "reason")?,
        confidence: snippet.get("confidence")?,
        stale: snippet.get("stale")?,
        provenance: texts(snippet, "provenance")?,
        lines: match lines.as_deref() {
            Some(&[first, last]) => Some(Lines { first, last }),
            _ => None,
        },
    })
}

fn text(object: &Object, key: &str) -> Result<String> {
    object.get(key).map(|Text(text)| text)
}

fn texts(object: &Object, key: &str) -> Result<Vec<String>> {
    Ok(object.get::<_, Vec<Text>>(key)?.into_iter().map(|Text(text)| text).collect())
}
