//! Tells where a frame's code comes from, if its path is in an installed library or in a build's output.

use proagent_view::{View, join};

use crate::paths::{ancestors, file_name, has_extension, parent};
use crate::word_bounds::occurrences;

/// What stands in a path before the name of an installed package.
const HOMES: [&str; 8] = [
    "node_modules/",
    "site-packages/",
    "dist-packages/",
    "/pkg/mod/",
    "/gems/",
    "/vendor/",
    "/registry/src/",
    "/rustc/",
];

/// The files in which a package gives its own name.
const MANIFESTS: [&str; 4] = ["package.json", "Cargo.toml", "go.mod", "composer.json"];

/// The folders that compilers write to, and those that they read from.
const BUILT: [&str; 9] = ["dist", "build", "out", "lib", "esm", "cjs", "es", ".next", "target"];
const SOURCES: [&str; 2] = ["src", "source"];

/// A path inside an installed package.
pub struct InLibrary<'a> {
    whole: &'a str,
    /// From the package's name on.
    inside: &'a str,
}

impl<'a> InLibrary<'a> {
    pub fn of(path: &'a str) -> Option<Self> {
        let ends = HOMES.iter().filter_map(|home| Some(path.rfind(home)? + home.len()));
        // Python's own modules are in a folder such as `lib/python3.12`.
        let standard =
            path.rfind("lib/python3").and_then(|at| Some(at + 4 + path[at + 4..].find('/')? + 1));
        Some(Self { whole: path, inside: &path[ends.chain(standard).max()?..] })
    }

    /// Whether the project's file `own` may be this one, as it is when the report is about a release of
    /// the project itself.
    pub fn may_be(&self, view: &View, own: &str) -> bool {
        let ends_with = |path: &str, end: &str| path == end || path.ends_with(&format!("/{end}"));
        if ends_with(own, self.inside) && self.inside.contains('/')
            || ends_with(self.whole, own) && own.len() >= self.inside.len()
        {
            return true;
        }
        // The package's name is one of the first folders, and may end with its version.
        let names = Vec::from_iter(parent(self.inside).split('/').take(3).map(without_version));
        ancestors(parent(own)).any(|folder| {
            let declared =
                MANIFESTS.iter().find_map(|it| view.text(view.find(&join(folder, it))).ok());
            let name = declared.as_deref().and_then(declared_name);
            name.is_some_and(|it| names.contains(&file_name(it)))
                || names
                    .first()
                    .is_some_and(|it| view.find(&join(folder, &format!("{it}.gemspec"))).is_ok())
        })
    }
}

/// `clap`, for `clap-4.5.1` or `clap@v4`.
fn without_version(folder: &str) -> &str {
    let starts_version = |&(at, _): &(usize, &str)| {
        at > 0 && folder[at + 1..].trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
    };
    folder.match_indices(['-', '@']).find(starts_version).map_or(folder, |(at, _)| &folder[..at])
}

/// The word after a manifest's first `name` or `module`.
fn declared_name(manifest: &str) -> Option<&str> {
    let at = if manifest.starts_with('{') || manifest.contains("[package]") {
        occurrences(manifest, "name").next()? + "name".len()
    } else {
        manifest.find("module ")? + "module".len()
    };
    manifest[at..].split(['"', ':', '=', ' ', '\t', '\n', ',']).find(|word| !word.is_empty())
}

/// Whether a path leads through a folder that only a build writes to.
pub fn is_built(path: &str) -> bool {
    parent(path).split('/').any(|folder| folder != "lib" && BUILT.contains(&folder))
}

/// Those of `paths`, which have its stem, that the JavaScript file `output` was likeliest compiled from.
pub fn compiled_from<'a>(output: &str, paths: &[&'a str]) -> Vec<&'a str> {
    const SOURCE_EXTENSIONS: [&str; 10] =
        ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "vue", "svelte", "coffee"];
    fn folders(path: &str) -> impl Iterator<Item = &str> {
        let names = parent(path).rsplit('/');
        names.filter(|it| !it.is_empty() && !BUILT.contains(it) && !SOURCES.contains(it))
    }
    if !has_extension(output, &["js", "mjs", "cjs"]) {
        return Vec::new();
    }
    let mut sources = paths.to_vec();
    sources.retain(|path| has_extension(path, &SOURCE_EXTENSIONS) && !is_built(path));
    let agreement = |path| folders(path).zip(folders(output)).take_while(|(a, b)| a == b).count();
    // A build keeps the folders that are below its top.
    let needed = usize::from(!BUILT.contains(&file_name(parent(output))));
    let best = sources.iter().map(|it| agreement(it)).max().unwrap_or(0).max(needed);
    sources.retain(|it| agreement(it) == best);
    sources
}
