//! Reads the start of a declaration, and tells its name from the types and macros around it.

use proagent_language::Span;

use super::brackets::Code;
use crate::c::words::{Keyword, looks_like_macro};

/// A type, a name or a macro, such as `int`, `A<T>::b(…)` or `__aligned(8)`.
#[derive(Clone, Copy)]
pub struct Word {
    /// The last name in it.
    pub name: Span,
    /// The name before that.
    pub owner: Option<Span>,
    /// The `(` after it.
    pub arguments: Option<usize>,
    /// Whether it is spelled as macros are.
    pub may_be_macro: bool,
    /// Whether it starts with an underscore, as the macros of compilers and kernels do.
    is_reserved: bool,
    is_operator: bool,
    /// The token after it and its arguments.
    pub next: usize,
}

/// A declaration, up to its first value, body or comma.
#[derive(Default)]
pub struct Head<'a> {
    /// The words after the last one that is known to be a type.
    pub words: Vec<Word>,
    /// Whether a type comes before `words`.
    pub has_type: bool,
    /// `struct` or the like. Its name is the first of `words`.
    pub tag: Option<&'a str>,
    /// The name, where syntax alone shows it, as in `(*name)(…)` and `operator==`.
    pub certain_name: Option<Word>,
    pub is_pointer: bool,
    pub is_constant: bool,
    pub is_typedef: bool,
    pub is_extern: bool,
    pub is_friend: bool,
    /// The token after the head.
    pub next: usize,
}

impl<'a> Head<'a> {
    pub fn read(code: &Code<'a>, first: usize) -> Self {
        let mut head = Self { next: first, ..Self::default() };
        while let Some(next) = head.step(code, head.next) {
            head.next = next;
            let just_read = head.words.last().filter(|word| word.next == next);
            if let Some(body) = just_read.and_then(|word| old_style_body(code, word.arguments?)) {
                head.next = body;
            }
        }
        head
    }

    /// Takes in what stands at `at`, and returns the token after it, unless the head ends here.
    fn step(&mut self, code: &Code<'a>, at: usize) -> Option<usize> {
        let text = code.text(at);
        match (text, code.keyword(at)) {
            ("template", Some(_)) => {
                return Some(after_constraint(code, code.after_angles(at + 1)));
            }
            // After a function's parameters, the rest is an expression.
            ("requires", Some(_)) if self.words.last().is_some_and(|it| it.arguments.is_some()) => {
                return None;
            }
            (_, Some(Keyword::Attribute)) | ("throw" | "try", Some(_)) => {
                return Some(code.after_parentheses(at + 1));
            }
            ("[", _) if starts_attribute(code, at) => return Some(code.after(at)),
            ("const" | "constexpr", _) => self.is_constant = true,
            ("typedef", _) => self.is_typedef = true,
            ("extern", _) => {
                self.is_extern = true;
                return Some(at + 1 + usize::from(code.token(at + 1).is_literal()));
            }
            ("friend", Some(_)) => self.is_friend = true,
            (_, Some(Keyword::Specifier)) => {}
            ("*" | "&" | "^", _) => self.is_pointer = true,
            ("(", _) => return self.name_in_parentheses(code, at),
            (_, Some(Keyword::Type)) => {
                (self.has_type, self.tag) = (true, None);
                self.words.clear();
                let takes_arguments = text.contains("type");
                return Some(if takes_arguments { code.after_parentheses(at + 1) } else { at + 1 });
            }
            (_, Some(Keyword::Tag)) => {
                // The first of `enum class` says what it is.
                if !(self.tag == Some("enum") && self.words.is_empty()) {
                    (self.has_type, self.is_pointer, self.tag) = (false, false, Some(text));
                }
                self.words.clear();
            }
            _ => {
                let word = Word::read(code, at)?;
                if word.is_operator {
                    self.certain_name = Some(word);
                }
                if !(code.is_cpp && matches!(text, "final" | "override")) {
                    self.words.push(word);
                }
                return Some(word.next);
            }
        }
        Some(at + 1)
    }

    /// Reads `(*name)(…)`, `(*name)[…]` or `(name)(…)`.
    fn name_in_parentheses(&mut self, code: &Code, open: usize) -> Option<usize> {
        if self.certain_name.is_some() || !wraps_name(code, open) {
            return None;
        }
        let mut at = open + 1;
        let mut is_pointer = false;
        let mut name = None;
        while !matches!(code.text(at), ")" | "[" | ";" | "") {
            is_pointer |= matches!(code.text(at), "*" | "&" | "^");
            let word = Word::read(code, at);
            name = word.or(name);
            at = word.map_or(at + 1, |word| word.next);
        }
        let mut name = name?;
        if !is_pointer && code.text(code.after(open)) == "(" {
            name.arguments = Some(code.after(open));
        }
        name.next = code.after_parentheses(code.after(open));
        self.certain_name = Some(name);
        Some(name.next)
    }

    /// The words that may be the name: all but the first, unless the type came before that.
    fn candidates(&self) -> &[Word] {
        if self.has_type { &self.words } else { self.words.get(1..).unwrap_or_default() }
    }

    /// The name of the function that this declares after a return type.
    pub fn function(&self, code: &Code) -> Option<Word> {
        if let Some(name) = self.certain_name {
            return name.arguments.map(|_| name);
        }
        // In `A() GUARD(x)` the first word is the name, and not a type.
        let first = self.words.first()?;
        if !self.has_type
            && first.arguments.is_some()
            && !first.may_be_macro
            && self.candidates().iter().all(|it| it.may_be_macro)
        {
            return None;
        }
        let with_arguments = || self.candidates().iter().filter(|word| word.arguments.is_some());
        let has_type =
            self.has_type || self.is_pointer || (!first.may_be_macro && self.tag.is_none());
        let only_word = match self.candidates() {
            [word] if has_type => Some(word),
            _ => None,
        };
        with_arguments()
            .find(|word| !word.may_be_macro)
            .or_else(|| with_arguments().find(|word| word.has_parameters(code)))
            .or(only_word.filter(|word| word.arguments.is_some()))
            .copied()
    }

