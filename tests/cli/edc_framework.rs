//! The `edc` framework.

use serde_json::{Value, json};

use crate::support::edc::{MANIFEST, project};
use crate::support::guests::NOT_FOUND;
use crate::support::{Scene, assert_has, codes, messages, paths};

fn ask(scene: &Scene, task: &str, flags: &str) -> Value {
    scene.ask_all(task, &format!("--context-framework edc {flags}")).remove(0)
}

fn docs(answer: &Value) -> Vec<String> {
    let name = |path: &String| path.rsplit('/').next().unwrap().replace(".md", "");
    paths(answer).iter().map(name).collect()
}

#[test]
fn a_scope_a_path_or_plain_words_lead_to_the_module() {
    let scene = project();
    for (task, flags, expected) in [
        ("anything", "--scope store", &["store", "index"][..]),
        ("crash in routes.rs:3", "", &["api", "index"]),
        ("add `store/new.rs`", "--capability lookup", &["store"]),
        ("when is the journal flushed", "", &["store", "index"]),
        ("how does the API work", "", &["api", "index"]),
        ("journal", "--scope api --scope store", &["store", "api", "index"]),
        ("journal", "--capability architecture", &["index"]),
    ] {
        let answer = ask(&scene, task, flags);
        assert_eq!(docs(&answer), expected, "{task}: {answer:#}");
        assert!(codes(&answer).is_empty(), "{answer:#}");
        assert!(
            answer["snippets"][0]["verified"] == true && answer["snippets"][0]["stale"] == false
        );
    }
}

#[test]
fn doubts_are_said_and_never_guessed_away() {
    let scene = project();
    let tied = ask(&scene, "fix tie/a.rs", "");
    assert_eq!(docs(&tied), ["index"]);
    assert_has(&messages(&tied), "module `left` and module `right`");
    assert_has(&messages(&ask(&scene, "zebra", "")), "no module fits");

    scene.commit(".", "second");
    let stale = ask(&scene, "api/routes.rs", "");
    assert!(stale["snippets"].as_array().unwrap().iter().all(|it| it["stale"] == true));
    assert_has(&messages(&stale), "is stale");

    scene.set_json(MANIFEST, "/modules/0/doc", json!("edc-context/modules/link.md"));
    assert_has(&messages(&ask(&scene, "api/routes.rs", "")), "module `api` has no doc");
    #[cfg(unix)]
    {
        scene.link("edc-context/modules/link.md", "../../AGENTS.md");
        assert_has(&messages(&ask(&scene, "api/routes.rs", "")), "leads out of");
    }
    scene.write(MANIFEST, "{");
    assert_eq!(codes(&ask(&scene, "x", "")), ["plugin-error"]);
    assert_has(&messages(&ask(&Scene::new(), "x", "")), "there is no `edc-context/manifest.json`");
}

#[test]
fn only_the_bundled_framework_reads_the_ignored_docs_and_the_project_can_forbid_even_that() {
    let scene = project();
    assert_eq!(docs(&ask(&scene, "api/routes.rs", "")), ["api", "index"]);
    assert_eq!(scene.probe(&["read edc-context/index.md"]), [NOT_FOUND]);
    assert!(paths(&scene.ask("routes index")).iter().all(|path| !path.starts_with("edc-context")));
    scene.write(".proagentignore", "api.md");
    assert_eq!(docs(&ask(&scene, "api/routes.rs", "")), ["index"]);
}
