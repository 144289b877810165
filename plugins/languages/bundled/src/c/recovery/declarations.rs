//! Goes through the statements outside function bodies, and adds what each one defines, unless the
//! grammar has parsed it.

use proagent_language::{Definition, Kind, Parsed, Scope, Span};

use super::brackets::Code;
use super::head::{Head, Word};
use crate::c::grammar::start_signature_at_name;
use crate::c::words::{Keyword, looks_like_macro};
use crate::statements::Statements;

/// Some statements that are still to be read: the file, or what a pair of braces holds.
#[derive(Clone, Copy)]
struct Block {
    first: usize,
    /// The token after its last.
    end: usize,
    /// Whether it holds the members of a type.
    is_type: bool,
    type_name: Option<Span>,
}

pub fn read(code: &Code, by_grammar: &mut Statements, parsed: &mut Parsed) {
    // Inner blocks wait in a list, because a file may nest more deeply than the stack allows.
    let mut blocks = vec![Block { first: 0, end: code.len(), is_type: false, type_name: None }];
    while let Some(block) = blocks.pop() {
        let mut first = block.first;
        while first < block.end {
            first =
                Statement { code, parsed, blocks: &mut blocks, block, first }.read(by_grammar) + 1;
        }
    }
}

/// One statement. The methods that read it return the index of its last token.
struct Statement<'a> {
    code: &'a Code<'a>,
    parsed: &'a mut Parsed,
    blocks: &'a mut Vec<Block>,
    block: Block,
    first: usize,
}

