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
