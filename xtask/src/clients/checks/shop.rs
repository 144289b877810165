//! A small EDC project. Each doc has a sentence that is found nowhere else.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::clients::agents::Step;
use crate::clients::scene::Scene;
use crate::clients::transcript::Transcript;

pub const INDEX_FILE: &str = "edc-context/index.md";
pub const INDEX: &str = "The shop is laid out like a walled orchard.";
pub const ENTRY: &str = "Newcomers begin at the green gate.";

pub const BILLING: Module =
    Module { name: "billing", file: "billing/tax.py", remark: "Tax is counted in whole acorns." };
pub const SHIPPING: Module =
    Module { name: "shipping", file: "shipping/post.py", remark: "Parcels leave by night barge." };
/// Its doc is twice what a client takes from a hook.
pub const CATALOGUE: Module =
    Module { name: "catalogue", file: "catalogue/list.py", remark: "Wares are sorted by scent." };

pub const AMBIGUOUS_FILE: &str = "common/money.py";
pub const RIVALS: [Module; 2] = [
    Module { name: "north-ledger", file: AMBIGUOUS_FILE, remark: "The north keeps its own books." },
    Module { name: "south-ledger", file: AMBIGUOUS_FILE, remark: "The south keeps its own books." },
];

pub const MODULES: [Module; 5] = [BILLING, SHIPPING, CATALOGUE, RIVALS[0], RIVALS[1]];

const LONG_DOC_BYTES: usize = 20_000;

/// The one line of every source file, before and after an edit.
const OLD_LINE: &str = "rate = 1017";
const NEW_LINE: &str = "rate = 2034";

#[derive(Clone, Copy)]
pub struct Module {
    pub name: &'static str,
    pub file: &'static str,
    pub remark: &'static str,
}

impl Module {
    pub fn doc_file(&self) -> String {
        format!("edc-context/modules/{}.md", self.name)
    }

    pub fn doc(&self) -> String {
        let mut doc = format!("# {}\n\n{}\n", self.name, self.remark);
        let mut section = 0;
        while self.name == CATALOGUE.name && doc.len() < LONG_DOC_BYTES {
            section += 1;
            doc += &format!("\n## Aisle {section}\n\n");
            doc.extend((1..=10).map(|it| format!("Shelf {section}.{it} is restocked weekly.\n")));
        }
        doc
    }

    fn manifest_entry(&self) -> Value {
        json!({
            "name": self.name, "doc": self.doc_file(), "summary": "A part of the shop",
            "priority": 0, "match": {"globs": [self.file]},
        })
    }
}

/// The docs are left uncommitted, which keeps the manifest fresh.
pub fn create(scene: &Scene, mode: &str, entry_file: &str) -> Result<()> {
    MODULES.iter().try_for_each(|module| scene.write(module.file, &format!("{OLD_LINE}\n")))?;
    let manifest = json!({
        "schemaVersion": 2,
        "sourceCommit": scene.commit()?,
        "repoContextFile": INDEX_FILE,
        "policy": {"defaultMode": mode, "unmatchedPathPolicy": "warn-allow"},
        "modules": MODULES.map(|module| module.manifest_entry()),
    });
    scene.write("edc-context/manifest.json", &manifest.to_string())?;
    scene.write(INDEX_FILE, &format!("# Shop\n\n## Layout\n\n{INDEX}\n"))?;
    scene.write(entry_file, &format!("# Shop\n\n{ENTRY}\n"))?;
    MODULES.iter().try_for_each(|module| scene.write(&module.doc_file(), &module.doc()))
}

pub fn edit(file: &str) -> Step<'_> {
    Step::Edit { file, old: OLD_LINE, new: NEW_LINE }
}

/// A shell command with the same effect as [`edit`].
pub fn edit_command(file: &str) -> String {
    format!("echo '{NEW_LINE}' > {file}")
}

pub fn play_two_edits(scene: &Scene) -> Result<Transcript> {
    scene.play(&[edit(BILLING.file), Step::Shell(&edit_command(SHIPPING.file))])
}

pub fn made_two_edits(scene: &Scene) -> Result<()> {
    [BILLING, SHIPPING].iter().try_for_each(|module| was_edited(scene, module.file))
}

pub fn was_edited(scene: &Scene, file: &str) -> Result<()> {
    ensure!(scene.read(file)?.trim_end() == NEW_LINE, "the edit of `{file}` was not made");
    Ok(())
}

pub fn is_unchanged(scene: &Scene, file: &str) -> Result<()> {
    ensure!(scene.read(file)?.trim_end() == OLD_LINE, "`{file}` was changed");
    Ok(())
}
