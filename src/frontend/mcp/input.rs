//! Stdin that reports its end at once. rmcp itself would first wait five seconds for open calls.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::Notify;

pub struct Stdin {
    inner: tokio::io::Stdin,
    closed: Arc<Notify>,
}

impl Stdin {
    pub fn new(closed: Arc<Notify>) -> Self {
        Self { inner: tokio::io::stdin(), closed }
    }
}

impl AsyncRead for Stdin {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let result = ready!(Pin::new(&mut self.inner).poll_read(context, buffer));
        if room > 0 && buffer.remaining() == room {
            self.closed.notify_one();
        }
        Poll::Ready(result)
    }
}
