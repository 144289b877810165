//! Edits agents' own files, keeping every byte that is not ours.

pub mod json;
pub mod markdown;
pub mod toml;

use std::fs;
use std::path::{Path, PathBuf};

use super::{Change, NAME};
use crate::engine::view::is_in_secret_folder;
use crate::error::{Error, Result};
use crate::project::stored::{self, Replacement};
use crate::storage::canonical_or_planned;

const BOM: &str = "\u{feff}";

/// The change that is listed for a file in another encoding, which no agent reads.
const RECODED: &str = "saved it as UTF-8";

/// The largest JSON or TOML file that is edited. Its syntax tree takes a hundred times the memory.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// The most hooks of one event, or tables, that are removed from a file. Each removal takes time
/// for the whole file, and we write only one.
const MAX_OWN_ENTRIES: usize = 100;

/// One of an agent's files, with the edits that are not saved yet.
pub struct File {
    /// The path from the project's root.
    name: &'static str,
    /// Where `name` leads.
    path: PathBuf,
    /// Without a byte order mark, and with LF if every line had CRLF. Empty for a missing file.
    text: String,
    has_bom: bool,
    has_crlf: bool,
    /// What to tell the user of the edits.
    changes: Vec<String>,
}

impl File {
    pub fn open(root: &Path, name: &'static str) -> Result<Self> {
        let path = canonical_or_planned(&root.join(name));
        // A link that came with a clone must not make us write to the user's own files.
        if !path.starts_with(root)
            || path.is_symlink()
            || path.parent().is_some_and(is_in_secret_folder)
        {
            let message = format!("`{name}` is a link that leads nowhere, or out of the project");
            return Err(
                Error::stored_file(message).with_hint("replace the link, or edit its file by hand")
            );
        }
        let text = stored::read(&path)?.unwrap_or_default();
        let bytes = fs::read(&path).unwrap_or_default();
        let has_crlf =
            text.contains('\n') && text.matches("\r\n").count() == text.matches('\n').count();
        let is_utf8 = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(&bytes) == text.as_bytes();
        Ok(Self {
            name,
            path,
            text: if has_crlf { text.replace("\r\n", "\n") } else { text },
            has_bom: bytes.starts_with(BOM.as_bytes()),
            has_crlf,
            changes: if is_utf8 { Vec::new() } else { vec![RECODED.into()] },
        })
    }

    /// Sets the new text. [`save`] removes a file that is left blank.
    fn replace(&mut self, text: String, change: &str) {
        self.text = text;
        self.changes.push(change.into());
    }

    fn damaged(&self, place: (usize, usize), problem: &str) -> Error {
        stored::damaged(Path::new(self.name), place, problem)
    }

    fn misshapen(&self, key: &str, shape: &str) -> Error {
        Error::stored_file(format!("cannot edit `{}`: {key} is not {shape}", self.name))
            .with_hint("correct the file; proagent has not changed it")
    }

    fn over_limit(&self, limit: usize, things: &str) -> Error {
        Error::stored_file(format!("cannot edit `{}`: it has over {limit} {things}", self.name))
            .with_hint("shorten the file, or edit it by hand; proagent has not changed it")
    }

    /// Refuses a file that is too large to parse.
    fn check_size(&self) -> Result<()> {
        if self.text.len() > MAX_PARSED_BYTES {
            return Err(self.over_limit(MAX_PARSED_BYTES, "bytes"));
        }
        Ok(())
    }

    fn to_replacement(&self) -> Replacement {
        let text = if self.has_crlf { self.text.replace('\n', "\r\n") } else { self.text.clone() };
        Replacement {
            path: self.path.clone(),
            text: [if self.has_bom { BOM } else { "" }, &text].concat(),
        }
    }
}

/// Whether the file `name` holds our name anywhere.
pub fn mentions_us(root: &Path, name: &str) -> bool {
    stored::read(&root.join(name)).is_ok_and(|text| text.is_some_and(|text| text.contains(NAME)))
}

