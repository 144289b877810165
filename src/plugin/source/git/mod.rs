//! Plugins from git. A commit is fetched into a bare repository that is thrown away; only the
//! plugin's own files are read out of it, checked and kept. Nothing is ever checked out, so no
//! hook, filter or link in the repository has any effect.

mod credentials;
mod extract;
mod fetch;
mod http_settings;
mod remote;
mod settings;
mod shallow;
mod spec;
mod ssh;

pub use fetch::{CloneDir, Cloned};
pub use spec::UrlSpec;
