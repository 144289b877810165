//! Where the resolver takes a receiver's type from.
//!
//! In each case, the lines that end in `yes` must be sure references, and no others but the definition.

use crate::support::Scene;

#[track_caller]
pub fn assert_sure(path: &str, text: &str, name: &str) {
    let answer = Scene::with_files(&[(path, text)]).navigate(&format!("references {name}"));
    let snippets = answer["snippets"].as_array().unwrap().iter();
    let is_use = |role: &str| !matches!(role, "definition" | "declaration");
    let sure = snippets.filter(|it| {
        it["confidence"].as_f64().unwrap() >= 0.5 && is_use(it["role"].as_str().unwrap())
    });
    let mut found = Vec::from_iter(sure.map(|it| it["lines"][0].as_u64().unwrap()));
    found.sort_unstable();
    let marked = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("yes"));
    assert_eq!(found, Vec::from_iter(marked.map(|it| it.0)), "{answer:#}");
}

#[track_caller]
pub fn assert_first_call_is_sure(files: &[(&str, &str)], name: &str) {
    let answer = Scene::with_files(files).navigate(&format!("references {name} --only call"));
    assert_eq!(answer["snippets"][0]["confidence"], 1.0, "{answer:#}");
}

/// The type whose method is asked for, and one with a namesake.
pub const STORES: &str = "class Store { load() {} }\nclass Other { load() {} }\n";

#[test]
fn a_constructors_parameter_may_be_a_field_of_its_class() {
    let text = format!(
        "{STORES}class Shop {{
  constructor(private a: Store, readonly b: Store, public c = new Store(), private d: Other) {{
    a.load(); // yes
    this.b.load(); // yes
  }}
  open(shop: Shop) {{
    this.a.load(); // yes
    shop.c.load(); // yes
    this.d.load();
  }}
}}"
    );
    assert_sure("a.ts", &text, "Store.load");
    let text =
        "class Shop {\n  constructor(private store: string) {}\n  open() { this.store; } // yes\n}";
    assert_sure("a.ts", text, "Shop.store");

    let text = "<?php
class Store { function load() {} }
class Shop {
  function __construct(private Store $store) {}
  function open() { $this->store->load(); } // yes
}";
    assert_sure("a.php", text, "Store.load");
}

#[test]
fn a_function_takes_its_parameters_from_the_type_that_is_expected_of_it() {
    let text = format!(
        "{STORES}type Handler = (store: Store) => void;
interface Route {{
  (path: string, ...handlers: Handler[]): App
  <T>(handler: Handler): App
}}
interface Hooks {{ onOpen: Handler; onClose(other: Other, store: Store): void; all: Handler[] }}
class App {{ get!: Route; constructor(start: Handler) {{}} on(hooks: Hooks) {{}} }}
const app = new App((it) => it.load()); // yes
app.get('/', () => {{}}, (it) => it.load()) // yes
  .get((it) => it.load()); // yes
const first: Handler = (it) => it.load(); // yes
async function make(): Promise<Handler> {{
  return (it) => it.load(); // yes
}}
app.on({{
  onOpen: (it) => it.load(), // yes
  onClose(other, store) {{
    other.load();
    store.load(); // yes
  }},
  all: [(it) => it.load()], // yes
}});
const untyped = (it) => it.load();"
    );
    assert_sure("a.ts", &text, "Store.load");
}

#[test]
fn a_key_or_an_attribute_is_a_member_of_the_type_that_is_expected() {
    let text = "interface Options { size: number; inner?: Options }
interface Shoe { size: number }
function Box(options: Options) {}
const a: Options = { size: 1 }; // yes
const b: Shoe = { size: 1 };
Box({ inner: { size: 1 } }); // yes
const c = (): Options[] => [{ size: 1 }]; // yes
const d = <Box size={1} />; // yes
const e = <input size={1} />;
const size = 1;
Box({ size }); // yes
const f = (given: Options) => ({ size: 2, ...given });
f(a).size; // yes";
    assert_sure("a.tsx", text, "Options.size");
    let text = "function save() {}\nfunction use(it: { save(): void }) {}\nuse({ save }); // yes";
    assert_sure("a.ts", text, "a.save");
}

#[test]
fn a_value_is_followed_through_objects_type_arguments_guards_and_libraries() {
    let text = format!(
        "import {{ useRef, useState }} from 'react';
{STORES}function useBoth() {{ const store = new Store(); return {{ store, other: new Other() }}; }}
function find<T>(key: string): T {{}}
function isStore(it: unknown): it is Store {{}}
async function run(deep: {{ in: {{ it: Store }} }}, any: unknown, map: Map<Other, Store>) {{
  const {{ store, other }} = useBoth();
  store.load(); // yes
  other.load();
  deep.in.it.load(); // yes
  find<Store>('a').load(); // yes
  find<Other>('a').load();
  if (isStore(any)) any.load(); // yes
  const window = store;
  window.load(); // yes
  for (const [key, value] of map) {{
    key.load();
    value.load(); // yes
  }}
  const [first, second] = await Promise.all([store, other]);
  first.load(); // yes
  second.load();
  useState(() => new Store())[0].load(); // yes
  useRef<Store>(null).current.load(); // yes
}}"
    );
    assert_sure("a.ts", &text, "Store.load");
}

