//! Has the cache filled in the background, so that a later prompt is answered in time.

use std::process::{Command, Stdio};
use std::time::Duration;

use proagent_base::storage;

use crate::host::{Host, Options};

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
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    detach(&mut command);
    command.current_dir(host.working_folder()).spawn().ok().map(drop)
}

/// Lets a child outlive the hook. An agent may end the hook's whole process group.
#[cfg(unix)]
fn detach(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

/// Lets a child outlive the hook. On Windows it would inherit the hook's streams even when it is given
/// others, and an agent waits until those are closed.
#[cfg(windows)]
#[expect(unsafe_code)]
fn detach(command: &mut Command) {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::DETACHED_PROCESS;

    let streams =
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    for stream in streams {
        // SAFETY: this only changes a flag, and fails harmlessly if there is no such stream.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(DETACHED_PROCESS);
}
