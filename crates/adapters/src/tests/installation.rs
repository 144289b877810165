use serde_json::json;

use super::*;

const AT_TOP: &str = "coding-agent.skills.json";
const SECOND: &str = ".coding-agent/adapters/second/adapter.json";

#[track_caller]
fn expect(pointer: &str, value: impl Into<Value>, expected: &str) {
    let value = value.into();
    let declaration = with(declaration(), pointer, value.clone());
    let report = Project::valid().put(DECLARATION, &declaration).installation();
    assert_eq!((codes(&report).as_str(), report.accepted), (expected, 1), "{pointer} = {value}");
}

fn entry(id: &str) -> Value {
    with(declaration()["adapters"][0].clone(), "/id", id)
}

#[test]
fn without_a_declaration_nothing_is_installed() {
    let project = Project::empty();
    project.write(".coding-agent", "some other tool's file");
    assert!(installed(project.root()).unwrap().is_none());

    let project = Project::empty();
    project.write(MANIFEST, "not even JSON");
    assert!(installed(project.root()).unwrap().is_none());
    assert_eq!(codes(&project.installation()), "missing-project-declaration");
}

#[test]
fn adapters_are_installed_in_the_order_of_the_declaration() {
    let both = with(declaration(), "/adapters", json!([entry("warehouse"), entry("storefront")]));
    for file in [DECLARATION, AT_TOP] {
        let project = Project::empty();
        project
            .put(MANIFEST, &manifest())
            .put(SECOND, &with(manifest(), "/adapterId", "warehouse"));
        let adapters = installed(project.put(file, &both).root()).unwrap().unwrap();
        assert_eq!(Vec::from_iter(adapters.iter().map(|it| &it.id)), ["warehouse", "storefront"]);
    }
}

#[test]
fn an_unusable_declaration_stops_everything() {
    let cases = [
        (
            Project::valid().put(AT_TOP, &declaration()).installation(),
            "ambiguous-project-declaration",
        ),
        (Project::valid().folder(AT_TOP).installation(), "declaration-not-regular-file"),
        (Project::valid().write(DECLARATION, "{").installation(), "malformed-json"),
        (Project::valid().write(DECLARATION, "a.internal").installation(), "secret-like-content"),
        (Project::valid().write(DECLARATION, [b' '; 300_000]).installation(), "manifest-too-large"),
    ];
    for (report, expected) in cases {
        assert_eq!((codes(&report).as_str(), report.accepted), (expected, 0));
    }
}

#[test]
fn a_rejected_adapter_fails_the_installation_and_is_named_first() {
    let project = Project::valid();
    let report = installed(project.write(MANIFEST, "{").root()).unwrap_err();
    let expected = [
        (MANIFEST, "malformed-json"),
        (DECLARATION, "declared-adapter-not-installed"),
        (DECLARATION, "project-skill-set-mismatch"),
    ];
    assert_eq!(faults(&report), expected);

    let report = installed(Project::valid().write(SECOND, "null").root()).unwrap_err();
    assert_eq!(faults(&report), [(SECOND, "schema-validation")]);
}

#[test]
fn fixed_fields() {
    expect("/declarationVersion", "2.0.0", "declaration-schema unsupported-declaration-version");
    expect("/adapterSchemaVersion", 1, "declaration-schema unsupported-adapter-version");
    expect("/validationCommand", "true", "declaration-schema invalid-validation-command");
    expect("/noSecrets", false, "declaration-schema secret-guarantee-missing");
    expect("/core/id", "another", "declaration-schema");
    expect("/core", Value::Null, "declaration-schema invalid-semver");
    expect("/comment", "hello", "declaration-schema");
}

#[test]
fn paths() {
    let elsewhere = "adapter-location-mismatch declaration-schema invalid-adapter-location";
    expect("/adapterRoot", ".coding-agent/adapters/", elsewhere);
    expect("/adapterRoot", "../adapters", &format!("{elsewhere} unsafe-project-path"));
    for field in ["/evidenceOutput", "/approvalPolicyReference"] {
        for path in [json!("/tmp/a"), json!("a/../b"), json!(".env"), json!(""), json!(1)] {
            expect(field, path, "declaration-schema unsafe-project-path");
        }
        for path in [r"a\..\b", "..a", "a/.env.ci"] {
            expect(field, path, "unsafe-project-path");
        }
        expect(field, ".", "");
    }
}

#[test]
fn the_pin_must_allow_the_core() {
    let pin = "/core/versionPin";
    let huge = ">0.2.2 <0.2.18446744073709551615";
    for good in [" 0.2.3 ", "=0.2.3 0.2.3", "<=0.2.3 >=0.2.3 <0.10.0 >0.0.9", huge] {
        expect(pin, good, "");
    }
    let five = "0.2.3 ".repeat(5);
    for bad in [">=0.2.0", "=0.2.3", "^0.2.0", "0.2.x", "0.02.3", ">= 0.2.0 <1.0.0", " ", &five] {
        expect(pin, bad, "invalid-semver");
    }
    for bad in ["0.2.3-rc.1", "0.2.3+a", "==0.2.3 <1.0.0", "=>0.2.0 <1.0.0", ">=0.2 <1.0.0"] {
        expect(pin, bad, "invalid-semver");
    }
    for outside in ["0.2.4", "0.2.2", ">0.2.3 <1.0.0", ">0.1.0 <0.2.3"] {
        expect(pin, outside, "core-pin-mismatch expected-version-outside-pin");
    }
    let expected = "/core/expectedVersion";
    expect(expected, "0.2.4", "unsupported-core-version");
    expect(expected, "0.3.0", "expected-version-outside-pin unsupported-core-version");
    expect(expected, "0.2.3.1", "declaration-schema invalid-core-version invalid-semver");
}

#[test]
fn the_declaration_must_describe_the_adapters() {
    expect("/adapterRoot", "coding-agent/adapters", "adapter-location-mismatch");
    expect("/projectId", "other", "adapter-project-mismatch");
    expect("/adapters/0/version", "1.0.1", "adapter-version-mismatch");
    expect("/adapters/0/skillIds", json!(["runtime-truth", "repo-map"]), "");
    expect("/adapters/0/skillIds", json!(["repo-map"]), "adapter-skill-mismatch");
    let unknown = "declaration-schema project-skill-set-mismatch unsupported-skill-id";
    expect("/compatibleSkillIds", json!(["repo-map", "runtime-truth", "x"]), unknown);
    let narrower = "project-skill-set-mismatch skill-not-declared-compatible";
    expect("/compatibleSkillIds", json!(["repo-map"]), narrower);
    expect("/adapters/0/id", "x", "declared-adapter-not-installed installed-adapter-not-declared");
    let outdated = with(entry("storefront"), "/version", "0.9.0");
    expect("/adapters", json!([outdated, entry("storefront")]), "duplicate-adapter-declaration");
}

#[test]
fn there_must_be_adapters_and_each_with_its_own_id() {
    let report = Project::valid().put(SECOND, &manifest()).installation();
    assert_eq!(faults(&report), [(SECOND, "duplicate-installed-adapter")]);
    assert_eq!(
        codes(&Project::empty().put(DECLARATION, &declaration()).installation()),
        "declared-adapter-not-installed no-project-adapters project-skill-set-mismatch"
    );
}
