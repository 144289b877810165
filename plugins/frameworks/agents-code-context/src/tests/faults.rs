//! One test for each way in which the `acc` program answers wrongly or poorly.

use proagent_sdk::testing::hit;

use super::*;

#[test]
fn a_task_is_enough_and_search_is_ranked_without_copies() {
    let skill = "# Fines\nHow to waive overdue fines.\n";
    let library = Sample::library().with(&[
        (".agents/skills/waive/SKILL.md", skill),
        (".acc/config/skills/waive/SKILL.md", skill),
        (".claude/skills/waive/SKILL.md", skill),
    ]);
    assert_eq!(library.ask("context", "charging a fine").snippets[0].path, "app/loans/AGENTS.md");

    let mut query = Query::new("waive overdue fines");
    query.capability = Some("search".into());
    let host = library.host().with_hits([hit(".claude/skills/waive/SKILL.md", 1..=2)]);
    let answer = library.ask_host(host, &query);
    assert_eq!(answer.snippets[0].path, ".agents/skills/waive/SKILL.md");
    assert_eq!(text(&answer).matches("How to waive").count(), 1);
}

#[test]
fn other_headings_subheadings_and_wrapped_bullets_survive() {
    let contract = "# Kiln\n\n## Glazes\nStir first.\n\n## Safety Boundaries\n- Never open it hot.\n\n\
        ## Constraints\n### Heat\n- Raise it slowly,\n  an hour for each step.\n- Log it,\n  every time.\n";
    let kiln = Sample::new(&[("AGENTS.md", contract)]);
    let answer = kiln.ask("context", "anything");
    assert_in_order(
        &answer,
        &["Never open it hot", "### Heat\n- Raise it slowly,\n  an hour", "Stir first"],
    );

    for budget in 0..contract.len() {
        let text = text(&kiln.ask_with("context", "anything", |query| query.max_bytes = budget));
        assert_eq!(text.contains("Raise it"), text.contains("each step."), "{budget}");
        assert_eq!(text.contains("Log it"), text.contains("every time."), "{budget}");
    }
}

#[test]
fn imports_make_edges_in_any_language() {
    let project = Sample::new(&[
        ("src/view/AGENTS.md", "Views."),
        (
            "src/view/list.ts",
            "// Do not import from 'src/admin/keys'.\nimport a from '../model/row';\nimport b from 'src/text';\n",
        ),
        ("src/view/grid.rs", "/* use crate::admin::keys; */\nimport src/paint\n"),
        ("src/model/AGENTS.md", "Rows."),
        ("src/model/row.ts", ""),
        ("src/text/AGENTS.md", "Text."),
        ("src/paint/AGENTS.md", "Paint."),
        ("src/admin/AGENTS.md", "Keys."),
        ("src/admin/keys.ts", ""),
    ]);
    let expected = [
        "src/view -> src/model (hop 1, src/view/list.ts:2)",
        "src/view -> src/paint (hop 1, src/view/grid.rs:2)",
        "src/view -> src/text (hop 1, src/view/list.ts:3)",
    ];
    assert_eq!(edges(&project.ask("dependencies", "src/view")), expected);
}

#[test]
fn bare_and_relative_names_resolve_and_nothing_falls_to_the_root() {
    let contract =
        "## Ownership\nOwner: town/clerks\n## Dependencies\n- tools\n- ../store\n- @town/sso\n";
    let library =
        Sample::library().with(&[("app/desk/AGENTS.md", contract), ("tools/AGENTS.md", "Tools.")]);
    let answer = library.ask("relationships", "app/desk");
    let expected = [
        "app/desk -> app/store (hop 1, app/desk/AGENTS.md:5)",
        "app/desk -> tools (hop 1, app/desk/AGENTS.md:4)",
    ];
    assert_eq!(edges(&answer), expected);
    assert!(!text(&answer).contains("owned by"));
    assert_eq!(answer.warnings, ["`app/desk` depends on what is not in the project: `@town/sso`"]);
}

