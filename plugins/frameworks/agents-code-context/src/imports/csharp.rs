//! `using` in C#. It names a namespace, which by custom is the end of a folder's path.

use super::{Endings, Imported};

pub fn resolve(namespace: &str, file: &str, endings: &Endings) -> Vec<Imported> {
    endings.folders(&namespace.trim_start_matches("global::").replace('.', "/"), file)
}
