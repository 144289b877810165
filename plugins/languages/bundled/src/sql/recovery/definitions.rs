//! Finds each `CREATE` statement, where it ends, and the columns of a table, unless the grammar
//! has parsed it.

use proagent_language::{Definition, Kind, Parsed, Scope, Span};

use crate::sql::tokens::{Token, TokenKind, last_name};
use crate::statements::Statements;

/// The most words between `CREATE` and what it creates. MySQL's `DEFINER = …` takes several.
const MOST_MODIFIERS: usize = 16;

/// The words that start a table's constraint, and so are not a column's name.
pub const CONSTRAINTS: [&str; 11] = [
    "check",
    "constraint",
    "exclude",
    "foreign",
    "fulltext",
    "index",
    "key",
    "like",
    "period",
    "primary",
    "unique",
];

pub fn read(tokens: &[Token], text: &str, by_grammar: &mut Statements, parsed: &mut Parsed) {
    let mut package_end = 0;
    let mut parsed_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        if token.span.start < parsed_end {
            continue;
        }
        let statement = &tokens[at..];
        // T-SQL defines a procedure anew with `ALTER`.
        let is_alter = token.is("alter")
            && statement.get(1).is_some_and(|it| it.is_any(&["proc", "procedure"]));
        let starts_statement = token.starts_line || tokens[at - 1].is_any(&[";", "begin", "then"]);
        let room = Span::new(token.span.start, text.len());
        if starts_statement && let Some(end) = by_grammar.take(room, Scope::File) {
            parsed_end = end;
        } else if starts_statement
            && (token.is("create") || is_alter && !tokens[at.saturating_sub(1)].is("or"))
        {
            if let Some((Kind::Module, length)) = create(statement, text, parsed) {
                package_end = at + length;
            }
        } else if at < package_end && token.is_any(&["procedure", "function"]) {
            parsed.definitions.extend(package_member(&tokens[at..package_end]));
        }
    }
}

fn kind_of(word: Token) -> Option<Kind> {
    Some(match word.text.to_ascii_lowercase().as_str() {
        "table" | "view" | "index" => Kind::Table,
        "function" | "procedure" | "proc" | "trigger" | "aggregate" | "macro" => Kind::Function,
        "type" | "domain" => Kind::Type,
        "schema" | "package" | "database" => Kind::Module,
        "sequence" | "policy" | "rule" | "event" | "synonym" => Kind::Other,
        _ => return None,
    })
}

/// Adds what the statement at the start of `tokens` creates. Returns its kind and number of tokens.
fn create(tokens: &[Token], text: &str, parsed: &mut Parsed) -> Option<(Kind, usize)> {
    let modifiers = tokens.iter().enumerate().take(MOST_MODIFIERS).skip(1);
    let mut modifiers =
        modifiers.take_while(|(_, it)| !it.is_any(&[";", "(", "as", "on", "with", "create"]));
    let (mut keyword, mut kind) = modifiers.find_map(|(at, &word)| Some((at, kind_of(word)?)))?;
    // In `EVENT TRIGGER` and `TABLE FUNCTION` the second word counts.
    if tokens.get(keyword + 1)?.is_any(&["trigger", "function"]) {
        (keyword, kind) = (keyword + 1, Kind::Function);
    }
    let is_filler = |it: &&Token| it.is_any(&["if", "not", "exists", "concurrently", "body"]);
    let at_name =
        last_name(tokens, keyword + 1 + tokens[keyword + 1..].iter().take_while(is_filler).count());
    let name = tokens.get(at_name).filter(|name| !name.is("on"))?.name()?;

    let is_package = tokens[keyword].is("package");
    let statement = &tokens[..length(tokens, at_name, kind == Kind::Function || is_package)];
    let whole = statement[0].span.through(statement[statement.len() - 1].span);
    let rest = &statement[at_name + 1..];
    let has_columns = tokens[keyword].is("table") && rest.first().is_some_and(|it| it.is("("));
    let body = if has_columns { rest.first() } else { body(rest) };
    let signature = Span::new(whole.start, body.map_or(whole.end, |body| body.span.start));
    // `ALTER PROCEDURE a RENAME TO b` defines nothing.
    if body.is_none() && tokens[0].is("alter") {
        return None;
    }
    parsed.definitions.push(Definition::new(kind, name, whole, signature));
    if has_columns {
        columns(&rest[1..], text, parsed);
    }
    Some((kind, statement.len()))
}

/// The word that ends a head.
fn body<'a>(tokens: &'a [Token<'a>]) -> Option<&'a Token<'a>> {
    let mut depth = 0;
    let mut previous = "";
    tokens.iter().find(|token| {
        depth += depth_change(token);
        // T-SQL allows `@a AS int` and `EXECUTE AS OWNER` in a head.
        let is_in_head = previous.starts_with('@') || previous.eq_ignore_ascii_case("execute");
        previous = token.text;
        depth == 0 && !is_in_head && token.is_any(&["as", "is", "begin"])
    })
}

