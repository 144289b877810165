//! From a request to its handler, and from a changed handler to its tests.

use crate::support::{Scene, assert_has, messages, paths, texts};

const ROUTER: &str = "class Api {
    void routes() {
        route()
            .GET(
                \"posts/{name}\",
                this::fetch)
            .PUT(
                \"posts/{name}\",
                this::update);
        audit();
    }
    void fetch() {}
    void update() { body().map(this::save); }
    void save() {}
    void audit() {}
}
";

#[test]
fn a_request_leads_to_the_route_with_its_verb_and_the_end_of_its_path() {
    let scene = Scene::with_files(&[
        ("Api.java", ROUTER),
        ("posts.js", "postRouter.get('/drafts/:id', getPost);\n"),
        ("drafts.js", "router.post('/drafts/:id', addDraft);\n"),
        ("notes.ts", "@Controller('notes')\nclass Notes {}\n"),
        ("client.ts", "send('notes/' + name);\nlabel('notes');\n"),
        ("urls.py", "urls = [path('pages/all', list_pages)]\n"),
    ]);
    let ask = |task: &str| scene.run(&["context", "--json", task]).json()[0].clone();
    for parameter in [":id", "{draft}", "<id>", "17"] {
        assert_eq!(paths(&ask(&format!("POST /api/drafts/{parameter}"))), ["drafts.js"]);
    }
    assert_eq!(paths(&ask("GET /api/drafts/:id")), ["posts.js"]);
    assert_eq!(paths(&ask("POST /v1/notes")), ["notes.ts"]);
    assert_eq!(paths(&ask("GET /v1/pages/all")), ["urls.py"]);
    assert_has(&texts(&ask("PUT /api/posts/{name}"))[0], "this::update");
}

#[test]
fn a_line_that_registers_a_handler_leads_to_that_alone_and_on_through_what_it_passes() {
    let scene = Scene::with_files(&[("Api.java", ROUTER)]);
    for line in 7..=9 {
        let answer = scene.navigate(&format!("callees Api.java:{line} --depth 1"));
        assert_eq!(texts(&answer), ["void update()", "void save()"]);
        assert_has(&messages(&answer), "only the statement");
    }
    for target in ["Api.java:10", "Api.routes"] {
        let answer = scene.navigate(&format!("callees {target}"));
        assert_eq!(texts(&answer), ["void fetch()", "void update()", "void audit()"]);
    }
}

#[test]
fn the_route_above_a_class_ties_a_test_to_its_method() {
    let handler =
        "@api.route('/attempt')\nclass Submit(Resource):\n    def post(self):\n        return 1\n";
    let scene = Scene::with_files(&[
        ("api.py", handler),
        ("tests/test_one.py", "def test_a(client):\n    client.open('/v1/attempt')\n"),
        ("tests/test_two.py", "def test_b(client):\n    client.open('/v1/other')\n"),
    ]);
    let answer = scene.navigate("impact Submit.post");
    assert_eq!(paths(&answer)[1], "tests/test_one.py");
    assert_has(answer["snippets"][1]["reason"].as_str().unwrap(), "has \"/attempt\"");
}

#[test]
fn a_class_that_a_route_or_a_decorator_is_given_counts_as_called() {
    let text = "class Guard {}
class Note {}
function reset() {}
@UseGuards(Guard)
class Notes {
  create(pipe) { check(Note); pipe.reset(); }
}
app.route('/notes', Notes);
";
    let scene = Scene::with_files(&[("a.ts", text)]);
    assert_eq!(texts(&scene.navigate("callees Notes.create")), ["class Guard"]);
    assert_eq!(texts(&scene.navigate("callees a.ts:8")), ["class Notes"]);
}

#[test]
fn a_function_that_c_passes_on_is_a_callee_and_a_macro_is_none() {
    let text = "#define max_tries 3\nvoid on_tick(void) {}\nvoid start(void) { watch(on_tick, max_tries); }\n";
    let answer = Scene::with_files(&[("a.c", text)]).navigate("callees start");
    assert_eq!(texts(&answer), ["void on_tick(void)"]);
}
