//! Huge and broken inputs. The host's tests cover ordinary routing.

use std::fs;

use proagent_sdk::testing::TestHost;
use serde_json::{Value, json};

use super::*;

/// Asks a project with the module `api`, which has a doc, and with `more_modules`.
fn ask(more_modules: Vec<Value>, files: &[(&str, &str)], query: &Query) -> Retrieval {
    let mut modules = vec![json!({"name": "api", "match": {"prefixes": ["api/"]}})];
    modules.extend(more_modules);
    let manifest = json!({"modules": modules}).to_string();
    let usual = [(MANIFEST, &*manifest), (INDEX, "Index."), ("edc-context/modules/api.md", "API.")];
    let project = tempfile::tempdir().unwrap();
    for (path, text) in usual.iter().chain(files) {
        let path = project.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    TestHost::new(project.path()).ask::<Edc>(query).unwrap()
}

#[test]
fn an_unusable_ignore_file_is_named_and_the_docs_still_come() {
    for text in ["[z-a]".into(), "\0".into(), "a\n".repeat(2 << 20)] {
        let answer = ask(Vec::new(), &[(IGNORE_FILE, &text)], &Query::new("api/a.py"));
        assert_eq!(answer.snippets[0].text, "API.");
        assert!(answer.warnings[1].starts_with("`.edcignore` is not used: "));
    }
}

#[test]
fn costly_globs_stop_routing_and_keep_what_was_found() {
    let module = json!({"name": "slow", "match": {"globs": ["**a".repeat(100_000)]}});
    let query = Query::new(format!("api/a.py x/{}", "a".repeat(90_000)));
    let answer = ask(vec![module], &[], &query);
    assert_eq!(answer.snippets[0].text, "API.");
    assert!(answer.warnings[1].starts_with("routing reached its limit"));
}

#[test]
fn many_paths_meet_many_modules() {
    let module = |it| {
        let rules = json!({"exactFiles": [format!("f/{it}")], "prefixes": [format!("p{it}/")]});
        json!({"name": format!("m{it}"), "match": rules})
    };
    let task: String = (0..20_000).map(|it| format!("f/{it} p{it}/x ")).collect();
    let answer = ask((0..50_000).map(module).collect(), &[], &Query::new(task));
    assert!(answer.warnings[1].starts_with("19997 more modules apply"));
}

#[test]
fn a_huge_doc_is_cut_to_the_budget() {
    for doc in ["Line.\n".repeat(1 << 20), format!("Line.{}End.", "\n".repeat(1 << 20))] {
        let answer = ask(Vec::new(), &[("edc-context/modules/api.md", &doc)], &Query::new("api/a"));
        assert!(answer.truncated && answer.snippets[0].text.starts_with("Line."));
        assert_eq!(answer.snippets[1].text, "Index.");
    }
}
