//! Copies a script's own folder and its dependencies, or a component's data, for a run in which it may see
//! nothing of the project. The copy has no links, and its hash is what a grant is bound to.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;
use proagent_base::storage::{self, MIB, is_too_wide};
use proagent_base::text::{count, decode, one_line};
use proagent_npm::{PACKAGES, is_package_name};
use proagent_view::{IgnoreOverride, Mount, Node, Resolver, View, join};
use serde_json::Value;

use super::entry::Entry;
use super::files::{Files, MAX_ENTRIES};
use super::script::{PLUGIN, check_visible, is_hidden_by_adapter, policy_showing_build};
use super::{Loader, Local, component, data, entry, relative_spec};
use crate::plugin::Plugin;

const MANIFEST: &str = "package.json";
const DEPENDENCY_KEYS: [&str; 3] = ["dependencies", "optionalDependencies", "peerDependencies"];

struct Copier<'a> {
    view: &'a View,
    /// The project, as the plugin's own files are read from it.
    project: Arc<Mount>,
    files: Files,
    /// The real folder of each package, by its place in the copy.
    packages: BTreeMap<String, PathBuf>,
    entries_left: usize,
    bytes_left: u64,
}

/// A real file or folder, as the view's rules show it.
struct Source {
    mount: Arc<Mount>,
    ignore_override: IgnoreOverride,
    path: String,
}

pub fn script(loader: &Loader, local: &Local, label: String) -> Result<Plugin> {
    let view = loader.view;
    let own_folder = own_folder(loader.view, local)?;
    let top = own_folder.or(local.entry.parent()).unwrap_or(&local.entry);
    let entry = storage::path_below(top, &local.entry).ok_or_else(|| not_unicode(&local.entry))?;
    let bin = local.bin.as_ref().and_then(|bin| storage::path_below(top, bin));
    let mut copier =
        Copier::new(loader, local, Entry { file: entry.clone(), bin, bin_problem: None });
    let source = copier.source(top, &local.entry)?;
    let entry_path = join(&source.path, &entry);
    check_visible(&source.mount, &entry_path, source.ignore_override)?;
    let copied = match own_folder {
        Some(folder) => {
            copier.add_with_dependencies(folder)?;
            let files = count(copier.files.contents.len(), "file");
            let packages = count(copier.packages.len(), "package");
            format!("{files}, from `{}` and {packages}", relative_spec(folder, view.root()))
        }
        None => {
            copier.add_file(&source.mount, &entry_path, entry)?;
            format!("the one file `{}`", relative_spec(&local.entry, view.root()))
        }
    };
    copier.finish(label, &copied)
}

pub fn component(loader: &Loader, local: &Local, label: String, bytes: Vec<u8>) -> Result<Plugin> {
    let root = loader.view.root();
    let Some(folder) = data::folder_of(local).filter(|folder| !root.starts_with(folder)) else {
        return Ok(component::plugin(label, bytes));
    };
    let files = Files::of_component(bytes);
    let place = entry::data_folder(&files.entry.file);
    let mut copier = Copier { files, ..Copier::new(loader, local, Entry::default()) };
    copier.add_folder(&copier.source(&folder, &folder)?, &place, false)?;
    let files = count(copier.files.contents.len() - 1, "file");
    copier.finish(label, &format!("{files} of data, from `{}`", relative_spec(&folder, root)))
}

/// The folder that the spec names, or else that of the module's package. None for a loose module.
fn own_folder<'a>(view: &View, local: &'a Local) -> Result<Option<&'a Path>> {
    let holds_the_project = |folder: &Path| view.root().starts_with(folder) || is_too_wide(folder);
    if local.path == local.entry {
        let folders = local.entry.ancestors().skip(1);
        let mut folders = folders.take_while(|folder| !holds_the_project(folder));
        return Ok(folders.find(|folder| folder.join(MANIFEST).is_file()));
    }
    let problem = if holds_the_project(&local.path) {
        "its folder holds the project's root"
    } else if !local.entry.starts_with(&local.path) {
        "its module is a link out of its folder"
    } else {
        return Ok(Some(&local.path));
    };
    let spec = relative_spec(&local.path, view.root());
    Err(Error::plugin(format!("`{spec}` cannot have the network: {problem}"))
        .with_hint("give the plugin a folder of its own, or use another project as the root"))
}

impl<'a> Copier<'a> {
    fn new(loader: &Loader<'a>, local: &Local, entry: Entry) -> Self {
        let view = loader.view;
        let project = match policy_showing_build(view, local) {
            Some(policy) => Mount::new(PLUGIN.into(), view.root(), policy).into(),
            None => view.mounts()[0].clone(),
        };
        Self {
            view,
            project,
            files: Files { entry, contents: BTreeMap::new() },
            packages: BTreeMap::new(),
            entries_left: MAX_ENTRIES,
            bytes_left: loader.limits.max_clone_mib.saturating_mul(MIB),
        }
    }

    /// `copied` says in words what the copy holds.
    fn finish(self, label: String, copied: &str) -> Result<Plugin> {
        let sha256 = self.files.sha256();
        let plugin = self.files.into_plugin(label, sha256, None)?;
        Ok(Plugin { copied: Some(one_line(copied, 1000)), ..plugin })
    }

    /// `probe` is `folder`, or a file in it. Adapters bound what a framework reads, and not whether it runs.
    fn source(&self, folder: &Path, probe: &Path) -> Result<Source> {
        let Self { view, project, .. } = self;
        if !folder.starts_with(view.root()) {
            let mount = Mount::new(PLUGIN.into(), folder, view.outside_policy()).into();
            return Ok(Source { mount, ignore_override: IgnoreOverride::All, path: String::new() });
        }
        let inside = |path| project.relative(path).ok_or_else(|| not_unicode(path));
        let mut mount = project.clone();
        if is_hidden_by_adapter(project, &inside(probe)?) {
            mount =
                Mount::new(project.guest_path.clone(), view.root(), view.outside_policy()).into();
        }
        Ok(Source { mount, ignore_override: IgnoreOverride::NodeModules, path: inside(folder)? })
    }

