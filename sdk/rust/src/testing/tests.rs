use std::collections::BTreeMap;

use super::*;
use crate::{Kind, Purpose, Quote, Role};

#[test]
fn files_and_text_come_from_the_folder() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("docs"))?;
    fs::write(folder.path().join("docs/a.md"), "\u{feff}one\r\n")?;
    fs::write(folder.path().join("b.md"), "two")?;
    let project = TestHost::new(folder.path()).project()?;
    let paths: Vec<_> = project.files(&["docs".into()])?.into_iter().map(|f| f.path).collect();
    assert_eq!(paths, ["docs/a.md"]);
    assert_eq!(project.text("docs/a.md")?, "one\n");
    Ok(())
}

#[test]
fn text_is_decoded_as_the_host_does_it() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = TestHost::new(folder.path()).project()?;
    for (bytes, text) in [
        (&b"\xff\xfe\xe9\0\r\0\n\0"[..], "é\n"),
        (b"\xfe\xff\0\xe9\0\r\0\n", "é\n"),
        (b"caf\xe9\n", "caf\u{fffd}\n"),
        (b"a\rb\r", "a\nb\n"),
        (b"a\rb\rc\n", "a\nb\nc\n"),
        (b"a\rb\r\n", "a\rb\n"),
    ] {
        fs::write(folder.path().join("a.txt"), bytes)?;
        assert_eq!(project.text("a.txt")?, text);
    }
    Ok(())
}

#[test]
fn an_excerpt_counts_lines_as_the_host_does() {
    let excerpt = |file| crate::Snippet::excerpt("a", file, 2..=2).text;
    assert_eq!([excerpt("one\rtwo\r"), excerpt("one\rtwo\nthree")], ["two", "three"]);
}

#[test]
fn a_task_names_a_file_only_where_that_is_certain() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for path in ["a/one.rs", "a/two.rs", "b/two.rs"] {
        fs::create_dir_all(folder.path().join(&path[..1]))?;
        fs::write(folder.path().join(path), "")?;
    }
    let project = TestHost::new(folder.path()).project()?;
    let query = Query::new("two.rs, ne.rs, /srv/app/b/two.rs:3 and one.rs");
    assert_eq!(project.files_named(&query)?, ["b/two.rs", "a/one.rs"]);
    Ok(())
}

#[test]
fn a_path_that_is_no_file_is_told_apart_from_a_namesake_at_the_top() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("lib"))?;
    for path in ["index.js", "main.js", "lib/main.js", "my notes.md"] {
        fs::write(folder.path().join(path), "")?;
    }
    let project = TestHost::new(folder.path()).project()?;
    let named = project.paths_named(&Query::new("add lib/index.js to lib/, and main.js"))?;
    assert_eq!(named.files, ["main.js"]);
    assert_eq!(named.others, ["lib/index.js", "lib/"]);
    assert_eq!(project.files_named(&Query::new("my notes.md"))?, ["my notes.md"]);
    assert_eq!(project.files_spelled_like("lib/mian.js", &[])?, ["lib/main.js"]);
    Ok(())
}

#[test]
fn more_text_than_fits_in_a_call_keeps_each_word_whole_and_in_its_text() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = TestHost::new(folder.path()).project()?;
    let words = project.words(&["the lateFees", "", &"größer ".repeat(50_000), "end"])?;
    assert_eq!(Vec::from_iter(words.iter().map(Vec::len)), [3, 0, 50_000, 1]);
    assert!(words[2].iter().all(|word| word.text == "größer"));
    assert_eq!((words[0][0].is_filler, words[0][2].stem.as_str()), (true, "fee"));
    Ok(())
}

#[test]
fn a_wrong_setting_says_where_it_comes_from() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = TestHost::new(folder.path()).with_settings(r#"{"a":"x"}"#).project()?;
    let error = project.settings::<BTreeMap<String, u32>>().unwrap_err();
    assert!(error.to_string().starts_with("bad settings in proagent.toml: invalid type"));
    Ok(())
}

/// A project of four files, two of which have an outline.
fn shop() -> Result<(tempfile::TempDir, TestHost)> {
    let folder = tempfile::tempdir()?;
    for (path, text) in [
        ("bill.py", "class Charge:\n    def settle(self):\n        pass\n"),
        ("notes.md", "We settle daily.\n"),
        ("shop.py", "from bill import Charge\n# settle at once\nCharge().settle()\n"),
        ("test_other.py", "dust.settle()\n"),
    ] {
        fs::write(folder.path().join(path), text)?;
    }
    let definitions = [
        definition("bill.py", "Charge", Kind::Class, 1..=3),
        definition("bill.py", "Charge.settle", Kind::Method, 2..=3),
    ];
    let host = TestHost::new(folder.path()).with_outlines([
        outline("bill.py", "python", definitions, []),
        outline("shop.py", "python", [], [import(1, "bill", &["Charge"])]),
    ]);
    Ok((folder, host))
}

