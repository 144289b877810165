//! Finds modules by Node's rules, and from a TypeScript module by TypeScript's.

use std::cell::{OnceCell, RefCell};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use oxc_resolver::{
    FileMetadata, FileSystem, ModuleType, Resolution, ResolveError, ResolveOptions,
    ResolverGeneric, TsconfigDiscovery,
};
use rquickjs::prelude::{Func, List};
use rquickjs::{Ctx, Object, Result};

use super::errors::throw;
use crate::reuse::journal::Purpose;
use crate::reuse::observed;
use crate::text::decode_source;
use crate::vfs::{self, Kind};

pub fn define(native: &Object) -> Result<()> {
    // These remember what they found, so they must not outlive the engine.
    let resolvers = Shared::default();
    let shared = resolvers.clone();
    native.set("forgetResolutions", Func::from(move || drop(shared.0.take())))?;
    let shared = resolvers.clone();
    let has_verbatim_imports = move |path: String| {
        let config = shared.get().of_typescript().find_tsconfig(path);
        config.ok().flatten().and_then(|it| it.compiler_options.verbatim_module_syntax)
            == Some(true)
    };
    native.set("hasVerbatimImports", Func::from(has_verbatim_imports))?;
    let resolve = move |ctx: Ctx, from: String, specifier: String, is_import: bool, is_typed| {
        let resolvers = resolvers.get();
        let found = match is_typed {
            true => resolvers.for_typescript(&from, &specifier, is_import),
            false => resolvers.of_node(is_import).resolve(from, &specifier),
        };
        match found {
            Ok(found) => {
                let format = found.module_type().and_then(format);
                Ok(List((text(found.path()).to_owned(), format)))
            }
            Err(ResolveError::Builtin { resolved, .. }) => Ok(List((resolved, Some("builtin")))),
            Err(error) => Err(throw(&ctx, List(explain(&error)))),
        }
    };
    native.set("resolve", Func::from(resolve))
}

type Resolver = ResolverGeneric<Observed>;
type Resolved = std::result::Result<Resolution, ResolveError>;

/// The resolvers, which are made when first needed.
#[derive(Clone, Default)]
struct Shared(Rc<RefCell<Option<Rc<Resolvers>>>>);

impl Shared {
    fn get(&self) -> Rc<Resolvers> {
        self.0.borrow_mut().get_or_insert_with(|| Rc::new(Resolvers::new())).clone()
    }
}

struct Resolvers {
    import: Resolver,
    require: Resolver,
    typescript: OnceCell<Resolver>,
}

impl Resolvers {
    fn new() -> Self {
        let import = Resolver::new_with_file_system(Observed, node_options("import"));
        let require = import.clone_with_options(node_options("require"));
        Self { import, require, typescript: OnceCell::new() }
    }

    fn of_node(&self, is_import: bool) -> &Resolver {
        if is_import { &self.import } else { &self.require }
    }

    fn of_typescript(&self) -> &Resolver {
        self.typescript
            .get_or_init(|| Resolver::new_with_file_system(Observed, typescript_options()))
    }

    fn for_typescript(&self, importer: &str, specifier: &str, is_import: bool) -> Resolved {
        let found = self.of_typescript().resolve_file(importer, specifier);
        // A package may ship its TypeScript beside what was built from it, and Node would run the latter.
        let is_own = |it: &Resolution| {
            specifier.starts_with('.') || !text(it.path()).contains("/node_modules/")
        };
        if found.as_ref().is_ok_and(is_own) {
            return found;
        }
        let folder = Path::new(importer).parent().unwrap_or(Path::new("/"));
        self.of_node(is_import).resolve(folder, specifier).or(found)
    }
}

fn node_options(condition: &str) -> ResolveOptions {
    ResolveOptions {
        condition_names: ["node", "module-sync", condition].map(String::from).into(),
        fully_specified: condition == "import",
        builtin_modules: true,
        module_type: true,
        node_path: false,
        ..ResolveOptions::default()
    }
}

/// An import may name a `.ts` file as such, by the `.js` file that it would become, or with no ending.
fn typescript_options() -> ResolveOptions {
    let alias = |ending: &str| (ending.into(), vec![ending.replace('j', "t"), ending.into()]);
    ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        extensions: [".ts", ".js", ".json"].map(String::from).into(),
        extension_alias: [".js", ".mjs", ".cjs"].map(alias).into(),
        fully_specified: false,
        ..node_options("import")
    }
}

fn format(module_type: ModuleType) -> Option<&'static str> {
    match module_type {
        ModuleType::Module => Some("module"),
        ModuleType::CommonJs => Some("commonjs"),
        ModuleType::Json => Some("json"),
        ModuleType::Wasm | ModuleType::Addon => None,
    }
}

/// Returns Node's code for `error`, and a message.
fn explain(error: &ResolveError) -> (&'static str, String) {
    let code = match error {
        ResolveError::NotFound(_) => "MODULE_NOT_FOUND",
        ResolveError::PackagePathNotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
        ResolveError::PackageImportNotDefined(..) => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        ResolveError::InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
        ResolveError::Json(json) => {
            let message = format!("Invalid package config {}: {}", text(&json.path), json.message);
            return ("ERR_INVALID_PACKAGE_CONFIG", message);
        }
        ResolveError::InvalidPackageConfig(_)
        | ResolveError::InvalidPackageConfigDefault(_)
        | ResolveError::InvalidPackageConfigDirectory(_) => "ERR_INVALID_PACKAGE_CONFIG",
        _ => "ERR_INVALID_MODULE_SPECIFIER",
    };
    (code, error.to_string())
}

/// The files as the adapter sees them, with each look noted as a dependency of its code.
#[derive(Clone)]
struct Observed;

impl FileSystem for Observed {
    fn new() -> Self {
        Self
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        observed::read(text(path), Purpose::Code).map(decode_source).map_err(io_error)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        metadata(path, true)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        metadata(path, false)
    }

    fn read_link(&self, path: &Path) -> std::result::Result<PathBuf, ResolveError> {
        Ok(observed::read_link(text(path), Purpose::Code).map_err(io_error)?.into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        observed::real_path(text(path), Purpose::Code).map(PathBuf::from).map_err(io_error)
    }
}

fn metadata(path: &Path, follow: bool) -> io::Result<FileMetadata> {
    let kind = observed::kind(text(path), follow, Purpose::Code).map_err(io_error)?;
    Ok(FileMetadata::new(kind == Kind::File, kind == Kind::Folder, kind == Kind::Link))
}

/// Every path here began as a Rust string.
fn text(path: &Path) -> &str {
    path.to_str().unwrap_or_default()
}

fn io_error(errno: vfs::Errno) -> io::Error {
    match errno {
        vfs::NOT_FOUND => io::ErrorKind::NotFound.into(),
        _ => io::Error::other(errno.0),
    }
}
