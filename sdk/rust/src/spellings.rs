//! Finds one name in the other styles that code, settings and flags give it.

use crate::{Project, Quote, Result};

/// What stands before a field's name in its accessors.
const VERBS: [&str; 3] = ["get", "set", "is"];

/// A name in one style, and the lines that have it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spelling {
    /// Such as `public-url`, for `PUBLIC_URL`.
    pub text: String,
    /// Source comes first.
    pub places: Vec<Quote>,
}

impl Project {
    /// The other spellings of `name` that stand in the files, each with up to `limit` lines.
    ///
    /// They are its words in each case and with each separator, and its accessors. A name in capitals
    /// is also tried without its first word, since an environment variable starts with the program's name.
    pub fn spellings(&self, name: &str, scopes: &[String], limit: u32) -> Result<Vec<Spelling>> {
        let words = self.words(&[name])?.remove(0);
        let words = Vec::from_iter(words.iter().map(|it| it.text.as_str()));
        let mut texts = styles(&words);
        // `useHTTP2` and `UseHTTP2` differ only in their first letter.
        if words.len() > 1 && name.contains(char::is_lowercase) && name.contains(char::is_uppercase)
        {
            let mut letters = name.chars();
            let lowered = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters);
            texts.extend([lowered.collect(), capitalised(name)]);
        }
        if !name.contains(char::is_lowercase) && words.len() > 2 {
            texts.extend(styles(&words[1..]));
        } else if !name.contains(['-', '.']) && !words.is_empty() {
            let own = String::from_iter(words.iter().map(|it| capitalised(it)));
            texts.extend(VERBS.map(|verb| format!("{verb}{own}")));
            texts.push(format!("Get{own}"));
        }
        let mut found = Vec::<Spelling>::new();
        for text in texts {
            if text != name.trim_start_matches('-') && found.iter().all(|it| it.text != text) {
                let mut places = self.quotes(&text, scopes, limit)?;
                places.retain(|it| it.share == 1.0);
                found.push(Spelling { text, places });
            }
        }
        found.retain(|it| !it.places.is_empty());
        Ok(found)
    }
}

/// The usual ways to join some words, which are in lower case.
fn styles(words: &[&str]) -> Vec<String> {
    /// Go writes these in capitals.
    const INITIALISMS: [&str; 10] =
        ["api", "db", "html", "http", "id", "ip", "json", "sql", "uri", "url"];
    let Some((first, rest)) = words.split_first() else { return Vec::new() };
    let as_in_go = |word: &str| match INITIALISMS.contains(&word.trim_end_matches(char::is_numeric))
    {
        true => word.to_uppercase(),
        false => capitalised(word),
    };
    let mut styles = vec![words.join("-"), words.join("_"), words.join(".")];
    for raised in [&capitalised as &dyn Fn(&str) -> String, &as_in_go] {
        let rest = String::from_iter(rest.iter().map(|it| raised(it)));
        styles.extend([format!("{first}{rest}"), format!("{}{rest}", raised(first))]);
    }
    styles.push(words.join("_").to_uppercase());
    styles
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
