//! Passes a response of unknown length on as it arrives, so that events and slow results reach the guest.
//! It is decompressed and redacted as a whole one is.

use std::io::{self, Write};

use flate2::write::MultiGzDecoder;

use super::response::{MAX_RESPONSE_BYTES, too_large};
use crate::plugin::redaction::Redactor;

/// Turns the pieces of one body into those that the guest may have.
pub struct Filter {
    decoder: Decoder,
    /// How much of the held text is known to have no end of a record.
    searched: usize,
}

enum Decoder {
    Plain(Held),
    Gzip(Box<MultiGzDecoder<Held>>),
}

/// Text that has been decoded and not yet passed on.
#[derive(Default)]
struct Held {
    bytes: Vec<u8>,
    /// With what was passed on.
    total: usize,
}

impl Filter {
    pub fn new(is_gzip: bool) -> Self {
        let decoder = match is_gzip {
            true => Decoder::Gzip(MultiGzDecoder::new(Held::default()).into()),
            false => Decoder::Plain(Held::default()),
        };
        Self { decoder, searched: 0 }
    }

    /// Takes the next piece, or none at the end. An error completes "the request failed: ".
    pub fn pass(&mut self, piece: Option<&[u8]>, redactor: &Redactor) -> Result<Vec<u8>, String> {
        let (written, held) = match (&mut self.decoder, piece) {
            (Decoder::Plain(held), _) => (held.write_all(piece.unwrap_or_default()), held),
            (Decoder::Gzip(gzip), Some(piece)) => {
                (gzip.write_all(piece).and_then(|()| gzip.flush()), gzip.get_mut())
            }
            // A response without a body may still name a coding.
            (Decoder::Gzip(gzip), None) if gzip.header().is_none() => (Ok(()), gzip.get_mut()),
            (Decoder::Gzip(gzip), None) => (gzip.try_finish(), gzip.get_mut()),
        };
        if held.total > MAX_RESPONSE_BYTES {
            return Err(format!("{} once it is decompressed", too_large()));
        }
        written.map_err(|error| format!("its response is not valid gzip: {error}"))?;

        let is_all_safe = piece.is_none() || redactor.is_empty();
        let end = if is_all_safe {
            held.bytes.len()
        } else {
            last_record_end(&held.bytes, self.searched)
        };
        let ready = Vec::from_iter(held.bytes.drain(..end));
        self.searched = held.bytes.len();
        Ok(redactor.redact(&ready).unwrap_or(ready))
    }
}

/// Where the last whole event, or line of JSON, ends. No spelling of a secret goes on past that. The cut
/// must not depend on the secret itself, or a guest could learn it from what is held back.
fn last_record_end(text: &[u8], searched: usize) -> usize {
    let ends = memchr::memrchr_iter(b'\n', &text[searched..]).map(|at| searched + at + 1);
    let endings: [&[u8]; 4] = [b"\n\n", b"\n\r\n", b"}\n", b"}\r\n"];
    ends.into_iter().find(|end| endings.iter().any(|it| text[..*end].ends_with(it))).unwrap_or(0)
}

impl Write for Held {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.total += bytes.len();
        if self.total > MAX_RESPONSE_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use flate2::write::GzEncoder;

    use super::*;

    const TOKEN: &str = "q7Zk4Rw9xT2mB8vLc5Yh3NdG6p";

    fn gzip(text: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn a_secret_is_removed_however_the_body_is_cut() {
        let redactor = Redactor::new([TOKEN.to_owned()]);
        let text = format!("data: {TOKEN}\n\n{{\"a\": 1}}\n{}\n{}", &TOKEN[..9], &TOKEN[9..]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let is_gzip = random.bool();
            let body = if is_gzip { gzip(text.as_bytes()) } else { text.clone().into() };
            let mut filter = Filter::new(is_gzip);
            let pieces = body.chunks(random.usize(1..40)).map(Some).chain([None]);
            let passed = pieces.flat_map(|piece| filter.pass(piece, &redactor).unwrap());
            assert_eq!(Vec::from_iter(passed), b"data: REDACTED\n\n{\"a\": 1}\nREDACTED");
        }
    }

    #[test]
    fn what_is_held_back_does_not_depend_on_the_secret() {
        let redactor = Redactor::new([TOKEN.to_owned()]);
        for guess in ["q7Z", "abc"] {
            let piece = format!("data: 1\n\ndata: {guess}");
            let passed = Filter::new(false).pass(Some(piece.as_bytes()), &redactor);
            assert_eq!(passed.unwrap(), b"data: 1\n\n");
        }
    }

    #[test]
    fn a_bomb_is_refused() {
        let bomb = gzip(&vec![0; MAX_RESPONSE_BYTES + 1]);
        let error = Filter::new(true).pass(Some(&bomb), &Redactor::new([])).unwrap_err();
        assert!(error.ends_with("once it is decompressed"), "{error}");
    }
}
