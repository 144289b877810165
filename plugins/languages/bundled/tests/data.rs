//! What holds for any YAML, TOML or JSON file. The samples show what is found in each.

mod random;

use std::fmt::Write;

use bundled::{Json, Toml, Yaml};
use proagent_language::{Language, Parsed, Result};
use random::{Random, assert_fits};

type Parse = fn(&str, &str) -> Result<Parsed>;

/// The name of the last definition, after those of its owners.
fn last_path(parsed: &Parsed, text: &str) -> String {
    let last = parsed.definitions.last().unwrap();
    let around = parsed.definitions.iter().filter(|it| it.whole.contains(last.whole));
    let pieces = around.flat_map(|it| it.owner.into_iter().chain([it.name]));
    Vec::from_iter(pieces.map(|it| it.of(text))).join(".")
}

#[test]
fn a_key_has_one_path_however_it_is_written() {
    let cases: [(Parse, &str); 10] = [
        (Yaml::parse, "spring:\n  mail:\n    host: a\n"),
        (Yaml::parse, "\u{feff}spring:\r\n\r\n  mail.host: a\r\n"),
        (Yaml::parse, "'spring.mail.host': a"),
        (Yaml::parse, "spring: !map &a\n  {mail: {host: a}}"),
        (Json::parse, r#"{"spring": {"mail": {"host": "a"}}}"#),
        (Json::parse, "\u{feff}{\"spring.mail\"\n: {\"host\": 1}}"),
        (Toml::parse, "[spring.mail]\nhost = 1"),
        (Toml::parse, "[spring]\nmail.host = 1"),
        (Toml::parse, "spring.mail.host = 1"),
        (Toml::parse, "spring = { mail = { host = 1 } }"),
    ];
    for (parse, text) in cases {
        let parsed = parse(text, "").unwrap();
        assert_eq!(last_path(&parsed, text), "spring.mail.host", "{text}");
        assert_eq!(parsed.errors, [], "{text}");
    }
}

#[test]
fn spans_fit_any_jumble_of_data() {
    let pieces = "a|a.b|name: |kind: |é|\u{a0}|1|: |:| = |,|- |? |\n|\n  |\r\n| |\t|\"|'|\\|[|]|[[|]]|\
        {|}|{{|}}|{%|%}|{#|#| #|//|/*|*/|&a |*a|!|>|---|...|%|.";
    let pieces: Vec<_> = pieces.split('|').chain(["|"]).collect();
    let mut random = Random(1);
    for _ in 0..10_000 {
        let text = random.jumble(&pieces);
        for parse in [Json::parse, Toml::parse, Yaml::parse] {
            assert_fits(&parse(&text, "").unwrap(), &text);
        }
    }
}

#[test]
fn what_is_left_out_of_a_huge_file_is_an_error() {
    // The start of the file, what stands before and after each key, and the end.
    let cases: [(Parse, [&str; 4]); 3] = [
        (Json::parse, ["{\"all\": {", "\"", "\": 1,\n", "}}"]),
        (Toml::parse, ["[all]\n", "", " = 1\n", ""]),
        (Yaml::parse, ["all:\n", "  ", ": 1\n", ""]),
    ];
    for (parse, [start, before, after, end]) in cases {
        let mut text = start.to_owned();
        (0..50_000).for_each(|it| write!(text, "{before}key{it}{after}").unwrap());
        text += end;
        let parsed = parse(&text, "").unwrap();
        let keys = parsed.definitions.len() - 1;
        assert!((19_000..20_000).contains(&keys), "{start}");
        let first_left_out = text.find(&format!("key{keys}")).unwrap();
        let is_rest = |start, end| start <= first_left_out && end == text.len();
        assert!(parsed.errors.iter().any(|it| is_rest(it.start, it.end)), "{start}");
    }
}
