//! Makes foreign text safe to show.

/// Whether a character can drive a terminal, or reorder the text around it.
pub fn is_unsafe_control(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && c != '\t' && c != '\n'
}

pub fn without_controls(text: &str) -> String {
    text.replace(is_unsafe_control, "")
}

/// Foreign text as one harmless line of at most `max_bytes`, with an ellipsis if it was cut.
pub fn one_line(text: &str, max_bytes: usize) -> String {
    let mut kept = text;
    if text.len() > max_bytes {
        kept = &text[..text.floor_char_boundary(max_bytes.saturating_sub('…'.len_utf8()))];
    }
    let ellipsis = if kept.len() < text.len() { "…" } else { "" };
    without_controls(kept).trim().replace(['\n', '\t'], " ") + ellipsis
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_is_bounded_and_harmless() {
        assert_eq!(one_line("a\x1b[2J\nb\u{202e}", 99), "a[2J b");
        assert_eq!(one_line("ééééé", 8), "éé…");
    }
}
