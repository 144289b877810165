//! Guesses from a file's text whether its word means one definition of that name.

use memchr::memmem;

use crate::paths::{self, extension, file_name, subject};
use crate::search::words::parts;
use crate::syntax::Source;
use crate::syntax::name::qualifier_before;
use crate::word_bounds::occurrences;

/// Whether `path` is the file of the type `name`.
pub fn is_named_for(name: &str, path: &str) -> bool {
    name.starts_with(char::is_uppercase) && subject(path).eq_ignore_ascii_case(name)
}

/// Whether none of the `definers` shares more folders with `user` than `definer` does.
pub fn is_nearest(definer: &str, definers: &[String], user: &str) -> bool {
    let shared = paths::shared_names(definer, user);
    definers.iter().all(|other| paths::shared_names(other, user) <= shared)
}

/// Whether a file that has the word `name` may be taken to use the one that `definer` has.
pub fn uses(name: &str, definer: &str, (user, text): &Source) -> bool {
    let (folders, _) = paths::split(definer);
    let modules = [subject(definer), file_name(folders)];
    // One plain word could be anything, unless the user takes it from its module.
    let is_taken_from = |module: &&str| {
        let ways =
            [format!("{module}.{name}"), format!("{module}::{name}"), format!("{module} import")];
        !module.is_empty()
            && ways.iter().any(|way| memmem::find(text.as_bytes(), way.as_bytes()).is_some())
    };
    let is_distinctive = parts(name).nth(1).is_some() || is_named_for(name, definer);
    user != definer
        && (is_distinctive || modules.iter().any(is_taken_from))
        && !is_of_another_crate(name, definer, user, text)
}

/// The same as [`uses`], for a name in Go. It stands bare within its folder, and behind its `package`
/// elsewhere.
pub fn uses_in_go(name: &str, definer: &str, package: &str, (user, text): &Source) -> bool {
    let [own_folder, users_folder] = [definer, user].map(|it| it.rsplit_once('/').map(|it| it.0));
    let is_use = |at: usize| {
        if own_folder != users_folder {
            return qualifier_before(text, at) == Some(package);
        }
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_field = before.ends_with('\t') && after.starts_with([' ', ':']);
        let is_method = before.ends_with(") ") && after.starts_with('(');
        !before.ends_with('.') && !before.ends_with("// ") && !is_field && !is_method
    };
    user != definer && extension(user) == "go" && occurrences(text, name).any(is_use)
}

/// Whether Rust code has `name` only behind modules that do not lead to `definer`, as in `io::ErrorKind`.
fn is_of_another_crate(name: &str, definer: &str, user: &str, text: &str) -> bool {
    if extension(definer) != "rs" {
        return false;
    }
    let definer = definer.replace('-', "_");
    // A program takes from its own library by the package's name, which may be in no path.
    let is_program = user.ends_with("src/main.rs") || user.contains("src/bin/");
    let may_be_own_library =
        |module: &str| is_program && module != "std" && text.contains(&format!("use {module}::"));
    let is_foreign = |module: &str| {
        !["crate", "super"].contains(&module)
            && !definer.contains(module)
            && !may_be_own_library(module)
    };
    let mut modules =
        occurrences(text, name).filter_map(|at| qualifier_before(text, at)).peekable();
    modules.peek().is_some() && modules.all(is_foreign)
}
