//! Inputs that are huge, deep or broken. Work that grew with their square would take many minutes.

use proagent_sdk::testing::hit;

use super::*;

const CONFIG: &str = ".acc/config/config.yaml";

#[track_caller]
fn assert_warns(answer: &Retrieval, parts: &[&str]) {
    let has_all = |warning: &String| parts.iter().all(|part| warning.contains(part));
    assert!(answer.warnings.iter().any(has_all), "{parts:?} in {:?}", answer.warnings);
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn an_odd_file_is_named_and_the_other_edges_stay() {
    let cases = [
        ("big.js", ";".repeat((1 << 20) + 1), "over 1 MiB"),
        ("huge.js", ";".repeat((16 << 20) + 1), "cannot read"),
    ];
    for (name, content, problem) in cases {
        let path = format!("app/web/{name}");
        let library = Sample::library().with(&[(&path, &content)]);
        // The second answer comes from the cache.
        for _ in 0..2 {
            let answer = library.ask("impact", "app/store");
            assert_warns(&answer, &[&path, problem]);
            assert_eq!(edges(&answer).len(), 3, "{name}");
        }
        assert_in_order(&library.ask("impact", "app/web"), &["none found, but"]);
    }
}

#[test]
fn a_binary_file_gives_no_warning() {
    let library = Sample::library().with(&[("app/web/film.ts", &"\0".repeat(2 << 20))]);
    assert_eq!(library.ask("context", "app/web/film.ts").warnings, [""; 0]);
}

#[test]
fn a_source_that_cannot_be_quoted_is_named() {
    let library = Sample::library().with(&[("notes.txt", &"x".repeat((16 << 20) + 1))]);
    let mut query = Query::new("x");
    query.capability = Some("search".into());
    let host = library.host().with_hits([hit("notes.txt", 1..=1)]);
    assert_warns(&library.ask_host(host, &query), &["cannot read `notes.txt`"]);
}

#[test]
fn a_huge_contract_is_read_up_to_its_limit() {
    let long_word = "ay".repeat(100_000) + "\n";
    let deep_quote = ">".repeat(100_000) + "a\n";
    for filler in ["## Dependencies\nq\n", "- a\n", "\n", &long_word, &deep_quote] {
        let filler = filler.repeat((2 << 20) / filler.len());
        let contract = format!("## Constraints\n- Be brief.\n## More\n{filler}");
        let library = Sample::library().with(&[("app/web/AGENTS.md", &contract)]);
        let answer = library.ask("context", "app/web");
        assert_in_order(&answer, &["Be brief", "Keep no reading history"]);
        assert_warns(&answer, &["first 256 KiB of `app/web/AGENTS.md`"]);
    }
}

#[test]
fn many_declared_names_and_a_long_chain_meet_many_boundaries() {
    let names = numbered(30_000, |it| format!("q{it},"));
    let mut project =
        Sample::new(&[("AGENTS.md", &format!("## Dependencies\n{names}B0/Agents.md"))]);
    for number in 0..5000 {
        let contract = format!("## Dependencies\n- b{}\n", number + 1);
        project = project.with(&[(&format!("b{number}/AGENTS.md"), &contract)]);
    }
    let answer = project.ask_with("impact", "b4999", |query| {
        (query.depth, query.max_bytes) = (Some(u32::MAX), 1 << 20);
    });
    assert_eq!(edges(&answer).last().unwrap(), ". -> b0 (hop 5000, AGENTS.md:2)");
}

#[test]
fn a_configuration_that_would_exhaust_the_loader_is_refused() {
    let doubling = numbered(60, |it| format!("k{0}: &a{0} [*a{it}, *a{it}]\n", it + 1));
    let cases = [
        ("- ".repeat(30_000), "nested over 32 levels"),
        (format!("k0: &a0 x\n{doubling}"), "YAML alias"),
        ("#".repeat(70_000), "over 64 KiB"),
        (format!("ignore: [{}]", "a**b,".repeat(1001)), "first 1000 of `ignore`"),
    ];
    for (yaml, problem) in cases {
        let answer = Sample::library().with(&[(CONFIG, &yaml)]).ask("context", "app/loans");
        assert_warns(&answer, &[CONFIG, problem]);
        assert_in_order(&answer, &["Round fines down"]);
    }
}

#[test]
fn surplus_scopes_and_standards_are_named() {
    let mut library = Sample::library();
    for number in 0..=500 {
        library = library.with(&[(&format!(".acc/config/standards/s{number:03}.md"), "A rule.")]);
    }
    let answer = library.ask_with("context", "fines", |query| {
        query.scopes = (0..1000).map(|it| format!("app/loans/new{it}.ts")).collect();
    });
    assert_warns(&answer, &["only 100 scopes", "new100.ts"]);
    assert_warns(&answer, &["only 500 standards", "s500.md"]);
}

#[test]
fn a_path_of_very_many_names_is_known_by_its_end() {
    let task = format!("see {}/loans/renewal.ts", "/a".repeat(500_000));
    assert_eq!(Sample::library().boundary_for(&task), "app/loans");
}
