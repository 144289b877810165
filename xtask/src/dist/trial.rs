//! Installs each package as its user would, away from the checkout and with no registry, and runs it.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Made, Platform, archive};
use crate::{main_job, run};

pub fn install_and_run(made: &Made, platform: &Platform) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = |name: &str| {
        let folder = scratch.path().join(name);
        fs::create_dir(&folder).map(|()| folder)
    };
    from_archive(&made.archive, platform, &folder("archive")?)?;
    with_uvx(&made.wheel, &folder("uv")?)?;
    with_npx(made, &folder("npm")?)
}

fn from_archive(file: &Path, platform: &Platform, folder: &Path) -> Result<()> {
    if platform.is_windows() {
        zip::ZipArchive::new(File::open(file)?)?.extract(folder)?;
    } else {
        run(Command::new("tar").current_dir(folder).arg("-xzf").arg(file))?;
    }
    let binary = folder.join(archive::top_folder(platform.target)).join(platform.binary_name());
    main_job::check("the archive", folder, &|| Command::new(&binary))
}

fn with_uvx(wheel: &Path, folder: &Path) -> Result<()> {
    main_job::check("the wheel, with uvx", folder, &|| {
        let mut uvx = Command::new("uvx");
        uvx.env("UV_CACHE_DIR", folder.join("uv-cache"));
        uvx.args(["--quiet", "--offline", "--from"]).arg(wheel).arg("proagent");
        uvx
    })
}

fn with_npx(made: &Made, folder: &Path) -> Result<()> {
    let tool = |name: &str| {
        let mut tool =
            Command::new(if cfg!(windows) { format!("{name}.cmd") } else { name.into() });
        tool.env("npm_config_cache", folder.join("npm-cache")).arg("--offline");
        tool
    };
    fs::write(folder.join("package.json"), "{}")?;
    run(tool("npm")
        .current_dir(folder)
        .args(["install", "--ignore-scripts"])
        .args(&made.npm_packages))?;
    main_job::check("the npm packages, with npx", folder, &|| {
        let mut npx = tool("npx");
        npx.arg("proagent");
        npx
    })
}
