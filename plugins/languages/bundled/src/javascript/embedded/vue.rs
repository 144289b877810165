//! The members that a Vue component declares in its options, or with `defineProps`.

use proagent_language::{
    Binding, Definition, Kind, Names, Node, NodeExt, Parsed, Place, Reach, Span, UNKNOWN,
};

use crate::common::{split_last, unquoted};
use crate::javascript::definitions::bare_name;

/// The nodes that can be an entry of an object.
const ENTRIES: [&str; 3] = ["pair", "method_definition", "shorthand_property_identifier"];

/// Adds the definition that a node is to Vue. Returns `None` if it is only what it is to JavaScript.
pub fn define(place: Place, parsed: &mut Parsed) -> Option<()> {
    let node = place.node;
    if let Some(name) = prop(place) {
        parsed.define(Kind::Field, name, place, None);
        return Some(());
    }
    if !matches!(place.kind, "pair" | "method_definition") {
        return None;
    }
    let name = key(place)?;
    let value = node.field("value");
    let body = value.map_or(node.field("body"), |it| it.field("body").or(Some(it)));
    // Watchers have the names of what they watch. In a section, they are no members themselves.
    if place.text(name) == "watch" && is_options(place.parent()?) {
        parsed.define(Kind::Section, name, place, body);
        return Some(());
    }
    match option_of(place.parent()?)? {
        "watch" => {
            let (owner, name) = split_last(name, '.', place.file);
            parsed.define(Kind::Method, name, place, body).owner = owner;
        }
        // Also what is no plain function: `{ get() {} }` or `debounce(function () {})`.
        "computed" | "methods" if value?.kind() != "identifier" => {
            parsed.define(Kind::Method, name, place, body);
        }
        _ => return None,
    }
    Some(())
}

/// States that the keys of what `data()` returns are members, and that a prop is more than a key.
pub fn state(place: Place, names: &Names) -> Option<()> {
    if let Some(name) = prop(place) {
        names.define(name, names.typed(place.node.field("type")));
    } else if ENTRIES.contains(&place.kind) && is_data(place.parent()?) {
        names.bind_member(key(place)?, names.value(place.node.field("value")));
    }
    Some(())
}

/// Lets the template use the component's members by their bare names.
pub fn show_members(template: Span, parsed: &mut Parsed) {
    let Some(statements) = &mut parsed.statements else { return };
    let reach = Reach::Within(template);
    let data = statements.bindings.iter().filter(|it| it.reach == Reach::Member);
    let mut shown: Vec<_> = data.map(|it| Binding { reach, ..it.clone() }).collect();
    // The walk finds a definition before those inside it.
    let mut outermost: Option<&Definition> = None;
    for it in &parsed.definitions {
        let is_member = match outermost.filter(|outer| outer.whole.contains(it.whole)) {
            // As in `const props = defineProps(…)`.
            Some(outer) => outer.kind == Kind::Constant && it.kind == Kind::Field,
            None => matches!(outermost.insert(it).kind, Kind::Method | Kind::Field),
        };
        if is_member {
            shown.push(Binding { name: it.name, reach, value: UNKNOWN });
        }
    }
    statements.bindings.extend(shown);
}

/// The name of the prop that a node declares, in a list, an object or a type.
fn prop(place: Place) -> Option<Span> {
    let name = match (place.kind, place.parent()?.kind) {
        ("string", "array") => unquoted(place.node, place.file),
        ("pair", "object") | ("property_signature", "object_type") => key(place)?,
        _ => return None,
    };
    let all = place.parent()?;
    let call = all.parent_of_kind(&["arguments", "type_arguments"]).and_then(Place::parent);
    let function = call.and_then(|call| call.node.field("function"));
    let is_declared = function.is_some_and(|it| place.text(it) == "defineProps");
    (is_declared || option_of(all) == Some("props")).then_some(name)
}

/// The option whose value a node is, such as `methods`.
fn option_of(value: Place<'_>) -> Option<&str> {
    let option = value.parent_of_kind(&["pair"])?;
    is_options(option.parent()?).then_some(value.text(key(option)?))
}

/// Whether an object is the one that the option `data` returns.
fn is_data(object: Place) -> bool {
    let is_returned = object.parent_of_kind(&["return_statement", "parenthesized_expression"]);
    let functions = ["method_definition", "arrow_function", "function_expression"];
    let function = is_returned.and_then(|it| it.enclosing(&functions));
    function.map(|it| it.with_wrappers(&["pair"])).is_some_and(|option| {
        key(option).is_some_and(|name| option.text(name) == "data")
            && option.parent().is_some_and(is_options)
    })
}

/// Whether an object is the one in `export default { … }` or in `defineComponent({ … })`.
fn is_options(object: Place) -> bool {
    let Some(holder) = object.parent() else { return false };
    let Some(call) = holder.parent().filter(|_| holder.kind == "arguments") else {
        return holder.kind == "export_statement";
    };
    let is_definer = |function: Node| object.text(function) == "defineComponent";
    call.parent_of_kind(&["export_statement"]).is_some()
        || call.node.field("function").is_some_and(is_definer)
}

fn key(entry: Place) -> Option<Span> {
    let node = entry.node;
    let own = (entry.kind == "shorthand_property_identifier").then_some(node);
    Some(bare_name(own.or_else(|| node.field("key")).or_else(|| node.field("name"))?, entry.file))
}
