//! File access for `fs` and the module loader. A failure throws its code, such as `"ENOENT"`.

use rquickjs::prelude::{Func, List};
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::codec::Bytes;
use super::errors::throw;
use super::function_text;
use crate::places;
use crate::reuse::journal::Purpose::{Code, Data};
use crate::reuse::observed;
use crate::text::{Text, decode_source, decode_utf8};
use crate::vfs::{self, File, OpenFlags, normalize, tmp};

pub fn define(native: &Object) -> Result<()> {
    define_reading(native)?;
    define_writing(native)?;
    define_temporary(native)?;
    native.set("workingFolder", Func::from(vfs::working_folder))?;
    native.set("setWorkingFolder", Func::from(|Text(path)| vfs::set_working_folder(Some(path))))
}

fn define_reading(native: &Object) -> Result<()> {
    let read = |Text(path)| Throwing(observed::read(&path, Data).map(Bytes));
    native.set("readFile", Func::from(read))?;
    let read_text = |Text(path)| Throwing(observed::read(&path, Data).map(decode_utf8));
    native.set("readText", Func::from(read_text))?;
    let read_source = |Text(path)| Throwing(observed::read(&path, Code).map(decode_source));
    native.set("readSource", Func::from(read_source))?;
    native.set("readScript", Func::from(|Text(path)| Throwing(read_script(&path))))?;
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
    native.set("mkdir", Func::from(|Text(path)| on_entry(&path, vfs::create_folder)))?;
    native.set("rmdir", Func::from(|Text(path)| on_entry(&path, vfs::remove_folder)))?;
    native.set("unlink", Func::from(|Text(path)| on_entry(&path, vfs::remove_file)))?;
    let rename =
        |Text(from), Text(to)| on_entry(&from, |from| vfs::rename(from, &locate(&to, false)?));
    native.set("rename", Func::from(rename))
}

/// Defines what only `/tmp` can do.
fn define_temporary(native: &Object) -> Result<()> {
    let symlink = |Text(target), Text(path)| {
        Throwing(temporary(&path, false).and_then(|path| tmp::create_link(&path, target)))
    };
    native.set("symlink", Func::from(symlink))?;
    let link = |Text(existing), Text(path)| {
        let path = temporary(&path, false);
        Throwing(path.and_then(|path| tmp::add_name(&temporary(&existing, false)?, &path)))
    };
    native.set("link", Func::from(link))?;
    let set_permissions = |Text(path), permissions: u16| {
        Throwing(temporary_node(&path, true).map(|node| node.set_permissions(permissions)))
    };
    native.set("setPermissions", Func::from(set_permissions))?;
    let set_times = |Text(path), follow, accessed: f64, modified: f64| {
        let [accessed, modified] = [accessed, modified].map(|it| (it * 1e3).round() as u64);
        let [accessed, modified] = [accessed, modified].map(|it| it.saturating_mul(1000));
        Throwing(temporary_node(&path, follow).map(|node| node.set_times(accessed, modified)))
    };
    native.set("setTimes", Func::from(set_times))?;
    native.set("hasTmp", Func::from(|| tmp::holds(tmp::ROOT)))?;
    native
        .set("hold", Func::from(|Text(path)| Throwing(locate(&path, true).and_then(tmp::hold))))?;
    native.set("letGo", Func::from(|Text(path)| tmp::let_go(&path)))
}

/// Returns the absolute path of the same file that leads through no link in `/tmp`.
fn locate(path: &str, follow: bool) -> vfs::Result<String> {
    tmp::follow_links(normalize(path), follow)
}

/// Runs `action` on the entry that `path` names, even if that is a link.
fn on_entry(path: &str, action: impl FnOnce(&str) -> vfs::Result<()>) -> Throwing<()> {
    Throwing(locate(path, false).and_then(|path| action(&path)))
}

fn temporary(path: &str, follow: bool) -> vfs::Result<String> {
    let path = locate(path, follow)?;
    vfs::check_is_temporary(&path).map(|()| path)
}

fn temporary_node(path: &str, follow: bool) -> vfs::Result<tmp::Node> {
    tmp::find(&temporary(path, follow)?)
}

/// A result whose error becomes an exception.
struct Throwing<T>(vfs::Result<T>);

impl<'js, T: IntoJs<'js>> IntoJs<'js> for Throwing<T> {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.0.map_err(|errno| throw(ctx, errno.0))?.into_js(ctx)
    }
}

fn read_script(path: &str) -> vfs::Result<String> {
    let bytes = observed::read(path, Code)?;
    let source = decode_source(bytes.clone());
    places::note_source(path, &source);
    function_text::note_module(path, &bytes, &source);
    Ok(source)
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
        let times = [stat.modified, stat.changed, stat.accessed].map(milliseconds);
        let permissions = stat.permissions.map(f64::from);
        [kind, stat.size as f64].into_iter().chain(times).chain(permissions).collect()
    }))
}

fn create(Text(path): Text, if_missing: bool, exclusive: bool, truncate: bool) -> Throwing<()> {
    let mut flags = OpenFlags::empty();
    flags.set(OpenFlags::CREATE, if_missing);
    flags.set(OpenFlags::EXCLUSIVE, exclusive);
    flags.set(OpenFlags::TRUNCATE, truncate);
    Throwing(locate(&path, !exclusive).and_then(|path| File::edit(&path, flags)).map(drop))
}

fn write(Text(path): Text, Bytes(bytes): Bytes, offset: Option<f64>) -> Throwing<()> {
    Throwing(edit(&path).and_then(|file| {
        file.write(offset.map_or_else(|| file.size(), |offset| Ok(offset as u64))?, &bytes)
    }))
}

fn edit(path: &str) -> vfs::Result<File> {
    File::edit(&locate(path, true)?, OpenFlags::empty())
}