#[test]
fn a_global_declaration_is_seen_without_an_import_and_hides_nothing_that_is_built_in() {
    let declared = "export {};\ndeclare global {\n  interface Bus { send(): void }\n  interface Array<T> { last(): T }\n}\n";
    let user = "import './globals';\nexport const run = (all: Array<Bus>) => all.forEach((it) => it.send());";
    assert_first_call_is_sure(&[("globals.ts", declared), ("a.ts", user)], "Bus.send");
}

#[test]
fn a_python_variable_is_not_the_attribute_of_its_name() {
    let text = "from typing import NamedTuple
class Store:
    def load(self): pass
class Other:
    def load(self): pass
class Pair(NamedTuple):
    store: Other
    second: Store
    def run(self, it):
        store = Store()
        store.load()  # yes
        self.store.load()
        first, second = Pair()
        first.load()
        second.load()  # yes
        if not isinstance(it, Store):
            return it.load()
        it.load()  # yes";
    assert_sure("a.py", text, "Store.load");
}

#[test]
fn a_python_class_sees_its_attributes_outside_its_methods() {
    let text = "import os
class Router:
    def add(self): pass
class Api:
    router = Router()
    hook = router.add()  # yes
    @router.add()  # yes
    def view(self):
        router.add()";
    assert_sure("a.py", text, "Router.add");
}

#[test]
fn a_field_that_is_only_assigned_is_known_by_its_receiver() {
    let text = "class Box:
    def __init__(self, width):
        self.size = width  # yes
class Crate(Box):
    def area(self, size):
        print(size)
        return self.size  # yes
class Shoe:
    def fit(self, box: Box, it):
        self.size = 1
        it.size
        return box.size  # yes";
    assert_sure("a.py", text, "Box.size");
}

#[test]
fn a_call_of_an_implementation_counts_for_a_method_without_a_body() {
    let text = "interface Job { void run(); }
class Backup implements Job { public void run() {} } // yes
class Other { void run() {} }
class Queue {
  void start(Backup backup, Other other) {
    backup.run(); // yes
    other.run();
  }
}";
    assert_sure("Queue.java", text, "Job.run");
}

#[test]
fn an_import_leads_into_a_module_that_the_project_declares() {
    let declared = "declare module '@shop/till' {\n  export class Till { open(): void }\n}\n";
    let user = "import { Till } from '@shop/till';\nexport const run = (it: Till) => it.open();";
    assert_first_call_is_sure(&[("types/till.d.ts", declared), ("a.ts", user)], "Till.open");
}

#[test]
fn go_ranges_over_channels_and_the_keys_of_maps() {
    let text = "package a
type Store struct{}
func (s *Store) Load() {}
type Other struct{}
func (o *Other) Load() {}
func run(queue chan *Store, byStore map[*Store]*Other) {
\tfor it := range queue { it.Load() } // yes
\tfor key, value := range byStore {
\t\tkey.Load() // yes
\t\tvalue.Load()
\t}
}";
    assert_sure("a.go", text, "Store.Load");
}

#[test]
fn a_java_constructor_is_called_by_super_and_by_this() {
    let text = "class Bill {
  Bill(int total) { this.total = total; }
  Bill() { this(0); } // yes
}
class Quote extends Bill {
  Quote(int total) { super(total); } // yes
  Quote() { this(1); }
  void print() { super.print(); }
}
class Draft extends Quote {
  Draft() { super(2); }
}";
    assert_sure("Bill.java", text, "Bill.java:2");
}

#[test]
fn the_number_of_arguments_chooses_among_javas_overloads() {
    let text = |[one, many]: [&str; 2]| {
        format!(
            "class Log {{
  void add(String text) {{}}
  void add(int level, String text, Object... values) {{}}
  void run(Log log) {{
    add(\"a, b\"); // {one}
    log.add(new Pair<A, B>().text); // {one}
    add(1, \"a\"); // {many}
    log.add(1, \"a\", 2, 3); // {many}
  }}
}}"
        )
    };
    assert_sure("Log.java", &text(["yes", "no"]), "Log.java:2");
    assert_sure("Log.java", &text(["no", "yes"]), "Log.java:3");
    assert_sure("Log.java", &text(["yes", "yes"]), "Log.add");
}

#[test]
fn a_java_lambda_has_the_type_that_it_is_assigned_to_or_returned_as() {
    let text = "import java.util.function.Consumer;
class Store { void load() {} }
class Shop {
  Consumer<Store> field = it -> it.load(); // yes
  Consumer<Store> make() { return it -> it.load(); } // yes
}";
    assert_sure("Shop.java", text, "Store.load");
}

#[test]
fn a_newer_keyword_that_is_only_a_name_spoils_no_class() {
    let text = "class Sql {
  abstract?: boolean;
  accessor(name: string) {}
  index() {
    const using = this.quote(); // yes
    return `on ${this.name}${using}`;
  }
  quote() {}
}";
    assert_sure("a.ts", text, "Sql.quote");
}

