use proagent_sdk::Commit;
use proagent_sdk::testing::TestHost;

use super::*;

fn commit(message: &str, paths: impl IntoIterator<Item = String>) -> Commit {
    let mut commit = Commit::default();
    (commit.id, commit.time) = ("0123456789abcdef".into(), 951_782_400);
    (commit.message, commit.paths) = (message.into(), paths.into_iter().collect());
    commit
}

fn ask(commits: Vec<Commit>, query: &Query) -> Retrieval {
    let project = tempfile::tempdir().unwrap();
    TestHost::new(project.path()).with_commits(commits).ask::<Git>(query).unwrap()
}

#[test]
fn a_sweeping_commit_shows_its_matching_files_first_and_counts_the_rest() {
    let paths = (0..20).map(|it| format!("a{it}")).chain(["z/Retry.rs".into()]);
    let answer = ask(vec![commit("Fix retry\n\nThe body.", paths)], &Query::new("retry"));
    let text = &answer.snippets[0].text;
    assert!(text.starts_with("0123456789 2000-02-29 Fix retry\n  z/Retry.rs\n  a0\n"), "{text}");
    assert!(text.ends_with("\n  and 13 more\n\nThe body."), "{text}");
}

#[test]
fn long_messages_share_a_small_budget() {
    let message = format!("Fix retry\n\n{}", "More words.\n".repeat(500));
    let mut query = Query::new("retry");
    query.max_bytes = 1000;
    let answer = ask(vec![commit(&message, ["a".into()]); 5], &query);
    assert!(answer.truncated && answer.snippets.len() == 3);
    assert!(answer.snippets.iter().map(|it| it.text.len()).sum::<usize>() <= 1000);
}

#[test]
fn huge_messages_cost_neither_later_pages_nor_other_partners() {
    let project = tempfile::tempdir().unwrap();
    for path in ["a.rs", "b.rs", "c.rs"] {
        std::fs::write(project.path().join(path), "").unwrap();
    }
    let huge = commit(&"x".repeat(1 << 20), ["a.rs", "b.rs", "c.rs"].map(String::from));
    let host = TestHost::new(project.path()).with_commits(vec![huge; 5]);

    let mut query = Query::new("a.rs");
    query.capability = Some("relationships".into());
    let partners = host.ask::<Git>(&query).unwrap().snippets;
    assert_eq!(partners.len(), 2);
    assert!(partners[1].text.starts_with("changed in 5 of 5") && partners[1].text.ends_with('…'));

    let mut query = Query::new("unmatched");
    query.scopes = vec!["a.rs".into()];
    assert_eq!(host.ask::<Git>(&query).unwrap().snippets.len(), 5);
}
