//! Each kind of task gets its own answer, and that answer is easy to read.

use serde_json::{Value, json};

use crate::support::{Scene, assert_has, messages, paths, texts};

const GATE: &str = "\
# Copyright the walrus company.
# Licensed as a channel is not.
# Open the licence to read it.
# No warranty.
import channel

class Gate:
    def send(self, body):
        if self.done:
            raise RuntimeError('Channel is not open')
        self.queue.append(body)

    def reconcile_ledger(self, port):
        log(f'Port {port} was taken by another ledger')
";

/// A project in which many files have the words of each task, and one has the answer.
fn project() -> Scene {
    let scene = Scene::with_files(&[
        ("src/gate.py", GATE),
        ("app.toml", "[pool]\nmax-idle = 3\nversion = \"2.14.1\"\n"),
    ]);
    for name in ["open", "close", "read", "write", "pool", "idle", "port", "ledger", "send"] {
        let text =
            format!("def {name}_channel(channel):\n    channel.open()\n    return channel.max\n");
        scene.write(&format!("src/channel_{name}.py"), text);
    }
    scene.write("src/post.py", "def post(gate):\n    gate.send(1)\n");
    scene
}

fn first_place(answer: &Value) -> String {
    let first = &answer["snippets"][0];
    format!(
        "{}:{}-{}",
        first["path"].as_str().unwrap_or_default(),
        first["lines"][0],
        first["lines"][1]
    )
}

#[test]
fn a_sure_answer_comes_first_and_nothing_weak_follows() {
    let scene = project();
    for (task, place, snippets) in [
        ("Gate.send", "src/gate.py:8-11", 2),
        ("send", "src/gate.py:8-11", 2),
        ("reconc", "src/gate.py:13-14", 1),
        ("reconcileLedger", "src/gate.py:13-14", 1),
        ("gate.py", "src/gate.py:1-14", 1),
        ("src/gate.py:10", "src/gate.py:8-11", 1),
        ("gate.py:9-10", "src/gate.py:9-10", 1),
        ("Channel is not open", "src/gate.py:8-11", 1),
        ("Port 8080 was taken by another ledger", "src/gate.py:13-14", 1),
        ("max-idle", "app.toml:1-3", 1),
        ("2.14.1", "app.toml:1-3", 1),
    ] {
        let answer = scene.ask(task);
        assert_eq!(
            (first_place(&answer).as_str(), paths(&answer).len()),
            (place, snippets),
            "{task}"
        );
    }
}

#[test]
fn a_name_that_does_not_exist_is_said_not_to() {
    let printed = project().run_line("search reconcile_legder").succeeds();
    assert_eq!(printed.stdout, "filesystem: 0 snippets, 0 bytes\n");
    assert_has(
        &printed.stderr,
        "`reconcile_legder` does not exist in the files that were searched; the nearest names: reconcile_ledger",
    );
}

#[test]
fn a_long_definition_comes_whole_or_says_how_to_get_the_rest() {
    let scene = project();
    let function = format!("def beluga():{}", "\n    count = count + 1".repeat(300));
    scene.write("src/long.py", format!("{function}\n"));
    scene.write("src/user.py", "beluga()\n");
    assert_eq!(texts(&scene.ask("beluga")), [&function, "beluga()"]);
    let cut = scene.ask_all("beluga", "--max-bytes 2213").remove(0);
    assert_eq!(
        (first_place(&cut).as_str(), &cut["truncated"]),
        ("src/long.py:1-101", &json!(true))
    );
    assert_has(&messages(&cut), "remain; go on with `read src/long.py:102-301`");
}

#[test]
fn frames_lead_to_functions_innermost_first_even_where_lines_have_moved() {
    let traceback = "Traceback (most recent call last):\n  File \"/srv/app/src/post.py\", line 2, in post\n  \
                     File \"/srv/app/src/gate.py\", line 14, in send\n  File \"/usr/lib/queue.py\", line 3, in put\nFull";
    let answer = project().ask(traceback);
    assert_eq!(paths(&answer)[..2], ["src/gate.py", "src/post.py"]);
    assert_has(&texts(&answer)[0], "def send(self, body)");
}

