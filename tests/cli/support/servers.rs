//! Git servers on loopback: the real `git daemon`, and the real `git http-backend` behind just
//! enough HTTP. They serve the repositories in a scene's `../served` folder.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

use rustls::pki_types::CertificateDer;
use rustls::server::WebPkiClientVerifier;

use super::Scene;

pub const USER: &str = "reader";
pub const PASSWORD: &str = "hunter2-xyzzy";

/// The two above, as HTTP sends them.
const AUTHORIZATION: &str = "Basic cmVhZGVyOmh1bnRlcjIteHl6enk=";

pub struct Server {
    /// Without a final slash.
    pub url: String,
    pub traffic: Arc<Traffic>,
}

#[derive(Default)]
pub struct Traffic {
    pub connections: AtomicUsize,
    pub bytes_sent: AtomicUsize,
    /// While set, an HTTP server stops halfway through each pack.
    pub stalls: AtomicBool,
    pub has_stalled: AtomicBool,
    /// Whether a request had that header twice, which is refused.
    pub has_two_authorizations: AtomicBool,
}

#[derive(Clone, Default)]
pub struct Http {
    pub has_tls: bool,
    pub needs_password: bool,
    /// Takes the password alone, as a bearer token.
    pub needs_token: bool,
    /// The one certificate that a client must show.
    pub client: Option<CertificateDer<'static>>,
    /// Speaks protocol 0, in which a commit cannot be asked for by its id.
    pub is_old: bool,
    /// For https with a certificate of the test's own.
    pub tls: Option<Arc<rustls::ServerConfig>>,
}

impl Server {
    pub fn start(
        scheme: &str,
        serve: impl Fn(TcpStream, &Traffic) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let traffic = Arc::<Traffic>::default();
        let serve = Arc::new(serve);
        let shared = traffic.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                shared.connections.fetch_add(1, SeqCst);
                let serve = serve.clone();
                let traffic = shared.clone();
                thread::spawn(move || serve(stream, &traffic));
            }
        });
        Self { url, traffic }
    }

    pub fn connections(&self) -> usize {
        self.traffic.connections.load(SeqCst)
    }

    pub fn bytes_sent(&self) -> usize {
        self.traffic.bytes_sent.load(SeqCst)
    }

    /// Accepts connections and never answers.
    pub fn silent(scheme: &str) -> Self {
        Self::start(scheme, |mut stream, _| io::copy(&mut stream, &mut io::sink()).map(drop))
    }

    pub fn daemon(scene: &Scene) -> Self {
        let served = scene.base.join("served");
        Self::start("git", move |mut stream, traffic| {
            let mut daemon = git(&served);
            let mut daemon =
                daemon.args(["daemon", "--inetd", "--export-all", "--base-path=."]).spawn()?;
            let mut input = daemon.stdin.take().unwrap();
            let mut output = daemon.stdout.take().unwrap();
            let mut incoming = stream.try_clone()?;
            thread::spawn(move || relay(&mut incoming, &mut input, &AtomicUsize::default()));
            relay(&mut output, &mut stream, &traffic.bytes_sent).ok();
            stream.shutdown(Shutdown::Both).ok();
            daemon.wait().map(drop)
        })
    }

    /// With TLS, the scene is also made to trust the server's certificate.
    pub fn http(scene: &mut Scene, options: Http) -> Self {
        let served = scene.base.join("served");
        if !options.has_tls && options.tls.is_none() {
            return Self::start("http", move |stream, traffic| {
                answer(stream, &served, &options, traffic)
            });
        }
        let config =
            options.tls.clone().unwrap_or_else(|| trusted_tls(scene, options.client.clone()));
        Self::start("https", move |stream, traffic| {
            let connection =
                rustls::ServerConnection::new(config.clone()).map_err(io::Error::other)?;
            answer(rustls::StreamOwned::new(connection, stream), &served, &options, traffic)
        })
    }
}

/// Makes a certificate for 127.0.0.1, and has the scene trust that one alone.
pub(super) fn trusted_tls(
    scene: &mut Scene,
    client: Option<CertificateDer<'static>>,
) -> Arc<rustls::ServerConfig> {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    scene.write("../trusted.pem", made.cert.pem());
    scene.set("SSL_CERT_FILE", scene.base.join("trusted.pem"));
    tls_with(&made.cert, &made.signing_key, client)
}

pub fn tls_with(
    certificate: &rcgen::Certificate,
    key: &rcgen::KeyPair,
    client: Option<CertificateDer<'static>>,
) -> Arc<rustls::ServerConfig> {
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = rustls::ServerConfig::builder_with_provider(provider.clone());
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = match client {
        None => config.with_no_client_auth(),
        Some(client) => {
            let mut roots = rustls::RootCertStore::empty();
            roots.add(client).unwrap();
            let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider);
            config.with_client_cert_verifier(verifier.build().unwrap())
        }
    };
    Arc::new(config.with_single_cert(vec![certificate.der().clone()], key).unwrap())
}

