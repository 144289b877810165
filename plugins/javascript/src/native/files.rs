//! File access for `fs` and the module loader. A failure throws its code, such as `"ENOENT"`.

use rquickjs::prelude::{Func, List};
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::codec::Bytes;
use super::errors::throw;
use crate::places;
use crate::reuse::journal::Purpose::{Code, Data};
use crate::reuse::observed;
use crate::text::{Text, decode_source, decode_utf8};
use crate::vfs::{self, File, OpenFlags, normalize};

pub fn define(native: &Object) -> Result<()> {
    define_reading(native)?;
    define_writing(native)
}

fn define_reading(native: &Object) -> Result<()> {
    let read = |Text(path)| Throwing(observed::read(&path, Data).map(Bytes));
    native.set("readFile", Func::from(read))?;
    let read_text = |Text(path)| Throwing(observed::read(&path, Data).map(decode_utf8));
    native.set("readText", Func::from(read_text))?;
    let read_source = |Text(path)| Throwing(observed::read(&path, Code).map(decode_source));
    native.set("readSource", Func::from(read_source))?;
    let read_script = |Text(path)| {
        let source = observed::read(&path, Code).map(decode_source);
        Throwing(source.inspect(|source| places::note_source(&path, source)))
    };
    native.set("readScript", Func::from(read_script))?;
    let read_part = |Text(path), offset: f64, length: f64| {
        Throwing(observed::read_part(&path, offset as u64, length as usize).map(Bytes))
    };
    native.set("readPart", Func::from(read_part))?;
    let read_link = |Text(path)| Throwing(observed::read_link(&path, Data));
    native.set("readLink", Func::from(read_link))?;
    native.set("realPath", Func::from(|Text(path)| Throwing(observed::real_path(&path, Data))))?;
    native.set("list", Func::from(list))?;
    let kind = |Text(path), follow| Throwing(observed::kind(&path, follow, Data).map(|k| k as u8));
    native.set("kind", Func::from(kind))?;
    native.set("stat", Func::from(stat))?;
    // The shift leaves what a JavaScript number holds exactly.
    let inode =
        |Text(path), follow| Throwing(observed::identity(&path, follow).map(|n| (n >> 11) as f64));
    native.set("inode", Func::from(inode))
}

fn define_writing(native: &Object) -> Result<()> {
    native.set("create", Func::from(create))?;
    native.set("write", Func::from(write))?;
    let truncate =
        |Text(path), size: f64| Throwing(edit(&path).and_then(|file| file.set_size(size as u64)));
    native.set("truncate", Func::from(truncate))?;
    native
        .set("mkdir", Func::from(|Text(path)| Throwing(vfs::create_folder(&normalize(&path)))))?;
    native
        .set("rmdir", Func::from(|Text(path)| Throwing(vfs::remove_folder(&normalize(&path)))))?;
    native.set("unlink", Func::from(|Text(path)| Throwing(vfs::remove_file(&normalize(&path)))))?;
    let rename = |Text(from), Text(to)| Throwing(vfs::rename(&normalize(&from), &normalize(&to)));
    native.set("rename", Func::from(rename))
}

/// A result whose error becomes an exception.
struct Throwing<T>(vfs::Result<T>);

impl<'js, T: IntoJs<'js>> IntoJs<'js> for Throwing<T> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.0.map_err(|errno| throw(ctx, errno.0))?.into_js(ctx)
    }
}

fn list(Text(path): Text) -> Throwing<List<(Vec<String>, Vec<u8>)>> {
    Throwing(
        observed::list(&path).map(|entries| {
            List(entries.into_iter().map(|(name, kind)| (name, kind as u8)).unzip())
        }),
    )
}

fn stat(Text(path): Text, follow: bool) -> Throwing<Vec<f64>> {
    // Split as Node does, so that the rounding agrees.
    let milliseconds =
        |time: u64| (time / 1_000_000_000) as f64 * 1e3 + (time % 1_000_000_000) as f64 / 1e6;
    Throwing(observed::stat(&path, follow).map(|stat| {
        let kind = f64::from(stat.kind as u8);
        vec![kind, stat.size as f64, milliseconds(stat.modified), milliseconds(stat.changed)]
    }))
}

fn create(Text(path): Text, if_missing: bool, exclusive: bool, truncate: bool) -> Throwing<()> {
    let mut flags = OpenFlags::empty();
    flags.set(OpenFlags::CREATE, if_missing);
    flags.set(OpenFlags::EXCLUSIVE, exclusive);
    flags.set(OpenFlags::TRUNCATE, truncate);
    Throwing(File::edit(&normalize(&path), flags).map(drop))
}

fn write(Text(path): Text, Bytes(bytes): Bytes, offset: Option<f64>) -> Throwing<()> {
    Throwing(edit(&path).and_then(|file| {
        file.write(offset.map_or_else(|| file.size(), |offset| Ok(offset as u64))?, &bytes)
    }))
}

fn edit(path: &str) -> vfs::Result<File> {
    File::edit(&normalize(path), OpenFlags::empty())
}
