//! Stands in for the host's parsers. A sample's source is a sketch, with one fact on a line:
//!
//! - `import MODULE NAME…`, or `import … 'MODULE'`. Any text after ` as in ` is the statement.
//! - `def KIND QUALIFIED.NAME`, or `declare` for a declaration. Any further words are modifiers.
//!   The definition holds the indented lines after it.
//! - `syntax error`.
//!
//! Other lines are plain code. `tests/cli/impact.rs` has the same kinds of case in real languages.

use proagent_sdk::testing::{definition, import, outline};
use proagent_sdk::{Definition, Import, Kind, Outline};

use crate::language::Language;

const KINDS: [Kind; 7] = [
    Kind::Class,
    Kind::Extension,
    Kind::Field,
    Kind::Function,
    Kind::Method,
    Kind::Module,
    Kind::Variable,
];

/// None for a file that no bundled language would parse.
pub fn read(path: &str, text: &str) -> Option<Outline> {
    Language::of(path).filter(|_| !path.ends_with(".vue"))?;
    let mut outline = outline(path, "sketch", [], []);
    let lines: Vec<&str> = text.lines().collect();
    for (number, line) in (1..).zip(&lines) {
        match line.trim_start().split_once(' ') {
            Some(("import", rest)) => outline.imports.push(read_import(number, rest)),
            Some(("def" | "declare", _)) => {
                outline.definitions.push(read_definition(path, &lines, number))
            }
            Some(("syntax", "error")) => outline.problem = Some("has a syntax error".into()),
            _ => {}
        }
    }
    Some(outline)
}

fn read_import(line: u32, text: &str) -> Import {
    let (text, statement) = text.split_once(" as in ").unwrap_or((text, "import"));
    let words: Vec<&str> = match text.split('\'').nth(1) {
        Some(quoted) => vec![quoted],
        None => text.split(' ').collect(),
    };
    let mut import = import(line, words[0], &words[1..]);
    import.statement = statement.into();
    import
}

fn read_definition(path: &str, lines: &[&str], first: u32) -> Definition {
    let indentation = |line: &str| line.len() - line.trim_start().len();
    let line = lines[first as usize - 1];
    let inner = lines[first as usize..].iter().take_while(|it| indentation(it) > indentation(line));
    let words: Vec<&str> = line.split_whitespace().collect();
    let kind = KINDS.into_iter().find(|kind| kind.as_str() == words[1]).unwrap();
    let mut definition = definition(path, words[2], kind, first..=first + inner.count() as u32);
    definition.signature = format!("{} {}", words[3..].join(" "), definition.name);
    definition.depth = indentation(line) as u32;
    definition.is_declaration = words[0] == "declare";
    definition
}
