//! Reads the text of a query.

use tree_sitter::Language;

use super::label::Label;
use super::pattern::{Children, Field, Pattern, Predicate, Query, Rule, Shape, Test};
use crate::Sight;

/// The most patterns in one rule. Reading and matching recurse, at most once for each.
const MAX_PATTERNS: usize = 100;

type Result<T> = std::result::Result<T, String>;

pub fn read<'q>(source: &'q str, grammar: &Language) -> Result<Query<'q>> {
    let mut reader = Reader {
        rest: source,
        grammar,
        query: Query::default(),
        predicates: Vec::new(),
        trims: Vec::new(),
        patterns: 0,
    };
    match reader.rules() {
        Ok(()) => Ok(reader.query),
        Err(problem) => {
            let line = source[..source.len() - reader.rest.len()].matches('\n').count() + 1;
            Err(format!("bad query, at line {line}: {problem}"))
        }
    }
}

struct Reader<'q, 'g> {
    rest: &'q str,
    grammar: &'g Language,
    query: Query<'q>,
    /// These three are of the rule that is being read.
    predicates: Vec<Predicate<'q>>,
    trims: Vec<(Label, Vec<char>)>,
    patterns: usize,
}

impl<'q> Reader<'q, '_> {
    fn rules(&mut self) -> Result<()> {
        while !self.ahead().is_empty() {
            if self.take("(#set!") {
                self.setting()?;
                continue;
            }
            self.patterns = 0;
            let pattern = self.pattern()?;
            let predicates = std::mem::take(&mut self.predicates);
            if let Some(stray) = predicates.iter().find(|it| !pattern.has_capture(it.capture)) {
                return Err(format!("nothing is captured as `@{}`", stray.capture));
            }
            let trims = std::mem::take(&mut self.trims);
            self.query.rules.push(Rule { pattern, predicates, trims });
        }
        Ok(())
    }

    fn setting(&mut self) -> Result<()> {
        match self.word()? {
            "implicit-receiver" => self.query.has_implicit_receiver = true,
            "sight" => {
                self.query.sight = Some(match self.word()? {
                    "none" => Sight::None,
                    "folder" => Sight::Folder,
                    "package" => Sight::Package,
                    "project" => Sight::Project,
                    other => return Err(format!("there is no sight `{other}`")),
                });
            }
            other => return Err(format!("there is no setting `{other}`")),
        }
        self.expect(")")
    }

    fn pattern(&mut self) -> Result<Pattern<'q>> {
        self.patterns += 1;
        if self.patterns > MAX_PATTERNS {
            return Err("the pattern is too large".into());
        }
        let mut field = None;
        if self.ahead().starts_with(char::is_alphabetic) {
            field = Some(self.field()?);
            self.expect(":")?;
        }
        let shape = self.shape()?;
        let is_any_number = self.take("*");
        let is_optional = is_any_number || self.take("?");
        let is_repeated = is_any_number || self.take("+");
        let mut captures = Vec::new();
        while self.take("@") {
            captures.push(self.capture()?);
        }
        Ok(Pattern { field, shape, captures, is_anchored: false, is_optional, is_repeated })
    }

    fn shape(&mut self) -> Result<Shape<'q>> {
        if self.take("_") {
            return Ok(Shape::Anything);
        } else if self.take("\"") {
            return Ok(Shape::Token(self.string()?));
        } else if self.take("[") {
            let mut choices = Vec::new();
            while !self.take("]") {
                choices.push(self.pattern()?);
            }
            return Ok(Shape::OneOf(choices));
        }
        self.expect("(")?;
        if self.ahead().starts_with(['(', '[', '"']) {
            // Brackets that only keep a pattern together with its predicates.
            let group = self.children()?;
            if group.patterns.len() != 1 {
                return Err("a row of siblings needs their parent around it".into());
            }
            return Ok(Shape::OneOf(group.patterns));
        }
        Ok(Shape::Node { kind: self.word()?, children: self.children()? })
    }

    /// Reads through the closing bracket.
    fn children(&mut self) -> Result<Children<'q>> {
        let mut children = Children::default();
        let mut is_anchored = false;
        while !self.take(")") {
            if self.take(".") {
                is_anchored = true;
            } else if self.take("!") {
                children.without.push(self.field()?);
            } else if self.take("(#") {
                self.predicate()?;
            } else {
                children.patterns.push(Pattern { is_anchored, ..self.pattern()? });
                is_anchored = false;
            }
        }
        Ok(Children { are_last: is_anchored, ..children })
    }

    fn predicate(&mut self) -> Result<()> {
        let name = self.word()?;
        self.expect(if name == "trim" { "!" } else { "?" })?;
        self.expect("@")?;
        let (capture, label) = self.capture()?;
        let mut words = Vec::new();
        while self.take("\"") {
            words.push(self.string()?);
        }
        self.expect(")")?;
        if name == "trim" {
            self.trims.push((label, words.concat().chars().collect()));
            return Ok(());
        }
        let test = match name.strip_prefix("not-").unwrap_or(name) {
            "eq" | "any-of" => Test::Equals,
            "starts-with" => Test::StartsWith,
            "contains" => Test::Contains,
            "capitalized" => Test::Capitalized,
            _ => return Err(format!("there is no predicate `#{name}?`")),
        };
        let is_negated = name.starts_with("not-");
        self.predicates.push(Predicate { capture, test, words, is_negated });
        Ok(())
    }

    fn capture(&mut self) -> Result<(&'q str, Label)> {
        let name = self.word()?;
        Ok((name, Label::named(name).ok_or_else(|| format!("there is no capture `@{name}`"))?))
    }

    fn field(&mut self) -> Result<Field> {
        let name = self.word()?;
        let field = self.grammar.field_id_for_name(name);
        field.ok_or_else(|| format!("the grammar has no field `{name}`"))
    }

    /// Reads what follows an opening quote.
    fn string(&mut self) -> Result<String> {
        let mut string = String::new();
        let mut characters = self.rest.chars();
        while let Some(character) = characters.next() {
            match character {
                '"' => {
                    self.rest = characters.as_str();
                    return Ok(string);
                }
                '\\' => string.extend(characters.next().map(unescaped)),
                _ => string.push(character),
            }
        }
        Err("a string is not closed".into())
    }

    fn word(&mut self) -> Result<&'q str> {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let length = self.ahead().bytes().take_while(is_part).count();
        let word;
        (word, self.rest) = self.rest.split_at(length);
        if word.is_empty() { Err("expected a name".into()) } else { Ok(word) }
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.take(mark) { Ok(()) } else { Err(format!("expected `{mark}`")) }
    }

    /// Moves past `mark` if that comes next.
    fn take(&mut self, mark: &str) -> bool {
        let after = self.ahead().strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Moves past blank space and comments, and returns what is left.
    fn ahead(&mut self) -> &'q str {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |it| it.1).trim_ascii_start();
        }
        self.rest
    }
}

/// What a character stands for after a backslash.
fn unescaped(character: char) -> char {
    match character {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        other => other,
    }
}
