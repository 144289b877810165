//! The guest's two ways to make a request: the standard `wasi:http`, and the `http` service, for
//! toolchains that lack its definitions. Both go through one [`Gate`].

mod addresses;
mod gate;
mod requests;
mod response;
mod stream;

use std::sync::Arc;

use bytes::Bytes;
use gate::{Arriving, Body, Failure, Gate, MAX_BODY_BYTES, MAX_HEADER_BYTES, Request, refused};
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use http_body_util::channel::{Channel, Sender};
use http_body_util::{BodyExt, Full};
pub use requests::{Requests, Wanted};
use wasmtime::component::{HasSelf, Linker};
use wasmtime_wasi_http::{
    Error, RequestOptions, WasiBody, WasiHttpCtx, WasiHttpCtxView, WasiHttpHooks, WasiHttpView,
};

use super::Guest;
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::http as service;

/// The most headers of a request to the service. A `HeaderMap` panics at some thousands.
const MAX_HEADERS: usize = 200;

type Boxed<T> = Box<dyn Future<Output = Result<T, Error>> + Send>;

pub struct Network {
    pub gate: Arc<Gate>,
    context: WasiHttpCtx,
    hooks: Hooks,
}

struct Hooks(Arc<Gate>);

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    wasmtime_wasi_http::p2::add_only_http_to_linker_async(linker)?;
    service::add_to_linker::<_, HasSelf<_>>(linker, |guest| guest)
}

impl Network {
    pub fn new(context: &RunContext) -> Self {
        let gate = Arc::new(Gate::new(context.grant.clone(), &context.limits));
        let mut context = WasiHttpCtx::new();
        // A guest may hold thousands of sets of headers, outside its own memory.
        context.set_field_size_limit(MAX_HEADER_BYTES);
        Self { hooks: Hooks(gate.clone()), gate, context }
    }
}

impl WasiHttpView for Guest {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        let Network { context, hooks, .. } = &mut self.network;
        WasiHttpCtxView { ctx: context, hooks, table: &mut self.table }
    }
}

impl WasiHttpHooks for Hooks {
    /// The guest's own timeouts are not used: the gate has one limit for the whole exchange.
    fn send_request(
        &mut self,
        request: http::Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Boxed<()>,
    ) -> Boxed<(http::Response<WasiBody>, Boxed<()>)> {
        let gate = self.0.clone();
        let admitted = self.0.admit();
        Box::new(async move {
            admitted.map_err(to_wasi)?;
            let (head, body) = request.into_parts();
            let url = head.uri.to_string();
            let body = read_start(body).await?;
            let request = Request { method: head.method, url, headers: head.headers, body };
            let (head, body) = gate.send(request).await.map_err(to_wasi)?.into_parts();
            let (body, work): (WasiBody, Boxed<()>) = match body {
                Body::Whole(bytes) => (
                    Full::new(bytes).map_err(Error::from).boxed_unsync(),
                    Box::new(async { Ok(()) }),
                ),
                Body::Arriving(arriving) => {
                    let (sender, body) = Channel::new(1);
                    (body.boxed_unsync(), Box::new(forward(arriving, sender)))
                }
            };
            Ok((http::Response::from_parts(head, body), work))
        })
    }
}

/// Feeds a body to the guest, until either is done with it.
async fn forward(mut from: Box<Arriving>, mut to: Sender<Bytes, Error>) -> Result<(), Error> {
    loop {
        match from.next().await {
            Ok(Some(piece)) if piece.is_empty() => {}
            Ok(Some(piece)) => {
                if to.send_data(piece).await.is_err() {
                    return Ok(());
                }
            }
            Ok(None) => return Ok(()),
            Err(failure) => {
                to.abort(to_wasi(failure));
                return Ok(());
            }
        }
    }
}

/// The body, or enough of it to show that it is over the limit.
async fn read_start(mut body: WasiBody) -> Result<Bytes, Error> {
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_BODY_BYTES
        && let Some(frame) = body.frame().await
    {
        bytes.extend(frame?.into_data().unwrap_or_default());
    }
    Ok(bytes.into())
}

fn to_wasi(failure: Failure) -> Error {
    match failure {
        Failure::Refused(_) => Error::HttpRequestDenied,
        Failure::Failed(_) => Error::InternalError(Some(failure.message().into())),
    }
}

impl service::Host for Guest {
    async fn send(
        &mut self,
        request: service::Request,
    ) -> wasmtime::Result<Result<service::Response, String>> {
        self.context.deadline.check()?;
        let gate = self.network.gate.clone();
        let exchange = async move {
            gate.admit()?;
            let (head, body) = gate.send(from_wire(request)?).await?.into_parts();
            Ok::<_, Failure>(http::Response::from_parts(head, body.into_bytes().await?))
        };
        Ok(exchange.await.map(to_wire).map_err(|failure| failure.message().into()))
    }
}

fn from_wire(request: service::Request) -> Result<Request, Failure> {
    let method =
        Method::from_bytes(request.method.as_bytes()).map_err(|_| refused("bad method"))?;
    if request.headers.len() > MAX_HEADERS {
        return Err(refused(&format!("a request may have only {MAX_HEADERS} headers")));
    }
    let mut headers = HeaderMap::new();
    for (name, value) in request.headers {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        let (name, value) = header.ok_or_else(|| refused("a header has a bad name or value"))?;
        headers.append(name, value);
    }
    Ok(Request { method, url: request.url, headers, body: request.body.into() })
}

fn to_wire(response: http::Response<Vec<u8>>) -> service::Response {
    let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).into_owned();
    let headers = response.headers().iter().map(|(name, value)| (name.to_string(), text(value)));
    service::Response {
        status: response.status().as_u16(),
        headers: headers.collect(),
        body: response.into_body(),
    }
}
