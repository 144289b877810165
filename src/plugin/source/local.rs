//! Plugins on this machine: a file, a folder, or an installed npm package.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::{self, Tree};
use super::{Local, bundle};
use crate::engine::view::{Absent, Hidden, Mount, Policy, Reach, View, WORKSPACE};
use crate::error::{Error, Result};
use crate::plugin::sandbox::{MAX_COMPONENT_BYTES, Plugin, Script};
use crate::project::is_too_wide;
use crate::storage::{self, MIB};
use crate::text::one_line;

const PACKAGE_PREFIX: &str = "proagent-context-";

/// Where a guest finds its own code when that is outside the project.
const PLUGIN: &str = "/plugin";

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
    let is_file_name = entry::is_script(spec) || spec.to_ascii_lowercase().ends_with(".wasm");
    !is_file_name && !unscoped.contains(['/', '\\', ':']) && !unscoped.starts_with(['.', '~'])
}

/// The adapter for `name` comes before a library that merely has the same name.
fn find_package(name: &str, root: &Path) -> Option<PathBuf> {
    let (scope, bare) = name.split_at(name.find('/').map_or(0, |slash| slash + 1));
    let names = [format!("{scope}{PACKAGE_PREFIX}{bare}"), name.into()];
    let places = |name| root.ancestors().map(move |folder| folder.join("node_modules").join(name));
    names.iter().filter(|_| !bare.is_empty()).flat_map(places).find(|folder| folder.is_dir())
}

fn at(path: &Path, spec: &str) -> Result<Local> {
    let spec = super::display(spec);
    let canonical = |path: &Path| {
        dunce::canonicalize(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::new(format!("there is no file or folder `{spec}`")),
            _ => Error::new(format!("cannot open `{spec}`: {error}")),
        })
    };
    let path = canonical(path)?;
    let entry = match path.is_dir() {
        true => entry::find(&path).map_err(|problem| Error::new(format!("`{spec}` {problem}")))?,
        false => return Ok(Local { entry: path.clone(), path, package: None }),
    };
    Ok(Local { entry: canonical(&path.join(entry))?, path, package: None })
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
        storage::read_regular(&self.join(path), MIB).ok()
    }
}

/// `path` as seen from `root`, in a form that cannot be taken for a name.
pub fn relative_spec(path: &Path, root: &Path) -> String {
    let shared =
        root.ancestors().enumerate().find_map(|(ups, it)| Some((ups, path.strip_prefix(it).ok()?)));
    // On Windows the two may be on different drives.
    let Some((ups, rest)) = shared else { return path.display().to_string() };
    let rest = rest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if ups == 0 { format!("./{rest}") } else { "../".repeat(ups) + &rest }
}

pub fn load(view: &View, local: &Local) -> Result<Plugin> {
    let label = local.entry.strip_prefix(view.root()).unwrap_or(&local.entry).to_string_lossy();
    let label = one_line(&label, 1000);
    let bytes = storage::read_regular(&local.entry, MAX_COMPONENT_BYTES).map_err(|error| {
        match error.kind() {
            io::ErrorKind::FileTooLarge => too_large(&label),
            _ => Error::new(format!("cannot read `{label}`: {error}")),
        }
    })?;
    if !entry::is_script(&local.entry.to_string_lossy()) {
        return Ok(component(label, bytes));
    }
    let sha256 = storage::sha256(&bytes);
    let script = match view.mounts()[0].relative(&local.entry) {
        // Adapters bound what a framework reads, and not whether the project may use it.
        Some(inside) if is_hidden_by_adapter(&view.mounts()[0], &inside) => {
            let policy = Policy { only: Some(local.entry.clone()), ..view.outside_policy() };
            let folder = local.entry.parent().unwrap_or(&local.entry);
            mounted_script(folder, &local.entry, policy, Reach::Visible, sha256)?
        }
        Some(inside) => {
            check_visible(&view.mounts()[0], &inside, Reach::Modules)?;
            Script {
                entry: format!("{WORKSPACE}/{inside}"),
                sha256,
                mounts: Vec::new(),
                _temporary: None,
            }
        }
        None => outside_script(view, local, sha256)?,
    };
    bundle::javascript(label, script)
}

pub fn component(label: String, bytes: Vec<u8>) -> Plugin {
    Plugin { label, sha256: storage::sha256(&bytes), wasm: bytes.into(), script: None }
}

pub fn too_large(label: &str) -> Error {
    Error::new(format!("`{label}` is over the size limit of {} MiB", MAX_COMPONENT_BYTES / MIB))
        .with_hint("build it in release mode, without debug information")
}

fn outside_script(view: &View, local: &Local, sha256: String) -> Result<Script> {
    let own_folder = local.entry.parent().unwrap_or(&local.entry);
    let is_package = |folder: &&Path| folder.join("package.json").is_file();
    let named = Some(local.path.as_path())
        .filter(|path| own_folder.starts_with(path) && !is_too_wide(path));
    let folder =
        named.or_else(|| own_folder.ancestors().take_while(|it| !is_too_wide(it)).find(is_package));

    // Through its own folder a plugin must not reach what the view hides in the project.
    let policy =
        Policy { only: folder.is_none().then(|| local.entry.clone()), ..view.outside_policy() };
    let folder = folder.unwrap_or(own_folder);
    // A folder that holds the project, such as a monorepo, keeps its own ignored files hidden.
    let reach = if view.root().starts_with(folder) && policy.only.is_none() {
        Reach::Modules
    } else {
        Reach::Ignored
    };
    let mut script = mounted_script(folder, &local.entry, policy, reach, sha256)?;
    // A package runs from its place among the others, where Node's rules find its dependencies.
    if let Some(packages) = folder.ancestors().filter(|it| it.ends_with("node_modules")).last() {
        let mount = Mount::new("/node_modules".into(), packages, view.outside_policy());
        script.entry =
            mount.relative(&local.entry).map_or(script.entry, |inside| mount.cite(&inside));
        script.mounts.push((Arc::new(mount), Reach::Ignored));
    }
    Ok(script)
}

/// A script whose code is the canonical `folder`.
pub fn mounted_script(
    folder: &Path,
    entry: &Path,
    policy: Policy,
    reach: Reach,
    sha256: String,
) -> Result<Script> {
    let mount = Mount::new(PLUGIN.into(), folder, policy);
    let unnamed = || Error::new(format!("the path `{}` is not Unicode", entry.display()));
    let inside = mount.relative(entry).ok_or_else(unnamed)?;
    check_visible(&mount, &inside, reach)?;
    Ok(Script {
        entry: mount.cite(&inside),
        sha256,
        mounts: vec![(Arc::new(mount), reach)],
        _temporary: None,
    })
}

fn is_hidden_by_adapter(mount: &Mount, path: &str) -> bool {
    matches!(
        mount.find(path, Reach::Modules),
        Err(Absent::Hidden { by: Hidden::Adapter { .. }, .. })
    )
}

/// The runtime reads a module through the view, like any other file.
fn check_visible(mount: &Mount, path: &str, reach: Reach) -> Result<()> {
    let Err(Absent::Hidden { path: hidden, by }) = mount.find(path, reach) else { return Ok(()) };
    let hint = match by {
        Hidden::Ignored { .. } if mount.guest_path == WORKSPACE => {
            format!("allow it with `proagent init --allow-read {hidden}`")
        }
        _ => "move the module, or give its own folder as the spec".into(),
    };
    Err(Error::new(format!("the module `{path}` cannot be read: `{hidden}` {by}")).with_hint(hint))
}
