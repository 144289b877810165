//! `proagent hook`.

use serde_json::{Value, json};

use crate::support::edc::{MANIFEST, project};
use crate::support::{Scene, assert_has, utf16};

struct Reply(Value);

impl Reply {
    fn text(&self, key: &str) -> &str {
        self.0["hookSpecificOutput"][key].as_str().unwrap_or_default()
    }

    fn context(&self) -> &str {
        self.text("additionalContext")
    }

    fn modules(&self) -> Vec<&str> {
        self.context().lines().filter_map(|line| line.strip_prefix("Doc of ")).collect()
    }

    #[track_caller]
    fn warns_both(&self, words: &str) {
        assert_has(self.context(), words);
        assert_has(self.0["systemMessage"].as_str().unwrap(), words);
        assert_eq!(self.text("permissionDecision"), "");
    }

    #[track_caller]
    fn denies(&self, words: &str) {
        assert_eq!(self.text("permissionDecision"), "deny");
        assert_has(self.text("permissionDecisionReason"), words);
        assert!(self.modules().is_empty());
    }
}

fn send(scene: &Scene, agent: &str, event: &Value) -> Reply {
    Reply(scene.run_with_input(&["hook", agent], event.to_string()).json())
}

/// Without a session, so that nothing counts as said already.
fn tool(scene: &Scene, name: &str, input: Value) -> Value {
    json!({"hook_event_name": "PreToolUse", "cwd": scene.root, "tool_name": name, "tool_input": input})
}

fn edit(scene: &Scene, path: &str) -> Value {
    tool(scene, "Edit", json!({"file_path": scene.root.join(path)}))
}

fn shell(scene: &Scene, command: &str) -> Reply {
    send(scene, "claude", &tool(scene, "Bash", json!({"command": command})))
}

fn in_session(mut event: Value, id: &str) -> Value {
    event["session_id"] = id.into();
    event
}

fn start(scene: &Scene, source: &str) -> Reply {
    let event = json!({"hook_event_name": "SessionStart", "cwd": scene.root, "source": source});
    send(scene, "claude", &in_session(event, "one"))
}

#[test]
fn a_doc_comes_once_a_session_and_again_after_compaction() {
    let scene = project();
    let started = start(&scene, "startup");
    assert_eq!(started.text("hookEventName"), "SessionStart");
    assert_has(started.context(), "Index text");

    let event = in_session(edit(&scene, "api/new.rs"), "one");
    let header = "[edc] Auto-injected context for module \"api\" (touching api/new.rs)";
    let specific = json!({"hookEventName": "PreToolUse", "additionalContext": format!("{header}\n\n# api\nDoc of api")});
    assert_eq!(send(&scene, "claude", &event).0, json!({"hookSpecificOutput": specific}));
    start(&scene, "resume");
    assert_eq!(send(&scene, "claude", &event).0, json!({}));
    let mut by_subagent = event.clone();
    by_subagent["agent_id"] = "helper".into();
    for other in [in_session(event.clone(), "../two"), by_subagent] {
        assert_eq!(send(&scene, "claude", &other).modules(), ["api"]);
    }
    start(&scene, "compact");
    assert_eq!(send(&scene, "claude", &event).modules(), ["api"]);
}

#[test]
fn a_doc_comes_again_when_it_was_edited_or_cut_to_make_room_for_another() {
    let scene = project();
    let long = |name| format!("Doc of {name}\n{}The end of {name}.", "A line.\n".repeat(900));
    for name in ["api", "store"] {
        scene.write(&format!("edc-context/modules/{name}.md"), long(name));
    }
    let run = |command| {
        let event = tool(&scene, "Bash", json!({"command": command}));
        send(&scene, "claude", &in_session(event, "one"))
    };
    let both = run("cat api/a store/a");
    assert!(both.modules() == ["api", "store"] && !both.context().contains("The end"));
    assert_eq!(run("cat api/a store/a").0, json!({}));
    assert_has(run("cat api/a").context(), "The end of api.");
    assert_eq!(run("cat api/a").0, json!({}));
    scene.write("edc-context/modules/api.md", "Doc of a new api");
    assert_eq!(run("cat api/a").modules(), ["a new api"]);
}

