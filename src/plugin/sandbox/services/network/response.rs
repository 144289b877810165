//! Makes a server's response fit for the guest: decompressed, and without the granted headers' values.

use std::io::{self, Read};

use bytes::Bytes;
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use http::header::{
    ACCEPT_CHARSET, ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_RANGE, RANGE,
    TRAILER, TRANSFER_ENCODING,
};
use http::{HeaderMap, HeaderValue, Response, StatusCode};
use proagent_base::storage::MIB;
use proagent_base::text::one_line;

use super::stream::Filter;
use crate::plugin::redaction::Redactor;

/// Both as it is sent and once it is decompressed.
pub const MAX_RESPONSE_BYTES: usize = 16 * MIB as usize;

/// Each layer of compression may cost as much time as a whole response.
const MAX_CODINGS: usize = 3;

const RANGE_HEADERS: [&str; 3] = ["if-range", "range", "request-range"];

/// These are wrong for a body that has been changed.
const DIGEST_HEADERS: [&str; 4] = ["content-digest", "content-md5", "digest", "repr-digest"];

pub fn too_large() -> String {
    format!("its response is over {} MiB", MAX_RESPONSE_BYTES >> 20)
}

/// Changes a guest's headers so that they ask for a response in which a secret can be found: a whole
/// one, in a coding that can be undone.
pub fn ask_for_readable(headers: &mut HeaderMap, redactor: &Redactor) {
    if !redactor.is_empty() {
        headers.remove(ACCEPT_CHARSET);
        for name in RANGE_HEADERS {
            headers.remove(name);
        }
    }
    // A range of a compressed body cannot be decompressed.
    let is_plain = headers.contains_key(RANGE)
        || headers.get(ACCEPT_ENCODING).is_some_and(|it| it == "identity");
    let codings = if is_plain { "identity" } else { "gzip, deflate" };
    headers.insert(ACCEPT_ENCODING, HeaderValue::from_static(codings));
}

/// The head and the filter for a response that can be passed on as it arrives. None for one that must be
/// read whole: one that states its length, which has to be kept true, or has an unusual coding.
pub fn prepare_stream(
    status: StatusCode,
    headers: &HeaderMap,
    redactor: &Redactor,
) -> Option<(Response<()>, Filter)> {
    let codings = codings(headers);
    let is_usual = codings.is_empty() || codings == ["gzip"];
    if headers.contains_key(CONTENT_LENGTH) || status != StatusCode::OK || !is_usual {
        return None;
    }
    let mut head = Response::new(());
    *head.headers_mut() = without_secrets(headers, redactor);
    for name in
        DIGEST_HEADERS.into_iter().chain(["content-encoding", "trailer", "transfer-encoding"])
    {
        head.headers_mut().remove(name);
    }
    Some((head, Filter::new(!codings.is_empty())))
}

/// An error completes the sentence "the request failed: ". Trailers are never passed on.
pub fn prepare(
    response: Response<Vec<u8>>,
    redactor: &Redactor,
) -> Result<Response<Bytes>, String> {
    let (mut head, mut body) = response.into_parts();
    let headers = &mut head.headers;
    if !redactor.is_empty() && is_byte_range(head.status, headers) {
        return Err("its response is a range of bytes, which may hold part of a secret".into());
    }
    let codings = codings(headers);
    let has_body = !body.is_empty();
    let mut has_changed = false;
    let unknown = codings.iter().find(|it| !["deflate", "gzip", "x-gzip"].contains(&it.as_str()));
    if let Some(unknown) = unknown {
        if has_body && !redactor.is_empty() {
            let name = one_line(&redactor.redact_text(unknown), 40);
            return Err(format!("its response has the encoding `{name}`, which cannot be read"));
        }
    } else if codings.len() > MAX_CODINGS {
        return Err(format!("its response is compressed over {MAX_CODINGS} times"));
    } else if !codings.is_empty() {
        for coding in codings.iter().rev().filter(|_| has_body) {
            body = decompress(coding, &body)?;
        }
        headers.remove(CONTENT_ENCODING);
        has_changed = true;
    }
    if let Some(clean) = redactor.redact(&body) {
        body = clean;
        has_changed = true;
    }

    headers.remove(TRANSFER_ENCODING);
    headers.remove(TRAILER);
    if has_changed {
        headers.remove(CONTENT_LENGTH);
        for name in DIGEST_HEADERS {
            headers.remove(name);
        }
    }
    head.headers = without_secrets(&head.headers, redactor);
    // Without a body, as after HEAD, the length is that of another response.
    if has_body {
        head.headers.insert(CONTENT_LENGTH, body.len().into());
    }
    Ok(Response::from_parts(head, body.into()))
}

/// A server may have ways of its own to ask for a range. Some also count pages of items like this.
fn is_byte_range(status: StatusCode, headers: &HeaderMap) -> bool {
    let is_in_bytes =
        |range: &HeaderValue| range.as_bytes().to_ascii_lowercase().starts_with(b"bytes");
    status == StatusCode::PARTIAL_CONTENT && headers.get(CONTENT_RANGE).is_none_or(is_in_bytes)
}

/// In the order in which they were applied. The client has already undone `chunked`.
fn codings(headers: &HeaderMap) -> Vec<String> {
    let mut codings = Vec::new();
    for list in headers.get_all(CONTENT_ENCODING).iter().chain(headers.get_all(TRANSFER_ENCODING)) {
        let list = String::from_utf8_lossy(list.as_bytes()).to_ascii_lowercase();
        codings.extend(list.split(',').map(|name| name.trim().to_owned()));
    }
    codings.retain(|name| !["", "chunked", "identity"].contains(&name.as_str()));
    codings
}

fn decompress(coding: &str, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let plain = match coding {
        // The standard means zlib's format, but some servers leave its header out.
        "deflate" => read_start(ZlibDecoder::new(bytes))
            .or_else(|error| read_start(DeflateDecoder::new(bytes)).map_err(|_| error)),
        _ => read_start(MultiGzDecoder::new(bytes)),
    };
    let plain = plain.map_err(|error| format!("its response is not valid {coding}: {error}"))?;
    if plain.len() > MAX_RESPONSE_BYTES {
        return Err(format!("{} once it is decompressed", too_large()));
    }
    Ok(plain)
}

/// Everything, or enough to show that it is over the limit.
fn read_start(decoder: impl Read) -> io::Result<Vec<u8>> {
    let mut plain = Vec::new();
    decoder.take(MAX_RESPONSE_BYTES as u64 + 1).read_to_end(&mut plain)?;
    Ok(plain)
}

fn without_secrets(headers: &HeaderMap, redactor: &Redactor) -> HeaderMap {
    let mut clean = HeaderMap::new();
    for (name, value) in headers.iter().filter(|it| redactor.redact(it.0.as_ref()).is_none()) {
        let text = redactor.redact(value.as_bytes());
        if let Ok(value) = HeaderValue::from_bytes(text.as_deref().unwrap_or(value.as_bytes())) {
            clean.append(name, value);
        }
    }
    clean
}
