//! The hook's reading of events and shell commands.

use std::io::BufReader;

use proagent::parsers::named_path::MAX_PATHS;
use proagent::parsers::shell_words::{Token, tokens};
use proagent::parsers::{event, touched};
use proagent_base::storage::path_below;
use serde_json::{Value, json};

use crate::{Check, Scratch};

pub const TOKENS: Check = Check { run: tokenizing, seeds: COMMANDS };
pub const PATHS: Check = Check { run: path_finding, seeds: COMMANDS };

pub const EVENT: Check = Check {
    run: event_reading,
    seeds: &[r#"{"a": ["}", "\\", {"b": "\"]é😀"}], "c": "\ud83d\ude00"}"#, "[[1, 2], {}]"],
};

const COMMANDS: &[&str] = &[
    "cd api && sed -i 's/a/b/' a.py \"two words\" 2>&1 >../out.txt | tee -a link/b.py",
    "(cd link; ls *.py [a-c].p?); git -C api add $PWD/a.py # api/c\n# edc-context-path: api\\d",
    "bash -lc 'sh -c \"cat api/a.py\"'; [[ a > b ]] && (( 1 > 2 )) <<<x \\\n `touch é`",
    "git commit -m \"$(cat <<'E'\nIt's api/a.py :)\nE\n)\"; cd $x; tool --file=api/a.py:12",
    "apply_patch <<-E\n*** Begin Patch\n*** Add File: api/new/../b\n+x\nE\nwc link/../api/",
];

/// An event is read whole and no further, in pieces of any size and under any byte order mark.
fn event_reading(data: &[u8]) {
    _ = event::read(data);
    let Ok(text) = str::from_utf8(data) else { return };
    let Ok(expected @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) else {
        return;
    };
    let marked = format!("\u{feff}{text} and more");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [data, marked.as_bytes(), &utf16] {
        let pieces = BufReader::with_capacity(1 + data.len() % 7, bytes);
        let found = event::read(pieces).map_err(|it| (it.problem, it.is_about_tool));
        assert_eq!(found.as_ref(), Ok(&expected));
    }
}

/// A limit only shortens the list of tokens, and quoting or a here-document protects any text.
fn tokenizing(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let all = tokens(&text, usize::MAX);
    let limited = tokens(&text, all.len() / 2);
    assert!(limited.len() <= all.len() / 2 && all.starts_with(&limited));

    let quoted = format!("'{}'", text.replace('\'', r#"'"'"'"#));
    assert_eq!(tokens(&quoted, usize::MAX), [Token::Word(text.to_string())]);

    if !text.contains("END") {
        let body = Token::Text(format!("{text}\n"));
        let expected = [body, Token::Separator, Token::Word("next".into())];
        assert_eq!(tokens(&format!("<<END\n{text}\nEND\nnext"), usize::MAX), expected);
    }
}

/// Each path is a plain one below the root, and is where the system would find it. Nothing later
/// in a command hides the file that it begins with.
fn path_finding(data: &[u8]) {
    let command = format!("cat api/a.py\n{}", String::from_utf8_lossy(data));
    if !stays_near(&command) {
        return;
    }
    let scratch = Scratch::with_file("1/2/project/api/a.py", b"");
    let root = scratch.root.join("1").join("2").join("project");
    #[cfg(unix)]
    std::os::unix::fs::symlink("api", root.join("link")).unwrap();

    let event = json!({"tool_name": "Bash", "tool_input": {"command": command}});
    let found = touched::by(&event, &root).unwrap();
    assert!(found.len() <= 2 * MAX_PATHS);
    assert!(found.iter().any(|it| it.relative_to(&root).as_deref() == Some("api/a.py")));
    for touched in found {
        let routed = touched.relative_to(&root);
        let routed = routed.as_deref().map(|path| path.strip_suffix('/').unwrap_or(path));
        if let Some(path) = routed {
            assert!(path.split('/').all(|name| !matches!(name, "" | "." | "..")), "{path}");
        }
        if let Ok(real) = dunce::canonicalize(&touched.path) {
            let expected = path_below(&root, &real).filter(|path| !path.is_empty());
            assert_eq!(routed, expected.as_deref());
        }
    }
}

/// Whether a command has no absolute path and climbs at most three folders, so that the result
/// depends only on the scratch folder.
fn stays_near(command: &str) -> bool {
    let ends_name = |c: char| c.is_ascii_alphanumeric() || ".*?}".contains(c);
    command.replace(['\'', '"', '\\', '\n'], "").matches("..").count() <= 3
        && command.match_indices('/').all(|(at, _)| command[..at].ends_with(ends_name))
}
