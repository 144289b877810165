//! `references`, `callees` and `read`, where they depend on what a name means.

use serde_json::{Value, json};

use crate::navigation::places;
use crate::support::mcp::Client;
use crate::support::{Scene, assert_has, messages, paths, texts};

/// The `path:line` of each snippet that is given as sure.
fn sure(answer: &Value) -> Vec<String> {
    let snippets = answer["snippets"].as_array().unwrap().iter();
    let sure = snippets.filter(|it| it["confidence"].as_f64().unwrap() >= 0.5);
    sure.map(|it| format!("{}:{}", it["path"].as_str().unwrap(), it["lines"][0])).collect()
}

/// A server, a store, and two drivers behind an interface.
fn layers() -> Scene {
    let driver = |package: &str| {
        format!(
            "package {package}\n\ntype DB struct{{}}\n\nfunc (d *DB) Write(key string) {{\n\td.exec()\n}}\n\nfunc (d *DB) exec() {{}}\n"
        )
    };
    Scene::with_files(&[
        ("go.mod", "module example.com/notes\n"),
        (
            "api/server.go",
            "package api\n\nimport (\n\t\"fmt\"\n\t\"example.com/notes/store\"\n)\n\n\
             type Server struct{ Store *store.Store }\n\n\
             func (s *Server) save() {\n\ts.Store.Put(store.Put{})\n\tfmt.Println()\n\ts.missing.Flush(len(\"a\"))\n}\n",
        ),
        ("store/driver.go", "package store\n\ntype Driver interface {\n\tWrite(key string)\n}\n"),
        (
            "store/store.go",
            "package store\n\ntype Put struct{}\n\ntype Store struct{ driver Driver }\n\n\
             func (s *Store) Put(put Put) {\n\ts.driver.Write(\"a\")\n}\n",
        ),
        ("store/mysql/db.go", &driver("mysql")),
        ("store/sqlite/db.go", &driver("sqlite")),
    ])
}

#[test]
fn lines_are_sure_unsure_or_only_counted() {
    let text = "class Store:\n  def load(self): pass\n\
        class Reader:\n  def load(self): pass\n  def again(self): self.load()\n\
        class Shop(Store):\n  def open(self): self.load()\n\
        def run(reader: Reader, it, my_store):\n  reader.load()\n  it.load()\n  my_store.load()\n\
        class Depot(Store):\n  def load(self):\n    super().load()\n";
    let answer = Scene::with_files(&[("a.py", text)]).navigate("references Store.load");
    assert_eq!(
        places(&answer),
        [
            "a.py:2 definition in Store",
            "a.py:7 call in Shop.open",
            "a.py:13 implementation in Depot",
            "a.py:14 call in Depot.load",
            "a.py:11 ? call in run",
            "a.py:10 ? call in run",
        ]
    );
    assert_eq!(sure(&answer).len(), 4);
    assert_eq!(
        messages(&answer),
        "2 marked `?` could not be resolved; 3 other lines resolved to something else"
    );
}

#[test]
fn a_qualifier_is_a_type_or_a_package_by_its_case() {
    let scene = layers();
    let method = scene.navigate("references Store.Put");
    assert_eq!(
        places(&method),
        ["store/store.go:7 definition in Store", "api/server.go:11 call in Server.save"]
    );
    assert_eq!(texts(&scene.navigate("read store.Put")), ["type Put struct{}"]);
    assert_eq!(sure(&scene.navigate("read Store.Put")), ["store/store.go:7"]);
    assert_eq!(sure(&scene.navigate("read sqlite.Write")), ["store/sqlite/db.go:5"]);
}

#[test]
fn a_call_through_an_interface_is_listed_and_marked() {
    let answer = layers().navigate("references sqlite.Write");
    assert_eq!(sure(&answer), ["store/sqlite/db.go:5"]);
    assert!(
        places(&answer).contains(&"store/store.go:8 ? call via base in Store.Put".into()),
        "{answer:#}"
    );
}

