//! Finds the installation declaration, and checks what it says without regard to the adapters.

use std::path::Path;

use serde_json::Value;

use super::catalogue::CATALOGUE;
use super::json::text;
use super::layout::{self, Entry};
use super::problems::Problems;
use super::{Problem, paths, schema, version};

const FOLDER: &str = ".coding-agent";
const IN_FOLDER: &str = ".coding-agent/skills.json";
const AT_TOP: &str = "coding-agent.skills.json";

/// Whether there may be a declaration. In doubt there is: overlooking one would lift its limits.
pub fn may_exist(root: &Path) -> bool {
    let is_present = |file| Entry::at(&root.join(file)).map(|entry| entry != Entry::Absent);
    let is_broken_link = || root.join(FOLDER).is_symlink() && !root.join(FOLDER).exists();
    is_present(IN_FOLDER).unwrap_or(true) || is_present(AT_TOP).unwrap_or(true) || is_broken_link()
}

/// The problem with a declaration that git has, and that a sparse checkout leaves off the disk.
pub fn left_out(root: &Path) -> Option<Problem> {
    let git = root.join(".git");
    let git = if git.is_file() { gix::discover::path::from_gitdir_file(&git).ok()? } else { git };
    if !git.join("info/sparse-checkout").exists() {
        return None;
    }
    let repository = gix::open_opts(root, gix::open::Options::isolated()).ok()?;
    let head = proagent_view::repository::head(&repository).ok()??;
    let tree = repository.find_commit(head).ok()?.tree().ok()?;
    let is_committed = |file: &&str| tree.lookup_entry_by_path(file).is_ok_and(|it| it.is_some());
    let message =
        format!("the sparse checkout lacks this file: run `git sparse-checkout add {FOLDER}`");
    Some(Problem::at(
        [IN_FOLDER, AT_TOP].into_iter().find(is_committed)?,
        "missing-project-declaration",
        message,
    ))
}

/// The declaration's path from the root.
pub fn locate(root: &Path) -> Result<&'static str, Problem> {
    match (is_usable(root, IN_FOLDER)?, is_usable(root, AT_TOP)?) {
        (true, false) => Ok(IN_FOLDER),
        (false, true) => Ok(AT_TOP),
        (true, true) => {
            let message = format!("`{AT_TOP}` is a declaration too: keep one of the two");
            Err(Problem::at(IN_FOLDER, "ambiguous-project-declaration", message))
        }
        (false, false) => {
            let broken_link =
                [IN_FOLDER, AT_TOP, FOLDER].into_iter().find(|it| root.join(it).is_symlink());
            let message = match broken_link {
                Some(_) => "this link leads nowhere: remove it, or put the declaration here".into(),
                None => format!("there is no declaration: write this file or `{AT_TOP}`"),
            };
            let file = broken_link.unwrap_or(IN_FOLDER);
            Err(Problem::at(file, "missing-project-declaration", message))
        }
    }
}

/// Whether `file` is a regular file. Anything else that is there is a problem.
fn is_usable(root: &Path, file: &str) -> Result<bool, Problem> {
    match layout::descend(root, file)? {
        (Entry::File { .. }, _) => Ok(true),
        (Entry::Absent | Entry::BrokenLink, _) => Ok(false),
        (Entry::Link, link) => Err(Problem::link(link)),
        (Entry::Folder | Entry::Special, _) => {
            let message = "this is not a regular file: replace it with one";
            Err(Problem::at(file, "declaration-not-regular-file", message))
        }
    }
}

pub fn check(root: &Path, declaration: &Value, problems: &mut Problems) {
    schema::DECLARATION.check(declaration, problems);
    for field in ["adapterRoot", "evidenceOutput", "approvalPolicyReference"] {
        match declaration[field].as_str().filter(|path| paths::is_fit_for_declaration(path)) {
            None => {
                let complaint =
                    "must be a path from the project root, without `..` or a dotenv file";
                problems.add(field, "unsafe-project-path", complaint);
            }
            Some(path) if crosses_link(root, path) => {
                let complaint = "goes through a symbolic link: name a real path in the project";
                problems.add(field, "symlink-escape", complaint);
            }
            Some(_) => {}
        }
    }
    check_core(&declaration["core"], problems);
}

fn crosses_link(root: &Path, relative: &str) -> bool {
    // Without `.` and empty segments, each step goes deeper and the walk soon ends.
    let segments: Vec<_> = relative.split('/').filter(|it| !matches!(*it, "" | ".")).collect();
    matches!(layout::descend(root, &segments.join("/")), Ok((Entry::Link, _)))
}

fn check_core(core: &Value, problems: &mut Problems) {
    const EXPECTED: &str = "core.expectedVersion";
    const PIN: &str = "core.versionPin";
    let expected = version::parse(text(&core["expectedVersion"]));
    let pin = version::parse_pin(text(&core["versionPin"]));
    let version = CATALOGUE.core_version;
    if expected.is_none() {
        problems.add(
            EXPECTED,
            "invalid-semver",
            format_args!("must be a version like `{version}`"),
        );
    }
    if pin.is_none() {
        let complaint = "must be one version, or two to four comparisons like `>=0.2.0 <0.3.0`";
        problems.add(PIN, "invalid-semver", complaint);
    }
    let (Some(expected), Some(pin)) = (expected, pin) else { return };
    let supported = version::parse(version).expect("the catalogue's version is valid");
    if expected != supported {
        problems.add(EXPECTED, "unsupported-core-version", format_args!("must be `{version}`"));
    }
    if !pin.matches(&supported) {
        problems.add(PIN, "core-pin-mismatch", format_args!("must allow `{version}`"));
    }
    if !pin.matches(&expected) {
        problems.add(PIN, "expected-version-outside-pin", format_args!("must allow `{EXPECTED}`"));
    }
}
