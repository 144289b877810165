//! Lends this machine's git to programs under Wine, which cannot wait for a Linux program or read what
//! it prints. They start a stand-in, `git_relay_client.rs`, which has the command run here.
//!
//! The stand-in sends a request and then its input. The request is a length, followed by these
//! fields with a zero after each: the secret, the folder, the environment, an empty field, and the
//! arguments. Back come messages, each a kind, a length and that many bytes.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use crate::{repository, run};

/// The kinds of message. The last holds the exit status.
const OUTPUT: u8 = 1;
const ERRORS: u8 = 2;
const EXIT: u8 = 0;

const MAX_REQUEST_BYTES: u32 = 1024 * 1024;

/// Puts the stand-in in `tools`, and serves it until this process ends.
pub fn start(tools: &Path, target: &str) -> Result<()> {
    let source = repository().join("xtask/src/systems/git_relay_client.rs");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--target", target]).arg(source);
    run(rustc.arg("-o").arg(tools.join("git.exe")))?;
    fs::copy(tools.join("git.exe"), tools.join("git-upload-pack.exe"))?;

    // Any user can connect to the port, but only this one can read the secret.
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let mut random = [0; 16];
    fs::File::open("/dev/urandom")?.read_exact(&mut random)?;
    let secret = hex::encode(random);
    let mut file = tempfile::NamedTempFile::new_in(tools)?;
    write!(file, "{} {secret}", listener.local_addr()?)?;
    file.persist(tools.join("git.relay"))?;

    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let secret = secret.clone();
            thread::spawn(move || serve(stream, &secret).ok());
        }
    });
    Ok(())
}

fn serve(mut stream: TcpStream, secret: &str) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut child = read_request(&mut stream, secret)?.spawn()?;
    let mut from_client = stream.try_clone()?;
    let mut input = child.stdin.take().context("no input")?;
    thread::spawn(move || copy(&mut from_client, |bytes| input.write_all(bytes)));

    let stream = Mutex::new(stream);
    let send = |kind: u8, bytes: &[u8]| {
        let message = [&[kind], &(bytes.len() as u32).to_le_bytes()[..], bytes].concat();
        stream.lock().expect("sending does not panic").write_all(&message)
    };
    let (mut output, mut errors) =
        child.stdout.take().zip(child.stderr.take()).context("no output")?;
    thread::scope(|scope| {
        scope.spawn(|| copy(&mut errors, |bytes| send(ERRORS, bytes)));
        copy(&mut output, |bytes| send(OUTPUT, bytes)).ok();
        drop(output);
    });
    Ok(send(EXIT, &[child.wait()?.code().unwrap_or(1) as u8])?)
}

fn read_request(stream: &mut TcpStream, secret: &str) -> Result<Command> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut request = String::new();
    stream
        .take(u32::from_le_bytes(length).min(MAX_REQUEST_BYTES).into())
        .read_to_string(&mut request)?;
    let mut fields = request.split_terminator('\0').map(with_unix_paths);
    ensure!(fields.next().as_deref() == Some(secret), "the secret is wrong");

    let mut git = Command::new("git");
    git.current_dir(fields.next().context("no folder")?);
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    for variable in fields.by_ref().take_while(|field| !field.is_empty()) {
        git.envs(variable.split_once('='));
    }
    git.args(fields).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(git)
}

/// Wine's drive Z is the top of this machine's disk.
fn with_unix_paths(text: &str) -> String {
    if !text.contains("Z:") {
        return text.into();
    }
    let text = text.replace('\\', "/").replace("//?/Z:", "");
    text.replace(":///Z:", "://").replace("Z:", "")
}

/// Passes each piece on as it comes, since both ends wait for answers.
fn copy(from: &mut impl Read, mut to: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut buffer = [0; 16 * 1024];
    loop {
        match from.read(&mut buffer)? {
            0 => return Ok(()),
            length => to(&buffer[..length])?,
        }
    }
}
