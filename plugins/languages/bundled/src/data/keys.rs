//! Collects the keys that a reader of any format comes across, and makes definitions of them.

use std::collections::HashSet;

use proagent_language::{Definition, Kind, Parsed, Span};

use super::scalars::without_quotes;
use crate::common::{is_name_byte, split_last};

/// The most keys and items, and the most strings, that are kept of one file. A file with more is a
/// lock file or a dump, and the rest of it is reported as not parsed.
const MAX_ENTRIES: usize = 20_000;
const MAX_STRINGS: usize = 100_000;

/// The longest value that can give an item its name.
const MAX_TITLE_BYTES: usize = 120;

/// What has been read of a file. A reader opens an entry, reads what is in it, and closes it.
pub struct Keys<'a> {
    pub text: &'a str,
    parsed: Parsed,
    /// Each comes before those inside it.
    entries: Vec<Entry>,
    /// The entries that are open, the innermost last. One that is not kept is `None`.
    open: Vec<Option<usize>>,
    /// Where the last key or value ended. An entry ends there, before any comments that follow.
    end: usize,
    /// From where on nothing is kept.
    cut: Option<usize>,
}

struct Entry {
    role: Role,
    whole: Span,
    children: Vec<usize>,
    /// Its value without quotes, if that is a single one.
    value: Option<Span>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// `written` is all of the key, with its quotes.
    Key { written: Span, owner: Option<Span>, name: Span },
    /// An item of a list.
    Item,
    /// One of the documents in a YAML file.
    Document,
}

impl<'a> Keys<'a> {
    pub fn new(text: &'a str) -> Self {
        let parsed = Parsed::default();
        Self { text, parsed, entries: Vec::new(), open: Vec::new(), end: 0, cut: None }
    }

    pub fn open(&mut self, role: Role, start: usize) {
        if self.entries.len() == MAX_ENTRIES {
            self.cut.get_or_insert(start);
        }
        if self.cut.is_some() {
            return self.open.push(None);
        }
        let position = self.entries.len();
        if let Some(parent) = self.innermost() {
            parent.children.push(position);
        }
        let whole = Span::new(start, start);
        self.entries.push(Entry { role, whole, children: Vec::new(), value: None });
        self.open.push(Some(position));
    }

    /// Opens a key that is written in one piece.
    pub fn open_key(&mut self, written: Span) {
        let name = without_quotes(written, self.text);
        self.open(Role::Key { written, owner: None, name }, written.start);
        // The words in a key such as `node_modules/left-pad` are no uses of a name.
        if !name.of(self.text).bytes().all(is_name_byte) {
            self.string(written);
        }
        self.extend_to(written.end);
    }

    pub fn close(&mut self) {
        let Some(position) = self.open.pop().flatten() else { return };
        let entry = &mut self.entries[position];
        entry.whole = Span::new(entry.whole.start, self.end);
        // An item without keys defines nothing, and so does not count towards the limit.
        if !matches!(entry.role, Role::Key { .. }) && entry.children.is_empty() {
            self.entries.pop();
            if let Some(parent) = self.innermost() {
                parent.children.pop();
            }
        }
    }

    /// Makes the open entries reach at least this far.
    pub fn extend_to(&mut self, end: usize) {
        self.end = self.end.max(end);
    }

    /// Gives the innermost open entry a value that is no list and no map.
    pub fn value(&mut self, written: Span) {
        let value = without_quotes(written, self.text);
        if let Some(entry) = self.innermost() {
            entry.value = Some(value);
        }
        self.extend_to(written.end);
    }

    pub fn string(&mut self, span: Span) {
        if self.parsed.strings.len() == MAX_STRINGS {
            self.cut.get_or_insert(span.start);
        }
        if self.cut.is_none() {
            self.parsed.strings.push(span);
        }
    }

    pub fn comment(&mut self, span: Span) {
        if self.cut.is_none() {
            self.parsed.comments.push(span);
        }
    }

    pub fn error(&mut self, span: Span) {
        if self.cut.is_none() {
            self.parsed.errors.push(span);
        }
    }

