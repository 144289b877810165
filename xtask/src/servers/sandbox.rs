//! proagent's side: a scratch project that has one case's package as a server.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::case::{Case, Need};
use crate::repository;

/// What the package is called in the project.
const NAME: &str = "tried";

/// The value of every variable in a granted header.
const TOKEN: &str = "token-for-the-mock";

pub struct Project {
    binary: PathBuf,
    folder: PathBuf,
}

impl Project {
    pub fn new(binary: &Path, scratch: &Path, number: usize) -> Self {
        Self { binary: binary.into(), folder: scratch.join(number.to_string()) }
    }

    pub fn root(&self) -> PathBuf {
        self.folder.join("project")
    }

    /// A folder for Node's home, and for logs.
    pub fn home(&self) -> PathBuf {
        self.folder.join("home")
    }

    /// Writes the case's files, and adds its package. It has no grant yet, so it can reach nothing.
    pub fn fetch(&self, case: &Case) -> Result<()> {
        fs::create_dir_all(self.root())?;
        fs::create_dir_all(self.home())?;
        for (file, text) in &case.files {
            let path = self.root().join(file);
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(path, text)?;
        }
        self.add(case, &[])?;
        if let Some(listed) = case.listed.as_ref().filter(|_| case.task.is_some()) {
            let by_name = self.by_name();
            fs::create_dir_all(by_name.root())?;
            by_name.init(&listed.name, case, &[])?;
        }
        Ok(())
    }

    /// Offers all of `tools`, and grants a package that needs the network the mock at `address`.
    pub fn set_up(&self, case: &Case, address: &str, tools: &[&str]) -> Result<()> {
        let mut flags = grant(case, address);
        if flags.iter().any(|flag| flag == "--allow-post") {
            flags.extend(tools.iter().map(|tool| format!("--tool={tool}")));
        }
        self.add(case, &flags)
    }

    pub fn server(&self, case: &Case) -> Command {
        let mut command = self.command(case);
        command.args(["mcp", "--server", NAME]);
        command
    }

    /// The answer to a task, by the registry's recipe.
    pub fn search(&self, case: &Case, address: &str, task: &str) -> Result<String> {
        let name = &case.listed.as_ref().context("only a listed server can have a `task`")?.name;
        let by_name = self.by_name();
        by_name.init(name, case, &grant(case, address))?;
        printed(by_name.command(case).args(["context", "--context-framework", name, task]))
    }

    /// A second project, to which a listed server is added by its name, as a user adds it.
    fn by_name(&self) -> Self {
        Self { binary: self.binary.clone(), folder: self.folder.join("by-name") }
    }

    fn add(&self, case: &Case, flags: &[String]) -> Result<()> {
        let flags = [&[format!("--name={NAME}")], flags].concat();
        self.init(&format!("npm:{}", case.spec()), case, &flags)
    }

    fn init(&self, spec: &str, case: &Case, flags: &[String]) -> Result<()> {
        let mut command = self.command(case);
        command.args(["init", "--context-framework", spec]).args(flags);
        command.args(case.args.iter().map(|text| format!("--arg={text}")));
        command.args(case.env.iter().map(|(name, text)| format!("--env={name}={text}")));
        printed(&mut command).map(drop)
    }

    /// The cache is kept between runs, so that a package is fetched and the runtime compiled only once.
    fn command(&self, case: &Case) -> Command {
        let kept = repository().join("target/servers");
        let mut command = Command::new(&self.binary);
        command.current_dir(self.root());
        command.env("PROAGENT_CACHE_DIR", kept.join("cache"));
        command.env("PROAGENT_STATE_DIR", kept.join("state"));
        for header in headers(case) {
            let variables = header.split("${").skip(1).filter_map(|rest| rest.split('}').next());
            command.envs(variables.map(|name| (name, TOKEN)));
        }
        command
    }
}

/// The flags that give the mock what the registry would give the service.
fn grant(case: &Case, address: &str) -> Vec<String> {
    if case.needs != Need::Network {
        return Vec::new();
    }
    let mut flags = vec![format!("--allow-net={address}")];
    flags.extend(headers(case).iter().map(|header| format!("--net-header={header}")));
    if case.listed.as_ref().is_some_and(|listed| listed.needs.post) {
        flags.push("--allow-post".into());
    }
    flags
}

fn headers(case: &Case) -> &[String] {
    let host = case.listed.as_ref().and_then(|listed| listed.needs.hosts.first());
    host.map_or(&[], |host| &host.headers)
}

fn printed(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot start proagent")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "proagent failed: {}", complaint.trim());
    Ok(String::from_utf8(output.stdout)?)
}
