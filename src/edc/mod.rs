//! EDC: a project's routed module docs in `edc-context/`. It knows nothing of Wasm.

mod doctor;
mod status;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use doctor::doctor;
use proagent_base::storage::{self, MIB, is_too_wide};
use proagent_base::text::decode;
use proagent_edc::{FOLDER, IGNORE_FILE, INDEX, MANIFEST, MODULES, Manifest, Module};
use proagent_view::repository::{self, is_linked_worktree};
use proagent_view::{Absent, IgnoreOverride, View};
pub use status::status;

pub const MAX_FILE_BYTES: u64 = 16 * MIB;

/// The first that exists is the entry file.
pub const ENTRY_FILES: [&str; 2] = ["EDC_AGENTS.md", "AGENTS.md"];

/// How an agent gets the docs.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The agent is shown the entry file and the index
    Advisory,
    /// Hooks add each module's doc as the agent touches its files
    Inject,
}

impl Mode {
    pub fn name(self) -> &'static str {
        if self == Self::Advisory { "advisory" } else { "inject" }
    }

    pub fn of(manifest: &Manifest) -> Result<Self, String> {
        match manifest.json["policy"]["defaultMode"].as_str() {
            Some("advisory") => Ok(Self::Advisory),
            Some("inject") => Ok(Self::Inject),
            _ => {
                Err(format!("`policy.defaultMode` in `{MANIFEST}` must be `advisory` or `inject`"))
            }
        }
    }
}

/// The EDC files below one root. Each error is a whole clause that names the file.
pub struct Docs {
    /// Canonical.
    pub root: PathBuf,
    /// The view that decides what may be read, if what is read is going to a model.
    view: Option<View>,
}

/// The docs may be read although git ignores them, as the `edc` framework may.
static OWN_FILES: LazyLock<Vec<String>> = LazyLock::new(|| {
    vec![format!("**/{FOLDER}"), format!("**/{FOLDER}/**"), format!("**/{IGNORE_FILE}")]
});

impl Docs {
    /// The docs at a canonical folder, as the user may read them.
    pub fn at(root: PathBuf) -> Self {
        Self { root, view: None }
    }

    /// The same docs, without what `view` hides.
    pub fn seen_through(self, view: View) -> Self {
        Self { view: Some(view), ..self }
    }

    /// Why the view hides a path that starts at the docs' root, if it does.
    pub fn hides(&self, path: &str) -> Option<Absent> {
        let view = self.view.as_ref()?;
        view.hides(&view.display_path(&self.root.join(path))?)
    }

    /// The nearest at or above a canonical folder. A linked worktree never borrows the docs of
    /// the checkout around it, whose paths are not its own.
    pub fn nearest(start: &Path) -> Option<Self> {
        let folders = start.ancestors().take_while(|folder| !is_too_wide(folder));
        let mut candidates = folders.map(|folder| Self::at(folder.into()));
        candidates.find(|docs| docs.exist() || is_linked_worktree(&docs.root))
    }

    pub fn exist(&self) -> bool {
        self.root.join(FOLDER).symlink_metadata().is_ok()
    }

    pub fn manifest(&self) -> Result<Manifest, String> {
        Manifest::parse(&self.read_inside(FOLDER, MANIFEST)?)
    }

    pub fn index(&self) -> Result<String, String> {
        self.read_inside(FOLDER, INDEX)
    }

    /// Its path and its text.
    pub fn module_doc<'a>(&self, module: &'a Module) -> Result<(&'a str, String), String> {
        let read = |path: &'a String| Ok((path.as_str(), self.read_inside(MODULES, path)?));
        let doc = module.doc.as_ref().map_err(String::clone).and_then(read);
        doc.map_err(|problem| format!("module `{}` has no doc: {problem}", module.name))
    }

    /// The short orientation that an agent starts from.
    pub fn entry_file(&self) -> Result<&'static str, String> {
        let is_there = |name: &&str| proagent_edc::check_inside(&self.root, "", name).is_ok();
        let entry = ENTRY_FILES.into_iter().find(is_there);
        entry.ok_or_else(|| "there is neither `AGENTS.md` nor `EDC_AGENTS.md`".into())
    }

    pub fn ignore_patterns(&self) -> Result<Vec<String>, String> {
        if !self.root.join(IGNORE_FILE).exists() {
            return Ok(Vec::new());
        }
        Ok(proagent_edc::ignore_patterns(&self.read_inside("", IGNORE_FILE)?))
    }

    pub fn head(&self) -> Option<String> {
        Some(repository::head(&self.repository()?).ok()??.to_string())
    }

    fn repository(&self) -> Option<gix::Repository> {
        let top = self.root.ancestors().find(|folder| folder.join(".git").exists())?;
        repository::open(top).ok()
    }

    fn read_inside(&self, folder: &str, path: &str) -> Result<String, String> {
        proagent_edc::check_inside(&self.root, folder, path)?;
        let real = self.root.join(path);
        let bytes = match &self.view {
            Some(view) => read_visible(view, &real),
            None => storage::read_regular(&real, MAX_FILE_BYTES),
        };
        decode(bytes.map_err(|error| format!("cannot read `{path}`: {error}"))?)
            .ok_or_else(|| format!("`{path}` is not text"))
    }
}

fn read_visible(view: &View, real: &Path) -> std::io::Result<Vec<u8>> {
    let hidden = || std::io::Error::other("it is hidden from frameworks and agents");
    let path = view.display_path(real).ok_or_else(hidden)?;
    let found = view.find_with(&path, IgnoreOverride::Globs(&OWN_FILES)).map_err(|_| hidden())?;
    view.open(&found.path)?.map_err(|_| hidden())?.read(MAX_FILE_BYTES)
}

/// An index without sections is a placeholder, or the remains of a failed build.
pub fn check_index(index: &str) -> Result<(), String> {
    let has_sections = index.lines().any(|line| line.starts_with("##"));
    has_sections.then_some(()).ok_or_else(|| format!("`{INDEX}` has no `##` section"))
}
