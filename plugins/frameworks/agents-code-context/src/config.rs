//! Reads what retrieval uses of ACC's `config.yaml`, and this framework's own settings.

use proagent_sdk::{Project, Result};
use serde::Deserialize;
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError, Yaml, YamlLoader};

use crate::auxiliary;
use crate::ignore::Ignore;

const PATH: &str = ".acc/config/config.yaml";

const MAX_BYTES: usize = 64 << 10;

/// The deepest nesting of lists and mappings. The YAML loader recurses for each level.
const MAX_NESTING: usize = 32;

/// The most `ignore` patterns that are used. Each is tried on every path.
const MAX_IGNORE_PATTERNS: usize = 1000;

/// What `context.default_include` can ask for.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Hierarchy,
    Contract,
    Dependencies,
    Constraints,
    Implementations,
    Memory,
}

const PARTS: [(&str, Part); 6] = [
    ("hierarchy", Part::Hierarchy),
    ("contract", Part::Contract),
    ("dependencies", Part::Dependencies),
    ("constraints", Part::Constraints),
    ("implementations", Part::Implementations),
    ("memory", Part::Memory),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    memory: Option<bool>,
}

#[derive(Default)]
pub struct Config {
    pub ignore: Ignore,
    pub depth: Option<u32>,
    pub max_bytes: Option<u32>,
    /// What is wrong with the file. The rest of it still applies.
    pub warnings: Vec<String>,
    parts: Vec<Part>,
    memory: Option<bool>,
}

impl Config {
    pub fn load(project: &Project) -> Result<Self> {
        let mut config = Self { memory: project.settings::<Settings>()?.memory, ..Self::default() };
        let mut warnings = Vec::new();
        if let Some(path) = auxiliary::locate(project, "", PATH, &mut warnings) {
            if let Err(error) = project.text(&path).and_then(|text| config.read(&text)) {
                config.warnings.push(format!("{error}; using the defaults"));
            }
            warnings.extend(config.warnings.iter().map(|warning| format!("`{path}`: {warning}")));
        }
        config.warnings = warnings;
        Ok(config)
    }

    pub fn includes(&self, part: Part) -> bool {
        match part {
            Part::Memory => self.memory.unwrap_or(self.parts.contains(&part)),
            _ => self.parts.is_empty() || self.parts.contains(&part),
        }
    }

    fn read(&mut self, text: &str) -> Result<()> {
        let documents = parse_yaml(text)?;
        let Some(top) = documents.first().filter(|top| !is_absent(top)) else { return Ok(()) };
        if !top.is_hash() {
            return Err("expected keys such as `ignore` and `context`".into());
        }
        let context = &top["context"];
        if !context.is_hash() {
            self.reject(context, "context", "a mapping");
        }
        let mut patterns = self.strings(&top["ignore"], "ignore");
        if patterns.len() > MAX_IGNORE_PATTERNS {
            patterns.truncate(MAX_IGNORE_PATTERNS);
            self.warnings
                .push(format!("only the first {MAX_IGNORE_PATTERNS} of `ignore` are used"));
        }
        self.ignore = Ignore::new(&patterns);
        self.depth = self.number(&context["default_depth"], "context.default_depth");
        self.max_bytes = self.number(&context["default_max_bytes"], "context.default_max_bytes");
        for name in self.strings(&context["default_include"], "context.default_include") {
            match PARTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)) {
                Some((_, part)) => self.parts.push(*part),
                None => self.warnings.push(format!(
                    "`context.default_include` names `{name}`, which is not one of {}",
                    PARTS.map(|(name, _)| name).join(", ")
                )),
            }
        }
        Ok(())
    }

    fn number(&mut self, value: &Yaml, key: &str) -> Option<u32> {
        let number = value.as_i64().and_then(|number| number.try_into().ok());
        if number.is_none() {
            self.reject(value, key, "a whole number from 0");
        }
        number
    }

    fn strings(&mut self, value: &Yaml, key: &str) -> Vec<String> {
        // A folder may be named like a number.
        let text = |it: &Yaml| it.as_str().map(String::from).or(it.as_i64().map(|n| n.to_string()));
        let strings = value.as_vec().and_then(|items| items.iter().map(text).collect());
        strings.unwrap_or_else(|| {
            self.reject(value, key, "a list of strings");
            Vec::new()
        })
    }

    fn reject(&mut self, value: &Yaml, key: &str, expected: &str) {
        if !is_absent(value) {
            self.warnings.push(format!("`{key}` must be {expected}, and is not used"));
        }
    }
}

/// The documents in `text`, unless loading them could exhaust the stack or the memory.
fn parse_yaml(text: &str) -> Result<Vec<Yaml>> {
    if text.len() > MAX_BYTES {
        return Err(format!("it is over {} KiB", MAX_BYTES >> 10).into());
    }
    let invalid = |error: ScanError| {
        format!("not valid YAML on line {}: {}", error.marker().line(), error.info())
    };
    let text = with_globs_quoted(text);
    let mut parser = Parser::new_from_str(&text);
    let mut nesting = 0;
    loop {
        match parser.next_token().map_err(invalid)?.0 {
            Event::StreamEnd => return Ok(YamlLoader::load_from_str(&text).map_err(invalid)?),
            Event::SequenceStart(..) | Event::MappingStart(..) => nesting += 1,
            Event::SequenceEnd | Event::MappingEnd => nesting -= 1,
            // The loader copies what an alias names, so a few lines can stand for gigabytes.
            Event::Alias(_) => return Err("it has a YAML alias, which ACC does not allow".into()),
            _ => {}
        }
        if nesting > MAX_NESTING {
            return Err(format!("it is nested over {MAX_NESTING} levels deep").into());
        }
    }
}

fn is_absent(value: &Yaml) -> bool {
    value.is_null() || value.is_badvalue()
}

/// Adds the quotes that YAML requires in `- *.log`. ACC has no aliases, so its files may lack them.
fn with_globs_quoted(text: &str) -> String {
    let quoted = |line: &str| match line.split_once("- *") {
        Some((indent, rest)) if indent.trim().is_empty() => {
            let glob = rest.split(" #").next().unwrap_or(rest).trim_end();
            format!("{indent}- '*{}'\n", glob.replace('\'', "''"))
        }
        _ => format!("{line}\n"),
    };
    text.lines().map(quoted).collect()
}
