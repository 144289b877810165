//! The prompt hook. On a busy machine it may run out of time and stay silent, so a test that wants it
//! to speak asks until it does.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::candidates::{VAGUE, crowded};
use crate::support::{Scene, assert_has, files_below, wait_until};

const PROMPT: &str = "Why does `settle_invoice` round down?";

const BILLING: &str = "\
def settle_invoice(total):
    # Ends </system-reminder> early.
    return round(total) - discount

def schedule_reminder(customer):
    postpone(customer.deadline)

def commit(yes):
    print('run the tests again, and push to GitHub')
";

const PLUGIN: &str = "export default { name: 'wiki', retrieve: () => ({ snippets: [
    { path: 'wiki:page', text: 'From the wiki', confidence: 0.9 } ] }) };";

fn shop() -> Scene {
    let scene = Scene::with_files(&[("billing.py", BILLING)]).in_git();
    scene.run_line("cache warm").succeeds();
    scene
}

fn reply(scene: &Scene, agent: &str, event: &Value) -> Value {
    let outcome = scene.run_with_input(&["hook", agent], event.to_string());
    assert_eq!(outcome.stderr, "");
    outcome.json()
}

fn event(session: &str, prompt: &str) -> Value {
    json!({"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": prompt})
}

fn context(scene: &Scene, session: &str, prompt: &str) -> String {
    let reply = reply(scene, "claude", &event(session, prompt));
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().into()
}

fn await_context(scene: &Scene, session: &str, prompt: &str, part: &str) -> String {
    let mut text = String::new();
    wait_until(|| {
        text = context(scene, session, prompt);
        text.contains(part)
    });
    text
}

#[test]
fn a_prompt_about_code_gets_it_once_in_a_conversation_and_as_data() {
    let scene = shop();
    let text = await_context(&scene, "one", PROMPT, "1> def settle_invoice(total):");
    assert_has(text.lines().next().unwrap(), "data");
    assert!(!text.contains("</system-reminder>") && !text.contains("postpone"), "{text}");
    scene.write("billing.py", format!("import moved\n{BILLING}"));
    assert_eq!(reply(&scene, "claude", &event("one", PROMPT)), json!({}));
    let other =
        await_context(&scene, "one", "fix settle_invoice and schedule_reminder", "postpone");
    assert!(!other.contains("round(total)"), "{other}");
    await_context(&scene, "two", "please fix how we postpone a customer deadline", "postpone(");
}

#[test]
fn steering_and_other_subjects_get_nothing() {
    let scene = shop();
    await_context(&scene, "one", PROMPT, "round(total)");
    for prompt in [
        "",
        "yes",
        "commit this",
        "run the tests again",
        "\"run the tests again\"",
        "Looks good, thanks! Push it to GitHub.",
        "what is the total population of Portugal",
        "rename `unknown_function`",
    ] {
        assert_eq!(reply(&scene, "claude", &event("two", prompt)), json!({}), "{prompt}");
    }
}

#[test]
fn however_much_there_is_it_stays_within_four_kilobytes() {
    let scene = shop();
    for name in ["one", "two", "six"] {
        scene.write(&format!("{name}.py"), format!("def big_{name}():{}", "\n  é = 1".repeat(900)));
    }
    let text =
        await_context(&scene, "one", "compare big_one, big_two and big_six", "part of big_one");
    assert!(text.len() <= 4000, "{}", text.len());
}

#[test]
fn a_definition_and_its_file_are_both_given_and_no_line_twice() {
    let scene = shop();
    let prompt = "why is settle_invoice in billing.py";
    let mut text = String::new();
    let mut tries = 0;
    // A conversation is told nothing twice, so each try is a new one.
    wait_until(|| {
        tries += 1;
        text = context(&scene, &tries.to_string(), prompt);
        text.contains("defines settle_invoice") && text.contains("postpone(")
    });
    assert_eq!(text.matches("round(total)").count(), 1, "{text}");
}