#[test]
fn an_outline_is_filled_in_or_has_a_problem() -> Result<()> {
    let (_folder, host) = shop()?;
    let project = host.project()?;
    assert_eq!(project.outline("bill.py")?.definitions[0].signature, "class Charge:");
    assert_eq!(project.outline("shop.py")?.imports[0].statement, "from bill import Charge");
    for path in ["test_other.py", "missing.py"] {
        let outline = project.outline(path)?;
        assert!(outline.language.is_none() && outline.problem.is_some(), "{outline:?}");
    }
    Ok(())
}

#[test]
fn more_paths_than_fit_in_a_call_are_all_answered_in_order() -> Result<()> {
    let (_folder, host) = shop()?;
    let project = host.project()?;
    let mut paths: Vec<_> = (0..10_000).map(|number| format!("{number}.py")).collect();
    paths.push("notes.md".into());
    assert!(project.outlines(&paths)?.iter().map(|it| &it.path).eq(&paths));
    assert_eq!(project.purposes(&paths)?[9_999..], [Purpose::Other, Purpose::Prose]);
    Ok(())
}

#[test]
fn a_name_is_bare_or_qualified() -> Result<()> {
    let (_folder, host) = shop()?;
    let project = host.project()?;
    for (name, count) in [("settle", 1), ("Charge::settle", 1), ("Refund.settle", 0), ("ettle", 0)]
    {
        assert_eq!(project.definitions(name, &[], 10)?.len(), count, "{name}");
    }
    assert_eq!(project.defining_files("Settle", &[])?, ["bill.py"]);
    assert_eq!(project.similar_names("SETT", &[], 10)?, ["settle"]);
    let charge = crate::Target::from(&project.definitions("Charge", &[], 1)?[0]);
    let found = project.links(&[charge], &[], &[crate::Role::Definition], 10)?.remove(0);
    assert_eq!(Vec::from_iter(found.links.iter().map(|it| it.tie)), [crate::Tie::Resolved]);
    assert!(found.counts.len() > 1);
    let landmarks = project.landmarks(&[], 1)?;
    assert_eq!((landmarks[0].definition.name.as_str(), landmarks[0].users), ("Charge", 1));
    Ok(())
}

#[test]
fn references_have_roles_and_all_are_counted() -> Result<()> {
    let (_folder, host) = shop()?;
    let project = host.project()?;
    let usage = project.references("Charge.settle", &[], 10, false)?;
    let found: Vec<_> =
        usage.references.iter().map(|it| (&*it.path, it.role, it.is_likely)).collect();
    let expected = [
        ("bill.py", Role::Definition, true),
        ("shop.py", Role::Call, true),
        ("test_other.py", Role::Call, false),
    ];
    assert_eq!(found, expected);
    assert_eq!((usage.files[2].calls, usage.files[2].mentions), (1, 1));
    assert_eq!(project.references("settle", &[], 0, false)?.files, usage.files);
    assert_eq!(project.references("settle", &[], 10, true)?.references.len(), 5);
    Ok(())
}

#[test]
fn quotes_and_citations_come_from_the_files() -> Result<()> {
    let (_folder, host) = shop()?;
    let project = host.project()?;
    let quote = Quote { path: "shop.py".into(), lines: 2..=2, share: 1.0 };
    assert_eq!(project.quotes("settle at once", &[], 10)?, [quote]);
    let cited = project.citations("at /srv/shop.py:3, from bill.py.", &[])?;
    let cited: Vec<_> = cited.iter().map(|it| (&*it.path, it.lines.clone())).collect();
    assert_eq!(cited, [("shop.py", Some(3..=3)), ("bill.py", None)]);
    Ok(())
}

#[test]
fn passages_and_the_lineage_are_what_was_supplied() -> Result<()> {
    let (_folder, host) = shop()?;
    let lineage = Lineage { changes: vec![change(Commit::default(), [1])], ..Lineage::default() };
    let hits = [hit("bill.py", 1..=1), hit("bill.py", 2..=3)];
    let project = host.with_hits(hits.clone()).with_lineage(lineage.clone()).project()?;
    assert_eq!(project.passages("x", &[], 1)?, hits[..1]);
    assert_eq!(project.trace("bill.py", 1..=1)?, lineage);
    assert!(project.trace("missing.py", 1..=1).is_err());
    Ok(())
}
