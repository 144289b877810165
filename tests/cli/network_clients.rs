//! The clients that plugins use, in the sandbox: JavaScript's `fetch`, and `github-issues`.

use serde_json::json;

use crate::support::web::Web;
use crate::support::{Scene, assert_has, messages, paths, texts};

/// What `body`, the code of an async function of `url`, returns.
fn run(scene: &Scene, web: &Web, body: &str) -> String {
    let module = format!(
        "const run = async (url) => {{ {body} }};\nexport default {{ async retrieve({{ task }}) {{\n\
         return {{ snippets: [{{ path: 'a:b', text: `${{await run(task)}}`, confidence: 1 }}] }}; }} }};"
    );
    scene.write("fetching.mjs", module);
    let flags = format!("--context-framework ./fetching.mjs --allow-net {} --allow-post", web.host);
    let answer = scene.ask_all(&web.url, &flags).remove(0);
    texts(&answer).pop().unwrap_or_else(|| messages(&answer))
}

#[test]
fn fetch_sends_bodies_and_follows_redirects_as_the_standard_says() {
    let mut scene = Scene::new();
    let web = Web::https(&mut scene);
    let outcome = run(&scene, &web, "
        const post = { method: 'POST', body: 'é', headers: { 'x-own': 'a' } };
        const moved = await fetch(`${url}/redirect/303?/new`, post);
        await fetch(new Request(`${url}/redirect/308?/again`, post));
        const manual = await fetch(`${url}/redirect/302?/never`, { redirect: 'manual' });
        const { value } = await moved.body.getReader().read();
        return [moved.redirected, moved.url.slice(url.length), value, manual.status, manual.headers.get('Location')];");
    assert_eq!(outcome, "true,/new,111,107,302,/never");
    let seen =
        Vec::from_iter(web.received().into_iter().map(|it| format!("{} {}", it.line, it.body)));
    let expected = [
        "POST /redirect/303?/new é",
        "GET /new ",
        "POST /redirect/308?/again é",
        "POST /again é",
        "GET /redirect/302?/never ",
    ];
    assert_eq!(seen, expected);
}

#[test]
fn requests_run_side_by_side_and_beside_timers() {
    let scene = Scene::new();
    let web = Web::http();
    let outcome = run(&scene, &web, "
        const both = await Promise.all([1, 2].map(async () => (await fetch(`${url}/together`)).text()));
        const late = fetch(`${url}/silent`, { signal: AbortSignal.timeout(20) });
        return [both, await late.catch((error) => error.name)];");
    assert_eq!(outcome, "ok,ok,TimeoutError");
}

#[test]
fn fetch_cannot_be_redirected_off_the_grant() {
    let scene = Scene::new();
    let web = Web::http();
    let other = Web::http();
    let body = format!("return fetch(`${{url}}/redirect/302?{}`).catch(String);", other.url);
    assert_has(&run(&scene, &web, &body), "TypeError: fetch failed: proagent refused the GET");
    assert_eq!(other.server.connections(), 0);
}

#[test]
fn what_discover_fetched_is_never_restored_in_place_of_asking_again() {
    let scene = Scene::new();
    let web = Web::http();
    let module = format!(
        "export default {{ async discover() {{ await fetch('{}'); await new Promise((it) => setTimeout(it, 200)); }},\n\
         retrieve: () => ({{ snippets: [] }}) }};",
        web.url
    );
    scene.write("slow.mjs", module);
    for _ in 0..2 {
        scene.ask_all("a", &format!("--context-framework ./slow.mjs --allow-net {}", web.host));
    }
    assert_eq!(web.lines().len(), 2);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn github_issues_works_by_the_command_that_init_shows() {
    let issue = json!({"number": 7, "title": "Webhooks time out", "body": "Since\r\nMay.", "state": "open", "html_url": "u"});
    let web = Web::with_body(&json!({"total_count": 1, "items": [issue]}).to_string());
    let mut scene = Scene::new();
    let settings = format!("settings = {{ repository = 'o/r', api = '{}/api/v3' }}", web.url);
    scene.write("proagent.toml", format!("[[framework]]\nspec = 'github-issues'\n{settings}"));
    scene.set("GITHUB_TOKEN", "t0k3n");
    scene.follow(
        scene.run_line("init --json").json()["frameworks"][0]["needs"][0]["command"]
            .as_str()
            .unwrap(),
    );

    let answer = scene.ask("why do webhooks time out");
    assert_eq!((paths(&answer), messages(&answer)), (vec!["github:o/r#7".into()], String::new()));
    assert_eq!(texts(&answer), ["#7 Webhooks time out\nopen issue\nu\n\nSince\nMay."]);
    assert_has(&web.lines()[0], "GET /api/v3/search/issues?q=repo%3Ao%2Fr%20is%3Aissue%20webhooks");
    for header in
        ["authorization: Bearer t0k3n", "user-agent: proagent/", "x-github-api-version: 2"]
    {
        assert_has(&web.everything(), header);
    }
}
