//! Types and values that refer to themselves never stop the resolver.

use fastrand::Rng;

use crate::receivers::assert_sure;
use crate::support::{Scene, messages, paths};

#[test]
fn an_alias_that_leads_back_to_itself_still_leads_to_its_other_choices() {
    for alias in ["type A = A | Store", "type A<T> = T extends string ? A<T[]> : Store"] {
        let text =
            format!("class Store {{ load() {{}} }}\n{alias}\nconst f = (a: A) => a.load(); // yes");
        assert_sure("a.ts", &text, "Store.load");
    }
}

#[test]
fn a_field_that_is_saved_and_put_back_keeps_its_type() {
    let text = "class Store { load() {} }
class Shop {
  held;
  constructor() { this.held = new Store(); }
  open() { const saved = this.held; this.held = saved; }
  close() { this.held.load(); } // yes
}";
    assert_sure("a.js", text, "Store.load");
}

/// A type that is made of the declared ones and of the type parameters.
fn any_type(random: &mut Rng, depth: u32) -> String {
    let name = random.choice(["A", "B", "C"]).unwrap();
    if depth == 0 {
        return random.choice([name, "T", "U", "Store", "this"]).unwrap().into();
    }
    let [a, b] = [(); 2].map(|()| any_type(random, depth - 1));
    let forms = [
        format!("{name}<{a}, {b}>"),
        format!("({a} | {b})"),
        format!("({a} & {{ next: {b} }})"),
        format!("{a}[]"),
        format!("{a}['next']"),
        format!("((it: {a}) => {b})"),
        format!("(T extends 1 ? {a} : {b})"),
        format!("ReturnType<{a}>"),
        a,
    ];
    random.choice(forms).unwrap()
}

fn tangle_of_types(random: &mut Rng) -> String {
    let mut text = "import { Store } from './store';\n".to_owned();
    for name in ["A", "B", "C"] {
        let [a, b, c, d] = [(); 4].map(|()| {
            let depth = random.u32(0..3);
            any_type(random, depth)
        });
        let head = format!("{name}<T extends {a}, U extends {b}>");
        let forms = [
            format!("type {head} = {c} | {d};\n"),
            format!("type {head} = {c};\n"),
            format!("interface {head} extends A<{c}>, B {{ next: {d}; (it: {c}): {d} }}\n"),
            format!("class {head} extends C<{c}> {{ next(): {d} {{}} iterator(): {c} {{}} }}\n"),
        ];
        text += &random.choice(forms).unwrap();
    }
    text + "const f = (a: A) => [a, a.next, a(a), a[0], a.next(), a((it) => it.load())].map((it) => it.load());\n\
        const g = (b: B<A>) => { b.load(); b.next.load(); b(b).load(); for (const it of b) it.load(); };\n"
}

/// A class whose fields and results are made of each other, in JavaScript or Python.
fn tangle_of_values(random: &mut Rng, is_python: bool) -> String {
    let own = if is_python { "self" } else { "this" };
    let mut value = || {
        let steps = [".a", ".b", ".c()", "[0]", "()", ".pop()", ".a.load()"];
        let path = String::from_iter((0..random.u32(0..3)).map(|_| random.choice(steps).unwrap()));
        let forms = [format!("{own}{path}"), format!("[{own}{path}]"), format!("saved{path}")];
        random.choice(forms).unwrap()
    };
    let body = [
        format!("saved = {}", value()),
        format!("{own}.a = {}", value()),
        format!("{own}.b = {}", value()),
        format!("{}.load()", value()),
        format!("return {}", value()),
    ];
    if is_python {
        return format!("class A:\n a = None\n def c(self):\n  {}\n", body.join("\n  "));
    }
    format!("class A {{\n a;\n c() {{\n  const {};\n }}\n}}\n", body.join(";\n  "))
}

#[test]
fn any_tangle_gets_an_answer() {
    let mut random = Rng::with_seed(1);
    let scene = Scene::with_files(&[("store.ts", "export class Store { load() {} }\n")]);
    for file in 0..300 {
        scene.write(&format!("t{file}.ts"), tangle_of_types(&mut random));
        scene.write(&format!("v{file}.js"), tangle_of_values(&mut random, false));
        scene.write(&format!("v{file}.py"), tangle_of_values(&mut random, true));
    }
    let answer = scene.navigate("references Store.load --strict --max-bytes 1000000 --timeout 120");
    assert_eq!(paths(&answer)[0], "store.ts");
    assert!(!messages(&answer).contains("too many to parse"), "{answer:#}");
}
