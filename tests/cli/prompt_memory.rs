//! The prompt hook withholds only what the model still has.

use std::fs::File;
use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Scene, wait_until};

const BODY: &str = "    request = build(number)\n    reply = send(request)\n    reply.check()\n";

/// Plays an agent. A busy machine can make the hook miss an answer, so a prompt that should get
/// nothing also names a new function, whose arrival shows that the hook has had its say.
struct Chat {
    scene: Scene,
    agent: &'static str,
    /// What every event has.
    fields: Value,
    turns: usize,
}

impl Chat {
    fn new(agent: &'static str) -> Self {
        let scene = Scene::new().in_git();
        scene.write("client.py", format!("def fetch_invoice(number):\n{BODY}"));
        scene.run_line("cache warm").succeeds();
        let name = if agent == "gemini" { "BeforeAgent" } else { "UserPromptSubmit" };
        let log = scene.base.join("log.jsonl");
        let fields = json!({"hook_event_name": name, "session_id": "s", "transcript_path": log});
        Self { scene, agent, fields, turns: 0 }
    }

    fn log(&self, step: &Value) {
        let path = self.fields["transcript_path"].as_str().unwrap();
        let mut log = File::options().create(true).append(true).open(path).unwrap();
        writeln!(log, "{step}").unwrap();
    }

    fn ask(&self, prompt: &str) -> String {
        let mut event = self.fields.clone();
        event["prompt"] = prompt.into();
        let reply = self.scene.run_with_input(&["hook", self.agent], event.to_string()).json();
        let places = ["/hookSpecificOutput/additionalContext", "/additionalContext"];
        let places = places.into_iter().chain(["/additional_context"]);
        places.filter_map(|it| reply.pointer(it)?.as_str()).take(1).collect()
    }

    /// Asks about `name` until its definition comes.
    fn expect(&self, name: &str) -> String {
        let mut text = String::new();
        wait_until(|| {
            text = self.ask(&format!("explain {name}"));
            text.contains(&format!("def {name}("))
        });
        text
    }

    fn expect_withheld(&mut self, name: &str) {
        self.turns += 1;
        let other = format!("other_{}", self.turns);
        self.scene.write(&format!("{other}.py"), format!("def {other}():\n    pass\n"));
        wait_until(|| {
            let text = self.ask(&format!("explain {name} and {other}"));
            assert!(!text.contains(&format!("def {name}(")), "{}: {text}", self.agent);
            text.contains(&format!("def {other}("))
        });
    }
}

#[test]
fn a_similar_or_edited_function_is_given_and_an_untouched_one_is_not() {
    let mut chat = Chat::new("claude");
    let write = |chat: &Chat, body: &str| {
        let text =
            format!("def fetch_invoice(number):\n{body}\n\ndef drop_invoice(number):\n{BODY}");
        chat.scene.write("client.py", text);
    };
    write(&chat, BODY);
    chat.expect("fetch_invoice");
    chat.expect("drop_invoice");
    let without_last_line = BODY.replace("    reply.check()\n", "");
    for body in [&BODY.replace("send", "post"), BODY, &without_last_line, &BODY.replace("  ", "\t")]
    {
        write(&chat, body);
        chat.expect("fetch_invoice");
        chat.expect_withheld("drop_invoice");
    }
}

#[test]
fn each_agents_log_shows_when_the_model_has_lost_its_context() {
    let claude = [json!({"type": "system", "subtype": "compact_boundary"})];
    let codex = [
        json!({"type": "compacted", "payload": {}}),
        json!({"type": "event_msg", "payload": {"type": "thread_rolled_back"}}),
    ];
    let gemini = [
        json!({"$rewindTo": "a"}),
        json!({"$patch": {"removeIds": ["a"]}}),
        json!({"$set": {"messages": []}}),
    ];
    let copilot =
        [json!({"type": "session.compaction_complete"}), json!({"type": "session.truncation"})];
    for (agent, losses) in
        [("claude", &claude[..]), ("codex", &codex), ("gemini", &gemini), ("copilot", &copilot)]
    {
        let mut chat = Chat::new(agent);
        chat.fields["turn_id"] = "first".into();
        if agent == "copilot" {
            let log = "home/.copilot/session-state/s/events.jsonl";
            chat.scene.write(&format!("../{log}"), "");
            chat.fields["transcript_path"] = json!(chat.scene.base.join(log));
        }
        chat.expect("fetch_invoice");
        for (turn, loss) in losses.iter().enumerate() {
            chat.log(&json!({"type": "user", "text": loss.to_string(), "$patch": {"updates": []}}));
            chat.fields["turn_id"] = turn.into();
            chat.expect_withheld("fetch_invoice");
            chat.log(loss);
            chat.expect("fetch_invoice");
        }
        std::fs::write(chat.fields["transcript_path"].as_str().unwrap(), "").unwrap();
        chat.expect("fetch_invoice");
    }
}

