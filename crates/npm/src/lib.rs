//! npm packages without npm. Nothing in a package is ever run.
//!
//! [`resolve`] turns an [`NpmSpec`] into [`Places`]: which package goes in which `node_modules` folder.
//! A [`LockFile`] or a [`package_lock`] gives those too. [`fetch`] gets the packages into the cache, and
//! the result can be linked into a folder.

mod client;
mod fetch;
mod integrity;
mod layout;
mod lock_file;
mod name;
pub mod package_lock;
mod quota;
mod registries;
mod resolve;
mod spec;
mod store;
pub mod tarball;
mod tree;

pub use client::{Client, Http, Request, Response};
pub use fetch::{Fetched, fetch};
pub use integrity::Integrity;
pub use lock_file::{LockError, LockFile};
pub use name::{is_from_registry, is_package_name, unscoped};
pub use quota::Quota;
pub use registries::Registries;
pub use resolve::resolve;
pub use spec::NpmSpec;
pub use tree::{PACKAGES, Package, Places, Tree};