#[test]
fn implementations_are_declared_implicit_or_at_a_remove() {
    let only = |scene: &Scene, name: &str| {
        let answer = scene.navigate(&format!("references {name} --only implementation"));
        let mut snippets = answer["snippets"].as_array().unwrap().iter();
        assert!(snippets.all(|it| it["role"] == "implementation"));
        sure(&answer)
    };
    let scene = layers();
    assert_eq!(only(&scene, "Driver"), ["store/mysql/db.go:3", "store/sqlite/db.go:3"]);
    assert_eq!(only(&scene, "Driver.Write"), ["store/mysql/db.go:5", "store/sqlite/db.go:5"]);
    assert_has(
        &messages(&scene.navigate("references Server --only implementation")),
        "no implementation of `Server`",
    );

    let scene = Scene::with_files(&[
        ("Codec.java", "interface Codec {}\n"),
        ("Json.java", "class Json implements Codec {\n  Codec inner;\n}\n"),
        ("Pretty.java", "class Pretty extends Json {}\n"),
        ("Registry.java", "class Registry extends Table<Codec> {}\n"),
        (
            "shape.rs",
            "trait Shape {}\nstruct Disc;\nimpl Shape for Disc {}\nfn draw(_: &dyn Shape) {}\n",
        ),
    ]);
    assert_eq!(only(&scene, "Codec"), ["Json.java:1", "Pretty.java:1"]);
    assert_eq!(only(&scene, "Shape"), ["shape.rs:3"]);
}

#[test]
fn a_function_is_followed_through_each_renaming() {
    let scene = Scene::with_files(&[
        ("fee.ts", "export function lateFee() {}\nexport default function waive() {}\n"),
        ("index.ts", "export { lateFee as penalty } from './fee';\n"),
        ("direct.ts", "import { lateFee as fine } from './fee';\nfine();\n"),
        ("onward.ts", "import { penalty } from './index';\npenalty();\n"),
        ("pardon.ts", "import forgive from './fee';\nforgive();\n"),
        ("unrelated.ts", "function penalty() {}\npenalty();\nfine();\n"),
    ]);
    for name in ["lateFee", "fee.ts:lateFee"] {
        let answer = scene.navigate(&format!("references {name} --only call"));
        assert_eq!(places(&answer), ["direct.ts:2 call", "onward.ts:2 call"], "{name}");
    }
    assert_eq!(sure(&scene.navigate("references waive --only call")), ["pardon.ts:2"]);
}

#[test]
fn a_path_picks_one_of_the_namesakes_that_imports_tell_apart() {
    let class = "export class Users {\n  all() {}\n}\n";
    let page =
        "import { Users } from './users.service';\nexport const show = (it: Users) => it.all();\n";
    let scene = Scene::with_files(&[
        ("admin/users.service.ts", class),
        ("admin/page.ts", page),
        ("shop/users.service.ts", class),
        ("shop/page.ts", page),
        ("admin/outside.ts", "import { Users } from 'a-package';\nnew Users().all();\n"),
    ]);
    let answer = scene.navigate("references admin/users.service.ts:all");
    assert_eq!(sure(&answer), ["admin/users.service.ts:2", "admin/page.ts:2"]);
    assert_has(&messages(&scene.navigate("references Users.all")), "give PATH:NAME for one");
}

#[test]
fn a_call_of_a_class_is_one_of_the_constructor_that_it_has_or_inherits() {
    let scene = Scene::with_files(&[
        (
            "bill.py",
            "class Bill:\n    def __init__(self): pass\nclass Copy(Bill): pass\n\
             class Quote(Bill):\n    def __init__(self): pass\n",
        ),
        ("make.py", "from bill import Bill, Copy, Quote\nBill()\nCopy()\nQuote()\n"),
    ]);
    let answer = scene.navigate("references Bill.__init__");
    assert_eq!(sure(&answer), ["bill.py:2", "make.py:2", "make.py:3"]);
}

