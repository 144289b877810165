//! The one way from a guest to the network. It checks each request against the grant and the
//! limits, and follows no redirect: the guest asks again, and is checked again.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Response};
use parking_lot::Mutex;
use proagent_base::answer::{Code, Diagnostic};
use proagent_base::grant::{self, Endpoint, Grant, GrantedHost};
use proagent_base::limits::Limits;
use proagent_base::remedy::Remedy;
use proagent_base::storage::MIB;
use proagent_base::text::one_line;
use tokio::time::timeout_at;
use url::Url;

use super::addresses::{self, Resolver};
use super::requests::{Requests, Wanted};
use super::response::{self, MAX_RESPONSE_BYTES};
use super::stream::Filter;
use crate::plugin::authorities::{self, TlsOptions};
use crate::plugin::redaction::Redactor;
use crate::plugin::sandbox::deadline::LONGEST;

/// For one query, `discover` included, or for one call of a tool.
const MAX_REQUESTS: usize = 100;
const MAX_RECEIVED_BYTES: usize = 64 * MIB as usize;

const MAX_URL_BYTES: usize = 16 * 1024;
pub const MAX_HEADER_BYTES: usize = 32 * 1024;
pub const MAX_BODY_BYTES: usize = MIB as usize;

/// One request's share of the time for `retrieve`. The rest lets the guest answer without it.
const TIME_SHARE: f64 = 2.0 / 3.0;

const USER_AGENT: &str = concat!("proagent/", env!("CARGO_PKG_VERSION"));

pub struct Request {
    pub method: Method,
    pub url: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

/// Why a request got no response. It is told to the guest, so it holds nothing of the project.
#[derive(Debug)]
pub enum Failure {
    /// The grant or a limit does not allow it, and nothing was sent.
    Refused(Diagnostic),
    Failed(Diagnostic),
}

pub enum Body {
    Whole(Bytes),
    Arriving(Box<Arriving>),
}

/// A body that is still on its way.
pub struct Arriving {
    source: Source,
    /// None once the body has ended.
    filter: Option<Filter>,
}

/// A response as it is read from its server, within the limits.
struct Source {
    gate: Arc<Gate>,
    incoming: reqwest::Response,
    endpoint: Endpoint,
    ends_at: tokio::time::Instant,
    bytes: usize,
}

pub struct Gate {
    grant: Option<Arc<Grant>>,
    time_limit: Duration,
    resolver: Resolver,
    /// For the values of all the granted headers. It is made at the first request.
    redactor: OnceLock<Redactor>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// False during `describe`.
    is_open: bool,
    requests: usize,
    received_bytes: usize,
    /// By scheme, host and port. Each connects only to addresses that have been checked.
    clients: HashMap<url::Origin, reqwest::Client>,
    log: Requests,
}

impl Gate {
    pub fn new(grant: Option<Arc<Grant>>, limits: &Limits) -> Self {
        let time_limit = limits.timeout.min(LONGEST).mul_f64(TIME_SHARE);
        let resolver = addresses::system_resolver;
        Self { grant, time_limit, resolver, redactor: OnceLock::new(), state: Mutex::default() }
    }

    pub fn set_open(&self, is_open: bool) {
        self.state.lock().is_open = is_open;
    }

    pub fn log(&self) -> Requests {
        self.state.lock().log.clone()
    }

    /// Clears the log and the counts, for another query or call.
    pub fn start_over(&self) {
        let mut state = self.state.lock();
        *state = State { clients: std::mem::take(&mut state.clients), ..State::default() };
    }

    /// Counts a request before its body is read, so that a guest cannot have the host hold many.
    pub fn admit(&self) -> Result<(), Failure> {
        let mut state = self.state.lock();
        state.requests += 1;
        let failure = if !state.is_open {
            refused("no request is possible during `describe`")
        } else if self.grant.is_none() {
            // The address is left out: a guest that sees the project could spell it into a name.
            state.log.lacks_grant = true;
            let message = "its request was refused, since it has no grant for the network";
            Failure::Refused(warning(message).with_remedy(Remedy::ShowNeeds))
        } else if state.requests > MAX_REQUESTS {
            refused(&format!("it may make only {MAX_REQUESTS} requests for one query"))
        } else {
            return Ok(());
        };
        state.log.add_line(format!("a request: {}", failure.message()));
        state.log.add_notice(failure.diagnostic());
        Err(failure)
    }

