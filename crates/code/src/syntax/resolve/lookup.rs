//! Finds what a bare name means where it stands: in the blocks and the types around it, then among what
//! its file imports, and last among what the file sees without importing.

use super::evaluate::{JAVASCRIPT, generic_instance};
use super::file::Wanted;
use super::value::{RECEIVER, Value};
use super::{File, MAX_CANDIDATES, Question, Resolver, Symbol};
use crate::outline::statements::{Binding, Expression, Id, Mark, Reach, Sight};
use crate::outline::{Kind, RawDefinition, Span};
use crate::paths::{file_name, has_extension, parent};
use crate::search::Holder;
use crate::search::words::folded;

impl Resolver<'_> {
    /// The value of a `name` expression. One that is not found is taken for a library's, or a built-in.
    pub(super) fn name_or_outside(&self, file: &File, name: &Span) -> Value {
        let (text, wanted) = (file.cut(name), file.wanted_at(name.start));
        let found = self.find(file, name.start, text, wanted);
        let found = found.or_else(|| self.find(file, name.start, text, Wanted::Anything));
        found.unwrap_or_else(|| match file.statements().sight {
            // Elixir's `use` may bring in any function.
            Sight::Package if file.is_in(&["elixir"]) && wanted == Wanted::Callable => {
                Value::Unknown
            }
            Sight::Package => Value::Package(text.into()),
            // Any script may have put anything there, and a declaration may say what.
            _ if matches!(text, "globalThis" | "window") => {
                let declared = self.declared_globally(file, "Window", Wanted::Type);
                let parts = declared.map(|it| it.symbols()).unwrap_or_default();
                Value::either(parts.into_iter().map(|it| Value::Instance(it, [].into())))
            }
            // A declaration may only add to what is built in, as one of `Array` does.
            _ if let Some(declared) = self.declared_globally(file, text, wanted) => {
                Value::either([declared, Value::Outside(text.into())])
            }
            // Scripts that import nothing may share their globals.
            _ if file.parsed.imports.is_empty()
                && self.holders_of(text).iter().any(|it| it.seems_to_define) =>
            {
                Value::Unknown
            }
            _ => Value::Outside(text.into()),
        })
    }

    /// What TypeScript's `declare global`, or a file of declarations that is no module, calls `name`.
    fn declared_globally(&self, file: &File, name: &str, wanted: Wanted) -> Option<Value> {
        if !file.is_in(&JAVASCRIPT) {
            return None;
        }
        let with_keyword = self.holders_of("global");
        let may_declare = |it: &Holder| {
            it.seems_to_define
                && (it.path.ends_with(".d.ts")
                    || has_extension(&it.path, &["ts", "tsx"]) && it.is_among(&with_keyword))
        };
        let mut found = self.definitions_where(name, may_declare);
        found.retain(|it| it.has_mark(Mark::Global));
        Value::named(picked(found, wanted)).known()
    }

    /// Whether a name stands alone, and nothing in sight has it.
    pub fn is_built_in(&self, file: &File, name: &Span) -> bool {
        file.parsed.statements.is_some()
            && file.access_at(name.start).is_none()
            && self.written_member(file, name).is_none()
            && matches!(self.name_or_outside(file, name), Value::Outside(_) | Value::Package(_))
    }

    pub(super) fn look_up(&self, file: &File, offset: u32, name: &str, wanted: Wanted) -> Value {
        self.find(file, offset, name, wanted).unwrap_or(Value::Unknown)
    }

    /// None if nothing in sight has that name.
    fn find(&self, file: &File, offset: u32, name: &str, wanted: Wanted) -> Option<Value> {
        self.nested(|| self.find_outwards(file, offset, name, wanted))
            .unwrap_or(Some(Value::Unknown))
    }

    fn find_outwards(&self, file: &File, offset: u32, name: &str, wanted: Wanted) -> Option<Value> {
        let has_implicit_receiver = file.statements().has_implicit_receiver;
        let mut binding = visible_binding(file, offset, name, wanted);
        // In such languages a variable and a method may share a name.
        let is_method_first =
            wanted == Wanted::Callable && (has_implicit_receiver || file.is_in(&["elixir"]));
        let variable = binding.take_if(|(it, _)| is_method_first && !file.is_import(it));

        let own = file.definitions_named(name);
        let in_level = |level: Option<&Symbol>| {
            let is_there = |it: &&Symbol| {
                it.holder().as_ref() == level
                    && it.raw().owner.is_none()
                    && it.kind().defines_name()
            };
            Value::named(picked(own.iter().filter(is_there).cloned().collect(), wanted)).known()
        };
        let mut is_in_inner_scope = false;
        for level in file.around(offset) {
            if let Some((binding, _)) = binding.filter(|it| it.1.start >= level.raw().whole.start) {
                return Some(self.bound(file, binding));
            }
            let is_type = level.is_type() || level.kind() == Kind::Extension;
            let found = if has_implicit_receiver && (is_type || level.raw().owner.is_some()) {
                self.implicit_member(&level, name, wanted, offset)
            } else if level.is_callable()
                || level.kind() == Kind::Module
                || level.kind().is_titled()
            {
                in_level(Some(&level))
            } else {
                // In a type's own body, as in Python, its members need no receiver.
                in_level(Some(&level)).filter(|_| !is_in_inner_scope && file.is_in(&["python"]))
            };
            if found.is_some() {
                return found;
            }
            // A method's decorators and defaults belong to the body of its class.
            is_in_inner_scope |=
                is_type || level.is_callable() && offset >= level.raw().signature.end;
        }
        let import = binding.filter(|(binding, _)| file.is_import(binding));
        let bound = |(binding, _): (&Binding, _)| self.bound(file, binding);
        import
            .map(bound)
            .or_else(|| in_level(None))
            .or_else(|| binding.or(variable).map(bound))
            .or_else(|| self.in_other_files(file, offset, name, wanted))
    }

    /// The value of a name that a binding gives.
    pub(super) fn bound(&self, file: &File, binding: &Binding) -> Value {
        if file.is_import(binding)
            || matches!(file.expression(binding.value), Expression::Guarded { .. })
        {
            return self.evaluate(file, binding.value);
        }
        match file.definition_named_at(binding.name.start) {
            Some(definition) if definition.is_callable() || definition.detail().is_some() => {
                Value::named(vec![definition])
            }
            _ => Value::Local(self.evaluate(file, binding.value).into()),
        }
    }

    /// A member of the type that `level` is, extends or belongs to.
    fn implicit_member(
        &self,
        level: &Symbol,
        name: &str,
        wanted: Wanted,
        offset: u32,
    ) -> Option<Value> {
        let own_type = match level.kind() {
            Kind::Extension => self.extended_type(level)?,
            _ if level.is_type() => level.clone(),
            _ => self.owner(level)?,
        };
        // Inside a class its name is not its constructor, and its bases cannot be among its members.
        if own_type.name() == name
            || level.is_type() && level.raw().signature.contains(&offset) && wanted == Wanted::Type
        {
            return None;
        }
        let instance = generic_instance(&own_type);
        let receiver = Value::Parameter(RECEIVER.into(), instance.clone().into());
        self.declared_member(&instance, &receiver, name, wanted).ok()
    }

    fn in_other_files(
        &self,
        file: &File,
        offset: u32,
        name: &str,
        wanted: Wanted,
    ) -> Option<Value> {
        let opened = || self.in_opened(file, name, wanted, |within| within.contains(&offset));
        let found = match file.statements().sight {
            Sight::None => opened().or_else(|| self.other_crate(file, offset, name)),
            Sight::Folder => {
                self.in_folder(file.folder(), name, Some(file)).known().or_else(opened)
            }
            Sight::Package => {
                let own = file.package_at(offset);
                let outer = own.rmatch_indices('.').map(|(end, _)| &own[..end]).chain([""]);
                let mut outer = outer.filter(|it| match file.is_in(&["elixir"]) {
                    true => it.is_empty(),
                    false => !file.is_in(&["java", "kotlin"]),
                });
                let in_package = |package| self.in_package(package, name).known();
                in_package(&own)
                    .or_else(opened)
                    .or_else(|| outer.find_map(in_package))
                    .or_else(|| self.in_global_usings(file, name, wanted))
            }
            Sight::Project => opened().or_else(|| self.in_project(file, name)),
        };
        found.filter(|found| {
            wanted != Wanted::Type
                || found.symbols().iter().all(may_hold_type)
                || found.symbols().iter().any(Symbol::is_type)
        })
    }

    /// Looks in the namespaces that C#'s `global using` opens for other files too.
    fn in_global_usings(&self, file: &File, name: &str, wanted: Wanted) -> Option<Value> {
        if !file.is_in(&["csharp"]) {
            return None;
        }
        let holders = self.holders_of("global");
        let paths = holders.iter().map(|it| it.path.as_str()).filter(|it| it.ends_with(".cs"));
        let mut files = self.follow(&Vec::from_iter(paths.take(MAX_CANDIDATES)));
        files.retain(|it| {
            it.parsed.imports.iter().any(|import| it.cut(&import.statement).starts_with("global "))
        });
        files.iter().find_map(|it| self.in_opened(it, name, wanted, |_| true))
    }

    /// Looks in the wildcard imports whose places `count`.
    pub(super) fn in_opened(
        &self,
        file: &File,
        name: &str,
        wanted: Wanted,
        counts: impl Fn(&Span) -> bool,
    ) -> Option<Value> {
        let mut opened = file.statements().opened.iter().filter(|it| counts(&it.within));
        // A library may have any name, so only what leads into the project counts.
        opened.find_map(|it| {
            let found = self.member(&self.evaluate(file, it.of), name, wanted, file);
            (!found.symbols().is_empty() || matches!(found, Value::Module(_))).then_some(found)
        })
    }

    /// A top-level definition in one of a folder's files. Only a file that is `in_it` sees its tests.
    pub(super) fn in_folder(&self, folder: &str, name: &str, in_it: Option<&File>) -> Value {
        let mut found = self.definitions_where(name, |it| parent(&it.path) == folder);
        let package = |file: &File| file.package_at(0);
        found.retain(|it| {
            it.is_top_level()
                && it.file.statements().sight == Sight::Folder
                && in_it.map_or(!package(&it.file).ends_with("_test"), |from| {
                    package(from) == package(&it.file)
                })
        });
        Value::named(found)
    }

    /// What Terraform means by `var.name` or `aws_vpc.name`: a block in the same folder, of the kind that the
    /// word before the dot gives. None if there is none, or the file is in another language.
    pub(super) fn block_of_kind(&self, file: &File, kind: Id, name: &str) -> Option<Value> {
        let (Expression::Name(kind) | Expression::Member { name: kind, .. }) =
            file.expression(kind)
        else {
            return None;
        };
        if !file.is_in(&["hcl"]) {
            return None;
        }
        let is_data = file.text[..kind.start as usize].ends_with("data.");
        let mut found = self.definitions_where(name, |it| parent(&it.path) == file.folder());
        found.retain(|it| {
            let RawDefinition { owner, signature, .. } = it.raw();
            it.file.is_in(&["hcl"])
                && owner.as_ref().is_some_and(|owner| it.file.cut(owner) == file.cut(kind))
                && it.file.cut(signature).starts_with("data ") == is_data
        });
        Value::named(found).known()
    }

    /// A top-level definition in the package with this dotted name.
    pub(super) fn in_package(&self, package: &str, name: &str) -> Value {
        self.answer(Question::InPackage(package.into(), name.into()), || {
            let last = package.rsplit('.').next().unwrap_or_default();
            let whole_name =
                if package.is_empty() { name.into() } else { format!("{package}.{name}") };
            let is_named_for_it = |it: &Holder| {
                let stem = file_name(&it.path).split('.').next().unwrap_or_default();
                stem == name || it.path.ends_with(".ex") && folded(stem) == folded(name)
            };
            let is_in_its_folder = |it: &Holder| file_name(parent(&it.path)) == last;
            let in_files = |may_define: &dyn Fn(&Holder) -> bool| {
                let mut found = self.definitions_where(name, may_define);
                found.retain(|it| {
                    let own = || it.file.package_at(it.raw().name.start);
                    it.file.statements().sight == Sight::Package
                        && match it.kind() {
                            // Elsewhere a module is only a part of a package, which many files share.
                            Kind::Module => it.file.is_in(&["elixir"]) && own() == whole_name,
                            _ => it.is_top_level() && own() == package,
                        }
                });
                Value::named(found).known()
            };
            // Where a package's files usually are comes first, since that is the fewest to parse.
            in_files(&|it| is_named_for_it(it) && is_in_its_folder(it))
                .or_else(|| in_files(&|it| it.seems_to_define || is_named_for_it(it)))
                .unwrap_or(Value::Unknown)
        })
    }

    /// The project's one top-level definition, with its declarations. Of several, only a build could tell.
    fn in_project(&self, file: &File, name: &str) -> Option<Value> {
        const C: [&str; 3] = ["c", "cpp", "objc"];
        let mut found = self.definitions_where(name, |it| it.seems_to_define);
        found.retain(|it| {
            it.is_top_level()
                && (it.file.language == file.language || it.file.is_in(&C) && file.is_in(&C))
        });
        let mut defined =
            found.iter().filter(|it| !it.raw().is_declaration && it.kind() != Kind::Module);
        let first = defined.next();
        if defined.any(|other| first.is_some_and(|first| first.file != other.file)) {
            return Some(Value::Unknown);
        }
        Value::named(found).known()
    }

    /// What the fixture of this name gives: the nearest, in the file or in a folder above it.
    pub(super) fn injected(&self, file: &File, name: &Span) -> Value {
        let text = file.cut(name);
        let is_above = |it: &Holder| {
            let folder = parent(&it.path);
            it.seems_to_define
                && (folder.is_empty() || file.path.starts_with(&format!("{folder}/")))
                && file_name(&it.path).starts_with("conftest.")
        };
        let around = Vec::from_iter(file.around(name.start));
        let mut fixtures = file.definitions_named(text);
        fixtures.extend(self.definitions_where(text, is_above));
        fixtures.retain(|it| {
            it.is_callable()
                && !around.contains(it)
                && it.parent().is_none_or(|class| around.contains(&class))
        });
        let nearest = fixtures
            .into_iter()
            .max_by_key(|it| (it.file == *file, it.file.folder().len(), it.parent().is_some()));
        let given = self.call(&Value::named(Vec::from_iter(nearest)), file, &[]);
        given.map(super::library::yielded)
    }
}

