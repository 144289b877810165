//! Requests to one repository of a registry, signing in when the registry asks for it.
//!
//! A registry that wants a sign-in answers 401, and says in `WWW-Authenticate` whether it takes the
//! password itself or a token from a server that it names.

use proagent_base::limits::Limits;
use proagent_base::storage::MIB;
use proagent_base::text::{decode, one_line};
use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{Response, StatusCode};
use serde::Deserialize;
use url::Url;

use super::OciSpec;
use super::credentials::{Credential, Lookup};
use crate::plugin::redaction::Redactor;
use crate::plugin::source::fetch_error::FetchError;
use crate::plugin::source::transfer;
use crate::plugin::source::web::{self, Connections, Login};

/// The most for a manifest or a token. The OCI specification asks clients to take manifests this large.
const MAX_DOCUMENT_BYTES: u64 = 4 * MIB;

pub struct Session<'a> {
    pub spec: &'a OciSpec,
    pub limits: &'a Limits,
    connections: Connections<'a>,
    /// What `docker login` stored, if anything.
    stored: Lookup,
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

/// Why a registry refused: in the form of the OCI specification, of Docker's token server, or of OAuth.
#[derive(Deserialize)]
struct ErrorReply {
    #[serde(default)]
    errors: Vec<ErrorEntry>,
    details: Option<String>,
    error_description: Option<String>,
}

#[derive(Deserialize)]
struct ErrorEntry {
    code: Option<String>,
    message: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(spec: &'a OciSpec, stored: Lookup, limits: &'a Limits) -> Self {
        Self {
            spec,
            limits,
            connections: Connections::new(limits),
            stored,
            login: Login::Anonymous,
        }
    }

    /// Asks for `path` within the repository. A refusal is an error, and any other status is returned.
    pub async fn get(&mut self, path: &str, accept: &str) -> Result<Response, FetchError> {
        let url = Url::parse(&self.spec.address_of(path)).map_err(|error| error.to_string())?;
        let mut response = self.connections.get(&url, accept, &self.login).await?;
        // Only the registry itself may say where the password goes, and no server that it redirects to.
        if response.status() == StatusCode::UNAUTHORIZED && response.url().origin() == url.origin()
        {
            self.login = match (token_server(&response), self.credential()) {
                (_, Some(Credential::Login(token @ Login::Token(_)))) => token.clone(),
                (Some(server), _) => Login::Token(self.token_from(&server).await?),
                (None, Some(Credential::Login(password))) => password.clone(),
                (None, _) => Login::Anonymous,
            };
            response = self.connections.get(&url, accept, &self.login).await?;
        }
        // A refusal by the registry's storage is not mended by signing in.
        if response.url().origin() == url.origin() {
            self.unless_denied(response).await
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

    /// A failure's status, and the registry's own words for it.
    pub async fn explain(&self, response: Response) -> String {
        let status = web::status_of(&response);
        let body = self.read_document(response).await.ok().and_then(decode).unwrap_or_default();
        let words = match serde_json::from_str::<ErrorReply>(&body) {
            Ok(ErrorReply { errors, details, error_description }) => {
                let listed = errors.into_iter().filter_map(|it| it.message.or(it.code));
                Vec::from_iter(listed.chain(details).chain(error_description)).join("; ")
            }
            Err(_) if body.trim_start().starts_with('<') => String::new(),
            Err(_) => body,
        };
        match one_line(&self.redactor().redact_text(&words), 300) {
            words if words.is_empty() => status,
            words => format!("{status}: {words}"),
        }
    }

    fn credential(&self) -> Option<&Credential> {
        self.stored.as_ref().ok()?.as_ref()
    }

    fn redactor(&self) -> Redactor {
        let secret_of = |login: &Login| match login {
            Login::Anonymous => None,
            Login::Password { password: secret, .. } | Login::Token(secret) => Some(secret.clone()),
        };
        let stored = self.credential().and_then(|it| match it {
            Credential::Login(login) => secret_of(login),
            Credential::IdentityToken(token) => Some(token.clone()),
        });
        Redactor::new(stored.into_iter().chain(secret_of(&self.login)))
    }

    async fn token_from(&self, server: &TokenServer) -> Result<String, FetchError> {
        let mut response = self.ask_for_token(server, self.credential()).await?;
        // A sign-in that has expired must not stand in the way of a public component.
        if self.credential().is_some() && matches!(response.status().as_u16(), 400 | 401 | 403) {
            let anonymous = self.ask_for_token(server, None).await?;
            if anonymous.status().is_success() {
                response = anonymous;
            }
        }
        let response = self.unless_denied(response).await?;
        if !response.status().is_success() {
            let explanation = self.explain(response).await;
            return Err(format!("the registry's sign-in answered {explanation}").into());
        }
        let reply = serde_json::from_slice::<TokenReply>(&self.read_document(response).await?);
        let token = reply
            .ok()
            .and_then(|reply| reply.token.filter(|it| !it.is_empty()).or(reply.access_token));
        token.ok_or_else(|| "the registry's sign-in gave no token".to_owned().into())
    }

    async fn ask_for_token(
        &self,
        server: &TokenServer,
        credential: Option<&Credential>,
    ) -> Result<Response, FetchError> {
        let mut url = Url::parse(&server.address)
            .map_err(|error| format!("the registry's address for signing in is wrong: {error}"))?;
        if url.scheme() != "https" && !self.spec.is_on_loopback() {
            return Err("the registry's address for signing in is not https".to_owned().into());
        }
        let scope = format!("repository:{}:pull", self.spec.repository);
        let mut fields = vec![("scope", scope.as_str())];
        fields.extend(server.service.as_deref().map(|service| ("service", service)));
        let login = match credential {
            Some(Credential::IdentityToken(token)) => {
                fields.extend([
                    ("grant_type", "refresh_token"),
                    ("refresh_token", token.as_str()),
                    ("client_id", "proagent"),
                ]);
                return self.connections.post_form(&url, &fields).await;
            }
            Some(Credential::Login(login)) => login,
            None => &Login::Anonymous,
        };
        url.query_pairs_mut().extend_pairs(fields);
        self.connections.get(&url, "*/*", login).await
    }

    async fn unless_denied(&self, response: Response) -> Result<Response, FetchError> {
        if !matches!(response.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            return Ok(response);
        }
        let registry = &self.spec.registry;
        let commands = format!("run `docker login {registry}` or `oras login {registry}`");
        let why = match &self.stored {
            Ok(None) => format!("no password is stored for it; {commands}"),
            Ok(Some(Credential::Login(_))) => {
                format!("the stored password was not accepted; {commands}")
            }
            Ok(Some(Credential::IdentityToken(_))) => {
                "the stored identity token was not accepted; sign in again, as it may have expired"
                    .into()
            }
            Err(problem) => problem.clone(),
        };
        let explanation = self.explain(response).await;
        Err(format!("it is private or does not exist ({explanation}), and {why}").into())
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
