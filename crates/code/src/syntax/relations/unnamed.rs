//! Adds the lines that mean a definition and have none of its names.

use proagent_base::facts::ReferenceKind;
use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::Tie;
use super::links::{Scan, Wish};
use super::rows::{FileRows, Row};
use super::subject::Subject;
use crate::search::{Damaged, FileKind};
use crate::syntax::modules::Ecosystem;
use crate::syntax::resolve::Symbol;

impl Scan<'_, '_> {
    /// A component is defined by its whole file, for which the first line stands.
    pub fn add_components(&mut self) {
        let Self { subject, wish, .. } = *self;
        for symbol in subject.symbols.iter().filter(|it| it.is_component()) {
            let file = &symbol.file;
            if wish.scopes.contains(&file.path) {
                let row = Row::of_definition(symbol, ReferenceKind::Definition);
                self.add(file, FileKind::of(&file.path, &file.text), 1, row);
            }
        }
    }

    /// A constructor runs where its type is called, or a subtype that has none of its own, and at `super(…)`
    /// or `this(…)`.
    pub fn add_calls_of_types(&mut self) -> Result<(), Damaged> {
        let Self { relations, subject, wish, .. } = *self;
        // A bare `__init__` would stand for every class.
        if subject.is_bare && subject.symbols.len() > 1 {
            return Ok(());
        }
        let Some(own) = subject.symbols.iter().find_map(|it| relations.constructed_by(it)) else {
            return Ok(());
        };
        let heirs = relations.subtypes(&Subject::of(&own), &Scopes::default())?;
        self.unanalysed
            .extend(heirs.unanalysed.into_iter().filter(|(path, _)| wish.scopes.contains(path)));
        for heir in std::iter::once(own).chain(heirs.symbols) {
            if relations.resolver.constructors(&heir).iter().any(|it| subject.has(it)) {
                self.add_calls_of(&heir)?;
            }
            let file = &heir.file;
            let keywords: &[&str] = match Ecosystem::of(&file.path) {
                Some(Ecosystem::JavaScript) => &["super"],
                _ if file.language.as_deref() == Some("java") => &["super", "this"],
                _ => &[],
            };
            for keyword in keywords.iter().filter(|_| wish.scopes.contains(&file.path)) {
                self.sort_file(file, FileKind::of(&file.path, &file.text), true, keyword)?;
            }
        }
        Ok(())
    }

    fn add_calls_of(&mut self, called: &Symbol) -> Result<(), Damaged> {
        let of_type = Subject::of(called);
        let wish = Wish { roles: &[ReferenceKind::Call], ..*self.wish };
        let mut scan = Scan::new(self.relations, &of_type, &wish);
        scan.parsed_bytes = self.parsed_bytes;
        scan.look_for(called.name())?;
        self.parsed_bytes = scan.parsed_bytes;
        self.unanalysed.extend(scan.unanalysed);
        for FileRows { file, kind, rows } in scan.files {
            for (line, row) in rows {
                // Where the two share a name, the line was judged already.
                let word = &self.subject.word;
                let is_new = called.name() != word || !file.text[row.offset..].starts_with(word);
                if is_new && row.role == ReferenceKind::Call && row.tie != Tie::Other {
                    self.add(&file, kind, line, row);
                }
            }
        }
        Ok(())
    }

    /// Adds the subtypes that do not name the subject. Those at a remove may be thousands, so they are
    /// sought only where no uses are.
    pub fn add_unnamed_subtypes(&mut self) -> Result<(), Damaged> {
        let Self { relations, subject, wish, .. } = *self;
        if !wish.roles.contains(&ReferenceKind::Implementation) {
            return Ok(());
        }
        let found = if wish.roles.contains(&ReferenceKind::Use) {
            relations.implicit_subtypes(subject, wish.scopes)?
        } else {
            relations.subtypes(subject, wish.scopes)?
        };
        self.unanalysed.extend(found.unanalysed);
        let named = self.files.iter().flat_map(FileRows::subtypes);
        let named = FxHashSet::from_iter(named);
        for of_file in found.symbols.chunk_by(|a, b| a.file == b.file) {
            let file = &of_file[0].file;
            let (lines, kind) = (file.lines(), FileKind::of(&file.path, &file.text));
            for symbol in of_file.iter().filter(|it| !named.contains(it)) {
                let row = Row::of_definition(symbol, ReferenceKind::Implementation);
                self.add(file, kind, lines.number_at(row.offset), row);
            }
        }
        Ok(())
    }
}
