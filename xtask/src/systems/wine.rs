//! Builds for Windows with MinGW, and runs the program and its tests under Wine.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{for_proagent, git_relay};
use crate::{main_job, output, repository, run};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// Wine 8 lacks the library from which Rust takes random numbers. This makes one that hands the call
/// on to `RtlGenRandom`, which is exported under the name below.
const RANDOM_LIBRARY: &str =
    "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n";

/// The tests of what differs most on Windows. Under Wine, all tests would take far longer.
const USUAL_TESTS: &str = "--lib --test cli -- engine:: storage:: frontend:: cache:: downloads:: git_sources:: \
    ignore_rules:: install:: install_prompts:: mcp:: mcp_clients:: real_trees:: spellings:: view:: watching::";

pub fn check(test_arguments: &[String]) -> Result<()> {
    let folder = repository().join("target/wine");
    let tools = folder.join("tools");
    let scratch = tempfile::tempdir()?;
    fs::create_dir_all(&tools)?;
    let with_wine = |program: &str| {
        let mut command = Command::new(program);
        command.env("WINEPREFIX", folder.join("prefix")).env("WINEDEBUG", "-all");
        command.env("WINEPATH", on_drive_z(&tools));
        command.env("LC_ALL", "C.UTF-8");
        command
    };
    run(with_wine("wine").args(["wineboot", "--init"]))?;
    // The tests name their fixtures by Unix paths, which lead there only from the drive Z.
    for variable in ["TEMP", "TMP"] {
        let set = ["reg", "add", r"HKCU\Environment", "/f", "/v", variable, "/d"];
        output(with_wine("wine").args(set).arg(on_drive_z(scratch.path())))?;
    }
    add_random_library(&folder.join("prefix/drive_c/windows/system32"))?;
    git_relay::start(&tools, TARGET)?;

    let mut cargo = with_wine("cargo");
    for_proagent(cargo.arg("test")).args(["--target", TARGET, "--package", "proagent"]);
    cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    cargo.arg("--no-fail-fast").args(test_arguments);
    if test_arguments.is_empty() {
        cargo.args(USUAL_TESTS.split_whitespace());
    }
    run(&mut cargo)?;

    let binary = repository().join("target").join(TARGET).join("release/proagent.exe");
    main_job::check("Windows, under Wine", scratch.path(), &|| {
        let mut wine = with_wine("wine");
        wine.arg(&binary);
        wine
    })
}

fn on_drive_z(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

fn add_random_library(system_folder: &Path) -> Result<()> {
    if system_folder.join("bcryptprimitives.dll").exists() {
        return Ok(());
    }
    fs::write(system_folder.join("bcryptprimitives.def"), RANDOM_LIBRARY)?;
    let flags = ["-shared", "bcryptprimitives.def", "-o", "bcryptprimitives.dll"];
    run(Command::new("x86_64-w64-mingw32-gcc").current_dir(system_folder).args(flags))
}
