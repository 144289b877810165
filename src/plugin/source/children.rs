//! The programs that one fetch starts, such as ssh and credential helpers. None can ask the user a
//! question, and none outlives the fetch.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use parking_lot::Mutex;
use proagent_base::storage::MIB;

/// None once they have been stopped.
pub struct Children(Mutex<Option<Vec<Child>>>);

impl Children {
    pub fn new() -> Self {
        Self(Mutex::new(Some(Vec::new())))
    }

    /// Starts a program, and returns its input and its output.
    pub fn start(&self, command: &mut Command) -> io::Result<(ChildStdin, ChildStdout)> {
        command.env("SSH_ASKPASS_REQUIRE", "never").stdin(Stdio::piped()).stdout(Stdio::piped());
        detach_from_terminal(command);

        let mut children = self.0.lock();
        let children = children.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let mut child = command.spawn().map_err(|error| {
            io::Error::other(format!("cannot start `{}`: {error}", command.get_program().display()))
        })?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        children.push(child);
        pipes.ok_or(io::ErrorKind::BrokenPipe.into())
    }

    /// Gives a credential helper its request, and returns what it prints.
    pub fn ask_helper(&self, command: &mut Command, request: &[u8]) -> io::Result<Vec<u8>> {
        // Helpers can also ask through a window, or through another process that has the terminal.
        let mut settings = std::env::var_os("GIT_CONFIG_PARAMETERS").unwrap_or_default();
        settings.push(if settings.is_empty() { "" } else { " " });
        settings.push("'credential.interactive=false'");
        command.env("GIT_CONFIG_PARAMETERS", settings);
        command.envs([("GCM_INTERACTIVE", "never"), ("GIT_TERMINAL_PROMPT", "0")]);
        for variable in ["GIT_ASKPASS", "SSH_ASKPASS", "GPG_TTY"] {
            command.env_remove(variable);
        }

        let (mut input, output) = self.start(command.stderr(Stdio::null()))?;
        // A helper need not read its request.
        input.write_all(request).ok();
        drop(input);
        let mut reply = Vec::new();
        output.take(MIB).read_to_end(&mut reply).map(|_| reply)
    }

    /// Ends them all, with whatever they started, and lets no more begin.
    pub fn stop(&self) {
        for mut child in self.0.lock().take().into_iter().flatten() {
            #[cfg(unix)]
            rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&child),
                rustix::process::Signal::KILL,
            )
            .ok();
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

/// In a session of its own, nothing that it starts can open the terminal to ask a question.
#[cfg(unix)]
#[expect(unsafe_code)]
fn detach_from_terminal(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    // SAFETY: `setsid` is one system call, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
}

#[cfg(not(unix))]
fn detach_from_terminal(_: &mut Command) {}
