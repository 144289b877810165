//! Edits agents' own files, keeping every byte that is not ours.

mod edits;
pub mod json;
pub mod markdown;
pub mod script;
pub mod toml;

use std::path::{Path, PathBuf};

pub use edits::{Change, Edits};
use encoding_rs::UTF_8;
use proagent_base::error::{Error, Result};
use proagent_base::storage::{MIB, canonical_or_planned, read_regular};
use proagent_base::text::one_line;
use proagent_view::is_in_secret_folder;

use super::NAME;
use crate::project::stored::{self, Form, Replacement, Saved};

/// The change that is listed for a file in UTF-16, which no agent reads.
const RECODED: &str = "saved it as UTF-8";

/// The largest file that is read at all.
const MAX_BYTES: u64 = 16 * MIB;

/// The largest JSON or TOML file that is edited. Its syntax tree takes a hundred times the memory.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// The same for the user's own files. Claude Code keeps a record of every project in one.
const MAX_USER_BYTES: usize = 8 << 20;

/// The most hooks of one event, or tables, that are removed from a file. Each removal takes time
/// for the whole file, and we write only one.
const MAX_OWN_ENTRIES: usize = 100;

/// Where one of an agent's files is.
#[derive(Clone, Default, PartialEq)]
pub struct SettingsPath {
    pub folder: PathBuf,
    /// The path from `folder`.
    pub name: &'static str,
    /// Whether `folder` is a project's root, and not one of the user's own.
    pub is_in_project: bool,
}

impl SettingsPath {
    pub fn in_project(root: &Path, name: &'static str) -> Self {
        Self { folder: root.into(), name, is_in_project: true }
    }

    pub fn of_user(folder: PathBuf, name: &'static str) -> Self {
        Self { folder, name, is_in_project: false }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(self.name)
    }

    /// Whether the file holds our name anywhere, even if some of it does not decode.
    pub fn mentions_us(&self) -> bool {
        read_regular(&self.path(), MAX_BYTES).is_ok_and(|it| UTF_8.decode(&it).0.contains(NAME))
    }

    pub(super) fn shown(&self) -> String {
        if self.is_in_project { self.name.into() } else { self.path().display().to_string() }
    }
}

/// One of an agent's files, with the edits that are not saved yet.
pub struct File {
    location: SettingsPath,
    /// Where `location` leads.
    path: PathBuf,
    /// Without a byte order mark, and with LF if every line had CRLF. Empty for a missing file.
    text: String,
    form: Form,
    /// What to tell the user of the edits.
    changes: Vec<String>,
}

impl File {
    pub(super) fn open(location: SettingsPath) -> Result<Self> {
        let path = canonical_or_planned(&location.path());
        // A link that came with a clone must not make us write to the user's own files.
        let leaves_project =
            !path.starts_with(&location.folder) || path.parent().is_some_and(is_in_secret_folder);
        if path.is_symlink() || location.is_in_project && leaves_project {
            let name = location.shown();
            let message = format!("`{name}` is a link that leads nowhere, or out of the project");
            return Err(
                Error::stored_file(message).with_hint("replace the link, or edit its file by hand")
            );
        }
        let Saved { text, form } = stored::read(&path)?.unwrap_or_default();
        let changes = if form.is_utf16 { vec![RECODED.into()] } else { Vec::new() };
        Ok(Self { location, path, text, form, changes })
    }

    /// Sets the new text. [`Edits::save`] removes a file that is left blank.
    fn replace(&mut self, text: String, change: &str) {
        self.text = text;
        self.changes.push(change.into());
    }

    fn damaged(&self, place: (usize, usize), problem: &str) -> Error {
        stored::damaged(Path::new(&self.location.shown()), place, problem)
    }

    fn misshapen(&self, key: &str, shape: &str) -> Error {
        Error::stored_file(format!("cannot edit `{}`: {key} is not {shape}", self.location.shown()))
            .with_hint("correct the file; proagent has not changed it")
    }

    fn over_limit(&self, limit: usize, things: &str) -> Error {
        Error::stored_file(format!(
            "cannot edit `{}`: it has over {limit} {things}",
            self.location.shown()
        ))
        .with_hint("shorten the file, or edit it by hand; proagent has not changed it")
    }