#[test]
fn a_mark_at_its_end_makes_another_name_in_ruby() {
    let scene =
        Scene::with_files(&[("a.rb", "def run(it)\n  it.save\n  it.save!\n  it.save != 1\nend\n")]);
    assert_eq!(sure(&scene.navigate("references save")), ["a.rb:2", "a.rb:4"]);
    assert_eq!(sure(&scene.navigate("references save!")), ["a.rb:3"]);
}

#[test]
fn strings_in_source_are_listed_and_prose_and_translations_counted() {
    let scene = Scene::with_files(&[
        ("db.py", "QUERY = 'SELECT starred FROM notes'\n"),
        ("api.yaml", "starred:\n  description: Whether the note is starred by you.\n"),
        ("locales/de.yml", "starred: Markiert\n"),
    ]);
    let answer = scene.navigate("references starred");
    assert_eq!(sure(&answer), ["db.py:1", "api.yaml:1"]);
    assert_eq!(answer["snippets"][0]["role"], "string");
    assert_has(&messages(&answer), "2 mentions");
    assert_eq!(sure(&scene.navigate("references starred --only mention")).len(), 2);
    assert_has(&scene.run_line("references starred --only caller").stderr, "possible values");
}

#[test]
fn callees_go_through_an_interface_and_say_what_they_could_not_follow() {
    let scene = layers();
    let direct = scene.navigate("callees Server.save");
    assert_eq!(sure(&direct), ["store/store.go:7", "store/store.go:3"]);
    assert_has(&messages(&direct), "could not be resolved: Flush");
    assert_has(&messages(&direct), "from outside: Println, len");
    let deeper = places(&scene.navigate("callees Server.save --depth 1"));
    assert_eq!(
        deeper[2..],
        [
            "store/driver.go:4 called by Store.Put in Driver",
            "store/mysql/db.go:5 implements Driver.Write",
            "store/sqlite/db.go:5 implements Driver.Write",
        ]
    );
    let ends = scene.navigate("callees Server.save --depth 9 --scope store/sqlite");
    assert_eq!(sure(&ends), ["store/sqlite/db.go:5", "store/sqlite/db.go:9"]);
    assert_has(&messages(&scene.navigate("callees store/store.go")), "takes a definition");
}

#[test]
fn a_route_leads_to_the_handler_that_it_is_given() {
    let text = "function guard() {}\nfunction list() {}\napp.get('/notes', guard, () => {\n  list();\n});\nother();\n";
    let answer = Scene::with_files(&[("app.js", text)]).navigate("callees app.js:3");
    assert_eq!(sure(&answer), ["app.js:1", "app.js:2"]);
    assert!(!messages(&answer).contains("other"));
}

#[test]
fn read_finds_an_inherited_method_and_takes_several_targets() {
    let long = format!("def long():\n{}", "    pass\n".repeat(200));
    let scene = Scene::with_files(&[
        (
            "base.py",
            "class Job:\n    def plan(self): return 1\nclass Meeting:\n    def plan(self): return 2\n",
        ),
        ("mail.py", "from base import Job\nclass Mail(Job): pass\n"),
        ("long.py", &long),
    ]);
    let inherited = "    def plan(self): return 1";
    assert_eq!(texts(&scene.navigate("read Mail.plan")), [inherited]);
    assert_eq!(texts(&scene.navigate("read mail.py:Mail.plan")), [inherited]);
    let several = scene.navigate("read long nothing Mail.plan --max-bytes 200");
    assert_eq!(texts(&several)[1], inherited);
    assert_has(&messages(&several), "no definition of `nothing`");
    assert_has(&messages(&several), "`read long.py:");
}