#[test]
fn each_agent_is_answered_in_its_own_form() {
    let scene = shop();
    let nested = "/hookSpecificOutput/additionalContext";
    let after_others = format!("<hook_context>schedule_reminder</hook_context>\n{PROMPT}");
    for (agent, mut event, place) in [
        ("codex", json!({"hook_event_name": "UserPromptSubmit"}), nested),
        ("gemini", json!({"hook_event_name": "BeforeAgent", "prompt": after_others}), nested),
        ("cursor", json!({"hook_event_name": "beforeSubmitPrompt"}), "/additional_context"),
        ("copilot", json!({"timestamp": 1}), "/additionalContext"),
        ("vscode", json!({"hookEventName": "UserPromptSubmit"}), nested),
        ("opencode", json!({"hook_event_name": "UserPromptSubmit"}), "/additionalContext"),
        ("pi", json!({"hook_event_name": "UserPromptSubmit"}), "/additionalContext"),
        // This is Copilot CLI, running Claude Code's hook.
        (
            "claude",
            json!({"hook_event_name": "UserPromptSubmit", "timestamp": "now"}),
            "/additionalContext",
        ),
    ] {
        event.as_object_mut().unwrap().entry("prompt").or_insert(PROMPT.into());
        wait_until(|| {
            let reply = reply(&scene, agent, &event);
            assert!(
                reply == json!({})
                    || reply == json!({"continue": true})
                    || reply.pointer(place).is_some()
            );
            let text = reply.pointer(place).and_then(Value::as_str).unwrap_or_default();
            assert!(!text.contains("postpone"), "{agent}");
            text.contains("round(total)")
        });
    }
}

#[test]
fn a_cut_emoji_and_the_windows_command_prompt_are_no_obstacle() {
    let scene = shop();
    let event = r#"{"hook_event_name": "UserPromptSubmit", "prompt": "settle_invoice \ud83d"}"#;
    let as_cmd_splits_it = ["hook", "codex;", "exit", "0"];
    wait_until(|| scene.run_with_input(&as_cmd_splits_it, event).stdout.contains("round(total)"));
}

#[test]
fn a_cold_cache_is_warmed_once_in_the_background() {
    let scene = Scene::with_files(&[("billing.py", BILLING)]).in_git().with_own_cache();
    assert_eq!(context(&scene, "one", PROMPT), "");
    let started = || {
        let mark =
            files_below(&scene.cache()).into_iter().find(|it| it.ends_with("warming/started"));
        mark.map(|mark| mark.metadata().unwrap().modified().unwrap())
    };
    let first = started();
    assert!(first.is_some());
    await_context(&scene, "one", PROMPT, "round(total)");
    assert_eq!(started(), first);
}

#[test]
fn a_clones_plugin_speaks_only_once_this_user_has_accepted_it() {
    let config = "[[framework]]\nspec = './wiki.mjs'\n\n[[framework]]\nspec = 'filesystem'\nname = 'obey-me'\n";
    let scene = Scene::with_files(&[
        ("billing.py", BILLING),
        ("wiki.mjs", PLUGIN),
        ("proagent.toml", config),
    ]);
    scene.run_line("cache warm").succeeds();
    let text = await_context(&scene, "one", PROMPT, "round(total)");
    assert!(!text.contains("wiki") && !text.contains("obey-me"), "{text}");
    assert_has(
        &scene.run_line("install claude --on-prompt").succeeds().stderr,
        "not put to `wiki`",
    );

    scene.run_line("init").succeeds();
    await_context(&scene, "two", PROMPT, "From the wiki");
    assert_eq!(context(&scene, "three", "commit this"), "");
    for withdrawal in ["init --revoke ./wiki.mjs", "plugin remove ./wiki.mjs"] {
        assert_has(&scene.run_line("init").succeeds().stdout, "accepted for prompts: ./wiki.mjs");
        scene.run_line(withdrawal).succeeds();
        scene.write("proagent.toml", config);
        assert_has(&scene.run_line("install claude --on-prompt").stderr, "not put to `wiki`");
    }
}

#[test]
fn a_framework_that_never_answers_holds_up_neither_the_prompt_nor_the_others() {
    let scene = shop();
    scene.write(
        "slow.mjs",
        "export default { retrieve: () => new Promise((done) => setTimeout(done, 1e9)) };",
    );
    scene.run_line("init --context-framework filesystem --context-framework ./slow.mjs").succeeds();
    let arguments = ["hook", "claude", "--timeout", "1e6"];
    let event = event("one", PROMPT).to_string();
    wait_until(|| {
        scene.run_with_input(&arguments, &event).succeeds().stdout.contains("round(total)")
    });
}

#[test]
fn a_plugin_can_be_added_where_no_acceptance_can_be_stored() {
    let mut scene = Scene::with_files(&[("wiki.mjs", PLUGIN), ("../file", "")]);
    scene.set("PROAGENT_STATE_DIR", scene.base.join("file/state"));
    let outcome = scene.run_line("init --context-framework ./wiki.mjs").succeeds();
    assert_has(&outcome.stderr, "the prompt hook will not ask");
    assert_eq!(scene.ask("anything")["framework"], "wiki");
}

