//! Imports in Java and Kotlin. A package is the end of a folder's path.

use proagent_sdk::Outline;

use super::found::Found;
use super::{Endings, Imported};
use crate::paths;

const EXTENSIONS: [&str; 4] = ["java", "kt", "scala", "groovy"];

/// Each dotted name in full.
pub fn scan(outline: &Outline, found: &mut Found) {
    for import in &outline.imports {
        found.add_members(import, ".");
    }
}

/// The file that is named after the class, or else the package: Kotlin may define a name in any
/// file.
pub fn resolve(name: &str, file: &str, endings: &Endings) -> Vec<Imported> {
    let names: Vec<&str> = name.split('.').collect();
    // What follows the first capital is inside that class.
    let class = names.iter().position(|name| name.starts_with(char::is_uppercase));
    let class = class.unwrap_or(names.len() - 1);
    let in_package = |folder: String| {
        let stem = paths::child(&folder, names[class]);
        let files = EXTENSIONS.iter().flat_map(|it| endings.files(&format!("{stem}.{it}"), file));
        let files: Vec<_> = files.collect();
        if files.is_empty() { endings.folders(&folder, file) } else { files }
    };
    let found = in_package(names[..class].join("/"));
    if !found.is_empty() || !file.contains("kotlin/") {
        return found;
    }
    // Kotlin's custom is to leave the project's root package out of the path. That has at least
    // two names, as in `org.shop`.
    let shorter = (2..class).map(|root| format!("kotlin/{}", names[root..class].join("/")));
    let is_library =
        matches!(names[0], "android" | "androidx" | "java" | "javax" | "kotlin" | "kotlinx");
    shorter.filter(|_| !is_library).map(in_package).find(|it| !it.is_empty()).unwrap_or_default()
}