fn git(served: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(served).env("HOME", served).env("GIT_CONFIG_NOSYSTEM", "1");
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    git
}

pub(super) fn relay(
    from: &mut impl Read,
    to: &mut impl Write,
    count: &AtomicUsize,
) -> io::Result<()> {
    let mut buffer = [0; 8192];
    while let length @ 1.. = from.read(&mut buffer)? {
        count.fetch_add(length, SeqCst);
        to.write_all(&buffer[..length])?;
    }
    Ok(())
}

/// Serves one request.
fn answer(
    stream: impl Read + Write,
    served: &Path,
    options: &Http,
    traffic: &Traffic,
) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let head: Vec<String> =
        stream.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let header = |name: &str| {
        let mut fields = head.iter().filter_map(|line| line.split_once(": "));
        fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    };
    let body =
        read_body(&mut stream, header("content-length"), header("transfer-encoding") == "chunked")?;
    let mut request = head.first().into_iter().flat_map(|line| line.split(' '));
    let Some((method, target)) = request.next().zip(request.next()) else { return Ok(()) };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));

    let is_refused = options.needs_password && header("authorization") != AUTHORIZATION
        || options.needs_token && header("authorization") != format!("Bearer {PASSWORD}");
    let authorizations = head.iter().filter(|it| it.to_lowercase().starts_with("authorization:"));
    let reply = if authorizations.count() > 1 {
        traffic.has_two_authorizations.store(true, SeqCst);
        b"Status: 400 Bad Request\r\n\r\n".to_vec()
    } else if is_refused {
        b"Status: 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"git\"\r\n\r\n".to_vec()
    } else {
        let mut backend = git(served);
        backend.arg("http-backend").env("GIT_PROJECT_ROOT", served).env("GIT_HTTP_EXPORT_ALL", "1");
        backend.envs([("REQUEST_METHOD", method), ("PATH_INFO", path), ("QUERY_STRING", query)]);
        backend.env("CONTENT_TYPE", header("content-type"));
        backend.env("GIT_PROTOCOL", if options.is_old { "" } else { header("git-protocol") });
        let mut backend = backend.spawn()?;
        backend.stdin.take().unwrap().write_all(&body)?;
        backend.wait_with_output()?.stdout
    };
    let (fields, content) = reply.split_at(memchr::memmem::find(&reply, b"\r\n\r\n").unwrap() + 4);
    let fields = String::from_utf8_lossy(fields);
    let status = fields.lines().find_map(|line| line.strip_prefix("Status: ")).unwrap_or("200 OK");
    let length = content.len();
    write!(
        stream.get_mut(),
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n{fields}"
    )?;

    let stalls = traffic.stalls.load(SeqCst) && memchr::memmem::find(content, b"PACK").is_some();
    relay(
        &mut &content[..if stalls { length / 2 } else { length }],
        stream.get_mut(),
        &traffic.bytes_sent,
    )?;
    stream.get_mut().flush()?;
    traffic.has_stalled.fetch_or(stalls, SeqCst);
    io::copy(&mut stream, &mut io::sink()).map(drop)
}

pub(super) fn read_body(
    stream: &mut impl BufRead,
    length: &str,
    is_chunked: bool,
) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    stream.take(length.parse().unwrap_or(0)).read_to_end(&mut body)?;
    let mut has_more = is_chunked;
    while has_more {
        let mut line = String::new();
        stream.read_line(&mut line)?;
        has_more = stream
            .take(u64::from_str_radix(line.trim(), 16).unwrap_or(0))
            .read_to_end(&mut body)?
            > 0;
        stream.read_line(&mut line)?;
    }
    Ok(body)
}

/// The repository that tests publish plugins in, as a path from the project.
pub const REPOSITORY: &str = "../served/team/plugins";

impl Scene {
    /// Commits a file to the served repository, which is made on first use, and returns the commit.
    pub fn publish(&self, path: &str, contents: impl AsRef<[u8]>) -> String {
        self.write(&format!("{REPOSITORY}/{path}"), contents);
        self.git(&format!("-C {REPOSITORY} init --initial-branch=main"));
        self.commit(REPOSITORY, "publish")
    }

    /// The same project on another machine: no session, no approvals and no cache.
    pub fn colleague(&self) -> Self {
        let mut colleague =
            Self::with_files(&[("proagent.toml", &self.read("proagent.toml"))]).with_own_cache();
        colleague
            .environment
            .extend(self.environment.get("SSL_CERT_FILE").map(|it| ("SSL_CERT_FILE", it.clone())));
        colleague
    }
}

/// Bytes that git cannot compress.
pub fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}