#[test]
fn a_subagent_gets_a_doc_again_after_its_own_compaction_and_its_parent_does_not() {
    let scene = project();
    let mut parent = in_session(edit(&scene, "api/a.rs"), "one");
    parent["transcript_path"] = json!(scene.base.join("one.jsonl"));
    let mut subagent = parent.clone();
    subagent["agent_id"] = "a1".into();
    let counts = || [&parent, &subagent].map(|it| send(&scene, "claude", it).modules().len());
    scene.write("../one.jsonl", "{}\n");
    assert_eq!([counts(), counts()], [[1, 1], [0, 0]]);
    scene.write("../one/subagents/agent-a1.jsonl", "{\"subtype\": \"compact_boundary\"}\n");
    assert_eq!([counts(), counts()], [[0, 1], [0, 0]]);
}

#[test]
fn gemini_is_told_how_to_read_an_index_with_angle_brackets() {
    let mut scene = project();
    scene.write("edc-context/index.md", "# Index\n\n## Routes\nUse `Vec<u8>`.\n");
    assert_has(start(&scene, "startup").context(), "Vec<u8>");
    scene.set("GEMINI_SESSION_ID", "one");
    let reply = start(&scene, "startup");
    assert_has(reply.context(), "Vec&lt;u8&gt;");
    assert_has(reply.context().lines().next().unwrap(), "less-than");
}

#[test]
fn parallel_hooks_inject_once() {
    let scene = project();
    let event = in_session(edit(&scene, "api/a.rs"), "one");
    let injected = std::thread::scope(|scope| {
        let hooks: Vec<_> =
            (0..8).map(|_| scope.spawn(|| send(&scene, "claude", &event))).collect();
        hooks.into_iter().map(|hook| hook.join().unwrap().modules().len()).sum::<usize>()
    });
    assert_eq!(injected, 1);
}

#[test]
fn a_path_is_routed_by_where_it_really_leads() {
    let mut scene = project();
    for (path, modules) in [
        ("api/../store/disk.rs", &["store"][..]),
        ("api/missing/../../store/new.rs", &["store"]),
        (r"store\disk.rs", &["store"]),
        ("../elsewhere/api/a.rs", &[]),
    ] {
        assert_eq!(send(&scene, "claude", &edit(&scene, path)).modules(), modules, "{path}");
    }
    let patch = "*** Begin Patch\n*** Update File: routes.rs\n*** Move to: ../store/r.rs\n+tie/a\n*** End Patch";
    scene.root.push("api");
    for (name, command) in
        [("apply_patch", patch.into()), ("Bash", format!("apply_patch <<E\n{patch}\nE"))]
    {
        let event = tool(&scene, name, json!({"command": command}));
        assert_eq!(send(&scene, "codex", &event).modules(), ["api", "store"]);
    }
    assert_eq!(
        send(&scene, "claude", &tool(&scene, "Read", json!({"file_path": "routes.rs"}))).0,
        json!({})
    );
}

