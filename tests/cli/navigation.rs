//! `references`, `outline` and `read`, on real parsers.

use serde_json::{Value, json};

use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, messages, paths, texts, utf16};

const BILLING: &str = "\
\"\"\"Takes payments from customers.\"\"\"


class Charge:
    # Runs once for each charge.
    @retrying
    def settle(self, bank,
               day):
        \"\"\"Calls settle at the bank.\"\"\"
        return bank.pay(self, day)

    def close(self):
        self.settle(None, 0)


class Refund:
    def settle(self):
        return 'settle'
";

fn shop() -> Scene {
    Scene::with_files(&[
        ("README.md", "# Shop\n\nSells walrus figures by post.\n\n## Paying\n\nSee settle.\n"),
        ("shop/billing.py", BILLING),
        (
            "shop/jobs.py",
            "from shop.billing import Charge\n\ndef nightly(charge: Charge):\n    charge.settle(1, 2)\n",
        ),
        (
            "shop/__main__.py",
            "from shop.billing import Charge, settle\nprint(f'{settle} settle')\n",
        ),
        ("shop/other.py", "def undo(thing):\n    thing.settle()\n    unsettled = 1\n"),
        ("tests/test_billing.py", "def test_it():\n    Charge().settle(1, 2)\n"),
    ])
}

impl Scene {
    /// The first answer to a command whose words are split at spaces.
    pub fn navigate(&self, line: &str) -> Value {
        self.run_line(&format!("{line} --json")).json()[0].clone()
    }
}

