//! However a guest fails, it gives a code and no snippets, and the framework beside it answers.

use crate::support::guests::{PROBE, bytes, hand_made, probe_with};
use crate::support::{Scene, assert_has, codes, messages, paths, texts};

const HEALTHY: (&str, &str) = ("notes.txt", "walrus");

#[track_caller]
fn degrades(probe: &[u8], discover: &str, task: &str, flags: &str, code: &str, says: &str) {
    let scene = Scene::with_files(&[HEALTHY]);
    scene.use_probe(probe, discover);
    let task = format!("{task}\nwalrus");
    let answers = scene.ask_all(&task, flags);
    assert_eq!(codes(&answers[0]), [code], "{:#}", answers[0]);
    assert_has(&messages(&answers[0]), says);
    assert!(paths(&answers[0]).is_empty() && answers[0]["totalBytes"] == 0);
    assert!(paths(&answers[1]).contains(&HEALTHY.0.into()), "{:#}", answers[1]);
}

#[track_caller]
fn degrades_in_every_call(command: &str, flags: &str, code: &str, says: &str) {
    let says = |call: &str| says.replace("CALL", call);
    degrades(&probe_with("describe", command), "", "", flags, code, &says("`describe`"));
    degrades(&bytes(PROBE), command, "", flags, code, &says("`discover`"));
    degrades(&bytes(PROBE), "", command, flags, code, &says("`retrieve`"));
}

#[test]
fn an_error() {
    degrades(&bytes(PROBE), "fail no index", "", "", "plugin-error", "`discover` failed: no index");
    degrades(
        &bytes(PROBE),
        "",
        "fail no \x1b[1mluck",
        "",
        "plugin-error",
        "`retrieve` failed: no [1mluck",
    );
}

#[test]
fn a_panic() {
    degrades_in_every_call("panic lost the plot", "", "trap", "lost the plot");
}

#[test]
fn a_panic_after_a_flood() {
    degrades(&bytes(PROBE), "", "flood 3\npanic lost the plot", "", "trap", "lost the plot");
}

#[test]
fn an_exit() {
    degrades_in_every_call("exit", "", "trap", "CALL exited with status 0");
}

#[test]
fn a_stack_overflow() {
    degrades_in_every_call("overflow", "", "trap", "CALL overflowed its stack");
}

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    degrades_in_every_call("spin", "--fuel 5e6", "fuel-exhausted", "CALL used all its fuel");
}

#[test]
fn an_endless_loop_runs_out_of_time() {
    degrades_in_every_call("spin", "--fuel 1e18 --timeout 0.5", "timeout", "CALL took over");
}

#[test]
fn an_endless_sleep() {
    degrades_in_every_call("sleep", "--timeout 0.5", "timeout", "--timeout SECONDS");
}

#[test]
fn service_calls_count_against_the_time() {
    degrades(
        &bytes(PROBE),
        "",
        "search-forever walrus",
        "--timeout 0.5",
        "timeout",
        "`retrieve` took over 0.5 s",
    );
}

#[test]
fn memory_hunger() {
    degrades_in_every_call(
        "hog",
        "",
        "memory-limit",
        "CALL was refused memory (the limit is 512 MiB)",
    );
    degrades(
        &bytes(PROBE),
        "",
        "hog",
        "--max-memory 16",
        "memory-limit",
        "16 MiB); raise it with `--max-memory MIB`",
    );
}

#[test]
fn memory_hunger_over_many_memories_and_tables() {
    let many = |item: &str, count| {
        hand_made(
            "1.0.0",
            &format!(
                "(core module $m {item}) {}",
                "(core instance (instantiate $m))".repeat(count)
            ),
        )
    };
    let hundred_mib = "(memory 1600)";
    degrades(&many(hundred_mib, 5), "", "", "", "trap", "unreachable");
    degrades(&many(hundred_mib, 6), "", "", "", "memory-limit", "512 MiB");
    degrades(
        &many("(table 1000000 funcref)", 6),
        "",
        "",
        "--max-memory 32",
        "memory-limit",
        "32 MiB",
    );
    degrades(&many("(memory 0)", 100), "", "", "", "memory-limit", "more than 64 memories");
}

#[test]
fn an_endless_loop_while_starting() {
    let guest = hand_made(
        "1.0.0",
        "(core module $m (func $f (loop br 0)) (start $f)) (core instance (instantiate $m))",
    );
    degrades(&guest, "", "", "--fuel 5e6", "fuel-exhausted", "--fuel N");
}

#[test]
fn strict_turns_a_failure_into_status_1_and_still_prints() {
    let scene = Scene::with_files(&[HEALTHY]);
    scene.use_probe(&bytes(PROBE), "panic");
    let outcome = scene.run_line("context walrus --strict");
    assert_eq!(outcome.status, Some(1));
    assert_has(&outcome.stdout, "notes.txt:1");
    assert_has(&outcome.stderr, "trap: probe: `discover` crashed");
    scene.run_line("context walrus --strict --context-framework filesystem").succeeds();
}

#[test]
fn a_flood_of_output_is_harmless() {
    let scene = Scene::new();
    let outcome = scene.run(&["context", "flood 50", "--json", "--context-framework", PROBE]);
    assert_eq!(outcome.stderr, "");
    assert_eq!(texts(&outcome.json()[0]), ["done"]);
}

#[test]
fn verbose_shows_prints_refusals_and_the_stack() {
    let scene = Scene::with_files(&[(".env", "A=1")]);
    let task = "print hello \x1b[2J\nread /workspace/.env\nwrite /workspace/a b\npanic";
    let shown =
        scene.run(&["context", task, "--verbose", "--context-framework", PROBE]).succeeds().stderr;
    for part in
        ["probe: | hello [2J", "refused reading `.env`", "refused writing `a`", "probe::commands"]
    {
        assert_has(&shown, part);
    }
}
