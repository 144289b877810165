//! Tries proagent on other systems, as far as a Linux machine can stand in for them.
//! `CONTRIBUTING.md` lists the tools that each needs.

mod disks;
mod git_relay;
mod wine;

use std::process::Command;

use anyhow::{Result, ensure};

use crate::dist::LINUX_ARM;
use crate::{main_job, repository, run};

#[derive(clap::Args)]
pub struct Options {
    system: System,
    /// For Windows, arguments of `cargo test` that choose other tests than the usual ones
    #[arg(last = true)]
    test_arguments: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum System {
    /// Build for Windows, and run the main job and the tests under Wine
    Windows,
    /// Type-check and lint for macOS on Arm
    Macos,
    /// Build the release for Linux on Arm, and run the main job under qemu
    Arm,
    /// Test hiding on disks that ignore case and normalise accents; this needs root
    Disks,
}

pub fn check(options: &Options) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "this runs on Linux; elsewhere, run `cargo test --release`");
    match options.system {
        System::Windows => wine::check(&options.test_arguments),
        System::Macos => check_macos(),
        System::Arm => check_arm(),
        System::Disks => disks::check(),
    }
}

/// Has a command of cargo's, such as `test`, work on the program's own package.
fn for_proagent(cargo: &mut Command) -> &mut Command {
    cargo.current_dir(repository()).args(["--release", "--locked", "--target-dir", "target"])
}

/// Zig compiles the C. Linking would need Apple's SDK.
fn check_macos() -> Result<()> {
    let flags = ["--target", "aarch64-apple-darwin", "--all-targets", "--", "-D", "warnings"];
    run(for_proagent(Command::new("cargo-zigbuild").arg("clippy")).args(flags))
}

fn check_arm() -> Result<()> {
    let binary = LINUX_ARM.build()?;
    // proagent starts itself again to compile a plugin, so the kernel has to call qemu unasked.
    let start = || {
        let mut command = Command::new(&binary);
        command.env("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu");
        command
    };
    let starts = start().arg("--version").output().is_ok_and(|done| done.status.success());
    ensure!(starts, "an Arm program does not start here; install and enable `qemu-user-binfmt`");
    main_job::check("Linux on Arm, under qemu", tempfile::tempdir()?.path(), &start)
}
