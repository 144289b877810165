//! The edits of one command, which are saved together or not at all.

use std::fs;

use proagent_base::error::{Error, Result};
use serde::Serialize;

use super::{File, RECODED, SettingsPath};
use crate::frontend::agents::NAME;
use crate::project::stored;

/// One edit, as the user is told of it.
#[derive(Serialize)]
pub struct Change {
    pub file: String,
    pub change: String,
}

#[derive(Default)]
pub struct Edits(Vec<File>);

impl Edits {
    /// Applies `change` to a file, on top of earlier edits. A broken file is an error if it
    /// `is_needed` or mentions us. Otherwise it is not our concern.
    pub fn edit(
        &mut self,
        location: SettingsPath,
        is_needed: bool,
        change: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<()> {
        if let Some(file) = self.0.iter_mut().find(|file| file.location == location) {
            return change(file);
        }
        match File::open(location.clone()).and_then(|mut file| change(&mut file).map(|()| file)) {
            Ok(file) => self.0.push(file),
            Err(error) if is_needed || location.mentions_us() => return Err(error),
            Err(_) => {}
        }
        Ok(())
    }

    fn changed(&self) -> impl Iterator<Item = &File> {
        self.0.iter().filter(|file| file.changes.iter().any(|change| change != RECODED))
    }

    pub fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for file in self.changed() {
            let listed =
                |change: &String| Change { file: file.location.shown(), change: change.clone() };
            changes.extend(file.changes.iter().map(listed));
        }
        changes
    }

    /// The names of the files that register us, whether or not this command changed them.
    pub fn holding_our_entries(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|file| file.text.contains(NAME)).map(|file| file.location.name)
    }

    /// Writes the files that were edited, and removes those left blank.
    pub fn save(&self) -> Result<()> {
        let is_blank =
            |file: &&File| file.text.trim().is_empty() && !file.location.path().is_symlink();
        let (blank, kept): (Vec<&File>, Vec<&File>) = self.changed().partition(is_blank);
        for folder in kept.iter().filter_map(|file| file.path.parent()) {
            fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, &error))?;
        }
        stored::replace_all(kept.iter().map(|file| file.to_replacement()).collect())?;
        for File { path, location, .. } in blank {
            fs::remove_file(path).map_err(|error| Error::io("remove", path, &error))?;
            for folder in
                location.path().ancestors().skip(1).take(location.name.matches('/').count())
            {
                // This fails, as it should, if the folder holds anything else or is a link.
                fs::remove_dir(folder).ok();
            }
        }
        Ok(())
    }
}
