//! Makes the requests to npm registries as those of any other download are made.

use proagent_base::error::Result;
use proagent_base::storage::MIB;
use proagent_npm::{Http, Request, Response};
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION};
use reqwest::{Client, Url};

use crate::plugin::source::fetch_error::FetchError;
use crate::plugin::source::transfer;
use crate::plugin::source::web::{self, Connections};

impl Http for Connections<'_> {
    async fn get(&self, request: &Request) -> Result<Response> {
        let outcome = match attempt(self, request).await {
            // Among hundreds of requests, one often meets a connection that has just been closed.
            Err(error) if !error.has_met_limit() => attempt(self, request).await,
            Ok(Response::Refusal(500 | 502 | 504, _)) => attempt(self, request).await,
            outcome => outcome,
        };
        let server = request.url.origin().ascii_serialization();
        outcome.map_err(|error| error.into_cause().about(&server))
    }
}

async fn attempt(connections: &Connections<'_>, request: &Request) -> Result<Response, FetchError> {
    let build = |client: &Client, url: Url, is_first_server: bool| {
        let encoding = if request.accepts_gzip { "gzip" } else { "identity" };
        let built =
            client.get(url).header(ACCEPT, request.accept).header(ACCEPT_ENCODING, encoding);
        match &request.authorization {
            Some(authorization) if is_first_server => built.header(AUTHORIZATION, authorization),
            _ => built,
        }
    };
    let response = connections.send(&request.url, build).await?;
    if !response.status().is_success() {
        return Ok(Response::Refusal(response.status().as_u16(), web::status_of(&response)));
    }
    let limits = connections.limits;
    let check_size = |size| match request.max_bytes {
        Some(max) if size > max => Err(format!("its reply is over {} MiB", max / MIB).into()),
        Some(_) => Ok(()),
        None => transfer::check_download_size(size, limits),
    };
    transfer::read_body(response, limits, check_size).await.map(Response::Body)
}
