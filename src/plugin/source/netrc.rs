//! Finds a host's name and password in the user's `.netrc`, which git reads through curl.

use proagent_base::storage::{self, MIB};
use proagent_base::text::decode;

pub fn credentials(host: &str) -> Option<(String, String)> {
    let home = std::env::home_dir()?;
    let names: &[&str] = if cfg!(windows) { &[".netrc", "_netrc"] } else { &[".netrc"] };
    let bytes = names.iter().find_map(|name| storage::read_regular(&home.join(name), MIB).ok())?;
    find(&decode(bytes)?, host.trim_matches(['[', ']']))
}

/// The first entry for `host`, or else the default one, which stands last.
pub fn find(text: &str, host: &str) -> Option<(String, String)> {
    let mut is_wanted = false;
    let mut login = None;
    let mut password = None;
    for (key, value) in pairs(text) {
        match key.as_str() {
            "machine" | "default" if is_wanted => break,
            "machine" => is_wanted = value.eq_ignore_ascii_case(host),
            "default" => is_wanted = true,
            "login" if is_wanted => login = Some(value),
            "password" if is_wanted => password = Some(value),
            _ => {}
        }
    }
    Some((login.unwrap_or_default(), password?))
}

/// Each key in lower case with its value, without comments and macros. As in curl, an unknown word is
/// passed over by itself. A value may begin with `#`, and one in quotes may have spaces and escapes.
fn pairs(text: &str) -> Vec<(String, String)> {
    let word = regex::Regex::new(r#""((?:\\.|[^"\\])*)"|\S+"#).expect("the pattern is valid");
    let mut pairs = Vec::new();
    let mut open_key = None;
    let mut is_in_macro = false;
    for line in text.lines().map(str::trim) {
        is_in_macro &= !line.is_empty();
        if is_in_macro || line.starts_with('#') {
            continue;
        }
        for found in word.captures_iter(line) {
            if let Some(key) = open_key.take() {
                let value = match found.get(1) {
                    Some(quoted) => quoted.as_str().replace("\\\"", "\"").replace("\\\\", "\\"),
                    None => found[0].into(),
                };
                pairs.push((key, value));
                continue;
            }
            let key = found[0].to_ascii_lowercase();
            is_in_macro = key == "macdef";
            match key.as_str() {
                "machine" | "login" | "password" | "account" => open_key = Some(key),
                "default" => pairs.push((key, String::new())),
                _ if is_in_macro || key.starts_with('#') => break,
                _ => {}
            }
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_gets_its_own_entry_or_else_the_default() {
        let text = "# machine b.example\nmachine a.example login ann password default\n\
                    macdef init\nmachine b.example password macro\n\n\
                    machine B.example\n  password \"two \\\"words\"\n  login bo\n\
                    default login any password other";
        let found = ["a.example", "b.example", "c.example"].map(|host| find(text, host).unwrap());
        let found = found.map(|(login, password)| format!("{login}:{password}"));
        assert_eq!(found, ["ann:default", "bo:two \"words", "any:other"]);
        assert_eq!(find("machine a.example login ann password p", "b.example"), None);
    }

    #[test]
    fn comments_and_unknown_words_hide_no_password() {
        for text in [
            "machine a login ann # two words\npassword #p\\q",
            "machine a login ann #one\npassword #p\\q # the password expires",
            "#work account\n\n# my machine\nmachine a # not the default\nlogin ann password #p\\q",
            "machine a protocol https passive login ann\npassword\n\"#p\\\\q\"",
        ] {
            assert_eq!(find(text, "a"), Some(("ann".into(), "#p\\q".into())), "{text}");
        }
    }
}
