//! A ranked answer lists the functions that it has not shown, and says how sure it is.

use serde_json::Value;

use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, messages, texts};

/// Sixty methods that have the same words, so that no answer can hold much of the evidence.
pub fn crowded() -> Scene {
    let scene = Scene::new();
    for file in 0..6 {
        let method = |number| {
            let steps = "        parcel.weigh(scale, self.carrier, self.tariff)\n".repeat(12);
            format!("    @traced\n    def step_{file}_{number}(self, parcel):\n{steps}\n")
        };
        let methods = String::from_iter((0..10).map(method));
        scene.write(&format!("depot/line{file}.py"), format!("class Line{file}:\n{methods}"));
    }
    scene.write(
        "depot/refund.py",
        "def refund(order):\n    order.voucher.expire()\n    return order\n",
    );
    scene
}

pub const VAGUE: &str = "the carrier tariff is wrong when a parcel is weighed";

fn candidates(answer: &Value) -> Vec<&Value> {
    answer["snippets"].as_array().unwrap().iter().filter(|it| it["kind"] == "runner-up").collect()
}

#[test]
fn each_candidate_is_only_a_name_and_can_be_read() {
    let scene = crowded();
    let answer = scene.ask(VAGUE);
    let listed = candidates(&answer);
    assert!(listed.len() > 30, "{answer:#}");
    for it in &listed {
        let (name, text) = (it["symbol"]["name"].as_str().unwrap(), it["text"].as_str().unwrap());
        assert!(
            it["verified"] == true
                && name.starts_with("Line")
                && name.ends_with(&format!(".{text}")),
            "{it:#}"
        );
        assert_eq!(texts(&answer).iter().filter(|shown| shown.contains(text)).count(), 1, "{text}");
    }
    let first = listed[0];
    let target = format!(
        "{}:{}",
        first["path"].as_str().unwrap(),
        first["symbol"]["name"].as_str().unwrap()
    );
    let read = scene.navigate(&format!("read {target}"));
    assert_eq!(read["snippets"][0]["lines"], first["symbol"]["lines"]);
}

#[test]
fn the_list_is_grouped_by_file_and_prints_in_two_kilobytes() {
    let scene = crowded();
    let printed = scene.run(&["context", VAGUE, "--depth", "2", "--max-bytes", "6000"]).stdout;
    let list = &printed[printed.find("Other candidates").unwrap()..];
    assert!((1000..=2000).contains(&list.len()), "{list}");
    assert_eq!(list.matches("depot/line3.py").count(), 1, "{list}");
    assert_has(list, "| Line3.step_3_");
}

#[test]
fn an_answer_with_little_of_the_evidence_says_so_and_a_sure_one_is_short() {
    let scene = crowded();
    let unsure = scene.ask(VAGUE);
    assert!(unsure["snippets"][0]["confidence"].as_f64().unwrap() < 0.35, "{unsure:#}");
    assert_has(&messages(&unsure), "this answer is unsure");

    let sure = scene.ask("the voucher of an order does not expire on a refund");
    assert!(sure["snippets"][0]["confidence"].as_f64().unwrap() >= 0.6, "{sure:#}");
    assert_eq!((texts(&sure).len(), messages(&sure)), (1, String::new()));
}

#[test]
fn a_framework_with_nothing_to_say_is_silent_beside_one_that_answers() {
    let scene = Scene::with_files(&[
        ("ids.go", "package a\n\nfunc ReactionIDFromName(name string) int { return 1 }\n"),
        ("proagent.toml", "[[framework]]\nspec = 'filesystem'\n[[framework]]\nspec = 'git'\n"),
    ]);
    let scene = scene.in_git();
    scene.write("locales/id.json", "{}");
    scene.commit(".", "Update-the-ID-translation-of-the-name-field");
    for name in ["ReactionIDFromName", "NoSuchNameAnywhere"] {
        let outcome = scene.run(&["context", name]).succeeds();
        let printed = outcome.stdout + &outcome.stderr;
        assert!(printed.contains(name) && !printed.contains("git:"), "{printed}");
        assert_has(&messages(&scene.ask_all(name, "")[1]), "no commit matches");
    }
    assert_has(
        &scene.run(&["context", "why was the translation updated"]).stdout,
        "git: 1 snippet",
    );
    let over_mcp = Client::start(&scene, &[]).ask("ReactionIDFromName");
    assert!(over_mcp.contains("ids.go") && !over_mcp.contains("git:"), "{over_mcp}");
}
