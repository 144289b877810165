use std::fs;

use proagent_sdk::testing::TestHost;

use super::*;

#[test]
fn notes_are_ranked_within_the_scope_and_the_budget() -> Result<()> {
    let root = tempfile::tempdir()?;
    let jobs = "# TODO: log each retry\n# FIXME: retry with backoff\nrun()\n";
    fs::write(root.path().join("jobs.py"), jobs)?;
    fs::write(root.path().join("mail.py"), "# TODO: retry with backoff here too\n")?;
    let host = TestHost::new(root.path());

    let mut query = Query::new("retry backoff");
    query.scopes = vec!["jobs.py".into()];
    let notes = host.ask::<Notes>(&query)?.snippets;
    let ranked: Vec<_> = notes.iter().map(|note| (note.lines.clone(), note.confidence)).collect();
    assert_eq!(ranked, [(Some(2..=3), 1.0), (Some(1..=1), 0.5)]);
    assert_eq!(notes[0].reason, "matched: retry, backoff");

    let mut query = Query::new("retry backoff");
    query.max_bytes = 30;
    let answer = host.ask::<Notes>(&query)?;
    let texts: Vec<_> = answer.snippets.iter().map(|note| note.text.as_str()).collect();
    assert_eq!(texts, ["# FIXME: retry with backoff"]);
    assert!(answer.truncated);
    Ok(())
}
