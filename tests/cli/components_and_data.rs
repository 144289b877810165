//! Files that are not plain source: components with scripts inside them, and data with keys.

use crate::navigation::places;
use crate::support::{Scene, assert_has, messages, paths, texts};

const BASKET: &str = r#"<template>
  <price-badge :amount="total" @click="save" />
  <PriceBadge />
  <p>save the price-badge</p>
</template>
<script>
import PriceBadge from "./PriceBadge.vue";
export default {
  components: { PriceBadge },
  watch: {
    "basket.size"() { this.save(); },
  },
  methods: {
    save() {},
  },
};
</script>
"#;

fn shop() -> Scene {
    Scene::with_files(&[
        ("src/Basket.vue", BASKET),
        (
            "src/PriceBadge.vue",
            "<template>\n  <b>{{ round(1) }}</b>\n</template>\n<script setup>\nfunction round() {}\nfunction save() {}\n</script>\n",
        ),
        (
            "src/page.svelte",
            "<script>\n  import Tag from './PriceBadge.vue';\n</script>\n<Tag />\n",
        ),
    ])
}

#[test]
fn a_component_is_defined_by_its_file_and_used_by_its_tags() {
    let scene = shop();
    for name in ["PriceBadge", "price-badge", "src/PriceBadge.vue:PriceBadge"] {
        let answer = scene.navigate(&format!("references {name} --only definition --only call"));
        let mut found = Vec::from_iter(
            places(&answer).iter().map(|it| it.split(" in ").next().unwrap().to_owned()),
        );
        found.sort();
        let expected = [
            "src/Basket.vue:2 call",
            "src/Basket.vue:3 call",
            "src/PriceBadge.vue:1 definition",
            "src/page.svelte:4 call",
        ];
        assert_eq!(found, expected, "{name}");
        assert_eq!(
            scene.navigate(&format!("read {name}"))["snippets"][0]["lines"],
            serde_json::json!([1, 7])
        );
    }
}

#[test]
fn a_template_and_a_script_resolve_to_their_own_component() {
    let scene = shop();
    let lines = |name: &str| {
        let answer = scene.navigate(&format!("references {name}"));
        let sure = places(&answer).into_iter().filter(|it| !it.contains('?'));
        Vec::from_iter(sure.map(|it| it.split(' ').next().unwrap().to_owned()))
    };
    assert_eq!(
        lines("Basket.save"),
        ["src/Basket.vue:2", "src/Basket.vue:11", "src/Basket.vue:14"]
    );
    assert_eq!(lines("PriceBadge.round"), ["src/PriceBadge.vue:2", "src/PriceBadge.vue:5"]);
}

#[test]
fn a_key_is_read_by_its_whole_path_however_the_file_nests_it() {
    for (path, text, line) in [
        ("app.yml", "spring:\n  db:\n    host: a\n  mail:\n    host: b\n", "    host: b"),
        ("app.yml", "other.mail.host: a\nspring.mail.host: b\n", "spring.mail.host: b"),
        ("app.toml", "[spring.db]\nhost = 'a'\n[spring.mail]\nhost = 'b'\n", "host = 'b'"),
        (
            "app.json",
            "{\"spring\": {\n\"mail\": {\n\"host\": \"b\"\n}},\n\"host\": 1}",
            "\"host\": \"b\"",
        ),
    ] {
        let answer = Scene::with_files(&[(path, text)]).navigate("read spring.mail.host");
        assert_eq!(texts(&answer), [line], "{text}");
    }
}

#[test]
fn keys_never_crowd_out_code_and_lead_to_the_strings_that_name_them() {
    let scene = Scene::with_files(&[
        ("a.yml", "mail:\n  host: b\nsend: true\n"),
        ("locales/de.json", "{\"send\": \"Senden\"}"),
        ("mail.py", "def send():\n    return setting('mail.host'), setting('db.host')\n"),
    ]);
    assert_eq!(paths(&scene.navigate("read send")), ["mail.py"]);
    assert_eq!(paths(&scene.ask("send"))[0], "mail.py");
    let answer = scene.navigate("references send");
    assert_eq!(places(&answer), ["mail.py:1 definition", "a.yml:3 use in send"]);
    assert_has(&messages(&answer), "1 mention");
    assert_eq!(
        places(&scene.navigate("references mail.host")),
        ["mail.py:2 string in send", "a.yml:2 definition in mail"]
    );
}

#[test]
fn every_name_in_an_outline_can_be_read_and_looked_up_as_it_is_printed() {
    let files = [
        ("Basket.vue", BASKET),
        ("package.json", "{\"scripts\": {\n\"test:unit\": \"a\",\n\"@scope/pkg\": \"b\"\n}}"),
        ("api.yaml", "paths:\n  /orders/{id}:\n    get:\n      app.kubernetes.io/name: a\n"),
        ("Badge.client.vue", "<template>\n</template>\n"),
        ("View+Fade.m", "@implementation View (Fade)\n@end\n"),
        ("door.lua", "local Door = {}\nfunction Door:close() end\n"),
        (
            "seat.rb",
            "class Seat\n  def free?\n  end\n  def free\n  end\n  def [](at)\n  end\nend\n",
        ),
        (
            "money.cpp",
            "struct Money {\n  int operator[](int at) {}\n  int operator()(int at) {}\n  ~Money() {}\n};\n",
        ),
        ("main.tf", "resource \"aws_eks_addon\" \"this\" {\n}\nvariable \"ami_id\" {\n}\n"),
        ("pay.test.js", "it('retries a failed payment', () => {\n});\n"),
        ("README.md", "# Getting started\n\nText.\n"),
    ];
    let scene = Scene::with_files(&files);
    for (path, _) in files {
        let outline = scene.navigate(&format!("outline {path}"));
        assert!(!paths(&outline).is_empty(), "{path}");
        for symbol in outline["snippets"].as_array().unwrap().iter().map(|it| &it["symbol"]) {
            let name = symbol["name"].as_str().unwrap();
            let ask = |command, target: &str| {
                scene.run(&[command, "--json", "--", target]).json()[0].clone()
            };
            for target in [name, &format!("{path}:{name}")] {
                let read = ask("read", target);
                assert_eq!(
                    (paths(&read).len(), &read["snippets"][0]["lines"]),
                    (1, &symbol["lines"]),
                    "{target}: {read:#}"
                );
            }
            if !matches!(symbol["kind"].as_str().unwrap(), "test" | "section" | "extension") {
                let found = ask("references", name);
                assert!(
                    places(&found)
                        .iter()
                        .any(|it| it.starts_with(path) && it.contains("definition")),
                    "{name}: {found:#}"
                );
            }
        }
    }
}

#[test]
fn a_tag_in_lower_case_is_a_use_and_a_variable_of_that_name_is_none() {
    let page = "<template>\n  <pager :at=\"pager\" />\n  {{ pager() }}\n</template>\n<script setup>\nimport Pager from './Pager.vue'\nconst pager = 1\n</script>\n";
    let scene =
        Scene::with_files(&[("Pager.vue", "<template>\n</template>\n"), ("List.vue", page)]);
    assert_eq!(
        places(&scene.navigate("references Pager --only call")),
        ["List.vue:2 call in List"]
    );
}

#[test]
fn a_table_that_is_only_the_start_of_longer_keys_lists_those() {
    let scene =
        Scene::with_files(&[("a.toml", "[tool.ruff.lint]\na = 1\n[tool.ruff.format]\nb = 1\n")]);
    assert_eq!(
        texts(&scene.navigate("read a.toml:tool.ruff")),
        ["[tool.ruff.lint]", "[tool.ruff.format]"]
    );
}
