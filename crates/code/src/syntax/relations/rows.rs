//! The lines that a scan has found in one file.

use std::collections::BTreeMap;

use proagent_base::facts::ReferenceKind;

use super::roles::base_names;
use super::{Link, Tie, excerpt};
use crate::search::FileKind;
use crate::syntax::Definition;
use crate::syntax::resolve::{File, Symbol};

/// The confidence of a resolved line, in hundredths.
pub(super) const SURE: u8 = 100;

/// The occurrence that stands for a line.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub offset: usize,
    pub role: ReferenceKind,
    pub tie: Tie,
    pub confidence: u8,
    /// Its position among the file's definitions.
    pub holder: Option<usize>,
}

pub(super) struct FileRows {
    pub file: File,
    pub kind: FileKind,
    /// By the line's number.
    pub rows: BTreeMap<u32, Row>,
}

impl Row {
    /// The line that starts the definition `symbol`.
    pub fn of_definition(symbol: &Symbol, role: ReferenceKind) -> Self {
        let offset = symbol.file.parsed.definitions[symbol.position].name.start as usize;
        Self { offset, role, tie: Tie::Resolved, confidence: SURE, holder: Some(symbol.position) }
    }
}

impl FileRows {
    /// The definitions whose heads were resolved to implement the subject.
    pub fn subtypes(&self) -> impl Iterator<Item = Symbol> {
        let file = &self.file;
        // What holds an anonymous class is no subtype for that.
        let of_anonymous_classes = base_names(file, |detail| {
            file.definition_named_at(detail.name.start).is_some_and(|it| it.is_callable())
        });
        let heads = self.rows.values().filter(move |it| {
            it.role == ReferenceKind::Implementation
                && it.tie == Tie::Resolved
                && !of_anonymous_classes.contains(&(it.offset as u32))
        });
        heads.filter_map(|it| Some(self.file.symbol(it.holder?)))
    }

    pub fn take_overrides_for_definitions(&mut self) {
        for row in self.rows.values_mut().filter(|it| it.role == ReferenceKind::Implementation) {
            let holder = row.holder.map(|it| &self.file.parsed.definitions[it]);
            if let Some(own) =
                holder.filter(|it| it.name.start as usize == row.offset && it.kind.defines_name())
            {
                row.role = if own.is_declaration {
                    ReferenceKind::Declaration
                } else {
                    ReferenceKind::Definition
                };
            }
        }
    }

    /// Where the file stands in the list: the lower, the earlier.
    pub fn place(&self) -> (bool, u8) {
        let defines = |it: &Row| it.role <= ReferenceKind::Declaration && it.confidence == SURE;
        (!(self.kind.order() == 0 && self.rows.values().any(defines)), self.kind.order())
    }

    pub fn is_test(&self, row: &Row) -> bool {
        self.kind == FileKind::Test || row.holder.is_some_and(|it| self.file.is_in_test(it))
    }

    pub fn links<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Vec<Link> {
        let file = &self.file;
        let lines = file.lines();
        let link = |row: &Row| {
            let is_test = self.is_test(row);
            Link {
                path: file.path.clone(),
                line: lines.number_at(row.offset),
                text: excerpt(&file.text, row.offset, &lines).into(),
                role: row.role,
                holder: row.holder.map(|it| Definition { is_test, ..file.definition(it, &lines) }),
                is_test,
                tie: row.tie,
                confidence: f64::from(row.confidence) / 100.0,
            }
        };
        rows.map(link).collect()
    }
}
