//! A setting as an environment variable or a file spells it, where a library binds that to a field
//! whatever its case and separators: `SHOP_MAIL_0_READONLY` or `shop.mail.read-only` to `readOnly`.

use proagent_sdk::{Purpose, Result};

use crate::draft::Draft;
use crate::name::folded;

const MAX_PASSAGES: u32 = 40;

/// The most ends of a name that are tried.
const MAX_TRIES: usize = 6;

/// The name of several words in the source that spells the longest end of `typed`.
pub fn field_behind(draft: &mut Draft, typed: &str) -> Result<Option<String>> {
    let separator = match typed {
        _ if typed.contains('.') => '.',
        _ if !typed.contains(char::is_lowercase) => '_',
        _ => return Ok(None),
    };
    let starts = typed.match_indices(separator).map(|(at, _)| at + 1);
    for start in starts.take(MAX_TRIES) {
        let wanted = folded(&typed[start..]).replace('.', "");
        let hits = draft.project.passages(&wanted, &draft.query.scopes, MAX_PASSAGES)?;
        let purposes =
            draft.project.purposes(&Vec::from_iter(hits.iter().map(|it| it.path.clone())))?;
        for (hit, _) in hits.iter().zip(purposes).filter(|it| it.1 == Purpose::Source) {
            let Some(source) = draft.source(&hit.path) else { continue };
            let mut words =
                source.cut(&hit.lines).split(|c: char| !c.is_alphanumeric() && c != '_');
            let has_parts = |word: &str| {
                word.starts_with(char::is_lowercase)
                    && word.contains(|c: char| c == '_' || c.is_uppercase())
            };
            if let Some(word) = words.find(|word| has_parts(word) && folded(word) == wanted) {
                return Ok(Some(word.into()));
            }
        }
    }
    Ok(None)
}
