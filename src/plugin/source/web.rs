//! Requests to web servers, with their redirects and retries, and the download of a component's file.

use std::cell::OnceCell;
use std::time::Duration;

use proagent_base::limits::Limits;
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use url::Url;

use super::address::is_loopback;
use super::fetch_error::FetchError;
use super::git::UrlSpec;
use super::{netrc, transfer};
use crate::plugin::WASM_MAGIC;
use crate::plugin::authorities::TlsOptions;

const MAX_REDIRECTS: usize = 10;

/// How often a busy server is asked again, and the most that all the pauses may add up to.
const MAX_RETRIES: usize = 3;
const MAX_PAUSES: Duration = Duration::from_secs(5);

/// The pause after a 429 that names none.
const USUAL_PAUSE: Duration = Duration::from_secs(1);

/// What a server is told of who is asking.
#[derive(Clone)]
pub enum Login {
    Anonymous,
    Password { user: String, password: String },
    Token(String),
}

/// The connections of one fetch, which its requests share.
pub struct Connections<'a> {
    pub limits: &'a Limits,
    secure: OnceCell<Client>,
    plain: OnceCell<Client>,
}

pub fn download(spec: &UrlSpec, limits: &Limits) -> Result<Vec<u8>, FetchError> {
    let mut url = Url::parse(&spec.url).map_err(|error| error.to_string())?;
    url.set_query(spec.query.as_deref());
    let login = match spec.credentials.clone().or_else(|| netrc::credentials(url.host_str()?)) {
        Some((user, password)) => Login::Password { user, password },
        None => Login::Anonymous,
    };
    transfer::within_time(limits, async {
        let response = Connections::new(limits).get(&url, "*/*", &login).await?;
        let status = response.status();
        if !status.is_success() {
            let is_private = matches!(status.as_u16(), 401 | 403);
            let remedy = if is_private { "; a password can go in `.netrc`" } else { "" };
            return Err(format!("the server answered {}{remedy}", status_of(&response)).into());
        }
        let bytes = transfer::read_component(response, limits).await?;
        if !bytes.starts_with(WASM_MAGIC) {
            return Err("what the server sent is not WebAssembly".to_owned().into());
        }
        Ok(bytes)
    })
}

impl<'a> Connections<'a> {
    pub fn new(limits: &'a Limits) -> Self {
        Self { limits, secure: OnceCell::new(), plain: OnceCell::new() }
    }

    /// Sends `login` to the server of `url` alone.
    pub async fn get(
        &self,
        url: &Url,
        accept: &str,
        login: &Login,
    ) -> Result<Response, FetchError> {
        let request = |client: &Client, url: Url, is_first_server: bool| {
            let request = client.get(url).header(ACCEPT, accept);
            match login {
                _ if !is_first_server => request,
                Login::Anonymous => request,
                Login::Password { user, password } => request.basic_auth(user, Some(password)),
                Login::Token(token) => request.bearer_auth(token),
            }
        };
        self.send(url, request).await
    }

    /// Sends `fields` to the server of `url` alone.
    pub async fn post_form(
        &self,
        url: &Url,
        fields: &[(&str, &str)],
    ) -> Result<Response, FetchError> {
        let form =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request = |client: &Client, url: Url, is_first_server: bool| {
            let request =
                client.post(url).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
            if is_first_server { request.body(form.clone()) } else { request }
        };
        self.send(url, request).await
    }

    /// Asks a busy server again, unless it wants a long pause.
    pub async fn send(
        &self,
        url: &Url,
        request: impl Fn(&Client, Url, bool) -> RequestBuilder,
    ) -> Result<Response, FetchError> {
        let mut time_left = MAX_PAUSES.min(self.limits.timeout);
        for _ in 0..MAX_RETRIES {
            let response = self.follow_redirects(url, &request).await?;
            let pause = match response.status() {
                StatusCode::TOO_MANY_REQUESTS => retry_after(&response).or(Some(USUAL_PAUSE)),
                StatusCode::SERVICE_UNAVAILABLE => retry_after(&response),
                _ => None,
            };
            let Some(pause) = pause.filter(|it| *it <= time_left) else { return Ok(response) };
            time_left -= pause;
            tokio::time::sleep(pause).await;
        }
        self.follow_redirects(url, &request).await
    }

    /// `request` is told whether it is for the first server. reqwest cannot be left to keep a password from
    /// the others: it sends the header again when a second server redirects to itself.
    async fn follow_redirects(
        &self,
        first: &Url,
        request: impl Fn(&Client, Url, bool) -> RequestBuilder,
    ) -> Result<Response, FetchError> {
        let failed = |error| transfer::explain(error, self.limits);
        let is_local = |url: &Url| url.host_str().is_some_and(is_loopback);
        let mut url = first.clone();
        let mut has_stayed_local = true;
        for _ in 0..=MAX_REDIRECTS {
            has_stayed_local &= is_local(&url);
            if url.scheme() != "https" && !has_stayed_local {
                return Err("plain http is allowed only on this machine".to_owned().into());
            }
            let client = self.client_for(&url).map_err(failed)?;
            let request = request(client, url.clone(), url.origin() == first.origin());
            let response = request.send().await.map_err(failed)?;
            match redirect_of(&response) {
                Some(next) => url = next,
                None => return Ok(response),
            }
        }
        Err("there are too many redirects".to_owned().into())
    }

    fn client_for(&self, url: &Url) -> reqwest::Result<&Client> {
        let is_secure = url.scheme() == "https";
        let kept = if is_secure { &self.secure } else { &self.plain };
        if let Some(client) = kept.get() {
            return Ok(client);
        }
        let builder = Client::builder()
            .user_agent(transfer::USER_AGENT)
            .read_timeout(transfer::longest_silence(self.limits))
            .tls_backend_preconfigured(TlsOptions::default().into_config())
            .redirect(Policy::none());
        // Plain http is for this machine, and a proxy would see its password.
        let client = if is_secure { builder.build() } else { builder.no_proxy().build() }?;
        Ok(kept.get_or_init(|| client))
    }
}

/// A response's status, and when the server wants to be asked again, if it says so.
pub fn status_of(response: &Response) -> String {
    match retry_after(response) {
        Some(pause) => format!("{} (try again in {} s)", response.status(), pause.as_secs()),
        None => response.status().to_string(),
    }
}

/// `Retry-After` is a number of seconds or a date.
fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    text.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default())
    })
}

fn redirect_of(response: &Response) -> Option<Url> {
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
    response.url().join(std::str::from_utf8(location?.as_bytes()).ok()?).ok()
}