impl Statement<'_> {
    fn read(&mut self, by_grammar: &mut Statements) -> usize {
        let code = self.code;
        let first = self.first;
        if let Some(last) = self.label().or_else(|| self.lone_macro()) {
            return last;
        }
        let room = code.span(first).through(code.span(self.block.end - 1));
        let scope = if self.block.is_type { Scope::Type } else { Scope::File };
        if let Some(end) = by_grammar.take(room, scope) {
            return code.last_before(end);
        }
        let head = Head::read(code, first);
        let next = head.next;
        match code.text(next) {
            "namespace" if code.is_cpp => return self.namespace(next),
            "using" | "concept" if code.is_cpp => return self.alias(next),
            "{" if head.is_extern && head.words.is_empty() && head.tag.is_none() => {
                return self.enter(next, false, None);
            }
            _ => {}
        }
        if let Some(name) = head.function(code).filter(|_| !head.is_typedef) {
            return self.function(&head, name);
        }
        if let (Some(tag), Some(open)) = (head.tag, self.type_body(&head)) {
            return self.type_definition(&head, tag, open);
        }
        let name = head.variable().or_else(|| head.function(code));
        match (name, head.words.iter().find(|word| word.arguments.is_some())) {
            (_, Some(&word)) if self.is_constructor(word) => self.function(&head, word),
            (None, Some(_)) if code.text(next) == "{" => self.macro_with_body(&head),
            _ => {
                let last = self.end_of_statement(next);
                // `class EXPORT A;` looks like a variable.
                let is_forward = head.tag == Some("class") && !head.is_pointer;
                if let Some(name) = name.filter(|_| !is_forward && !head.is_friend) {
                    self.variables(&head, name, last);
                }
                last
            }
        }
    }

    /// Reads `public:` or `private slots:`.
    fn label(&self) -> Option<usize> {
        let code = self.code;
        let first = self.first;
        let is_access = matches!(code.text(first), "public" | "protected" | "private");
        let colon = first + 1 + usize::from(is_access && code.is_name(first + 1));
        let is_bit_field = code.token(colon + 1).is_literal();
        (code.is_name(first) && code.text(colon) == ":" && !is_bit_field).then_some(colon)
    }

    /// Reads a macro that ends its line and has no semicolon, such as `Q_OBJECT`.
    fn lone_macro(&self) -> Option<usize> {
        let code = self.code;
        let first = self.first;
        let next = code.after_parentheses(first + 1);
        let has_arguments = next > first + 1;
        let is_macro = looks_like_macro(code.text(first));
        let follower = code.token(next);
        if !code.is_name(first)
            || !follower.starts_line
            || !(follower.is_word() || follower.text == "~")
        {
            return None;
        }
        let gap = &code.file[code.span(next - 1).end..follower.start];
        let starts_statement = gap.matches('\n').count() > 1
            || matches!(follower.text, "public" | "protected" | "private" | "~")
            || code.keyword(next).is_some_and(|it| is_macro && it != Keyword::Attribute);
        ((is_macro || has_arguments) && starts_statement).then_some(next - 1)
    }

    fn namespace(&mut self, keyword: usize) -> usize {
        let code = self.code;
        let head = Head::read(code, keyword + 1);
        if code.text(head.next) != "{" {
            return self.end_of_statement(head.next);
        }
        if let Some(name) = head.type_name() {
            self.define(Kind::Module, name, Some(head.next), code.end(head.next));
        }
        self.enter(head.next, false, None)
    }

    /// Reads `using A = B;` or `concept A = B;`.
    fn alias(&mut self, keyword: usize) -> usize {
        let head = Head::read(self.code, keyword + 1);
        let last = self.end_of_statement(head.next);
        if let (Some(&name), "=") = (head.words.first(), self.code.text(head.next)) {
            self.define(Kind::Type, name, None, last);
        }
        last
    }

    fn is_constructor(&self, word: Word) -> bool {
        let name = word.name.of(self.code.file);
        let is_types_name = self.block.type_name.is_some_and(|it| it.of(self.code.file) == name);
        is_types_name || word.owner.is_some() || name.starts_with('~')
    }

    fn function(&mut self, head: &Head, name: Word) -> usize {
        let code = self.code;
        let body = self.function_body(head.next);
        let last = body.map_or_else(|| self.end_of_statement(head.next), |open| code.end(open));
        // `A a(1);` makes a variable.
        if body.is_none() && name.arguments.is_some_and(|open| code.token(open + 1).is_literal()) {
            self.variables(head, name, last);
            return last;
        }
        let kind =
            if self.block.is_type && !head.is_friend { Kind::Method } else { Kind::Function };
        let has_initializers = code.text(head.next) == ":";
        let end_of_signature = if has_initializers { Some(head.next) } else { body };
        self.define(kind, name, end_of_signature, last).is_declaration =
            body.is_none() && !matches!(code.text(last - 1), "default" | "delete");
        if let Some(open) = body {
            self.find_local_types(open);
        }
        last
    }

    /// Finds a function's `{`, past a trailing return type or a constructor's initializers.
    fn function_body(&self, mut at: usize) -> Option<usize> {
        let code = self.code;
        let mut has_initializers = false;
        loop {
            match code.text(at) {
                ":" => has_initializers = true,
                // `requires (T a) { … }` within a constraint has braces of its own.
                "requires" if matches!(code.text(at - 1), "requires" | "&" | "|") => {
                    at = code.after_parentheses(at + 1);
                }
                "{" if has_initializers && (code.is_name(at - 1) || code.text(at - 1) == ">") => {}
                "{" => return Some(at),
                ";" | "}" | "" => return None,
                "=" if code.text(at + 1) == "{" => return None,
                _ => {}
            }
            at = code.after(at);
        }
    }

    /// Reads `TEST(Suite, Name) {`, `HANDLER(name) {`, or a function without a return type.
    fn macro_with_body(&mut self, head: &Head) -> usize {
        let code = self.code;
        let open = head.next;
        let last = code.end(open);
        let Some((mut word, at)) =
            head.words.iter().rev().find_map(|it| Some((*it, it.arguments? + 1)))
        else {
            return last;
        };
        let is_test = word.may_be_macro && word.name.of(code.file).contains("TEST");
        let quoted = (at..word.next).map(|it| code.token(it)).find(|it| it.text.starts_with('"'));
        match quoted {
            Some(title) if is_test => word.name = title.span().trimmed(code.file, &['"']),
            _ if is_test && code.text(at + 1) == "," && code.token(at + 2).is_word() => {
                (word.owner, word.name) = (Some(code.span(at)), code.span(at + 2));
            }
            _ if !word.may_be_macro || word.has_parameters(code) => {}
            _ if code.is_name(at) => word.name = code.span(at),
            _ => return last,
        }
        let kind = if is_test { Kind::Test } else { Kind::Function };
        self.define(kind, word, Some(open), last).is_test = is_test;
        self.find_local_types(open);
        last
    }

    /// Queues the named types that are defined in a function's body.
    fn find_local_types(&mut self, open: usize) {
        let code = self.code;
        let mut at = open + 1;
        while at < code.end(open) {
            let is_definition = matches!(code.text(at), "struct" | "class")
                && code.is_name(at + 1)
                && matches!(code.text(at + 2), "{" | ":" | "final");
            let body = is_definition.then(|| self.type_body(&Head::read(code, at))).flatten();
            if let Some(body) = body {
                let end = code.after(body);
                self.blocks.push(Block { first: at, end, is_type: false, type_name: None });
                at = code.end(body);
            }
            at += 1;
        }
    }

    /// Finds a type's `{`, past its base types.
    fn type_body(&self, head: &Head) -> Option<usize> {
        let code = self.code;
        let mut at = head.next;
        if code.text(at) == ":" {
            while !matches!(code.text(at), "{" | ";" | "}" | "") {
                at = code.after_angles(code.after(at));
            }
        }
        (code.text(at) == "{" && !head.is_pointer).then_some(at)
    }

    /// Reads `struct A { … } b;`, with or without `typedef`.
    fn type_definition(&mut self, head: &Head, tag: &str, open: usize) -> usize {
        let code = self.code;
        let close = code.end(open);
        let mut tail = Head::read(code, close + 1);
        (tail.has_type, tail.is_typedef, tail.is_constant) =
            (true, head.is_typedef, head.is_constant);
        let has_tail =
            matches!(code.text(tail.next), ";" | "," | "=" | "[") && tail.next < self.block.end;
        let last = if has_tail { self.end_of_statement(tail.next) } else { close };
        let declared =
            tail.variable().filter(|it| has_tail && (head.is_typedef || !it.may_be_macro));

        let kind = match tag {
            "class" => Kind::Class,
            "enum" => Kind::Enum,
            _ => Kind::Struct,
        };
        let name = head.type_name().or(declared.filter(|_| head.is_typedef));
        if let Some(name) = name {
            self.define(kind, name, Some(open), last);
        }
        let spelling = |word: Word| word.name.of(code.file);
        if let Some(declared) = declared {
            if !head.is_typedef || name.map(spelling) != Some(spelling(declared)) {
                self.define(self.kind_of_variable(&tail), declared, Some(open), last);
            }
            self.further_variables(&tail, last);
        }
        if kind == Kind::Enum {
            self.enum_members(open);
        } else {
            self.enter(open, true, name.map(|word| word.name));
        }
        last
    }

    fn enum_members(&mut self, open: usize) {
        let code = self.code;
        let mut first = open + 1;
        while first < code.end(open) {
            // A macro here stands for any number of members.
            if !code.is_name(first) || code.text(first + 1) == "(" {
                first = code.after(first);
                continue;
            }
            let mut next = first;
            while next < code.end(open) && code.text(next) != "," {
                next = code.after(next);
            }
            let name = code.span(first);
            let whole = code.span(first).through(code.span(next - 1));
            let member = Definition::new(Kind::Field, name, whole, whole.first_line(code.file));
            self.parsed.definitions.push(member);
            first = next + 1;
        }
    }

    fn variables(&mut self, head: &Head, name: Word, last: usize) {
        self.define(self.kind_of_variable(head), name, None, last).is_declaration =
            head.is_extern && self.code.text(head.next) != "=";
        self.further_variables(head, last);
    }

    /// Adds the `b` and `c` of `int a, *b = 0, c[2];`.
    fn further_variables(&mut self, head: &Head, last: usize) {
        let code = self.code;
        let mut at = head.next;
        while at < last {
            if code.text(at) == "," {
                let mut further = Head::read(code, at + 1);
                further.has_type = true;
                let ends_well = matches!(code.text(further.next), "," | ";" | "=" | "[" | ":");
                if let Some(name) = further.variable().filter(|_| ends_well) {
                    self.define(self.kind_of_variable(head), name, None, last).is_declaration =
                        head.is_extern;
                }
            }
            at = if code.is_cpp && code.is_name(at) {
                code.after_angles(at + 1)
            } else {
                code.after(at)
            };
        }
    }

    fn kind_of_variable(&self, head: &Head) -> Kind {
        if head.is_typedef {
            Kind::Type
        } else if self.block.is_type {
            Kind::Field
        } else if head.is_constant {
            Kind::Constant
        } else {
            Kind::Variable
        }
    }

    /// Finds the semicolon. Braces end a statement too, unless they are a value.
    fn end_of_statement(&self, mut at: usize) -> usize {
        let code = self.code;
        while at < self.block.end && code.text(at) != ";" {
            let next = code.after(at);
            if matches!(code.text(at), "{" | "}") && code.token(next).is_word() {
                return next - 1;
            }
            at = next;
        }
        at.min(self.block.end - 1)
    }

    /// Queues the statements in the braces at `open`, and returns the closing one.
    fn enter(&mut self, open: usize, is_type: bool, type_name: Option<Span>) -> usize {
        let end = self.code.end(open);
        self.blocks.push(Block { first: open + 1, end, is_type, type_name });
        end
    }

    /// Adds a definition that ends with the token `last`. Its signature ends before the token
    /// `body`.
    fn define(
        &mut self,
        kind: Kind,
        word: Word,
        body: Option<usize>,
        last: usize,
    ) -> &mut Definition {
        let code = self.code;
        let whole = code.span(self.first).through(code.span(last).max(word.name));
        let end = match body {
            Some(body) => code.span(body).start,
            None if matches!(kind, Kind::Function | Kind::Method) => whole.end,
            None => word.name.through(whole).first_line(code.file).end,
        };
        let mut start = self.first;
        while code.text(start) == "[" || code.text(start) == "__attribute__" {
            start = if code.text(start) == "[" {
                code.after(start)
            } else {
                code.after_parentheses(start + 1)
            };
        }
        let signature = Span::new(code.span(start).start.min(word.name.start), end);
        let mut definition =
            Definition { owner: word.owner, ..Definition::new(kind, word.name, whole, signature) };
        if word.name.start > end {
            start_signature_at_name(&mut definition, code.file);
        }
        self.parsed.definitions.push_mut(definition)
    }
}
