//! Starts ssh for a fetch. gix can do that itself, but then ssh may prompt on the terminal, its
//! complaints are lost, and it outlives a fetch that is given up.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use gix::bstr::ByteSlice;
use gix::url::ArgumentSafety::{Absent, Usable};
use gix_transport::Protocol;
use gix_transport::client::blocking_io::Transport;
use gix_transport::client::git::ConnectMode;
use gix_transport::client::git::blocking_io::Connection;
use proagent_base::storage::{self, MIB};
use proagent_base::text::one_line;

use crate::plugin::source::children::Children;

/// The ssh connections of one fetch.
pub struct Ssh<'a> {
    /// Takes what ssh prints. A pipe could be held open by a connection that ssh keeps for reuse.
    pub log: PathBuf,
    pub children: &'a Children,
}

impl Ssh<'_> {
    pub fn connect(
        &self,
        repository: &gix::Repository,
        url: &gix::Url,
    ) -> io::Result<Box<dyn Transport + Send>> {
        let path = gix::url::expand_path::for_shell(url.path.clone());
        let service = format!("git-upload-pack {}", gix::quote::single(path.as_bstr()));
        let mut command = command(repository, url, service)?;
        command.envs([("GIT_PROTOCOL", "version=2"), ("LC_ALL", "C")]);
        let (input, output) = self.children.start(command.stderr(File::create(&self.log)?))?;
        let no_host = None::<(String, _)>;
        let is_traced = false;
        Ok(Box::new(Connection::new(
            output,
            input,
            Protocol::V2,
            path,
            no_host,
            ConnectMode::Process,
            is_traced,
        )))
    }

    /// The end of what the last one printed, if anything.
    pub fn complaint(&self) -> Option<String> {
        let printed =
            String::from_utf8_lossy(&storage::read_regular(&self.log, MIB).ok()?).into_owned();
        let lines: Vec<&str> =
            printed.lines().filter(|line| !line.starts_with("Warning: Permanently")).collect();
        Some(one_line(&lines[lines.len().saturating_sub(2)..].join(" "), 400))
            .filter(|it| !it.is_empty())
    }
}

/// The user's own ssh command, set to run `service` on the URL's host.
fn command(repository: &gix::Repository, url: &gix::Url, service: String) -> io::Result<Command> {
    let destination = match (url.user_as_argument(), url.host_as_argument()) {
        (Usable(user), Usable(host)) => format!("{user}@{host}"),
        (Absent, Usable(host)) => host.into(),
        _ => return Err(io::Error::other("ssh would take its user or host for an option")),
    };
    let options =
        repository.ssh_connect_options().map_err(|error| io::Error::other(error.to_string()))?;
    let mut prepared = gix::command::prepare(options.ssh_command()).command_may_be_shell_script();
    prepared.use_shell &= !options.disallow_shell;

    // Another program, such as a wrapper script, may not know OpenSSH's options.
    let runs = |program: &str| {
        let line = options.ssh_command().to_string_lossy().to_lowercase();
        line.split([' ', '"', '\''])
            .any(|word| Path::new(word).file_stem().is_some_and(|stem| stem == program))
    };
    let is_putty = runs("plink") || runs("tortoiseplink");
    if runs("ssh") {
        prepared = prepared.args(["-o", "BatchMode=yes", "-o", "SendEnv=GIT_PROTOCOL"]);
    } else if is_putty {
        prepared = prepared.arg("-batch");
    }
    if let Some(port) = url.port {
        prepared = prepared.args([if is_putty { "-P" } else { "-p" }, &port.to_string()]);
    }
    prepared.args([destination, service]).try_into().map_err(io::Error::other)
}
