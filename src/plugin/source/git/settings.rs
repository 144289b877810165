//! Reads the user's git settings as git would for this plugin in this project. gix would judge their
//! conditional includes against the throwaway repository in the cache.

use std::path::{Path, PathBuf};

use gix::config::file::{includes, init};
use gix::config::path::interpolate;

/// Adds what the user's settings include. `repository` was opened without its includes.
pub fn follow_includes(
    repository: &mut gix::Repository,
    project: &Path,
    url: &str,
) -> gix::Result<()> {
    let checkout = gix::discover(project).ok();
    let git_dir = checkout.as_ref().map_or_else(|| project.join(".git"), |it| it.git_dir().into());
    let branch = checkout.and_then(|it| it.head_name().ok().flatten());
    let conditions = includes::conditional::Context {
        git_dir: Some(&git_dir),
        branch_name: branch.as_ref().map(|it| it.as_ref()),
    };
    let home = gix::path::env::home_dir();
    let includes = includes::Options::follow(path_context(home.as_deref()), conditions);

    let mut config = repository.config_snapshot_mut();
    // `hasconfig:remote.*.url` is judged by this remote, which exists only in memory.
    config
        .append_config([format!("remote.plugin.url={url}").as_str()], gix::config::Source::Api)?;
    config.resolve_includes(init::Options { includes, ..Default::default() })?;
    config.commit().map(drop)
}

/// A path from git's settings, with `~` or `%(prefix)` expanded where that is possible.
pub fn expand_path(text: &str) -> PathBuf {
    let path = gix::bstr::BString::from(text);
    let home = gix::path::env::home_dir();
    let expanded = gix::config::Path::from(path).interpolate(path_context(home.as_deref()));
    expanded.unwrap_or_else(|_| text.into())
}

fn path_context(home_dir: Option<&Path>) -> interpolate::Context<'_> {
    // git keeps its programs in `PREFIX/libexec/git-core` or `PREFIX/lib/git-core`.
    let git_install_dir = gix::path::env::core_dir().and_then(|it| it.ancestors().nth(2));
    interpolate::Context { git_install_dir, home_dir, ..Default::default() }
}
