//! A test of its type narrows a receiver. The lines that end in `yes` must be sure references.

use crate::receivers::{STORES, assert_sure};

#[test]
fn a_variable_is_narrowed_wherever_its_test_is_known_to_have_held() {
    let text = format!(
        "{STORES}function run(it: Other, more: unknown) {{
  const result = it instanceof Store
    ? it.load() // yes
    : it.load();
  if (it instanceof Store && it.load()) {{}} // yes
  if (!(it instanceof Store) || it.load()) {{}} // yes
  if (it instanceof Store || it.load()) it.load();
  if (!(it instanceof Store)) it.load();
  else it.load(); // yes
  it.load();
  if (it instanceof Store) [new Other()].map((it) => it.load());
  while (it instanceof Store) {{
    it = it.load(); // yes
    it.load();
  }}
  if (result) {{}} else if (!(it instanceof Store)) return;
  it.load();
  if (!(more instanceof Store)) {{
    throw more.load();
  }}
  more.load(); // yes
}}"
    );
    assert_sure("a.ts", &text, "Store.load");
}

#[test]
fn a_path_of_members_is_narrowed_until_it_is_assigned() {
    let text = format!(
        "{STORES}class Shop {{
  held: Other;
  spare: Other;
  open() {{
    if (this instanceof Store) this.load(); // yes
    if (this.held instanceof Store) {{
      this.held.load(); // yes
      this.spare.load();
      this.held = new Other();
      this.held.load();
    }}
  }}
}}"
    );
    assert_sure("a.ts", &text, "Store.load");

    let text = "class Store:
    def load(self): pass
class Other:
    def load(self): pass
def is_store(it) -> TypeGuard[Store]: pass
def run(shop, it: Other):
    if isinstance(shop.held, Store):
        shop.held.load()  # yes
    elif is_store(it):
        it.load()  # yes
    else:
        it.load()
    assert isinstance(shop.held, Store)
    shop.held.load()  # yes";
    assert_sure("a.py", text, "Store.load");
}

#[test]
fn a_guard_of_any_name_narrows_only_the_argument_that_it_is_about() {
    let text = format!(
        "{STORES}function $fits(it: unknown, strictly?: boolean): it is Store {{}}
function suits(key: unknown, it: unknown): it is Store {{}}
function isOther(it: unknown): it is Other {{}}
function isFine(it: unknown): Store {{}}
function run(any: unknown, either: Store | Other, other: Other) {{
  if ($fits(any, true)) any.load(); // yes
  if (isOther(either)) either.load();
  else either.load(); // yes
  if (either instanceof Store) {{}} else either.load();
  if (suits(other, any)) other.load();
  if (isFine(other)) other.load();
}}"
    );
    assert_sure("a.ts", &text, "Store.load");
}

#[test]
fn a_function_that_is_passed_in_a_condition_keeps_its_meaning() {
    let text = "function run(bus) {
  const handle = () => {};
  if (bus.on(handle)) { // yes
    handle(); // yes
  }
}";
    assert_sure("a.js", text, "a.js:handle");
}
