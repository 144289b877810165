//! The languages that come with proagent. Each file in `components/` exports one of them.
//!
//! A language that has a `query.scm` is mostly that query, which `docs/add-a-language.md` explains.
//! Each of the others walks its tree and matches on the kinds of node.
//! Where macros or dialects defeat the grammars of C, C++ and SQL, recovery reads the tokens.

mod c;
mod common;
mod conditionals;
mod csharp;
mod dart;
mod data;
mod elixir;
mod go;
mod graphql;
mod hcl;
mod java;
mod javascript;
mod kotlin;
mod lua;
mod narrowing;
mod objc;
mod php;
mod proto;
mod python;
mod ruby;
mod rust;
mod scala;
mod scopes;
mod shell;
mod sql;
mod statements;
mod swift;
mod written_types;

use proagent_language::{Info, Language, Parsed, Result};

/// A function for each language in `languages.toml`, written by `build.rs`.
mod info {
    use proagent_language::Info;

    include!(concat!(env!("OUT_DIR"), "/info.rs"));
}

macro_rules! language {
    ($type:ident, $name:ident, $parse:path) => {
        language!($type, $name, by extension: |text, _| $parse(text));
    };
    ($type:ident, $name:ident, by extension: $parse:expr) => {
        #[doc = concat!("The language `", stringify!($name), "`.")]
        pub struct $type;

        impl Language for $type {
            fn describe() -> Info {
                info::$name()
            }

            fn parse(text: &str, extension: &str) -> Result<Parsed> {
                let parse: fn(&str, &str) -> Result<Parsed> = $parse;
                parse(text, extension)
            }
        }
    };
}

language!(C, c, c::parse_c);
language!(Cpp, cpp, c::parse_cpp);
language!(CSharp, csharp, csharp::parse);
language!(Dart, dart, dart::parse);
language!(Elixir, elixir, elixir::parse);
language!(Go, go, go::parse);
language!(GraphQl, graphql, graphql::parse);
language!(Hcl, hcl, hcl::parse);
language!(Java, java, java::parse);
language!(JavaScript, javascript, javascript::parse_javascript);
language!(Json, json, data::parse_json);
language!(Kotlin, kotlin, kotlin::parse);
language!(Lua, lua, lua::parse);
language!(ObjectiveC, objc, objc::parse);
language!(Php, php, php::parse);
language!(Proto, proto, proto::parse);
language!(Python, python, python::parse);
language!(Ruby, ruby, ruby::parse);
language!(Rust, rust, rust::parse);
language!(Scala, scala, scala::parse);
language!(Shell, shell, shell::parse);
language!(Sql, sql, sql::parse);
language!(Swift, swift, swift::parse);
language!(Toml, toml, data::parse_toml);
language!(Tsx, tsx, by extension: javascript::parse_tsx);
language!(TypeScript, typescript, javascript::parse_typescript);
language!(Yaml, yaml, data::parse_yaml);