    /// Sends a request that has been admitted.
    pub async fn send(self: &Arc<Self>, request: Request) -> Result<Response<Body>, Failure> {
        let line = one_line(&format!("{} {}", request.method, request.url), 500);
        let wanted = Wanted::of(&request.method, &request.url, &request.headers);
        let started = Instant::now();
        let outcome = self.check_and_send(request).await;
        let told = match outcome.as_ref().map(|it| (it.status().as_u16(), it.body())) {
            Ok((status, Body::Whole(bytes))) => format!("{status}, {} bytes", bytes.len()),
            Ok((status, Body::Arriving(_))) => format!("{status}, streamed"),
            Err(failure) => failure.message().into(),
        };
        let log = &mut self.state.lock().log;
        log.add_line(format!("{line}: {told} ({:.1?})", started.elapsed()));
        let has_succeeded = outcome.as_ref().is_ok_and(|it| it.status().as_u16() < 400);
        log.has_succeeded |= has_succeeded;
        if let Err(failure) = &outcome {
            log.add_notice(failure.diagnostic());
        }
        if let Some((wanted, grant)) = wanted.zip(self.grant.as_deref())
            && !has_succeeded
            && !wanted.is_in(grant)
        {
            log.add_wanted(wanted);
        }
        outcome
    }

    async fn check_and_send(
        self: &Arc<Self>,
        mut request: Request,
    ) -> Result<Response<Body>, Failure> {
        let grant = self.grant.as_deref().ok_or_else(|| refused("it has no grant"))?;
        let (url, host) = check(&request, grant)?;
        response::ask_for_readable(&mut request.headers, self.redactor());
        let mut outgoing = reqwest::Request::new(request.method, url);
        *outgoing.headers_mut() = with_granted_headers(request.headers, host)?;
        if outgoing.method() == Method::POST {
            *outgoing.body_mut() = Some(request.body.into());
        }
        let endpoint = host.endpoint.clone();
        let ends_at = tokio::time::Instant::now() + self.time_limit;
        let incoming = timeout_at(ends_at, self.exchange(outgoing, host, grant)).await;
        let incoming = incoming.map_err(|_| self.too_slow(&endpoint))??;
        let streamed =
            response::prepare_stream(incoming.status(), incoming.headers(), self.redactor());
        let source = Source { gate: self.clone(), incoming, endpoint, ends_at, bytes: 0 };
        match streamed {
            Some((head, filter)) => {
                Ok(head.map(|()| Body::Arriving(Arriving { source, filter: Some(filter) }.into())))
            }
            None => Ok(source.read_whole().await?.map(Body::Whole)),
        }
    }

    fn redactor(&self) -> &Redactor {
        self.redactor.get_or_init(|| {
            let hosts = self.grant.iter().flat_map(|grant| &grant.hosts);
            let headers = hosts.flat_map(|host| &host.headers);
            Redactor::new(headers.flat_map(|header| header.secrets(grant::variable)))
        })
    }

    /// Returns once the response's head has come.
    async fn exchange(
        &self,
        request: reqwest::Request,
        host: &GrantedHost,
        grant: &Grant,
    ) -> Result<reqwest::Response, Failure> {
        let failed = |cause: &str| self.failed(&host.endpoint, cause);
        let origin = request.url().origin();
        let mut lookup_error = None;
        let known = self.state.lock().clients.get(&origin).cloned();
        let client = match known {
            Some(client) => client,
            None => {
                // Behind a proxy a name may be unknown here. The proxy is then the only way to it.
                let found = addresses::resolve(&host.endpoint, self.resolver).await;
                let found = found.unwrap_or_else(|error| {
                    lookup_error = Some(format!("; looking the name up gave: {error}"));
                    Vec::new()
                });
                let found = check_addresses(found, request.url(), host, grant)?;
                new_client(request.url(), &found).map_err(|error| failed(&root_cause(error)))?
            }
        };
        let sent = client.execute(request).await;
        // An instance may last for days, so after a failure the name is looked up again.
        match sent {
            Ok(_) => self.state.lock().clients.insert(origin, client),
            Err(_) => self.state.lock().clients.remove(&origin),
        };
        sent.map_err(|it| failed(&(root_cause(it) + &lookup_error.unwrap_or_default())))
    }

    fn failed(&self, endpoint: &Endpoint, cause: &str) -> Failure {
        let cause = self.redactor().redact_text(cause);
        Failure::Failed(warning(&format!("the request to `{endpoint}` failed: {cause}")))
    }

    fn too_slow(&self, endpoint: &Endpoint) -> Failure {
        let seconds = self.time_limit.as_secs_f64();
        let message = format!("`{endpoint}` did not answer in full within {seconds:.1} s");
        Failure::Failed(warning(&message).with_remedy(Remedy::RaiseTimeout))
    }
}

impl Source {
    /// The next piece of the body as it was sent, or none at its end.
    async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        let piece = timeout_at(self.ends_at, self.incoming.chunk()).await;
        let piece = piece.map_err(|_| self.gate.too_slow(&self.endpoint))?;
        let piece = piece.map_err(|error| self.failed(&root_cause(error)))?;
        let length = piece.as_ref().map_or(0, Bytes::len);
        self.bytes += length;
        if self.bytes > MAX_RESPONSE_BYTES {
            return Err(self.failed(&response::too_large()));
        }
        self.count(length).map(|()| piece)
    }

