//! Loads the runtime's own JavaScript, each file on first use.
//!
//! A unit is one file of `js/` with the npm packages that it requires, compiled to a module whose
//! default export is a CommonJS wrapper.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rquickjs::prelude::Func;
use rquickjs::{Ctx, Error, Exception, FromJs, Function, Module, Object, Result, Value};

/// Each unit's id, whether its bytecode is compressed, and that bytecode.
static UNITS: &[(&str, bool, &[u8])] = include!(concat!(env!("OUT_DIR"), "/units.rs"));

/// Creates the table of loaded units, with `native` as its first entry.
pub fn install<'js>(ctx: &Ctx<'js>, native: Object<'js>) -> Result<()> {
    native.set("unit", Func::from(require))?;
    native.set("hasUnit", Func::from(|id: String| UNITS.iter().any(|unit| unit.0 == id)))?;
    let module = Object::new(ctx.clone())?;
    module.set("exports", native)?;
    let loaded = Object::new_proto(ctx.clone(), None)?;
    loaded.set("native", module)?;
    ctx.store_userdata(loaded).map(drop).map_err(|_| Error::Unknown)
}

/// Returns one export of a unit.
pub fn export<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, id: &str, name: &str) -> Result<T> {
    require(ctx.clone(), id.into())?.get::<Object>()?.get(name)
}

fn bytecode(id: &str) -> Option<Cow<'static, [u8]>> {
    let &(_, is_packed, stored) = UNITS.iter().find(|unit| unit.0 == id)?;
    if !is_packed {
        return Some(stored.into());
    }
    let mut bytecode = Vec::new();
    DeflateDecoder::new(stored).read_to_end(&mut bytecode).ok()?;
    Some(bytecode.into())
}

fn require<'js>(ctx: Ctx<'js>, id: String) -> Result<Value<'js>> {
    let loaded = Object::clone(&*ctx.userdata::<Object>().ok_or(Error::Unknown)?);
    if let Some(module) = loaded.get::<_, Option<Object>>(&id)? {
        return module.get("exports");
    }
    let missing = || Exception::throw_internal(&ctx, &format!("the runtime has no unit `{id}`"));
    // SAFETY: The build script made this bytecode with the same version of QuickJS, which copies it.
    let unit = unsafe { Module::load(ctx.clone(), &bytecode(&id).ok_or_else(missing)?)? };
    let wrapper: Function = unit.eval()?.0.get("default")?;
    let module = Object::new(ctx.clone())?;
    let exports = Object::new(ctx.clone())?;
    module.set("exports", exports.clone())?;
    loaded.set(&id, module.clone())?;
    if let Err(error) = wrapper.call::<_, ()>((module.clone(), exports, Func::from(require))) {
        // The cause may pass, as a nearly full stack does.
        loaded.remove(&id)?;
        return Err(error);
    }
    module.get("exports")
}
