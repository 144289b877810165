//! Picks the names by which other files use a file.
//!
//! A member of a class is left out where its users name the class too, because members share
//! their names with everything: `close`, `size`, `toString`.

use std::collections::HashSet;

use proagent_sdk::{Definition, Kind, Outline};

use crate::language::Language;
use crate::paths;

pub struct Name {
    pub text: String,
    /// The file that defines it.
    pub path: String,
    pub language: Language,
    /// The name of what holds it, if anything does.
    pub qualifier: Option<String>,
    pub is_type: bool,
    pub is_callable: bool,
    /// Whether it is reached through a value, as in `cart.total()`.
    pub is_member: bool,
    /// Whether it is a C# type whose parts stand in several files.
    pub is_partial: bool,
}

impl Name {
    /// Whether its language says which files can see it.
    pub fn has_package(&self) -> bool {
        matches!(self.language, Language::Go | Language::Jvm | Language::Php)
            || self.language.imports_all_it_uses()
    }

    /// Whether it is one plain word, which any local variable may be called.
    pub fn is_plain(&self) -> bool {
        !self.is_type && !is_compound(&self.text)
    }

    /// Whether nothing would tell its uses from those of other things.
    pub fn is_too_plain(&self) -> bool {
        self.is_plain() && !self.has_package() && (self.is_member || !self.is_callable)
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

    /// Where its users can be.
    pub fn scopes(&self) -> Vec<String> {
        let is_unexported =
            self.language == Language::Go && !self.text.starts_with(char::is_uppercase);
        Vec::from_iter(is_unexported.then(|| paths::display(paths::parent(&self.path)).into()))
    }
}

/// The distinct names that a file offers to others, in its order.
pub fn offered(outline: &Outline) -> Vec<Name> {
    let Some(language) = Language::of(&outline.path) else { return Vec::new() };
    let (mut around, mut seen, mut names) = (Vec::<&Definition>::new(), HashSet::new(), Vec::new());
    for definition in &outline.definitions {
        around.truncate(definition.depth as usize);
        let is_hidden = around.iter().chain([&definition]).any(|it| is_private(it, language));
        if !is_hidden && !definition.is_declaration {
            let name = name_of(definition, &around, language);
            names.extend(name.filter(|name| seen.insert(name.text.clone())));
        }
        around.push(definition);
    }
    names
}

/// The name to look for on account of a definition, if any. `around` holds it, outermost first.
fn name_of(definition: &Definition, around: &[&Definition], language: Language) -> Option<Name> {
    let holder = around.last().filter(|it| it.kind != Kind::Module);
    let qualified =
        around.iter().chain([&definition]).flat_map(|it| it.qualified_name.split(['.', ':', '\\']));
    let mut names = qualified.rev().filter(|name| !name.is_empty());
    let mut name = Name {
        text: names.next()?.into(),
        path: definition.path.clone(),
        language,
        qualifier: names.next().map(String::from),
        is_type: is_type(definition.kind),
        is_callable: matches!(definition.kind, Kind::Function | Kind::Method),
        is_member: holder.is_some() || definition.kind == Kind::Method,
        is_partial: has_word(definition, "partial"),
    };
    let is_offered = match (language, definition.kind) {
        (_, Kind::Test | Kind::Section | Kind::Extension) => false,
        (Language::Ruby, Kind::Module) => {
            // Any other module is only a namespace, which many files open.
            name.is_type = true;
            is_named_after(&definition.path, &name.text)
        }
        (_, Kind::Module) => false,
        // A method that stands apart from its class is used by those who use the class.
        (Language::C, Kind::Method) if holder.is_none() => {
            (name.text, name.is_type) = (name.qualifier.take()?, true);
            (name.is_callable, name.is_member) = (false, false);
            true
        }
        // Types and macros do not leave a file that nothing includes.
        (Language::C, kind) => {
            holder.is_none()
                && matches!(kind, Kind::Function | Kind::Variable | Kind::Constant)
                && name.text != "main"
        }
        // A method can stand in any file of its package.
        (Language::Go, _) => holder.is_none() && !matches!(name.text.as_str(), "init" | "main"),
        // The class around an extension method is never named.
        (Language::CSharp, Kind::Method) => has_word(definition, "this"),
        // A protocol dictates the names in an extension that adopts it.
        (Language::Swift, _) if holder.is_some() => {
            around.len() == 1 && around[0].kind == Kind::Extension && !adopts_protocol(around[0])
        }
        // A module's methods are mixed in, and then called without it.
        (Language::Ruby, Kind::Function | Kind::Method) => {
            name.is_member = !around.is_empty();
            holder.is_none() && is_compound(&name.text) && !definition.signature.contains("self.")
        }
        (Language::Ruby, Kind::Class) => true,
        (Language::Shell, kind) => kind == Kind::Function && name.text != "main",
        _ => holder.is_none(),
    };
    is_offered.then_some(name)
}

fn is_private(definition: &Definition, language: Language) -> bool {
    match language {
        Language::C => has_word(definition, "static"),
        Language::CSharp | Language::Jvm | Language::Swift => {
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
    paths::stem(path).replace('_', "").eq_ignore_ascii_case(name)
}
