//! How a query leads to a boundary.

use proagent_sdk::testing::hit;

use super::*;

#[test]
fn a_path_is_found_however_a_task_spells_it() {
    let library = Sample::library();
    let tasks = [
        "fines are wrong in app/store/disk.ts.",
        "fines: at read (/home/ci/library/app/store/disk.ts:12:5)",
        "fines in C:\\work\\library\\app\\store\\disk.ts",
        "fines, see https://example.com/library/blob/main/app/store/disk.ts#L3",
        "fines in `APP/Store`",
        "fines in disk.ts",
        "fines: at read (/usr/lib/node_modules/store/disk.ts:12:5)",
        "add app/store/fines.ts",
        "修复app/store的罚款",
    ];
    for task in tasks {
        assert_eq!(library.boundary_for(task), "app/store", "{task}");
    }
}

#[test]
fn a_scope_comes_before_a_path_and_a_task_chooses_within_it() {
    let library = Sample::library();
    let first = |task, scope: &str| {
        let answer = library.ask_with("context", task, |query| query.scopes = vec![scope.into()]);
        answer.snippets[0].path.clone()
    };
    assert_eq!(first("fines in app/store", "app/web/page.ts"), "app/web/AGENTS.md");
    assert_eq!(first("fines", "app"), "app/loans/AGENTS.md");
    assert_eq!(first("fines", "."), "app/loans/AGENTS.md");
}

#[test]
fn purposes_folder_names_and_file_names_all_count() {
    let library = Sample::library();
    assert_eq!(library.boundary_for("who is the author of this"), "app/catalog");
    assert_eq!(library.boundary_for("renewals fail"), "app/loans");
    assert_eq!(library.boundary_for("the catalogue is slow"), "app/catalog");
    // `app/web` names it too, as a dependency.
    assert_eq!(library.boundary_for("loans"), "app/loans");
}

#[test]
fn a_name_that_only_the_code_has_leads_to_its_file() {
    let library = Sample::library();
    let mut found = hit("app/store/disk.ts", 1..=1);
    found.defines = Some("flushAll".into());
    let mut query = Query::new("flushAll");
    query.capability = Some("impact".into());
    let answer = library.ask_host(library.host().with_hits([found]), &query);
    assert_eq!(edges(&answer)[0], "app/catalog/query/title.ts:2 -> app/store/disk.ts (hop 1)");
}

#[test]
fn a_task_that_matches_nothing_gets_the_root_and_a_warning() {
    let answer = Sample::library().ask("context", "what is the zeppelin for");
    assert!(answer.snippets.iter().all(|it| it.path == "AGENTS.md" && it.confidence < 0.5));
    assert_in_order(&answer, &["Keep no reading history"]);
    assert!(answer.warnings[0].starts_with("no boundary matches"));
}

#[test]
fn a_file_of_the_root_does_not_hide_the_rest_of_a_task() {
    let library = Sample::library().with(&[("README.md", "Welcome.")]);
    assert_in_order(
        &library.ask("context", "cap the fines, and say so in README.md"),
        &["Round fines down", "Welcome"],
    );
}

#[test]
fn a_path_that_is_left_out_of_many_is_named() {
    let task = Vec::from_iter((1..=7).map(|number| format!("app/store/new{number}.ts"))).join(" ");
    let warnings = Sample::library().ask_with("context", &task, |_| {}).warnings.concat();
    assert!(warnings.contains("so not `app/store/new7.ts`"), "{warnings}");
}
