//! Imports in Swift. They name a module, which in a package is a folder in `Sources`.

use super::{Endings, Imported};

pub fn resolve(name: &str, file: &str, endings: &Endings) -> Vec<Imported> {
    let module = name.split('.').next().unwrap_or(name);
    endings.folders(&format!("Sources/{module}"), file)
}
