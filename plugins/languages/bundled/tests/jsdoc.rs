//! What holds for any JSDoc comment.

mod random;

use bundled::JavaScript;
use proagent_language::Language;
use random::{Random, assert_fits};

#[test]
fn spans_fit_any_jumble_of_tags_and_types() {
    let pieces = "@param {,@type {,@returns {,@typedef {,@import ,@template ,@property {,@extends {,import(, from ,{,},} a,(,),<,>,[],[,|,.,.<,\
        ',\",?,=,=>,...,*,\n * , as , ,é,\u{a0},a,B,null,default,/**,*/";
    let pieces = Vec::from_iter(pieces.split(',').chain([","]));
    let code = [
        "function f(a, { b }) {}",
        "const a = (b);",
        "class A extends B { /** @type {",
        "this.a = 1",
        "",
    ];
    let mut random = Random(1);
    for _ in 0..20_000 {
        let text = format!("/** {} */\n{}", random.jumble(&pieces), random.pick(&code));
        assert_fits(&JavaScript::parse(&text, "js").unwrap(), &text);
    }
}
