//! Plain `X.Y.Z` versions, and the pins that a declaration puts on them.

use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Three numbers, each as its length and its digits, so that numbers of any size sort by value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Version<'a>([(usize, &'a str); 3]);

impl<'a> Version<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut numbers = text.splitn(3, '.').map(|digits| {
            let is_padded = digits.len() > 1 && digits.starts_with('0');
            (is_number(digits) && !is_padded).then_some((digits.len(), digits))
        });
        Some(Self([numbers.next()??, numbers.next()??, numbers.next()??]))
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each sign, with the orderings that it allows. `>=` must be tried before `>`, and no sign last.
const COMPARISONS: [(&str, &[Ordering]); 6] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
    ("=", &[Equal]),
    ("", &[Equal]),
];

/// One bare version, or two to four comparisons that must all hold.
pub struct Pin<'a>(Vec<(&'static [Ordering], Version<'a>)>);

impl<'a> Pin<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let term = |term: &'a str| {
            COMPARISONS.iter().find_map(|(sign, allowed)| {
                Some((*allowed, Version::parse(term.strip_prefix(sign)?)?))
            })
        };
        let terms: Vec<_> = text.split_whitespace().map(term).collect::<Option<_>>()?;
        let is_bare = Version::parse(text.trim()).is_some();
        (is_bare || (2..=4).contains(&terms.len())).then_some(Self(terms))
    }

    pub fn allows(&self, version: &Version) -> bool {
        self.0.iter().all(|(allowed, bound)| allowed.contains(&version.cmp(bound)))
    }
}
