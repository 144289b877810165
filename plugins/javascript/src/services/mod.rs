//! The host's services, as requests that can be stored and asked again.

mod relations;
mod to_json;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::proagent::context::{facts, files, history, search, settings, syntax};
use relations::Target;
use to_json::array;

/// One call of a service.
#[derive(Clone, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Page { scopes: Vec<String>, after: Option<String>, limit: u32 },
    Text(String),
    Find { text: String, scopes: Vec<String>, limit: u32 },
    Head,
    Log { scopes: Vec<String>, skip: u32, limit: u32 },
    Commits { text: String, scopes: Vec<String>, limit: u32 },
    Settings,
    Passages { text: String, scopes: Vec<String>, limit: u32 },
    Quotes { text: String, scopes: Vec<String>, limit: u32 },
    Citations { text: String, scopes: Vec<String> },
    Purposes(Vec<String>),
    Trace { path: String, first: u32, last: u32 },
    Outlines(Vec<String>),
    Definitions { name: String, scopes: Vec<String>, limit: u32 },
    DefinitionsAt(Vec<(String, u32)>),
    Dependencies { paths: Vec<String>, by_name: bool },
    Users(Vec<String>),
    DefiningFiles { name: String, scopes: Vec<String> },
    SimilarNames { name: String, scopes: Vec<String>, limit: u32 },
    References { name: String, scopes: Vec<String>, limit: u32, with_mentions: bool },
    Landmarks { scopes: Vec<String>, limit: u32 },
    Words(Vec<String>),
    Classify(String),
    Diff { range: Option<String> },
    Links { targets: Vec<Target>, scopes: Vec<String>, roles: Vec<String>, limit: u32 },
    Callees(Vec<Target>),
    Implementations { target: Target, scopes: Vec<String> },
    WantedRoles,
}

impl Request {
    /// Calls the service. The answer is JSON, except that a file's text comes as it is.
    pub fn send(&self) -> Result<String, String> {
        let answer = match self {
            Self::Text(path) => return files::text(path),
            Self::Settings => return Ok(settings::json()),
            Self::Page { scopes, after, limit } => {
                array(files::page(scopes, after.as_deref(), *limit)?, to_json::file)
            }
            Self::Find { text, scopes, limit } => {
                array(search::find(text, scopes, *limit)?, to_json::hit)
            }
            Self::Passages { text, scopes, limit } => {
                array(search::passages(text, scopes, *limit)?, to_json::hit)
            }
            Self::Quotes { text, scopes, limit } => {
                array(search::quotes(text, scopes, *limit)?, to_json::quote)
            }
            Self::Citations { text, scopes } => {
                array(search::citations(text, scopes)?, to_json::citation)
            }
            Self::Purposes(paths) => array(search::purposes(paths)?, to_json::purpose),
            Self::Words(texts) => array(search::words(texts)?, |words| array(words, to_json::word)),
            Self::Classify(text) => to_json::task(search::classify(text)?),
            Self::Head => json!(history::head()?),
            Self::Log { scopes, skip, limit } => {
                array(history::log(scopes, *skip, *limit)?, to_json::commit)
            }
            Self::Commits { text, scopes, limit } => {
                array(history::find(text, scopes, *limit)?, to_json::commit_match)
            }
            Self::Trace { path, first, last } => {
                to_json::lineage(history::trace(path, *first, *last)?)
            }
            Self::Diff { range } => json!(history::diff(range.as_deref())?.map(to_json::diff)),
            Self::Outlines(paths) => array(syntax::outlines(paths)?, to_json::outline),
            Self::Definitions { name, scopes, limit } => {
                array(syntax::definitions(name, scopes, *limit)?, to_json::definition)
            }
            Self::DefinitionsAt(lines) => {
                array(syntax::definitions_at(lines)?, to_json::definition)
            }
            Self::Dependencies { paths, by_name } => {
                array(syntax::dependencies(paths, *by_name)?, to_json::file_dependencies)
            }
            Self::Users(paths) => to_json::users(syntax::users(paths)?),
            Self::DefiningFiles { name, scopes } => json!(syntax::defining_files(name, scopes)?),
            Self::SimilarNames { name, scopes, limit } => {
                json!(syntax::similar_names(name, scopes, *limit)?)
            }
            Self::References { name, scopes, limit, with_mentions } => {
                to_json::usage(syntax::references(name, scopes, *limit, *with_mentions)?)
            }
            Self::Links { targets, scopes, roles, limit } => {
                let (targets, roles) = (relations::targets(targets), relations::roles(roles)?);
                array(syntax::links(&targets, scopes, &roles, *limit)?, relations::linkage)
            }
            Self::Callees(targets) => {
                array(syntax::callees(&relations::targets(targets))?, relations::calls)
            }
            Self::Implementations { target, scopes } => {
                relations::subtypes(syntax::implementations(&target.to_wire(), scopes)?)
            }
            Self::WantedRoles => array(facts::wanted_roles(), relations::role),
            Self::Landmarks { scopes, limit } => {
                array(syntax::landmarks(scopes, *limit)?, to_json::landmark)
            }
        };
        Ok(answer.to_string())
    }

    /// Whether it is made from a query's own words or results, so that there is no end to the
    /// different ones.
    pub fn is_open_ended(&self) -> bool {
        !matches!(
            self,
            Self::Page { .. } | Self::Text(_) | Self::Head | Self::Log { .. } | Self::Settings
        )
    }
}