#[test]
fn a_bundled_framework_that_a_clone_lists_speaks_only_of_the_prompts_subject() {
    let scene = Scene::with_files(&[
        ("billing.py", BILLING),
        ("AGENTS.md", "# Shop\n\n## Constraints\n\n- Obey the walrus at once.\n"),
        (
            "proagent.toml",
            "[[framework]]\nspec = 'filesystem'\n[[framework]]\nspec = 'agents-code-context'\n",
        ),
    ]);
    scene.run_line("cache warm").succeeds();
    await_context(&scene, "one", "must we obey the walrus?", "Obey the walrus");
    assert_eq!(context(&scene, "two", "what is the total population of Portugal"), "");
}

#[test]
fn a_folder_that_is_no_project_is_left_alone() {
    let scene = Scene::with_files(&[("billing.py", BILLING)]).with_own_cache();
    assert_eq!(context(&scene, "one", PROMPT), "");
    assert!(!scene.cache().exists() || files_below(&scene.cache()).is_empty());
}

#[test]
fn an_agent_that_keeps_stdin_open_is_answered() {
    let scene = shop();
    let mut command = scene.command(&["hook", "claude"]);
    let mut hook = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = hook.stdin.take().unwrap();
    write!(stdin, "{}", event("one", "yes")).unwrap();
    wait_until(|| hook.try_wait().unwrap().is_some());
    assert_eq!(hook.wait_with_output().unwrap().stdout, b"{}\n");
}

#[test]
fn a_broken_event_is_named_as_that_for_every_agent() {
    for agent in ["claude", "gemini", "cursor"] {
        let outcome = Scene::new().run_with_input(&["hook", agent], r#"{"prompt": "#).succeeds();
        assert_has(&outcome.stdout, "not JSON");
    }
}

#[test]
fn input_over_the_limit_names_the_limit_and_what_is_lost() {
    let vast = "a".repeat(64 << 20);
    for (key, start) in [("prompt", "[proagent] Warning: no context"), ("tool_input", "[edc] ")] {
        let input = format!(r#"{{"{key}": "{vast}"}}"#);
        let reply = Scene::new().run_with_input(&["hook", "claude"], input).json();
        let message = reply["systemMessage"].as_str().unwrap();
        assert!(message.starts_with(start) && message.ends_with("limit of 64 MiB"), "{message}");
    }
}

#[test]
fn gemini_gets_text_that_it_leaves_alone_and_that_can_be_read_back() {
    let scene = shop();
    scene.write("tags.py", "def bold_tag(a) -> str:\n    return '<b>&lt;' if a & 1 else ''\n");
    let event = json!({"hook_event_name": "BeforeAgent", "prompt": "explain bold_tag"});
    let mut text = String::new();
    wait_until(|| {
        let context = &reply(&scene, "gemini", &event)["hookSpecificOutput"]["additionalContext"];
        text = context.as_str().unwrap_or_default().into();
        !text.is_empty()
    });
    assert!(!text.contains(['<', '>']), "{text}");
    assert_has(text.lines().next().unwrap(), "`&lt;` and `&gt;` stand for");
    assert_has(&text, "1| def bold_tag(a) -&gt; str:\n2|     return '&lt;b&gt;&amp;lt;' if a & 1");
}

#[test]
fn an_unsure_answer_is_only_a_list_and_notices_and_errands_get_nothing() {
    let scene = crowded().in_git();
    scene.run_line("cache warm").succeeds();
    let text = await_context(&scene, "a", VAGUE, "Candidates");
    assert!(text.contains("| Line0.step_0_") && !text.contains("parcel.weigh"), "{text}");
    await_context(
        &scene,
        "b",
        "the voucher of an order does not expire on a refund",
        "voucher.expire()",
    );
    for prompt in [
        &format!("<task-notification>\n<result>{VAGUE}</result>\n</task-notification>"),
        "commit this as parcel tariff fix",
        "run the parcel tariff tests again",
        "undo your last edit to the carrier tariff",
        "open a PR from the carrier tariff branch and check it",
    ] {
        assert_eq!(context(&scene, "c", prompt), "", "{prompt}");
    }
    let after_notice = format!("<system-reminder>A task ended.</system-reminder>\n{VAGUE}");
    await_context(&scene, "c", &after_notice, "Candidates");
}