#[test]
fn a_contract_may_name_a_package_of_the_project() {
    let project = Sample::new(&[
        ("AGENTS.md", "## Dependencies\n- @shop/ui\n- map-kit\n- tools\n"),
        ("a/package.json", r#"{"name": "@shop/ui"}"#),
        ("b/Cargo.toml", "[package]\nname = 'map_kit' # Tiles.\n"),
        ("c/src/tools/__init__.py", ""),
    ]);
    let project = project.with(&["a/AGENTS.md", "b/AGENTS.md", "c/AGENTS.md"].map(|it| (it, "A.")));
    assert_eq!(edges(&project.ask("architecture", "all")), [". -> a, b, c"]);
}

#[test]
fn dependents_are_followed_level_by_level() {
    let expected = [
        "app/loans -> app/catalog (hop 2, app/loans/AGENTS.md:8)",
        "app/web -> app/loans (hop 3, app/web/AGENTS.md:4)",
        "app/catalog -> app/store (hop 1, app/catalog/query/title.ts:2)",
    ];
    assert_eq!(edges(&Sample::library().ask("impact", "app/store")), expected);
}

#[test]
fn any_path_is_accepted_and_impact_has_its_own_constraints() {
    let library = Sample::library();
    for path in ["app/catalog/query/title.ts", "app/catalog/query", "./app/catalog", "app/catalog/"]
    {
        assert_in_order(
            &library.ask("impact", path),
            &["app/loans -> app/catalog", "An ISBN is text"],
        );
        assert_in_order(&library.ask("dependencies", path), &["app/catalog -> app/store"]);
    }
}

#[test]
fn every_budget_is_kept_in_bytes_and_a_cut_is_admitted() {
    let library = Sample::library()
        .with(&[("AGENTS.md", "## Constraints\n- 不保存借阅记录\n- Größe zählt\n")]);
    for capability in crate::CAPABILITIES.map(|it| it.name) {
        let whole = library.ask(capability, "fines in app/loans");
        assert!(!whole.truncated && !whole.snippets.is_empty(), "{capability}");
        for budget in (0..text(&whole).len()).step_by(7) {
            let cut =
                library.ask_with(capability, "fines in app/loans", |it| it.max_bytes = budget);
            assert_eq!(cut.truncated, text(&cut) != text(&whole), "{capability}, {budget}");
        }
    }
}

#[test]
fn templates_and_build_output_are_no_boundaries_and_modules_are_searched() {
    let project = Sample::new(&[
        (".acc/config/templates/agents.md", "## Purpose\n{{purpose}}\n"),
        ("kit/package.json", "{}"),
        ("kit/dist/AGENTS.md", "A copy."),
        ("kit/build/AGENTS.md", "A copy."),
        ("kit/src/build/AGENTS.md", "Builds kits."),
        ("kit/run.mjs", "const lantern = 1;"),
    ]);
    let boundaries = &project.ask("architecture", "all").snippets[0].text;
    assert_eq!(boundaries, "Boundaries:\n- .\n- kit/src/build: Builds kits.");

    let mut query = Query::new("lantern");
    query.capability = Some("search".into());
    let host = project.host().with_hits([hit("kit/run.mjs", 1..=1)]);
    assert_eq!(text(&project.ask_host(host, &query)), "const lantern = 1;\n");
}

#[test]
fn context_has_source_and_dependency_contracts_and_refuses_outside_paths() {
    let library = Sample::library();
    let answer = library.ask("context", "app/loans/renewal.ts");
    assert_in_order(&answer, &["Titles and authors", "An ISBN is text", "export function renew"]);

    for path in ["../elsewhere", "/srv/other", "app/../../app", "C:\\other"] {
        let answer = library.ask("context", path);
        assert!(answer.snippets.is_empty() && answer.warnings[0].ends_with("outside the project"));
    }
    let answer =
        library.ask_with("context", "fines", |it| it.scopes = vec!["/context/wiki".into()]);
    assert!(answer.snippets.is_empty() && answer.warnings[0].ends_with("outside the project"));
}