fn depth_change(token: &Token) -> isize {
    isize::from(token.is("(")) - isize::from(token.is(")"))
}

/// How many tokens the statement has. The semicolons in a routine's body do not end it.
fn length(tokens: &[Token], at_name: usize, is_routine: bool) -> usize {
    let mut blocks = 0usize;
    let mut is_quoted = false;
    // After `AS`, T-SQL and PL/SQL may have statements outside any `BEGIN`.
    let mut is_open_ended = false;
    for (at, token) in tokens.iter().enumerate().skip(at_name + 1) {
        let next = tokens.get(at + 1);
        let next_is = |words| next.is_some_and(|next| next.is_any(words));
        let is_alone = token.starts_line && next.is_none_or(|next| next.starts_line);
        let ends_batch =
            token.kind == TokenKind::Delimiter || (is_alone && token.is_any(&["go", "/"]));
        let is_nested = blocks > 0 || (is_open_ended && is_temporary(&tokens[at..]));
        let starts_another = token.is("create") && token.starts_line && !is_nested;
        if token.kind == TokenKind::BodyQuote {
            // A statement inside a body ends with that body.
            if !is_quoted && !tokens[at - 1].is_any(&["as", "do"]) {
                return at;
            }
            (is_quoted, is_open_ended) = (!is_quoted, false);
        } else if is_quoted {
            continue;
        } else if ends_batch || starts_another {
            return at;
        } else if token.is(";") && blocks == 0 && !is_open_ended {
            return at + 1;
        } else if !is_routine {
            continue;
        } else if token.is_any(&["as", "is"]) && blocks == 0 {
            is_open_ended |= next.is_some_and(|next| next.kind == TokenKind::Word);
        } else if opens_block(tokens, at) {
            blocks += 1;
        } else if token.is("end") && !next_is(&["if", "loop", "while", "repeat", "for"]) {
            blocks = blocks.saturating_sub(1);
        }
    }
    tokens.len()
}

/// Whether the token at `at` is a `BEGIN` or a `CASE` that an `END` closes.
fn opens_block(tokens: &[Token], at: usize) -> bool {
    let starts_transaction = tokens
        .get(at + 1)
        .is_some_and(|it| it.is_any(&["tran", "transaction", "distributed", ";"]));
    (tokens[at].is("begin") && !starts_transaction)
        || (tokens[at].is("case") && !tokens[at - 1].is("end"))
}

/// Whether a statement is `CREATE TABLE #name`, which belongs to the procedure around it.
fn is_temporary(statement: &[Token]) -> bool {
    statement.get(2).is_some_and(|name| name.text.starts_with('#'))
}

/// A procedure or a function in an Oracle package, which ends with its `END` if it has a body.
fn package_member(tokens: &[Token]) -> Option<Definition> {
    let name = *tokens.get(1)?;
    let semicolon = tokens.iter().position(|token| token.is(";"))?;
    let body = body(&tokens[..semicolon]);
    let mut last = semicolon;
    if body.is_some() {
        let mut blocks = 0usize;
        let mut has_begun = false;
        let end = (2..tokens.len() - 1).find(|&at| {
            has_begun |= tokens[at].is("begin");
            blocks += usize::from(opens_block(tokens, at));
            let closes = tokens[at].is("end") && !tokens[at + 1].is_any(&["if", "loop"]);
            blocks = blocks.saturating_sub(usize::from(closes));
            has_begun && blocks == 0
        })?;
        last = end + tokens[end..].iter().position(|token| token.is(";"))?;
    }
    let whole = tokens[0].span.through(tokens[last].span);
    let signature = Span::new(whole.start, body.map_or(whole.end, |body| body.span.start));
    let member = Definition::new(Kind::Function, name.name()?, whole, signature);
    Some(Definition { is_declaration: body.is_none(), ..member })
}

/// Adds the columns in `tokens`, which start after a table's opening parenthesis.
fn columns(tokens: &[Token], text: &str, parsed: &mut Parsed) {
    let mut first = 0;
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += depth_change(token);
        if depth < 0 || (depth == 0 && token.is(",")) {
            if let Some(name) = tokens[first].name().filter(|_| !tokens[first].is_any(&CONSTRAINTS))
            {
                let whole = tokens[first].span.through(tokens[at - 1].span);
                parsed.definitions.push(Definition::new(
                    Kind::Field,
                    name,
                    whole,
                    whole.first_line(text),
                ));
            }
            first = at + 1;
        }
        if depth < 0 {
            return;
        }
    }
}