#[test]
fn claude_codes_rewinding_is_told_from_its_parallel_calls() {
    let mut chat = Chat::new("claude");
    let step =
        |kind, id, parent: Option<&str>| json!({"type": kind, "uuid": id, "parentUuid": parent});
    chat.log(&step("user", "first", None));
    chat.log(&step("assistant", "done", Some("first")));
    chat.expect("fetch_invoice");
    chat.log(&step("user", "second", Some("done")));
    chat.log(&step("assistant", "call 1", Some("second")));
    chat.log(&step("assistant", "call 2", Some("call 1")));
    for (id, call) in [("result 1", "call 1"), ("result 2", "call 2")] {
        let mut result = step("user", id, Some(call));
        result["message"] = json!({"content": [{"tool_use_id": call}]});
        chat.log(&result);
    }
    chat.log(&json!({"type": "last-prompt", "leafUuid": "not written yet"}));
    chat.expect_withheld("fetch_invoice");
    chat.log(&json!({"type": "last-prompt", "leafUuid": "done", "explicit": true}));
    chat.expect("fetch_invoice");
    chat.log(&step("user", "third", Some("done")));
    chat.expect_withheld("fetch_invoice");
    chat.log(&step("user", "fourth", Some("done")));
    chat.expect("fetch_invoice");
}

#[test]
fn a_prompt_that_claude_code_may_have_offered_again_after_a_rewind_gets_its_code_again() {
    let mut chat = Chat::new("claude");
    let next_turn = |chat: &mut Chat, id: &str| {
        chat.log(&json!({"type": "assistant"}));
        chat.fields["prompt_id"] = id.into();
    };
    next_turn(&mut chat, "first");
    wait_until(|| chat.ask("why does fetch_invoice check it?").contains("def fetch_invoice"));
    next_turn(&mut chat, "second");
    chat.expect_withheld("fetch_invoice");
    next_turn(&mut chat, "third");
    wait_until(|| chat.ask("why does fetch_invoice check it twice?").contains("def fetch_invoice"));
}

#[test]
fn the_installed_event_makes_the_hook_forget_without_a_word() {
    let mut chat = Chat::new("codex");
    chat.expect("fetch_invoice");
    chat.expect_withheld("fetch_invoice");
    let event = json!({"hook_event_name": "SessionStart", "session_id": "s", "source": "clear"});
    let outcome = chat.scene.run_with_input(&["hook", "codex", "--forget"], event.to_string());
    assert_eq!(outcome.json(), json!({}));
    chat.expect("fetch_invoice");
}

#[test]
fn without_a_way_to_know_only_the_hooks_of_one_prompt_share_a_record() {
    for (agent, key) in
        [("cursor", "generation_id"), ("vscode", "timestamp"), ("claude", "prompt_id")]
    {
        let mut chat = Chat::new(agent);
        for turn in ["first", "second"] {
            chat.fields[key] = turn.into();
            chat.expect("fetch_invoice");
            chat.expect_withheld("fetch_invoice");
        }
    }
    let without_a_turn = Chat::new("pi");
    without_a_turn.expect("fetch_invoice");
    without_a_turn.expect("fetch_invoice");
}

#[test]
fn a_plugin_says_which_text_the_model_last_has() {
    let mut chat = Chat::new("opencode");
    chat.fields["last_context"] = "".into();
    chat.fields["last_context"] = chat.expect("fetch_invoice").into();
    chat.expect_withheld("fetch_invoice");
    // The text that this last prompt got is not in the context, as after an undo.
    chat.expect("fetch_invoice");
}
