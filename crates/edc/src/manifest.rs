//! The manifest as routing reads it: whatever is missing or misshapen counts as empty.

use serde_json::Value;

use super::layout::{MANIFEST, MODULES};

pub struct Manifest {
    pub json: Value,
    pub modules: Vec<Module>,
}

pub struct Module {
    pub name: String,
    /// The path of its doc from the root, or why the manifest's is refused.
    pub doc: Result<String, String>,
    pub(super) priority: f64,
    pub(super) rules: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    Fresh,
    Stale,
    /// There is no commit to compare with.
    Unknown,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self, String> {
        let json: Value = serde_json::from_str(text)
            .map_err(|error| format!("`{MANIFEST}` is not valid JSON: {error}"))?;
        Ok(Self { modules: items(&json["modules"]).filter_map(Module::new).collect(), json })
    }

    pub fn source_commit(&self) -> &str {
        self.json["sourceCommit"].as_str().unwrap_or_default()
    }

    /// Whether the docs describe `head`. Only the very commit that they were built from counts.
    pub fn freshness(&self, head: Option<&str>) -> Freshness {
        match head {
            None => Freshness::Unknown,
            Some(head) if head == self.source_commit() => Freshness::Fresh,
            Some(_) => Freshness::Stale,
        }
    }

    /// Why the docs may be out of date, unless they are fresh.
    pub fn stale_reason(&self, head: Option<&str>) -> Option<String> {
        let short = |commit: &str| match commit.chars().take(8).collect::<String>() {
            start if start.is_empty() => "no recorded commit".into(),
            start => start,
        };
        match self.freshness(head) {
            Freshness::Fresh => None,
            Freshness::Unknown => {
                Some("the EDC context may be stale: there is no git commit to compare with".into())
            }
            Freshness::Stale => Some(format!(
                "the EDC context is stale: it was built from {}, and the checkout is at {}; \
                 rebuild it with `/edc-build`",
                short(self.source_commit()),
                short(head?),
            )),
        }
    }

    /// Warnings about likely mistakes that routing tolerates.
    pub fn faults(&self) -> impl Iterator<Item = String> {
        let is_known = ["allow", "warn-allow", "fail"].contains(&self.unmatched_policy());
        let faults = [
            self.modules.is_empty().then_some("has no modules"),
            (!is_known).then_some("has an unknown `unmatchedPathPolicy`, taken as `warn-allow`"),
        ];
        faults.into_iter().flatten().map(|fault| format!("`{MANIFEST}` {fault}"))
    }

    /// What to do about a path in no module: `allow`, `warn-allow` or `fail` in a valid manifest.
    pub fn unmatched_policy(&self) -> &str {
        self.json["policy"]["unmatchedPathPolicy"].as_str().unwrap_or("warn-allow")
    }
}

impl Module {
    fn new(json: &Value) -> Option<Self> {
        let name = json["name"].as_str().filter(|name| !name.is_empty())?;
        let default = || Some(format!("{MODULES}/{name}.md"));
        let is_inside = |doc: &String| {
            doc.strip_prefix(MODULES).is_some_and(|rest| rest.starts_with('/'))
                && !doc.split(['/', '\\']).any(|name| name == "..")
        };
        let doc = json.get("doc").map_or_else(default, |doc| doc.as_str().map(String::from));
        Some(Self {
            name: name.into(),
            doc: doc.filter(is_inside).ok_or_else(|| format!("its `doc` is not in `{MODULES}`")),
            priority: json["priority"].as_f64().unwrap_or(0.0),
            rules: json["match"].clone(),
        })
    }

    pub fn exact_files(&self) -> impl Iterator<Item = &str> {
        texts(&self.rules["exactFiles"])
    }
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(super) fn texts(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}
