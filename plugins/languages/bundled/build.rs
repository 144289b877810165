//! Turns `languages.toml`, which the host reads too, into code for each language's `describe`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml_edit::Document;

const LIST: &str = "../../../assets/languages/languages.toml";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LIST}");
    let list = Document::parse(fs::read_to_string(LIST)?)?;
    let version = env::var("CARGO_PKG_VERSION")?;
    let mut code = String::new();
    for language in list["language"].as_array_of_tables().ok_or("no `[[language]]` tables")? {
        let name = language["name"].as_str().ok_or("a name is not a string")?;
        write!(code, "pub fn {name}() -> Info {{ Info::new({name:?}, {version:?})")?;
        for key in ["extensions", "file-names", "interpreters"] {
            let words = language[key].as_array().ok_or_else(|| format!("`{key}` is not a list"))?;
            let words: Vec<_> = words.iter().filter_map(|word| word.as_str()).collect();
            write!(code, ".with_{}(&{words:?})", key.replace('-', "_"))?;
        }
        writeln!(code, " }}")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("info.rs"), code)?)
}
