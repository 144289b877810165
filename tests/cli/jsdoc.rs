//! Types in JSDoc comments. The lines that end in `yes` must be sure references.

use crate::receivers::{STORES, assert_first_call_is_sure, assert_sure};

#[test]
fn a_comment_gives_the_type_of_a_parameter_a_result_a_variable_or_a_cast() {
    let text = format!(
        "{STORES}/**
 * @typedef {{object}} Options
 * @property {{Store}} store
 * @property {{Other}} other
 */
/**
 * @param {{Other}} other The first, which is no @param.
 * @param {{?Store}} [store]
 * @param {{Options}} options
 * @param {{Array.<Store | null>}} all
 * @returns {{Promise<Store[]>}}
 */
export async function run(other, store = null, {{ store: inner }}, all) {{
  other.load();
  store.load(); // yes
  inner.load(); // yes
  all.forEach((it) => it.load()); // yes
  (await run())[0].load(); // yes
  /** @type {{Store}} */ (other).load(); // yes
  /** @type {{Store}} */
  let later;
  later.load(); // yes
  all.map((other, store) => store.load());
}}
/** @template {{Other}} T */
class Box {{
  /** @param {{T}} held */
  constructor(held) {{
    /** @type {{T}} */
    this.held = held;
    held.load();
  }}
}}
/** @extends {{Box<Store>}} */
class Shop extends Box {{
  open() {{ this.held.load(); }} // yes
}}"
    );
    assert_sure("a.js", &text, "Store.load");
    assert_sure("a.js", &text.replace('\n', "\r\n"), "Store.load");
}

#[test]
fn a_comment_imports_a_type() {
    let store = "export default class Store { load() {} }\nexport { Store };\n\
        /** @typedef {Store} Alias */\n";
    for (above, written) in [
        ("", "import('./store.js').default"),
        ("", "import('./store.js').Store"),
        ("", "import('./store.js').Alias"),
        ("/** @typedef {import('./store.js').Store} Kept */", "Kept"),
        ("/** @import Kept from './store.js' */", "Kept"),
        ("/** @import { Alias, Store as Kept } from './store.js' */", "Kept"),
    ] {
        let user =
            format!("{above}\n/** @param {{{written}}} it */\nconst run = (it) => it.load();");
        assert_first_call_is_sure(&[("store.js", store), ("a.js", &user)], "Store.load");
    }
}