#[test]
fn shell_commands_give_their_files_and_nothing_else() {
    let scene = project();
    scene.set_json(MANIFEST, "/policy/unmatchedPathPolicy", json!("fail"));
    scene.write("store/two words.rs", "");
    scene.write("build/tool", "");
    for (command, modules) in [
        ("sed -i s/a/b/ store/disk.rs api/routes.rs", &["store", "api"][..]),
        ("cat 'store/two words.rs'|wc", &["store"]),
        ("echo hi >api/new.rs", &["api"]),
        ("cd store && cat disk.rs", &["store"]),
        ("python -c \"open('api/routes.rs')\"", &["api"]),
        ("tool --file=api/routes.rs:12", &["api"]),
        ("rm store/*.rs", &["store"]),
        (r#"echo "a\\" > api/x.rs; touch store/y.rs"#, &["api", "store"]),
        (r"echo $'it\'s' > api/x.rs; echo a\\ >store/y.rs", &["api", "store"]),
        (r"echo a \> b", &[]),
        ("(cd api && ls); cat store/disk.rs", &["store"]),
        ("cd api; cd -; cat store/disk.rs", &["store"]),
        ("cd store 2>/dev/null && wc disk.rs", &["store"]),
        (
            "cd store && apply_patch <<E\n*** Begin Patch\n*** Add File: x\n+tie/a\n*** End Patch\nE\nwc ../api/a",
            &["store", "api"],
        ),
        (
            "git commit -m \"$(cat <<'E'\nIt's \"old -> new tie/a\" :)\nE\n)\" && (( a > b )); git switch -c tie/fix",
            &[],
        ),
        ("git -C store add disk.rs; cat \"$PWD/api/routes.rs\"", &["store", "api"]),
        ("bash -lc 'cd store; wc disk.rs'", &["store"]),
        ("python - <<'E'\nif x > a: # it's tie/a\nE\ncat api/routes.rs", &["api"]),
        ("[[ a > b ]] && (( 3 > 2 )) && git commit -m 'fix tie/a.rs' # see stray/x > y", &[]),
        ("# edc-context-path: api/x.rs\nmake", &["api"]),
        ("git diff origin/main 2>/dev/null 2>&1; ls tie/ api", &[]),
        ("build/tool https://example.com/api/a; cat edc-context/index.md .git/HEAD", &[]),
    ] {
        let reply = shell(&scene, command);
        assert_eq!(
            (reply.modules(), reply.text("permissionDecision")),
            (modules.into(), ""),
            "{command}"
        );
    }
}

#[test]
fn an_ambiguous_path_denies_the_call_and_spends_no_doc() {
    let scene = project();
    let event = |command| in_session(tool(&scene, "Bash", json!({"command": command})), "one");
    send(&scene, "codex", &event("cp api/routes.rs tie/a.rs"))
        .denies("module `left` and module `right`");
    scene.write("tie/b.rs", "");
    shell(&scene, "sed -i s/a/b/ tie/*.rs").denies("`tie/b.rs`");
    assert_eq!(send(&scene, "codex", &event("cat api/routes.rs")).modules(), ["api"]);
    scene.write(".edcignore", utf16("# generated\r\ntie/\r\n"));
    assert_eq!(send(&scene, "codex", &event("cat tie/a.rs")).0, json!({}));
}

#[test]
fn the_policy_on_unmatched_paths_is_obeyed() {
    let scene = project();
    let under = |policy| {
        scene.set_json(MANIFEST, "/policy/unmatchedPathPolicy", json!(policy));
        send(&scene, "claude", &edit(&scene, "stray.rs"))
    };
    assert_eq!(under("allow").0, json!({}));
    under("warn-allow").warns_both("`stray.rs` is in no module");
    under("fail").denies("`stray.rs` is in no module");
    for command in ["echo > stray.rs", "echo >| stray.rs", "touch -c stray.rs"] {
        shell(&scene, command).denies("`stray.rs`");
    }
    assert_eq!(send(&scene, "claude", &edit(&scene, MANIFEST)).0, json!({}));
}

#[test]
fn a_stale_manifest_warns_once_and_the_doc_still_comes() {
    let scene = project();
    let head = scene.commit(".", "second");
    let first = send(&scene, "claude", &in_session(edit(&scene, "api/a.rs"), "one"));
    first.warns_both(&head[..8]);
    assert!(first.context().starts_with("## EDC Staleness Warning") && first.modules() == ["api"]);
    assert!(
        send(&scene, "claude", &in_session(edit(&scene, "store/a.rs"), "one")).0["systemMessage"]
            .is_null()
    );
    start(&scene, "clear").warns_both("/edc-build");
}

#[test]
fn whatever_is_missing_or_broken_warns_and_does_not_block() {
    let scene = project();
    let reply = || send(&scene, "claude", &edit(&scene, "api/a.rs"));
    std::fs::remove_file(scene.root.join("edc-context/modules/api.md")).unwrap();
    reply().warns_both("module `api` has no doc");
    #[cfg(unix)]
    {
        scene.write(".env", "Doc of secret");
        scene.link("edc-context/modules/api.md", "../../.env");
        reply().warns_both("leads out of");
    }
    scene.set_json(MANIFEST, "/modules/0/doc", json!("edc-context/modules/../../.env"));
    reply().warns_both("its `doc` is not in");
    scene.set_json(MANIFEST, "/policy/unmatchedPathPolicy", json!("Fail"));
    reply().warns_both("unknown `unmatchedPathPolicy`");
    scene.set_json(MANIFEST, "/modules/0/match/globs", json!(["[z-a]"]));
    reply().warns_both("`[z-a]`");
    scene.set_json(MANIFEST, "/policy/defaultMode", json!("loud"));
    reply().warns_both("defaultMode");
    scene.write(MANIFEST, "{");
    reply().warns_both("not valid JSON");
    std::fs::remove_dir_all(scene.root.join("edc-context")).unwrap();
    reply().warns_both("is missing");
}

#[test]
fn advisory_mode_adds_nothing_unless_the_command_overrides_it() {
    let scene = project();
    scene.set_json(MANIFEST, "/policy/defaultMode", json!("advisory"));
    let event = edit(&scene, "api/a.rs");
    assert_eq!(
        [start(&scene, "startup").0, send(&scene, "claude", &event).0],
        [json!({}), json!({})]
    );
    let forced = scene.run_with_input(&["hook", "claude", "--mode", "inject"], event.to_string());
    assert_eq!(Reply(forced.json()).modules(), ["api"]);
}

#[test]
fn long_docs_are_cut_at_a_heading_to_each_agents_cap() {
    let scene = project();
    let section = |it| {
        format!("## Part {it}\n```sh\n# not a heading\n```\n{}\nEnd {it}\n\n", "é".repeat(400))
    };
    let doc: String = (0..60).map(section).collect();
    scene.write("edc-context/modules/api.md", &doc);
    scene.write("edc-context/modules/store.md", "x".repeat(30_000));
    for (agent, command) in
        [("claude", "cat api/a"), ("codex", "cat api/a"), ("codex", "cat store/a api/a")]
    {
        let reply = send(&scene, agent, &tool(&scene, "Bash", json!({"command": command})));
        let size =
            if agent == "claude" { reply.context().chars().count() } else { reply.context().len() };
        assert!(
            size <= 10_000 && size > if command.contains("store") { 4000 } else { 9000 },
            "{size}"
        );
        let pointer = "\n\n[edc] The rest is in `edc-context/modules/api.md`, from line ";
        let (kept, line) = reply.context().split_once(pointer).unwrap();
        assert!(kept.lines().last().unwrap().starts_with("End "));
        let line: usize = line.trim_end_matches('.').parse().unwrap();
        assert!(doc.lines().nth(line - 1).is_some_and(|it| it.starts_with("## Part")), "{line}");
    }
}

#[test]
fn one_vast_section_is_cut_at_a_line() {
    let scene = project();
    scene.write(
        "edc-context/modules/api.md",
        format!("# T\nIntro\n## All\n{}", "A line.\n".repeat(3000)),
    );
    assert!((9900..=10_000).contains(&shell(&scene, "cat api/a").context().len()));
}

#[test]
fn a_file_in_a_worktree_is_routed_by_that_worktrees_manifest() {
    let scene = project();
    scene.git("add --force edc-context");
    scene.commit(".", "docs");
    scene.git("worktree add trees/x");
    assert_eq!(send(&scene, "claude", &edit(&scene, "trees/x/api/a.rs")).modules(), ["api"]);
}

#[test]
fn bad_input_never_blocks() {
    let scene = project();
    let odd =
        r#"{"hook_event_name": "PreToolUse", "cwd": 1, "tool_name": "Edit", "tool_input": "x"}"#;
    for input in ["", "{", "null", "[]", "\0\0", odd, &"[".repeat(100_000)] {
        for args in
            ["hook claude", "hook gemini", "hook", "hook nobody", "--json hook codex --loud"]
        {
            let reply = scene.run_with_input(&Vec::from_iter(args.split(' ')), input).json();
            assert!(reply.is_object() && reply["hookSpecificOutput"].is_null(), "{reply}");
        }
    }
}

#[test]
fn a_hook_adds_nothing_that_the_view_hides() {
    let key = "-----BEGIN PRIVATE KEY-----\nDoc of api";
    let hidings = [
        (".proagentignore", "api.md"),
        (".proagentignore", "modules/"),
        ("edc-context/modules/api.md", key),
    ];
    for (file, text) in hidings {
        let scene = project();
        assert_eq!(send(&scene, "claude", &edit(&scene, "api/routes.rs")).modules(), ["api"]);
        scene.write(file, text);
        let reply = send(&scene, "claude", &edit(&scene, "api/routes.rs"));
        assert!(reply.modules().is_empty());
        reply.warns_both("it is hidden from frameworks and agents");
    }
    let scene = project();
    scene.write(".proagentignore", "index.md");
    let start = json!({"hook_event_name": "SessionStart", "cwd": scene.root});
    assert!(!send(&scene, "claude", &start).context().contains("Index text"));
}

#[test]
fn other_agents_that_run_claude_codes_hooks_are_understood() {
    let scene = project();
    for (name, input) in [
        ("Write", json!({"path": "api/x.rs"})),
        ("create_file", json!({"filePath": "api/x.rs"})),
        ("Edit", json!("*** Begin Patch\n*** Update File: api/x.rs\n")),
    ] {
        assert_eq!(send(&scene, "claude", &tool(&scene, name, input)).modules(), ["api"], "{name}");
    }
    let start = json!({"hook_event_name": "SessionStart", "timestamp": "2026-01-01T00:00:00Z"});
    let reply = send(&scene, "claude", &start);
    assert_has(reply.0["additionalContext"].as_str().unwrap(), "index");
}
