//! Frames that do not simply name a file of the project: a library's, compiled ones, and those without a file.

use crate::support::Scene;

/// The place of the first snippet, if it is sure.
fn first(scene: &Scene, trace: &str) -> String {
    let answer = scene.ask(trace);
    let first = &answer["snippets"][0];
    let is_frame = first["reason"]
        .as_str()
        .is_some_and(|it| it.starts_with("holds line") || it.ends_with("by a frame"));
    if is_frame {
        format!("{}:{}", first["path"].as_str().unwrap(), first["lines"][0])
    } else {
        String::new()
    }
}

#[test]
fn a_library_is_not_the_project_unless_it_is_a_release_of_it() {
    let scene = Scene::with_files(&[
        ("package.json", r#"{ "name": "@acme/shop" }"#),
        ("lib/router.js", "export function dispatch(app) {\n  app.get();\n}\n"),
        ("src/orders.js", "export function show(req) {\n  return send(req);\n}\n"),
        ("src/shop/db/query.py", "def run(sql):\n    return sql\n"),
        ("db/pool.py", "def run(sql):\n    return sql\n"),
    ]);
    let node = |package: &str| {
        format!(
            "TypeError: no\n    at dispatch (/srv/node_modules/{package}/lib/router.js:2:5)\n    at show (/srv/src/orders.js:2:10)"
        )
    };
    assert_eq!(first(&scene, &node("tinyweb")), "src/orders.js:1");
    assert_eq!(first(&scene, &node("@acme/shop")), "lib/router.js:1");
    let python =
        |path: &str| format!("  File \"/env/lib/python3.12/site-packages/{path}\", line 2, in run");
    assert_eq!(first(&scene, &python("shop/db/query.py")), "src/shop/db/query.py:1");
    assert_eq!(first(&scene, &python("other/db/pool.py")), "");
}

#[test]
fn a_compiled_frame_leads_to_its_source_whether_or_not_the_output_is_there() {
    let source = "export function a() {\n  return 1;\n}\n\nexport function issue(r: Refund) {\n  return r.card;\n}\n";
    let scene = Scene::with_files(&[
        ("src/billing/refund.ts", source),
        ("src/tickets/refund.ts", "export function issue() {\n  return 1;\n}\n"),
    ]);
    let trace = "TypeError: no card\n    at issue (/srv/dist/billing/refund.js:2:19)";
    assert_eq!(first(&scene, trace), "src/billing/refund.ts:5");
    scene.write("dist/billing/refund.js", "function issue(r) {\n  return r.card;\n}\n");
    assert_eq!(first(&scene, trace), "src/billing/refund.ts:5");
}

#[test]
fn a_frame_without_a_file_leads_to_its_method_and_keeps_its_place() {
    let class = |name: &str, method: &str| {
        format!(
            "namespace Shop;\nclass {name}\n{{\n    async Task {method}()\n    {{\n        await Send();\n    }}\n}}\n"
        )
    };
    let scene = Scene::with_files(&[
        ("Till.cs", &class("Checkout", "Pay")),
        ("Web/Api.cs", &class("Api", "Post")),
    ]);
    let trace = "KeyNotFoundException: no\n   at System.Collections.Dictionary`2.Pay(TKey key)\n   \
                 at Shop.Checkout.<Pay>d__12.MoveNext()\n   at Shop.Api.Post() in /src/Web/Api.cs:line 6";
    assert_eq!(first(&scene, trace), "Till.cs:4");
}
