//! Requests through `wasi:http`, several at a time. The host answers with a whole response.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{Read, Write};

use rquickjs::convert::List;
use rquickjs::prelude::Func;
use rquickjs::{Ctx, Object, Result};
use wasip2::clocks::monotonic_clock;
use wasip2::http::outgoing_handler;
use wasip2::http::types::{
    ErrorCode, Fields, FutureIncomingResponse, Method, OutgoingBody, OutgoingRequest, Scheme,
};
use wasip2::io::poll::poll;

use super::codec::Bytes;
use super::errors::throw;

/// A status, each header's name and value, and a body.
type Response = List<(u16, Vec<List<(String, Bytes)>>, Bytes)>;

thread_local! {
    static PENDING: RefCell<BTreeMap<u32, FutureIncomingResponse>> =
        const { RefCell::new(BTreeMap::new()) };
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
    static REFUSALS: Cell<u32> = const { Cell::new(0) };
}

pub fn define(native: &Object) -> Result<()> {
    native.set("startRequest", Func::from(start))?;
    native.set("waitForResponses", Func::from(wait))?;
    native.set("takeResponse", Func::from(take))?;
    native.set("cancelRequest", Func::from(|id: u32| drop(remove(id))))
}

/// Whether a request was made and not refused. Nothing could tell when its answer goes out of date.
pub fn was_used() -> bool {
    LAST_ID.get() > REFUSALS.get()
}

fn start(
    ctx: Ctx,
    method: String,
    List((scheme, authority, path)): List<(String, String, String)>,
    headers: Vec<List<(String, Bytes)>>,
    Bytes(bytes): Bytes,
) -> Result<u32> {
    let id = LAST_ID.get() + 1;
    LAST_ID.set(id);
    let fields = Fields::new();
    for List((name, Bytes(value))) in headers {
        // As in a browser, a header that only the host may set is passed over.
        _ = fields.append(&name, &value);
    }
    let request = OutgoingRequest::new(fields);
    request
        .set_method(&Method::Other(method))
        .and_then(|()| request.set_scheme(Some(&Scheme::Other(scheme))))
        .and_then(|()| request.set_authority(Some(&authority)))
        .and_then(|()| request.set_path_with_query(Some(&path)))
        .map_err(|()| throw(&ctx, "the method or the URL is not valid"))?;
    let body = request.body().expect("it is taken once");
    let coming = outgoing_handler::handle(request, None).map_err(|it| throw(&ctx, describe(it)))?;
    // A host that refuses the request stops reading, and gives the reason with the response.
    _ = body.write().expect("it is taken once").write_all(&bytes);
    _ = OutgoingBody::finish(body, None);
    PENDING.with_borrow_mut(|pending| pending.insert(id, coming));
    Ok(id)
}

/// Waits until a request has ended or the time has passed, and returns those that have ended.
fn wait(milliseconds: f64) -> Vec<u32> {
    crate::whereabouts::withdraw();
    PENDING.with_borrow(|pending| {
        let ids = Vec::from_iter(pending.keys().copied());
        let mut events = Vec::from_iter(pending.values().map(FutureIncomingResponse::subscribe));
        events.push(monotonic_clock::subscribe_duration((milliseconds * 1e6).ceil() as u64));
        let mut ready = poll(&Vec::from_iter(&events));
        ready.sort_unstable();
        ready.into_iter().filter_map(|position| ids.get(position as usize).copied()).collect()
    })
}

fn take(ctx: Ctx, id: u32) -> Result<Response> {
    let outcome = remove(id).and_then(|coming| coming.get()?.ok());
    let outcome = outcome.ok_or_else(|| throw(&ctx, "the request has not ended"))?;
    let response = outcome.map_err(|error| throw(&ctx, describe(error)))?;
    let headers = response.headers().entries().into_iter();
    let headers = headers.map(|(name, value)| List((name, Bytes(value)))).collect();
    let body = response.consume().expect("it is taken once");
    let mut bytes = Vec::new();
    let read = body.stream().expect("it is taken once").read_to_end(&mut bytes);
    read.map_err(|error| throw(&ctx, error.to_string()))?;
    Ok(List((response.status(), headers, Bytes(bytes))))
}

fn remove(id: u32) -> Option<FutureIncomingResponse> {
    PENDING.with_borrow_mut(|pending| pending.remove(&id))
}

/// The host tells the user why it refuses a request.
fn describe(error: ErrorCode) -> String {
    REFUSALS.set(REFUSALS.get() + u32::from(matches!(error, ErrorCode::HttpRequestDenied)));
    match error {
        ErrorCode::HttpRequestDenied => "the host refused the request".into(),
        ErrorCode::InternalError(Some(message)) => message,
        other => other.to_string(),
    }
}
