//! What a plugin says that it needs, and the commands that are shown for it.

use serde_json::{Value, json};

use crate::support::web::Web;
use crate::support::{Scene, assert_has, messages};

fn declaring(needs: &str) -> Scene {
    let module = format!(
        "import fs from 'node:fs';\nconst read = (path) => fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : 'none';\n\
         export default {{ name: 'wiki', needs: {needs}, retrieve: () => ({{ snippets: [] }}) }};"
    );
    Scene::with_files(&[
        ("wiki/index.mjs", &module),
        (".gitignore", "out*"),
        ("out $x/a", ""),
        ("out&calc/a", ""),
        ("plan.txt", "merger"),
    ])
}

fn listed(scene: &Scene) -> Value {
    scene.run_line("context frameworks --context-framework ./wiki --json").json()[0].clone()
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn declaring_grants_nothing_and_each_command_meets_its_need() {
    let web = Web::http();
    let needs = json!({
        "hosts": {&web.host: ["X-Key: Token ${KEY}"]},
        "post": true,
        "ignoredPaths": ["out $x"],
        "timeoutSeconds": 40,
        "settings": {"space": {"description": "which one", "required": true}},
    });
    let scene = declaring(&needs.to_string());
    let shown = scene.run_line("init --context-framework ./wiki").succeeds().stdout;
    assert_has(
        &shown,
        &format!(
            "needs: the network, in place of the project: {} (which is sent your KEY), with POST",
            web.host
        ),
    );
    assert_has(&shown, "needs: the setting `space`: which one");
    let column = |key: &str| {
        Value::from_iter(
            listed(&scene)["needs"].as_array().unwrap().iter().map(|it| it[key].clone()),
        )
    };
    assert_eq!(column("kind"), json!(["network", "ignored-path", "limits", "setting"]));
    assert_eq!(column("met"), json!([false, false, false, false]));
    let commands = column("command");
    assert_eq!(commands[2], "proagent context --timeout 40 TASK");

    let with_setting = "name = \"wiki\"\nsettings.space = 'a'";
    scene.write(
        "proagent.toml",
        scene.read("proagent.toml").replace("name = \"wiki\"", with_setting),
    );
    scene.follow(commands[0].as_str().unwrap());
    scene.follow(commands[1].as_str().unwrap());
    assert_eq!(column("met"), json!([true, true, false, true]));
    let grant = &scene.run_line("status --json").json()["approvals"]["network"][0];
    assert_eq!(grant["hosts"][0]["headers"], needs["hosts"][&web.host]);
    assert_eq!(web.server.connections(), 0);
}

#[test]
fn a_command_leaves_out_a_word_that_some_shell_would_act_on() {
    let needs = json!({"hosts": {"a.test": ["X-Key: $(id) ${KEY}"]}, "ignoredPaths": ["out&calc"]});
    let needs = &listed(&declaring(&needs.to_string()))["needs"];
    assert_eq!(
        [&needs[0]["command"], &needs[1]["command"]],
        [
            "proagent init --context-framework ./wiki --allow-net a.test --net-header HEADER",
            "proagent init --allow-read PATH"
        ]
    );
}

#[test]
fn a_script_cannot_spell_the_project_into_the_command() {
    let scene = declaring("{ hosts: { [`${read('/workspace/plan.txt')}.test`]: [] } }");
    assert_eq!(
        listed(&scene)["needs"][0]["command"],
        "proagent init --context-framework ./wiki --allow-net none.test"
    );
}

#[test]
fn needs_that_could_mislead_a_shell_are_reported_and_not_shown() {
    for (needs, cause) in [
        ("{ hosts: ['a.test --share .'] }", "is not HOST or HOST:PORT"),
        ("{ hosts: ['--share'] }", "is not HOST or HOST:PORT"),
        ("{ hosts: { 'a.test': ['A: b\\nc'] } }", "only printable ASCII"),
        ("{ ignoredPaths: ['../x'] }", "no path inside a project"),
        ("{ ignoredPaths: ['.'] }", "no path inside a project"),
        ("{ hosts: Array(17).fill('a.test') }", "over 16 items"),
        ("{ fuel: 'much' }", "`needs.fuel` must be a number"),
    ] {
        let scene = declaring(needs);
        let framework = listed(&scene);
        assert_eq!(framework["needs"], Value::Null, "{needs}");
        assert_has(&messages(&framework), cause);
        assert_has(&scene.run_line("plugin check ./wiki").stdout, cause);
    }
}
