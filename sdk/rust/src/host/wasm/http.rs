//! One request and its response, through `wasi:http`.

use std::io::{Read, Write};

use wasip2::http::outgoing_handler;
use wasip2::http::types::{ErrorCode, Fields, Method, OutgoingBody, OutgoingRequest, Scheme};

use crate::Result;
use crate::http::{Request, Response, split};

pub fn exchange(request: &Request) -> Result<Response> {
    let outgoing = to_wasi(request)?;
    let body = outgoing.body().expect("it is taken once");
    let coming = outgoing_handler::handle(outgoing, None).map_err(describe)?;
    // A host that refuses the request stops reading, and gives the reason with the response.
    _ = body.write().expect("it is taken once").write_all(&request.body);
    _ = OutgoingBody::finish(body, None);

    coming.subscribe().block();
    let incoming =
        coming.get().expect("it is ready").expect("it is taken once").map_err(describe)?;
    let mut response = Response::new(incoming.status(), []);
    for (name, value) in incoming.headers().entries() {
        response.headers.push((name, String::from_utf8_lossy(&value).into()));
    }
    let body = incoming.consume().expect("it is taken once");
    body.stream().expect("it is taken once").read_to_end(&mut response.body)?;
    Ok(response)
}

fn to_wasi(request: &Request) -> Result<OutgoingRequest> {
    let headers = Fields::new();
    for (name, value) in &request.headers {
        let appended = headers.append(name, value.as_bytes());
        appended.map_err(|error| format!("the header `{name}` cannot be sent: {error}"))?;
    }
    let (scheme, authority, path) = split(&request.url)?;
    let scheme = if scheme.eq_ignore_ascii_case("https") {
        Scheme::Https
    } else {
        Scheme::Other(scheme.to_ascii_lowercase())
    };
    let path = if path.starts_with('/') { path.into() } else { format!("/{path}") };
    let outgoing = OutgoingRequest::new(headers);
    outgoing
        .set_method(&Method::Other(request.method.clone()))
        .and_then(|()| outgoing.set_scheme(Some(&scheme)))
        .and_then(|()| outgoing.set_authority(Some(authority)))
        .and_then(|()| outgoing.set_path_with_query(Some(&path)))
        .map_err(|()| format!("`{} {}` is no valid request", request.method, request.url))?;
    Ok(outgoing)
}

/// The host tells the user why it refuses a request.
fn describe(error: ErrorCode) -> String {
    match error {
        ErrorCode::HttpRequestDenied => "the host refused the request".into(),
        ErrorCode::InternalError(Some(message)) => message,
        other => format!("the request failed: {other}"),
    }
}
