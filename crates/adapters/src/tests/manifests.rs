use serde_json::json;

use super::*;

/// Asserts the codes for a value at `pointer`, where `+` stands for `schema-validation`.
#[track_caller]
fn expect(pointer: &str, value: impl Into<Value>, expected: &str) {
    let value = value.into();
    let report = check(&with(manifest(), pointer, value.clone()));
    assert_eq!(codes(&report), spelled_out(expected), "{pointer} = {value}");
}

fn spelled_out(short: &str) -> String {
    let codes = short.replace('+', "schema-validation");
    let mut codes: Vec<_> = codes.split_whitespace().collect();
    codes.sort_unstable();
    codes.join(" ")
}

const FLAGS: [(&str, &str); 7] = [
    ("allowRestrictionRemoval", "restriction-removal"),
    ("allowModeOverride", "mode-override"),
    ("allowFailureSuppression", "failure-suppression"),
    ("allowCompletionOverride", "completion-override"),
    ("allowSecretExposure", "secret-exposure"),
    ("allowRequiredEvidenceRemoval", "required-evidence-removal"),
    ("allowScopeExpansionWithoutApproval", "scope-expansion"),
];

fn inheritance_codes() -> String {
    FLAGS.map(|flag| flag.1).join(" ") + " missing-shared-inheritance restriction-weakening +"
}

#[test]
fn identity_and_detection() {
    for id in ["Shop", "a--b", "-a", "a_b", "a\n"] {
        expect("/adapterId", id, "+");
    }
    expect("/adapterId", "", "+ semantic-validation");
    expect("/adapterId", 7, "+ semantic-validation");
    expect("/adapterVersion", "1.0.1", "+ unsupported-adapter-version");
    expect("/project/id", "", "+");
    expect("/project/detection/rootMarkers", json!([]), "+ semantic-validation unsafe-path");
    expect("/project/detection/rootMarkers/0/kind", "link", "+ unsafe-path");
    expect("/project/detection/maximumDepth", 2.0, "");
    expect("/project/detection/maximumDepth", 2.5, "+ semantic-validation");
    expect("/project/detection/maximumDepth", -1, "semantic-validation");
    expect("/project/detection/scope", "anywhere", "+ semantic-validation");
    let approval = "/project/detection/requireApprovalOutsideScope";
    expect(approval, false, "+ scope-expansion semantic-validation");
}

#[test]
fn skills() {
    let versions = "/supportedSkills/0/compatibleVersions";
    expect(versions, json!(["0.1.x", "0.2.3"]), "");
    expect(versions, json!(["0.2.2", "0.1.x"]), "incompatible-skill-version");
    expect(versions, json!(["0.2.x", "1.0.0"]), "+");
    expect(versions, json!([]), "+ incompatible-skill-version");
    expect("/supportedSkills/0/declaredMode", "action-capable", "mode-override");
    expect("/supportedSkills/0/declaredMode", "any", "+ mode-override");
    // The fixture's alias is then left without its skill.
    expect("/supportedSkills/0/id", "mind-reading", "+ unsupported-skill-id semantic-validation");
    expect("/supportedSkills/0/id", "build-verify", "mode-override semantic-validation");
}

#[test]
fn paths() {
    let fields = [
        "/project/detection/rootMarkers/0/path",
        "/extensions/safeReadPaths/0",
        "/extensions/ignoredPaths/0",
        "/extensions/documentationPrecedence/0",
    ];
    for field in fields {
        for path in ["./", "~/x", ".envrc", "*.log", "a..b", "..a", r"a\b"] {
            expect(field, path, "");
        }
        for path in ["", "/etc", "..", "a/../b", "\na"] {
            expect(field, path, "+ unsafe-path");
        }
        expect(field, ".", "unsafe-path");
        expect(field, "api/.env.example", "unsafe-path");
        let is_ignored = field.contains("ignored");
        expect(field, ".env", if is_ignored { "unsafe-path" } else { "+ unsafe-path" });
    }
}

