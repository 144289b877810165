//! Lua for proagent, from tree-sitter's grammar and its tags query.

use proagent_language::{Info, Language, Parsed, Result, parse_with_tags};

struct Lua;

impl Language for Lua {
    fn describe() -> Info {
        Info::new("lua", "1.0.0").with_extensions(&["lua"]).with_interpreters(&["lua", "luajit"])
    }

    fn parse(text: &str, _extension: &str) -> Result<Parsed> {
        parse_with_tags(tree_sitter_lua::LANGUAGE, tree_sitter_lua::TAGS_QUERY, text)
    }
}

proagent_language::export!(Lua);
