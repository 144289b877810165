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

#[test]
fn only_what_markdown_takes_for_a_heading_starts_a_section() -> Result<()> {
    let text =
        "# A\r\n````\r\n```\r\n# no\r\n````\r\n~~~\r\n# no\r\n~~~\r\n#tag\r\n\r\nB\r\n===\r\n";
    let lines: Vec<_> = sections("a.md", text)?.into_iter().map(|it| it.lines).collect();
    assert_eq!(lines, [Some(1..=9), Some(11..=12)]);
    Ok(())
}

#[test]
fn a_file_with_many_lines_and_sections_is_read() -> Result<()> {
    let project = tempfile::tempdir()?;
    let text = "\n".repeat(1_000_000) + &"# Step\n".repeat(9000) + "# Failover\n";
    fs::write(project.path().join("ops.md"), text)?;
    let answer = TestHost::new(project.path()).ask::<Runbooks>(&Query::new("failover"))?;
    assert_eq!(answer.snippets[0].lines, Some(1_009_001..=1_009_001));
    Ok(())
}

#[test]
fn whatever_is_over_a_limit_is_named_and_the_rest_is_answered() -> Result<()> {
    let project = tempfile::tempdir()?;
    fs::write(project.path().join("ops.md"), "# Failover\n")?;
    fs::write(project.path().join("big.md"), "x".repeat(3 << 20))?;
    fs::write(project.path().join("many.md"), "#\n".repeat(20_000))?;
    fs::create_dir_all(project.path().join("d/".repeat(MAX_DEPTH)))?;
    let task = (0..1000).fold("failover".to_owned(), |task, it| format!("{task} w{it}"));

    let answer = TestHost::new(project.path()).ask::<Runbooks>(&Query::new(task))?;

    assert_eq!(answer.snippets[0].path, "ops.md");
    let warnings = answer.warnings.join("\n");
    for part in ["500 words", "big.md: it is over 2", "many.md: it has over", "100 folders deep"] {
        assert!(warnings.contains(part), "{warnings}");
    }
    Ok(())
}
