//! Finds the tokens that providers give a shape of their own.

use std::ops::Range;
use std::sync::LazyLock;

use super::bytes::{
    byte_at, byte_before, contains, is_word, line_before, skip, skip_back, skip_up_to,
};
use super::scan::LONG_WORD;
use super::values::{is_number, is_placeholder, is_random};
use super::{SHORT_MASK, Span};

/// Prefixes that nothing else has.
const PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- gloas- \
    glsoat- glft- glagent- GR1348941 sk_live_ sk_test_ rk_live_ rk_test_ whsec_ xoxb- xoxp- xoxa- xoxr- \
    xoxs- xoxe- xoxc- xapp-1- AIza GOCSPX- sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- pypi-Ag \
    dop_v1_ doo_v1_ dor_v1_ shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- dckr_pat_ lin_api_ glsa_ glc_ey \
    sntrys_ sntryu_ PMAK- NRAK- ATATT3 ATCTT3 xkeysib- pscale_tkn_ pscale_pw_ tskey- rubygems_ \
    sb_secret_ lsv2_pt_ lsv2_sk_ ops_ey CFPAT- AKCp bkua_ nvapi- pplx-";

/// Prefixes that names have too, each with the least length of what follows.
const SHORT_PREFIXES: &[(&str, usize)] = &[
    ("sk-", 32),
    ("npm_", 36),
    ("hf_", 30),
    ("gsk_", 40),
    ("xai-", 40),
    ("r8_", 36),
    ("dapi", 32),
    ("key-", 32),
    ("re_", 30),
    ("ntn_", 40),
    ("secret_", 43),
    ("sbp_", 40),
    ("pul-", 40),
    ("figd_", 36),
    ("nfp_", 36),
    ("fo1_", 40),
    ("oy2", 43),
    ("cio", 32),
    ("pcsk_", 40),
    ("sqp_", 40),
    ("squ_", 40),
];

/// What stands before the first long word of a token with dots in it.
const DOTTED_PREFIXES: &[&str] =
    &["SG.", "hvs.", "hvb.", "hvr.", "ya29.", "dp.pt.", "sl.", ".atlasv1."];

/// Addresses whose last part is the secret.
const WEBHOOKS: &[&str] = &[
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "/IncomingWebhook/",
];

/// Checks the long word at `word`, and returns how far the text is dealt with.
pub fn find(text: &[u8], word: Range<usize>, found: &mut Vec<Span>) -> usize {
    let unescaped = word.start + escape_length(text, word.start)..word.end;
    // Most long words are names, with no digit and no two capitals in a row.
    let is_name = || {
        let value = &text[word.clone()];
        value.iter().zip(&value[1..]).fold(true, |is_name, (first, second)| {
            is_name
                & !second.is_ascii_digit()
                & !(first.is_ascii_uppercase() & second.is_ascii_uppercase())
        })
    };
    let token = match [word.start, unescaped.start]
        .into_iter()
        .find(|&at| is_token(&text[at..word.end], true))
    {
        // GitLab's newer tokens end in a version and a checksum.
        Some(start) if text[start..].starts_with(b"gl") => Some(start..dotted_end(text, word.end)),
        Some(start) => Some(start..word.end),
        None if is_name() => None,
        None => joined(text, word.clone()).or_else(|| by_context(text, unescaped)),
    };
    let Some(token) = token else { return word.end };
    let end = token.end;
    if !is_placeholder(&text[token.clone()]) && !contains(&text[token.clone()], SHORT_MASK) {
        found.push(token.into());
    }
    end
}

/// How many of the bytes at `at` finish an escape such as `\n` or `%20`.
fn escape_length(text: &[u8], at: usize) -> usize {
    match byte_before(text, at) {
        b'\\' => 1,
        b'%' => 2,
        _ => 0,
    }
}

/// A token that is joined to a name.
fn joined(text: &[u8], word: Range<usize>) -> Option<Range<usize>> {
    let joints = memchr::memchr2_iter(b'_', b'-', &text[word.start..word.end - LONG_WORD]);
    let mut tails = joints.take(6).map(|at| word.start + at + 1..word.end);
    tails.find(|tail| is_token(&text[tail.clone()], false))
}

