//! Finds where each definition ends, and which holds which, from indentation alone.

use super::line_kinds::is_comment;

/// A definition, by the indexes of its lines.
pub struct Block<'a> {
    pub name: &'a str,
    /// The line that has the name.
    pub head: usize,
    /// The line after its last.
    pub end: usize,
    /// The position of the block that holds it.
    pub parent: Option<usize>,
}

/// The block of each entry of `heads`, in the same order. A block runs while lines
/// are indented further than its head, or only close it.
pub fn blocks<'a>(lines: &[&str], heads: &[(usize, &'a str)]) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block> = Vec::with_capacity(heads.len());
    // The blocks that have not ended, each with the indentation of its head.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut heads = heads.iter().peekable();
    let mut end_of_code = 0;
    for (at, line) in lines.iter().enumerate() {
        let code = line.trim_ascii();
        let depth = indentation(line);
        let head = heads.next_if(|(head, _)| *head == at);
        if head.is_none() && (code.is_empty() || is_outdented(code) || is_comment(code)) {
            continue;
        }
        while let Some(&(block, own_depth)) = open.last() {
            let is_level = depth == own_depth && head.is_none();
            // A macro stands in the first column even inside a function.
            let is_macro_inside =
                code.starts_with('#') && !lines[blocks[block].head].starts_with('#');
            if depth > own_depth || is_macro_inside || is_level && continues(code) {
                if is_level && closes(code) {
                    blocks[block].end = at + 1;
                    open.pop();
                }
                break;
            }
            blocks[block].end = end_of_code;
            open.pop();
        }
        if let Some(&(_, name)) = head {
            let parent = open.last().map(|(block, _)| *block);
            if !code.starts_with('#') || code.ends_with('\\') && open.is_empty() {
                open.push((blocks.len(), depth));
            }
            blocks.push(Block { name, head: at, end: at + 1, parent });
        }
        end_of_code = at + 1;
    }
    for (block, _) in open {
        blocks[block].end = end_of_code;
    }
    blocks
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// Whether a line that is level with a block's head still belongs to it.
fn continues(code: &str) -> bool {
    code.starts_with(['{', '}', ')', ']', '>'])
        || matches!(code, "end" | "where" | "ensure" | "begin")
        || code.starts_with("rescue")
}

fn closes(code: &str) -> bool {
    matches!(code, "}" | "};" | "end" | "});" | "})")
}

/// Whether a line stands in the first column wherever it is, as C's labels and conditions do.
fn is_outdented(code: &str) -> bool {
    let label = code.strip_suffix(':');
    let label = label.filter(|name| !matches!(*name, "else" | "except" | "finally" | "try"));
    code.starts_with("#if")
        || code.starts_with("#e")
        || label.is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

#[cfg(test)]
mod tests {
    use super::super::heads::heads;
    use super::*;
    use crate::document::Document;

    fn found(text: &str) -> Vec<(String, usize, usize, Option<usize>)> {
        let document = Document::new("a.x", text.into()).unwrap();
        let blocks = blocks(&Vec::from_iter(document.lines()), &heads(&document));
        blocks.iter().map(|it| (it.name.to_owned(), it.head, it.end, it.parent)).collect()
    }

    #[test]
    fn blocks_nest_and_end_before_the_next_comment() {
        let text =
            "class A:\n    def b(\n        self,\n    ):\n        pass\n\n# c\ndef c():\n    pass";
        assert_eq!(
            found(text),
            [("A".into(), 0, 5, None), ("b".into(), 1, 5, Some(0)), ("c".into(), 7, 9, None)]
        );
    }

    #[test]
    fn a_macro_or_a_label_does_not_end_a_function() {
        let text = "void a(int b)\n{\n#define C 1\nout:\n\treturn;\n}\nint d;";
        assert_eq!(found(text), [("a".into(), 0, 6, None), ("C".into(), 2, 3, Some(0))]);
    }
}
