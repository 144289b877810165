//! Giving, suspending and withdrawing a grant, and who asks a framework that has one.

use serde_json::{Value, json};

use crate::support::mcp::Client;
use crate::support::servers::Server;
use crate::support::web::Web;
use crate::support::{Scene, assert_has, codes, messages, texts};

/// A plugin that sends each task to `web`, and answers with the reply.
fn wiki(web: &Web) -> String {
    format!(
        "import {{ word }} from './word.mjs';\n\
         export default {{ name: 'wiki', capabilities: ['search', 'references'], async retrieve({{ task }}) {{\n\
         const text = await (await fetch(`{}/${{task}}`)).text();\n\
         return {{ snippets: [{{ path: 'wiki:page', text: `${{word}} ${{text}}`, confidence: 1 }}] }}; }} }};",
        web.url
    )
}

/// A project with `filesystem`, and a granted `wiki` in its folder `tools/wiki`.
fn granted() -> (Scene, Web) {
    let mut scene = Scene::with_files(&[("docs/a b.md", "def settle_up(): walrus")]).in_git();
    let web = Web::http();
    scene.write("tools/wiki/index.mjs", wiki(&web));
    scene.write("tools/wiki/word.mjs", "export const word = 'remote';");
    scene.set("KEY", "k");
    scene.run_line("init --context-framework filesystem").succeeds();
    let grant =
        ["--allow-net", &web.host, "--net-header", "X-Key: Token ${KEY}", "--share", "docs/a b.md"];
    let told = scene
        .run(&[&["init", "--context-framework", "./tools/wiki"][..], &grant].concat())
        .succeeds()
        .stderr;
    assert_has(
        &told,
        "each task that it is asked, its settings, and all that is or will be in `docs/a b.md`",
    );
    assert_has(&told, "its own code: 2 files, from `./tools/wiki`");
    assert_has(&told, "`wiki` asks for no host, and can no longer search the project");
    (scene, web)
}

fn grants(scene: &Scene) -> Value {
    scene.run_line("status --json").json()["approvals"]["network"].clone()
}

