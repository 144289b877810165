//! The npm packages. `proagent` holds a launcher, and optionally depends on a package for each platform,
//! which holds the binary. npm installs only the one that fits the machine.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::pack::{self, Entry};
use super::platform::{PLATFORMS, Platform};
use super::{DESCRIPTION, LICENCE, Release, VERSION};

const LAUNCHER: &str = include_str!("../../npm/proagent.mjs");

/// The launcher's package, and this platform's.
pub fn write(release: &Release, folder: &Path) -> Result<[PathBuf; 2]> {
    Ok([launcher_package(release, folder)?, binary_package(release, folder)?])
}

/// The launcher works this name out in the same way.
fn name_of(platform: &Platform) -> String {
    format!("proagent-{}-{}", platform.node_system, platform.node_processor)
}

/// It is the same whichever platform makes it, so it leaves out the notices, which are not.
fn launcher_package(release: &Release, folder: &Path) -> Result<PathBuf> {
    let binaries: Map<_, _> = PLATFORMS.iter().map(|it| (name_of(it), VERSION.into())).collect();
    let manifest = json!({
        "description": DESCRIPTION,
        "bin": {"proagent": "proagent.mjs"},
        "engines": {"node": ">=18"},
        "optionalDependencies": binaries,
    });
    let mut entries =
        vec![Entry::program("proagent.mjs", LAUNCHER), Entry::file("README.md", &*release.readme)];
    entries.extend(release.licences.iter().filter(|it| it.path.starts_with("LICENSE")).cloned());
    write_package("proagent", manifest, entries, folder)
}

fn binary_package(release: &Release, folder: &Path) -> Result<PathBuf> {
    let platform = release.platform;
    let mut manifest = json!({
        "description": format!("The binary of proagent for {}", platform.target),
        "os": [platform.node_system],
        "cpu": [platform.node_processor],
        // Yarn would otherwise leave it in a zip, where it cannot be started.
        "preferUnplugged": true,
    });
    if platform.is_linux() {
        manifest["libc"] = json!(["glibc"]);
    }
    let mut entries = vec![Entry::program(platform.binary_name(), &*release.binary)];
    entries.extend(release.licences.clone());
    write_package(&name_of(platform), manifest, entries, folder)
}

fn write_package(
    name: &str,
    mut manifest: Value,
    mut entries: Vec<Entry>,
    folder: &Path,
) -> Result<PathBuf> {
    manifest["name"] = name.into();
    manifest["version"] = VERSION.into();
    manifest["license"] = LICENCE.into();
    entries.push(Entry::file("package.json", format!("{manifest:#}\n")));
    let entries: Vec<Entry> = entries.iter().map(|entry| entry.within("package")).collect();
    let file = folder.join(format!("{name}-{VERSION}.tgz"));
    pack::tar_gz(&file, &entries).map(|()| file)
}
