//! `source` in shell scripts.

use super::{Endings, Imported};
use crate::paths;
use crate::tree::Tree;

/// Takes what follows the last variable or command, as in `$(dirname "$0")/lib.sh`, from the
/// script's folder or one above it. Failing that, it is the end of a path.
pub fn resolve(name: &str, file: &str, tree: &Tree, endings: &Endings) -> Vec<Imported> {
    let name = name.replace(['"', '\''], "");
    if name.starts_with(['/', '~']) || name.starts_with("$HOME/") {
        return Vec::new();
    }
    let path = match name.rfind(['$', ')', '}', '`']) {
        Some(computed) => name[computed..].split_once('/').map_or("", |(_, path)| path),
        None => &name,
    };
    let below = |folder| tree.file(&paths::join(folder, path)?);
    match paths::ancestors(paths::parent(file)).find_map(below) {
        Some(found) => vec![Imported::File(found)],
        None => endings.files(paths::without_dots(path), file),
    }
}
