//! Keeps the text of functions out of memory where their file can never change. `toString` then reads
//! it from the file. `scripts/quickjs.patch` lets the engine do that.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::c_int;
use std::ptr::NonNull;

use rquickjs::{Ctx, Exception, IntoJs, Result, Value, qjs};

use crate::text::decode_utf8;
use crate::{launch, vfs};

type ReadSource =
    unsafe extern "C" fn(*mut qjs::JSContext, qjs::JSAtom, c_int, c_int) -> qjs::JSValue;

unsafe extern "C" {
    fn JS_OmitNextSource(context: *mut qjs::JSContext, start: c_int, read: ReadSource);
}

thread_local! {
    /// The modules that have been read and not yet compiled, and whose text can be read again.
    static REREADABLE: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
}

/// Notes a module that is to be compiled. Its decoding must have moved nothing, or offsets would differ.
pub fn note_module(path: &str, bytes: &[u8], source: &str) {
    if launch::get().pins(path) && bytes == source.as_bytes() {
        REREADABLE.with_borrow_mut(|paths| paths.insert(path.into()));
    }
}

/// Runs `compile` on a script that holds the module at `path` from the byte `start` on.
pub fn omit_while<T>(ctx: &Ctx, path: &str, start: c_int, compile: impl FnOnce() -> T) -> T {
    // SAFETY: The context is alive.
    let omit = |start| unsafe { JS_OmitNextSource(ctx.as_raw().as_ptr(), start, read_source) };
    if REREADABLE.with_borrow_mut(|paths| paths.remove(path)) {
        omit(start);
    }
    let compiled = compile();
    // The request must not pass to another script if this one never reached the parser.
    omit(-1);
    compiled
}

unsafe extern "C" fn read_source(
    context: *mut qjs::JSContext,
    file: qjs::JSAtom,
    offset: c_int,
    length: c_int,
) -> qjs::JSValue {
    // SAFETY: The engine calls this with its live context, and owns the reference that is returned.
    unsafe {
        let ctx = Ctx::from_raw(NonNull::new_unchecked(context));
        let path = Value::from_raw(ctx.clone(), qjs::JS_AtomToString(context, file));
        match read(&ctx, &path, offset as u64, length as usize) {
            Ok(text) => qjs::JS_DupValue(context, text.as_raw()),
            Err(_) => qjs::JS_EXCEPTION,
        }
    }
}

fn read<'js>(ctx: &Ctx<'js>, path: &Value<'js>, offset: u64, length: usize) -> Result<Value<'js>> {
    let path: String = path.get()?;
    let bytes =
        vfs::File::open(&path).and_then(|file| file.read(offset, length)).map_err(|error| {
            Exception::throw_message(
                ctx,
                &format!("{}: cannot read a function in `{path}`", error.0),
            )
        })?;
    decode_utf8(bytes).into_js(ctx)
}
