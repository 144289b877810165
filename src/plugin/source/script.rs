//! Decides where a JavaScript module's code is mounted, and so what it may read besides the project.

use std::path::Path;
use std::sync::Arc;

use proagent_base::error::{Error, Result};
use proagent_base::remedy::Remedy;
use proagent_base::storage::{is_too_wide, path_below};
use proagent_view::{Absent, Hidden, IgnoreOverride, Mount, Policy, View, WORKSPACE};

use super::Local;
use crate::plugin::Script;

/// Where a guest finds its own code when that is outside the project.
pub const PLUGIN: &str = "/plugin";

/// The module of a plugin on this machine, whose entry file has this hash.
pub fn of(view: &View, local: &Local, sha256: String) -> Result<Script> {
    let script = match view.mounts()[0].relative(&local.entry) {
        // Adapters bound what a framework reads, and not whether the project may use it.
        Some(inside) if is_hidden_by_adapter(&view.mounts()[0], &inside) => {
            let policy = Policy { only: Some(local.entry.clone()), ..view.outside_policy() };
            let folder = local.entry.parent().unwrap_or(&local.entry);
            mounted_script(folder, &local.entry, policy, IgnoreOverride::None, sha256)?
        }
        Some(_) if let Some(policy) = policy_showing_build(view, local) => {
            mounted_script(view.root(), &local.entry, policy, IgnoreOverride::NodeModules, sha256)?
        }
        Some(inside) => {
            check_visible(&view.mounts()[0], &inside, IgnoreOverride::NodeModules)?;
            Script {
                entry: format!("{WORKSPACE}/{inside}"),
                bin: None,
                pinned: None,
                sha256,
                mounts: Vec::new(),
                _temporary: None,
            }
        }
        None => outside_script(view, local, sha256)?,
    };
    Ok(Script { bin: bin_beside(&script.entry, local), ..script })
}

/// The guest's path of the package's program, where that of its entry is `entry`.
fn bin_beside(entry: &str, local: &Local) -> Option<String> {
    let bin = local.bin.as_ref()?;
    if *bin == local.entry {
        return Some(entry.into());
    }
    let folder = entry.strip_suffix(&path_below(&local.path, &local.entry)?)?;
    Some(format!("{folder}{}", path_below(&local.path, bin)?))
}

/// The project's policy, with the ignored folder that holds a package's module made visible. None unless
/// the user has typed that package's folder, as an author does to try a build.
pub fn policy_showing_build(view: &View, local: &Local) -> Option<Policy> {
    let project = &view.mounts()[0];
    let inside = project.relative(&local.entry).filter(|_| local.is_typed)?;
    let Err(Absent::Hidden { path, by: Hidden::Ignored { .. } }) =
        project.find(&inside, IgnoreOverride::NodeModules)
    else {
        return None;
    };
    let build = view.root().join(path);
    (build != local.path && build.starts_with(&local.path)).then(|| view.policy_allowing(build))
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
    let ignore_override = if view.root().starts_with(folder) && policy.only.is_none() {
        IgnoreOverride::NodeModules
    } else {
        IgnoreOverride::All
    };
    let mut script = mounted_script(folder, &local.entry, policy, ignore_override, sha256)?;
    // A package runs from its place among the others, where Node's rules find its dependencies.
    if let Some(packages) = folder.ancestors().filter(|it| it.ends_with("node_modules")).last() {
        let mount = Mount::new("/node_modules".into(), packages, view.outside_policy());
        script.entry =
            mount.relative(&local.entry).map_or(script.entry, |inside| mount.display_path(&inside));
        script.mounts.push((Arc::new(mount), IgnoreOverride::All));
    }
    Ok(script)
}

/// A script whose code is the canonical `folder`.
pub fn mounted_script(
    folder: &Path,
    entry: &Path,
    policy: Policy,
    ignore_override: IgnoreOverride,
    sha256: String,
) -> Result<Script> {
    let mount = Mount::new(PLUGIN.into(), folder, policy);
    let unnamed = || Error::plugin(format!("the path `{}` is not Unicode", entry.display()));
    let inside = mount.relative(entry).ok_or_else(unnamed)?;
    check_visible(&mount, &inside, ignore_override)?;
    Ok(Script {
        entry: mount.display_path(&inside),
        bin: None,
        pinned: None,
        sha256,
        mounts: vec![(Arc::new(mount), ignore_override)],
        _temporary: None,
    })
}

pub fn is_hidden_by_adapter(mount: &Mount, path: &str) -> bool {
    matches!(
        mount.find(path, IgnoreOverride::NodeModules),
        Err(Absent::Hidden { by: Hidden::Adapter { .. }, .. })
    )
}

/// The runtime reads a module through the view, like any other file.
pub fn check_visible(mount: &Mount, path: &str, ignore_override: IgnoreOverride) -> Result<()> {
    let Err(Absent::Hidden { path: hidden, by }) = mount.find(path, ignore_override) else {
        return Ok(());
    };
    let error = Error::plugin(format!("the module `{path}` cannot be read: `{hidden}` {by}"));
    if matches!(by, Hidden::Ignored { .. }) && mount.guest_path == WORKSPACE {
        return Err(error.with_remedy(Remedy::AllowRead(hidden)));
    }
    Err(error.with_hint("move the module, or give its own folder as the spec"))
}
