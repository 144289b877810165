//! One name in its other spellings: in another style, as an accessor, or as a tag.

use crate::navigation::places;
use crate::support::{Scene, assert_has, messages, paths};

#[test]
fn an_environment_variable_leads_to_the_key_that_is_read() {
    let main =
        "package main\n\nfunc address() string {\n\treturn viper.GetString(\"public-url\")\n}\n";
    let scene = Scene::with_files(&[("main.go", main)]);
    let answer = scene.ask("SHOP_PUBLIC_URL");
    assert_eq!(paths(&answer), ["main.go"]);
    assert_has(&messages(&answer), "stands nowhere as typed");
    scene.write("compose.yaml", "environment:\n  SHOP_PUBLIC_URL: http://localhost\n");
    assert!(paths(&scene.ask("SHOP_PUBLIC_URL")).contains(&"main.go".into()));
}

#[test]
fn a_fields_generated_accessors_are_its_references() {
    let scene = Scene::with_files(&[
        ("shop/Order.java", "package shop;\n@Data\nclass Order {\n  Card giftCard;\n}\n"),
        ("shop/User.java", "package shop;\n@Data\nclass User {\n  Card giftCard;\n}\n"),
        (
            "shop/Till.java",
            "package shop;\nclass Till {\n  void pay(Order order, User user) {\n    order.getGiftCard();\n    \
             user.getGiftCard();\n    order.setGiftCard(null);\n  }\n}\n",
        ),
    ]);
    assert_eq!(
        places(&scene.navigate("references Order.giftCard")),
        [
            "shop/Order.java:4 definition in Order",
            "shop/Till.java:4 call in Till.pay",
            "shop/Till.java:6 call in Till.pay"
        ]
    );
    assert!(paths(&scene.ask("giftCard")).contains(&"shop/Till.java".into()));
}

#[test]
fn references_say_where_a_field_stands_in_other_styles() {
    let scene = Scene::with_files(&[
        ("web/memo.ts", "interface Memo {\n  isPinned: boolean;\n}\nfunction render() {}\n"),
        (
            "store/memo.go",
            "package store\n\ntype Memo struct {\n\tIsPinned bool\n}\n\nfunc Render() {}\n",
        ),
        ("store/schema.sql", "CREATE TABLE memo (is_pinned INT);\n"),
    ]);
    assert_has(
        &messages(&scene.navigate("references isPinned")),
        "the source also has `is_pinned`, `IsPinned`, in store/{memo.go,schema.sql}",
    );
    assert!(!messages(&scene.navigate("references render")).contains("also has"));
}

#[test]
fn super_is_a_call_of_the_bases_constructor() {
    let text = "class A {\n  constructor() {}\n}\nclass B extends A {\n  constructor() {\n    super();\n  }\n}\n\
                class C extends B {\n  constructor() {\n    super();\n  }\n}\n";
    let answer =
        Scene::with_files(&[("a.ts", text)]).navigate("references A.constructor --only call");
    assert_eq!(places(&answer), ["a.ts:6 call in B.constructor"]);
}

#[test]
fn a_setting_leads_to_the_field_that_a_library_binds_it_to() {
    let scene = Scene::with_files(&[("Cluster.java", "class Cluster {\n  boolean readOnly;\n}\n")]);
    for setting in
        ["SHOP_CLUSTERS_0_READONLY", "SHOP_CLUSTERS_0_READ_ONLY", "shop.clusters.read-only"]
    {
        assert_eq!(
            scene.ask(setting)["snippets"][0]["reason"],
            "defines Cluster.readOnly",
            "{setting}"
        );
    }
    assert!(paths(&scene.ask("SHOP_CLUSTERS_0_WRITEONLY")).is_empty());
}
