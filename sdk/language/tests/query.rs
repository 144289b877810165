//! Languages made from a grammar and a query of their own.

use std::collections::BTreeSet;

use proagent_language::tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};
use proagent_language::{Expression, Kind, Parsed, Reach, Sight, Span, parse_with_query};

const LUA: &str = r#"
local a, b = f(1, x), g "s" -- both
function M.add(p, q --[[ last ]]) return p.y + h() end
function empty() end
t = { k = 1, 2, run = function(z) z:go(t, u, v) end }
"#;

fn lua(query: &str, text: &str) -> Parsed {
    parse_with_query(tree_sitter_lua::LANGUAGE, query, text).unwrap()
}

fn texts<'a>(spans: &[Span], text: &'a str) -> Vec<&'a str> {
    spans.iter().map(|span| span.of(text)).collect()
}

/// What a pattern captures as `@name`, in the order of the file.
fn names(pattern: &str) -> Vec<Span> {
    lua(&format!("({pattern}) @reference.call"), LUA).calls
}

/// The same, by tree-sitter's own matching.
fn names_by_tree_sitter(pattern: &str) -> Vec<Span> {
    let grammar = tree_sitter_lua::LANGUAGE.into();
    let query = Query::new(&grammar, pattern).unwrap();
    let mut parser = Parser::new();
    parser.set_language(&grammar).unwrap();
    let tree = parser.parse(LUA, None).unwrap();
    let name = query.capture_index_for_name("name").unwrap();
    let unquoted = |node| Span::from(node).trimmed(LUA, &['"']);
    let mut names = BTreeSet::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(&query, tree.root_node(), LUA.as_bytes());
    while let Some(found) = matches.next() {
        names.extend(found.nodes_for_capture_index(name).map(unquoted));
    }
    Vec::from_iter(names)
}

#[test]
fn patterns_match_as_they_do_in_tree_sitter() {
    for pattern in [
        "(identifier) @name",
        "\"function\" @name",
        "(function_call name: (identifier) @name)",
        "(arguments (_) @name)",
        "(arguments . (_) @name)",
        "(arguments (_) @name .)",
        "(arguments (identifier) . (identifier) @name)",
        "(arguments (number) (identifier) @name)",
        "(field !name value: (_) @name)",
        "(binary_expression operator: _ @name)",
        "(function_declaration name: (_) @name body: (_)?)",
        "[(number) (string)] @name",
        "(function_call name: [(identifier) @name (_ method: (_) @name)])",
        "((identifier) @name (#eq? @name \"t\"))",
        "(variable_list (identifier) @name (#not-any-of? @name \"a\" \"t\"))",
    ] {
        let expected = names_by_tree_sitter(pattern);
        assert!(!expected.is_empty(), "{pattern}");
        assert_eq!(names(pattern), expected, "{pattern}");
    }
}

#[test]
fn what_goes_beyond_tree_sitter_matches_as_documented() {
    for (pattern, expected) in [
        ("(parameters (identifier) @name .)", &["q", "z"][..]),
        ("(variable_list [(identifier) \",\"]+ @name)", &["a, b", "t"]),
        ("((identifier) @name (#capitalized? @name))", &["M"]),
        ("((identifier) @name (#starts-with? @name \"ad\" \"ru\"))", &["add", "run"]),
        ("((identifier) @name (#contains? @name \"mp\"))", &["empty"]),
        ("((string) @name)", &["s"]),
        ("(arguments (number) (#trim! @name \"()\")) @name", &["1, x"]),
    ] {
        assert_eq!(texts(&names(pattern), LUA), expected, "{pattern}");
    }
}

#[test]
fn a_scope_decides_what_a_definition_is() {
    let query = "
        (block) @scope
        (table_constructor) @members
        (field name: (_) @name value: (function_definition)) @definition.function
        (field name: (_) @name) @definition.variable
        (assignment_statement (variable_list (identifier) @name)) @definition.variable
    ";
    let text = "t = { k = 1, run = function() inner = 2 end }";
    let found = lua(query, text).definitions;
    let found = Vec::from_iter(found.iter().map(|it| (it.kind, it.name.of(text))));
    assert_eq!(found, [(Kind::Variable, "t"), (Kind::Field, "k"), (Kind::Method, "run")]);
}