#[test]
fn cycles_of_imports_bases_and_calls_end() {
    let scene = Scene::with_files(&[
        (
            "a.py",
            "from b import B, pong, ghost\nclass A(B): pass\ndef ping():\n    pong()\n    ghost()\n",
        ),
        ("b.py", "from a import A, ping, ghost\nclass B(A): pass\ndef pong():\n    ping()\n"),
    ]);
    assert_eq!(sure(&scene.navigate("references a.ping --only call")), ["b.py:4"]);
    assert!(
        sure(&scene.navigate("references a.A --only implementation")).contains(&"b.py:2".into())
    );
    let calls = scene.navigate("callees ping --depth 4000000000");
    assert_eq!(sure(&calls), ["b.py:3", "a.py:3"]);
    assert_has(&messages(&calls), "could not be resolved: ghost");
    assert_has(&messages(&scene.navigate("read A.lost")), "no definition");
}

#[test]
fn a_hierarchy_a_thousand_deep_is_followed_to_its_end() {
    let classes =
        String::from_iter((1..=1000).map(|it| format!("class C{it}(C{}): pass\n", it - 1)));
    let text = format!("class C0:\n    def root(self): pass\n{classes}C1000().root()\n");
    let scene = Scene::with_files(&[("deep.py", &text)]);
    assert_eq!(sure(&scene.navigate("references C0.root")), ["deep.py:2", "deep.py:1003"]);
    assert_eq!(sure(&scene.navigate("read C1000.root")), ["deep.py:2"]);
    let all = scene.navigate("references C0 --only implementation --max-bytes 100000");
    assert_eq!(sure(&all).len(), 1000);
}

#[test]
fn the_tools_take_roles_and_lists_and_together_stay_small() {
    let scene = layers();
    let mut client = Client::start(&scene, &[]);
    let tools = client.request("tools/list", json!({}))["result"]["tools"].to_string();
    assert!(tools.contains("callees") && tools.len() <= 8000, "{}", tools.len());
    let found =
        client.call("references", json!({"name": "Driver", "only": "implementation"})).unwrap();
    assert!(found.contains("type DB struct") && !found.contains("interface"), "{found}");
    let refusal = client.call("references", json!({"name": "Driver", "only": ["caller"]}));
    assert_has(&refusal.unwrap_err(), "`caller` is no role");
    assert_has(
        &client.call("callees", json!({"target": "Store.Put"})).unwrap(),
        "store/sqlite/db.go:5",
    );
    let both = client.call("read", json!({"target": ["Driver", "Server.save"]})).unwrap();
    assert!(both.contains("Write(key string)") && both.contains("Println"), "{both}");
    assert_has(&client.call("read", json!({"target": []})).unwrap_err(), "`target` is empty");
}

#[test]
fn a_global_using_counts_in_other_files() {
    let scene = Scene::with_files(&[
        ("Usings.cs", "global using Shop.Carts;\n"),
        ("Cart.cs", "namespace Shop.Carts;\nclass Cart {\n  public void Add() {}\n}\n"),
        ("List.cs", "namespace Shop.Lists;\nclass Cart {\n  public void Add() {}\n}\n"),
        ("Till.cs", "namespace App;\nclass Till {\n  void Run(Cart cart) { cart.Add(); }\n}\n"),
    ]);
    assert_eq!(sure(&scene.navigate("references Cart.cs:Add --only call")), ["Till.cs:3"]);
}

#[test]
fn the_methods_of_an_anonymous_class_are_implementations() {
    let java = "interface Maker { void make(); }\nclass Tools {\n  static Maker ONE = new Maker() {\n    \
        public void make() {}\n  };\n}\nclass MoreTools extends Tools {}\n\
        class Other {\n  void make() {}\n}\n";
    let kotlin = "interface Maker {\n  fun make()\n}\nval one = object : Maker {\n  override fun make() {}\n}\n";
    let typescript = "interface Maker { make(): void }\n\nconst one: Maker = {\n  make() {},\n};\n";
    for (path, text, line) in [("A.java", java, 3), ("a.kt", kotlin, 4), ("a.ts", typescript, 3)] {
        let scene = Scene::with_files(&[(path, text)]);
        let subtypes = scene.navigate("references Maker --only implementation");
        assert_eq!(sure(&subtypes), [format!("{path}:{line}")]);
        let overrides = scene.navigate("references Maker.make --only implementation");
        assert_eq!(sure(&overrides), [format!("{path}:{}", line + 1)]);
    }
}

