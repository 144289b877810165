//! Joins a component to the host's imports, or says why the two do not fit.

use proagent_base::text::one_line;
use wasmtime::Engine;
use wasmtime::component::{Component, Linker};

use super::bindings::PluginPre;
use super::services::Guest;
use super::{preview, services};
use crate::plugin::compile;

const PACKAGE: &str = "proagent:context/";
pub const PARSER: &str = "proagent:context/parser@";
const FRAMEWORK: &str = "proagent:context/framework";

/// A plugin that is ready to be instantiated.
pub type Linked = PluginPre<Guest>;

/// wasmtime, with all that a guest may import.
pub struct Runtime {
    pub engine: Engine,
    linker: Linker<Guest>,
}

impl Runtime {
    pub fn new() -> wasmtime::Result<Self> {
        let _span = tracing::debug_span!("set_up_wasmtime").entered();
        let engine = compile::new_engine()?;
        let mut linker = Linker::new(&engine);
        wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
        services::add_to_linker(&mut linker)?;
        Ok(Self { engine, linker })
    }

    /// Checks the component's imports and exports against the host's. An error completes a sentence
    /// that begins with the plugin's name.
    pub fn link(&self, component: &Component) -> Result<Linked, String> {
        let signature = component.component_type();
        let exports = signature.exports(&self.engine).map(|(name, _)| name.to_owned());
        check_exports(&Vec::from_iter(exports))?;
        let linked = self.linker.instantiate_pre(component).map_err(lacking_import)?;
        PluginPre::new(linked).map_err(|error| {
            let cause = cause(&error);
            format!("does not match the plugin interface ({cause}); rebuild it against proagent's WIT package")
        })
    }

    /// Finds at once most of what [`link`](Self::link) would.
    pub fn check_before_compiling(&self, wasm: &[u8]) -> Result<(), String> {
        let Some(preview) = preview::of(&self.engine, wasm) else { return Ok(()) };
        check_exports(&preview.exports)?;
        let Some(imports) = preview.imports else { return Ok(()) };
        self.linker.instantiate_pre(&imports).map(drop).map_err(lacking_import)
    }
}

pub fn cause(error: &wasmtime::Error) -> String {
    one_line(&format!("{error:#}"), 300)
}

fn check_exports(exports: &[String]) -> Result<(), String> {
    let Some(exported) = exports.iter().find(|name| name.split('@').next() == Some(FRAMEWORK))
    else {
        if exports.iter().any(|name| name.starts_with(PARSER)) {
            return Err("is a language, not a framework; add it as one".into());
        }
        return Err(format!(
            "is a component, but does not export `{FRAMEWORK}`; build it against proagent's WIT package"
        ));
    };
    let version = one_line(exported.split_once('@').map_or("none", |(_, version)| version), 40);
    if !version.starts_with("1.") {
        return Err(format!(
            "is built for version {version} of the plugin interface, and this proagent runs 1.x; \
             rebuild the plugin, or update proagent"
        ));
    }
    Ok(())
}

fn lacking_import(error: wasmtime::Error) -> String {
    let cause = cause(&error);
    let remedy = if cause.contains(PACKAGE) {
        "update proagent, or rebuild the plugin against this version's WIT package"
    } else {
        "a plugin may import only proagent's services and WASI 0.2, with outgoing HTTP"
    };
    format!("needs an import that this proagent does not provide ({cause}); {remedy}")
}
