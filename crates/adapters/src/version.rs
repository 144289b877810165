//! Plain `X.Y.Z` versions, and the pins that a declaration puts on them. The format allows only a
//! part of what `semver` reads.

use semver::{Comparator, Version, VersionReq};

pub fn parse(text: &str) -> Option<Version> {
    Version::parse(text).ok().filter(|version| version.pre.is_empty() && version.build.is_empty())
}

/// One bare version, or two to four comparisons that must all hold.
pub fn parse_pin(text: &str) -> Option<VersionReq> {
    let comparators: Vec<_> = text.split_whitespace().map(comparison).collect::<Option<_>>()?;
    let is_bare = parse(text.trim()).is_some();
    (is_bare || (2..=4).contains(&comparators.len())).then_some(VersionReq { comparators })
}

fn comparison(term: &str) -> Option<Comparator> {
    let version = term.trim_start_matches(['<', '>', '=']);
    parse(version)?;
    // Without a sign, `semver` would also allow later versions.
    let sign = if version == term { "=" } else { "" };
    Comparator::parse(&format!("{sign}{term}")).ok()
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