    /// Lays the packages out as npm would: each at the top, unless another version is in the way.
    fn add_with_dependencies(&mut self, folder: &Path) -> Result<()> {
        let mut pending = VecDeque::from([(String::new(), folder.to_owned())]);
        while let Some((place, real)) = pending.pop_front() {
            let manifest = real.join(MANIFEST);
            let probe =
                if place.is_empty() { real.join(&self.files.entry.file) } else { manifest.clone() };
            self.add_folder(&self.source(&real, &probe)?, &place, manifest.is_file())?;
            for name in dependencies(self.files.contents.get(&join(&place, MANIFEST))) {
                let Some(installed) = self.installed(&name, &real)? else { continue };
                let within = |folder: &str| join(folder, &format!("{PACKAGES}/{name}"));
                let folders = place.rmatch_indices('/').map(|(at, _)| &place[..at]);
                let mut folders = [place.as_str()].into_iter().chain(folders).chain([""]);
                let new_place = match folders.find_map(|it| self.packages.get(&within(it))) {
                    Some(nearest) if *nearest == installed => continue,
                    Some(_) => within(&place),
                    None => within(""),
                };
                self.packages.insert(new_place.clone(), installed.clone());
                pending.push_back((new_place, installed));
            }
        }
        Ok(())
    }

    /// The real folder of the package that Node would find from `folder`. A link may lead to another
    /// installed package, as pnpm's do, but not to anybody's source.
    fn installed(&self, name: &str, folder: &Path) -> Result<Option<PathBuf>> {
        let mut places = folder.ancestors().map(|it| it.join(PACKAGES).join(name));
        let found = places.find(|place| place.join(MANIFEST).is_file());
        let Some(real) = found.and_then(|place| dunce::canonicalize(place).ok()) else {
            return Ok(None);
        };
        let below_root = real.strip_prefix(self.view.root()).unwrap_or(&real);
        let names = Vec::from_iter(below_root.iter().rev().map(|name| name.to_string_lossy()));
        let is_installed = match &names[..] {
            [own, ..] if own.starts_with('.') => false,
            [_, scope, parent, ..] if scope.starts_with('@') => parent == PACKAGES,
            [_, parent, ..] => parent == PACKAGES,
            _ => false,
        };
        if is_installed && !self.view.root().starts_with(&real) {
            return Ok(Some(real));
        }
        let name = one_line(name, 100);
        let target = relative_spec(&real, self.view.root());
        Err(Error::plugin(format!(
            "it cannot have the network: its dependency `{name}` is a link to `{}`",
            one_line(&target, 500)
        ))
        .with_hint("install a copy of that package, or bundle it with the plugin"))
    }

    /// A package's own `node_modules` is left out, since it also holds the tools that built it.
    fn add_folder(&mut self, source: &Source, place: &str, is_package: bool) -> Result<()> {
        let mut pending = vec![(source.path.clone(), place.to_owned())];
        while let Some((folder, to)) = pending.pop() {
            let listed = Resolver::new(&source.mount, source.ignore_override).list(&folder);
            let unreadable = |_| cannot_copy(&source.mount, &folder, &"it is hidden or unreadable");
            for (name, node) in listed.map_err(unreadable)? {
                self.entries_left = self.entries_left.checked_sub(1).ok_or_else(|| {
                    Error::plugin(format!("its code has over {MAX_ENTRIES} files"))
                })?;
                let from = join(&folder, &name);
                let to_path = join(&to, &name);
                match node {
                    Node::Folder(_) if is_package && to == place && name == PACKAGES => {}
                    Node::Folder(_) => pending.push((from, to_path)),
                    Node::File(_) => self.add_file(&source.mount, &from, to_path)?,
                    Node::Link(_) => {}
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, mount: &Mount, from: &str, to: String) -> Result<()> {
        let failed = |error| cannot_copy(mount, from, &error);
        // Some secrets show only on opening.
        let Ok(opened) = mount.open(from).map_err(failed)? else { return Ok(()) };
        if opened.meta.size > self.bytes_left {
            let error = Error::plugin("its code is over the limit on a clone's size");
            return Err(error.with_remedy(Remedy::RaiseCloneSize));
        }
        let is_published = mount.real_path().join(from).iter().any(|name| name == PACKAGES);
        let opened = if is_published { opened.unmasked() } else { opened };
        let bytes = opened.read(self.bytes_left).map_err(failed)?;
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        self.files.contents.insert(to, bytes);
        Ok(())
    }
}

/// The names of the packages that a `package.json` needs at run time.
fn dependencies(manifest: Option<&Vec<u8>>) -> Vec<String> {
    let text = manifest.cloned().and_then(decode).unwrap_or_default();
    let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
    let lists = DEPENDENCY_KEYS.iter().filter_map(|key| manifest[key].as_object());
    lists.flat_map(|list| list.keys()).filter(|name| is_package_name(name)).cloned().collect()
}

fn cannot_copy(mount: &Mount, path: &str, cause: &dyn std::fmt::Display) -> Error {
    let path = one_line(&mount.real_path().join(path).to_string_lossy(), 500);
    Error::plugin(format!("cannot copy `{path}`: {cause}"))
}

fn not_unicode(path: &Path) -> Error {
    Error::plugin(format!("the path `{}` is not Unicode", path.display()))
}
