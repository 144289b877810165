//! Asks the host what some lines do with a name.

use std::collections::HashMap;

use proagent_sdk::{Quote, Result, Role};

use crate::draft::Draft;

/// More lines than a few files have of any name.
const MAX_LINES: u32 = 20_000;

#[derive(Default)]
pub struct Roles(HashMap<String, HashMap<u32, Role>>);

impl Roles {
    /// The roles of `name` in the files of `places`. The host parses each, so give only a few.
    pub fn find<'a>(
        draft: &Draft,
        name: &str,
        places: impl IntoIterator<Item = &'a Quote>,
    ) -> Result<Self> {
        let mut paths = Vec::from_iter(places.into_iter().map(|place| place.path.clone()));
        paths.dedup();
        let mut roles = Self::default();
        if !paths.is_empty() {
            let with_mentions = true;
            for it in draft.project.references(name, &paths, MAX_LINES, with_mentions)?.references {
                roles.0.entry(it.path).or_default().insert(it.line, it.role);
            }
        }
        Ok(roles)
    }

    /// None where the name is only part of a longer one, or the host could not tell.
    pub fn of(&self, place: &Quote) -> Option<Role> {
        self.0.get(&place.path)?.get(place.lines.start()).copied()
    }
}
