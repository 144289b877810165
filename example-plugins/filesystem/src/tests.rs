use std::fs;

use proagent_sdk::testing::{TestHost, hit};

use super::*;

/// Asks about files that each hold `text`.
fn ask(text: &str, hits: Vec<Hit>, adjust: impl Fn(&mut Query)) -> Retrieval {
    let project = tempfile::tempdir().unwrap();
    for hit in &hits {
        fs::write(project.path().join(&hit.path), text).unwrap();
    }
    let mut query = Query::new("task");
    adjust(&mut query);
    TestHost::new(project.path()).with_hits(hits).ask::<Filesystem>(&query).unwrap()
}

fn numbered_lines() -> String {
    (1..=500).map(|number| format!("this is line number {number:03}\n")).collect()
}

#[test]
fn long_passages_share_the_budget_and_keep_their_best_line() {
    let hits = ["a", "b", "c"].map(|path| {
        let mut hit = hit(path, 1..=500);
        hit.focus = 300;
        hit
    });
    let answer = ask(&numbered_lines(), hits.into(), |query| query.max_bytes = 3000);

    assert!(answer.truncated);
    assert_eq!(answer.snippets.len(), 3);
    assert!(answer.snippets.iter().all(|snippet| snippet.text.contains("number 300")));
    assert!(answer.snippets.iter().map(|snippet| snippet.text.len()).sum::<usize>() <= 3000);
}

#[test]
fn depth_widens_passages_without_repeating_a_line() {
    let cited = |depth| {
        let hits = vec![hit("a", 20..=22), hit("a", 30..=32)];
        let answer = ask(&numbered_lines(), hits, |query| query.depth = Some(depth));
        answer.snippets.into_iter().filter_map(|snippet| snippet.lines).collect::<Vec<_>>()
    };
    assert_eq!(cited(0), [20..=22, 30..=32]);
    assert_eq!(cited(1), [15..=27, 28..=37]);
}

#[test]
fn an_overlong_line_is_cut_around_the_match() {
    let mut found = hit("a", 1..=1);
    found.terms = vec!["needle".into()];
    let line = format!("{0} Needle {0}", "é".repeat(9000));
    let answer = ask(&line, vec![found], |query| query.max_bytes = 700);
    assert!(answer.snippets[0].text.contains("Needle") && answer.snippets[0].text.len() <= 700);
}

#[test]
fn no_match_is_explained() {
    assert_eq!(ask("", Vec::new(), |_| ()).warnings, ["no file matches the task"]);
}

#[test]
fn a_long_line_of_data_beside_many_short_ones_is_left_out() {
    let mut found = hit("a", 1..=200_001);
    found.focus = 2;
    let text = format!("{}{}\n{}", "word ".repeat(200_000), "A".repeat(200), "x\n".repeat(200_000));
    let answer = ask(&text, vec![found], |query| query.max_bytes = 4 << 20);
    assert_eq!(answer.snippets[0].lines, Some(2..=200_001));
}

#[test]
fn a_file_that_has_vanished_is_named_and_the_others_are_shown() {
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join("b"), "text").unwrap();
    let host = TestHost::new(project.path()).with_hits([hit("a", 1..=1), hit("b", 1..=1)]);
    let answer = host.ask::<Filesystem>(&Query::new("task")).unwrap();
    assert!(answer.warnings[0].starts_with("cannot read `a`") && answer.snippets[0].path == "b");
}
