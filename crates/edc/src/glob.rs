//! EDC's own glob dialect, which no crate has: `**` absorbs no slash, braces are literal, and a
//! class is JavaScript's. Like JavaScript, it counts in UTF-16 units.

use std::ops::RangeInclusive;

use super::work::WorkLimit;

/// What starting a match costs, in comparisons. It allocates.
const SETUP_COST: usize = 20;

/// A set of UTF-16 units.
type Ranges = Vec<RangeInclusive<u16>>;

const SLASH: RangeInclusive<u16> = 0x2f..=0x2f;
const LINE_ENDS: [RangeInclusive<u16>; 3] = [0x0a..=0x0a, 0x0d..=0x0d, 0x2028..=0x2029];
const DIGITS: [RangeInclusive<u16>; 1] = [0x30..=0x39];
const WORD: [RangeInclusive<u16>; 4] = [0x30..=0x39, 0x41..=0x5a, 0x5f..=0x5f, 0x61..=0x7a];
const SPACES: [RangeInclusive<u16>; 10] = [
    0x09..=0x0d,
    0x20..=0x20,
    0xa0..=0xa0,
    0x1680..=0x1680,
    0x2000..=0x200a,
    0x2028..=0x2029,
    0x202f..=0x202f,
    0x205f..=0x205f,
    0x3000..=0x3000,
    0xfeff..=0xfeff,
];

/// A compiled pattern.
pub struct Glob(Vec<Step>);

/// One position in a pattern.
struct Step {
    accepts: Ranges,
    /// Whether it takes any number of units, and not exactly one.
    repeats: bool,
}

impl Glob {
    /// Compiles a pattern. None if a class is invalid.
    pub fn new(pattern: &str) -> Option<Self> {
        let units: Vec<u16> = pattern.encode_utf16().collect();
        let mut rest = &units[..];
        let mut steps = Vec::new();
        let after_last_bracket =
            units.iter().rev().take_while(|&&it| it != u16::from(b']')).count();
        while let Some((&unit, after)) = rest.split_first() {
            // Without this bound, each `[` that is never closed would search the whole rest.
            let closable = &after[..after.len().saturating_sub(after_last_bracket)];
            let class_end = || closable.iter().position(|&it| it == u16::from(b']'));
            let (accepts, repeats, extra) = match u8::try_from(unit) {
                Ok(b'*') if after.first() == Some(&unit) => (all_but(&LINE_ENDS), true, 1),
                Ok(b'*') => (all_but(&[SLASH]), true, 0),
                Ok(b'?') => (all_but(&[SLASH]), false, 0),
                Ok(b'[') if let Some(end) = class_end() => (class(&after[..end])?, false, end + 1),
                _ => (vec![unit..=unit], false, 0),
            };
            steps.push(Step { accepts, repeats });
            rest = &after[extra..];
        }
        Some(Self(steps))
    }

    /// Whether the pattern matches all of `path`. It follows every way of matching at once, so no
    /// pattern takes exponential time. The result means nothing if `work` runs out.
    pub fn matches(&self, path: &str, work: &mut WorkLimit) -> bool {
        let mut reached = Vec::new();
        let mut next = Vec::new();
        self.reach(0, &mut reached);
        work.spend(SETUP_COST + reached.len());
        for unit in path.encode_utf16() {
            if work.is_spent() {
                return false;
            }
            for &at in reached.iter().filter(|&&at| at < self.0.len()) {
                work.spend(1 + self.0[at].accepts.len());
                if self.0[at].accepts.iter().any(|range| range.contains(&unit)) {
                    self.reach(at + usize::from(!self.0[at].repeats), &mut next);
                }
            }
            work.spend(next.len());
            if next.is_empty() {
                return false;
            }
            std::mem::swap(&mut reached, &mut next);
            next.clear();
        }
        reached.last() == Some(&self.0.len())
    }

    /// Adds a step, and those that follow it if it can be skipped. Steps come in rising order.
    fn reach(&self, mut at: usize, reached: &mut Vec<usize>) {
        while reached.last().is_none_or(|&last| last < at) {
            reached.push(at);
            at += usize::from(self.0.get(at).is_some_and(|step| step.repeats));
        }
    }
}

fn all_but(excluded: &[RangeInclusive<u16>]) -> Ranges {
    let mut excluded = excluded.to_vec();
    excluded.sort_by_key(|range| *range.start());
    let mut ranges = Vec::new();
    let mut start = 0;
    for range in excluded {
        if u32::from(*range.start()) > start {
            ranges.push(start as u16..=range.start() - 1);
        }
        start = start.max(u32::from(*range.end()) + 1);
    }
    ranges.extend(u16::try_from(start).ok().map(|start| start..=u16::MAX));
    ranges
}