    async fn read_whole(mut self) -> Result<Response<Bytes>, Failure> {
        let mut whole = Response::new(Vec::new());
        while let Some(piece) = self.next().await? {
            whole.body_mut().extend_from_slice(&piece);
        }
        *whole.status_mut() = self.incoming.status();
        *whole.headers_mut() = std::mem::take(self.incoming.headers_mut());
        let whole =
            response::prepare(whole, self.gate.redactor()).map_err(|it| self.failed(&it))?;
        self.count(whole.body().len().saturating_sub(self.bytes)).map(|()| whole)
    }

    /// Adds to the bytes that this query has received.
    fn count(&self, bytes: usize) -> Result<(), Failure> {
        let mut state = self.gate.state.lock();
        state.received_bytes += bytes;
        if state.received_bytes > MAX_RECEIVED_BYTES {
            let mib = MAX_RECEIVED_BYTES >> 20;
            return Err(self.failed(&format!("the responses for one query are over {mib} MiB")));
        }
        Ok(())
    }

    fn failed(&self, cause: &str) -> Failure {
        self.gate.failed(&self.endpoint, cause)
    }
}

impl Arriving {
    /// The next piece, which may be empty, or none at the end.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        let outcome = self.filter_next().await;
        outcome.inspect_err(|it| self.source.gate.state.lock().log.add_notice(it.diagnostic()))
    }

    async fn filter_next(&mut self) -> Result<Option<Bytes>, Failure> {
        let Some(filter) = &mut self.filter else { return Ok(None) };
        let sent = self.source.next().await?;
        let passed = filter.pass(sent.as_deref(), self.source.gate.redactor());
        let passed = passed.map_err(|problem| self.source.failed(&problem))?;
        self.source.count(passed.len().saturating_sub(sent.as_ref().map_or(0, Bytes::len)))?;
        if sent.is_none() {
            self.filter = None;
        }
        Ok(Some(passed.into()))
    }
}

impl Body {
    pub async fn into_bytes(self) -> Result<Vec<u8>, Failure> {
        let mut arriving = match self {
            Self::Whole(bytes) => return Ok(bytes.into()),
            Self::Arriving(arriving) => arriving,
        };
        let mut bytes = Vec::new();
        while let Some(piece) = arriving.next().await? {
            bytes.extend_from_slice(&piece);
        }
        Ok(bytes)
    }
}

/// The URL as it will be sent, and the part of the grant that allows it.
fn check<'a>(request: &Request, grant: &'a Grant) -> Result<(Url, &'a GrantedHost), Failure> {
    let headers = request.headers.iter().map(|(name, value)| name.as_str().len() + value.len());
    let sizes = [
        ("URL", request.url.len(), MAX_URL_BYTES),
        ("headers", headers.sum(), MAX_HEADER_BYTES),
        ("body", request.body.len(), MAX_BODY_BYTES),
    ];
    if let Some((part, _, limit)) = sizes.into_iter().find(|(_, size, limit)| size > limit) {
        return Err(refused(&format!("a request's {part} may have only {} KiB", limit >> 10)));
    }
    let url = Url::parse(&request.url).map_err(|error| refused(&format!("bad URL: {error}")))?;
    let asked = &url[url::Position::BeforeHost..url::Position::AfterPort];
    let refuse = |why: &str| {
        Err(refused(&format!("the request to `{}` was refused: {why}", one_line(asked, 100))))
    };
    let Some(host) = grant.host_for(&url) else { return refuse("that host is not granted") };
    let is_post = request.method == Method::POST;
    if !host.endpoint.allows_scheme(url.scheme()) {
        refuse("only https is allowed, or http on loopback")
    } else if !url.username().is_empty() || url.password().is_some() {
        refuse("its URL holds a user or a password")
    } else if is_post && !grant.allows_post {
        refuse("POST is not granted")
    } else if !is_post && ![Method::GET, Method::HEAD].contains(&request.method) {
        refuse("only GET, HEAD and POST can be granted")
    } else if !is_post && !request.body.is_empty() {
        refuse("only POST may have a body")
    } else {
        Ok((url, host))
    }
}