/// An interface, a struct of the same name that implements it, and one whose method only seems to.
fn notifiers() -> Scene {
    let sender = |package: &str, results: &str| {
        format!(
            "package {package}\n\ntype Notifier struct{{ Name string }}\n\n\
             func (n *Notifier) Notify(to string) {results} {{}}\n"
        )
    };
    Scene::with_files(&[
        ("go.mod", "module example.com/alerts\n"),
        (
            "notify/a.go",
            "package notify\n\ntype Notifier interface {\n\tNotify(to string) error\n}\n",
        ),
        ("notify/chat/a.go", &sender("chat", "(bool, error)")),
        ("notify/mail/a.go", &sender("mail", "error")),
    ])
}

#[test]
fn an_implementation_may_have_its_interfaces_name_but_not_other_results() {
    for name in ["Notifier", "notify.Notifier"] {
        let answer = notifiers().navigate(&format!("references {name} --only implementation"));
        assert_eq!(sure(&answer), ["notify/mail/a.go:3"], "{name}");
    }
}

#[test]
fn the_qualifiers_that_lead_straight_to_a_definition_win() {
    let scene = notifiers();
    assert_eq!(sure(&scene.navigate("read notify.Notifier")), ["notify/a.go:3"]);
    assert_eq!(sure(&scene.navigate("read mail.Notifier.Notify")), ["notify/mail/a.go:5"]);
    let outside = scene.navigate("read Notifier.Name --scope notify/a.go");
    assert_has(&messages(&outside), "it is defined outside, in notify/chat/a.go, notify/mail/a.go");
}

#[test]
fn tests_that_never_name_the_type_are_only_counted_once_doubt_fills_the_list() {
    let scene = Scene::with_files(&[("store.py", "class Store:\n  def load(self): pass\n")]);
    let calls = "def test_it(it):\n".to_owned()
        + &"  it.load('a long argument, to fill the file')\n".repeat(1500);
    (0..24).for_each(|number| scene.write(&format!("tests/test_{number:02}.py"), &calls));
    scene.write("tests/test_z.py", "from store import Store\nStore().load()\n");
    let answer = scene.navigate("references Store.load");
    assert_eq!(sure(&answer), ["store.py:2", "tests/test_z.py:2"]);
    assert_has(&messages(&answer), "files that were too many to parse");
    let scoped = scene.navigate("references Store.load --scope tests/test_23.py");
    assert!(!messages(&scoped).contains("too many to parse"));
}

#[test]
fn an_extension_at_the_very_start_of_a_file_does_not_look_for_its_type_in_itself() {
    let scene = Scene::with_files(&[
        ("a.swift", "extension Till {\n  func open() { close() }\n}\n"),
        ("b.swift", "class Till {\n  func close() {}\n}\n"),
    ]);
    assert_eq!(sure(&scene.navigate("references Till.close")), ["b.swift:2", "a.swift:2"]);
}

#[test]
fn a_static_function_of_c_is_meant_only_where_its_file_is_compiled() {
    let scene = Scene::with_files(&[
        ("fat/msdos.c", "static void setup(void) {}\nvoid mount(void) { setup(); }\n"),
        ("net/card.c", "void start(struct card *it) { it->setup(); }\n"),
        ("net/Kconfig", "menu setup\n"),
        ("check/all.c", "#include \"../fat/msdos.c\"\nvoid check(void) { setup(); }\n"),
    ]);
    for command in ["references fat/msdos.c:setup", "impact fat/msdos.c:setup"] {
        let mut found = paths(&scene.navigate(command));
        found.sort();
        found.dedup();
        assert_eq!(found, ["check/all.c", "fat/msdos.c"], "{command}");
    }
}

