//! The quick passes over a whole text, which find the places where a credential can be.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::packed::Searcher;
use proagent_base::text::each_block;

use super::bytes::{is_word, skip};
use super::commands::Flag;

/// What a place in the text may be.
#[derive(Clone, Copy)]
pub enum Clue {
    /// Part of a name such as `password`.
    Key,
    /// Part of a private key that has no PEM header.
    PrivateKey,
    Url,
    GoDsn,
    OracleDsn,
    /// A program that takes a password after a one-letter flag.
    Command(Flag),
    /// A program that reads a password from a pipe.
    Pipe,
    /// A function that takes a password after so many arguments.
    Call(usize),
    /// Words that a password in quotes follows.
    String,
    /// Words that a credential follows, such as `Bearer`.
    Scheme,
}

/// The SIMD search tells eight texts apart, in any letter case, and grows slow with many more. So there
/// are several searches.
const COMMON: &[(Clue, &[&str])] = &[
    (Clue::Key, &["pass", "Pass", "PASS", "cret", "CRET", "oken", "OKEN", "pwd", "Pwd", "PWD"]),
    (Clue::Key, &["key", "Key", "KEY", "auth", "Auth", "AUTH"]),
    (Clue::PrivateKey, &["kty"]),
    (Clue::Url, &["://"]),
];

const RARE: &[(Clue, &[&str])] = &[
    (Clue::Key, &["edential", "EDENTIAL", "sig="]),
    (Clue::PrivateKey, &["-Lines:"]),
    (Clue::PrivateKey, &super::private_keys::ENCODED_HEADERS),
    (Clue::GoDsn, &["@tcp(", "@unix("]),
    (Clue::Key, &["salt", "Salt", "SALT"]),
    (Clue::Scheme, &["Bearer ", "Basic "]),
    (Clue::String, &["IDENTIFIED BY ", "SecureString "]),
];

const ARGUMENTS: &[(Clue, &[&str])] = &[
    (Clue::Command(Flag::Account), &["curl"]),
    (Clue::Command(Flag::Joined("-p")), &["mysql", "mariadb"]),
    (Clue::Command(Flag::Separate("-p")), &["sshpass", "mongo", " login"]),
    (Clue::Command(Flag::Separate("-P")), &["sqlcmd"]),
    (Clue::Command(Flag::Separate("-a")), &["redis-cli"]),
    (Clue::Pipe, &["chpasswd"]),
    (Clue::OracleDsn, &[":thin:"]),
];

const OTHERS: &[(Clue, &[&str])] = &[
    (Clue::Key, &["psk", "PSK", "_pw", "_PW", "Pw:", "Pw=", "Pw ", "Pw\""]),
    (Clue::Call(1), &["ogin(", "uth(", "uth=("]),
    (Clue::Call(2), &["nnect(", "nnection(", "PDO("]),
];

/// No provider's token is shorter.
pub const LONG_WORD: usize = 20;

/// Calls `check` for each clue, and goes on from the place that it returns.
pub fn clues(text: &[u8], mut check: impl FnMut(Clue, Range<usize>) -> usize) {
    static SEARCHES: LazyLock<[Search; 4]> =
        LazyLock::new(|| [COMMON, RARE, ARGUMENTS, OTHERS].map(Search::new));
    for search in &*SEARCHES {
        let mut from = 0;
        while let Some((clue, at)) = search.next(text, from) {
            from = check(clue, at.clone()).max(at.end);
        }
    }
}

struct Search {
    clues: Vec<(Clue, &'static str)>,
    /// There is none on processors without SIMD.
    searcher: Option<Searcher>,
}

impl Search {
    fn new(groups: &[(Clue, &[&'static str])]) -> Self {
        let clues = groups.iter().flat_map(|(clue, texts)| texts.iter().map(|text| (*clue, *text)));
        let clues = Vec::from_iter(clues);
        Self { searcher: Searcher::new(clues.iter().map(|(_, text)| text)), clues }
    }

    fn next(&self, text: &[u8], from: usize) -> Option<(Clue, Range<usize>)> {
        let Some(searcher) = &self.searcher else {
            return (from..text.len()).find_map(|at| {
                let (clue, found) =
                    self.clues.iter().find(|(_, it)| text[at..].starts_with(it.as_bytes()))?;
                Some((*clue, at..at + found.len()))
            });
        };
        let hit = searcher.find_in(text, (from..text.len()).into())?;
        Some((self.clues[hit.pattern()].0, hit.range()))
    }
}

/// Calls `check` for each long run of [word bytes](is_word), and goes on from the place that it returns.
pub fn long_words(text: &[u8], mut check: impl FnMut(Range<usize>) -> usize) {
    let mut previous = 0;
    let mut done = 0;
    each_block(text, is_word, |offset, current| {
        let both = u128::from(current) << 64 | u128::from(previous);
        previous = current;
        // A bit stays where it is the last of 2, 4, 8, 16 and then 20 in a row.
        let runs = [1, 2, 4, 8, LONG_WORD - 16].iter().fold(both, |bits, by| bits & bits << by);
        let mut firsts = ((runs & !(runs << 1)) >> 64) as u64;
        while firsts != 0 {
            let known = offset + firsts.trailing_zeros() as usize + 1;
            firsts &= firsts - 1;
            if known - LONG_WORD >= done {
                done = check(known - LONG_WORD..skip(text, known, is_word));
            }
        }
    });
}
