//! The search's reading of tasks and files.

use proagent_code::document::Document;
use proagent_code::outline::{self, Structure};
use proagent_code::search::citations::{self, Mention};
use proagent_code::search::evidence::cut;
use proagent_code::search::task::{Task, classify};
use proagent_code::search::words::{Analyzer, each_word, parts};

use crate::Check;

pub const WORDS: Check = Check { run: words, seeds: TASKS };
pub const TASK: Check = Check { run: task, seeds: TASKS };

const TASKS: &[&str] = &[
    "“can't find \"a\" in “b” `c`”",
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
    let strengths = citations::strengths(&text, paths.into_iter());
    assert_eq!(strengths.get(&0), Some(&1.0));
    assert!(strengths.values().all(|strength| (0.0..=1.0).contains(strength)));
    for Mention::Path(mention) | Mention::Name(mention) in citations::mentions(&text) {
        assert!(mention.contains(char::is_alphabetic) && text.contains(mention));
    }

    let typed = String::from_utf8_lossy(data);
    let form = classify(&typed);
    assert!(form.name.into_iter().chain(form.quotation).all(|it| !it.trim().is_empty()));
}

/// An outline quotes its lines. Passages are short and in order, and hold each line of text once.
fn passages(data: &[u8]) {
    for path in ["a.c", "a.md", "a.mdx", "a.rst", "a.ipynb"] {
        let Some(document) = Document::new(path, data.to_vec()) else { return };
        let structure = Structure::of(&document);
        let Structure { lines, blocks, .. } = &structure;
        assert!(blocks.iter().all(|it| lines[it.head].contains(it.name) && it.head < it.end));
        for definition in outline::guess(path, &document.text).definitions {
            assert!(definition.name.end <= definition.whole.end);
        }

        let passages = cut::passages(&structure, std::iter::empty());
        assert!(passages.iter().all(|passage| (1..=20).contains(&passage.len())));
        let has_text = |at: &usize| !lines[*at].trim().is_empty();
        let covered = passages.into_iter().flatten().filter(has_text);
        assert!(covered.eq((0..lines.len()).filter(has_text)));
    }
}
