//! Output, time, memory, random numbers, promise jobs and the host's services.

use rquickjs::prelude::Func;
use rquickjs::{Ctx, Exception, Function, Object, Result, Value, qjs};

use super::codec::Bytes;
use super::units::export;
use crate::reuse::observed;
use crate::server::connection;
use crate::text::Text;
use crate::{clock, launch, output, random, whereabouts};

pub fn define(native: &Object) -> Result<()> {
    native.set("print", Func::from(print))?;
    native.set("exit", Func::from(exit))?;
    native.set("hasRealRandom", launch::get().has_grant)?;
    native.set("randomNumber", Func::from(random::number))?;
    native.set("randomBytes", Func::from(|length: usize| Bytes(random::bytes(length))))?;
    native.set("now", Func::from(|| clock::now().as_secs_f64() * 1e3))?;
    native.set("sleep", Func::from(sleep))?;
    native.set("memorySize", Func::from(memory_size))?;
    native.set("isProxy", Func::from(|value: Value| value.is_proxy()))?;
    native.set("runJobs", Func::from(run_jobs))?;
    native.set("callService", Func::from(call_service))
}

fn print(descriptor: u8, Bytes(bytes): Bytes) {
    if descriptor == output::STDOUT && connection::is_open() {
        connection::receive(&bytes);
    } else {
        output::print(descriptor, &bytes);
    }
}

/// Throws an error that no `catch` or `finally` sees.
fn exit(ctx: Ctx, Text(reason): Text) -> Result<()> {
    connection::close(&reason);
    let error = Exception::from_message(ctx.clone(), &reason)?.into_value();
    // SAFETY: The context and the value are alive.
    unsafe { qjs::JS_SetUncatchableError(ctx.as_raw().as_ptr(), error.as_raw()) };
    Err(ctx.throw(error))
}

fn sleep(milliseconds: f64) {
    whereabouts::withdraw();
    clock::sleep((milliseconds * 1e6).ceil() as u64);
}

fn memory_size() -> f64 {
    const PAGE_BYTES: f64 = 65536.0;
    std::arch::wasm32::memory_size(0) as f64 * PAGE_BYTES
}

fn run_jobs(ctx: Ctx) -> Result<()> {
    ctx.drain_jobs().or_else(|error| Err(ctx.throw(error.into_value(&ctx)?)))
}

fn call_service(ctx: Ctx, Text(request): Text) -> Result<String> {
    let request = serde_json::from_str(&request)
        .map_err(|error| Exception::throw_type(&ctx, &error.to_string()))?;
    observed::call(&request).map_err(|message| Exception::throw_message(&ctx, &message))
}

/// Tells the event loop that a rejected promise has no handler, or has gained one.
pub fn track_rejection<'js>(ctx: Ctx<'js>, promise: Value<'js>, reason: Value<'js>, handled: bool) {
    let tracked = export::<Function>(&ctx, "event-loop", "trackRejection")
        .and_then(|track| track.call::<_, ()>((promise, reason, handled)));
    if tracked.is_err() {
        // The stack or memory is full. The rejection itself still takes its course.
        ctx.catch();
    }
}
