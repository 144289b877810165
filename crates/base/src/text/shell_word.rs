//! Writes a foreign word into a command that someone will paste, into a shell that we cannot know.
//!
//! The Unix shells, fish, PowerShell and `cmd.exe` agree on no escape, and `cmd.exe` does not even
//! take single quotes. So a word is written only if it needs no escape in any of them.

const MAX_BYTES: usize = 1000;

/// `word` as one argument, or else `placeholder`, for which the user has to put it in.
pub fn shell_word(word: &str, placeholder: &str) -> String {
    let word = word.replace(std::path::MAIN_SEPARATOR, "/");
    let word = if word.starts_with('-') { format!("./{word}") } else { word };
    let has_only = |marks: &str| {
        let is_allowed =
            |c: char| c.is_alphanumeric() || "/._-+:@#=".contains(c) || marks.contains(c);
        (1..=MAX_BYTES).contains(&word.len()) && word.chars().all(is_allowed)
    };
    if has_only("") && !word.starts_with(['#', '@', '=']) {
        word
    } else if has_only(" ,'()[]{}~*?") {
        format!("\"{word}\"")
    } else if has_only(" ,${}") && !word.contains(" -") {
        // As in a header that names a variable. `cmd.exe` would split it, so no part may be a flag.
        format!("'{word}'")
    } else {
        placeholder.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_name_is_one_word() {
        let words = ["src/größe.key", "John's (old) notes", "-rf", "@a/b", "Key: Bearer ${TOKEN}"];
        assert_eq!(
            words.map(|word| shell_word(word, "PATH")),
            [
                "src/größe.key",
                "\"John's (old) notes\"",
                "./-rf",
                "\"@a/b\"",
                "'Key: Bearer ${TOKEN}'"
            ]
        );
    }

    #[test]
    fn what_some_shell_would_act_on_is_not_written() {
        let for_unix = ["$(id)", "`id`", "a;id", "a\nid", "a\"b", "a'$b", "!!"];
        let for_windows =
            ["a&calc", "a|b", "%PATH%", "a^b", "a>b", "a\u{2019}b", "${A} --allow-post"];
        for word in for_unix.into_iter().chain(for_windows).chain([""]) {
            assert_eq!(shell_word(word, "PATH"), "PATH", "{word}");
        }
        // fish takes a backslash for an escape even between single quotes.
        assert!(!shell_word(r"a\' b", "PATH").contains('\\'));
    }
}
