//! Tells the user which grant a server lacks, from the requests that it was refused.
//!
//! A host's name could spell out stolen text, and granting it would send that text out. So a host is named
//! only if the registry names it, or an instance that has seen nothing of the project asks for it.

use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::grant::{Grant, GrantedHost, Header, is_placeholder};
use proagent_base::remedy::Remedy;
use proagent_code::Snapshot;

use crate::host::{Host, SelectedPlugin};
use crate::plugin::sandbox::{Deadline, Instance, Requests, Wanted};
use crate::project::ServerFlags;

/// The longest scheme, such as `Bearer `, that may stand before a token.
const MAX_SCHEME_BYTES: usize = 24;

impl Host {
    /// What to say of an instance's requests. `again` repeats its work in one that is
    /// [apart](Self::requests_apart). `tool` is the one that made them.
    pub(super) fn explain_requests(
        &self,
        selected: &SelectedPlugin,
        requests: Requests,
        tool: Option<&str>,
        again: impl FnOnce() -> Requests,
    ) -> Vec<Diagnostic> {
        if !requests.lacks_grant {
            return requests.notices;
        }
        let granted =
            selected.permit.as_ref().map(|it| Grant::clone(&it.grant)).unwrap_or_default();
        let mut wanted = if selected.sees_project() { again() } else { requests }.wanted;
        wanted.retain(|it| !it.is_in(&granted));

        // The registry knows every host, and leaves out those for telemetry.
        let listed = self.listed_needs(selected).and_then(|needs| needs.to_grant().ok());
        let listed = listed.filter(|listed| {
            let has =
                |it: &Wanted| listed.hosts.iter().any(|own| own.endpoint.is_same(&it.endpoint));
            granted.hosts.is_empty() && (wanted.is_empty() || wanted.iter().any(has))
        });
        if let Some(listed) = &listed {
            wanted.retain(|it| listed.hosts.iter().any(|own| own.endpoint.is_same(&it.endpoint)));
        }
        let causes = Vec::from_iter(wanted.iter().map(|it| cause(it, &granted)));
        let message = if causes.is_empty() {
            "a request was refused, since its host is not granted".into()
        } else {
            causes.join("; ")
        };
        let grant =
            listed.unwrap_or_else(|| widened(granted.clone(), &wanted, &selected.entry.flags));
        let remedy = if grant == granted || grant.hosts.is_empty() {
            Remedy::ShowNeeds
        } else {
            self.allowing(selected, grant, tool)
        };
        vec![Diagnostic::new(Code::Warning, message).with_remedy(remedy)]
    }

    /// The remedy that gives a server `grant`. With POST it offers only the tools that are named, so unless
    /// some are, those are the registry's, or else the `tool` that was called.
    pub(in crate::host) fn allowing(
        &self,
        selected: &SelectedPlugin,
        grant: Grant,
        tool: Option<&str>,
    ) -> Remedy {
        let tools = match self.listed_server(selected) {
            _ if !grant.allows_post || !selected.entry.flags.tools.is_empty() => Vec::new(),
            Some(listed) => listed.flags.tools.clone(),
            None => tool.into_iter().map(String::from).collect(),
        };
        Remedy::AllowRequests(self.argument_for(selected), grant.into(), tools)
    }

    /// The requests of a new instance that does `work` without the project. All of them are refused, so
    /// nothing is done twice.
    pub(super) fn requests_apart(
        &self,
        selected: &SelectedPlugin,
        snapshot: Arc<Snapshot>,
        deadline: Arc<Deadline>,
        work: impl FnOnce(&SelectedPlugin, &mut Instance),
    ) -> Requests {
        let apart = selected.apart();
        let started = self.load(&apart, &snapshot.view).and_then(|loaded| {
            let started = self.start_for_tools(&apart, &loaded.plugin, snapshot, deadline)?;
            Ok((loaded, started))
        });
        let Ok((_holds_its_files, mut started)) = started else { return Requests::default() };
        let at_start = started.instance.report().requests;
        if started.readiness.is_err() {
            return at_start;
        }
        // What it asks for at the start is often a check for updates, which the work does not need.
        started.instance.forget_requests();
        work(&apart, &mut started.instance);
        Some(started.instance.report().requests).filter(|it| it.lacks_grant).unwrap_or(at_start)
    }
}