    /// Refuses a file that is too large to parse.
    fn check_size(&self) -> Result<()> {
        let limit = if self.location.is_in_project { MAX_PARSED_BYTES } else { MAX_USER_BYTES };
        if self.text.len() > limit {
            return Err(self.over_limit(limit, "bytes"));
        }
        Ok(())
    }

    fn to_replacement(&self) -> Replacement {
        Replacement { path: self.path.clone(), text: self.form.apply(&self.text) }
    }
}

fn server_in_words(name: &str) -> String {
    let own = if name == NAME { String::new() } else { format!(" `{}`", one_line(name, 100)) };
    format!("the MCP server{own}")
}

fn added_or_removed(is_wanted: bool, what: &str) -> String {
    format!("{} {what}", if is_wanted { "added" } else { "removed" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::agents::Agent;

    fn file(text: String) -> File {
        let location = SettingsPath::in_project(Path::new(""), "settings");
        File { location, path: PathBuf::new(), text, form: Form::default(), changes: Vec::new() }
    }

    fn set_hook(file: &mut File, is_wanted: bool) -> Result<()> {
        json::set_hooks(file, &[json::HookEntry::grouped("PreToolUse", None, "a")], is_wanted, "it")
    }

    #[test]
    fn a_flood_of_our_hooks_is_refused() {
        let with_hooks = |count| {
            let hooks = vec![r#"{"command": "proagent hook claude"}"#; count].join(",");
            file(format!(r#"{{"hooks": {{"PreToolUse": [{{"hooks": [{hooks}]}}]}}}}"#))
        };
        let mut few = with_hooks(MAX_OWN_ENTRIES);
        set_hook(&mut few, false).unwrap();
        assert_eq!(few.text, "");
        let error = set_hook(&mut with_hooks(25_000), false).unwrap_err();
        assert!(error.to_string().ends_with("over 100 proagent hooks"), "{error}");
    }

    #[test]
    fn a_flood_of_our_tables_is_refused() {
        let with_tables = |count| {
            file((0..count).map(|it| format!("[mcp_servers.proagent.t{it}]\n[u{it}]\n")).collect())
        };
        let mut few = with_tables(2);
        toml::set_server(&mut few, NAME, None).unwrap();
        assert_eq!(few.text, "[u0]\n[u1]\n");
        let error = toml::set_server(&mut with_tables(20_000), NAME, None).unwrap_err();
        assert!(error.to_string().ends_with("over 100 proagent tables"), "{error}");
    }

    #[test]
    fn deep_nesting_is_refused() {
        let deep = "[".repeat(100_000);
        assert!(json::set_server(&mut file(format!("{{\"a\": {deep}")), "a", NAME, None).is_err());
        assert!(toml::set_server(&mut file(format!("a = {deep}")), NAME, Some(&["mcp"])).is_err());
    }

    #[test]
    fn nothing_is_added_to_a_vast_container() {
        for filler in ["/**/", "\n"] {
            let filler = filler.repeat(200_000);
            let texts = [
                format!("{{{filler}}}"),
                format!(r#"{{"hooks": {{"PreToolUse": [{filler}]}}}}"#),
                format!("/**/{filler}"),
            ];
            for text in texts {
                let error = set_hook(&mut file(text), true).unwrap_err();
                assert!(error.to_string().ends_with("in one container"), "{error}");
            }
        }
    }

    #[test]
    fn a_long_list_that_is_not_ours_is_no_obstacle() {
        let mut file = file(format!(r#"{{"allow": [{}]}}"#, "1, ".repeat(10_000)));
        set_hook(&mut file, true).unwrap();
    }

    #[test]
    fn only_instructions_may_be_vast() {
        let vast = || file(" ".repeat(MAX_PARSED_BYTES + 1));
        assert!(json::set_server(&mut vast(), "a", NAME, None).is_err());
        assert!(toml::set_server(&mut vast(), NAME, Some(&["mcp"])).is_err());
        assert!(markdown::set_block(&mut vast(), Agent::Codex, Some("a".into())).is_ok());
    }
}
