//! Picks the names by which other files use a file.
//!
//! A member of a class is left out where its users name the class too, because members share
//! their names with everything: `close`, `size`, `toString`.

use rustc_hash::FxHashSet;

use crate::outline::Kind;
use crate::paths::subject;
use crate::syntax::modules::Ecosystem;
use crate::syntax::{Definition, ParsedFile};

/// A name that one file offers to others.
pub struct Offered {
    pub text: String,
    /// The file that defines it.
    pub path: String,
    pub ecosystem: Ecosystem,
    /// The name of what holds it, if anything does.
    pub qualifier: Option<String>,
    pub is_type: bool,
    pub is_callable: bool,
    /// Whether it is reached through a value, as in `cart.total()`.
    pub is_member: bool,
    /// Whether it is added to a type from outside that type's definition.
    pub is_extension: bool,
    /// Whether it is a C# type whose parts stand in several files.
    pub is_partial: bool,
}

impl Offered {
    /// Whether it is one plain word, which any local variable may be called.
    pub fn is_plain(&self) -> bool {
        !self.is_type && !is_compound(&self.text)
    }

    /// Whether a namesake could be meant in its place. A property is often called after its type.
    pub fn is_same_sort(&self, other: &Definition) -> bool {
        match other.kind {
            _ if other.is_declaration => false,
            Kind::Extension => false,
            Kind::Module => self.is_type,
            Kind::Field => self.is_member && !self.is_type,
            kind => is_type(kind) == self.is_type,
        }
    }
}

/// The distinct names that a file offers to others, in its order.
pub fn offered(file: &ParsedFile) -> Vec<Offered> {
    let Some(ecosystem) = Ecosystem::of(&file.path) else { return Vec::new() };
    let definitions = Vec::from_iter(file.definitions(&file.lines()));
    let (mut around, mut seen, mut names) =
        (Vec::<&Definition>::new(), FxHashSet::default(), Vec::new());
    for definition in &definitions {
        around.truncate(definition.depth as usize);
        let is_hidden = around.iter().chain([&definition]).any(|it| is_private(it, ecosystem));
        if !is_hidden && !definition.is_declaration {
            let name = name_of(&file.path, definition, &around, ecosystem);
            names.extend(name.filter(|name| seen.insert(name.text.clone())));
        }
        around.push(definition);
    }
    names
}

/// The name to look for on account of a definition, if any. `around` holds it, outermost first.
fn name_of(
    path: &str,
    definition: &Definition,
    around: &[&Definition],
    ecosystem: Ecosystem,
) -> Option<Offered> {
    let holder = around.last().filter(|it| it.kind != Kind::Module);
    let qualified =
        around.iter().chain([&definition]).flat_map(|it| it.qualified_name.split(['.', ':', '\\']));
    let mut names = qualified.rev().filter(|name| !name.is_empty());
    let mut name = Offered {
        text: names.next()?.into(),
        path: path.into(),
        ecosystem,
        qualifier: names.next().map(String::from),
        is_type: is_type(definition.kind),
        is_callable: matches!(definition.kind, Kind::Function | Kind::Method),
        is_member: holder.is_some() || definition.kind == Kind::Method,
        is_extension: matches!(ecosystem, Ecosystem::CSharp | Ecosystem::Swift) && holder.is_some()
            || ecosystem == Ecosystem::Jvm && (holder.is_none() && definition.is_member),
        is_partial: has_word(definition, "partial"),
    };
    let is_offered = match (ecosystem, definition.kind) {
        (_, Kind::Test | Kind::Section | Kind::Extension) => false,
        (Ecosystem::Ruby, Kind::Module) => {
            // Any other module is only a namespace, which many files open.
            name.is_type = true;
            is_named_after(path, &name.text)
        }
        (_, Kind::Module) => false,
        // A method that stands apart from its class is used by those who use the class.
        (Ecosystem::C, Kind::Method) if holder.is_none() => {
            (name.text, name.is_type) = (name.qualifier.take()?, true);
            (name.is_callable, name.is_member) = (false, false);
            true
        }
        // Types and macros do not leave a file that nothing includes.
        (Ecosystem::C, kind) => {
            holder.is_none()
                && matches!(kind, Kind::Function | Kind::Variable | Kind::Constant)
                && name.text != "main"
        }
        // A method can stand in any file of its package.
        (Ecosystem::Go, _) => holder.is_none() && !matches!(name.text.as_str(), "init" | "main"),
        // The class around an extension method is never named.
        (Ecosystem::CSharp, Kind::Method) => has_word(definition, "this"),
        // A protocol dictates the names in an extension that adopts it.
        (Ecosystem::Swift, _) if holder.is_some() => {
            around.len() == 1 && around[0].kind == Kind::Extension && !adopts_protocol(around[0])
        }
        // A module's methods are mixed in, and then called without it.
        (Ecosystem::Ruby, Kind::Function | Kind::Method) => {
            name.is_member = !around.is_empty();
            holder.is_none() && is_compound(&name.text) && !definition.signature.contains("self.")
        }
        (Ecosystem::Ruby, Kind::Class) => true,
        (Ecosystem::Shell, kind) => kind == Kind::Function && name.text != "main",
        _ => holder.is_none(),
    };
    is_offered.then_some(name)
}

fn is_private(definition: &Definition, ecosystem: Ecosystem) -> bool {
    match ecosystem {
        Ecosystem::C => has_word(definition, "static"),
        Ecosystem::CSharp | Ecosystem::Jvm | Ecosystem::Swift => {
            // What follows the name may be private by itself, as a constructor can be.
            let head = definition.signature.split(&definition.name).next().unwrap_or_default();
            head.split_whitespace()
                .any(|word| matches!(word, "private" | "fileprivate" | "override"))
        }
        _ => false,
    }
}

fn adopts_protocol(extension: &Definition) -> bool {
    extension.signature.split(" where ").next().is_some_and(|head| head.contains(':'))
}

fn is_type(kind: Kind) -> bool {
    matches!(kind, Kind::Class | Kind::Interface | Kind::Struct | Kind::Enum | Kind::Type)
}

fn has_word(definition: &Definition, word: &str) -> bool {
    definition.signature.split([' ', '\t', '\n', '(']).any(|it| it == word)
}

/// Whether a name has several words, as `add_reply` and `addReply` do.
fn is_compound(name: &str) -> bool {
    let name = name.trim_matches('_');
    name.contains(['_', '-']) || name.chars().skip(1).any(char::is_uppercase)
}

/// Whether a file is called as `tax_rules.rb` is after `TaxRules`.
fn is_named_after(path: &str, name: &str) -> bool {
    subject(path).replace('_', "").eq_ignore_ascii_case(name)
}
