//! Requests through `wasi:http`, several at a time. A response's body is read as it arrives.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::Write;

use rquickjs::convert::List;
use rquickjs::prelude::Func;
use rquickjs::{Ctx, Error, Object, Result};
use wasip2::clocks::monotonic_clock;
use wasip2::http::outgoing_handler;
use wasip2::http::types::{
    ErrorCode, Fields, FutureIncomingResponse, IncomingBody, Method, OutgoingBody, OutgoingRequest,
    Scheme, http_error_code,
};
use wasip2::io::poll::{Pollable, poll};
use wasip2::io::streams::{InputStream, StreamError};

use super::codec::Bytes;
use super::errors::throw;

/// The most bytes of a body that are taken at once, so that timers run in between.
const PIECE_BYTES: u64 = 256 << 10;

/// A status, and each header's name and value.
type Head = List<(u16, Vec<List<(String, Bytes)>>)>;

/// How far a request has come. Dropping it gives the request up.
enum Stage {
    Waiting(FutureIncomingResponse),
    /// The stream is first, because it must be dropped before the body that it belongs to.
    Reading {
        stream: InputStream,
        _body: IncomingBody,
    },
}

thread_local! {
    static PENDING: RefCell<BTreeMap<u32, Stage>> = const { RefCell::new(BTreeMap::new()) };
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
    static REFUSALS: Cell<u32> = const { Cell::new(0) };
}

pub fn define(native: &Object) -> Result<()> {
    native.set("startRequest", Func::from(start))?;
    native.set("waitForResponses", Func::from(wait))?;
    native.set("takeHead", Func::from(take_head))?;
    native.set("readBody", Func::from(read_body))?;
    native.set("cancelRequest", Func::from(|id: u32| drop(remove(id))))
}

/// Whether a request was made and not refused. Nothing could tell when its answer goes out of date.
pub fn was_used() -> bool {
    LAST_ID.get() > REFUSALS.get()
}

/// Gives up the requests of an engine that has ended.
pub fn begin_engine() {
    PENDING.take();
    REFUSALS.set(LAST_ID.get());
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
    let coming = outgoing_handler::handle(request, None).map_err(|it| failure(&ctx, it))?;
    // A host that refuses the request stops reading, and gives the reason with the response.
    _ = body.write().expect("it is taken once").write_all(&bytes);
    _ = OutgoingBody::finish(body, None);
    insert(id, Stage::Waiting(coming));
    Ok(id)
}

/// Waits until a request has news or the time has passed, and returns those that have news.
fn wait(milliseconds: f64) -> Vec<u32> {
    crate::whereabouts::withdraw();
    PENDING.with_borrow(|pending| {
        let ids = Vec::from_iter(pending.keys().copied());
        let mut events = Vec::from_iter(pending.values().map(Stage::subscribe));
        events.push(monotonic_clock::subscribe_duration((milliseconds * 1e6).ceil() as u64));
        let mut ready = poll(&Vec::from_iter(&events));
        ready.sort_unstable();
        ready.into_iter().filter_map(|position| ids.get(position as usize).copied()).collect()
    })
}

impl Stage {
    fn subscribe(&self) -> Pollable {
        match self {
            Self::Waiting(coming) => coming.subscribe(),
            Self::Reading { stream, .. } => stream.subscribe(),
        }
    }
}

fn take_head(ctx: Ctx, id: u32) -> Result<Head> {
    let outcome = match remove(id) {
        Some(Stage::Waiting(coming)) => coming.get().and_then(|it| it.ok()),
        _ => None,
    };
    let outcome = outcome.ok_or_else(|| throw(&ctx, "the response has not begun"))?;
    let response = outcome.map_err(|error| failure(&ctx, error))?;
    let headers = response.headers().entries().into_iter();
    let headers = headers.map(|(name, value)| List((name, Bytes(value)))).collect();
    let body = response.consume().expect("it is taken once");
    let stream = body.stream().expect("it is taken once");
    insert(id, Stage::Reading { stream, _body: body });
    Ok(List((response.status(), headers)))
}

/// Returns what has arrived, which may be nothing, or `None` at the body's end.
fn read_body(ctx: Ctx, id: u32) -> Result<Option<Bytes>> {
    let stage = remove(id);
    let Some(Stage::Reading { stream, .. }) = &stage else { return Ok(None) };
    match stream.read(PIECE_BYTES) {
        Ok(bytes) => {
            PENDING.with_borrow_mut(|pending| pending.extend(stage.map(|it| (id, it))));
            Ok(Some(Bytes(bytes)))
        }
        Err(StreamError::Closed) => Ok(None),
        Err(StreamError::LastOperationFailed(error)) => Err(match http_error_code(&error) {
            Some(code) => failure(&ctx, code),
            None => throw(&ctx, error.to_debug_string()),
        }),
    }
}

fn insert(id: u32, stage: Stage) {
    PENDING.with_borrow_mut(|pending| pending.insert(id, stage));
}

fn remove(id: u32) -> Option<Stage> {
    PENDING.with_borrow_mut(|pending| pending.remove(&id))
}

/// A refusal has no message of its own: the host gives the reason to the user.
fn failure(ctx: &Ctx, error: ErrorCode) -> Error {
    REFUSALS.set(REFUSALS.get() + u32::from(matches!(error, ErrorCode::HttpRequestDenied)));
    match error {
        ErrorCode::HttpRequestDenied => throw(ctx, "refused"),
        ErrorCode::InternalError(Some(message)) => throw(ctx, message),
        other => throw(ctx, other.to_string()),
    }
}
