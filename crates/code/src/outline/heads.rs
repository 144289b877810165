//! Finds the lines that define a name, from habits that most languages share rather than from a
//! grammar for each.

use crate::document::Document;
use crate::word_bounds::is_word_byte;

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    /// It may stand before the word that introduces a definition.
    Modifier,
    /// The defined name follows it.
    Introducer,
    /// It binds a variable, which is worth finding only at the top level.
    Binder,
    /// It begins a statement that would otherwise look like a C function's head.
    Statement,
}

fn keyword(word: &str) -> Option<Keyword> {
    match word {
        "abstract" | "async" | "cdef" | "cpdef" | "data" | "declare" | "default" | "export"
        | "extern" | "final" | "inline" | "internal" | "local" | "mut" | "open" | "override"
        | "partial" | "private" | "protected" | "pub" | "public" | "sealed" | "suspend"
        | "typedef" | "unsafe" => Some(Keyword::Modifier),
        "class" | "def" | "define" | "defmacro" | "defmodule" | "defn" | "defp" | "defun"
        | "enum" | "fn" | "fun" | "func" | "function" | "interface" | "macro_rules" | "message"
        | "module" | "namespace" | "object" | "proc" | "protocol" | "record" | "service"
        | "struct" | "sub" | "trait" | "type" | "union" => Some(Keyword::Introducer),
        "const" | "let" | "static" | "val" | "var" => Some(Keyword::Binder),
        "and" | "assert" | "await" | "case" | "catch" | "defer" | "delete" | "do" | "elif"
        | "else" | "except" | "for" | "foreach" | "from" | "go" | "if" | "impl" | "import"
        | "in" | "match" | "new" | "not" | "or" | "raise" | "return" | "switch" | "throw"
        | "try" | "until" | "use" | "using" | "when" | "while" | "with" | "yield" => {
            Some(Keyword::Statement)
        }
        _ => None,
    }
}

/// Words that make a definition one that holds functions.
const CONTAINERS: [&str; 9] =
    ["class", "impl", "struct", "trait", "interface", "enum", "mod", "module", "namespace"];

/// The longest line that can be a definition. A longer one is generated or minified.
const MAX_LINE_BYTES: usize = 400;

/// The index of each line of code that defines a name, with that name.
pub fn heads<'a>(document: &'a Document) -> Vec<(usize, &'a str)> {
    let lines = document.lines().enumerate();
    lines.filter_map(|(index, line)| Some((index, definition(line)?))).collect()
}

/// The name that a line of code defines.
pub fn definition(line: &str) -> Option<&str> {
    let code = line.trim_ascii();
    if code.len() > MAX_LINE_BYTES {
        return None;
    }
    let is_top_level = !line.starts_with([' ', '\t']);
    let start = match code.as_bytes() {
        [b'#', ..] if code.starts_with("#define") => &code[1..],
        [b'(', ..] if code.starts_with("(def") => &code[1..],
        [b'@', ..] if code.starts_with("@interface ") || code.starts_with("@protocol ") => {
            return take_name(code.split_once(' ')?.1).map(|(name, _)| name);
        }
        _ => code,
    };
    let (mut word, mut rest) = take_name(start)?;
    // Most lines are plain statements, and are not worth comparing with every keyword.
    let is_assignment_or_call = code.ends_with(';') && take_name(rest).is_none() && word != "pub";
    if is_assignment_or_call && !is_top_level || keyword(word) == Some(Keyword::Statement) {
        return None;
    }
    let mut is_exported = false;
    let introduces = |rest| take_name(rest).is_some_and(|(next, _)| is_keyword(next));
    while is_modifier(word) || keyword(word) == Some(Keyword::Binder) && introduces(rest) {
        is_exported |= matches!(word, "export" | "pub");
        let Some(next) = take_name(skip_group(rest).unwrap_or(rest)) else { break };
        (word, rest) = next;
    }
    let role = keyword(word);
    if role == Some(Keyword::Introducer) {
        if let Some(name) = introduced(word, rest) {
            return Some(name);
        }
    } else if role == Some(Keyword::Binder) {
        let bound = take_name(rest).filter(|(_, after)| after.starts_with([':', '=']));
        if let Some((name, value)) = bound {
            let is_function = value.ends_with("=> {") || value.contains("= function");
            let is_import = value.contains("require(");
            return ((is_top_level || is_exported || is_function) && !is_import).then_some(name);
        }
    } else if is_top_level && rest.starts_with("= ") && !code.ends_with(',') {
        return Some(word);
    }
    function_head(code, is_top_level)
}

/// The type of an `impl` block, or the name of an inline module. Neither defines a name to search for.
pub fn scope_name(line: &str) -> Option<&str> {
    let head = line.strip_prefix("impl").filter(|rest| rest.starts_with([' ', '<']));
    let head = head.or_else(|| line.strip_prefix("mod ").filter(|rest| rest.ends_with('{')))?;
    let target = match head.rsplit_once(" for ") {
        Some((_, target)) => target,
        None if head.starts_with('<') => head.split_once("> ")?.1,
        None => head,
    };
    target.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())
}

