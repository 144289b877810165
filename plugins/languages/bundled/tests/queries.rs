//! Checks each query against its grammar with tree-sitter itself, which `parse_with_query` does
//! without. It refuses a kind of node that the grammar lacks, and a pattern that can never match.

use std::fs;
use std::path::Path;

use proagent_language::tree_sitter::{Language, Query};

fn grammar_of(language: &str) -> Language {
    match language {
        "dart" => tree_sitter_dart::LANGUAGE.into(),
        "elixir" => tree_sitter_elixir::LANGUAGE.into(),
        "graphql" => tree_sitter_graphql::LANGUAGE.into(),
        "hcl" => tree_sitter_hcl::LANGUAGE.into(),
        "lua" => tree_sitter_lua::LANGUAGE.into(),
        "objc" => tree_sitter_objc::LANGUAGE.into(),
        "proto" => tree_sitter_proto::LANGUAGE.into(),
        "scala" => tree_sitter_scala::LANGUAGE.into(),
        _ => panic!("add the grammar of {language} to this test"),
    }
}

#[test]
fn each_query_fits_its_grammar() {
    let mut checked = 0;
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let folder = folder.unwrap();
        let Ok(query) = fs::read_to_string(folder.path().join("query.scm")) else { continue };
        let language = folder.file_name().into_string().unwrap();
        if let Err(error) = Query::new(&grammar_of(&language), &query) {
            panic!("{language}: {error}");
        }
        checked += 1;
    }
    assert!(checked > 0);
}
