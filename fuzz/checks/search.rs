//! The search's reading of tasks and files.

use super::Check;
use crate::engine::search::document::Document;
use crate::engine::search::task::Task;
use crate::engine::search::words::{Analyzer, each_word, parts};
use crate::engine::search::{mentions, passages};

pub const WORDS: Check = Check { run: words, seeds: TASKS };
pub const TASK: Check = Check { run: task, seeds: TASKS };

const TASKS: &[&str] = &[
    "where is the query-set of `parseHTTPHeader_v2()` in tests, URLs or Cafe\u{301}",
    "db连接。库 fails\n  File \"C:\\app\\db\\query.py\", line 3, in app.util::__init__",
];

pub const PASSAGES: Check = Check {
    run: passages,
    seeds: &[
        "#define a(x) x\n/* B. */\nstatic int *b(int c)\n{\nout:\n\treturn c;\n}\n\npub(crate) fn d() {}",
        "class A(B):\n    @c\n    def é(self):\n\n        pass\nexport const f = (a) => {\n};",
        "# One\n```\n# no\n```\nTwo\n---\n",
        "{\"cells\": [{\"source\": [\n\"def a():\\n\",\n\"  b\"]},\n{\"source\": \"c\"}]}",
    ],
};

/// Words are short and have no spaces, and their parts lose nothing but underscores.
fn words(data: &[u8]) {
    let mut analyzer = Analyzer::new();
    each_word(&String::from_utf8_lossy(data), |word| {
        assert!((1..=100).contains(&word.len()) && !word.contains(char::is_whitespace), "{word}");
        assert_eq!(parts(word).collect::<String>(), word.replace('_', ""));
        assert_eq!(analyzer.term(word), analyzer.term(&word.to_ascii_uppercase()));
    });
}

/// A task's terms are its own words with usable weights, and a path that it mentions is found.
fn task(data: &[u8]) {
    let text = format!("src/wanted.rs {}", String::from_utf8_lossy(data));
    let task = Task::parse(&text);
    for want in task.terms.values().chain(task.names.values()).chain(task.abbreviations.values()) {
        assert!(want.weight().is_finite() && want.weight() > 0.0);
        assert!(text.contains(&want.spelling), "{}", want.spelling);
    }
    let paths = ["src/wanted.rs", "app/db/query.py", "app/util/__init__.py", "query.py"];
    let strengths = mentions::strengths(&task.mentions, paths.into_iter());
    assert_eq!(strengths.get(&0), Some(&1.0));
    assert!(strengths.values().all(|strength| (0.0..=1.0).contains(strength)));
}

/// An outline quotes its lines. Passages are short and in order, and hold each line exactly once,
/// except those of a notebook that are in no cell.
fn passages(data: &[u8]) {
    for path in ["a.c", "a.md", "a.ipynb"] {
        let Some(document) = Document::new(path, data.to_vec()) else { return };
        let lines: Vec<&str> = document.lines().collect();
        let outline = document.outline();
        assert!(outline.iter().all(|&(line, name)| lines[line].contains(name)));

        let mut done = 0;
        for passage in passages::split(&document, &lines, &outline) {
            assert!(passage.start == done || passage.start > done && document.cells.is_some());
            // A definition of 90 lines may have 40 of comments.
            assert!((1..=130).contains(&passage.len()) && passage.end <= lines.len());
            done = passage.end;
        }
        assert!(done == lines.len() || document.cells.is_some());
    }
}
