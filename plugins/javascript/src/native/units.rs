//! Loads the runtime's own JavaScript, each file on first use.
//!
//! A unit is one file of `js/` with the npm packages that it requires, compiled to a module whose
//! default export is a CommonJS wrapper.

use rquickjs::prelude::Func;
use rquickjs::{Ctx, Error, Exception, FromJs, Function, Module, Object, Result, Value};

static UNITS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/units.rs"));

/// Creates the table of loaded units, with `native` as its first entry.
pub fn install<'js>(ctx: &Ctx<'js>, native: Object<'js>) -> Result<()> {
    native.set("unit", Func::from(require))?;
    native.set("hasUnit", Func::from(|id: String| bytecode(&id).is_some()))?;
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

fn bytecode(id: &str) -> Option<&'static [u8]> {
    UNITS.iter().find(|(name, _)| *name == id).map(|(_, bytecode)| *bytecode)
}

fn require<'js>(ctx: Ctx<'js>, id: String) -> Result<Value<'js>> {
    let loaded = Object::clone(&*ctx.userdata::<Object>().ok_or(Error::Unknown)?);
    if let Some(module) = loaded.get::<_, Option<Object>>(&id)? {
        return module.get("exports");
    }
    let missing = || Exception::throw_internal(&ctx, &format!("the runtime has no unit `{id}`"));
    // SAFETY: The build script made this bytecode with the same version of QuickJS.
    let unit = unsafe { Module::load(ctx.clone(), bytecode(&id).ok_or_else(missing)?)? };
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