    /// The name of the variable or typedef that this declares.
    pub fn variable(&self) -> Option<Word> {
        let plain = || self.candidates().iter().rev().filter(|word| word.arguments.is_none());
        // Of `int __user *NAME __initdata`, capitals are the likelier name.
        let is_capitals = |word: &&Word| !word.is_reserved;
        let guess = || {
            plain()
                .find(|it| !it.may_be_macro)
                .or(plain().find(is_capitals))
                .or(plain().next_back())
        };
        self.certain_name.or_else(|| guess().copied())
    }

    /// The name of the type that this defines, as in `class EXPORT A`.
    pub fn type_name(&self) -> Option<Word> {
        let plain = || self.words.iter().rev().filter(|word| word.arguments.is_none());
        plain().find(|word| !word.may_be_macro).or(plain().next()).copied()
    }
}

impl Word {
    pub fn read(code: &Code, first: usize) -> Option<Self> {
        let mut at = first + usize::from(code.text(first) == "::");
        let mut owner = None;
        loop {
            let is_operator = code.is_cpp && code.text(at) == "operator";
            let last = match code.text(at) {
                _ if is_operator => end_of_operator(code, at),
                "~" if code.is_name(at + 1) => at + 1,
                _ if code.is_name(at) => at,
                _ => return None,
            };
            let name = code.span(at).through(code.span(last));
            let mut next = if code.is_cpp { code.after_angles(last + 1) } else { last + 1 };
            // In `A ::b` the second name is a new word.
            if code.text(next) == "::" && code.span(next - 1).end == code.span(next).start {
                at = next + 1 + usize::from(code.text(next + 1) == "template");
                if code.text(at) != "*" {
                    owner = Some(name);
                    continue;
                }
                next = at;
            }
            if starts_attribute(code, next) {
                next = code.after(next);
            }
            let has_arguments = code.text(next) == "(" && (is_operator || !wraps_name(code, next));
            return Some(Self {
                name,
                owner,
                arguments: has_arguments.then_some(next),
                may_be_macro: owner.is_none() && at == last && looks_like_macro(code.text(at)),
                is_reserved: code.text(at).starts_with('_'),
                is_operator,
                next: if has_arguments { code.after(next) } else { next },
            });
        }
    }

    /// Whether its parentheses hold parameters, as opposed to a macro's arguments.
    pub fn has_parameters(&self, code: &Code) -> bool {
        self.arguments.is_some_and(|open| match code.keyword(open + 1) {
            Some(keyword) => keyword != Keyword::Other,
            None if code.is_name(open + 1) => {
                code.token(open + 2).is_word()
                    || matches!(code.text(open + 2), "*" | "&" | "::" | "<")
            }
            None => code.text(open + 1) == ")",
        })
    }
}

/// Whether the parentheses at `open` are around a name, with its parameters or its size after them.
fn wraps_name(code: &Code, open: usize) -> bool {
    let next = code.after(open);
    match code.text(next) {
        "(" => true,
        "[" => matches!(code.text(open + 1), "*" | "&"),
        _ => false,
    }
}

/// The token after the `requires A<T> && (…)` at `at`, or `at` if there is none.
fn after_constraint(code: &Code, mut at: usize) -> usize {
    if code.text(at) != "requires" {
        return at;
    }
    at += 1;
    loop {
        at = match code.text(at) {
            "(" => code.after(at),
            "requires" => code.after(code.after_parentheses(at + 1)),
            _ => Word::read(code, at).map_or(at, |word| word.next),
        };
        if !matches!([code.text(at), code.text(at + 1)], ["&", "&"] | ["|", "|"]) {
            return at;
        }
        at += 2;
    }
}

/// Whether `[[` stands at `at`.
fn starts_attribute(code: &Code, at: usize) -> bool {
    code.text(at) == "[" && code.text(at + 1) == "["
}

/// The last token of a name such as `operator()` or `operator const char*`.
fn end_of_operator(code: &Code, first: usize) -> usize {
    let mut last = code.end(first + 1);
    while !matches!(code.text(last + 1), "(" | ";" | "{" | "}" | "")
        && !starts_attribute(code, last + 1)
    {
        last += 1;
    }
    last
}

/// Finds the body of `f(a, b) int a; int b; {`, where the types follow the parentheses at `open`.
fn old_style_body(code: &Code, open: usize) -> Option<usize> {
    // Without a limit on a parameter's tokens, a long table of macros would be read again for each.
    const MOST_TOKENS: usize = 32;
    let mut at = code.after(open);
    if code.is_cpp || !code.token(at).is_word() {
        return None;
    }
    // Each parameter has at most one semicolon, and the body follows the last.
    for parameter in (open + 1..code.end(open)).step_by(2) {
        if !code.is_name(parameter) || !matches!(code.text(parameter + 1), "," | ")") {
            return None;
        }
        let limit = at + MOST_TOKENS;
        while code.text(at) != ";" {
            if at > limit || matches!(code.text(at), "{" | "}" | "") {
                return None;
            }
            at = code.after(at);
        }
        at += 1;
        if code.text(at) == "{" {
            return Some(at);
        }
    }
    None
}
