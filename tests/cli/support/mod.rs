//! A scratch project with a home of its own, and ways to run `proagent` in it.

pub mod edc;
pub mod guests;
pub mod mcp;
pub mod npm;
mod outcome;
pub mod servers;
pub mod web;
pub mod workshop;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use outcome::{Outcome, codes, messages, paths, texts};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_proagent");

pub struct Scene {
    _folder: TempDir,
    /// Holds the project, the home folder and whatever a test puts outside the project.
    pub base: PathBuf,
    pub root: PathBuf,
    pub environment: BTreeMap<&'static str, OsString>,
}

impl Scene {
    /// Scenes share one cache, so that each guest is compiled once.
    pub fn new() -> Self {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> Self {
        let folder = tempfile::tempdir_in(parent).unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let root = base.join("project");
        let home = base.join("home");
        fs::create_dir(&root).unwrap();
        fs::create_dir(&home).unwrap();
        let mut environment = BTreeMap::from([
            ("PATH", std::env::var_os("PATH").unwrap()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
            ("PROAGENT_STATE_DIR", base.join("state").into()),
            ("PROAGENT_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache").into()),
        ]);
        if cfg!(windows) {
            // Programs there need the first three to start, and find the user's folders by the rest.
            for variable in ["SystemRoot", "TEMP", "TMP"] {
                environment.extend(std::env::var_os(variable).map(|value| (variable, value)));
            }
            environment.insert("APPDATA", home.join("AppData").join("Roaming").into());
            environment.insert("LOCALAPPDATA", home.join("AppData").join("Local").into());
        }
        let mut scene = Self { _folder: folder, base, root, environment };
        scene.set_home(home);
        scene
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let scene = Self::new();
        files.iter().for_each(|(path, text)| scene.write(path, text));
        scene
    }

    pub fn with_own_cache(mut self) -> Self {
        self.set("PROAGENT_CACHE_DIR", self.base.join("cache"));
        self
    }

    pub fn in_git(self) -> Self {
        self.git("init --initial-branch=main");
        self
    }

    pub fn set(&mut self, variable: &'static str, value: impl Into<OsString>) {
        self.environment.insert(variable, value.into());
    }

    pub fn set_home(&mut self, home: PathBuf) {
        self.set("HOME", &home);
        if cfg!(windows) {
            self.set("USERPROFILE", home);
        }
    }

    pub fn cache(&self) -> PathBuf {
        self.environment["PROAGENT_CACHE_DIR"].clone().into()
    }

    /// `path` starts at the project, so `../name` is outside it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear().envs(&self.environment).stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Outcome {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        Outcome::of(self.command(args).stdin(file))
    }

    /// Runs with arguments that are split at spaces.
    pub fn run_line(&self, line: &str) -> Outcome {
        self.run(&line.split(' ').collect::<Vec<_>>())
    }

    /// Runs after a line of shell, which may set limits.
    pub fn run_after(&self, shell: &str, args: &[&str]) -> Outcome {
        let script = format!("{shell}; exec \"$0\" \"$@\"");
        Outcome::of(self.program("sh").args(["-c", &script, BINARY]).args(args))
    }

    /// Runs a command that proagent has printed, as a person would: pasted into a shell.
    #[track_caller]
    pub fn follow(&self, command: &str) -> Outcome {
        let script = format!("proagent() {{ \"$0\" \"$@\"; }}; {command}");
        Outcome::of(self.program("sh").args(["-c", &script, BINARY])).succeeds()
    }

    /// Checks that a hook's command is silent and succeeds in a Unix shell, where there is one.
    #[track_caller]
    pub fn assert_harmless_without_proagent(&self, command: &str) {
        if cfg!(unix) {
            let outcome =
                Outcome::of(self.program("/bin/sh").env("PATH", "").args(["-c", command]));
            assert_eq!(outcome.succeeds().stdout, "");
        }
    }

    /// Runs as someone whom file permissions bind, even if the tests run as root.
    #[cfg(unix)]
    pub fn run_unprivileged(&self, args: &[&str]) -> Outcome {
        use std::os::unix::process::CommandExt;

        const NOBODY: u32 = 65534;
        if !rustix::process::geteuid().is_root() {
            return self.run(args);
        }
        // The build folder may be closed to that user. Another process makes the copy, because a
        // file that this one had open for writing could leak into a child and refuse to run.
        let copy = self.base.join("proagent");
        Outcome::of(self.program("cp").arg(BINARY).arg(&copy)).succeeds();
        Outcome::of(self.program("chown").args(["-R", &NOBODY.to_string()]).arg(&self.base))
            .succeeds();
        Outcome::of(self.program(copy).args(args).uid(NOBODY).gid(NOBODY))
    }

    /// Every framework's answer to `task`. The flags are split at spaces.
    pub fn ask_all(&self, task: &str, flags: &str) -> Vec<Value> {
        let args: Vec<&str> =
            ["context", "--json"].into_iter().chain(flags.split_whitespace()).collect();
        self.run(&[&args[..], &["--", task]].concat()).json().as_array().unwrap().clone()
    }

    /// The first framework's answer to `task`.
    pub fn ask(&self, task: &str) -> Value {
        self.ask_all(task, "").remove(0)
    }

    /// Runs git in the project, with arguments that are split at spaces.
    pub fn git(&self, line: &str) -> String {
        let settings = [
            "user.name=Test",
            "user.email=test@example.com",
            "protocol.file.allow=always",
            // It would go on in the background, and change the repository under the test.
            "maintenance.auto=false",
        ];
        let mut command = self.program("git");
        command.args(settings.iter().flat_map(|setting| ["-c", setting])).args(line.split(' '));
        Outcome::of(&mut command).succeeds().stdout.trim_end().into()
    }

    /// Commits everything in the repository at `path`, and returns the commit.
    pub fn commit(&self, path: &str, message: &str) -> String {
        self.git(&format!("-C {path} add --all"));
        self.git(&format!("-C {path} commit --allow-empty -m {message}"));
        self.git(&format!("-C {path} rev-parse HEAD"))
    }

    /// The project's files and the approvals, for showing that nothing changed.
    pub fn stored(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = [self.root.clone(), self.base.join("state")]
            .into_iter()
            .flat_map(|it| entries_below(&it));
        entries
            .map(|path| (path.clone(), path.is_file().then(|| fs::read(path).unwrap())))
            .collect()
    }
}

pub fn entries_below(folder: &Path) -> Vec<PathBuf> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        entries.push(entry.path());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            entries.extend(entries_below(&entry.path()));
        }
    }
    entries.sort();
    entries
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    entries_below(folder).into_iter().filter(|path| path.is_file()).collect()
}

/// Polls until `is_ready`. The bound only keeps a broken test from hanging.
pub fn wait_until(mut is_ready: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_ready() {
        assert!(started.elapsed() < Duration::from_secs(300), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