/// Whether what the line `head` defines as `name` holds functions.
pub fn is_container(head: &str, name: &str) -> bool {
    let before = head.split_once(name).map_or(head, |(before, _)| before);
    !head.contains('(') && before.split([' ', '<']).any(|word| CONTAINERS.contains(&word))
        || before.split(' ').any(|word| word == "class")
}

fn is_keyword(word: &str) -> bool {
    matches!(keyword(word), Some(Keyword::Modifier | Keyword::Introducer))
}

fn is_modifier(word: &str) -> bool {
    keyword(word) == Some(Keyword::Modifier)
}

/// The name after a word such as `fn` or `class`.
fn introduced<'a>(introducer: &str, rest: &'a str) -> Option<&'a str> {
    // A Go method names its receiver first.
    let rest = if introducer == "func" { skip_group(rest).unwrap_or(rest) } else { rest };
    let (mut name, mut after) = take_name(rest.trim_start_matches(['!', '*', ' ']))?;
    while let Some(member) =
        after.strip_prefix("::").or(after.strip_prefix('.')).and_then(take_name)
    {
        (name, after) = member;
    }
    let goes_on_as_definition = match take_name(after) {
        _ if introducer.starts_with("def") || introducer == "type" && after.ends_with('{') => true,
        Some((next, _)) => matches!(next, "do" | "extends" | "final" | "implements" | "where"),
        // C repeats `struct` wherever the type is used.
        None if matches!(introducer, "struct" | "enum" | "union") => !after.starts_with('*'),
        None => !after.starts_with([',', '.', ')']),
    };
    goes_on_as_definition.then_some(name)
}

/// The name in `static int parse(char *text)`, or in a method's `parse(text) {`.
fn function_head(code: &str, is_top_level: bool) -> Option<&str> {
    let opens_body = code.ends_with('{');
    let has_modifier = || take_name(code).is_some_and(|it| is_modifier(it.0));
    // A short method of Java or C# has its body on the same line.
    let has_body = || (code.ends_with(['}', '>']) || code.contains(") => ")) && has_modifier();
    if !opens_body && !code.ends_with([')', ',', '(']) && !has_body() {
        return None;
    }
    let (before, parameters) = code.split_once('(')?;
    let is_type_text = |c: char| is_name_char(c) || " \t*&<>[]:,~?".contains(c);
    if !before.chars().all(is_type_text)
        || before.contains(": ")
        || before.ends_with(' ') && !opens_body
    {
        return None;
    }
    let before = before.trim_end();
    // Type parameters may follow the name, as in `Load<T>`.
    let before =
        before.strip_suffix('>').and_then(|it| it.rsplit_once('<')).map_or(before, |it| it.0);
    let (result, name) = before.split_at(before.trim_end_matches(is_name_char).len());
    let has_type = result.contains(' ');
    let is_head = if opens_body {
        // A call that takes a callback or a literal leaves its parenthesis open.
        parameters.matches(')').count() > parameters.matches('(').count()
    } else {
        has_type && (is_top_level || has_modifier())
    };
    (is_head && !is_keyword(name) && take_name(name).is_some()).then_some(name)
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The name that `text` begins with, and what follows it.
fn take_name(text: &str) -> Option<(&str, &str)> {
    const IS_NAME_BYTE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < 256 {
            table[byte] = is_word_byte(byte as u8) || byte as u8 == b'$';
            byte += 1;
        }
        table
    };
    let length = text.bytes().take_while(|&byte| IS_NAME_BYTE[usize::from(byte)]).count();
    let (name, rest) = text.split_at(length);
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit());
    is_name.then(|| (name, rest.trim_ascii_start()))
}

/// What follows the parentheses that `text` begins with.
fn skip_group(text: &str) -> Option<&str> {
    Some(text.strip_prefix('(')?.split_once(')')?.1.trim_ascii_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_found_in_many_languages() {
        let lines = [
            "    async def name(self):",
            "class name(Base):",
            "name = 3",
            "pub(crate) const fn name<T>(",
            "pub struct name;",
            "macro_rules! name {",
            "export default function* name() {",
            "export const name: Thing = make()",
            "  const name = (a) => {",
            "  name(a, b): void {",
            "func (s *Server) name(a int) error {",
            "type name struct {",
            "static struct page *name(int order,",
            "#define name(x) (x)",
            "void Widget::name() const {",
            "    public static List<String> name(int a) throws IOException {",
            "    public void name(int a)",
            "    public static T name<T>(this T a)",
            "    public int name(int a) => a + 1;",
            "    public int name() { return 1; }",
            "  name<T>(a: T): void {",
            "  def self.name",
            "(defn name [a]",
        ];
        for line in lines {
            assert_eq!(definition(line), Some("name"), "{line}");
        }
    }

    #[test]
    fn uses_are_not_definitions() {
        let lines = [
            "\tstruct page *page;",
            "\tstruct list_head list;",
            "    let total = 3;",
            "    return name(a,",
            "  } else if (name(a)) {",
            "  describe('name', () => {",
            "    total = name(a)",
            "    name(a)",
            "int name(void);",
            "const fs = require('fs');",
            "    type of the value that is given",
            "# define the value",
        ];
        for line in lines {
            assert_eq!(definition(line), None, "{line}");
        }
    }
}
