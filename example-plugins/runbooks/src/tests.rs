use proagent_sdk::testing::TestHost;

use super::*;

#[test]
fn the_section_with_most_words_comes_first() -> Result<()> {
    let project = tempfile::tempdir()?;
    let text = "# Database\nBack it up.\n\n# Database failover\n```sh\n# promote\n```\n# Mail\n";
    fs::write(project.path().join("ops.md"), text)?;

    let answer = TestHost::new(project.path()).ask::<Runbooks>(&Query::new("database failover"))?;

    let lines: Vec<_> = answer.snippets.iter().map(|snippet| snippet.lines.clone()).collect();
    assert_eq!(lines, [Some(4..=7), Some(1..=2)]);
    assert_eq!(answer.snippets[0].reason, "matched: database, failover");
    Ok(())
}