#[test]
fn a_report_gets_the_code_and_not_the_licence_and_confidence_follows_the_order() {
    let report = format!(
        "Sending on a gate that is done raises an error\n\n{}",
        "The channel is open, and the body is lost. ".repeat(5)
    );
    let answer = project().ask(&report);
    assert!(
        texts(&answer)[0].contains("if self.done") && !texts(&answer)[0].contains("Copyright"),
        "{answer:#}"
    );
    let confidences =
        answer["snippets"].as_array().unwrap().iter().map(|it| it["confidence"].as_f64());
    assert!(confidences.rev().is_sorted());
}

#[test]
fn text_has_numbers_marks_and_the_enclosing_definition() {
    let scene = project();
    assert_eq!(
        scene.run(&["context", "Channel is not open", "--max-bytes", "110"]).stdout,
        "\
filesystem: 1 snippet, 107 bytes, truncated

src/gate.py:9-11  part of Gate.send (8-11)  95%  has the text
 9|         if self.done:
10>             raise RuntimeError('Channel is not open')
11|         self.queue.append(body)
"
    );
}

#[test]
fn a_notebooks_cells_read_as_source() {
    let cells =
        json!({"cells": [{"source": ["def walrus():\n", "    return \"tusk\"\n"], "outputs": []}]});
    let scene = Scene::with_files(&[("a.ipynb", &format!("{cells:#}"))]);
    assert_has(
        &scene.run_line("context walrus").stdout,
        "5> def walrus():\n6|     return \"tusk\"\n",
    );
    assert_eq!(scene.ask("walrus")["snippets"][0]["verified"], true);
}

#[test]
fn text_keeps_a_files_passages_together_and_repeats_no_lines() {
    let scene = Scene::with_files(&[("a.txt", "1\n2\n3\n4\n5\n6\n"), ("b.txt", "1\n2\n")]);
    let adapter = |name: &str, cited: &str| {
        let snippet = "([path, first, last]) => ({ path, lines: [first, last], reason: 'why', confidence: 0.5, stale: false, \
                       provenance: [], text: Array.from({ length: last - first + 1 }, (_, at) => first + at).join('\\n') })";
        let module = format!(
            "export default {{ name: '{name}', retrieve: () => ({{ snippets: {cited}.map({snippet}) }}) }};"
        );
        scene.write(&format!("{name}.mjs"), module);
    };
    adapter("one", "[['a.txt', 5, 6], ['b.txt', 1, 2], ['a.txt', 1, 2]]");
    adapter("two", "[['a.txt', 1, 3]]");
    assert_eq!(
        scene
            .run_line("context walrus --context-framework ./one.mjs --context-framework ./two.mjs")
            .stdout,
        "one: 3 snippets, 9 bytes\n\na.txt:1-2  50%  why\n1| 1\n2| 2\n\na.txt:5-6  why\n5| 5\n6| 6\n\n\
         b.txt:1-2  50%  why\n1| 1\n2| 2\n\ntwo: 1 snippet, 5 bytes\n\na.txt:1-3  50%  why\n1-2 shown above\n3| 3\n"
    );
    adapter("own", "[['a.txt', 1, 2], ['a.txt', 2, 4], ['a.txt', 4, 4], ['a.txt', 6, 6]]");
    assert_eq!(
        scene.run_line("context walrus --context-framework ./own.mjs").stdout,
        "own: 4 snippets, 10 bytes\n\na.txt:1-2  50%  why\n1| 1\n2| 2\n\n\
         a.txt:2-4  why\n2 shown above\n3| 3\n4| 4\n\na.txt:4  50%  why  shown above\n  :6 | 6\n"
    );
}

#[test]
fn a_message_or_a_flag_that_tests_quote_still_leads_to_the_source() {
    let scene = project();
    let quoted = "expect('Port 8080 was taken by another ledger')\nrun('--dry-run')\n";
    scene.write("tests/test_gate.py", quoted.repeat(2));
    scene.write("src/flags.py", "add_flag('dry-run')\n");
    assert_eq!(
        first_place(&scene.ask("Port 8080 was taken by another ledger")),
        "src/gate.py:13-14"
    );
    let flag = paths(&scene.ask("--dry-run"));
    assert_eq!(flag[..2], ["src/flags.py", "tests/test_gate.py"]);
}

