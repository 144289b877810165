//! The skills that an adapter can extend, with the mode and the commands of each.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../assets/skills.json"))
        .expect("the embedded catalogue is valid")
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Catalogue {
    /// The version of the shared core, which every skill has too.
    pub core_version: &'static str,
    pub skills: Vec<Skill>,
}

#[derive(Deserialize)]
pub struct Skill {
    pub id: &'static str,
    pub mode: &'static str,
    /// The programs of each command family.
    #[serde(borrow)]
    families: BTreeMap<&'static str, Vec<&'static str>>,
}

impl Catalogue {
    pub fn skill(&self, id: &str) -> Option<&Skill> {
        self.skills.iter().find(|skill| skill.id == id)
    }

    /// The core version with `x` for its last number, the only wildcard that a manifest may use.
    pub fn core_series(&self) -> String {
        format!("{}x", self.core_version.trim_end_matches(|c: char| c.is_ascii_digit()))
    }
}

impl Skill {
    pub fn family_of(&self, program: &str) -> Option<&'static str> {
        self.families.iter().find(|(_, programs)| programs.contains(&program)).map(|it| *it.0)
    }

    pub fn programs(&self) -> impl Iterator<Item = &&'static str> + Clone {
        self.families.values().flatten()
    }

    /// Whether the shared core has a script that writes this skill's report.
    pub fn has_renderer(&self) -> bool {
        self.families.keys().any(|family| family.ends_with("-renderer"))
    }
}
