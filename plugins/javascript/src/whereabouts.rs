//! Tells the host where the adapter is, every so often. The host stops a guest that runs out of time or
//! fuel without warning, and can then still say where it was.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::fmt::Write;
use std::ptr::{NonNull, null_mut};

use rquickjs::prelude::This;
use rquickjs::{Context, Ctx, Exception, FromJs, Function, Object, Result, Value, qjs};

use crate::text::Text;
use crate::{output, places};

/// QuickJS polls once in 10,000 calls and jumps, so this is some tens of milliseconds. It is a count
/// and not a time, so that every run uses the same fuel.
const POLLS_PER_REPORT: u32 = 128;

/// The engine hands its frames to the function of this name on `Error`.
const PREPARE: &str = "prepareStackTrace";

thread_local! {
    static POLLS: Cell<u32> = const { Cell::new(0) };
    static HAS_REPORTED: Cell<bool> = const { Cell::new(false) };
}

pub fn start_reporting(context: &Context) {
    // SAFETY: The context is alive. rquickjs's own handler is not given the context, and is not in use.
    unsafe {
        let runtime = qjs::JS_GetRuntime(context.as_raw().as_ptr());
        qjs::JS_SetInterruptHandler(runtime, Some(on_poll), null_mut());
    }
}

/// Takes the last report back. An adapter that is waiting is no longer there.
pub fn withdraw() {
    if HAS_REPORTED.replace(false) {
        output::tell_stack("");
    }
}

unsafe extern "C" fn on_poll(context: *mut qjs::JSContext, _: *mut c_void) -> c_int {
    POLLS.set((POLLS.get() + 1) % POLLS_PER_REPORT);
    if let Some(context) = NonNull::new(context).filter(|_| POLLS.get() == 0) {
        // SAFETY: The engine calls this while the runtime is locked, and the handle ends with the call.
        let ctx = unsafe { Ctx::from_raw(context) };
        if report(&ctx).is_err() {
            // The stack or memory is full, which is for the adapter's own code to meet.
            ctx.catch();
        }
    }
    0
}

/// No JavaScript runs here, so the adapter can notice nothing.
fn report(ctx: &Ctx) -> Result<()> {
    let error: Object = ctx.globals().get("Error")?;
    let usual: Value = error.get(PREPARE)?;
    error.set(PREPARE, Function::new(ctx.clone(), tell_frames)?)?;
    let made = Exception::from_message(ctx.clone(), "");
    error.set(PREPARE, usual)?;
    made.map(drop)
}

fn tell_frames<'js>(_error: Value<'js>, frames: Vec<Object<'js>>) -> Result<()> {
    let mut stack = String::new();
    for frame in &frames {
        let file: Option<Text> = ask(frame, "getFileName")?;
        let Some(Text(file)) = file.filter(|Text(file)| file.starts_with('/')) else { continue };
        let line: i32 = ask(frame, "getLineNumber")?;
        let column: i32 = ask(frame, "getColumnNumber")?;
        let (line, column) = (line.max(1) as u32, column.max(1) as u32);
        // Reading the maps of packages would slow down every run that is merely busy.
        let is_own = !file.contains("/node_modules/") || file.ends_with("ts");
        let original = is_own.then(|| places::original(&file, line, column)).flatten();
        let (file, line, column) = original.unwrap_or((file, line, column));
        let name: Option<Text> = ask(frame, "getFunctionName")?;
        let name = name.map_or("<anonymous>".into(), |Text(name)| name);
        _ = writeln!(stack, "    at {name} ({file}:{line}:{column})");
    }
    output::tell_stack(&stack);
    HAS_REPORTED.set(true);
    Ok(())
}

fn ask<'js, T: FromJs<'js>>(frame: &Object<'js>, method: &str) -> Result<T> {
    frame.get::<_, Function>(method)?.call((This(frame.clone()),))
}