#[test]
fn a_flag_a_key_a_version_or_a_path_is_found_whole_or_said_not_to_exist() {
    let scene = project();
    scene.write("a.cfg", "--dry-run-all\n1.2.3.4\n");
    scene.write("b.cfg", "--dry-run\nv = 1.2.3\n");
    for task in ["--dry-run", "1.2.3"] {
        assert_eq!(paths(&scene.ask(task)), ["b.cfg"], "{task}");
    }
    for task in ["--close-all-ports", "pool-tusk-walrus", "9.87.3", "src/gates.py"] {
        let answer = scene.ask(task);
        assert_eq!(paths(&answer), [""; 0], "{task}");
        assert_has(&messages(&answer), &format!("`{task}` does not exist"));
    }
    assert_has(&messages(&scene.ask("src/gates.py")), "the nearest: src/gate.py");
}

#[test]
fn a_mistyped_path_is_answered_with_the_one_that_was_meant() {
    let scene = Scene::new();
    scene.write("shop/utils/text.py", "x = 1\n");
    scene.write("shop/utils/tests.py", "import shop.utils  # tex, txet and taxt\n");
    for typed in ["utils/tex", "utils/texxt", "utils/txet", "utils/taxt", "util/text"] {
        let typed = format!("shop/{typed}.py");
        for answer in [scene.ask(&typed), scene.navigate(&format!("outline {typed}"))] {
            let told = messages(&answer);
            assert!(told.contains("shop/utils/text.py") && !told.contains("tests.py"), "{told}");
        }
    }
}

#[test]
fn a_route_is_a_path_and_a_librarys_frame_is_not_the_projects() {
    let scene = Scene::with_files(&[
        ("app/[id]/page.tsx", "export function IdPage() {}\n"),
        ("app/(auth)/page.tsx", "export function AuthPage() {}\n"),
        ("utils.py", "def mine():\n    pass\n"),
        ("src/main.py", "def fetch():\n    get()\n"),
    ]);
    for task in ["app/[id]/page.tsx", "TypeError\n    at IdPage (/srv/app/[id]/page.tsx:1:9)"] {
        assert_eq!(paths(&scene.ask(task))[0], "app/[id]/page.tsx", "{task}");
    }
    let traceback = "Traceback (most recent call last):\n  File \"/srv/src/main.py\", line 2, in fetch\n  \
                     File \"/lib/requests/utils.py\", line 2, in get_netrc_auth\nOSError";
    assert_eq!(paths(&scene.ask(traceback))[0], "src/main.py");
}

#[test]
fn a_message_with_a_prefix_and_values_gets_only_its_place() {
    let scene = project();
    scene.write("src/cli.py", "def parse(rest):\n    fail(f\"Got surplus arguments ({rest})\")\n");
    let answer = scene.ask("Error: Got surplus arguments (port ledger)");
    assert_eq!(paths(&answer), ["src/cli.py"]);
}

#[test]
fn a_chain_of_messages_leads_to_the_source_of_each_the_cause_first() {
    let scene = project();
    scene.write(
        "src/flags.py",
        "def bad(flag, why):\n    fail(f'Wrong setting for {flag}: {why}')\n",
    );
    let check = |name: &str, ending: &str| {
        format!("def {name}(it, kind):\n    fail(f\"{{it}} is not a usable {ending}\")\n\n\n\n\n\n")
    };
    scene.write("src/checks.py", check("port", "port number") + &check("any", "{kind}"));
    let answer = scene.ask("Error: Wrong setting for --depth: 'x' is not a usable count");
    assert_eq!(paths(&answer), ["src/checks.py", "src/flags.py"]);
    assert_eq!(first_place(&answer), "src/checks.py:8-9");

    scene.write("src/table.py", "def add(key):\n    fail('repeated key: ' + key)\n");
    for (chain, sources) in [
        ("sync failed: KeyError: repeated key: tusk", &["src/table.py"][..]),
        ("app.toml:2: repeated key: tusk", &["app.toml", "src/table.py"]),
    ] {
        assert_eq!(paths(&scene.ask(chain)), sources, "{chain}");
    }
    let with_question = paths(&scene.ask("Wrong setting for --log: who reconciles the ledger"));
    assert_eq!(with_question[..2], ["src/flags.py", "src/gate.py"]);
}