#[test]
fn code_in_a_string_is_left_out_of_it_but_not_a_string_in_that() {
    let text = "f'a {b(\"c\")} d'";
    let query = "(string) @string (interpolation) @code";
    let parsed = parse_with_query(tree_sitter_python::LANGUAGE, query, text).unwrap();
    assert_eq!(texts(&parsed.strings, text), ["f'a ", "\"c\"", " d'"]);
}

#[test]
fn names_are_stated_only_by_a_query_that_sets_a_sight() {
    let query = "
        (block) @scope
        (dot_index_expression table: (_) @of field: (_) @name) @value.member
        (identifier) @value.name
        (assignment_statement (variable_list (identifier) @bind) (expression_list (_) @of))
    ";
    let text = "do local a = a.b; f() end\n";
    assert_eq!(lua(query, text).statements, None);

    let stated = lua(&format!("(#set! sight folder) {query}"), text).statements.unwrap();
    let [binding] = &stated.bindings[..] else { panic!("{stated:?}") };
    let (Reach::Within(reach), &Expression::Member { name, .. }) =
        (binding.reach, &stated.expressions[binding.value as usize])
    else {
        panic!("{stated:?}");
    };
    assert_eq!(texts(&[binding.name, name, reach], text), ["a", "b", "; f()"]);
    assert_eq!(stated.sight, Sight::Folder);
}

#[test]
fn a_bad_query_is_refused_with_its_line() {
    for (query, problem) in [
        ("(a)\n(b", "line 2: expected `(`"),
        ("(a) @nmae", "no capture `@nmae`"),
        ("(a nmae: (b))", "no field `nmae`"),
        ("((a) @name (#match? @name \"b\"))", "no predicate `#match?`"),
        ("((a) (#eq? @_b \"c\"))", "nothing is captured as `@_b`"),
        ("((a) (b))", "need"),
        ("(a \"b)", "not closed"),
        ("(#set! sight far)", "no sight `far`"),
        (&"(a ".repeat(100_000), "too large"),
    ] {
        let error = parse_with_query(tree_sitter_lua::LANGUAGE, query, "").unwrap_err().to_string();
        assert!(error.starts_with("bad query") && error.contains(problem), "{error}");
    }
}

/// Damages a query in many ways, each a few swaps, cuts and insertions of its words.
#[test]
fn any_query_is_refused_or_gives_spans_that_fit() {
    const QUERY: &str = r#"(#set! sight none ) (comment) @comment (string) @string (block) @scope
        (function_declaration name: (_) @name (parameters . (identifier) @bind ) ) @definition.class
        (function_call name: (_) @of (arguments (_) * @path . ) @arguments ) @value.call @import
        [ (identifier) "end" ] @value.name @variable (field !name (_) ? @base ) @pattern @attribute
        ( (_) @module @open (#eq? @module "é" ) ) (arguments _ + @owner (#trim! @owner "(" ) )"#;
    let words = Vec::from_iter(QUERY.split_whitespace());
    let mut state = 0x2545_F491_4F6C_DD1Du64;
    let mut below = |limit: usize| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state % limit as u64) as usize
    };
    let mut accepted = 0;
    for _ in 0..3_000 {
        let mut damaged = words.clone();
        for _ in 0..=below(3) {
            let (at, other) = (below(damaged.len()), below(damaged.len()));
            match below(3) {
                0 => damaged.swap(at, other),
                1 => _ = damaged.remove(at),
                _ => damaged.insert(at, words[below(words.len())]),
            }
        }
        let query = damaged.join(" ");
        let Ok(parsed) = parse_with_query(tree_sitter_lua::LANGUAGE, &query, LUA) else { continue };
        accepted += 1;
        for it in &parsed.definitions {
            assert!(it.whole.contains(it.name) && it.whole.contains(it.signature), "{query}");
        }
        let mut literals = [parsed.comments, parsed.strings].concat();
        literals.sort();
        assert!(literals.windows(2).all(|pair| pair[0].end <= pair[1].start), "{query}");
        assert!(literals.iter().chain(&parsed.calls).all(|it| !it.of(LUA).is_empty()), "{query}");
    }
    assert!(accepted > 300, "{accepted}");
}
