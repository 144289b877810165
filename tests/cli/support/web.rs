//! Web servers on loopback that record what they are sent.
//!
//! | Path | Answer |
//! | --- | --- |
//! | `/redirect/STATUS?URL` | A redirect to the URL |
//! | `/silent`, `/drip`, `/endless`, with any ending | Nothing, a body that never ends, and one that floods |
//! | `/together` | `ok`, once two such requests are waiting |
//! | Any other | The body that the test gave, or else `ok` |

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::servers::{Server, read_body, relay, trusted_tls};
use super::{Scene, wait_until};

#[derive(Clone, Debug)]
pub struct Received {
    /// Such as `GET /a?b`.
    pub line: String,
    /// Each as `name: value`, with the name in lower case.
    pub headers: Vec<String>,
    pub body: String,
}

pub struct Web {
    pub url: String,
    /// With its port.
    pub host: String,
    pub server: Server,
    received: Arc<Mutex<Vec<Received>>>,
    body: Body,
}

type Body = Arc<Mutex<Vec<u8>>>;

impl Web {
    pub fn http() -> Self {
        Self::with_body("ok")
    }

    pub fn with_body(text: &str) -> Self {
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let body = body_of(text);
        let log = received.clone();
        let served = body.clone();
        let server = Server::start("http", move |stream, _| answer(stream, &log, &served));
        Self { body, ..Self::of(server, received) }
    }

    pub fn https(scene: &mut Scene) -> Self {
        Self::with_tls(trusted_tls(scene, None))
    }

    pub fn with_tls(config: Arc<rustls::ServerConfig>) -> Self {
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let body = body_of("ok");
        let log = received.clone();
        let served = body.clone();
        let server = Server::start("https", move |stream, _| {
            let tls = rustls::ServerConnection::new(config.clone()).map_err(io::Error::other)?;
            answer(rustls::StreamOwned::new(tls, stream), &log, &served)
        });
        Self { body, ..Self::of(server, received) }
    }

    /// Answers each request with the bytes that `respond` makes for it.
    pub fn answering(respond: impl Fn(&Received) -> Vec<u8> + Send + Sync + 'static) -> Self {
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let log = received.clone();
        let server = Server::start("http", move |mut stream, _| {
            let request = read_request(&mut BufReader::new(&stream))?;
            log.lock().unwrap().push(request.clone());
            stream.write_all(&respond(&request))
        });
        Self::of(server, received)
    }

    pub fn set_body(&self, bytes: Vec<u8>) {
        *self.body.lock().unwrap() = bytes;
    }

    /// A proxy that makes every tunnel to `target`, whichever host it is asked for.
    pub fn proxy_to(target: &Server) -> Self {
        let received = Arc::<Mutex<Vec<Received>>>::default();
        let target = target.url.split_once("://").unwrap().1.to_owned();
        let log = received.clone();
        let server = Server::start("http", move |mut client, _| {
            let request = read_request(&mut BufReader::new(&client))?;
            log.lock().unwrap().push(request);
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            tunnel(client, &target)
        });
        Self::of(server, received)
    }

    fn of(server: Server, received: Arc<Mutex<Vec<Received>>>) -> Self {
        let host = server.url.split_once("://").unwrap().1.into();
        Self { url: server.url.clone(), host, server, received, body: Body::default() }
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    pub fn lines(&self) -> Vec<String> {
        self.received().into_iter().map(|request| request.line).collect()
    }

    /// Every line, header and body.
    pub fn everything(&self) -> String {
        format!("{:?}", self.received())
    }
}

impl Received {
    /// Empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        let mut fields = self.headers.iter().filter_map(|it| it.split_once(": "));
        fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }
}

/// A whole response. `head` is its status, and then any headers on lines of their own.
pub fn response(head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = head.replace('\n', "\r\n");
    let length = body.as_ref().len();
    let head = format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body.as_ref()].concat()
}

/// A SOCKS5 proxy that makes every tunnel to `target`, which is on 127.0.0.1.
pub fn socks_proxy_to(target: &Server) -> Server {
    let target = target.url.split_once("://").unwrap().1.to_owned();
    Server::start("socks5", move |mut client, _| {
        let mut greeting = [0; 2];
        client.read_exact(&mut greeting)?;
        client.read_exact(&mut vec![0; greeting[1].into()])?;
        client.write_all(&[5, 0])?;
        let mut request = [0; 10];
        client.read_exact(&mut request)?;
        assert_eq!(request[..8], [5, 1, 0, 1, 127, 0, 0, 1]);
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        tunnel(client, &target)
    })
}

fn tunnel(mut client: TcpStream, target: &str) -> io::Result<()> {
    let mut server = TcpStream::connect(target)?;
    let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
    thread::spawn(move || relay(&mut from, &mut to, &Default::default()));
    relay(&mut server, &mut client, &Default::default())
}

fn body_of(text: &str) -> Body {
    Arc::new(Mutex::new(text.into()))
}

pub fn read_request(stream: &mut impl BufRead) -> io::Result<Received> {
    let mut head = stream.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
    let line = head.next().ok_or(io::ErrorKind::UnexpectedEof)?.replace(" HTTP/1.1", "");
    let headers: Vec<String> = head.collect();
    let length = headers.iter().find_map(|it| it.strip_prefix("content-length: "));
    let body = read_body(stream, length.unwrap_or_default(), false)?;
    Ok(Received { line, headers, body: String::from_utf8_lossy(&body).into() })
}

fn answer(stream: impl Read + Write, log: &Mutex<Vec<Received>>, body: &Body) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let request = read_request(&mut reader)?;
    log.lock().unwrap().push(request.clone());
    let stream = reader.get_mut();
    let target = request.line.split_once(' ').unwrap().1;
    let mut status = "200";
    let mut location = String::new();
    if let Some((code, url)) = target.strip_prefix("/redirect/").and_then(|it| it.split_once('?')) {
        (status, location) = (&code[..3], format!("Location: {url}\r\n"));
    } else if target.starts_with("/silent") {
        return io::copy(stream, &mut io::sink()).map(drop);
    } else if target == "/together" {
        wait_until(|| log.lock().unwrap().iter().filter(|it| it.line == request.line).count() > 1);
    } else if target.starts_with("/drip") || target.starts_with("/endless") {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let (bytes, pause) = if target.starts_with("/drip") { (1, 20) } else { (1 << 20, 0) };
        loop {
            stream.write_all(&vec![b'x'; bytes])?;
            thread::sleep(Duration::from_millis(pause));
        }
    }
    let body = body.lock().unwrap().clone();
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status} X\r\n{location}Connection: close\r\nContent-Length: {length}\r\n\r\n"
    )?;
    stream.write_all(&body)?;
    stream.flush()
}
