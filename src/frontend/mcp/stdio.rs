//! Carries messages over stdin and stdout, a line each. Each direction has a thread, so a client that
//! is slow to read holds nothing up.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::{oneshot, watch};

use super::incoming::{self, Incoming, MAX_MESSAGE_BYTES};

/// How much is kept of each end of a line that is too long, so that its id can be found.
const END_BYTES: usize = 4096;

/// A line to print, and who waits for that.
type Outgoing = (String, oneshot::Sender<io::Result<()>>);

pub struct Stdio {
    received: tokio::sync::mpsc::UnboundedReceiver<ClientJsonRpcMessage>,
    to_print: mpsc::Sender<Outgoing>,
}

impl Stdio {
    /// `has_ended` is set as soon as stdin ends.
    pub fn open(has_ended: watch::Sender<bool>) -> Self {
        let (to_print, lines) = mpsc::channel::<Outgoing>();
        std::thread::spawn(move || {
            for (line, waiting) in lines {
                let mut stdout = io::stdout().lock();
                waiting.send(stdout.write_all(line.as_bytes()).and_then(|()| stdout.flush())).ok();
            }
        });
        let ((messages, received), refusals) =
            (tokio::sync::mpsc::unbounded_channel(), to_print.clone());
        std::thread::spawn(move || {
            let mut last_refusal = None;
            while let Ok(Some((line, is_cut))) = read_line(&mut io::stdin().lock()) {
                match incoming::read(&line, is_cut) {
                    Incoming::Message(message) => drop(messages.send(*message)),
                    Incoming::Refusal(reply) => {
                        last_refusal = Some(print(&refusals, reply.to_string()))
                    }
                    Incoming::Nothing => {}
                }
            }
            has_ended.send_replace(true);
            // Dropping `messages` may end the process.
            last_refusal.map(oneshot::Receiver::blocking_recv);
        });
        Self { received, to_print }
    }
}

fn print(to_print: &mpsc::Sender<Outgoing>, json: String) -> oneshot::Receiver<io::Result<()>> {
    let (waiting, outcome) = oneshot::channel();
    to_print.send((json + "\n", waiting)).ok();
    outcome
}

/// The next line, and whether only its two ends were kept. None at the end of the input.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<(Vec<u8>, bool)>> {
    let mut line = Vec::new();
    let mut is_cut = false;
    loop {
        let room = MAX_MESSAGE_BYTES + 1 - line.len();
        let read = input.by_ref().take(room as u64).read_until(b'\n', &mut line)?;
        if read < room || line.ends_with(b"\n") {
            return Ok((!line.is_empty()).then_some((line, is_cut)));
        }
        line.drain(END_BYTES..line.len() - END_BYTES);
        is_cut = true;
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let outcome = serde_json::to_string(&message).map(|json| print(&self.to_print, json));
        async { outcome?.await.map_err(io::Error::other)? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.received.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
