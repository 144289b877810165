use serde_json::json;

use super::*;

#[test]
fn an_empty_root_is_valid() {
    let expected = json!({"ok": true, "accepted": 0, "rejected": 0, "codes": [], "problems": []});
    assert_eq!(json!(Project::empty().discovery()), expected);
}

#[test]
fn a_bad_root_is_one_rejection() {
    let project = Project::valid();
    let inside = |relative| project.root().join(relative);
    let cases = [
        (PathBuf::new(), "missing-adapter-root", "missing-project-root"),
        (" ".into(), "missing-adapter-root", "missing-project-root"),
        (inside(".coding-agent/.."), "root-path-traversal", "root-path-traversal"),
        (r"a\..\b".into(), "root-path-traversal", "root-path-traversal"),
        (inside("absent"), "adapter-root-not-found", "project-root-not-found"),
        (inside(MANIFEST), "adapter-root-not-directory", "project-root-not-directory"),
    ];
    for (root, in_discovery, in_installation) in cases {
        let report = validate(&root);
        assert_eq!((faults(&report), report.rejected), (vec![(".", in_discovery)], 1));
        assert_eq!(faults(&validate_installation(&root)), [(".", in_installation)]);
    }
}

#[test]
fn only_the_three_containers_are_searched_and_in_order() {
    let found = [
        ".coding-agent/adapters/.hidden/adapter.json",
        ".coding-agent/adapters/z/adapter.json",
        "coding-agent/adapters/b/adapter.json",
        "adapters/coding-agent/a/adapter.json",
    ];
    let project = Project::empty();
    for file in found.iter().rev() {
        project.put(file, &manifest());
    }
    project.write("adapters/other/adapter.json", "{");
    project.write("sub/.coding-agent/adapters/a/adapter.json", "{");
    project.write("adapters/coding-agent/a/nested/adapter.json", "{");
    let report = project.discovery();
    assert_eq!(codes(&report), "");
    assert_eq!(Vec::from_iter(report.adapters.iter().map(|it| &it.file)), found);
}

#[test]
fn each_layout_fault_is_one_rejection_and_the_scan_goes_on() {
    let project = Project::valid();
    project.write(".coding-agent/adapters/.gitkeep", "");
    project.folder(".coding-agent/adapters/bare").folder(".coding-agent/adapters/odd/adapter.json");
    project.write("coding-agent/adapters", "").write("adapters", "a plain file, so no container");
    let report = project.discovery();
    assert_eq!((report.ok, report.accepted, report.rejected), (false, 1, 4));
    let expected = [
        (".coding-agent/adapters/.gitkeep", "unexpected-adapter-entry"),
        (".coding-agent/adapters/bare/adapter.json", "missing-adapter-manifest"),
        (".coding-agent/adapters/odd/adapter.json", "manifest-not-regular-file"),
        ("coding-agent/adapters", "adapter-container-not-directory"),
    ];
    assert_eq!(faults(&report), expected);
}

#[test]
fn an_accepted_adapter_holds_what_retrieval_needs() {
    let expected = json!([{
        "id": "storefront",
        "file": MANIFEST,
        "skills": ["repo-map", "runtime-truth"],
        "safeReadPaths": ["README.md", "docs", "src"],
        "ignoredPaths": ["generated", "docs/drafts"],
        "documentationPrecedence": ["docs/handbook.md", "README.md"],
        "requiredEvidence": ["the module that handles checkout"],
        "approvalRequirements":
            [{"operation": "read-named-excluded-file", "reason": "Drafts name unreleased products."}],
    }]);
    assert_eq!(json!(check(&manifest()).adapters), expected);
}
