//! `proagent plugin new`: writes a working project, with the SDK inside it so that it builds with
//! nothing published.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use proagent_base::error::{Error, Result};
use proagent_base::text::one_line;

use crate::plugin::packed;
use crate::plugin::source::Registry;

/// What the templates call themselves.
const PLACEHOLDER: &str = "my-framework";

const MAX_NAME_BYTES: usize = 50;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    Rust,
    #[value(name = "js", alias = "javascript")]
    JavaScript,
    #[value(name = "ts", alias = "typescript")]
    TypeScript,
    #[value(alias = "py")]
    Python,
}

impl Language {
    /// Each file's path and text. `cargo xtask plugins` packs them from `sdk/`.
    fn files(self) -> BTreeMap<String, String> {
        let bytes: &[u8] = match self {
            Self::Rust => include_bytes!(concat!(env!("OUT_DIR"), "/rust.lzma2")),
            Self::JavaScript => include_bytes!(concat!(env!("OUT_DIR"), "/js.lzma2")),
            Self::TypeScript => include_bytes!(concat!(env!("OUT_DIR"), "/ts.lzma2")),
            Self::Python => include_bytes!(concat!(env!("OUT_DIR"), "/python.lzma2")),
        };
        serde_json::from_slice(&packed::unpack(bytes)).expect("a test checks the packed templates")
    }
}

/// Writes the project into a new folder called `name`, and returns the paths in it.
pub fn scaffold(name: &str, language: Language) -> Result<Vec<String>> {
    check_name(name)?;
    let folder = Path::new(name);
    // An empty folder, made ready for the project, is the only thing that may be replaced.
    if folder.symlink_metadata().is_ok() && fs::remove_dir(folder).is_err() {
        return Err(Error::invalid_input(format!("`{name}` already exists"))
            .with_hint("choose another name"));
    }
    let files = language.files();
    let write = || -> io::Result<()> {
        let staging = tempfile::Builder::new().prefix(".proagent-new-").tempdir_in(".")?;
        let staged = staging.path().join(name);
        for (path, text) in &files {
            let path = staged.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&staged))?;
            fs::write(path, renamed(text, name))?;
        }
        fs::rename(staged, folder)
    };
    write().map_err(|error| Error::io("write", folder, &error))?;
    Ok(files.into_keys().collect())
}

/// Neither replacement may see what the other wrote.
fn renamed(text: &str, name: &str) -> String {
    let old = PLACEHOLDER.replace('-', "_");
    let new = name.replace('-', "_");
    text.split(PLACEHOLDER).map(|piece| piece.replace(&old, &new)).collect::<Vec<_>>().join(name)
}

/// The name has to suit cargo, npm and Python alike.
fn check_name(name: &str) -> Result<()> {
    let is_part = |part: &str| {
        !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    if !name.starts_with(char::is_alphabetic)
        || !name.split('-').all(is_part)
        || name.len() > MAX_NAME_BYTES
    {
        let hint = format!(
            "use up to {MAX_NAME_BYTES} lower-case letters, digits and hyphens, such as `team-wiki`"
        );
        return Err(Error::invalid_input(format!(
            "`{}` cannot be a plugin's name",
            one_line(name, 100)
        ))
        .with_hint(hint));
    }
    match Registry::load()?.get(name) {
        Some(_) => Err(Error::invalid_input(format!("`{name}` is a framework in the registry"))
            .with_hint("choose another name")),
        None => Ok(()),
    }
}
