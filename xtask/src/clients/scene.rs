//! A scratch repository and home, and one client's session in them.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::agents::{Agent, Step};
use super::transcript::Transcript;
use super::{isolation, mock, packages};
use crate::run;

/// A session takes seconds. This only ends one that hangs.
const SESSION_SECONDS: &str = "180";

/// The mock ignores it.
const PROMPT: &str = "Tidy up.";

pub struct Scene {
    pub agent: Agent,
    /// Not below `target`: clients read instructions from every folder above the project.
    scratch: TempDir,
}

impl Scene {
    pub fn new(agent: Agent, binary: &Path) -> Result<Self> {
        let temporary = std::env::temp_dir().canonicalize()?;
        let scene = Self { agent, scratch: TempDir::with_prefix_in("clients-", temporary)? };
        for folder in ["bin", "home", "project", "tmp"] {
            fs::create_dir(scene.path(folder))?;
        }
        scene.put_on_path("proagent", binary)?;
        // Their own folders may hold another proagent.
        for name in ["git", "node"] {
            scene.put_on_path(name, &find_program(name)?)?;
        }
        scene.git(&["init", "--quiet", "--initial-branch=main"])?;
        Ok(scene)
    }

    pub fn project(&self) -> PathBuf {
        self.path("project")
    }

    pub fn home(&self) -> PathBuf {
        self.path("home")
    }

    pub fn write(&self, file: &str, text: &str) -> Result<()> {
        write_with_folders(&self.project().join(file), text)
    }

    pub fn write_in_home(&self, file: &str, text: &str) -> Result<()> {
        write_with_folders(&self.home().join(file), text)
    }

    pub fn read(&self, file: &str) -> Result<String> {
        fs::read_to_string(self.project().join(file))
            .with_context(|| format!("cannot read `{file}`"))
    }

    /// Commits everything, and returns the commit. It fails if nothing has changed.
    pub fn commit(&self) -> Result<String> {
        self.git(&["add", "--all"])?;
        let author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        self.git(&[&author[..], &["commit", "--message=Change"]].concat())?;
        Ok(self.git(&["rev-parse", "HEAD"])?.trim().into())
    }

    /// The only registration that a client gets.
    pub fn install(&self) -> Result<()> {
        self.output("proagent", &["install", self.agent.name()], "").map(drop)
    }

    pub fn take_proagent_off_path(&self) -> Result<()> {
        fs::remove_file(self.path("bin/proagent"))?;
        let found = self.output("sh", &["-c", "command -v proagent || true"], "")?;
        ensure!(found.is_empty(), "`{}` is still on the PATH", found.trim());
        Ok(())
    }

    /// Runs the client until the model has taken every step, and has seen the last one's result.
    pub fn play(&self, steps: &[Step]) -> Result<Transcript> {
        let (client, mut calls, mut moments) = (self.agent.client(), Vec::new(), vec![0]);
        for step in steps {
            calls.extend(client.calls(step, &self.project()));
            moments.push(calls.len());
        }
        let (requests, status) = mock::record(client, &calls, |url| {
            let log = File::create(self.path("client.log"))?;
            let mut command = self.command("timeout");
            command.args(["--kill-after=5", SESSION_SECONDS, "setpriv"]);
            command.args(isolation::DROP_CAPABILITIES).arg(packages::program(self.agent));
            client.configure(&mut command, self, url, PROMPT)?;
            command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
            command.status().context("cannot start `timeout`")
        })?;
        fs::write(self.path("requests.json"), serde_json::to_string_pretty(&requests)?)?;
        let (status, made, expected) = (status?, requests.len(), calls.len() + 1);
        ensure!(status.success(), "the client ended with {status}");
        ensure!(made == expected, "the client made {made} requests, not {expected}");
        Ok(Transcript::new(moments.iter().map(|turn| &requests[*turn])))
    }

    /// What a program prints in the project. It must succeed.
    pub fn output(&self, program: &str, arguments: &[&str], input: &str) -> Result<String> {
        let mut command = self.command(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start `{program}`"))?;
        // If it has ended without reading, its status says more than the broken pipe.
        child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output()?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let (words, said) = (arguments.join(" "), format!("{stdout}{stderr}").replace('\n', " "));
        ensure!(output.status.success(), "`{program} {words}` failed: {}", said.trim());
        Ok(stdout.into())
    }

    /// Leaves the folder for a person to look at.
    pub fn keep(self) -> PathBuf {
        self.scratch.keep()
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.output("git", arguments, "")
    }

    /// It inherits no variable, so no real key or setting can reach a client.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.project()).env_clear();
        command.env("HOME", self.home()).env("TMPDIR", self.path("tmp"));
        command.env("PATH", format!("{}:/usr/bin:/bin", self.path("bin").display()));
        command
    }

    /// The standard library's way to make a link would not compile on Windows.
    fn put_on_path(&self, name: &str, program: &Path) -> Result<()> {
        run(Command::new("ln").arg("-s").arg(program).arg(self.path("bin").join(name)))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

fn write_with_folders(path: &Path, text: &str) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, text)?)
}

fn find_program(name: &str) -> Result<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).map(|it| it.join(name)).find(|it| it.is_file());
    Ok(std::path::absolute(found.with_context(|| format!("`{name}` is not on the PATH"))?)?)
}
