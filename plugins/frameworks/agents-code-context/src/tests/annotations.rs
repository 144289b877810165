//! Contracts, configuration, standards, skills and memory.

use super::*;
use crate::declared;
use crate::document::{Document, Kind};

const CONFIG: &str = ".acc/config/config.yaml";

#[test]
fn marks_line_ends_and_letter_case_make_no_difference() {
    let config = (CONFIG, "context:\n  default_depth: 2\n");
    let clean = Sample::library().with(&[config]);
    let mut odd = Sample::new(&[]);
    for (path, text) in LIBRARY.into_iter().chain([config]) {
        let path = path.replace("AGENTS.md", "Agents.MD").replace("config.yaml", "Config.YAML");
        let text = text.replace("## Constraints", "## CONSTRAINTS").replace('\n', "\r\n");
        odd = odd.with(&[(&path, &format!("\u{feff}{text}"))]);
    }
    let answer = |project: &Sample| text(&project.ask("context", "app/loans")).to_lowercase();
    assert!(answer(&clean).contains("keeps records"));
    assert_eq!(answer(&odd), answer(&clean));
}

#[test]
fn headings_are_read_as_markdown() {
    let text = "# Team rules\nBe kind.\n## Build\n```sh\n# Constraints\n```\n\n**Purpose**\n---\n\
        Bakes bread.\n---\n## Ovens\n### Never do this\n- Leave one on.\n#### At night\n- Bake.\n";
    let sections = Document::parse("", text.into()).sections;
    let outline: Vec<_> = sections.iter().map(|it| (it.title.as_str(), it.kind)).collect();
    let expected = [
        ("Team rules", Kind::Constraints),
        ("Build", Kind::Other),
        ("Purpose", Kind::Purpose),
        ("Never do this", Kind::Constraints),
    ];
    assert_eq!(outline, expected);
    assert!(text[sections[3].bytes.clone()].starts_with("## Ovens"));
}

#[test]
fn declared_names_are_told_from_prose() {
    let text = "## Dependencies\n- `a/b_c/` (parsing, and\n  config), **d/e**; f\n- g: for logs, tests\n\
        - tests must pass\n- [Store](../h)\n1. `i` does the rest\n- None.\n\
        ### Optional\n* j/*\n### Used by\n- k/l\n### Forbidden\n- m/n\n";
    let found = declared::dependencies(&Document::parse("", text.into()));
    let names: Vec<_> = found.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["a/b_c/", "d/e", "f", "g", "../h", "i", "j/"]);
}

#[test]
fn ignore_takes_prefixes_suffixes_and_globs() {
    let boundaries = |pattern: &str| {
        let library = Sample::library().with(&[(CONFIG, &format!("ignore:\n  - {pattern}\n"))]);
        let answer = library.ask("architecture", "overview");
        assert_eq!(answer.warnings.iter().filter(|it| it.contains(CONFIG)).count(), 0);
        answer.snippets[0].text.lines().count() - 1
    };
    let patterns = ["./app/web/", "app/we", "web", "*store # old", "a*/c*g", "'**/web/**'", "app"];
    assert_eq!(patterns.map(boundaries), [4, 5, 5, 4, 4, 4, 1]);
}

#[test]
fn context_settings_choose_the_parts_and_limit_the_size() {
    let ask = |yaml| Sample::library().with(&[(CONFIG, yaml)]).ask("context", "app/loans");
    let constraints =
        "## Constraints\n- Round fines down.\n## Constraints\n\n- Keep no reading history.\n";
    assert_eq!(text(&ask("context:\n  default_include: [constraints]")), constraints);

    let small = ask("context:\n  default_max_bytes: 40");
    assert_eq!(text(&small), "## Constraints\n- Round fines down.\n");
    assert_eq!(small.warnings, ["`context.default_max_bytes` limits the answer to 40 bytes"]);
}

#[test]
fn a_malformed_configuration_is_reported_and_the_answer_still_comes() {
    let cases = [
        ("ignore: [a\ncontext: {", "not valid YAML on line"),
        ("- a", "expected keys such as"),
        ("ignore: a", "`ignore` must be a list of strings"),
        ("context: 3", "`context` must be a mapping"),
        ("context:\n  default_depth: -1", "`context.default_depth` must be a whole number"),
        ("context:\n  default_include: [all]", "names `all`, which is not one of hierarchy"),
    ];
    for (yaml, expected) in cases {
        let answer = Sample::library().with(&[(CONFIG, yaml)]).ask("context", "app/loans");
        assert!(
            answer.warnings[0].contains(CONFIG) && answer.warnings[0].contains(expected),
            "{yaml}"
        );
        assert_in_order(&answer, &["Round fines down", "Titles and authors"]);
    }
}

#[test]
fn memory_is_shown_only_on_request() {
    let shows = |yaml, settings| {
        let files = [("app/loans/.acc-memory.md", "Leap days broke it once."), (CONFIG, yaml)];
        let library = Sample::library().with(&files);
        let host = library.host().with_settings(settings);
        text(&library.ask_host(host, &Query::new("app/loans"))).contains("Leap days")
    };
    let included = "context:\n  default_include: [contract, memory]";
    assert!(!shows("", "{}") && !shows(included, r#"{"memory": false}"#));
    assert!(shows("", r#"{"memory": true}"#) && shows(included, "{}"));
}

#[test]
fn memory_is_not_found_by_search_either() {
    let library =
        Sample::library().with(&[("app/loans/.acc-memory.md", "Leap days broke it once.")]);
    let mut query = Query::new("leap");
    query.capability = Some("search".into());
    let host =
        library.host().with_hits([proagent_sdk::testing::hit("app/loans/.acc-memory.md", 1..=1)]);
    assert_eq!(library.ask_host(host, &query).snippets, []);
}

#[test]
fn a_contract_requires_the_skills_and_standards_that_it_names() {
    let library = Sample::library().with(&[
        ("app/web/AGENTS.md", "Follow Contrast and the proofread skill."),
        (".acc/config/standards/contrast.md", "Dark on light."),
        (".acc/config/standards/proof.md", "Not named."),
        (
            ".agents/skills/proofread/skill.md",
            "---\nname: proofread\n---\n# Steps\nRead it aloud.\n",
        ),
    ]);
    let answer = library.ask("context", "app/web");
    assert_in_order(&answer, &["Dark on light", "name: proofread"]);
    assert!(!text(&answer).contains("Not named"));
}

#[test]
fn an_unreadable_contract_is_reported() {
    let answer = Sample::library().with(&[("app/web/AGENTS.md", "\0")]).ask("context", "app/web");
    assert_eq!(answer.warnings, ["cannot read `app/web/AGENTS.md`: not text"]);
    assert_in_order(&answer, &["Keep no reading history"]);
}

#[test]
#[cfg(unix)]
fn a_contract_may_be_a_link() {
    let project = Sample::new(&[("docs/agents.txt", "For all."), ("kit/CLAUDE.md", "For kits.")]);
    for (link, target) in [("AGENTS.md", "docs/agents.txt"), ("kit/AGENTS.md", "CLAUDE.md")] {
        std::os::unix::fs::symlink(target, project.folder.path().join(link)).unwrap();
    }
    assert_eq!(text(&project.ask("context", "kit")), "For kits.\nFor all.\n");
}
