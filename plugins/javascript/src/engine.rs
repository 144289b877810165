//! A QuickJS instance with one adapter in it, driven through `js/adapter.js`.

use rquickjs::function::IntoArgs;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Function, Object, Result, Runtime};

use crate::exports::proagent::context::framework::{Info, Lines, Query, Retrieval, Snippet};
use crate::exports::proagent::context::needs::{Declaration, Destination, Setting};
use crate::text::Text;
use crate::{facts, native, whereabouts};

/// How much of the stack in linear memory JavaScript may use before it gets a `RangeError`. The
/// host's own stack grows alongside, several times as fast, and must not run out first.
const STACK_LIMIT: usize = 1 << 20;

/// How much may be allocated before the first search for cycles.
const FIRST_COLLECTION: usize = 8 << 20;

/// A running adapter.
pub struct Engine(Context);

/// A failure is a message for the user.
type Outcome<T> = std::result::Result<T, String>;

impl Engine {
    /// Loads the module at `entry`, and creates its adapter.
    pub fn load(entry: &str) -> Outcome<(Self, Info)> {
        let engine = Self::start().map_err(|error| format!("cannot start JavaScript: {error}"))?;
        let info = engine.enter(|ctx| {
            let info = call(ctx, "load", (entry,))?;
            Ok(Info {
                name: text(&info, "name")?,
                version: text(&info, "version")?,
                description: text(&info, "description")?,
                capabilities: texts(&info, "capabilities")?,
            })
        })?;
        Ok((engine, info))
    }

    fn start() -> Result<Self> {
        let runtime = Runtime::new()?;
        runtime.set_max_stack_size(STACK_LIMIT);
        runtime.set_gc_threshold(FIRST_COLLECTION);
        let context = Context::full(&runtime)?;
        native::install(&context)?;
        whereabouts::start_reporting(&context);
        Ok(Self(context))
    }

    /// Asks the adapter what it needs.
    pub fn needs(&self) -> Outcome<Declaration> {
        self.enter(|ctx| {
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
        self.enter(|ctx| call(ctx, "discover", (roots.to_vec(),)).map(drop))
    }

    /// Puts a query to the adapter.
    pub fn retrieve(&self, query: Query) -> Outcome<Retrieval> {
        let Query { task, scopes, max_bytes, depth, capability } = query;
        self.enter(|ctx| {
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

    /// Frees cycles now, so that no query on a restored snapshot has to walk the whole heap.
    pub fn collect_garbage(&self) {
        let runtime = self.0.runtime();
        runtime.run_gc();
        let in_use = runtime.memory_usage().malloc_size as usize;
        runtime.set_gc_threshold(in_use + in_use / 2 + FIRST_COLLECTION);
    }

    fn enter<T>(&self, action: impl for<'js> FnOnce(&Ctx<'js>) -> Result<T>) -> Outcome<T> {
        self.0.with(|ctx| {
            action(&ctx).catch(&ctx).map_err(|error| match error {
                // `js/adapter.js` throws finished messages. Anything else means that it could not
                // even report the failure, usually for lack of memory.
                CaughtError::Value(value) => match value.get() {
                    Ok(Text(message)) => message,
                    Err(_) => "the JavaScript engine ran out of memory".into(),
                },
                error => error.to_string().trim_end().into(),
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
