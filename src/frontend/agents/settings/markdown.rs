//! Our block in the instructions that an agent loads at the start.

use proagent_base::error::Result;

use super::{File, added_or_removed};
use crate::frontend::agents::{Agent, NAME};

/// The size above which the block goes first in a file, and not last. Codex reads only the first
/// 32 KiB of its instructions.
const SURELY_READ_BYTES: usize = 16 * 1024;

/// Puts `content` between our markers, or removes the block if there is none. The markers name the
/// agent, because several may read one file, directly or by a link.
pub fn set_block(file: &mut File, agent: Agent, content: Option<String>) -> Result<()> {
    let [begin, end] = ["begin", "end"].map(|side| format!("<!-- {NAME} {agent}: {side} -->"));
    let block = content.map(|content| format!("{begin}\n{content}\n{end}"));
    let text = match (file.text.split_once(&begin), &block) {
        (None, None) => return Ok(()),
        (None, Some(block)) if file.text.is_empty() || file.text.len() > SURELY_READ_BYTES => {
            format!("{block}\n{}", file.text)
        }
        (None, Some(block)) if file.text.ends_with('\n') => format!("{}\n{block}\n", file.text),
        (None, Some(block)) => format!("{}\n\n{block}", file.text),
        (Some((before, rest)), _) => {
            let unclosed =
                || file.misshapen(&format!("`{begin}`"), &format!("followed by `{end}`"));
            let (_, after) = rest.split_once(&end).ok_or_else(unclosed)?;
            match (&block, before.strip_suffix("\n\n")) {
                (Some(block), _) => [before, block, after].concat(),
                (None, Some(before)) => [before, after].concat(),
                (None, None) => [before, after.strip_prefix('\n').unwrap_or(after)].concat(),
            }
        }
    };
    if text != file.text {
        file.replace(text, &added_or_removed(block.is_some(), "a pointer to the EDC docs"));
    }
    Ok(())
}