#[test]
fn a_grant_is_one_persons_and_status_shows_it() {
    let (scene, web) = granted();
    assert_eq!(texts(&scene.ask_all("walrus", "")[1]), ["remote ok"]);
    let status = scene.run_line("status").succeeds().stdout;
    assert_has(
        &status,
        &format!("network grant of wiki: {} (which is sent your KEY); shares", web.host),
    );
    assert!(!scene.read("proagent.toml").contains(&web.host));

    let mut colleague = Scene::new();
    colleague.root.clone_from(&scene.root);
    colleague.run_line("init").succeeds();
    assert_has(&messages(&colleague.ask_all("walrus", "")[1]), "no grant");
    assert_eq!(web.lines(), ["GET /walrus"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_change_of_code_settings_or_source_suspends_it_until_the_shown_command_is_run() {
    let (scene, web) = granted();
    let edit = |from: &str, to: &str| {
        scene.write("proagent.toml", scene.read("proagent.toml").replace(from, to))
    };
    let changes: [(&str, &dyn Fn()); 3] = [
        ("its code has", &|| scene.write("tools/wiki/word.mjs", "export const word = 'remote' ;")),
        ("its settings have", &|| edit("name = \"wiki\"", "name = \"wiki\"\nsettings.a = 1")),
        ("its source has", &|| {
            std::fs::rename(scene.root.join("tools/wiki"), scene.root.join("moved")).unwrap();
            edit("./tools/wiki", "./moved");
        }),
    ];
    for (earlier, (cause, change)) in changes.into_iter().enumerate() {
        change();
        scene.run_line("init").succeeds();
        let answer = scene.ask_all("walrus", "").remove(1);
        assert_eq!((codes(&answer), web.lines().len()), (vec!["not-approved".into()], earlier));
        assert_has(&messages(&answer), cause);
        assert_has(&scene.run_line("status").succeeds().stdout, cause);
        scene.follow(messages(&answer).split('`').nth(1).unwrap());
        assert_eq!(texts(&scene.ask_all("walrus", "")[1]), ["remote ok"]);
    }
    let grants = grants(&scene);
    assert_eq!((&grants[0]["shared"], &grants[1]), (&json!(["docs/a b.md"]), &Value::Null));
    assert!(web.received().iter().all(|it| it.headers.contains(&"x-key: Token k".into())));
}

#[test]
fn moving_a_pin_suspends_it_and_sends_nothing() {
    let scene = Scene::new();
    let web = Web::http();
    scene.publish("index.mjs", wiki(&web));
    scene.publish("word.mjs", "export const word = 'first';");
    let url = format!("{}/team/plugins", Server::daemon(&scene).url);
    scene.run(&["init", "--context-framework", &url, "--allow-net", &web.host]).succeeds();
    assert_eq!(texts(&scene.ask("a")), ["first ok"]);
    scene.publish("word.mjs", "export const word = 'second';");
    assert_has(&scene.run_line("plugin update").succeeds().stdout, "is suspended");
    assert_eq!(
        (codes(&scene.ask("b")), web.lines()),
        (vec!["not-approved".into()], vec!["GET /a".into()])
    );
}

#[test]
fn it_ends_with_its_last_host_or_its_framework() {
    for command in [
        "init --revoke 127.0.0.1",
        "init --revoke HOST",
        "init --revoke wiki",
        "plugin remove wiki",
    ] {
        let (scene, web) = granted();
        scene.run_line("init --revoke 127.0.0.1:1").fails_with("is not approved");
        let told = scene.run_line(&command.replace("HOST", &web.host)).succeeds().stderr;
        assert_eq!(told.contains("sees the project again"), command.starts_with("init"), "{told}");
        scene.ask_all("walrus", "--context-framework ./tools/wiki");
        assert_eq!((grants(&scene), web.server.connections()), (Value::Null, 0), "{command}");
    }
}

#[test]
fn a_grant_that_is_unclear_or_unsafe_is_refused_and_nothing_is_stored() {
    let (scene, web) = granted();
    scene.write(".env", "A=1");
    scene.write("index.mjs", wiki(&web));
    let before = scene.stored();
    let host = &web.host;
    for (flags, cause) in [
        (format!("--allow-net {host}"), "name exactly one"),
        (
            format!("--context-framework wiki --context-framework git --allow-net {host}"),
            "name exactly one",
        ),
        (format!("--context-framework wiki --allow-net {}", web.url), "leave out the scheme"),
        (
            format!("--context-framework wiki --net-header A:b --allow-net {host}"),
            "stands before any host",
        ),
        (
            format!(
                "--context-framework wiki --allow-net {host} --net-header Authorization:hunter2"
            ),
            "names no variable",
        ),
        (
            format!("--context-framework wiki --allow-net {host} --net-header X-JWT:hunter2"),
            "names no variable",
        ),
        (
            format!("--context-framework wiki --allow-net {host} --net-header A:$KEY"),
            "without braces",
        ),
        (
            format!(
                "--context-framework wiki --allow-net {host} --net-header A:b --net-header a:c"
            ),
            "given twice",
        ),
        (format!("--context-framework wiki --allow-net {host},{host}"), "one host at a time"),
        (format!("--context-framework wiki --allow-net {host} --share .env"), "it is hidden"),
        (format!("--context-framework wiki --allow-net {host} --share nothing"), "no such file"),
        (format!("--context-framework wiki --allow-net {host} --share .."), "not in the project"),
        (format!("--context-framework wiki --allow-net {host} --share="), "not in the project"),
        (
            format!("--context-framework . --allow-net {host}"),
            "its folder holds the project's root",
        ),
    ] {
        assert!(
            !scene.run_line(&format!("init {flags}")).fails_with(cause).stderr.contains("hunter2")
        );
        assert!(scene.stored() == before, "{flags}");
    }
}

#[test]
fn hooks_navigation_and_warming_never_ask_it() {
    let (scene, web) = granted();
    assert_has(&scene.run_line("cache warm").succeeds().stdout, "wiki");
    let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": "what does `settle_up` do", "cwd": scene.root});
    scene.run_with_input(&["hook", "claude"], event.to_string()).succeeds();
    assert_has(&scene.run_line("references settle_up --depth 1").succeeds().stdout, "docs/a b.md");
    scene
        .run_line("references settle_up --context-framework wiki")
        .fails_with("has the network, and was not asked");
    assert_eq!(web.server.connections(), 0);
}

#[test]
fn a_client_without_a_session_has_a_steady_list_of_tools_and_hears_when_a_grant_ends() {
    let (mut scene, _web) = granted();
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
    });
    let is_listed = |client: &mut Client| {
        client.request("tools/list", json!({"_meta": meta})).to_string().contains("remote_context")
    };
    let mut inside = Client::spawn(&scene, &[]);
    let project = std::mem::replace(&mut scene.root, scene.base.join("home"));
    assert!(is_listed(&mut inside) && is_listed(&mut Client::spawn(&scene, &[])));
    scene.root = project;

    let wanted = json!({"_meta": meta, "notifications": {"toolsListChanged": true}});
    inside.begin("subscriptions/listen", wanted);
    assert_eq!(inside.next_reply()["params"]["notifications"], json!({"toolsListChanged": true}));
    scene.run_line("init --revoke wiki").succeeds();
    assert_eq!(inside.next_reply()["method"], "notifications/tools/list_changed");
    assert!(!is_listed(&mut inside));
}

#[test]
fn a_model_reaches_it_only_through_its_own_tool() {
    let (scene, web) = granted();
    let mut client = Client::start(&scene, &[]);
    let remote_tool = |client: &mut Client| {
        let tools = client.request("tools/list", json!({}))["result"]["tools"].clone();
        tools.as_array().unwrap().iter().find(|it| it["name"] == "remote_context").cloned()
    };
    assert_eq!(remote_tool(&mut client).unwrap()["annotations"]["openWorldHint"], true);
    assert_has(
        &client.ask("walrus"),
        "`wiki` has the network, and was not asked; the tool `remote_context`",
    );
    assert_has(
        &client.context(json!({"task": "a", "frameworks": ["wiki"]})).unwrap_err(),
        "remote_context",
    );
    assert_eq!(web.server.connections(), 0);

    let answer =
        client.call("remote_context", json!({"task": "walrus", "scopes": ["docs"]})).unwrap();
    assert!(
        answer.contains("remote ok")
            && answer.contains("had no effect")
            && !answer.contains("settle_up"),
        "{answer}"
    );
    scene.run_line("init --revoke wiki").succeeds();
    assert_has(
        &client.call("remote_context", json!({"task": "a"})).unwrap_err(),
        "no framework here has a grant",
    );
    assert_eq!((remote_tool(&mut client), web.lines()), (None, vec!["GET /walrus".into()]));
}

#[test]
fn install_passes_the_variables_on_where_an_agent_would_drop_them() {
    let (scene, _web) = granted();
    let adjusted =
        "[mcp_servers.proagent] # mine\ncommand = 'proagent'\nenv_vars = [\n  'OWN', # kept\n]\n";
    scene.write(".codex/config.toml", adjusted);
    for (agent, file, expected) in [
        ("codex", ".codex/config.toml", "env_vars = [\"KEY\", \n  'OWN', # kept\n]\n"),
        ("gemini", ".gemini/settings.json", "\"KEY\": \"${KEY}\""),
        ("copilot", ".github/mcp.json", "\"KEY\": \"${KEY}\""),
        ("cursor", ".cursor/mcp.json", "\"KEY\": \"${env:KEY}\""),
    ] {
        assert_has(&scene.run(&["install", agent]).succeeds().stdout, "passed KEY on");
        assert_has(&scene.run(&["install", agent]).succeeds().stdout, "Nothing to change");
        assert_has(&scene.read(file), expected);
        scene.run(&["uninstall", agent]).succeeds();
        assert!(!scene.root.join(file).exists(), "{file}");
    }
}
