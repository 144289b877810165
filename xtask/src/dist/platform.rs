//! The platforms that a release is made for, and how each one's binary is built.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{repository, run};

/// The minor version of the oldest glibc that a Linux binary runs with. Rust supports none older.
const OLDEST_GLIBC: u32 = 17;

/// One platform, by the names that Rust, Node and Python give it.
pub struct Platform {
    pub target: &'static str,
    pub node_system: &'static str,
    pub node_processor: &'static str,
    pub wheel_tag: &'static str,
}

pub const LINUX_ARM: Platform = Platform {
    target: "aarch64-unknown-linux-gnu",
    node_system: "linux",
    node_processor: "arm64",
    wheel_tag: "manylinux_2_17_aarch64",
};

/// The versions of macOS are the oldest that Rust builds for by default.
pub static PLATFORMS: [Platform; 5] = [
    Platform {
        target: "x86_64-unknown-linux-gnu",
        node_system: "linux",
        node_processor: "x64",
        wheel_tag: "manylinux_2_17_x86_64",
    },
    LINUX_ARM,
    Platform {
        target: "aarch64-apple-darwin",
        node_system: "darwin",
        node_processor: "arm64",
        wheel_tag: "macosx_11_0_arm64",
    },
    Platform {
        target: "x86_64-apple-darwin",
        node_system: "darwin",
        node_processor: "x64",
        wheel_tag: "macosx_10_12_x86_64",
    },
    Platform {
        target: "x86_64-pc-windows-msvc",
        node_system: "win32",
        node_processor: "x64",
        wheel_tag: "win_amd64",
    },
];

impl Platform {
    pub fn find(target: &str) -> Result<&'static Self> {
        let found = PLATFORMS.iter().find(|platform| platform.target == target);
        found.with_context(|| format!("no release is made for `{target}`"))
    }

    pub fn is_linux(&self) -> bool {
        self.node_system == "linux"
    }

    pub fn is_windows(&self) -> bool {
        self.node_system == "win32"
    }

    pub fn binary_name(&self) -> &'static str {
        if self.is_windows() { "proagent.exe" } else { "proagent" }
    }

    /// The version that the wheel's tag promises, such as `10.12`.
    fn oldest_macos(&self) -> Option<String> {
        let numbers = self.wheel_tag.strip_prefix("macosx_")?.split('_');
        Some(Vec::from_iter(numbers.take(2)).join("."))
    }

    /// Builds a binary that needs nothing but the system, and returns its path.
    pub fn build(&self) -> Result<PathBuf> {
        let mut cargo = Command::new("cargo");
        if self.is_linux() {
            // Zig links against an old glibc, whichever one this machine has.
            cargo.args(["zigbuild", "--target", &format!("{}.2.{OLDEST_GLIBC}", self.target)]);
        } else {
            cargo.args(["build", "--target", self.target]);
        }
        if let Some(version) = self.oldest_macos() {
            // The C code would otherwise be built for this machine's version.
            cargo.env("MACOSX_DEPLOYMENT_TARGET", version);
        }
        if self.is_windows() {
            // Otherwise the user would have to install Visual C++'s runtime.
            cargo.env("RUSTFLAGS", "-C target-feature=+crt-static");
        }
        let flags = ["--release", "--locked", "--bin", "proagent", "--target-dir", "target"];
        let built = run(cargo.current_dir(repository()).args(flags));
        built.context("the build failed; CONTRIBUTING.md lists the tools that it needs")?;

        let folder = repository().join("target").join(self.target).join("release");
        let binary = folder.join(self.binary_name());
        if self.is_linux() {
            let needed = newest_glibc(&fs::read(&binary)?).context("the binary names no glibc")?;
            ensure!(needed <= OLDEST_GLIBC, "the binary needs glibc 2.{needed}");
        }
        Ok(binary)
    }
}

/// The highest minor version among the names, such as `GLIBC_2.17`, in a binary.
fn newest_glibc(binary: &[u8]) -> Option<u32> {
    let minor_version = |name: &[u8]| {
        let version = str::from_utf8(name.strip_prefix(b"GLIBC_2.")?).ok()?;
        version.split('.').next()?.parse().ok()
    };
    binary.split(|&byte| byte == 0).filter_map(minor_version).max()
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_of_glibc_are_compared_as_numbers() {
        let names = b"\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0GCC_4.2.0\0";
        assert_eq!(super::newest_glibc(names), Some(34));
    }
}
