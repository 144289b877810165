//! A QuickJS instance, with the runtime's native functions in it.

use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Result, Runtime};

use crate::text::Text;
use crate::{native, random, vfs, whereabouts};

/// How much of the stack in linear memory JavaScript may use before it gets a `RangeError`. The
/// host's own stack grows alongside, several times as fast, and must not run out first.
const STACK_LIMIT: usize = 1 << 20;

/// How much may be allocated before the first search for cycles.
const FIRST_COLLECTION: usize = 8 << 20;

/// Runs one adapter or one server.
pub struct Engine(Context);

/// A failure is a message for the user.
pub type Outcome<T> = std::result::Result<T, String>;

impl Engine {
    pub fn start() -> Outcome<Self> {
        vfs::set_working_folder(None);
        random::begin_engine();
        native::network::begin_engine();
        Self::create().map_err(|error| format!("cannot start JavaScript: {error}"))
    }

    fn create() -> Result<Self> {
        let runtime = Runtime::new()?;
        runtime.set_max_stack_size(STACK_LIMIT);
        runtime.set_gc_threshold(FIRST_COLLECTION);
        let context = Context::full(&runtime)?;
        native::install(&context)?;
        whereabouts::start_reporting(&context);
        Ok(Self(context))
    }

    /// Frees cycles now, so that no query on a restored snapshot has to walk the whole heap.
    pub fn collect_garbage(&self) {
        let runtime = self.0.runtime();
        runtime.run_gc();
        let in_use = runtime.memory_usage().malloc_size as usize;
        runtime.set_gc_threshold(in_use + in_use / 2 + FIRST_COLLECTION);
    }

    /// Runs `action`, and words any exception.
    pub fn enter<T>(&self, action: impl for<'js> FnOnce(&Ctx<'js>) -> Result<T>) -> Outcome<T> {
        self.0.with(|ctx| {
            action(&ctx).catch(&ctx).map_err(|error| match error {
                // The JavaScript side throws finished messages. Anything else means that it could not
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
