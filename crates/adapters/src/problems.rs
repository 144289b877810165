//! Collects the problems of one file, and keeps the list short enough to read.

use std::fmt::{self, Display};
use std::io;

use proagent_base::text;

use super::Problem;

/// The most problems listed for one file, which is enough for everything that is wrong with `{}`.
pub const MAX_LISTED: usize = 30;

pub struct Problems<'a> {
    file: &'a str,
    listed: Vec<Problem>,
    unlisted: usize,
}

impl<'a> Problems<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, listed: Vec::new(), unlisted: 0 }
    }

    /// Adds a problem. `complaint` continues a sentence that begins with the field, or with the
    /// file if `field` is empty. A new code is listed even past the limit, so that none is missing.
    pub fn add(&mut self, field: &str, code: &'static str, complaint: impl Display) {
        let field = Some(field).filter(|field| !field.is_empty());
        let mut same_code = self.listed.iter().filter(|problem| problem.code == code);
        if self.listed.len() >= MAX_LISTED && same_code.clone().next().is_some() {
            self.unlisted += 1;
            return;
        }
        let message = match field {
            Some(field) => format!("`{field}` {complaint}"),
            None => format!("the file {complaint}"),
        };
        // One value can break several keywords of the schema, which all ask for the same change.
        if !same_code.any(|problem| problem.message == message) {
            let field = field.map(String::from);
            self.listed.push(Problem { file: self.file.into(), field, code, message });
        }
    }

    pub fn into_list(mut self) -> Vec<Problem> {
        if self.unlisted > 0
            && let Some(last) = self.listed.last_mut()
        {
            let rest = text::count(self.unlisted, "more problem");
            last.message += &format!(" (not listed: {rest} in this file)");
        }
        self.listed
    }
}

impl Problem {
    /// A problem with a file or a folder as a whole.
    pub(super) fn at(file: &str, code: &'static str, message: impl Into<String>) -> Self {
        Self { file: file.into(), field: None, code, message: message.into() }
    }

    pub(super) fn link(file: &str) -> Self {
        let message = "symbolic links are not followed: put the real file or folder here";
        Self::at(file, "symlink-escape", message)
    }

    pub(super) fn unreadable(file: &str, error: &io::Error) -> Self {
        let message = format!("this cannot be read ({}): check its permissions", error.kind());
        Self::at(file, "unreadable-path", message)
    }
}

/// A list of names, as `` `a`, `b` ``. Only for names of our own, never a manifest's.
pub fn quoted(names: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    fmt::from_fn(move |out| {
        for (at, name) in names.clone().into_iter().enumerate() {
            write!(out, "{}`{name}`", if at > 0 { ", " } else { "" })?;
        }
        Ok(())
    })
}
