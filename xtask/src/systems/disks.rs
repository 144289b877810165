//! Runs the tests of spellings on two real file systems: exFAT, which ignores case, and ZFS set to
//! ignore case and normalise accents, as macOS does.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::for_proagent;
use crate::{output, run};

const IMAGE_BYTES: u64 = 256 * 1024 * 1024;
const POOL: &str = "proagent-test";

pub fn check() -> Result<()> {
    for with_disk in [with_exfat, with_zfs] {
        let folder = tempfile::tempdir()?;
        let image = folder.path().join("image");
        let disk = folder.path().join("disk");
        File::create(&image)?.set_len(IMAGE_BYTES)?;
        fs::create_dir(&disk)?;
        with_disk(&image, &disk)?;
    }
    Ok(())
}

fn with_exfat(image: &Path, disk: &Path) -> Result<()> {
    output(Command::new("mkfs.exfat").arg(image))?;
    let device = output(Command::new("losetup").args(["--find", "--show"]).arg(image))?;
    let mounted = run(Command::new("mount.exfat-fuse").arg(device.trim()).arg(disk));
    let tested = mounted.and_then(|()| {
        let tested = test_on("exFAT", disk, &["CAF\u{c9}"]);
        tested.and(run(Command::new("umount").arg(disk)))
    });
    tested.and(run(Command::new("losetup").args(["--detach", device.trim()])))
}

fn with_zfs(image: &Path, disk: &Path) -> Result<()> {
    let mut service = Command::new("zfs-fuse");
    service.args(["--no-daemon", "--no-kstat-mount"]).stdout(Stdio::null());
    let mut service = service.spawn().context("cannot start `zfs-fuse`")?;
    until_it_succeeds(Command::new("zpool").arg("list")).ok();
    let mut create = Command::new("zpool");
    create.args(["create", "-o", "cachefile=none"]);
    create.args(["-O", "casesensitivity=insensitive", "-O", "normalization=formD"]);
    let tested = run(create.arg("-m").arg(disk).arg(POOL).arg(image)).and_then(|()| {
        let tested = test_on("ZFS", disk, &["CAF\u{c9}", "cafe\u{301}"]);
        tested.and(until_it_succeeds(Command::new("zpool").args(["destroy", POOL])))
    });
    service.kill()?;
    service.wait()?;
    tested
}

/// The service takes a moment to start, and to let go of a disk that was just used.
fn until_it_succeeds(command: &mut Command) -> Result<()> {
    for _ in 0..100 {
        if command.output().is_ok_and(|done| done.status.success()) {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    output(command).map(drop)
}

/// `spellings` are other ways to write `café`, all of which the disk must take for that name.
fn test_on(name: &str, disk: &Path, spellings: &[&str]) -> Result<()> {
    fs::write(disk.join("caf\u{e9}"), "")?;
    for spelling in spellings {
        ensure!(disk.join(spelling).exists(), "{name} takes `{spelling}` for another name");
    }
    let mut cargo = Command::new("cargo");
    for_proagent(cargo.arg("test")).args(["--test", "cli", "spellings::"]);
    run(cargo.env("PROAGENT_TEST_DISK", disk))?;
    println!("ok: {name}");
    Ok(())
}