/// The binding of `name` that starts last among those that reach `offset`, with its reach.
fn visible_binding<'a>(
    file: &'a File,
    offset: u32,
    name: &str,
    wanted: Wanted,
) -> Option<(&'a Binding, &'a Span)> {
    let reaching = file.bindings_named(name).filter_map(|binding| match &binding.reach {
        Reach::Within(span) if span.contains(&offset) => Some((binding, span)),
        _ => None,
    });
    let may_be_type = |binding: &Binding| {
        file.is_import(binding)
            || matches!(file.expression(binding.value), Expression::TypeParameter { .. })
    };
    reaching.filter(|it| wanted != Wanted::Type || may_be_type(it.0)).max_by_key(|it| it.1.start)
}

/// In some languages a variable or a function does.
fn may_hold_type(symbol: &Symbol) -> bool {
    symbol.is_type()
        || symbol.kind() == Kind::Module
        || !symbol.file.statements().has_implicit_receiver
}

/// Those of some namesakes that fit the place. Java may have a field, a method and a class of one name.
pub(super) fn picked(mut namesakes: Vec<Symbol>, wanted: Wanted) -> Vec<Symbol> {
    let fits = |it: &Symbol| match wanted {
        Wanted::Type => it.is_type() || it.kind() == Kind::Module,
        Wanted::Callable => it.is_callable(),
        Wanted::Anything => !it.is_callable(),
    };
    if namesakes.iter().any(fits) {
        namesakes.retain(fits);
    } else if wanted == Wanted::Type {
        namesakes.retain(may_hold_type);
    }
    namesakes
}
