//! Seeded random texts, and what must hold of the result for any text at all.

use proagent_language::{Expression, Parsed, Reach, Span};

/// A xorshift generator. Its seed is fixed, so a failure can be repeated.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % limit as u64) as usize
    }

    pub fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// Up to thirty of the pieces, in any order.
    pub fn jumble(&mut self, pieces: &[&str]) -> String {
        (0..self.below(30)).map(|_| self.pick(pieces)).collect()
    }
}

/// Checks that every span covers whole characters of `text`.
pub fn assert_fits(parsed: &Parsed, text: &str) {
    let mut spans = [&parsed.calls[..], &parsed.comments, &parsed.strings, &parsed.errors].concat();
    for it in &parsed.definitions {
        assert!(it.whole.contains(it.name) && it.whole.contains(it.signature), "{it:?}: {text:?}");
        spans.extend([it.name, it.whole, it.signature].into_iter().chain(it.owner));
    }
    for statements in parsed.statements.iter() {
        for binding in &statements.bindings {
            spans.push(binding.name);
            if let Reach::Within(within) = binding.reach {
                spans.push(within);
            }
        }
        for expression in &statements.expressions {
            if let Expression::Name(name) | Expression::Member { name, .. } = expression {
                spans.push(*name);
            }
        }
    }
    for Span { start, end } in spans {
        assert!(text.get(start..end).is_some(), "{start}..{end} in {text:?}");
    }
}
