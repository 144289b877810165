//! What each capability answers.

use super::*;

#[test]
fn context_comes_in_order_of_importance() {
    let library =
        Sample::library().with(&[(".acc/config/standards/calendar.md", "Weeks start on Monday.")]);
    let order = [
        "Round fines down",
        "Keep no reading history",
        "Lends books",
        "Closed days",
        "Titles and authors",
        "Pages for patrons",
        "Weeks start on Monday",
        "Runs a town library",
    ];
    assert_in_order(&library.ask_host(library.host(), &Query::new("app/loans")), &order);
}

#[test]
fn depth_is_how_far_dependencies_are_followed() {
    let library = Sample::library();
    let reached = |depth| {
        let text = text(&library.ask_with("context", "app/web", |query| query.depth = Some(depth)));
        ["Lends books", "Titles and", "Keeps records"]
            .iter()
            .filter(|it| text.contains(**it))
            .count()
    };
    assert_eq!([0, 1, 2, 3, u32::MAX].map(reached), [0, 1, 2, 3, 3]);
}

#[test]
fn a_declared_edge_hides_a_discovered_one_and_is_trusted_more() {
    let import = "import '../catalog/query/title';\nimport '../store/disk';\n";
    let answer = Sample::library()
        .with(&[("app/loans/renewal.ts", import)])
        .ask("dependencies", "app/loans");
    let expected = [
        "app/loans -> app/catalog (hop 1, app/loans/AGENTS.md:8)",
        "app/loans -> app/store (hop 1, app/loans/renewal.ts:2)",
    ];
    assert_eq!(edges(&answer), expected);
    assert!(answer.snippets[0].confidence > answer.snippets[1].confidence);
}

#[test]
fn a_cycle_is_walked_once() {
    let library = Sample::library().with(&[("app/store/disk.ts", "import '../web/page';")]);
    let answer = library.ask_with("dependencies", "app/web", |query| query.depth = Some(50));
    assert_eq!(edges(&answer).len(), 3);
}

#[test]
fn impact_lists_tests_nearest_first_then_the_constraints_of_dependents() {
    let answer = Sample::library().ask("impact", "app/loans");
    assert_in_order(
        &answer,
        &["app/loans/renewal.test.ts", "app/web/page.test.ts", "Escape output"],
    );
    assert!(!text(&answer).contains("ISBN"));
}

#[test]
fn a_file_has_an_impact_in_a_project_with_one_contract() {
    let project = Sample::new(&[
        ("AGENTS.md", "A clock."),
        ("tick.py", ""),
        ("hand.py", "import tick"),
        ("face.py", "import hand"),
        ("tests/test_face.py", "import face"),
        ("tests/test_bell.py", ""),
    ]);
    let answer = project.ask("impact", "tick.py");
    assert_eq!(edges(&answer), ["hand.py:1 -> tick.py (hop 1)", "face.py:1 -> hand.py (hop 2)"]);
    assert!(text(&answer).contains("test_face") && !text(&answer).contains("test_bell"));
}

#[test]
fn lookup_says_what_governs_and_tests_a_file() {
    let answer = Sample::library().ask("lookup", "app/loans/renewal.ts");
    let facts = "app/loans/renewal.ts:\n- boundary: app/loans\n\
        - governed by: app/loans/AGENTS.md, AGENTS.md\n- owners: desk-team\n\
        - tested by: app/loans/renewal.test.ts\n- files: 1, with 27 bytes";
    assert_eq!(answer.snippets[0].text, facts);
    assert_in_order(&answer, &["Lends books", "Round fines down", "Closed days"]);
}

#[test]
fn relationships_go_both_ways_and_include_ownership() {
    let library =
        Sample::library().with(&[("app/loans/holds/AGENTS.md", "## Ownership\n- app/loans\n")]);
    let expected = [
        "app/loans -> app/catalog",
        "app/web -> app/loans",
        "inside .",
        "owns app/loans/holds",
        "contains app/loans/holds",
    ];
    assert_in_order(&library.ask("relationships", "app/loans"), &expected);
}

#[test]
fn architecture_gives_purposes_and_edges_within_the_scopes() {
    let library = Sample::library();
    let answer = library.ask("architecture", "overview");
    assert_in_order(&answer, &["- .: Runs a town library.", "- app/web: Pages for patrons."]);
    let expected = ["app/loans -> app/catalog", "app/web -> app/loans", "app/catalog -> app/store"];
    assert_eq!(edges(&answer), expected);

    let scoped =
        library.ask_with("architecture", "overview", |it| it.scopes = vec!["app/web".into()]);
    assert_eq!(edges(&scoped), ["app/web -> app/loans"]);
}

#[test]
fn an_empty_answer_says_why() {
    let warning = |project: &Sample, capability| {
        let answer = project.ask(capability, "zeppelin");
        assert!(answer.snippets.is_empty());
        answer.warnings.concat()
    };
    assert_eq!(warning(&Sample::new(&[("a.py", "")]), "context"), "the project has no `AGENTS.md`");
    assert!(warning(&Sample::new(&[("AGENTS.md", "")]), "context").ends_with("nothing to show"));
    assert!(warning(&Sample::library(), "impact").starts_with("no boundary matches"));
    assert!(warning(&Sample::library(), "search").ends_with("matches the task"));
}

#[test]
fn the_cache_never_changes_an_answer() {
    let mut library = Sample::library();
    let cache = library.host().project().unwrap().cache().to_owned();
    let mut before = library.ask("impact", "app/store");
    let edits = [
        ("app/web/page.ts", "import '../store/disk';"),
        ("app/loans/AGENTS.md", "## Dependencies\n- app/store\n"),
        ("app/web/page.ts", "import '../store/cache/warm';"),
        ("app/store/cache/warm.ts", ""),
        ("app/catalog/query/AGENTS.md", "Queries."),
        ("app/desk/AGENTS.md", "## Dependencies\n- records\n- app/web\n"),
        ("app/store/package.json", r#"{"name": "records"}"#),
        (".acc/config/config.yaml", "ignore: [app/catalog]"),
    ];
    for edit in edits {
        library = library.with(&[edit]);
        let warm = library.ask("impact", "app/store");
        assert_ne!(warm, before, "{edit:?}");
        for file in fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path()) {
            let bytes = fs::read(&file).unwrap();
            fs::write(file, &bytes[..bytes.len() / 2]).unwrap();
        }
        assert_eq!(library.ask("impact", "app/store"), warm, "{edit:?}");
        before = warm;
    }
}
