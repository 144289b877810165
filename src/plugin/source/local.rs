//! Plugins on this machine: a file, a folder, or an installed npm package.

use std::io;
use std::path::{Path, PathBuf};

use proagent_base::error::{Error, Result};
use proagent_base::storage;
use proagent_base::text::one_line;

use super::entry::{self, Tree};
use super::{Loader, Local, bundle, component, copy, data, script};
use crate::plugin::{MAX_COMPONENT_BYTES, Plugin};

const PACKAGE_PREFIX: &str = "proagent-context-";

/// Returns none for a bare name that names nothing.
pub fn locate(spec: &str, base: &Path, root: &Path) -> Result<Option<Local>> {
    let is_name = is_bare_name(spec);
    if let Some(folder) = is_name.then(|| find_package(spec, root)).flatten() {
        return at(&folder, spec).map(|local| Some(Local { package: Some(spec.into()), ..local }));
    }
    let path = match spec.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => base.join(spec),
    };
    // A colleague on Windows may have written the spec.
    let path = if path.exists() { path } else { path.to_string_lossy().replace('\\', "/").into() };
    if is_name && !path.exists() {
        return Ok(None);
    }
    at(&path, spec).map(Some)
}

/// Whether a spec can only be a name, and not a path or a URL.
pub fn is_bare_name(spec: &str) -> bool {
    let unscoped =
        spec.strip_prefix('@').and_then(|scoped| scoped.split_once('/')).map_or(spec, |it| it.1);
    let is_file_name = entry::is_javascript(spec) || spec.to_ascii_lowercase().ends_with(".wasm");
    !is_file_name && !unscoped.contains(['/', '\\', ':']) && !unscoped.starts_with(['.', '~'])
}

/// The adapter for `name` comes before a library that merely has the same name.
fn find_package(name: &str, root: &Path) -> Option<PathBuf> {
    let (scope, bare) = name.split_at(name.find('/').map_or(0, |slash| slash + 1));
    let names = [format!("{scope}{PACKAGE_PREFIX}{bare}"), name.into()];
    names.iter().filter(|_| !bare.is_empty()).find_map(|name| package_folder(name, root))
}

/// The installed package that offers a framework under this unscoped name, if there is one.
pub fn package_made_for(name: &str, root: &Path) -> Option<String> {
    let package = format!("{PACKAGE_PREFIX}{name}");
    package_folder(&package, root).map(|_| package)
}

fn package_folder(package: &str, root: &Path) -> Option<PathBuf> {
    let mut places = root.ancestors().map(|folder| folder.join("node_modules").join(package));
    places.find(|folder| folder.is_dir())
}

fn at(path: &Path, spec: &str) -> Result<Local> {
    let spec = super::display(spec);
    let canonical = |path: &Path| {
        dunce::canonicalize(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::plugin(format!("there is no file or folder `{spec}`"))
            }
            _ => Error::plugin(format!("cannot open `{spec}`: {error}")),
        })
    };
    let path = canonical(path)?;
    if !path.is_dir() {
        return Ok(Local { entry: path.clone(), bin: None, path, package: None, is_typed: false });
    }
    let entry =
        entry::find(&path).map_err(|problem| Error::plugin(format!("`{spec}` {problem}")))?;
    let bin = entry.bin.map(|bin| canonical(&path.join(bin))).transpose()?;
    let entry = canonical(&path.join(entry.file))?;
    // Only the entry is approved if it is a link out of the folder.
    let bin = bin.filter(|bin| *bin == entry || bin.starts_with(&path) && entry.starts_with(&path));
    Ok(Local { entry, bin, path, package: None, is_typed: false })
}

impl Tree for PathBuf {
    fn file_names(&self) -> Vec<String> {
        let files = storage::children(self).filter(|child| child.is_file());
        files.filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())).collect()
    }

    fn has_file(&self, path: &str) -> bool {
        self.join(path).is_file()
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        storage::read_regular(&self.join(path), MAX_COMPONENT_BYTES).ok()
    }
}

pub fn load(loader: &Loader, local: &Local) -> Result<Plugin> {
    let view = loader.view;
    let label = local.entry.strip_prefix(view.root()).unwrap_or(&local.entry).to_string_lossy();
    let label = one_line(&label, 1000);
    let bytes = component::read(&local.entry, &label)?;
    let is_script = local.is_script();
    if loader.hides_project && is_script {
        copy::script(loader, local, label)
    } else if loader.hides_project {
        copy::component(loader, local, label, bytes)
    } else if is_script {
        bundle::javascript(label, script::of(view, local, storage::sha256(&bytes))?)
    } else {
        Ok(Plugin { data: data::of(view, local), ..component::plugin(label, bytes) })
    }
}
