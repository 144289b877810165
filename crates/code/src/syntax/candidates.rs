//! The files in which a word stands. The index proposes them, and their text decides.

use proagent_view::Scopes;
use rayon::prelude::*;

use super::name::Name;
use crate::search::{Damaged, FileKind, Holder};
use crate::word_bounds::occurrences;
use crate::{Clock, Snapshot};

/// A file that does hold the word.
pub(super) struct Found {
    pub holder: Holder,
    pub bytes: usize,
    pub lines: u32,
    /// Whether it has the very qualifier, where the index knows only of its words.
    names_qualifier: bool,
}

impl Found {
    /// Whether it is a test that never names the qualifier.
    pub fn is_unrelated_test(&self) -> bool {
        self.holder.kind == FileKind::Test && !self.names_qualifier
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sought<'a> {
    pub word: &'a str,
    pub qualifier: Option<&'a str>,
}

impl<'a> From<&'a Name> for Sought<'a> {
    fn from(name: &'a Name) -> Self {
        Self { word: &name.bare, qualifier: name.qualifier() }
    }
}

/// The wanted files in which the word stands at some offset that `counts`, the likeliest to matter first.
pub(super) fn files_with(
    snapshot: &Snapshot,
    Sought { word, qualifier }: Sought,
    scopes: &Scopes,
    is_wanted: impl Fn(&Holder) -> bool,
    counts: impl Fn(&str, usize) -> bool + Sync,
    clock: &dyn Clock,
) -> Result<Vec<Found>, Damaged> {
    let check = |holder: Holder| {
        if clock.is_up() {
            return None;
        }
        let (_, text) = snapshot.source(&holder.path)?;
        let mut lines = 0;
        let mut end_of_line = 0;
        for at in occurrences(&text, word) {
            if at >= end_of_line && (holder.seems_to_define || counts(&text, at)) {
                lines += 1;
                end_of_line = text[at..].find('\n').map_or(text.len(), |end| at + end);
            }
        }
        let names_qualifier = holder.has_qualifier
            && qualifier.is_none_or(|it| occurrences(&text, it).next().is_some());
        (lines > 0).then_some(Found { holder, bytes: text.len(), lines, names_qualifier })
    };
    let mut holders = snapshot.search.holders(word, qualifier, scopes)?;
    holders.retain(is_wanted);
    holders.sort_by_key(|it| (!it.has_qualifier, it.kind.order(), !it.seems_to_define));
    Ok(holders.into_par_iter().filter_map(check).collect())
}

/// Takes files from the start of `rest` until they come to `bytes`.
pub(super) fn take_batch<'a>(rest: &mut &'a [Found], bytes: usize) -> &'a [Found] {
    let mut total = 0;
    let has_room = |file: &&Found| {
        total += file.bytes;
        total - file.bytes < bytes
    };
    let (batch, after) = rest.split_at(rest.iter().take_while(has_room).count());
    *rest = after;
    batch
}

pub(super) fn paths_of(files: &[Found]) -> Vec<&str> {
    files.iter().map(|it| it.holder.path.as_str()).collect()
}
