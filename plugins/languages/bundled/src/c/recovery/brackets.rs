//! The code between the directives, with its brackets matched.

use proagent_language::{Parsed, Span};

use crate::c::tokens::Token;
use crate::c::words::{Keyword, keyword};

/// Tokens that are looked up by index. Past the end there are empty ones.
pub struct Code<'a> {
    pub file: &'a str,
    pub is_cpp: bool,
    tokens: Vec<Token<'a>>,
    /// For each opening bracket the index of its partner, and for any other token its own.
    ends: Vec<usize>,
}

impl<'a> Code<'a> {
    /// Adds an error for each bracket without a partner.
    pub fn new(file: &'a str, tokens: Vec<Token<'a>>, is_cpp: bool, parsed: &mut Parsed) -> Self {
        let mut code = Self { file, is_cpp, ends: (0..tokens.len()).collect(), tokens };
        let unmatched = code.match_brackets();
        parsed.errors.extend(unmatched.into_iter().map(|index| code.span(index)));
        code
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn token(&self, index: usize) -> Token<'a> {
        let end = Token { text: "", start: self.file.len(), starts_line: true };
        self.tokens.get(index).copied().unwrap_or(end)
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.token(index).text
    }

    pub fn span(&self, index: usize) -> Span {
        self.token(index).span()
    }

    /// The last token that starts before this byte. There must be one.
    pub fn last_before(&self, byte: usize) -> usize {
        self.tokens.partition_point(|token| token.start < byte) - 1
    }

    pub fn keyword(&self, index: usize) -> Option<Keyword> {
        keyword(self.text(index), self.is_cpp)
    }

    /// Whether a token is a word that is not reserved.
    pub fn is_name(&self, index: usize) -> bool {
        self.token(index).is_word() && self.keyword(index).is_none()
    }

    /// The bracket that closes the one at `index`, or else `index`.
    pub fn end(&self, index: usize) -> usize {
        self.ends.get(index).copied().unwrap_or(index)
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.end(index) + 1
    }

    /// The token after the parentheses at `index`, or `index` if there are none.
    pub fn after_parentheses(&self, index: usize) -> usize {
        if self.text(index) == "(" { self.after(index) } else { index }
    }

    /// The token after the template arguments at `index`, or `index` if there are none.
    pub fn after_angles(&self, index: usize) -> usize {
        // Without a limit, a long row of comparisons would be read again from each of them.
        const MOST_DEPTH: usize = 32;
        let mut at = index;
        let mut depth = 0;
        loop {
            match self.text(at) {
                // `N < 2` compares, and `1 << N` shifts.
                "<" if at == index || self.token(at - 1).is_word() && self.text(at + 1) != "<" => {
                    depth += 1;
                }
                _ if at == index || depth > MOST_DEPTH => return index,
                ">" if depth == 1 => return at + 1,
                ">" => depth -= 1,
                ";" | "}" | "" => return index,
                _ => {}
            }
            at = self.after(at);
        }
    }

    /// Fills in `ends`, and returns the brackets that have no partner.
    fn match_brackets(&mut self) -> Vec<usize> {
        let count = |mark| self.tokens.iter().filter(|token| token.text == mark).count();
        let mut missing = count("{").saturating_sub(count("}"));
        let mut unmatched = Vec::new();
        // Parentheses are matched within their braces, so that a stray one spoils no more than
        // those.
        let mut braces: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut round = Vec::new();
        for index in 0..self.len() {
            match self.text(index) {
                "(" | "[" => round.push(index),
                ")" | "]" => match round.pop() {
                    Some(open) => self.ends[open] = index,
                    None => unmatched.push(index),
                },
                "{" => braces.push((index, std::mem::take(&mut round))),
                "}" if braces.is_empty() => unmatched.push(index),
                "}" => {
                    while let Some((open, outer)) = braces.pop() {
                        self.ends[open] = index;
                        unmatched.extend(std::mem::replace(&mut round, outer));
                        // Where braces are missing, one at the margin also closes the indented
                        // ones.
                        let closes_more =
                            missing > 0 && self.is_at_margin(index) && !braces.is_empty();
                        if !closes_more || !self.is_on_indented_line(open) {
                            break;
                        }
                        unmatched.push(open);
                        missing -= 1;
                    }
                }
                _ => {}
            }
        }
        for (open, outer) in braces {
            self.ends[open] = self.len() - 1;
            unmatched.push(open);
            unmatched.extend(outer);
        }
        unmatched.extend(round);
        unmatched
    }

    fn is_at_margin(&self, index: usize) -> bool {
        let start = self.token(index).start;
        start == 0 || self.file[..start].ends_with('\n')
    }

    fn is_on_indented_line(&self, index: usize) -> bool {
        let first = self.tokens[..=index].iter().rposition(|token| token.starts_line);
        first.is_some_and(|first| !self.is_at_margin(first))
    }
}
