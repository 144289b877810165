//! Describes a server by its `package.json`, without running it.

use std::path::Path;

use serde::Deserialize;

use crate::exports::proagent::context::framework::Info;
use crate::text::decode_source;
use crate::vfs;

#[derive(Deserialize)]
struct Manifest {
    name: String,
    version: Option<String>,
    description: Option<String>,
}

/// The nearest manifest with a name counts, since one in `dist/` may only give the modules' format.
pub fn describe(bin: &str) -> Info {
    let bin = Path::new(bin);
    let Manifest { name, version, description } =
        bin.ancestors().skip(1).find_map(read).unwrap_or_else(|| Manifest {
            name: bin.file_stem().unwrap_or(bin.as_os_str()).to_string_lossy().into(),
            version: None,
            description: None,
        });
    Info {
        name,
        version: version.unwrap_or_else(|| "0.0.0".into()),
        description: description.unwrap_or_default(),
        capabilities: vec!["tools".into()],
    }
}

fn read(folder: &Path) -> Option<Manifest> {
    let json = decode_source(vfs::read(folder.join("package.json").to_str()?).ok()?);
    serde_json::from_str(&json).ok().filter(|manifest: &Manifest| !manifest.name.is_empty())
}