fn is_token(word: &[u8], is_whole: bool) -> bool {
    /// The prefixes by their first byte, with the least length after those that names have too.
    type Table = [Vec<(&'static [u8], Option<usize>)>; 128];
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        let mut table: Table = std::array::from_fn(|_| Vec::new());
        let short = SHORT_PREFIXES.iter().map(|&(prefix, least)| (prefix, Some(least)));
        for (prefix, least) in PREFIXES.split(' ').map(|it| (it, None)).chain(short) {
            table[usize::from(prefix.as_bytes()[0])].push((prefix.as_bytes(), least));
        }
        table
    });
    let has_prefix = |&(prefix, least): &(&[u8], Option<usize>)| {
        let Some(body) = (word[1] == prefix[1]).then(|| word.strip_prefix(prefix)).flatten() else {
            return false;
        };
        let is_mixed = || body.iter().any(|it| it.is_ascii_digit() || it.is_ascii_uppercase());
        match least {
            None => body.len() >= 16 && is_mixed(),
            Some(least) => is_whole && body.len() >= least && is_mixed() && is_random(body),
        }
    };
    let is_capital = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    match word {
        // AWS, Twilio, Mailchimp.
        [b'A', b'K' | b'S', b'I', b'A', id @ ..] => id.len() == 16 && id.iter().all(is_capital),
        [b'S', b'K', id @ ..] => id.len() == 32 && id.iter().all(u8::is_ascii_hexdigit),
        _ if word.get(32..35) == Some(b"-us") && word[..32].iter().all(u8::is_ascii_hexdigit) => {
            word.len() > 35 && is_number(&word[35..])
        }
        _ => TABLE[usize::from(word[0])].iter().any(has_prefix),
    }
}

/// Tokens of several words, and those known by what stands before them.
fn by_context(text: &[u8], word: Range<usize>) -> Option<Range<usize>> {
    let before = &text[..word.start];
    let value = &text[word.clone()];
    if byte_at(text, word.end) == b'.' && is_signed_token(text, word.clone()) {
        return Some(word.start..dotted_end(text, word.end));
    }
    let start = match byte_before(text, word.start) {
        b'.' => {
            let prefix = DOTTED_PREFIXES.iter().find(|it| before.ends_with(it.as_bytes()))?;
            let start = word.start - prefix.len();
            let is_apart = prefix.starts_with('.')
                || !is_word(byte_before(text, start))
                || byte_before(text, start - 1) == b'\\';
            return (is_apart && is_random(value)).then(|| start..dotted_end(text, word.end));
        }
        // Telegram: the bot's number comes first.
        b':' if value.starts_with(b"AA") && (34..=36).contains(&value.len()) => {
            let start = skip_back(text, word.start - 1, 12, |byte| byte.is_ascii_digit());
            (word.start - start > 8).then_some(start)?
        }
        b'/' if byte_at(text, word.end) != b'/' || value.len() == 32 => {
            let line = line_before(text, word.start, 200);
            let address = line.rsplit(|byte| b" \"'".contains(byte)).next()?;
            WEBHOOKS.iter().any(|it| contains(address, it)).then_some(word.start)?
        }
        // Microsoft Entra's client secrets.
        b'~' if before.ends_with(b"8Q~") || before.ends_with(b"7Q~") => {
            let end = skip_up_to(text, word.end, 20, |it| is_word(it) || b"~.".contains(&it));
            return Some(skip_back(text, word.start - 1, 5, is_word)..end);
        }
        _ => return None,
    };
    is_random(value).then_some(start..word.end)
}

/// A JSON Web Token or a Discord bot's token, whose first part is `first`.
fn is_signed_token(text: &[u8], first: Range<usize>) -> bool {
    let second = first.end + 1..skip(text, first.end + 1, is_word);
    if byte_at(text, second.end) != b'.' {
        return false;
    }
    let third = &text[second.end + 1..skip(text, second.end + 1, is_word)];
    match &text[first] {
        [b'e', b'y', b'J', ..] => third.len() >= 10,
        id @ [b'M' | b'N' | b'O', ..] => {
            id.len() <= 28 && second.len() == 6 && third.len() >= 27 && is_random(third)
        }
        _ => false,
    }
}

/// The end of the words that dots join to the one which ends at `end`.
fn dotted_end(text: &[u8], mut end: usize) -> usize {
    while byte_at(text, end) == b'.' && is_word(byte_at(text, end + 1)) {
        end = skip(text, end + 1, is_word);
    }
    end
}
