//! Installs a package with npm, once.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::run;

/// `package` is `NAME@VERSION`, and `flags` go to `npm install`.
pub fn install(package: &str, folder: &Path, flags: &[&str]) -> Result<()> {
    // Written last, so that an interrupted install is repeated.
    let stamp = folder.join("installed");
    if stamp.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    let mut npm = Command::new("npm");
    npm.args(["install", "--no-audit", "--no-fund", "--save-exact", "--prefix"]).arg(folder);
    run(npm.args(flags).arg(package).stdout(std::io::stderr()))?;
    Ok(fs::write(stamp, "")?)
}
