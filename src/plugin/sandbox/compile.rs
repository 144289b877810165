//! Turns a plugin's bytes into native code, through a cache keyed by content.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, SystemTime};

use wasmtime::Engine;
use wasmtime::component::Component;

use super::{Clock, Plugin, Sandbox, inspect};
use crate::{storage, sync::locked};

/// Compiling is not metered, so a component built to be slow at it needs a bound of its own.
const MAX_COMPILE_TIME: Duration = Duration::from_secs(600);

/// Lets overlapping queries wait for one compilation of a plugin.
#[derive(Default)]
pub struct Turns(Mutex<HashMap<String, Weak<Mutex<()>>>>);

impl Turns {
    fn for_key(&self, key: &str) -> Arc<Mutex<()>> {
        let mut turns = locked(&self.0);
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(key).and_then(Weak::upgrade).unwrap_or_default();
        turns.insert(key.into(), Arc::downgrade(&turn));
        turn
    }
}

/// An error completes the sentence that begins with the plugin's name.
pub fn component(
    sandbox: &Sandbox,
    engine: &Engine,
    plugin: &Plugin,
    clock: &Clock,
) -> Result<Component, String> {
    let mut settings = xxhash_rust::xxh3::Xxh3::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    let key = storage::key(&[plugin.sha256.as_bytes(), &settings.finish().to_le_bytes()]);
    let (file, turn) = (sandbox.cache.code_file(&key), sandbox.compiling.for_key(&key));
    let _turn = locked(&turn);
    if let Some(component) = file.as_deref().and_then(|file| load(engine, file)) {
        return Ok(component);
    }

    inspect::check_form(&plugin.wasm)?;
    let _step = sandbox.progress.begin(format!("compiling {}", plugin.label));
    let running =
        clock.start(MAX_COMPILE_TIME, "compiling did not finish within 10 minutes".into());
    let compiled = Component::new(engine, &plugin.wasm);
    drop(running);
    let component = compiled.map_err(|error| inspect::invalid(&error))?;
    if let (Some(file), Ok(code)) = (file, component.serialize()) {
        sandbox.cache.grow(sandbox.cache.write(&file, &code));
    }
    Ok(component)
}

/// A damaged or rejected file is a miss.
#[expect(unsafe_code)]
fn load(engine: &Engine, path: &Path) -> Option<Component> {
    let file = File::open(path).ok().filter(|file| storage::is_sealed(file).unwrap_or(false))?;
    // Eviction goes by this time.
    file.set_modified(SystemTime::now()).ok();
    // SAFETY: only this user can write to the cache folder, the seal shows that the file is as
    // `serialize` made it, and it is only ever replaced by a rename, so the mapping cannot change.
    unsafe { Component::deserialize_file(engine, path) }.ok()
}
