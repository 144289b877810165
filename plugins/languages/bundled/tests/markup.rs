//! What holds for any Vue, Svelte, Astro or HTML file. The samples show what is found in each.

mod random;

use std::thread;

use bundled::Tsx;
use proagent_language::{Kind, Language, Parsed, Span};
use random::{Random, assert_fits};

const EXTENSIONS: [&str; 4] = ["astro", "html", "svelte", "vue"];

fn names<'a>(parsed: &Parsed, text: &'a str) -> Vec<&'a str> {
    parsed.definitions.iter().map(|it| it.name.of(text)).filter(|it| !it.is_empty()).collect()
}

#[test]
fn spans_fit_any_jumble_of_markup() {
    let pieces = "<|>|</|/>|<a|<A.b |</a>|<>|</>|<script>|</script>|<style>|<template>|</template>|\
        <!--|-->|---|\n| |é|\u{a0}|=|\"|'|`|${|{|}|{{|}}|{%|%}|(|)|/|//|/*|\\|...|a|f()|a.b| :a=\"|\
         @a=\"a;| v-for=\"| in | #a=\"| v-pre| onclick=\"| let:a| use:|{#each | as |{/each}|{:else if|\
        {#await | then |{@const |{#snippet |function f() {}|export default {|props: [";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = Random(1);
    for _ in 0..2_000 {
        let text = random.pick(&["", "<template>", "<a "]).to_owned() + &random.jumble(&pieces);
        for extension in EXTENSIONS {
            assert_fits(&Tsx::parse(&text, extension).unwrap(), &text);
        }
    }
}

/// In each piece, `code` is called and `text` only seems to be.
fn sound_pieces(extension: &str) -> Vec<&'static str> {
    let shared = [
        "é text() isn't 1 < 2 ",
        "<!-- <script>text()</script> -->",
        "<br>",
        "<p title='text() >' hidden>text()</p>",
        "<style>a { b: text() }</style>",
    ];
    let own: &[&str] = match extension {
        "astro" => &["{a && <b c={code()}>text()'s</b>}", "{code('}')}", "{/* text() */}"],
        "html" => &["<a onclick='code()'></a>", "<script>code() // text()</script>"],
        "svelte" => &["{code(`}${1}`)}", "{#if code()}text(){/if}", "<a b='text() {code()}'/>"],
        _ => &["{{ code() }}", "<a @b='a++; code()'/>", "<a v-for='b of code()'>text()</a>"],
    };
    [&shared, own].concat()
}

#[test]
fn code_is_told_from_text_in_any_order_and_nesting() {
    let mut random = Random(2);
    for extension in EXTENSIONS {
        let pieces = sound_pieces(extension);
        for _ in 0..200 {
            let [before, inside, after] = [(); 3].map(|()| random.jumble(&pieces));
            let text = format!("<template>{before}<div>{inside}</div>{after}</template>");
            let mut parsed = Tsx::parse(&text, extension).unwrap();
            let all = |word| text.match_indices(word).map(|(at, _)| Span::new(at, at + 4));
            let is_text =
                |word| parsed.strings.iter().chain(&parsed.comments).any(|it| it.contains(word));
            assert!(all("text").all(is_text) && !all("code").any(is_text), "{text}");
            parsed.calls.sort();
            assert_eq!(parsed.calls, Vec::from_iter(all("code")), "{text}");
            assert_eq!(parsed.errors, [], "{text}");
        }
    }
}

#[test]
fn a_component_is_a_nameless_class_and_a_page_is_not() {
    let text = "\n<p>Hello</p>\n";
    for extension in EXTENSIONS {
        let definitions = Tsx::parse(text, extension).unwrap().definitions;
        let found = Vec::from_iter(definitions.iter().map(|it| (it.kind, it.name, it.whole)));
        let component = (Kind::Class, Span::new(0, 0), Span::new(0, text.len()));
        assert_eq!(found, Vec::from_iter((extension != "html").then_some(component)));
    }
}

#[test]
fn a_broken_template_leaves_the_script_its_definitions() {
    let cases = [
        ("vue", "<template>{{ `a }}</template>"),
        ("vue", "<template><a :b='f({ /*'/></template>"),
        ("svelte", "{#if a(}{ {"),
        ("astro", "{a.map(b => <p>"),
        ("html", "<a onclick='f(`'></a>"),
    ];
    for (extension, template) in cases {
        let text = format!("{template}<script>function save() {{ /* `b` */ }}</script>");
        let parsed = Tsx::parse(&text, extension).unwrap();
        assert_eq!(names(&parsed, &text), ["save"], "{text}");
        assert!(!parsed.errors.is_empty(), "{text}");
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    const DEPTH: usize = 5_000;
    let cases = [
        ("vue", "<A v-for='a in b'>", "</A>"),
        ("svelte", "{#each f() as a}", "{/each}"),
        ("astro", "{a && <A>", "</A>}"),
        ("html", "<a-b>", "</a-b>"),
    ];
    for (extension, open, close) in cases {
        let text = format!("<template>{}{}</template>", open.repeat(DEPTH), close.repeat(DEPTH));
        let worker = thread::Builder::new().stack_size(256 << 10);
        let parse = move || Tsx::parse(&text, extension).unwrap();
        let parsed = worker.spawn(parse).unwrap().join().unwrap();
        assert_eq!((parsed.calls.len(), parsed.errors.len()), (DEPTH, 0), "{extension}");
    }
}

#[test]
fn a_scope_that_is_never_closed_ends_between_characters() {
    let text = "<template> v-for=\"{%{#each <template>{/>{<A.b é";
    for extension in EXTENSIONS {
        assert_fits(&Tsx::parse(text, extension).unwrap(), text);
    }
}
