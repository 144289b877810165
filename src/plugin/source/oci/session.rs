//! Requests to one repository of a registry, signing in when the registry asks for it.
//!
//! A registry that wants a sign-in answers 401, and says in `WWW-Authenticate` whether it takes the
//! password itself or a token from a server that it names.

use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{Response, StatusCode};
use serde::Deserialize;
use url::Url;

use super::OciSpec;
use crate::limits::Limits;
use crate::plugin::source::fetch_error::FetchError;
use crate::plugin::source::transfer;
use crate::plugin::source::web::{self, Login};
use crate::storage::MIB;

/// The most for a manifest or a token. The OCI specification asks clients to take manifests this large.
const MAX_DOCUMENT_BYTES: u64 = 4 * MIB;

pub struct Session<'a> {
    pub spec: &'a OciSpec,
    pub limits: &'a Limits,
    /// What `docker login` stored, if anything.
    password: Login,
    /// What the registry has asked for so far.
    login: Login,
}

/// The server that gives tokens for a registry.
struct TokenServer {
    address: String,
    /// The registry's name there.
    service: Option<String>,
}

/// Servers use either key, and some send both.
#[derive(Deserialize)]
struct TokenReply {
    token: Option<String>,
    access_token: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(spec: &'a OciSpec, password: Login, limits: &'a Limits) -> Self {
        Self { spec, limits, password, login: Login::Anonymous }
    }

    /// Asks for `path` within the repository. A refusal is an error, and any other status is returned.
    pub async fn get(&mut self, path: &str, accept: &str) -> Result<Response, FetchError> {
        let url = Url::parse(&self.spec.address_of(path)).map_err(|error| error.to_string())?;
        let mut response = web::get(&url, accept, &self.login, self.limits).await?;
        // Only the registry itself may say where the password goes, and no server that it redirects to.
        if response.status() == StatusCode::UNAUTHORIZED && response.url().origin() == url.origin()
        {
            self.login = match token_server(&response) {
                Some(server) => Login::Token(self.token_from(server).await?),
                None => self.password.clone(),
            };
            response = web::get(&url, accept, &self.login, self.limits).await?;
        }
        // A refusal by the registry's storage is not mended by signing in.
        if response.url().origin() == url.origin() {
            self.unless_denied(response)
        } else {
            Ok(response)
        }
    }

    /// Reads a manifest or a token.
    pub async fn read_document(&self, response: Response) -> Result<Vec<u8>, FetchError> {
        let check_size = |size| {
            if size <= MAX_DOCUMENT_BYTES {
                return Ok(());
            }
            Err(format!("the registry's reply is over {} MiB", MAX_DOCUMENT_BYTES / MIB).into())
        };
        transfer::read_body(response, self.limits, check_size).await
    }

    async fn token_from(&self, server: TokenServer) -> Result<String, FetchError> {
        let mut url = Url::parse(&server.address)
            .map_err(|error| format!("the registry's address for signing in is wrong: {error}"))?;
        if url.scheme() != "https" && !self.spec.is_on_loopback() {
            return Err("the registry's address for signing in is not https".to_owned().into());
        }
        url.query_pairs_mut()
            .append_pair("scope", &format!("repository:{}:pull", self.spec.repository))
            .extend_pairs(server.service.map(|service| ("service", service)));
        let response =
            self.unless_denied(web::get(&url, "*/*", &self.password, self.limits).await?)?;
        let status = response.status();
        let reply = serde_json::from_slice::<TokenReply>(&self.read_document(response).await?);
        let token = reply
            .ok()
            .and_then(|reply| reply.token.filter(|it| !it.is_empty()).or(reply.access_token));
        token.ok_or_else(|| format!("the registry's sign-in gave no token ({status})").into())
    }

    fn unless_denied(&self, response: Response) -> Result<Response, FetchError> {
        if !matches!(response.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            return Ok(response);
        }
        let registry = &self.spec.registry;
        Err(format!(
            "it is private or does not exist, and no stored password was accepted; \
             run `docker login {registry}` or `oras login {registry}`"
        )
        .into())
    }
}

/// None if a refusal names no such server, in which case the registry takes the password itself.
fn token_server(refusal: &Response) -> Option<TokenServer> {
    let headers = refusal.headers().get_all(WWW_AUTHENTICATE).into_iter();
    let challenges = headers.filter_map(|it| http_auth::parse_challenges(it.to_str().ok()?).ok());
    let bearer = challenges.flatten().find(|it| it.scheme.eq_ignore_ascii_case("Bearer"))?;
    let parameter = |wanted: &str| {
        let found = bearer.params.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| value.to_unescaped())
    };
    Some(TokenServer { address: parameter("realm")?, service: parameter("service") })
}