#[test]
fn a_tests_title_does_not_pass_for_a_message() {
    let scene = project();
    scene.write("tests/gate.test.js", "test('keeps the ledger reconciled for each port', run)\n");
    let answer = scene.ask("close idle channel: ledger reconciled for each port");
    assert!(
        !paths(&answer).is_empty() && !answer.to_string().contains("of the text"),
        "{answer:#}"
    );
}

#[test]
fn code_that_has_a_messages_words_is_not_taken_for_the_message() {
    let text = "def serve(http, request):\n    body = request.read(\"all\")\n";
    let answer = Scene::with_files(&[("a.py", text)]).ask("\"http: request body is vast\"");
    assert!(!answer.to_string().contains("of the text"), "{answer:#}");
    assert_has(&messages(&answer), "stands nowhere word for word");
}

#[test]
fn a_method_comes_with_its_likely_calls_and_a_count_of_the_other_lines() {
    let scene = project();
    scene.write("src/mail.py", "def mail(letter):\n    letter.send()\n");
    scene.write("src/bell.py", "def ring(gate, bell):\n    bell.send()\n");
    let answer = scene.ask("Gate.send");
    assert_eq!(paths(&answer), ["src/gate.py", "src/post.py"]);
    assert_has(&messages(&answer), "other lines with `send`: 2");
}

#[test]
fn a_function_comes_with_a_call_from_its_own_file() {
    let text = format!("def tusk():\n    pass\n{}def walrus():\n    tusk()\n", "\n".repeat(9));
    let answer = Scene::with_files(&[("a.py", &text)]).ask("tusk");
    assert_eq!(texts(&answer), ["def tusk():\n    pass", "tusk()"]);
}

#[test]
fn a_setting_comes_with_its_uses_in_the_same_file() {
    let text =
        format!("MAX_TUSKS = 2\n{}def grow(n):\n    return min(n, MAX_TUSKS)\n", "\n".repeat(9));
    let answer = Scene::with_files(&[("a.py", &text)]).ask("MAX_TUSKS");
    assert_eq!(texts(&answer), ["MAX_TUSKS = 2", "return min(n, MAX_TUSKS)"]);
}

#[test]
fn weak_matches_are_said_to_be_weak() {
    let is_weak = |task| {
        project().ask(task)["diagnostics"].to_string().contains("no file has most of the task")
    };
    assert!(is_weak("how do penguins migrate across the frozen channel in winter"));
    assert!(!is_weak("how is the ledger reconciled"));
}

#[test]
fn a_settings_key_leads_to_its_field_and_to_the_code_that_reads_it() {
    let scene = Scene::with_files(&[
        ("src/options.ts", "export interface ServerOptions {\n  strictTide?: boolean\n}\n"),
        (
            "src/listen.ts",
            "export function listen(options) {\n  if (options.strictTide) stop()\n}\n",
        ),
        ("docs/settings.md", "# Settings\n\nSet `server.strictTide` to stop at once.\n"),
    ]);
    let answer = scene.ask("server.strictTide");
    assert_eq!(paths(&answer), ["src/options.ts", "src/listen.ts", "docs/settings.md"]);
}

#[test]
fn each_of_the_few_places_that_give_a_message_comes_with_its_condition() {
    let scene = Scene::with_files(&[]);
    for name in ["ebb", "flow", "slack"] {
        let text = format!(
            "def {name}(tide):\n    if tide.{name}:\n        fail('The tide is not ready')\n"
        );
        scene.write(&format!("src/{name}.py"), text);
    }
    let shown = texts(&scene.ask("The tide is not ready"));
    assert_eq!(shown.iter().filter(|text| text.contains("if tide.")).count(), 3, "{shown:?}");
}
