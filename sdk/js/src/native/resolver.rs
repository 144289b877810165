//! Finds modules by Node's rules.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use oxc_resolver::{
    FileMetadata, FileSystem, ModuleType, ResolveError, ResolveOptions, ResolverGeneric,
};
use rquickjs::prelude::{Func, List};
use rquickjs::{Ctx, Object, Result};

use super::throw;
use crate::reuse::journal::Purpose;
use crate::reuse::observed;
use crate::text::decode_source;
use crate::vfs::{self, Kind};

pub fn define(native: &Object) -> Result<()> {
    // These remember what they found, so they must not outlive the engine.
    let resolvers = Rc::new(OnceCell::new());
    let resolve = move |ctx: Ctx, folder: String, specifier: String, is_import: bool| {
        let Resolvers { import, require } = resolvers.get_or_init(Resolvers::new);
        let resolver = if is_import { import } else { require };
        match resolver.resolve(folder, &specifier) {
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

struct Resolvers {
    import: ResolverGeneric<Observed>,
    require: ResolverGeneric<Observed>,
}

impl Resolvers {
    fn new() -> Self {
        let options = |condition: &str| ResolveOptions {
            condition_names: ["node", "module-sync", condition].map(String::from).into(),
            fully_specified: condition == "import",
            builtin_modules: true,
            module_type: true,
            node_path: false,
            ..ResolveOptions::default()
        };
        let import = ResolverGeneric::new_with_file_system(Observed, options("import"));
        Self { require: import.clone_with_options(options("require")), import }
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
