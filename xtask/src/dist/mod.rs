//! Makes a release for this machine's platform: an archive, a Python wheel and two npm packages. Each
//! carries the finished binary, so installing one runs no script and compiles nothing.

mod archive;
mod links;
mod notices;
mod npm;
mod pack;
mod platform;
mod trial;
mod wheel;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use pack::Entry;
pub use platform::{LINUX_ARM, Platform};

use crate::{output, repository};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const DESCRIPTION: &str = env!("CARGO_PKG_DESCRIPTION");
const LICENCE: &str = env!("CARGO_PKG_LICENSE");

/// What goes into every package.
struct Release {
    platform: &'static Platform,
    binary: Vec<u8>,
    /// For a registry's page, where links into the repository would lead nowhere.
    readme: String,
    licences: Vec<Entry>,
}

/// The files that were made.
struct Made {
    archive: PathBuf,
    wheel: PathBuf,
    npm_packages: [PathBuf; 2],
}

pub fn dist(should_check: bool) -> Result<()> {
    ensure!(!VERSION.contains(['-', '+']), "a wheel cannot have the version `{VERSION}`");
    let target = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let platform = Platform::find(target.trim())?;
    let binary = platform.build()?;
    let text = |name: &str| fs::read_to_string(repository().join(name));
    let release = Release {
        platform,
        binary: fs::read(&binary)?,
        readme: links::without_dead_links(&text("README.md")?, "README.md", &[]),
        licences: vec![
            Entry::file("LICENSE-APACHE", text("LICENSE-APACHE")?),
            Entry::file("LICENSE-MIT", text("LICENSE-MIT")?),
            Entry::file("THIRD-PARTY-NOTICES.md", notices::notices(platform.target)?),
        ],
    };

    let folder = repository().join("target/dist");
    fs::create_dir_all(&folder)?;
    let made = Made {
        archive: archive::write(&release, &binary, &folder)?,
        wheel: wheel::write(&release, &folder)?,
        npm_packages: npm::write(&release, &folder)?,
    };
    for file in [&made.archive, &made.wheel].into_iter().chain(&made.npm_packages) {
        println!("{}", file.display());
    }
    if should_check {
        trial::install_and_run(&made, platform)?;
    }
    Ok(())
}
