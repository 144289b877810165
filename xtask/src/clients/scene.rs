//! A scratch repository and home, and one client's sessions in them.

use std::cell::Cell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::agents::{Agent, Step};
use super::folders::Folders;
use super::transcript::{START, Transcript};
use super::{mock, packages};
use crate::{isolation, run};

/// A session takes seconds. This only ends one that hangs.
const SESSION_SECONDS: &str = "180";

/// For sessions in which the prompt does not matter.
const PROMPT: &str = "Tidy up.";

pub struct Scene {
    pub agent: Agent,
    pub folders: Folders,
    binary: PathBuf,
    sessions: Cell<usize>,
}

impl Scene {
    pub fn new(agent: Agent, binary: &Path) -> Result<Self> {
        let folders = Folders::new()?;
        let scene = Self { agent, folders, binary: binary.into(), sessions: Cell::new(0) };
        scene.put_on_path("proagent", binary)?;
        // Their own folders may hold another proagent.
        for name in ["git", "node"] {
            scene.put_on_path(name, &find_program(name)?)?;
        }
        scene.git(&["init", "--quiet", "--initial-branch=main"])?;
        agent.client().prepare(&scene.folders)?;
        Ok(scene)
    }

    pub fn write(&self, file: &str, text: &str) -> Result<()> {
        self.folders.write_in_project(file, text)
    }

    pub fn read(&self, file: &str) -> Result<String> {
        fs::read_to_string(self.folders.project().join(file))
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
    pub fn install(&self, flags: &[&str]) -> Result<()> {
        self.proagent(&[&["install", self.agent.name()], flags].concat())
    }

    pub fn proagent(&self, arguments: &[&str]) -> Result<()> {
        self.output("proagent", arguments).map(drop)
    }

    /// Fails if the project holds anything that is not committed, even an ignored file.
    pub fn is_clean(&self) -> Result<()> {
        let changes = self.git(&["status", "--porcelain", "--ignored"])?;
        ensure!(changes.is_empty(), "the project has changed: {}", changes.replace('\n', " "));
        Ok(())
    }

    /// Puts a shell script in proagent's place, in which `$real` is the program that it replaces.
    pub fn replace_proagent(&self, script: &str) -> Result<()> {
        let path = self.folders.path("bin/proagent");
        let real = self.binary.display().to_string();
        // Writing through the link would overwrite the real one.
        fs::remove_file(&path)?;
        fs::write(&path, format!("#!/bin/sh\nreal='{}'\n{script}\n", real.replace('\'', r"'\''")))?;
        run(Command::new("chmod").arg("+x").arg(path))
    }

    pub fn take_proagent_off_path(&self) -> Result<()> {
        fs::remove_file(self.folders.path("bin/proagent"))?;
        let found = self.output("sh", &["-c", "command -v proagent || true"])?;
        ensure!(found.is_empty(), "`{}` is still on the PATH", found.trim());
        Ok(())
    }

    /// Runs the client until the model has taken every step, and has seen the last one's result.
    pub fn play(&self, steps: &[Step]) -> Result<Transcript> {
        self.ask(PROMPT, steps)
    }

    /// Like [`Self::play`], with the user's own words.
    pub fn ask(&self, prompt: &str, steps: &[Step]) -> Result<Transcript> {
        self.session(prompt, &[], steps)
    }

    /// Adds a prompt to the last conversation.
    pub fn follow_up(&self, prompt: &str) -> Result<Transcript> {
        self.session(prompt, self.agent.client().resume(), &[])
    }

    /// Leaves the folder for a person to look at.
    pub fn keep(self) -> PathBuf {
        self.folders.keep()
    }

    fn session(&self, prompt: &str, arguments: &[&str], steps: &[Step]) -> Result<Transcript> {
        let number = self.sessions.get() + 1;
        self.sessions.set(number);
        let client = self.agent.client();
        let mut calls = Vec::new();
        let mut moments = vec![0];
        for step in steps {
            calls.extend(client.calls(step, &self.folders.project()));
            moments.push(calls.len());
        }
        let (requests, status) = mock::record(client, &calls, |url| {
            let log = File::create(self.folders.path(&format!("client-{number}.log")))?;
            let mut command = self.command("timeout");
            command.args(["--kill-after=5", SESSION_SECONDS, "setpriv"]);
            command.args(isolation::DROP_CAPABILITIES).arg(packages::program(self.agent));
            client.configure(&mut command, &self.folders, url, prompt)?;
            command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
            command.status().context("cannot start `timeout`")
        })?;
        fs::write(
            self.folders.path(&format!("requests-{number}.json")),
            serde_json::to_string_pretty(&requests)?,
        )?;
        let status = status?;
        let made = requests.len();
        let expected = calls.len() + 1;
        ensure!(status.success(), "the client ended with {status}");
        ensure!(made == expected, "the client made {made} requests, not {expected}");
        let shown = Transcript::new(moments.iter().map(|turn| &requests[*turn]));
        shown.first_shows(START, prompt)?;
        Ok(shown)
    }

    /// What a program prints in the project. It must succeed.
    fn output(&self, program: &str, arguments: &[&str]) -> Result<String> {
        let output = self.command(program).args(arguments).output();
        let output = output.with_context(|| format!("cannot start `{program}`"))?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let words = arguments.join(" ");
        let said = format!("{stdout}{stderr}").replace('\n', " ");
        ensure!(output.status.success(), "`{program} {words}` failed: {}", said.trim());
        Ok(stdout.into())
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.output("git", arguments)
    }

    /// It inherits no variable, so no real key or setting can reach a client.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folders.project()).env_clear();
        command.env("HOME", self.folders.home()).env("TMPDIR", self.folders.path("tmp"));
        command.env("PATH", format!("{}:/usr/bin:/bin", self.folders.path("bin").display()));
        command
    }

    /// The standard library's way to make a link would not compile on Windows.
    fn put_on_path(&self, name: &str, program: &Path) -> Result<()> {
        run(Command::new("ln").arg("-s").arg(program).arg(self.folders.path("bin").join(name)))
    }
}

fn find_program(name: &str) -> Result<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).map(|it| it.join(name)).find(|it| it.is_file());
    Ok(std::path::absolute(found.with_context(|| format!("`{name}` is not on the PATH"))?)?)
}
