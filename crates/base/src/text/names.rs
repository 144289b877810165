//! Picks a name that is free, or the one that was probably meant.

/// `wanted`, or else `wanted-2`, `wanted-3` and so on.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| !is_taken(name)).expect("the names never end")
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    // In a short name, one slip already scores low.
    let score = |candidate: &str| match strsim::damerau_levenshtein(&typed, candidate) {
        0 | 1 => 1.0,
        _ => strsim::jaro_winkler(&typed, candidate),
    };
    let scored = candidates.iter().map(|candidate| (score(candidate), *candidate));
    scored.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_a_suggestion_and_another_word_does_not() {
        let suggested = ["gti", "FileSys", "wiki"].map(|it| closest(it, &["git", "filesystem"]));
        assert_eq!(suggested, [Some("git"), Some("filesystem"), None]);
    }
}
