//! Downloads a component from the URL of its file.

use reqwest::header::{ACCEPT, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use url::Url;

use super::fetch_error::FetchError;
use super::git::{GitSpec, is_loopback};
use super::{netrc, transfer};
use crate::limits::Limits;
use crate::plugin::WASM_MAGIC;
use crate::plugin::authorities::chosen_authorities;

const MAX_REDIRECTS: usize = 10;

/// What a server is told of who is asking.
#[derive(Clone)]
pub enum Login {
    Anonymous,
    Password { user: String, password: String },
    Token(String),
}

pub fn download(spec: &GitSpec, limits: &Limits) -> Result<Vec<u8>, FetchError> {
    let mut url = Url::parse(&spec.url).map_err(|error| error.to_string())?;
    url.set_query(spec.query.as_deref());
    let login = match spec.credentials.clone().or_else(|| netrc::credentials(url.host_str()?)) {
        Some((user, password)) => Login::Password { user, password },
        None => Login::Anonymous,
    };
    transfer::within_time(limits, async {
        let response = get(&url, "*/*", &login, limits).await?;
        let status = response.status();
        if !status.is_success() {
            let is_private = matches!(status.as_u16(), 401 | 403);
            let remedy = if is_private { "; a password can go in `.netrc`" } else { "" };
            return Err(format!("the server answered {status}{remedy}").into());
        }
        let bytes = transfer::read_component(response, limits).await?;
        if !bytes.starts_with(WASM_MAGIC) {
            return Err("what the server sent is not WebAssembly".to_owned().into());
        }
        Ok(bytes)
    })
}

/// Follows redirects, and sends `login` to the first server alone. reqwest cannot be left to do that: it
/// sends the header again when a second server redirects to itself.
pub async fn get(
    first: &Url,
    accept: &str,
    login: &Login,
    limits: &Limits,
) -> Result<Response, FetchError> {
    let failed = |error| transfer::explain(error, limits);
    let is_local = |url: &Url| url.host_str().is_some_and(is_loopback);
    let (mut url, mut has_stayed_local) = (first.clone(), true);
    for _ in 0..=MAX_REDIRECTS {
        has_stayed_local &= is_local(&url);
        if url.scheme() != "https" && !has_stayed_local {
            return Err("plain http is allowed only on this machine".to_owned().into());
        }
        let client = client_for(&url, limits).map_err(failed)?;
        let request = client.get(url.clone()).header(ACCEPT, accept);
        let request = match login {
            _ if url.origin() != first.origin() => request,
            Login::Anonymous => request,
            Login::Password { user, password } => request.basic_auth(user, Some(password)),
            Login::Token(token) => request.bearer_auth(token),
        };
        let response = request.send().await.map_err(failed)?;
        match redirect_of(&response) {
            Some(next) => url = next,
            None => return Ok(response),
        }
    }
    Err("there are too many redirects".to_owned().into())
}

fn client_for(url: &Url, limits: &Limits) -> reqwest::Result<Client> {
    let builder = Client::builder()
        .user_agent(transfer::USER_AGENT)
        .read_timeout(transfer::longest_silence(limits))
        .redirect(Policy::none());
    if url.scheme() != "https" {
        // It is for this machine, and a proxy would see its password. Nor does it need certificates.
        builder.no_proxy().tls_certs_only([]).build()
    } else if let Some(authorities) = chosen_authorities() {
        builder.tls_certs_only(authorities).build()
    } else {
        builder.build()
    }
}

fn redirect_of(response: &Response) -> Option<Url> {
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
    response.url().join(std::str::from_utf8(location?.as_bytes()).ok()?).ok()
}