#[test]
fn a_name_that_is_everywhere_is_listed_in_part_and_counted_in_full() {
    let scene = Scene::new();
    let padding = format!("/* {} */\n", "x ".repeat(40)).repeat(330);
    for number in 0..1000 {
        scene.write(&format!("src/{number}.c"), format!("{padding}void f{number}() {{ grab(); }}"));
    }
    let answer = scene.navigate("references grab");
    let listed = paths(&answer).len();
    assert!((50..100).contains(&listed) && answer["truncated"] == true, "{listed}");
    assert_has(&messages(&answer), &format!("{} more are not listed", 1000 - listed));
    assert!(paths(&scene.navigate("references grab --max-bytes 200000")).len() > 800);
}

#[test]
fn a_call_of_an_override_is_listed_and_is_sure_if_the_method_is_abstract() {
    let text = "class Base:\n  def wipe(self):\n    BODY\nclass Disk(Base):\n  def wipe(self): pass\nDisk().wipe()\n";
    for (body, call) in [
        ("raise NotImplementedError", "a.py:6 call"),
        ("pass", "a.py:6 ? call of an override"),
        ("if self.busy: raise NotImplementedError", "a.py:6 ? call of an override"),
    ] {
        let scene = Scene::with_files(&[("a.py", &text.replace("BODY", body))]);
        assert_eq!(places(&scene.navigate("references Base.wipe"))[2], call);
    }
}

#[test]
fn lines_that_only_have_a_methods_name_are_cut_short_and_counted() {
    let scene = Scene::with_files(&[
        (
            "a.py",
            &format!(
                "class Disk:\n  def wipe(self): pass\ndef run(it):\n{}",
                "  it.wipe()\n".repeat(20)
            ),
        ),
        ("tests/test_a.py", &format!("def check(it):\n{}", "  it.wipe()\n".repeat(30))),
        ("site.css", ".btn-wipe {}\n"),
    ]);
    let answer = scene.navigate("references Disk.wipe");
    assert_eq!(paths(&answer).len(), 1 + 20 + 10);
    assert_has(&messages(&answer), "20 more are not listed");
    assert_has(&messages(&answer), "1 mention");
    assert_eq!(paths(&scene.navigate("references Disk.wipe --depth 1")).len(), 1 + 20 + 30 + 1);
}

#[test]
fn a_field_is_found_with_only_its_first_letter_changed() {
    let scene = Scene::with_files(&[
        ("a.go", "package a\ntype Feed struct {\n\tSkipTLS13 bool\n}\n"),
        ("b.go", "package a\nvar skipTLS13 bool\n"),
    ]);
    assert_has(&messages(&scene.navigate("references SkipTLS13")), "`skipTLS13`, in b.go");
}

#[test]
fn a_built_in_is_no_method_and_a_string_of_the_name_alone_comes_before_others() {
    let text = "import os\nclass Board:\n  def all(self): pass\nall([])\nsay('all is well')\npatch(it, 'all')\n";
    let answer = Scene::with_files(&[("a.py", text)]).navigate("references Board.all");
    assert_eq!(places(&answer)[1..], ["a.py:6 ? string", "a.py:5 ? string"]);
}

#[test]
fn a_name_that_is_only_exported_leads_to_its_definition() {
    for export in ["exports.serialize = write;", "export { write as serialize };"] {
        let scene = Scene::with_files(&[("a.js", &format!("function write() {{}}\n{export}\n"))]);
        assert_eq!(texts(&scene.navigate("read serialize")), ["function write() {}"]);
    }
}