/// Writes the files that were edited, removes those left blank, and lists the changes.
pub fn save(root: &Path, mut files: Vec<File>) -> Result<Vec<Change>> {
    files.retain(|file| file.changes.iter().any(|change| change != RECODED));
    let is_blank = |file: &&File| file.text.trim().is_empty() && !root.join(file.name).is_symlink();
    let (blank, kept): (Vec<&File>, Vec<&File>) = files.iter().partition(is_blank);
    for folder in kept.iter().filter_map(|file| file.path.parent()) {
        fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
    }
    stored::replace_all(kept.iter().map(|file| file.to_replacement()).collect())?;
    for File { path, .. } in blank {
        fs::remove_file(path).map_err(|error| Error::io("remove", path, &error))?;
        if let Some(folder) = path.parent()
            && folder != root
        {
            // This fails, as it should, if the folder holds anything else.
            fs::remove_dir(folder).ok();
        }
    }
    let changes = |File { name, changes, .. }| {
        changes.into_iter().map(move |change| Change { file: name, change })
    };
    Ok(files.into_iter().flat_map(changes).collect())
}

fn added_or_removed(is_wanted: bool, what: &str) -> String {
    format!("{} {what}", if is_wanted { "added" } else { "removed" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontend::agents::Agent;

    fn file(text: String) -> File {
        let (path, changes) = Default::default();
        File { name: "settings", path, text, has_bom: false, has_crlf: false, changes }
    }

    #[test]
    fn a_flood_of_our_hooks_is_refused() {
        let with_hooks = |count| {
            let hooks = vec![r#"{"command": "proagent hook claude"}"#; count].join(",");
            file(format!(r#"{{"hooks": {{"PreToolUse": [{{"hooks": [{hooks}]}}]}}}}"#))
        };
        let mut few = with_hooks(MAX_OWN_ENTRIES);
        json::set_hooks(&mut few, None, "").unwrap();
        assert_eq!(few.text, "");
        let error = json::set_hooks(&mut with_hooks(25_000), None, "").unwrap_err();
        assert!(error.to_string().ends_with("over 100 proagent hooks"), "{error}");
    }

    #[test]
    fn a_flood_of_our_tables_is_refused() {
        let with_tables = |count| {
            file((0..count).map(|it| format!("[mcp_servers.proagent.t{it}]\n[u{it}]\n")).collect())
        };
        let mut few = with_tables(2);
        toml::set_server(&mut few, false).unwrap();
        assert_eq!(few.text, "[u0]\n[u1]\n");
        let error = toml::set_server(&mut with_tables(20_000), false).unwrap_err();
        assert!(error.to_string().ends_with("over 100 proagent tables"), "{error}");
    }

    #[test]
    fn deep_nesting_is_refused() {
        let deep = "[".repeat(100_000);
        assert!(json::set_server(&mut file(format!("{{\"a\": {deep}")), None).is_err());
        assert!(toml::set_server(&mut file(format!("a = {deep}")), true).is_err());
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
                let error = json::set_hooks(&mut file(text), Some("a"), "").unwrap_err();
                assert!(error.to_string().ends_with("in one container"), "{error}");
            }
        }
    }

    #[test]
    fn a_long_list_that_is_not_ours_is_no_obstacle() {
        let mut file = file(format!(r#"{{"allow": [{}]}}"#, "1, ".repeat(10_000)));
        json::set_hooks(&mut file, Some("a"), "").unwrap();
    }

    #[test]
    fn only_instructions_may_be_vast() {
        let vast = || file(" ".repeat(MAX_PARSED_BYTES + 1));
        assert!(json::set_server(&mut vast(), None).is_err());
        assert!(toml::set_server(&mut vast(), true).is_err());
        assert!(markdown::set_block(&mut vast(), Agent::Codex, Some("a".into())).is_ok());
    }
}