fn with_granted_headers(own: HeaderMap, host: &GrantedHost) -> Result<HeaderMap, Failure> {
    let mut headers = HeaderMap::new();
    for (name, value) in own.iter().filter(|(name, _)| !grant::is_reserved_header(name.as_str())) {
        headers.append(name, value.clone());
    }
    for header in &host.headers {
        let about = format!("the header `{}` for `{}`", header.name, host.endpoint);
        let text = header.fill(grant::variable).map_err(|variable| {
            let message = format!("{about} needs the variable {variable}, which is not set");
            Failure::Refused(warning(&message).with_remedy(Remedy::SetVariable))
        })?;
        let name = HeaderName::from_bytes(header.name.as_bytes()).ok();
        let Some((name, mut value)) = name.zip(HeaderValue::from_str(&text).ok()) else {
            return Err(refused(&format!("a variable in {about} holds a control character")));
        };
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

fn check_addresses(
    found: Vec<std::net::IpAddr>,
    url: &Url,
    host: &GrantedHost,
    grant: &Grant,
) -> Result<Vec<SocketAddr>, Failure> {
    let found = addresses::allowed(found, url, grant).map_err(|private| {
        refused(&format!(
            "the request to `{}` was refused: the name leads to the private address {private}, \
             which the grant would have to name too",
            host.endpoint
        ))
    })?;
    let port = url.port_or_known_default().unwrap_or_default();
    Ok(found.into_iter().map(|address| SocketAddr::new(address, port)).collect())
}

/// A client that never looks the host up again, so that its owner cannot swap the addresses.
fn new_client(url: &Url, addresses: &[SocketAddr]) -> reqwest::Result<reqwest::Client> {
    let mut builder = reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(USER_AGENT)
        .tls_backend_preconfigured(TlsOptions::default().into_config())
        .resolve_to_addrs(url.host_str().unwrap_or_default(), addresses);
    if url.scheme() == "http" {
        // It is for this machine, and a proxy would see its token.
        builder = builder.no_proxy();
    }
    builder.build()
}

fn root_cause(error: reqwest::Error) -> String {
    let error = anyhow::Error::from(error.without_url());
    authorities::with_advice(one_line(&error.root_cause().to_string(), 300))
}

fn warning(message: &str) -> Diagnostic {
    Diagnostic::new(Code::Warning, message)
}

pub fn refused(message: &str) -> Failure {
    Failure::Refused(warning(message))
}

impl Failure {
    fn diagnostic(&self) -> &Diagnostic {
        let (Self::Refused(diagnostic) | Self::Failed(diagnostic)) = self;
        diagnostic
    }

    /// Without the remedy, which is for the user.
    pub fn message(&self) -> &str {
        self.diagnostic().cause()
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::net::{Ipv4Addr, TcpListener};
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    /// Asks for `https://wiki.test`, which leads to a listener on loopback that hangs up. `also` is
    /// granted too. Returns the failure, and how many connections the listener got.
    fn ask_by_name(also: fn(u16) -> String) -> (Failure, usize) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let connections = Arc::new(AtomicUsize::new(0));
        let counted = connections.clone();
        std::thread::spawn(move || {
            for _stream in listener.incoming() {
                counted.fetch_add(1, SeqCst);
            }
        });
        let host =
            |it: String| GrantedHost { endpoint: Endpoint::parse(&it).unwrap(), headers: vec![] };
        let hosts = [format!("wiki.test:{port}"), also(port)].map(host).into();
        let grant = Arc::new(Grant { hosts, ..Grant::default() });
        let resolver = |_: &str| io::Result::Ok(vec![Ipv4Addr::LOCALHOST.into()]);
        let gate = Arc::new(Gate { resolver, ..Gate::new(Some(grant), &Limits::default()) });
        let (url, (headers, body)) = (format!("https://wiki.test:{port}/"), Default::default());
        let executor = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let outcome =
            executor.block_on(gate.send(Request { method: Method::GET, url, headers, body }));
        (outcome.err().unwrap(), connections.load(SeqCst))
    }

    #[test]
    fn a_name_that_leads_to_loopback_is_refused() {
        let others: [fn(u16) -> String; 2] =
            [|port| format!("127.0.0.2:{port}"), |port| format!("localhost:{}", port - 1)];
        for also in others {
            let (failure, connections) = ask_by_name(also);
            assert!(failure.message().contains("private address 127.0.0.1"), "{failure:?}");
            assert_eq!(connections, 0);
        }
    }

    #[test]
    fn a_private_address_that_the_user_typed_is_allowed_for_a_name() {
        let url = Url::parse("https://wiki.test/").unwrap();
        let is_allowed = |address: &str, typed| {
            let host = GrantedHost { endpoint: Endpoint::parse(typed).unwrap(), headers: vec![] };
            let grant = Grant { hosts: vec![host], ..Grant::default() };
            check_addresses(vec![address.parse().unwrap()], &url, &grant.hosts[0], &grant).is_ok()
        };
        assert!(is_allowed("10.0.0.5", "10.0.0.5") && is_allowed("::1", "localhost"));
        assert!(!is_allowed("10.0.0.6", "10.0.0.5") && !is_allowed("10.0.0.5", "localhost"));
        assert!(!is_allowed("10.0.0.5", "10.0.0.5:8443"));
    }
}