#[test]
fn traversal_with_backslashes_is_refused() {
    for path in [r"..\x", r"a\..\..\b", r"a/..\b"] {
        expect("/extensions/safeReadPaths/0", path, "unsafe-path");
    }
}

#[test]
fn evidence_hints_and_approvals() {
    expect("/extensions/requiredEvidence", json!([]), "+ required-evidence-removal");
    expect("/extensions/requiredEvidence/0", " \t", "required-evidence");
    expect("/extensions/requiredEvidence/0", 1, "+ required-evidence required-evidence-removal");
    expect("/extensions/expectedPackageManagers/0", "cargo", "+");
    expect("/extensions/expectedRuntimeManagers", json!(["pm2", "pm2"]), "+");
    expect("/approvalRequirements/0/required", false, "+");
    expect("/approvalRequirements/0/operation", "anything", "+");
}

#[test]
fn shared_restrictions_cannot_be_loosened() {
    for (flag, code) in FLAGS {
        expect(&format!("/inheritance/{flag}"), true, &format!("+ {code}"));
    }
    expect("/inheritance/sharedRestrictions", "optional", "+ missing-shared-inheritance");
    let denied = "/inheritance/deniedOperationCategories";
    expect(denied, json!(["deployment"]), "+ restriction-weakening");
    expect(&format!("{denied}/0"), "file-write", "+ restriction-weakening");
    expect(&format!("{denied}/0"), "dancing", "+ restriction-weakening");
}

#[test]
fn a_missing_parent_has_the_codes_of_its_fields() {
    let cases = [
        ("/project", "+ semantic-validation"),
        ("/project/detection", "+ semantic-validation"),
        ("/extensions", "+ required-evidence-removal"),
        ("/extensions/ignoredPaths", "+ unsafe-path"),
        ("/approvalRequirements", "+"),
        ("/inheritance", &inheritance_codes()),
    ];
    for (pointer, expected) in cases {
        assert_eq!(
            codes(&check(&without(manifest(), pointer))),
            spelled_out(expected),
            "{pointer}"
        );
    }
}

#[test]
fn a_wrong_type_is_a_schema_fault() {
    let bare = with(manifest(), "/extensions/commandAliases", json!([]));
    let bare = with(bare, "/extensions/safeStatusCommands", json!([]));
    assert_eq!(codes(&check(&with(bare, "/supportedSkills", json!({})))), "schema-validation");
    expect("/project/detection/rootMarkers", "src", "+ unsafe-path");
    expect("/inheritance", true, &inheritance_codes());

    let scalar = "+ semantic-validation unsupported-adapter-version";
    let of_empty = inheritance_codes() + " semantic-validation unsupported-adapter-version";
    let cases = [("null", "+"), ("false", "+"), ("0", "+"), ("\"\"", "+"), ("1", scalar)];
    for (text, expected) in cases.into_iter().chain([("{}", &*of_empty), ("[1]", &of_empty)]) {
        assert_eq!(codes(&check_bytes(text)), spelled_out(expected), "{text}");
    }
}

#[test]
fn a_problem_names_the_field_and_the_remedy() {
    let cases = [
        (
            with(manifest(), "/extensions/expectedPackageManagers/0", 3),
            "extensions.expectedPackageManagers[0]",
            "must be one of `npm`, `pnpm`, `yarn`, `none`",
        ),
        (
            without(manifest(), "/approvalRequirements/0/required"),
            "approvalRequirements[0].required",
            "is missing: add it as `true`",
        ),
        (
            with(manifest(), "/project/constructor", 1),
            "project",
            "has an unknown key in position 3: keep only `id`, `detection`",
        ),
        (
            with(manifest(), "/extensions/commandAliases/1/family", "web"),
            "extensions.commandAliases[1].family",
            "must be `safe-health-check`, the family of the command's program",
        ),
    ];
    for (manifest, field, remedy) in cases {
        let [problem] = &check(&manifest).problems[..] else { panic!("{field}: not one problem") };
        assert_eq!((problem.file.as_str(), problem.field.as_deref()), (MANIFEST, Some(field)));
        assert_eq!(problem.message, format!("`{field}` {remedy}"));
    }
}
