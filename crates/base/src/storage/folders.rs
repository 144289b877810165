//! The user's folders: where the cache and the approvals are, and whether a clone can reach them.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use etcetera::BaseStrategy;

use super::{MIB, canonical_or_planned};

const CACHE_VARIABLE: &str = "PROAGENT_CACHE_DIR";
pub const STATE_VARIABLE: &str = "PROAGENT_STATE_DIR";

/// The folders that mark the top of a checkout, in any version control system.
const CHECKOUT_MARKERS: [&str; 5] = [".git", ".hg", ".jj", ".sl", ".svn"];

/// How CI systems name the folder that they check out or unpack into.
const CI_WORKSPACE_VARIABLES: [&str; 6] = [
    "BITBUCKET_CLONE_DIR",
    "BUILDKITE_BUILD_CHECKOUT_PATH",
    "BUILD_SOURCESDIRECTORY",
    "CI_PROJECT_DIR",
    "GITHUB_WORKSPACE",
    "WORKSPACE",
];

/// A disk with less free space than this may have refused a write.
const LOW_SPACE_BYTES: u64 = 16 * MIB;

/// Who can change a folder.
pub struct Access {
    pub is_own: bool,
    pub others_can_write: bool,
}

/// The cache folder, whether or not it exists. None when the user has no home.
pub fn cache_folder() -> Option<PathBuf> {
    user_folder(CACHE_VARIABLE, |base| base.cache_dir())
}

/// The folder of approvals, whether or not it exists. None when the user has no home.
pub fn state_folder() -> Option<PathBuf> {
    user_folder(STATE_VARIABLE, |base| base.state_dir().unwrap_or_else(|| base.data_dir()))
}

fn user_folder(variable: &str, usual: fn(&dyn BaseStrategy) -> PathBuf) -> Option<PathBuf> {
    match std::env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(chosen) => std::path::absolute(chosen).ok(),
        // A relative home would put the folder inside whichever project is current.
        None => Some(usual(&etcetera::choose_base_strategy().ok()?).join("proagent"))
            .filter(|folder| folder.is_absolute()),
    }
}

/// Whether a canonical folder is the top of a disk or the home folder.
pub fn is_too_wide(folder: &Path) -> bool {
    static HOME: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| dunce::canonicalize(std::env::home_dir()?).ok());
    folder.parent().is_none() || HOME.as_deref().is_some_and(|home| folder == home)
}

/// Whether what is in `folder` may have come with the clone or archive of the project at `root`.
/// `variable` is the one that can name the folder.
pub fn is_in_checkout(folder: &Path, variable: &str, root: &Path) -> bool {
    // A repository of dot files in the home folder is no checkout of the projects below it.
    let tops = root.ancestors().filter(|top| is_checkout(top)).filter(|top| !is_too_wide(top));
    let mut checkouts: Vec<PathBuf> = tops.chain([root]).map(PathBuf::from).collect();
    let workspaces = CI_WORKSPACE_VARIABLES.into_iter().filter_map(std::env::var_os);
    let workspaces = workspaces.filter_map(|workspace| dunce::canonicalize(workspace).ok());
    checkouts.extend(workspaces.filter(|workspace| root.starts_with(workspace)));
    if std::env::var_os(variable).is_some_and(|chosen| Path::new(&chosen).is_relative()) {
        checkouts.extend(dunce::canonicalize(".").ok().filter(|it| !is_too_wide(it)));
    }
    // A link in the checkout can lead anywhere, so each step of the way counts.
    let steps = folder.ancestors().filter(|step| *step == folder || step.is_symlink());
    let places =
        steps.filter_map(|it| Some(canonical_or_planned(it.parent()?).join(it.file_name()?)));
    let mut places = places.chain([canonical_or_planned(folder)]);
    places.any(|place| checkouts.iter().any(|checkout| place.starts_with(checkout)))
}

/// Whether the cache is where it would be if nothing chose its place, and no clone can write there.
pub(super) fn is_cache_in_usual_place(root: &Path) -> bool {
    let (Some(home), Some(folder)) = (std::env::home_dir(), cache_folder()) else { return false };
    let usual = home.join(if cfg!(windows) { "AppData/Local/proagent" } else { ".cache/proagent" });
    folder == usual && !is_checkout(&home) && !is_in_checkout(&folder, CACHE_VARIABLE, root)
}

fn is_checkout(folder: &Path) -> bool {
    CHECKOUT_MARKERS.iter().any(|marker| folder.join(marker).exists())
}

/// Makes a folder, and any missing parent, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// A folder for what the cache cannot take. Only this user can enter it.
pub fn temporary_folder() -> io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("proagent-");
    // The usual folder often shares a full disk with the cache. Linux has another, in memory.
    if is_disk_full(&std::env::temp_dir())
        && let Ok(in_memory) = builder.tempdir_in("/dev/shm")
    {
        return Ok(in_memory);
    }
    builder.tempdir()
}

/// Whether the disk that holds `folder` is full, or nearly so.
#[cfg(unix)]
pub fn is_disk_full(folder: &Path) -> bool {
    let disk = rustix::fs::statvfs(folder);
    disk.is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < LOW_SPACE_BYTES)
}

#[cfg(not(unix))]
pub fn is_disk_full(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).and_then(|probe| probe.set_len(LOW_SPACE_BYTES)).is_err()
}