#[test]
fn python_enters_awaits_and_collects_by_a_classs_own_methods() {
    let text = "from typing import Any, Generator, Generic, TypeVar
T = TypeVar('T')
class Reply:
    def close(self): pass
class _Pending(Generic[T]):
    def close(self): pass
    def __await__(self) -> Generator[Any, None, T]: ...
    async def __aenter__(self) -> T: ...
_Request = _Pending[Reply]
def get() -> '_Request': ...
async def later() -> _Request: ...
async def run():
    async with get() as reply:
        reply.close()  # yes
    (await get()).close()  # yes
    (await later()).close()
    get().close()";
    assert_sure("a.py", text, "Reply.close");

    let text = "class Bag:
    def __iter__(self): ...
    def pop(self): pass
Bag().pop()  # yes
list(Bag()).pop()";
    assert_sure("a.py", text, "Bag.pop");
}

#[test]
fn an_anonymous_class_has_the_methods_of_its_base() {
    let text = "class Query { void order() {} }
class Report {
  Query build() {
    return new Query() {{ order(); }}; // yes
  }
}";
    assert_sure("Report.java", text, "Query.order");
}

#[test]
fn code_in_a_folder_of_translations_is_still_code() {
    let text = "function plural() {}\nexport default {\n  plural: 'plural',\n  items: plural(), // yes\n};";
    assert_sure("locales/de.js", text, "plural");
}

#[test]
fn a_module_of_commonjs_is_the_class_that_it_exports() {
    let store = ("store.js", "class Store { load() {} }\nmodule.exports = Store;\n");
    for usage in ["new Store().load();", "class Shop extends Store { open() { this.load(); } }"] {
        let user = format!("const Store = require('./store');\n{usage}");
        assert_first_call_is_sure(&[store, ("a.js", &user)], "Store.load");
    }
}

#[test]
fn an_interface_adds_to_the_class_of_its_name() {
    let text = "class Other { load() {} }
interface Store { twin(): Store }
class Store { load() {} }
function run(it: Store, other: Other) {
  it.load(); // yes
  it.twin().load(); // yes
  other.load();
}";
    assert_sure("a.ts", text, "Store.load");
}

#[test]
fn typescript_has_conditional_types_defaults_and_interfaces_that_are_maps() {
    let text = format!(
        "{STORES}type Found<T> = T extends string ? Store : never;
interface All {{ [name: string]: Store }}
interface Box<T = Store> {{ held: T }}
function run(found: Found<'a'>, all: All, box: Box, other: Box<Other>) {{
  found.load(); // yes
  all['a'].load(); // yes
  box.held.load(); // yes
  other.held.load();
}}"
    );
    assert_sure("a.ts", &text, "Store.load");
}

#[test]
fn a_global_variable_is_seen_without_an_import() {
    let declared = "export class Bus { send() {} }\ndeclare global {\n  var bus: Bus;\n}\n";
    let user = "import './globals';\nbus.send();";
    assert_first_call_is_sure(&[("globals.ts", declared), ("a.ts", user)], "Bus.send");
    let declared = declared.replace("var bus: Bus;", "interface Window { bus: Bus }");
    let user = user.replace("bus.", "window.bus.");
    assert_first_call_is_sure(&[("globals.ts", &declared), ("a.ts", &user)], "Bus.send");
}

#[test]
fn a_later_base_wins_where_the_first_only_inherits() {
    let text = "class Root:
    def load(self): pass
class Mixin(Root): pass
class Store(Root):
    def load(self): pass
class Both(Mixin, Store):
    def open(self):
        super().load()  # yes
Both().load()  # yes
Mixin().load()";
    assert_sure("a.py", text, "Store.load");

    let text = "package a
type Root struct{}
func (Root) Load() {}
type Mixin struct{ Root }
type Store struct{}
func (Store) Load() {}
type Both struct{ Mixin; Store }
func run(both Both, mixin Mixin) {
\tboth.Load() // yes
\tmixin.Load()
}";
    assert_sure("a.go", text, "Store.Load");
}

#[test]
fn any_value_of_a_table_may_be_taken_and_a_nested_function_sees_a_later_variable() {
    let text = "class Store:
    def load(self): pass
class Other:
    def load(self): pass
KINDS = {'a': Other, 'b': Store}
ALL = [Other(), Other(), Other(), Other(), Store()]
def run(key):
    KINDS.get(key)().load()  # yes
    ALL[key].load()  # yes
    def later():
        store.load()  # yes
        other.load()
    store = Store()
    other = Other()";
    assert_sure("a.py", text, "Store.load");
}

#[test]
fn a_data_class_is_taken_apart_and_an_extension_is_called_on_its_first_argument() {
    let text = "class Store { fun load() {} }
class Other { fun load() {} }
data class Both(val other: Other, val store: Store)
fun run(both: Both) {
    val (first, second) = both
    first.load()
    second.load() // yes
}";
    assert_sure("a.kt", text, "Store.load");

    let text = "static class Texts {
    public static T Load<T>(this string text) => default;
}
class Shop {
    void Open(string name) { name.Load(); } // yes
}";
    assert_sure("a.cs", text, "Texts.Load");
}
