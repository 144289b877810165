//! Modules as values: which one an import names, and what it offers under a name.

use super::evaluate::JAVASCRIPT;
use super::file::Wanted;
use super::lookup::picked;
use super::value::Value;
use super::{File, Question, Resolver, Symbol};
use crate::outline::statements::{Expression, Reach, Sight};
use crate::outline::{Kind, Span};
use crate::syntax::modules::Module;
use crate::syntax::name::pieces;

/// The name that an import or an export gives to something.
pub struct OtherName {
    pub name: String,
    /// Whether other files can import it by that name.
    pub is_exported: bool,
}

impl Resolver<'_> {
    /// What the import or the export at `name` renames it to.
    pub fn other_names(&self, file: &File, name: Span) -> Vec<OtherName> {
        let renames = file.statements().bindings.iter().filter(|binding| {
            let is_of_name = matches!(
                file.expression(binding.value),
                Expression::Name(own) | Expression::Member { name: own, .. } if own.start == name.start
            );
            is_of_name && file.cut(&binding.name) != file.cut(&name) && file.is_import(binding)
        });
        // JavaScript alone keeps what it imports to itself.
        let passes_on = !file.is_in(&JAVASCRIPT) && file.statements().sight == Sight::None;
        let other_name = |binding: &crate::outline::statements::Binding| OtherName {
            name: file.cut(&binding.name).into(),
            is_exported: binding.reach == Reach::Exported || passes_on,
        };
        renames.map(other_name).collect()
    }

    /// The definitions that a file exports under another `name` than their own.
    pub fn exported_as(&self, file: &File, name: &str) -> Vec<Symbol> {
        let exports = file.bindings_named(name).filter(|it| it.reach == Reach::Exported);
        Value::either(exports.map(|it| self.evaluate(file, it.value))).symbols()
    }

    pub fn default_export(&self, file: &File) -> Vec<Symbol> {
        self.default_of_file(file).symbols()
    }

    pub(super) fn module(&self, file: &File, written: &[Span]) -> Value {
        let texts = Vec::from_iter(written.iter().map(|piece| file.cut(piece)));
        if file.statements().sight == Sight::Package {
            // The path may go on into a type, as a static import's does.
            let path = Vec::from_iter(texts.iter().flat_map(|text| pieces(text)));
            let (first, rest) = path.split_first().map_or(("", &[][..]), |(a, b)| (a.as_str(), b));
            let step = |so_far, name: &String| self.member(&so_far, name, Wanted::Type, file);
            return rest.iter().fold(Value::Package(first.into()), step);
        }
        if let ([place], ["self" | "super"]) = (written, &texts[..])
            && let Some(inline) = file.around(place.start).find(|it| it.kind() == Kind::Module)
        {
            return if texts == ["self"] {
                Value::named(vec![inline])
            } else {
                outer_module(&inline)
            };
        }
        let written = texts.join("::");
        let found = match self.modules.find(&file.path, &written) {
            Some(Module::Outside) => Value::Outside(written.as_str().into()),
            Some(Module::File(path)) if path.ends_with(".d.ts") => {
                Value::Module(Module::File(path))
            }
            Some(module) => return Value::Module(module),
            None => Value::Unknown,
        };
        if !file.is_in(&JAVASCRIPT) || written.starts_with('.') {
            return found;
        }
        // `declare module "a"` gives a package its types, or adds to them.
        let mut declared = self.definitions_where(&written, |it| it.path.ends_with(".d.ts"));
        declared.retain(|it| it.kind() == Kind::Module && it.parent().is_none());
        Value::either([Value::named(declared), found])
    }

    /// The first name of a Rust path may be another crate of the workspace.
    pub(super) fn other_crate(&self, file: &File, offset: u32, name: &str) -> Option<Value> {
        let is_path = file.text.get(offset as usize + name.len()..)?.starts_with("::");
        let module =
            self.modules.find(&file.path, name).filter(|_| is_path && file.is_in(&["rust"]));
        module.filter(|it| *it != Module::Outside).map(Value::Module)
    }

    /// The file behind Rust's `mod name;`. None for a module that is written out.
    pub(super) fn declared_module(&self, declared: &Symbol) -> Option<Value> {
        let own = Module::File(declared.file.path.clone());
        let is_elsewhere = declared.raw().is_declaration;
        is_elsewhere.then(|| {
            self.modules.child(&own, declared.name()).map_or(Value::Unknown, Value::Module)
        })
    }

    pub(super) fn module_member(&self, module: &Module, name: &str, wanted: Wanted) -> Value {
        let own = match module {
            Module::File(path) => match self.follow(&[path]).pop() {
                Some(file) => self.file_member(&file, name),
                None => return Value::Unknown,
            },
            Module::Folder(folder) => self.in_folder(folder, name, None),
            Module::Outside => Value::Other,
        };
        match own {
            Value::Unknown => {
                self.modules.child(module, name).map_or(Value::Unknown, Value::Module)
            }
            Value::Named(symbols, given) if symbols.len() > 1 => {
                Value::Named(picked(symbols.to_vec(), wanted).into(), given)
            }
            own => own,
        }
    }

    fn file_member(&self, file: &File, name: &str) -> Value {
        self.answer(Question::ModuleMember(file.clone(), name.into()), || {
            let exported = file.bindings_named(name).filter(|it| it.reach == Reach::Exported);
            let values = exported.map(|it| match file.definition_named_at(it.name.start) {
                Some(defined) if defined.is_callable() || defined.is_type() => {
                    Value::named(vec![defined])
                }
                defined => match self.evaluate(file, it.value) {
                    named if !named.symbols().is_empty() => named,
                    value => defined.map_or(value, |it| Value::named(vec![it])),
                },
            });
            // Compilers write `exports.a = void 0` before the real one.
            let exported = Value::either(values).known();
            let of_default = || {
                let default = self.evaluate(file, file.statements().default_export?);
                self.member(&default, name, Wanted::Anything, file).known()
            };
            let own = || self.inside(file, None, name);
            exported.or_else(own).or_else(of_default).unwrap_or(Value::Unknown)
        })
    }

    /// What a file, or a `module` that is written out in it, defines or imports under `name`.
    pub(super) fn inside(&self, file: &File, module: Option<&Symbol>, name: &str) -> Option<Value> {
        let holds = |offset: u32| {
            file.around(offset).find(|it| it.raw().name.start != offset).as_ref() == module
        };
        let mut imports = file.bindings_named(name).filter(|it| {
            matches!(it.reach, Reach::Within(_)) && file.is_import(it) && holds(it.name.start)
        });
        let mut defined = file.definitions_named(name);
        defined.retain(|it| {
            it.is_top_level()
                && it.parent().as_ref() == module
                && file.import_named_at(it.raw().name.start).is_none()
        });
        let last_byte = module
            .map_or(file.text.trim_end().len() as u32, |it| it.raw().whole.end)
            .saturating_sub(2);
        // A module and a function may share a name, as after `mod a; pub use a::a;`.
        let only_modules = defined.iter().all(|it| it.kind() == Kind::Module);
        let defined = Value::named(defined).known();
        let imported =
            (only_modules).then(|| imports.find_map(|it| self.evaluate(file, it.value).known()));
        match (defined, imported.flatten()) {
            (Some(module), Some(imported)) => Some(Value::either([imported, module])),
            (defined, imported) => defined.or(imported),
        }
        .or_else(|| {
            self.in_opened(file, name, Wanted::Anything, |within| within.contains(&last_byte))
        })
    }

    /// A module without a default export stands for itself, as one in CommonJS does.
    pub(super) fn default_of(&self, module: &Value) -> Value {
        let Value::Module(Module::File(path)) = module else { return module.clone() };
        let file = self.follow(&[path]).pop();
        file.and_then(|file| self.default_of_file(&file).known()).unwrap_or_else(|| module.clone())
    }

    fn default_of_file(&self, file: &File) -> Value {
        if let Some(component) = file.definition_named_at(0).filter(Symbol::is_component) {
            return Value::named(vec![component]);
        }
        let stated =
            file.statements().default_export.and_then(|id| self.evaluate(file, id).known());
        stated.unwrap_or_else(|| {
            let mut renamed =
                file.bindings_named("default").filter(|it| it.reach == Reach::Exported);
            match renamed.next() {
                Some(binding) => self.evaluate(file, binding.value),
                None => Value::named(file.definitions_named("default")),
            }
        })
    }
}

/// Rust's `super`, inside a module that is written out.
pub(super) fn outer_module(inline: &Symbol) -> Value {
    match inline.parent() {
        Some(outer) => Value::named(vec![outer]),
        None => Value::Module(Module::File(inline.file.path.clone())),
    }
}
