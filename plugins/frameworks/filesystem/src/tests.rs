//! How ranked passages are fitted to the budget. The host's own tests cover each kind of task.

use std::fs;

use proagent_sdk::Hit;
use proagent_sdk::testing::{TestHost, hit};

use super::*;

/// Asks a question about files that each hold `text`.
fn ask(text: &str, hits: Vec<Hit>, adjust: impl Fn(&mut Query)) -> Retrieval {
    let project = tempfile::tempdir().unwrap();
    for hit in &hits {
        fs::write(project.path().join(&hit.path), text).unwrap();
    }
    let mut query = Query::new("some task");
    adjust(&mut query);
    TestHost::new(project.path()).with_hits(hits).ask::<Filesystem>(&query).unwrap()
}

fn numbered_lines() -> String {
    (1..=500).map(|number| format!("this is line number {number:03}\n")).collect()
}

fn scored(path: &str, lines: window::Span, score: f64) -> Hit {
    let mut hit = hit(path, lines);
    hit.score = score;
    hit
}

fn places(answer: &Retrieval) -> Vec<(&str, window::Span)> {
    answer.snippets.iter().map(|it| (it.path.as_str(), it.lines.clone().unwrap())).collect()
}

#[test]
fn passages_that_touch_are_joined_and_the_weak_are_left_out() {
    let hits = vec![
        scored("a", 20..=22, 0.3),
        scored("a", 24..=26, 0.3),
        scored("a", 90..=99, 0.0001),
        scored("b", 1..=5, 0.35),
        scored("c", 7..=9, 0.0001),
    ];
    let answer = ask(&numbered_lines(), hits, |_| ());
    assert_eq!(places(&answer), [("a", 20..=26), ("b", 1..=5)]);
    assert!(!answer.truncated);
}

#[test]
fn a_question_is_short_a_report_may_use_the_budget_and_neither_passes_it() {
    let hits =
        || Vec::from_iter((0..40).map(|file| scored(&format!("f{file}"), 1..=20, 1.0 / 40.0)));
    let bytes = |answer: &Retrieval| answer.snippets.iter().map(|it| it.text.len()).sum::<usize>();
    assert!(bytes(&ask(&numbered_lines(), hits(), |_| ())) < 5500);
    for max_bytes in [0, 10, 700, 4096, 16_384] {
        let as_report =
            |query: &mut Query| (query.task, query.max_bytes) = ("word ".repeat(200), max_bytes);
        let answer = ask(&numbered_lines(), hits(), as_report);
        assert!(
            answer.truncated && (max_bytes * 2 / 3..=max_bytes).contains(&bytes(&answer)),
            "{max_bytes}"
        );
    }
}

#[test]
fn quoting_stops_once_the_passages_hold_nearly_all_the_evidence() {
    let hits = vec![scored("a", 1..=5, 0.5), scored("b", 1..=5, 0.4), scored("c", 1..=5, 0.1)];
    assert_eq!(places(&ask(&numbered_lines(), hits, |_| ())), [("a", 1..=5), ("b", 1..=5)]);
}

#[test]
fn a_passage_that_is_cut_keeps_its_best_line() {
    let mut found = hit("a", 1..=500);
    found.focus = 300;
    let answer = ask(&numbered_lines(), vec![found], |query| query.max_bytes = 1000);
    assert!(answer.truncated && answer.snippets[0].text.contains("number 300"));
}

#[test]
fn depth_widens_passages_without_repeating_a_line() {
    let hits = || vec![scored("a", 20..=22, 0.6), scored("a", 28..=32, 0.4)];
    let at = |depth| ask(&numbered_lines(), hits(), |query| query.depth = Some(depth));
    assert_eq!(places(&at(0)), [("a", 20..=22), ("a", 28..=32)]);
    assert_eq!(places(&at(1)), [("a", 17..=35)]);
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
fn a_line_of_data_beside_a_match_is_left_out() {
    let mut found = hit("a", 1..=3);
    found.focus = 2;
    let answer = ask(&format!("{}\nx\ny\n", "A".repeat(200)), vec![found], |_| ());
    assert_eq!(places(&answer), [("a", 2..=3)]);
}

#[test]
fn no_match_is_explained() {
    assert_eq!(ask("", Vec::new(), |_| ()).warnings, ["no file matches the task"]);
}

#[test]
fn a_file_that_has_vanished_is_named_and_the_others_are_shown() {
    let project = tempfile::tempdir().unwrap();
    fs::write(project.path().join("b"), "text").unwrap();
    let host = TestHost::new(project.path()).with_hits([hit("a", 1..=1), hit("b", 1..=1)]);
    let answer = host.ask::<Filesystem>(&Query::new("some task")).unwrap();
    assert!(answer.warnings[0].starts_with("cannot read `a`") && answer.snippets[0].path == "b");
}
