//! Reads what a component imports and exports without compiling its code, which can take half a minute.

use wasmparser::{Chunk, Parser, Payload};
use wasmtime::Engine;
use wasmtime::component::Component;

/// The types of every interface that the host has take a few dozen kilobytes.
const MAX_BYTES: usize = 1 << 20;

pub struct Preview {
    pub exports: Vec<String>,
    /// A component with the same imports, and nothing else. None if they cannot be cut out.
    pub imports: Option<Component>,
}

/// None if the bytes are malformed, which the compiler reports.
pub fn of(engine: &Engine, wasm: &[u8]) -> Option<Preview> {
    let mut parser = Parser::new(0);
    let mut rest = wasm;
    let mut exports = Vec::new();
    let mut kept = Vec::new();
    let mut is_among_imports = true;
    loop {
        let Chunk::Parsed { consumed, payload } = parser.parse(rest, true).ok()? else {
            return None;
        };
        let section;
        (section, rest) = rest.split_at(consumed);
        match payload {
            Payload::Version { .. }
            | Payload::ComponentTypeSection(_)
            | Payload::ComponentImportSection(_)
            | Payload::ComponentAliasSection(_)
                if is_among_imports =>
            {
                kept.extend(section);
            }
            Payload::ModuleSection { unchecked_range, .. }
            | Payload::ComponentSection { unchecked_range, .. } => {
                rest = rest.get(unchecked_range.len()..)?;
            }
            Payload::CustomSection(_) => {}
            Payload::ComponentExportSection(section) => {
                is_among_imports = false;
                for export in section {
                    exports.push(export.ok()?.name.name.into());
                }
            }
            Payload::End(_) => break,
            // From here on, sections refer to code that was left out.
            _ => is_among_imports = false,
        }
    }
    let imports = (kept.len() <= MAX_BYTES).then(|| Component::new(engine, &kept).ok()).flatten();
    Some(Preview { exports, imports })
}
