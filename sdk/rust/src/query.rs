//! The question that a framework is asked.

/// How the word begins that the host puts in place of a credential.
const MASK: &str = "SECRET_HIDDEN";

/// One request for context.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Plain text: a name, a question or a whole bug report.
    pub task: String,
    /// Literal paths of the files and folders to look in. Empty means everywhere.
    pub scopes: Vec<String>,
    /// The most bytes of snippet text to return.
    pub max_bytes: usize,
    /// 0 asks for the tight answer, and higher values for wider ones.
    pub depth: Option<u32>,
    /// A declared capability to answer with; none for plain retrieval.
    pub capability: Option<String>,
}

impl Query {
    /// A query with the host's defaults.
    pub fn new(task: impl Into<String>) -> Self {
        Self {
            task: task.into(),
            scopes: Vec::new(),
            max_bytes: 16_384,
            depth: None,
            capability: None,
        }
    }

    /// Whether `path` lies within the scopes.
    pub fn covers(&self, path: &str) -> bool {
        in_scopes(&self.scopes, path)
    }

    /// The task's distinct words, in lower case and in order. A name such as `max_len` stays whole,
    /// where [`Project::words`](crate::Project::words) gives its parts and their stems.
    pub fn words(&self) -> Vec<String> {
        let words = self.task.split(|c: char| !c.is_alphanumeric() && c != '_');
        let own = words.filter(|word| !word.is_empty() && !word.contains(MASK));
        distinct(own.map(str::to_lowercase))
    }

    /// The task's distinct words with a `/` or a `.` inside, without what prose puts around a path.
    pub(crate) fn path_words(&self) -> Vec<String> {
        let is_gap =
            |c: char| c.is_whitespace() || "\"'`,;:<>{}|=?!*#。、，：？！（）“”‘’«»".contains(c);
        let task = self.task.replace('\\', "/");
        let words = task.split(is_gap).flat_map(|word| {
            // In a route such as `app/[id]`, brackets are part of the name.
            let is_route = word.contains("/[") || word.contains("/(");
            word.split(move |c| !is_route && "()[]".contains(c))
        });
        let words = words.map(|word| word.trim_start_matches("./").trim_end_matches('.'));
        distinct(words.filter(|word| word.contains(['/', '.'])).map(String::from))
    }
}

fn distinct(words: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    words.filter(|word| seen.insert(word.clone())).collect()
}

pub(crate) fn in_scopes(scopes: &[String], path: &str) -> bool {
    let holds = |scope: &String| match scope.as_str() {
        "." => !path.starts_with('/'),
        "" => true,
        scope => path
            .strip_prefix(scope.trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
    };
    scopes.is_empty() || scopes.iter().any(holds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scope_covers_whole_names_only() {
        let mut query = Query::new("x");
        query.scopes = vec!["src/a".into()];
        assert!(query.covers("src/a") && query.covers("src/a/b.rs"));
        assert!(!query.covers("src/ab.rs"));
    }

    #[test]
    fn paths_lose_what_prose_puts_around_them() {
        let query = Query::new(r"see `./src/a.rs:12`, (b.py) and src\a.rs. Or app/[id] or docs/?");
        assert_eq!(query.path_words(), ["src/a.rs", "b.py", "app/[id]", "docs/"]);
    }

    #[test]
    fn words_are_distinct_and_lower_case() {
        assert_eq!(
            Query::new("Größe, größe: SECRET_HIDDEN_X max_len?").words(),
            ["größe", "max_len"]
        );
    }
}
