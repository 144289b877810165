//! The host's own additions to an answer: why it holds less than the user may expect.

use indexmap::IndexSet;
use proagent_base::answer::{Answer, Code, Diagnostic};
use proagent_base::remedy::Remedy;
use proagent_base::text::{first_few, one_line};
use proagent_view::{LeftOut, Scopes, View};

use crate::plugin::sandbox::ServiceReport;
use crate::project::Project;

/// An answer is thin if its best snippet is weak, or if it has few and none is strong.
const WEAK_CONFIDENCE: f64 = 0.35;
const STRONG_CONFIDENCE: f64 = 0.8;
const FEW_SNIPPETS: usize = 3;

const MAX_RULE_NOTICES: usize = 3;

/// What every framework that answers is told, whatever it found.
pub fn about_the_view(project: &Project, view: &View) -> Vec<Diagnostic> {
    let mut notices =
        Vec::from_iter(project.approvals.distrust().map(|it| Diagnostic::new(Code::Warning, it)));
    for folder in project.outside_folders().1 {
        let folder = folder.display().to_string();
        let notice = skipped(&format!("the outside folder `{folder}` is not approved"));
        notices.push(notice.with_remedy(Remedy::AddFolder(Some(folder))));
    }
    for mount in view.mounts() {
        if let Some(rule) = mount.root_hidden_by() {
            let folder = mount.real_path().display().to_string();
            let notice = skipped(&format!("the whole of `{folder}` {rule}"));
            notices.push(notice.with_remedy(Remedy::AllowRead(folder)));
        }
    }
    let about_rules = view.notices().into_iter().take(MAX_RULE_NOTICES);
    notices
        .extend(about_rules.map(|notice| Diagnostic::new(Code::Warning, one_line(&notice, 1000))));
    notices
}

/// What the services have to say of one framework's answer.
pub fn about_the_answer(
    answer: &Answer,
    report: &ServiceReport,
    view: &View,
    scopes: &Scopes,
    task: &str,
) -> Vec<Diagnostic> {
    let is_thin = !answer.failed() && is_thin(answer);
    let mut notices = Vec::from_iter(report.skipped.summary(is_thin).map(|it| skipped(&it)));
    notices.extend(report.warnings.iter().map(|warning| Diagnostic::new(Code::Warning, warning)));
    notices.extend_from_slice(&report.requests.notices);
    if report.is_cut_short && !answer.failed() {
        let message = "time ran out while the project was being read, so this answer is partial";
        notices.push(Diagnostic::new(Code::Warning, message).with_remedy(Remedy::RaiseTimeout));
    }
    notices.extend(about_replaced_characters(answer));
    if let Some(cause) = report.unreadable_history.as_ref().filter(|_| !answer.failed()) {
        notices.push(about_unreadable_history(answer, cause));
    }
    if view.is_narrowed() && answer.snippets.is_empty() && !answer.failed() {
        notices.push(
            skipped("the project's adapters hide some files").with_remedy(Remedy::ShowStatus),
        );
    }
    if answer.snippets.is_empty() && is_thin && report.has_browsed {
        notices.extend(about_dependencies(view, task));
    }
    if is_thin && report.has_browsed {
        notices.extend(about_left_out(view.left_out(scopes)));
    }
    notices
}

/// Says that dependencies were not searched, and where the package is that the task starts with.
fn about_dependencies(view: &View, task: &str) -> Option<Diagnostic> {
    let homes = view.hidden_homes();
    let is_of_name = |it: char| it.is_alphanumeric() || matches!(it, '@' | '-' | '_');
    let package = task.trim_start().split(|it| !is_of_name(it)).next().unwrap_or_default();
    let mut paths = homes.iter().map(|home| format!("{home}/{package}"));
    let installed = paths.find(|it| !package.is_empty() && view.root().join(it).is_dir());
    let example = installed.as_ref().or(homes.first())?;
    Some(skipped(&format!(
        "installed dependencies are searched only if a scope or a path names them, as `{}` does",
        one_line(example, 200)
    )))
}

pub fn about_replaced_characters(answer: &Answer) -> Option<Diagnostic> {
    let damaged = answer.snippets.iter().filter(|snippet| snippet.has_replaced_characters);
    let paths = IndexSet::<&str>::from_iter(damaged.map(|snippet| snippet.path.as_str()));
    let shown = first_few(paths.iter().map(|path| format!("`{}`", one_line(path, 200))));
    let message = format!("\u{fffd} stands for bytes that are not UTF-8, in {shown}");
    (!paths.is_empty()).then(|| Diagnostic::new(Code::Warning, message))
}

/// A framework that has nothing to give for want of the history has failed, whatever it says itself.
fn about_unreadable_history(answer: &Answer, cause: &str) -> Diagnostic {
    let code = if answer.snippets.is_empty() { Code::PluginError } else { Code::Warning };
    Diagnostic::new(code, format!("the git history cannot be read: {cause}"))
}

fn is_thin(answer: &Answer) -> bool {
    let best = answer.snippets.iter().map(|snippet| snippet.confidence).fold(0.0, f64::max);
    let is_few = answer.snippets.len() < FEW_SNIPPETS && !answer.truncated;
    best < WEAK_CONFIDENCE || is_few && best < STRONG_CONFIDENCE
}

/// One notice for each kind, with any remedy for its first example.
fn about_left_out(left_out: LeftOut) -> Vec<Diagnostic> {
    let LeftOut { ignored_repositories, links_out, worktrees, guessed_secrets } = left_out;
    let mut notices = Vec::new();
    if let Some((_, ignored)) = ignored_repositories.first() {
        let notice =
            not_searched("ignored repositories", ignored_repositories.iter().map(|it| &it.0));
        notices.push(notice.with_remedy(Remedy::AllowRead(ignored.clone())));
    }
    if let Some((_, folder)) = links_out.first() {
        let notice = not_searched("links out of the project", links_out.iter().map(|it| &it.0));
        notices.push(notice.with_remedy(Remedy::AddFolder(Some(folder.display().to_string()))));
    }
    if !worktrees.is_empty() {
        let notice = not_searched("worktrees", worktrees.iter());
        notices.push(skipped(&format!("{}; to search one, work from inside it", notice.message)));
    }
    // It has no remedy, since a model would pass on the advice to reveal a secret.
    if !guessed_secrets.is_empty() {
        notices.push(not_searched("files taken for secrets", guessed_secrets.iter()));
    }
    notices
}

fn not_searched<'a>(kind: &str, paths: impl Iterator<Item = &'a String>) -> Diagnostic {
    let paths = first_few(paths.map(|path| format!("`{}`", one_line(path, 200))));
    skipped(&format!("{kind} were not searched: {paths}"))
}

fn skipped(message: &str) -> Diagnostic {
    Diagnostic::new(Code::Skipped, one_line(message, 2000))
}
