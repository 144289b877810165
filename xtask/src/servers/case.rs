//! What to start, what to ask it, and what its mock answers. `xtask/servers/cases.toml` explains the keys.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::repository;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Case {
    pub name: Option<String>,
    pub package: String,
    pub version: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub needs: Need,
    /// Some or all of those that it must have.
    pub tools: Vec<String>,
    pub call: Option<Call>,
    pub expect: Option<String>,
    pub files: BTreeMap<String, String>,
    pub mock: Mock,
    pub task: Option<String>,
    #[serde(rename = "quiet")]
    pub is_quiet: bool,
    /// What the registry says of it, if it is listed.
    #[serde(skip)]
    pub listed: Option<Listed>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    #[default]
    Nothing,
    Files,
    Network,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub tool: String,
    pub arguments: Value,
}

/// How to point a package at the mock of its service, and what that replies.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mock {
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// The body for each path.
    pub replies: BTreeMap<String, String>,
}

/// The part of an entry in `assets/servers.toml` that is needed here.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Listed {
    pub name: String,
    package: String,
    version: String,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    tools: Vec<String>,
    pub needs: ListedNeeds,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ListedNeeds {
    pub hosts: Vec<ListedHost>,
    pub post: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct ListedHost {
    pub headers: Vec<String>,
}

pub fn read_lines(file: &Path) -> Result<Vec<Case>> {
    let text = fs::read_to_string(file)?;
    Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
}

/// Every server of the registry, and then the others of `cases.toml`.
pub fn defaults() -> Result<Vec<Case>> {
    let mut own: Vec<Case> = read_tables("xtask/servers/cases.toml", "case")?;
    let mut cases = Vec::new();
    for listed in read_tables::<Listed>("assets/servers.toml", "server")? {
        let position = own.iter().position(|case| case.is_called(&listed.name));
        cases.push(position.map(|it| own.remove(it)).unwrap_or_default().with_entry(listed));
    }
    for case in &own {
        ensure!(!case.package.is_empty(), "`{}` is not listed, and has no package", case.label());
    }
    cases.extend(own);
    Ok(cases)
}

fn read_tables<T: serde::de::DeserializeOwned>(file: &str, key: &str) -> Result<Vec<T>> {
    let text = fs::read_to_string(repository().join(file))?;
    let mut tables: BTreeMap<String, Vec<T>> =
        toml_edit::de::from_str(&text).with_context(|| format!("cannot read `{file}`"))?;
    Ok(tables.remove(key).unwrap_or_default())
}

impl Case {
    pub fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.package)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.label() == name || self.package == name
    }

    pub fn spec(&self) -> String {
        format!("{}@{}", self.package, self.version)
    }

    /// It with the arguments and variables that point it at a mock.
    pub fn aimed_at(&self, address: &str) -> Self {
        let fill = |text: &String| text.replace("{mock}", address);
        let mut aimed = self.clone();
        aimed.args.extend(self.mock.args.iter().map(fill));
        aimed.env.extend(self.mock.env.iter().map(|(name, text)| (name.clone(), fill(text))));
        aimed
    }

    fn with_entry(mut self, listed: Listed) -> Self {
        let Listed { name, package, version, args, mut env, tools, needs } = listed.clone();
        env.append(&mut self.env);
        let needs = if needs.hosts.is_empty() { self.needs } else { Need::Network };
        let (name, listed) = (Some(name), Some(listed));
        Self { name, package, version, args, env, tools, needs, listed, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_case_has_a_version_and_every_call_an_expected_answer() {
        let cases = defaults().unwrap();
        assert!(cases.iter().filter(|case| case.listed.is_some()).count() >= 15);
        for case in cases {
            assert!(!case.version.is_empty(), "{}", case.label());
            assert_eq!(case.call.is_some(), case.expect.is_some(), "{}", case.label());
        }
    }
}