/// Each snippet as `path:line reason`, with what holds a reference.
pub fn places(answer: &Value) -> Vec<String> {
    let place = |it: &Value| {
        assert_eq!(it["verified"], true, "{it:#}");
        let holder = it["holder"].as_str().map(|name| format!(" in {name}")).unwrap_or_default();
        format!(
            "{}:{} {}{holder}",
            it["path"].as_str().unwrap(),
            it["lines"][0],
            it["reason"].as_str().unwrap()
        )
    };
    answer["snippets"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn references_tell_each_role_apart_and_count_mentions() {
    let scene = shop();
    assert_eq!(
        scene.run_line("references settle").succeeds().stdout,
        "\
shop/billing.py
7 definition in Charge| def settle(self, bank,
13 call in Charge.close| self.settle(None, 0)
17 definition in Refund| def settle(self):
18 string in Refund.settle| return 'settle'
shop/__main__.py
1 import| from shop.billing import Charge, settle
2 use| print(f'{settle} settle')
shop/jobs.py
4 call in nightly| charge.settle(1, 2)
shop/other.py
2 call in undo| thing.settle()
tests/test_billing.py
2 test call in test_it| Charge().settle(1, 2)
note: 9 references by name, in 5 files: 2 definitions, 4 calls, 1 import, 1 use, 1 string; \
1 in tests; 2 mentions in comments or prose (depth 1 lists them)
"
    );
    let deeper = places(&scene.navigate("references settle --depth 1"));
    let mentions: Vec<_> =
        deeper.iter().filter_map(|it| Some(it.split_once(" mention")?.0)).collect();
    assert_eq!(mentions, ["shop/billing.py:9", "README.md:7"]);
    let call = &scene.navigate("references settle --scope shop/billing.py")["snippets"][1];
    assert_eq!(
        call["symbol"],
        json!({"name": "Charge.close", "kind": "method", "lines": [12, 13]})
    );
}

#[test]
fn a_qualified_name_puts_resolved_lines_first_and_counts_those_of_a_namesake() {
    let scene = shop();
    for name in ["Charge.settle", "Charge::settle", "billing.Charge.settle"] {
        let answer = scene.navigate(&format!("references {name}"));
        let found = places(&answer);
        assert_eq!(
            found[..3],
            [
                "shop/billing.py:7 definition in Charge",
                "shop/billing.py:13 call in Charge.close",
                "shop/jobs.py:4 call in nightly",
            ]
        );
        assert!(found.contains(&"shop/other.py:2 ? call in undo".into()), "{found:?}");
        assert!(!found.iter().any(|it| it.starts_with("shop/billing.py:17")), "{found:?}");
        assert_has(&messages(&answer), "resolved to something else");
    }
}

#[test]
fn a_list_that_is_cut_says_how_many_are_left_and_where() {
    let scene = Scene::new();
    for file in 0..50 {
        let folder = if file < 10 { "core" } else { "extra" };
        scene.write(&format!("{folder}/f{file}.py"), "ping()\n".repeat(2000));
    }
    let answer = scene.navigate("references ping");
    let listed = paths(&answer).len();
    assert!(listed > 100 && answer["truncated"] == true);
    assert_has(&messages(&answer), "100000 references by name, in 50 files");
    let rest = format!("{} more are not listed, in extra/ (80000), core/", 100_000 - listed);
    assert_has(&messages(&answer), &rest);
    assert_eq!(
        paths(&scene.navigate("references ping --scope core/f1.py --max-bytes 200000")).len(),
        2000
    );
}

#[test]
fn an_outline_has_each_signature_with_its_lines() {
    let expected = "\
shop/billing.py
4-13| class Charge
  6-10| def settle(self, bank, day)
  12-13| def close(self)
16-18| class Refund
  17-18| def settle(self)
note: 5 definitions; the file has 18 lines
";
    let scene = shop();
    let crlf = BILLING.replace('\n', "\r\n");
    for saved in [BILLING.into(), format!("\u{feff}{crlf}").into_bytes(), utf16(&crlf)] {
        scene.write("shop/billing.py", saved);
        assert_eq!(
            scene.run_line("outline shop/billing.py").succeeds().stdout.replace(":\n", "\n"),
            expected
        );
    }
    assert_eq!(
        places(&scene.navigate("outline README.md")),
        ["README.md:1 section", "README.md:5 section"]
    );
}

#[test]
fn a_map_names_the_parts_the_most_used_names_and_where_to_start() {
    let scene = shop();
    (0..300).for_each(|part| {
        scene.write(&format!("parts/part{part}/code.py"), "from shop.billing import Charge\n")
    });
    let map = scene.run_line("outline").succeeds().stdout;
    let expected = [
        "Sells walrus figures",
        "shop/ (4 files)",
        "Charge (302): shop/billing.py",
        "| shop/__main__.py",
        "tests/test_billing.py",
        "| README.md",
    ];
    expected.iter().for_each(|part| assert_has(&map, part));
    assert!(map.len() < 6000);
    assert_has(
        &scene.run_line("outline shop").stdout,
        "shop/billing.py Takes payments from customers.",
    );
}

#[test]
fn every_form_of_target_reads_the_same_definition() {
    let scene = shop();
    let method = Vec::from_iter(BILLING.lines())[4..10].join("\n");
    let absolute = format!("{}:8", scene.root.join("shop/billing.py").display());
    for target in [
        "Charge.settle",
        "shop/billing.py:Charge::settle",
        "billing.py:10",
        "shop/billing.py:5-10",
        &absolute,
    ] {
        assert_eq!(
            texts(&scene.navigate(&format!("read {target}"))),
            [method.as_str()],
            "{target}"
        );
    }
    let mut from_subfolder = scene.command(&["read", "./billing.py:7", "--root", ".."]);
    assert_has(
        &crate::support::Outcome::of(from_subfolder.current_dir(scene.root.join("shop"))).stdout,
        "bank.pay",
    );
}

#[test]
fn reading_says_what_remains_what_is_ambiguous_and_what_is_near() {
    let scene = shop();
    let cut = scene.navigate("read Charge --max-bytes 70");
    assert_eq!((&cut["snippets"][0]["lines"], &cut["truncated"]), (&json!([4, 6]), &json!(true)));
    assert_has(&messages(&cut), "`read shop/billing.py:7-13`");
    assert_eq!(
        places(&scene.navigate("read settle")),
        ["shop/billing.py:7 Charge.settle (6-10)", "shop/billing.py:17 Refund.settle (17-18)"]
    );
    for (target, said) in [
        ("nigthly", "the nearest names: nightly"),
        ("Invoice.close", "but `close` has 1 definition"),
        ("shop/billing.py:99", "has only 18 lines"),
        ("shop/billing.py:9-3", "ends before it begins"),
        ("lib/jobs.py", "no visible file `lib/jobs.py`; of that name: shop/jobs.py"),
        ("shop/", "is a folder"),
    ] {
        assert_has(&messages(&scene.navigate(&format!("read {target}"))), said);
    }
}

#[test]
fn what_is_not_parsed_is_guessed_and_says_so() {
    let scene = Scene::with_files(&[
        ("a.cr", "module Till\n  def open(key)\n    key\n  end\nend\n"),
        ("b.py", "def broken(:\n  ]]] (((\n\ndef sound():\n    open(1)\n"),
    ]);
    let outline = scene.navigate("outline a.cr");
    assert_eq!(outline["snippets"][1]["lines"], json!([2, 4]));
    assert_has(&messages(&outline), "is in no language that is parsed");
    assert_has(&messages(&scene.navigate("read Till.open")), "guessed from indentation");
    assert_has(&messages(&scene.navigate("references open")), "roles are guessed: a.cr");
    let damaged = scene.navigate("outline b.py");
    assert_has(&texts(&damaged).concat(), "def sound()");
    assert_has(&messages(&damaged), "has syntax that `python` cannot parse, first at line 1");
}

#[test]
fn a_vast_file_is_outlined_in_parts_and_read_by_name() {
    let function =
        |number| format!("def function_{number}(value):\n    return value + {number}\n\n");
    let scene = Scene::with_files(&[("vast.py", &(0..39_000).map(function).collect::<String>())]);
    assert!((2_000_000..=2 << 20).contains(&scene.read("vast.py").len()));
    let outline = scene.navigate("outline vast.py");
    let next = 3 * paths(&outline).len() + 1;
    assert_has(
        &messages(&outline),
        &format!("more follow; go on with `outline vast.py:{next}-116999`"),
    );
    assert_eq!(texts(&scene.navigate("read function_38999")), [function(38_999).trim_end()]);
}

#[test]
fn hidden_files_are_in_no_answer() {
    let scene = Scene::with_files(&[
        (".gitignore", "secret.py"),
        ("secret.py", "def walrus_key():\n    pass"),
        (".env", "walrus_key=1"),
    ]);
    for line in [
        "references walrus_key",
        "read walrus_key",
        "read walrus",
        "read secret.py",
        "outline secret.py",
        "history .env:1",
    ] {
        let answer = scene.navigate(line);
        assert!(
            paths(&answer).is_empty() && !messages(&answer).contains("nearest"),
            "{line}: {answer:#}"
        );
    }
}

#[test]
fn a_framework_that_declares_a_capability_answers_it_in_place_of_the_bundled_one() {
    let scene = shop();
    scene.write(
        "exact.mjs",
        "export default { name: 'exact', version: '1', capabilities: ['references'],
           retrieve: ({ task, capability }) => ({ snippets: [{ path: 'shop/jobs.py', lines: [4, 4],
             text: 'charge.settle(1, 2)', reason: `${capability} of ${task}`, confidence: 1, stale: false, provenance: [] }] }) };",
    );
    scene
        .run_line("init --context-framework filesystem --context-framework ./exact.mjs")
        .succeeds();
    assert_eq!(
        scene.run_line("references settle").succeeds().stdout,
        "exact: 1 snippet, 19 bytes\nshop/jobs.py\n4 references of settle in nightly| charge.settle(1, 2)\n"
    );
    assert_eq!(scene.navigate("read nightly")["framework"], "symbols");
}

#[test]
fn each_command_is_a_tool_that_sees_edits() {
    let scene = shop().in_git();
    scene.commit(".", "Open");
    let mut client = Client::start(&scene, &[]);
    let mut call = |name: &str, arguments: Value| {
        let reply = client.request("tools/call", json!({"name": name, "arguments": arguments}));
        reply["result"]["content"][0]["text"].as_str().unwrap().to_owned()
    };
    assert_has(&call("outline", json!({})), "map:parts");
    assert_has(&call("read", json!({"target": "nightly"})), "4|     charge.settle(1, 2)");
    assert_has(&call("history", json!({"target": "nightly"})), "Open");
    assert_has(&call("references", json!({"name": "nightly"})), "1 reference by name");
    scene.write("shop/jobs.py", "def nightly():\n    nightly()\n");
    assert_has(&call("references", json!({"name": "nightly"})), "2 call in nightly");
    assert_has(&call("history", json!({"target": "nightly"})), "not committed yet: lines 1-2");
    assert_has(&call("read", json!({})), "`target` is missing");
}

#[test]
fn a_definition_is_found_however_it_is_written_or_asked_for() {
    let scene = Scene::with_files(&[
        ("args.go", "package cobra\n\nfunc ExactArgs() {}\n"),
        ("web/Pay.php", "<?php\nnamespace App;\nclass Pay {}\n"),
        (
            "a.js",
            "class A {\n  *entries() {}\n}\nfunction f() {\n  return function inner() {};\n}\n",
        ),
        ("a.c", "static char\n*dupe(void) {}\n/* c */ int late(void) {}\n# define SPACED 4\n"),
        ("Tag.java", "class Tag {\n  Tag() {}\n  void text(String it) {}\n}\n"),
        ("run.sh", "log::info() {\n  echo\n}\n"),
        ("a.py", "class Charge:\n    \"\"\"Takes money.\"\"\"\n    def settle(self): pass\n"),
    ]);
    for (target, place) in [
        ("cobra.ExactArgs", "args.go:3"),
        (r"App\Pay", "web/Pay.php:3"),
        ("entries", "a.js:2"),
        ("inner", "a.js:5"),
        ("dupe", "a.c:1"),
        ("late", "a.c:3"),
        ("SPACED", "a.c:4"),
        ("Tag.Tag", "Tag.java:2"),
        ("Tag#text(String)", "Tag.java:3"),
        ("log::info", "run.sh:1"),
        ("settle", "a.py:3"),
    ] {
        let found = places(&scene.navigate(&format!("read {target}")));
        assert_eq!(found.first().and_then(|it| it.split(' ').next()), Some(place), "{target}");
    }
    assert_eq!(paths(&scene.ask(r"App\Pay")), ["web/Pay.php"]);
}

#[test]
fn all_fields_of_a_name_are_counted_though_the_index_knows_none() {
    let scene = Scene::new();
    let padding = format!("'{}'\n", "padding ".repeat(12_000));
    for number in 0..12 {
        scene
            .write(&format!("m{number}.py"), format!("class C{number}:\n    label = 1\n{padding}"));
    }
    assert_has(&messages(&scene.navigate("read label")), "`label` has 12 definitions");
}

#[test]
fn a_path_tells_namesakes_apart_and_what_is_missing_is_named_for_what_it_is() {
    let own = "def parse(): pass\nparse()\n";
    let scene =
        Scene::with_files(&[("dates.py", own), ("_money.py", own), ("a.hs", "frob x = x\n")]);
    assert_eq!(
        places(&scene.navigate("references dates.py:parse")),
        ["dates.py:1 definition", "dates.py:2 call",]
    );
    let missing = messages(&scene.navigate("read money.py"));
    assert_has(&missing, "no visible file `money.py`; the nearest: _money.py");
    assert_has(&messages(&scene.navigate("read frob")), "not parsed and may define it: a.hs");
}

#[test]
fn a_notebook_has_its_uses_and_definitions_without_the_json_around_them() {
    let cells = json!({"cells": [{"source": ["def walrus():\n", "\twalrus()"]}]});
    let scene = Scene::with_files(&[("a.ipynb", &format!("{cells:#}"))]);
    assert_eq!(scene.navigate("read walrus")["snippets"][0]["lines"], json!([5, 6]));
    assert_eq!(places(&scene.navigate("references walrus")).len(), 2);
}

#[test]
fn a_type_need_not_begin_with_a_capital() {
    let text = "package a\ntype leaf struct{}\nfunc (l *leaf) grow() {}\n\
        func water(top *leaf) {\ntop.grow()\n}\n";
    let found = places(&Scene::with_files(&[("a.go", text)]).navigate("references leaf.grow"));
    assert_eq!(found, ["a.go:3 definition in leaf", "a.go:5 call in water"]);
}

#[test]
fn a_map_counts_a_go_name_only_in_its_package_or_behind_it() {
    let scene = Scene::with_files(&[
        ("tide.go", "package sea\ntype Tide struct {\n}\n"),
        ("moon.go", "package sea\nfunc pull(t *Tide) {}\n"),
        ("cmd/main.go", "package main\nvar t sea.Tide\nvar r io.Reader\n"),
        ("chart/reader.go", "package chart\ntype Reader struct {\n}\n"),
        ("chart/page.go", "package chart\ntype page struct {\n\tReader io.Reader\n}\n"),
    ]);
    let map = scene.run_line("outline").succeeds().stdout;
    assert_has(&map, "Tide (2): tide.go");
    assert!(!map.contains("Reader ("), "{map}");
}

#[test]
fn a_map_passes_over_a_readmes_licence_and_news() {
    let readme = "<!--\n\nThis file is a work under some terms.\n\n-->\n# Tusk\n\n\
        We have just released version two.\n\nTusk is a shop for walruses.\n";
    let scene = Scene::with_files(&[("README.md", readme), ("a.py", "def a(): pass\n")]);
    let map = scene.run_line("outline").succeeds().stdout;
    assert!(
        map.contains("Tusk is a shop") && !map.contains("terms") && !map.contains("released"),
        "{map}"
    );
}

#[test]
fn a_map_counts_no_use_of_a_namesake_and_starts_at_the_program() {
    let scene = Scene::with_files(&[
        ("build.rs", "fn main() {}\n"),
        ("src/bin/tusk.rs", "use tusk::TideTable;\nfn main() {}\n"),
        ("src/error.rs", "pub enum ErrorKind { Wet }\n"),
        ("src/table.rs", "pub struct TideTable;\n"),
        (
            "src/read.rs",
            "use std::io::ErrorKind;\nuse crate::TideTable;\nfn read(kind: ErrorKind) {}\n",
        ),
        ("src/write.rs", "fn write(kind: std::io::ErrorKind) {}\n"),
    ]);
    let map = scene.run_line("outline").succeeds().stdout;
    assert_has(&map, "TideTable (2): src/table.rs");
    assert_has(&map, "src/bin/tusk.rs, build.rs");
    assert!(!map.contains("ErrorKind ("), "{map}");
}

#[test]
fn a_source_file_of_many_megabytes_is_searched_and_a_larger_one_is_named() {
    let scene = Scene::with_files(&[("fees.py", "def late_fee(x):\n    return x\n")]);
    let large = |mib: usize| {
        format!(
            "{}\ndef test_refund(x):\n    return late_fee(x)\n",
            format!("# {}\n", "-".repeat(1021)).repeat(mib << 10)
        )
    };
    scene.write("tests/test_api.py", large(15));
    scene.write("tests/test_all.py", large(16));
    let listed = scene.run_line("references late_fee").succeeds();
    assert_has(&listed.stdout, "15363 call in test_refund");
    assert_has(&listed.stderr, "`tests/test_all.py` (over the size limit of 16 MiB)");
    assert_has(&scene.run_line("read test_refund").succeeds().stdout, "return late_fee(x)");
}

#[test]
fn a_folders_map_finds_its_tests_in_the_tree_that_mirrors_it() {
    let scene = Scene::with_files(&[
        ("api/src/main/java/rbac/Roles.java", "class Roles {}\n"),
        ("api/src/test/java/rbac/RolesTest.java", "class RolesTest {}\n"),
        ("api/src/test/java/other/OtherTest.java", "class OtherTest {}\n"),
    ]);
    let map = texts(&scene.navigate("outline api/src/main/java/rbac")).join("\n");
    assert_has(&map, "1 file: api/src/test/java/rbac/RolesTest.java");
}

#[test]
fn a_servers_map_follows_each_edit_as_a_new_process_would() {
    let user = "from rates import late_fee, sales_tax\nlate_fee(sales_tax())\n";
    let scene = Scene::with_files(&[
        ("rates.py", "def late_fee(): pass\n"),
        ("a.py", user),
        ("b.py", user),
    ]);
    let mut client = Client::start(&scene, &[]);
    for (path, text, expected) in [
        ("README.md", "", "late_fee() (2): rates.py"),
        ("README.md", "Fees", "late_fee() (2): rates.py"),
        ("c.py", user, "late_fee() (3): rates.py"),
        ("c.py", "", "late_fee() (2): rates.py"),
        ("rates.py", "def sales_tax(): pass\n", "sales_tax() (2): rates.py"),
    ] {
        scene.write(path, text);
        assert_has(&client.call("outline", json!({})).unwrap(), expected);
        assert_has(&texts(&scene.navigate("outline .")).concat(), expected);
    }
}

#[test]
fn a_map_starts_at_no_file_whose_main_is_only_a_value_or_in_a_comment() {
    let scene = Scene::with_files(&[
        ("run.py", "def main():\n    pass\n"),
        ("menu.py", "main = 1\n"),
        ("gnu.c", "int\nmain (int count, char **words)\n{\n}\n"),
        ("notes.py", "\"\"\"\ndef main():\n\"\"\"\n"),
    ]);
    let answer = scene.navigate("outline .");
    let at = paths(&answer).iter().position(|it| it == "map:entry-points").unwrap();
    assert_eq!(texts(&answer)[at], "gnu.c, run.py");
}
