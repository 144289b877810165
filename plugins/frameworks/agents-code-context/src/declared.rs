//! Reads the names in a contract's Dependencies and Ownership sections.

use serde::{Deserialize, Serialize};

use crate::document::{Document, Kind};

/// Words that mark a sub-heading of Dependencies as listing something else.
const CONTRARY_WORDS: [&str; 7] = ["no", "not", "by", "dependents", "consumers", "avoid", "banned"];

/// What people write when there is nothing to declare.
const PLACEHOLDERS: [&str; 5] = ["none", "n/a", "nothing", "tbd", "todo"];

#[derive(Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    pub line: u32,
}

/// The names under Dependencies. As in ACC, a line is split at `,` and `;`, and a part's first word
/// counts if it has a slash. A word without one counts where it cannot be prose.
pub fn dependencies(contract: &Document) -> Vec<Declared> {
    let mut found = Vec::new();
    let mut is_contrary = false;
    let mut is_in_prose = false;
    let mut is_in_brackets = false;
    for (line, text) in lines(contract, Kind::Dependencies) {
        let item = without_bullet(text);
        let is_heading = text.starts_with('#');
        if is_heading {
            let is_listed = |word| CONTRARY_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
            is_contrary = text.split_whitespace().any(is_listed);
        }
        // A bullet, heading or blank line starts afresh. Any other line continues a wrapped one.
        if item.is_some() || is_heading || text.is_empty() {
            (is_in_prose, is_in_brackets) = (false, false);
        }
        if is_contrary || is_heading || text.starts_with('<') || text.starts_with("```") {
            continue;
        }
        for part in item.unwrap_or(text).split([',', ';']).map(str::trim) {
            let name = link_target(part).unwrap_or_else(|| first_word(part));
            let unbracketed = part.split('(').next().unwrap_or(part).trim();
            let ends = [":", " - ", "—", "–"].iter().filter_map(|it| unbracketed.find(it));
            let head = &unbracketed[..ends.min().unwrap_or(unbracketed.len())];
            // `Internal:` introduces a list, and is not on it.
            let stands_alone =
                !head.trim().contains(' ') && !part.trim_end_matches('*').ends_with(':');
            let is_set_apart = stands_alone || item.is_some() && part.starts_with('`');
            let is_name = name.contains('/') || is_set_apart && !is_in_prose && !is_in_brackets;
            let is_placeholder = PLACEHOLDERS.iter().any(|it| it.eq_ignore_ascii_case(name));
            if is_name && !is_placeholder && name.contains(char::is_alphanumeric) {
                found.push(Declared { name: name.replace('\\', "/"), line });
            }
            is_in_prose |= !is_in_brackets && unbracketed.contains(' ');
            if let Some(last) = part.rfind(['(', ')']) {
                is_in_brackets = part[last..].starts_with('(');
            }
        }
    }
    found
}

/// The names under Ownership: `Owner: x` lines and bullets.
pub fn owners(contract: &Document) -> Vec<Declared> {
    let owner = |(line, text): (u32, &str)| {
        let item = without_bullet(text);
        let labelled = item.unwrap_or(text).split_once(':').filter(|(label, _)| {
            matches!(label.trim_matches(['*', ' ']).to_lowercase().as_str(), "owner" | "owners")
        });
        let name = labelled.map(|(_, name)| name).or(item)?.trim_matches(['`', '*', ' ']);
        (!name.is_empty()).then(|| Declared { name: name.into(), line })
    };
    lines(contract, Kind::Ownership).filter_map(owner).collect()
}

fn lines(contract: &Document, kind: Kind) -> impl Iterator<Item = (u32, &str)> {
    contract.of_kind(kind).flat_map(|section| {
        // The title of an underlined heading has no `#` to give it away.
        let lines = contract.text_of(section).lines().map(str::trim);
        let lines = lines.map(|line| if line == section.title { "#" } else { line });
        (contract.lines.number_at(section.bytes.start)..).zip(lines)
    })
}

fn without_bullet(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_number.len() < line.len() {
        after_number.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+', '•'])
    };
    rest.filter(|rest| rest.starts_with([' ', '\t']) || line.starts_with(['-', '•'])).map(str::trim)
}

/// Where a Markdown link at the start of `part` leads, unless that is a web address.
fn link_target(part: &str) -> Option<&str> {
    let (_, rest) = part.strip_prefix('[')?.split_once("](")?;
    rest.split([')', '#']).next().filter(|target| !target.contains("://"))
}

fn first_word(part: &str) -> &str {
    let word = part.split_whitespace().next().unwrap_or_default();
    let word = word.split("](").next().unwrap_or(word);
    let word = word.trim_start_matches(['`', '*', '(', '[', '"']);
    let word = word.trim_end_matches(['`', '*', ')', ']', '"', ':', '.']);
    // One underscore on each side is emphasis, and two are part of a name such as `__tests__`.
    let emphasised = word.strip_prefix('_').and_then(|word| word.strip_suffix('_'));
    emphasised.filter(|word| !word.starts_with('_') || word.contains('/')).unwrap_or(word)
}
