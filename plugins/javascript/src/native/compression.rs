//! gzip, deflate and Brotli, a piece at a time, for `zlib` and the web's compression streams.

use std::io::{self, ErrorKind, Write};
use std::mem::take;

use brotli_decompressor::DecompressorWriter;
use flate2::write::{DeflateEncoder, GzDecoder, GzEncoder, ZlibEncoder};
use flate2::{Compression, Decompress, FlushDecompress, GzBuilder, Status};
use rquickjs::prelude::{Func, MutFn};
use rquickjs::{Ctx, Function, Object, Result};

use super::codec::Bytes;
use super::errors::throw;

const BUFFER_BYTES: usize = 32 << 10;
const GZIP_MARK: u8 = 0x1f;
/// What a gzip header calls Unix.
const UNIX: u8 = 3;

pub fn define(native: &Object) -> Result<()> {
    native.set("converter", Func::from(converter))?;
    native.set("crc32", Func::from(crc32))
}

/// Compresses or decompresses one stream. Its output gathers until it is taken.
trait Converter {
    fn push(&mut self, bytes: &[u8]) -> io::Result<()>;
    /// Gives out all that can be known from the input so far.
    fn catch_up(&mut self) -> io::Result<()>;
    /// Fails with `UnexpectedEof` if compressed input has been cut short.
    fn end(&mut self) -> io::Result<()>;
    fn output(&mut self) -> &mut Vec<u8>;
}

/// Returns a function that converts each piece. `js/native.d.ts` lists the kinds and the steps.
fn converter<'js>(ctx: Ctx<'js>, kind: String, level: u32) -> Result<Function<'js>> {
    let level = Compression::new(level.min(9));
    let mut converter: Box<dyn Converter> = match kind.as_str() {
        "Gzip" => Box::new(GzBuilder::new().operating_system(UNIX).write(Vec::new(), level)),
        "Deflate" => Box::new(ZlibEncoder::new(Vec::new(), level)),
        "DeflateRaw" => Box::new(DeflateEncoder::new(Vec::new(), level)),
        "Gunzip" => Box::new(Gunzip(GzDecoder::new(Vec::new()))),
        "Inflate" => Box::new(Inflate::new(true)),
        "InflateRaw" => Box::new(Inflate::new(false)),
        "BrotliDecompress" => Box::new(DecompressorWriter::new(Vec::new(), BUFFER_BYTES)),
        _ => return Err(throw(&ctx, "unknown kind")),
    };
    let convert = move |ctx: Ctx<'js>, Bytes(bytes), step: String| {
        let outcome = converter.push(&bytes).and_then(|()| match step.as_str() {
            "flush" => converter.catch_up(),
            "end" => converter.end(),
            _ => Ok(()),
        });
        match outcome {
            Ok(()) => Ok(Bytes(take(converter.output()))),
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(throw(&ctx, "short")),
            Err(error) => Err(throw(&ctx, error.to_string())),
        }
    };
    Function::new(ctx, MutFn::new(convert))
}

macro_rules! encoder {
    ($($encoder:ident),*) => {$(
        impl Converter for $encoder<Vec<u8>> {
            fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
                self.write_all(bytes)
            }
            fn catch_up(&mut self) -> io::Result<()> {
                self.flush()
            }
            fn end(&mut self) -> io::Result<()> {
                self.try_finish()
            }
            fn output(&mut self) -> &mut Vec<u8> {
                self.get_mut()
            }
        }
    )*};
}

encoder!(GzEncoder, ZlibEncoder, DeflateEncoder);

/// flate2's own writer does not tell whether its input was complete.
struct Inflate {
    state: Decompress,
    has_ended: bool,
    output: Vec<u8>,
}

impl Inflate {
    fn new(has_header: bool) -> Self {
        Self { state: Decompress::new(has_header), has_ended: false, output: Vec::new() }
    }
}

impl Converter for Inflate {
    fn push(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let mut buffer = vec![0; BUFFER_BYTES];
        while !self.has_ended {
            let (read, written) = (self.state.total_in(), self.state.total_out());
            let status = self.state.decompress(bytes, &mut buffer, FlushDecompress::None)?;
            let read = (self.state.total_in() - read) as usize;
            let written = (self.state.total_out() - written) as usize;
            self.output.extend_from_slice(&buffer[..written]);
            self.has_ended = status == Status::StreamEnd;
            bytes = &bytes[read..];
            if read == 0 && written == 0 {
                break;
            }
        }
        Ok(())
    }
    fn catch_up(&mut self) -> io::Result<()> {
        Ok(())
    }
    fn end(&mut self) -> io::Result<()> {
        if self.has_ended { Ok(()) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }
    fn output(&mut self) -> &mut Vec<u8> {
        &mut self.output
    }
}

/// As in Node, another member may follow a member, and anything else after one is passed over.
struct Gunzip(GzDecoder<Vec<u8>>);

impl Converter for Gunzip {
    fn push(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let read = self.0.write(bytes)?;
            bytes = &bytes[read..];
            if read == 0 {
                self.0.try_finish()?;
                if bytes[0] != GZIP_MARK {
                    break;
                }
                self.0 = GzDecoder::new(take(self.0.get_mut()));
            }
        }
        self.0.flush()
    }
    fn catch_up(&mut self) -> io::Result<()> {
        Ok(())
    }
    fn end(&mut self) -> io::Result<()> {
        // A decoder that has its whole trailer takes no more. One that lacks some would take this.
        if !matches!(self.0.write(&[0]), Ok(0)) {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        self.0.try_finish()
    }
    fn output(&mut self) -> &mut Vec<u8> {
        self.0.get_mut()
    }
}

impl Converter for DecompressorWriter<Vec<u8>> {
    fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.is_empty() { Ok(()) } else { self.write(bytes).map(drop) }
    }
    fn catch_up(&mut self) -> io::Result<()> {
        Ok(())
    }
    fn end(&mut self) -> io::Result<()> {
        self.close().map_err(|_| ErrorKind::UnexpectedEof.into())
    }
    fn output(&mut self) -> &mut Vec<u8> {
        self.get_mut()
    }
}

fn crc32(Bytes(bytes): Bytes, start: u32) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(start);
    hasher.update(&bytes);
    hasher.finalize()
}
