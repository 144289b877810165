//! The value that promise jobs take over from the code that registered them. `scripts/quickjs.patch`
//! adds it to the engine.

use rquickjs::prelude::Func;
use rquickjs::{Ctx, Object, Result, Value, qjs};

unsafe extern "C" {
    fn JS_GetAsyncContext(context: *mut qjs::JSContext) -> qjs::JSValue;
    fn JS_SetAsyncContext(context: *mut qjs::JSContext, value: qjs::JSValue);
}

pub fn define(native: &Object) -> Result<()> {
    native.set("asyncContext", Func::from(get))?;
    native.set("setAsyncContext", Func::from(set))
}

fn get(ctx: Ctx<'_>) -> Value<'_> {
    // SAFETY: The context is alive, and the engine returns a reference for the caller to own.
    unsafe { Value::from_raw(ctx.clone(), JS_GetAsyncContext(ctx.as_raw().as_ptr())) }
}

fn set<'js>(ctx: Ctx<'js>, value: Value<'js>) {
    // SAFETY: The context and the value are alive, and the engine takes a reference of its own.
    unsafe { JS_SetAsyncContext(ctx.as_raw().as_ptr(), value.as_raw()) }
}
