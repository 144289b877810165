//! How answers are fitted to the budget. The host's own tests cover the commands on real parsers.

use proagent_sdk::Kind;
use proagent_sdk::testing::{self, TestHost};

use super::*;
use crate::words::{list, places, ranges};

#[test]
fn a_list_says_how_many_it_leaves_out() {
    assert_eq!(list(["one", "two", "three", "a"].map(String::from), 8), "one, two and 2 more");
    assert_eq!(ranges(&[3, 4, 5, 9]), "3-5, 9");
}

#[test]
fn places_are_files_when_few_and_otherwise_the_folders_that_tell_them_apart() {
    assert_eq!(places(&[("a/b.py", 1), ("c.py", 2)], 99), "c.py (2), a/b.py (1)");
    let paths =
        Vec::from_iter((0..30).map(|it| format!("src/{}/f{it}.py", ["a", "b", "b"][it % 3])));
    assert_eq!(
        places(&Vec::from_iter(paths.iter().map(|it| (&**it, 1))), 99),
        "src/b/ (20), src/a/ (10)"
    );
}

#[test]
fn following_what_remains_reads_every_line_once() {
    let project = tempfile::tempdir().unwrap();
    let lines = Vec::from_iter((1..=50).map(|number| "x".repeat(number % 7 + 1)));
    std::fs::write(project.path().join("a.py"), lines.join("\n")).unwrap();
    let outline = testing::outline(
        "a.py",
        "python",
        [testing::definition("a.py", "long", Kind::Function, 1..=50)],
        [],
    );
    let host = TestHost::new(project.path()).with_outlines([outline]);
    for max_bytes in [8, 30, 1000] {
        let mut target = Some("long".to_owned());
        let mut read = Vec::new();
        while let Some(next) = target {
            let mut query = Query::new(next);
            query.max_bytes = max_bytes;
            let answer = host.ask::<Symbols>(&query).unwrap();
            read.extend(answer.snippets[0].text.lines().map(String::from));
            target = answer.follow_ups.first().map(|it| it.target.clone());
            assert_eq!(answer.truncated, target.is_some());
        }
        assert_eq!(read, lines);
    }
}