    pub fn finish(mut self) -> Parsed {
        while !self.open.is_empty() {
            self.close();
        }
        let documents = self.entries.iter().filter(|it| it.role == Role::Document).count();
        let definitions = self.entries.iter().filter_map(|entry| match entry.role {
            Role::Key { written, owner, name } => self.key(entry, written, owner, name),
            Role::Item => self.item(entry),
            Role::Document if documents > 1 => self.resource(entry).or_else(|| self.item(entry)),
            Role::Document => None,
        });
        self.parsed.definitions = definitions.collect();
        // The key that names an item is that item's signature, so an outline would show it twice.
        let tables = self.parsed.definitions.iter().filter(|it| it.kind == Kind::Table);
        let titles: HashSet<Span> = tables.map(|it| it.signature).collect();
        self.parsed.definitions.retain(|it| it.kind != Kind::Field || !titles.contains(&it.whole));
        self.parsed.errors.extend(self.cut.map(|start| Span::new(start, self.text.len())));
        self.parsed.tidy(self.text);
        self.parsed
    }

    fn innermost(&mut self) -> Option<&mut Entry> {
        self.entries.get_mut((*self.open.last()?)?)
    }

    fn key(
        &self,
        entry: &Entry,
        written: Span,
        mut owner: Option<Span>,
        mut name: Span,
    ) -> Option<Definition> {
        // YAML's `<<` merges another map in, and a template's key is not known yet.
        if name.of(self.text) == "<<" || name.of(self.text).contains("{{") {
            return None;
        }
        // `a.b` means the same as `b` inside `a`. A key with spaces in it is a sentence.
        if let (Some(front), last) = split_last(name, '.', self.text)
            && !front.of(self.text).trim_matches('.').is_empty()
            && !last.is_empty()
            && !name.of(self.text).contains(' ')
        {
            (owner, name) = (Some(owner.unwrap_or(front).through(front)), last);
        }
        let (kind, signature) = if entry.children.is_empty() {
            (Kind::Field, entry.whole.first_line(self.text))
        } else {
            (Kind::Table, written)
        };
        Some(Definition { owner, ..Definition::new(kind, name, entry.whole, signature) })
    }

    /// An item is named for its `name` or its `id`. Without either it is no definition, and its keys
    /// belong to the list.
    fn item(&self, item: &Entry) -> Option<Definition> {
        let (key, name) = self.title(item, "name").or_else(|| self.title(item, "id"))?;
        Some(Definition::new(Kind::Table, name, item.whole, key))
    }

    /// A Kubernetes resource is named as `Deployment.web`, or else for its kind alone.
    fn resource(&self, document: &Entry) -> Option<Definition> {
        let (kind_key, kind) = self.title(document, "kind")?;
        let mut definition = Definition::new(Kind::Table, kind, document.whole, kind_key);
        let metadata = self.child(document, "metadata");
        if let Some((name_key, name)) = metadata.and_then(|it| self.title(it, "name")) {
            (definition.owner, definition.name) = (Some(kind), name);
            if kind_key.end < name_key.start && name_key.end - kind_key.start <= MAX_TITLE_BYTES {
                definition.signature = kind_key.through(name_key);
            }
        }
        Some(definition)
    }

    /// All of the key `name` in `parent`, and its value, if that is fit to be a name.
    fn title(&self, parent: &Entry, name: &str) -> Option<(Span, Span)> {
        let key = self.child(parent, name)?;
        let value = key.value?.of(self.text);
        let is_fit = (1..=MAX_TITLE_BYTES).contains(&value.len())
            && !value.contains('\n')
            && !value.starts_with("{{");
        is_fit.then_some((key.whole, key.value?))
    }

    fn child(&self, parent: &Entry, wanted: &str) -> Option<&Entry> {
        parent.children.iter().map(|&position| &self.entries[position]).find(
            |it| matches!(it.role, Role::Key { owner: None, name, .. } if name.of(self.text) == wanted),
        )
    }
}