fn cause(wanted: &Wanted, granted: &Grant) -> String {
    let Wanted { endpoint, is_post, placeholders } = wanted;
    let host = granted.hosts.iter().find(|host| host.endpoint.is_same(endpoint));
    let mut cause = match host {
        None => format!("its request to `{endpoint}` was refused, since that host is not granted"),
        Some(_) if *is_post && !granted.allows_post => {
            format!("its request to `{endpoint}` was refused, since POST is not granted")
        }
        Some(_) => format!("its request to `{endpoint}` failed"),
    };
    for (name, text) in
        placeholders.iter().filter(|it| host.is_none_or(|own| !own.has_header(&it.0)))
    {
        cause += &format!(", and had a placeholder in the header `{}`", capitalised(name));
        if text.starts_with("Basic ") {
            cause += ", which takes the Base64 of USER:TOKEN";
        }
    }
    cause
}

/// `grant`, with what the requests need besides.
fn widened(mut grant: Grant, wanted: &[Wanted], flags: &ServerFlags) -> Grant {
    for Wanted { endpoint, is_post, placeholders } in wanted {
        grant.allows_post |= is_post;
        let known = grant.hosts.iter().position(|host| host.endpoint.is_same(endpoint));
        let position = known.unwrap_or_else(|| {
            grant.hosts.push(GrantedHost { endpoint: endpoint.clone(), headers: Vec::new() });
            grant.hosts.len() - 1
        });
        let host = &mut grant.hosts[position];
        for (name, text) in placeholders {
            if !host.has_header(name) {
                host.headers.extend(header_for(name, text, flags));
            }
        }
    }
    grant
}

/// The header with a variable in place of its token. The variable is the one that the server reads, since
/// the user has that set already.
fn header_for(name: &str, text: &str, flags: &ServerFlags) -> Option<Header> {
    let given =
        flags.env.iter().filter(|(_, value)| is_placeholder(value) && text.contains(*value));
    let is_for_token = |name: &str| ["TOKEN", "KEY"].iter().any(|word| name.contains(word));
    let variable = given.max_by_key(|(name, value)| (value.len(), is_for_token(name)));
    let variable = variable.map_or("TOKEN", |(name, _)| name);
    let start = &text[..text.to_ascii_lowercase().find(proagent_base::grant::PLACEHOLDER)?];
    let scheme = start.rfind([' ', '=']).map_or("", |end| &start[..=end]);
    let is_plain = scheme.chars().all(|c| c.is_ascii_alphabetic() || " =-_".contains(c));
    let scheme = if is_plain && scheme.len() <= MAX_SCHEME_BYTES { scheme } else { "" };
    let ending = if scheme == "Basic " { "_BASE64" } else { "" };
    Header::parse(&format!("{}: {scheme}${{{variable}{ending}}}", capitalised(name))).ok()
}

/// `X-Api-Key`, for `x-api-key`.
fn capitalised(header: &str) -> String {
    let mut name = proagent_base::text::one_line(header, 64);
    for at in Vec::from_iter([0].into_iter().chain(name.match_indices('-').map(|it| it.0 + 1))) {
        name.get_mut(at..=at).map(str::make_ascii_uppercase);
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_names_the_variable_that_held_its_placeholder() {
        let env = [("A_SITE", "a"), ("A_TOKEN", "my-placeholder"), ("B_USER", "my-placeholder")];
        let env = env.map(|(name, value)| (name.into(), value.into())).into();
        let flags = ServerFlags { env, ..ServerFlags::default() };
        let header = |name, text| header_for(name, text, &flags).unwrap().to_string();
        assert_eq!(header("x-api-key", "my-placeholder"), "X-Api-Key: ${A_TOKEN}");
        assert_eq!(
            header("authorization", "Bearer my-placeholder"),
            "Authorization: Bearer ${A_TOKEN}"
        );
        assert_eq!(header("a", "Basic me@a.test:my-placeholder"), "A: Basic ${A_TOKEN_BASE64}");
        assert_eq!(header("a", "Token token=PLACEHOLDER"), "A: Token token=${TOKEN}");
        assert_eq!(header("a", "${HOME} placeholder"), "A: ${TOKEN}");
    }
}
