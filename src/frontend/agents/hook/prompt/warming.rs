//! Has the cache filled in the background, so that a later prompt is answered in time.

use std::process::{Command, Stdio};
use std::time::Duration;

use crate::query::{Host, Options};
use crate::storage;

/// For this long after one start there is no other. It covers a large project's first index.
const PAUSE: Duration = Duration::from_secs(180);

/// Starts `cache warm`, unless a hook has just done so or the cache could not keep the work.
pub fn start(host: &Host, options: &Options) -> Option<()> {
    let entry = host.cache().project_entry(host.root(), "warming")?;
    let _lock = entry.try_lock().ok()??;
    let mark = entry.path.join("started");
    let age = mark.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
    if age.is_some_and(|age| age < PAUSE) {
        return None;
    }
    storage::write_checksummed(&mark, &[]).ok()?;

    let mut command = Command::new(std::env::current_exe().ok()?);
    command.args(["cache", "warm", "--accepted", "--root"]).arg(host.root());
    command.args(options.ignores_project_adapters.then_some("--no-project-adapters"));
    // An agent waits until the hook's output closes, and may then end the hook's process group.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    crate::storage::windows::keep_standard_streams_from_children();
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 0x8;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
    }
    command.current_dir(host.working_folder()).spawn().ok().map(drop)
}