/// A member of a character class.
enum Member {
    Unit(u16),
    Set(Ranges),
}

impl Member {
    fn into_ranges(self) -> Ranges {
        match self {
            Self::Unit(unit) => vec![unit..=unit],
            Self::Set(ranges) => ranges,
        }
    }
}

/// What the class with this text between its brackets accepts. None if it is invalid.
fn class(body: &[u16]) -> Option<Ranges> {
    const DASH: u16 = b'-' as u16;
    let negated = body.strip_prefix(&[u16::from(b'^')]);
    let mut rest = negated.unwrap_or(body);
    let mut ranges = Vec::new();
    while !rest.is_empty() {
        let first = member(&mut rest)?;
        let [DASH, _, ..] = rest else {
            ranges.extend(first.into_ranges());
            continue;
        };
        rest = &rest[1..];
        match (first, member(&mut rest)?) {
            (Member::Unit(low), Member::Unit(high)) if low > high => return None,
            (Member::Unit(low), Member::Unit(high)) => ranges.push(low..=high),
            // A dash beside `\d` and its kind is itself a member.
            (first, last) => {
                ranges
                    .extend([first.into_ranges(), vec![DASH..=DASH], last.into_ranges()].concat());
            }
        }
    }
    Some(if negated.is_some() { all_but(&ranges) } else { ranges })
}

/// Takes one member from the start of `rest`.
fn member(rest: &mut &[u16]) -> Option<Member> {
    let unit = *rest.split_off_first()?;
    if unit != u16::from(b'\\') {
        return Some(Member::Unit(unit));
    }
    let escaped = *rest.split_off_first()?;
    let mut hex = |digits: usize| {
        let text =
            String::from_utf16(rest.get(..digits)?).ok().filter(|it| !it.starts_with('+'))?;
        let unit = u16::from_str_radix(&text, 16).ok()?;
        *rest = &rest[digits..];
        Some(unit)
    };
    Some(match u8::try_from(escaped).unwrap_or_default() {
        b'd' => Member::Set(DIGITS.into()),
        b'D' => Member::Set(all_but(&DIGITS)),
        b'w' => Member::Set(WORD.into()),
        b'W' => Member::Set(all_but(&WORD)),
        b's' => Member::Set(SPACES.into()),
        b'S' => Member::Set(all_but(&SPACES)),
        b'x' => Member::Unit(hex(2).unwrap_or(escaped)),
        b'u' => Member::Unit(hex(4).unwrap_or(escaped)),
        // These stand for the control characters from backspace to carriage return.
        letter => Member::Unit(
            b"btnvfr".iter().position(|&it| it == letter).map_or(escaped, |at| 8 + at as u16),
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::{Glob, WorkLimit};

    fn matches(pattern: &str, path: &str) -> bool {
        Glob::new(pattern).unwrap().matches(path, &mut WorkLimit::new(u64::MAX))
    }

    #[test]
    fn the_dialect_is_not_gitignore() {
        for (pattern, matching, other) in [
            ("*.c", ".c", "a/b.c"),
            ("**/*.c", "a/b/c.c", "a.c"),
            ("m/**/x", "m//x", "m/x"),
            ("d/**", "d/", "d"),
            ("a**z", "a/b/z", "a\nz"),
            ("a*b*c", "abcbc", "abcb"),
            ("??", "🦀", "é"),
            ("{a,b}", "{a,b}", "a"),
            ("[!a]", "!", "b"),
            ("x[^a]y", "x/y", "xay"),
            ("[^]", "/", ""),
            ("[a-c-]", "-", "d"),
            (r"[\d-x]", "-", "a"),
            (r"[^\W_]", "Q", "_"),
            (r"[\x41\t]", "A", "x"),
            ("a[b", "a[b", "ab"),
        ] {
            assert!(matches(pattern, matching) && !matches(pattern, other), "{pattern}");
        }
        assert!(!matches("a[]", "a"));
        assert!(Glob::new("[z-a]").is_none());
    }

    #[test]
    fn many_stars_do_not_backtrack() {
        assert!(!matches(&("**a".repeat(200) + "b"), &"a".repeat(2000)));
    }

    #[test]
    fn many_open_brackets_are_literal() {
        let text = "[".repeat(500_000);
        assert!(matches(&text, &text));
    }
}
