//! `proagent.toml`: the frameworks and languages that a team shares. Edits keep its comments and layout.

use std::path::{Path, PathBuf};

use proagent_base::error::{Error, Result};
use proagent_base::text::unix_line_ends;
use serde::Serialize;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value, value};

use super::ServerFlags;
use super::config_reader::{self, Entries};
use super::entry::{Configured, Pin, Section};
use super::stored::{self, Form, Replacement};

pub const FILE_NAME: &str = "proagent.toml";

const NEW_FILE: &str = "# The context frameworks that this project uses. After a clone, run `proagent init`.\n\
                        version = 1\n";

const LONG_VALUE_BYTES: usize = 90;

/// The file's text and what it says, with the edits that are not saved yet.
pub struct Config {
    path: PathBuf,
    /// The text, with LF line ends. None until there is a file.
    text: Option<String>,
    form: Form,
    is_edited: bool,
    entries: Entries,
}

impl Config {
    pub fn load(root: &Path) -> Result<Self> {
        let path = root.join(FILE_NAME);
        let saved = stored::read_lossy(&path)?;
        let form = saved.as_ref().map(|saved| saved.form).unwrap_or_default();
        let text = saved.map(|saved| unix_line_ends(&saved.text).into_owned());
        let entries = config_reader::read(&path, text.as_deref().unwrap_or_default())?;
        // A stray byte does no harm in a comment, but would change what a value means.
        let mut all = entries.frameworks.iter().chain(&entries.languages);
        if all.any(Configured::has_replaced_character) {
            form.check_decoded(&path)?;
        }
        Ok(Self { path, text, form, is_edited: false, entries })
    }

    pub fn exists(&self) -> bool {
        self.text.is_some()
    }

    pub fn entries(&self, section: Section) -> &[Configured] {
        match section {
            Section::Framework => &self.entries.frameworks,
            Section::Language => &self.entries.languages,
        }
    }

    /// Adds an entry without settings.
    pub fn add(
        &mut self,
        section: Section,
        name: &str,
        spec: &str,
        pin: Option<&Pin>,
    ) -> Result<()> {
        self.edit(|document| {
            let mut table = Table::new();
            table.extend([("name", value(name)), ("spec", value(spec))]);
            if let Some(pin) = pin {
                write_pin(&mut table, pin);
            }
            if let Some(inline) = document.get_mut(section.key()).and_then(Item::as_array_mut) {
                inline.push(table.into_inline_table());
                return;
            }
            // A comment at the end of the file belongs to what is above it, not to the new entry.
            let trailing = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
            let prefix = if trailing.is_empty() { "\n".into() } else { trailing + "\n\n" };
            table.decor_mut().set_prefix(prefix);
            document.set_trailing("");
            let tables =
                document.entry(section.key()).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
            tables.as_array_of_tables_mut().expect("the reader allows nothing else").push(table);
        })
    }

    pub fn set_pin(&mut self, section: Section, index: usize, pin: &Pin) -> Result<()> {
        self.edit_entry(section, index, |table| write_pin(table, pin))
    }

    /// Sets the keys of a server's entry. One that has the right value stays as it was written.
    pub fn set_server(&mut self, index: usize, is_server: bool, new: &ServerFlags) -> Result<()> {
        let old = self.entries.frameworks[index].clone();
        let search = new.search.short_form().map_or_else(|| inline(&new.search), Value::from);
        let keys = [
            ("server", old.is_server == is_server, is_server.into()),
            ("args", old.flags.args == new.args, inline(&new.args)),
            ("env", old.flags.env == new.env, inline(&new.env)),
            ("tools", old.flags.tools == new.tools, inline(&new.tools)),
            ("search", old.flags.search == new.search, search),
        ];
        self.edit_entry(Section::Framework, index, |table| {
            for (key, _, value) in keys.into_iter().filter(|(_, is_same, _)| !is_same) {
                set_value(table, key, value);
            }
        })
    }

    pub fn set_spec(&mut self, section: Section, index: usize, spec: &str) -> Result<()> {
        self.edit_entry(section, index, |table| set_value(table, "spec", spec.into()))
    }

    fn edit_entry(
        &mut self,
        section: Section,
        index: usize,
        change: impl FnOnce(&mut dyn TableLike),
    ) -> Result<()> {
        self.edit(|document| {
            if let Some(table) = document[section.key()][index].as_table_like_mut() {
                change(table);
            }
        })
    }

    /// Removes an entry, with a comment directly above it. One set off by a blank line stays.
    pub fn remove(&mut self, section: Section, index: usize) -> Result<()> {
        self.edit(|document| {
            let Some(tables) = document[section.key()].as_array_of_tables_mut() else {
                if let Some(inline) = document[section.key()].as_array_mut() {
                    inline.remove(index);
                }
                return;
            };
            let above = |table: &Table| {
                table.decor().prefix().and_then(|it| it.as_str()).unwrap_or("\n").to_owned()
            };
            let removed = above(&tables.remove(index));
            let kept = removed.rfind("\n\n").map_or("", |end| &removed[..=end]);
            match tables.get_mut(index) {
                Some(next) => {
                    let prefix = kept.to_owned() + &above(next);
                    next.decor_mut().set_prefix(prefix);
                }
                None => document.set_trailing(
                    kept.to_owned() + document.trailing().as_str().unwrap_or_default(),
                ),
            }
        })
    }

    /// Applies `change` to the text, unless the result would be invalid.
    fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
        let text = self.text.as_deref().filter(|text| !text.trim().is_empty()).unwrap_or(NEW_FILE);
        let mut document: DocumentMut = text.parse().expect("the text was parsed when it was set");
        change(&mut document);
        let text = document.to_string();
        self.entries = config_reader::read(&self.path, &text)?;
        self.is_edited |= self.text.as_ref() != Some(&text);
        self.text = Some(text);
        Ok(())
    }

    /// What to write, if anything was edited.
    pub(super) fn pending(&self, root: &Path) -> Result<Option<Replacement>> {
        let Some(text) = self.text.as_ref().filter(|_| self.is_edited) else { return Ok(None) };
        self.form.check_decoded(&self.path)?;
        // A link is written through, unless it would make a clone write outside itself.
        let path = dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        if !path.starts_with(root) {
            let message =
                format!("`{}` is a link to a file outside the project", self.path.display());
            return Err(Error::stored_file(message).with_hint("replace the link with a copy"));
        }
        // Many readers of TOML refuse a byte order mark.
        Ok(Some(Replacement { path, text: self.form.with_line_ends(text) }))
    }
}

fn write_pin(table: &mut dyn TableLike, pin: &Pin) {
    match &pin.commit {
        Some(commit) => set_value(table, "commit", commit.into()),
        None => drop(table.remove("commit")),
    }
    set_value(table, "sha256", (&pin.sha256).into());
}

/// Keeps the comments beside the old value.
fn set_value(table: &mut dyn TableLike, key: &str, mut new: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => drop(table.insert(key, Item::Value(new))),
    }
}

/// The items of a long list get a line each, so that a change to one is easy to review.
fn inline(data: &impl Serialize) -> Value {
    let serialised = data.serialize(toml_edit::ser::ValueSerializer::new());
    let mut value = serialised.expect("flags come from TOML or from text");
    if value.to_string().len() > LONG_VALUE_BYTES
        && let Some(list) = value.as_array_mut()
    {
        list.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n    "));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    value
}
