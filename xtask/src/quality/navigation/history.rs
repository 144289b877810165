//! Checks the commits that `history` names for a function against `git blame` and `git log -L`.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::Findings;
use crate::quality::project::Project;
use crate::quality::tags::Tag;
use crate::quality::{Quality, shuffled};

pub fn compare(
    quality: &Quality,
    project: &Project,
    tags: &[Tag],
    count: usize,
    findings: &mut Findings,
) -> Result<()> {
    // `git log -L` counts the lines of HEAD, and the others those of the work tree.
    let tracked = project.git(&["ls-files", "-z"])?;
    let edited = project.git(&["diff-index", "-z", "--name-only", "--relative", "HEAD"])?;
    let mut committed: HashSet<_> = tracked.split('\0').collect();
    for path in edited.split('\0') {
        committed.remove(path);
    }
    let functions = tags.iter().filter(|tag| tag.is_function && committed.contains(&*tag.path));

    for tag in shuffled(functions).into_iter().take(count) {
        let path = &tag.path;
        let first = tag.line;
        let text = project.read(path)?;
        let last = tag.last_line.unwrap_or_else(|| last_line_by_indentation(&text, first));
        let target = format!("{path}:{first}-{last}");
        let snippets = quality.program.snippets(&project.root, &["history"], &target)?;
        // These are abbreviated.
        let named: Vec<_> =
            snippets.iter().filter_map(|it| it.path.strip_prefix("git:commit:")).collect();

        let range = format!("-L{first},{last}");
        for commit in commits(&project.git(&["blame", "--porcelain", &range, "--", path])?) {
            let is_named = named.iter().any(|start| commit.starts_with(start));
            findings.blamed.count(is_named);
            if !is_named {
                quality.miss(&project.name, format!("history {target}: no {commit}"));
            }
        }

        let log = project.git(&["log", "--format=%H", "--no-patch", &format!("{range}:{path}")])?;
        let logged = commits(&log);
        for start in named {
            let is_extra = !logged.iter().any(|commit| commit.starts_with(start));
            findings.extra.count(is_extra);
            if is_extra {
                quality.miss(&project.name, format!("history {target}: git's log lacks {start}"));
            }
        }
    }
    Ok(())
}

/// The hashes that start lines of git's output.
fn commits(printed: &str) -> BTreeSet<&str> {
    let is_hash = |word: &&str| word.len() >= 40 && word.bytes().all(|it| it.is_ascii_hexdigit());
    printed.lines().filter_map(|line| line.split(' ').next()).filter(is_hash).collect()
}

/// Where a function ends, for when ctags does not say. It need not be exact, since all three tools
/// are asked about the same lines.
fn last_line_by_indentation(text: &str, first: usize) -> usize {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let mut lines = text.lines().zip(1..).skip(first - 1);
    let own = lines.next().map_or(0, |(line, _)| indentation(line));
    let mut last = first;
    for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty()) {
        let is_level = indentation(line) == own;
        if indentation(line) > own || (is_level && line.trim().starts_with([')', '{'])) {
            last = number;
        } else if is_level && (line.trim().starts_with('}') || line.trim() == "end") {
            return number;
        } else {
            break;
        }
    }
    last
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_ends_where_its_indentation_does() {
        let text = "class A {\n  fun a(\n    b,\n  ) {\n\n    c\n  }\n  fun d() = 1\n}\n";
        assert_eq!(last_line_by_indentation(text, 2), 7);
        assert_eq!(last_line_by_indentation(text, 8), 8);
    }
}
