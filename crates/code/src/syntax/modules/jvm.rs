//! Imports in Java and Kotlin. A package is the end of a folder's path.

use proagent_view::join;

use super::Module;
use super::files::Files;

const EXTENSIONS: [&str; 4] = ["java", "kt", "scala", "groovy"];

/// The file that is named after the class, or else the package: Kotlin may define a name in any
/// file. `written` is a dotted name, which ends with the class, a member or `*`.
pub fn find(files: &Files, from: &str, written: &str) -> Vec<Module> {
    let names: Vec<&str> = written.split('.').collect();
    // What follows the first capital is inside that class.
    let class = names.iter().position(|name| name.starts_with(char::is_uppercase));
    let class = class.unwrap_or(names.len() - 1);
    let in_package = |folder: String| {
        let stem = join(&folder, names[class]);
        let found =
            EXTENSIONS.iter().flat_map(|it| files.files_ending(&format!("{stem}.{it}"), from));
        let found: Vec<_> = found.collect();
        if found.is_empty() { files.folders_ending(&folder, from) } else { found }
    };
    let found = in_package(names[..class].join("/"));
    if !found.is_empty() {
        return found;
    }
    if matches!(names[0], "android" | "androidx" | "java" | "javax" | "kotlin" | "kotlinx") {
        return vec![Module::Outside];
    }
    // Kotlin's custom is to leave the project's root package out of the path. That has at least
    // two names, as in `org.shop`.
    let shorter = (2..class).map(|root| format!("kotlin/{}", names[root..class].join("/")));
    let mut found = shorter.filter(|_| from.contains("kotlin/")).map(in_package);
    found.find(|it| !it.is_empty()).unwrap_or_default()
}
