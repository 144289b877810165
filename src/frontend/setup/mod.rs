//! The commands that change or explain what is stored about a project. Each checks everything
//! that can fail before it changes a file.

mod access;
mod grant;
mod init;
mod manage;
mod server;
mod tools;
mod why;

pub use grant::{GrantRequest, shared_in_words};
pub use init::{InitReport, InitRequest, init};
pub use manage::{Update, remove, update};
use proagent_base::answer::Diagnostic;
use proagent_base::error::Error;
pub use server::{ServerRequest, TOKEN_PLACEHOLDER, is_server_name, with_placeholders};
pub use tools::{ToolChanges, ToolReport};
pub use why::{Why, why};

use crate::frontend::wording::Reader;
use crate::host::{Host, SelectedPlugin};
use crate::plugin::source;
use crate::project::{Project, Section};

/// A framework that had to load, and did not.
fn refusal(selected: &SelectedPlugin, failure: &Diagnostic) -> Error {
    let spec = source::display(&selected.entry.spec);
    let is_named = failure.message.contains(spec.trim_start_matches(['.', '/']));
    let subject = if is_named { String::new() } else { format!("`{spec}` does not load: ") };
    Error::plugin(subject + &Reader::Person.message(failure))
}

/// The project's frameworks, and then its languages.
fn all_configured(host: &Host, project: &Project) -> Vec<SelectedPlugin> {
    [Section::Framework, Section::Language].map(|it| host.configured_in(project, it)).concat()
}
