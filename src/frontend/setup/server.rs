//! The flags of `init` that name a framework, and say how to start it if it is a server.

use proagent_base::error::{Error, Result};
use proagent_base::grant::is_placeholder;
use proagent_base::text::one_line;
use proagent_view::mask_prose;

use crate::host::tools::Translation;
use crate::host::{Host, SelectedPlugin};
use crate::plugin::source::Location;
use crate::project::{Configured, Project, ServerFlags};

pub const TOKEN_PLACEHOLDER: &str = "proagent-placeholder";

/// A name that ends in one of these words is for a credential.
const CREDENTIAL_WORDS: [&str; 11] = [
    "apikey",
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "key",
    "pass",
    "password",
    "pat",
    "secret",
    "token",
];

/// So long a run of letters and digits is a key, whatever its name.
const MIN_KEY_BYTES: usize = 24;

#[derive(Default)]
pub struct ServerRequest {
    pub name: Option<String>,
    pub flags: ServerFlags,
}

impl ServerRequest {
    pub fn is_empty(&self) -> bool {
        self.name.is_none() && self.flags.is_empty()
    }

    /// Makes `wanted` the entry that the project is to have.
    pub(super) fn apply_to(
        &self,
        host: &Host,
        project: &Project,
        wanted: &mut SelectedPlugin,
    ) -> Result<()> {
        self.refuse_credentials()?;
        self.pick_entry(host, &host.configured(project), wanted)?;
        let mut typed = self.flags.clone();
        // The file is for the whole team, whose checkouts are elsewhere.
        let translation = Translation::new(host.root());
        for text in typed.args.iter_mut().chain(typed.env.values_mut()) {
            translation.to_guest(text);
        }
        wanted.entry.flags.update(&typed);
        check_asked(host, wanted)
    }

    /// A name picks among the project's entries, or makes a new one. Another version of a package takes
    /// the place of the one that the project has.
    fn pick_entry(
        &self,
        host: &Host,
        configured: &[SelectedPlugin],
        wanted: &mut SelectedPlugin,
    ) -> Result<()> {
        let location = wanted.location().map_err(|it| super::refusal(wanted, &it))?.clone();
        let is_known = configured.iter().any(|it| it.entry == wanted.entry);
        let earlier = match &self.name {
            Some(_) => configured.iter().find(|it| it.entry.name == self.name),
            None if is_known => None,
            None => configured.iter().find(|it| is_same_package(it, &location)),
        };
        match earlier {
            Some(earlier) if earlier.is_at(&location) => wanted.entry = earlier.entry.clone(),
            Some(earlier) if is_same_package(earlier, &location) => {
                let spec = location.spec(host.root());
                wanted.entry = Configured { spec, pin: None, ..earlier.entry.clone() };
            }
            Some(earlier) => {
                let (name, spec) = (host.name_of(earlier, None), host.spec_of(earlier));
                return Err(Error::invalid_input(format!(
                    "the name `{name}` is taken by `{spec}`"
                ))
                .with_hint(format!("give another, or first run `proagent plugin remove {name}`")));
            }
            None if self.name.is_some() && is_known => {
                let Configured { spec, pin, .. } = wanted.entry.clone();
                wanted.entry =
                    Configured { name: self.name.clone(), pin, ..Configured::from_spec(spec) };
            }
            None => {
                wanted.entry.name = self.name.clone().or(wanted.entry.name.take());
                return Ok(());
            }
        }
        wanted.permit = earlier.and_then(|earlier| earlier.permit.clone());
        Ok(())
    }

    /// The error never quotes the value.
    fn refuse_credentials(&self) -> Result<()> {
        let safe = with_placeholders(&self.flags);
        let in_env = self.flags.env.iter().find(|(name, value)| safe.env[*name] != **value);
        let in_env = in_env.map(|(name, _)| format!("`--env {}`", one_line(name, 64)));
        let in_args =
            self.flags.args.iter().zip(&safe.args).position(|(typed, safe)| typed != safe);
        let in_args = in_args.map(|position| format!("`--arg` number {}", position + 1));
        let Some(place) = in_env.or(in_args) else { return Ok(()) };
        let message = format!(
            "{place} seems to hold a credential, which the server would get and `proagent.toml` would store"
        );
        Err(Error::invalid_input(message).with_hint(
            "give the word `placeholder` there, and the real one by `--allow-net HOST --net-header 'NAME: ${VARIABLE}'`; \
             if it is no credential, write it into `proagent.toml` yourself",
        ))
    }
}

/// Agents put a server's name before each of its tools', and take few characters there.
pub fn is_server_name(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// The same flags, with a placeholder for whatever may be a credential.
pub fn with_placeholders(flags: &ServerFlags) -> ServerFlags {
    let safe = |name: &str, value: &str| {
        if holds_credential(name, value) { TOKEN_PLACEHOLDER.to_owned() } else { value.to_owned() }
    };
    let before = std::iter::once("").chain(flags.args.iter().map(String::as_str));
    let args = flags.args.iter().zip(before).map(|(arg, before)| match arg.split_once('=') {
        Some((flag, value)) if flag.starts_with('-') => format!("{flag}={}", safe(flag, value)),
        _ if before.starts_with('-') && !before.contains('=') && !arg.starts_with('-') => {
            safe(before, arg)
        }
        _ => safe("", arg),
    });
    let env = flags.env.iter().map(|(name, value)| (name.clone(), safe(name, value)));
    ServerFlags { args: args.collect(), env: env.collect(), ..flags.clone() }
}

/// Whether the value of a variable or a flag with this name may be a credential.
fn holds_credential(name: &str, value: &str) -> bool {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric());
        Vec::from_iter(words.map(str::to_ascii_lowercase))
    };
    let is_for_credential =
        words(name).last().is_some_and(|it| CREDENTIAL_WORDS.contains(&it.as_str()));
    let is_switch = ["", "0", "1", "true", "false", "on", "off", "yes", "no", "none"]
        .contains(&value.to_ascii_lowercase().as_str());
    let is_path = value.starts_with("./") || value.starts_with("/workspace");
    let is_key = |word: &String| {
        word.len() >= MIN_KEY_BYTES
            && word.contains(|c: char| c.is_ascii_digit())
            && word.contains(|c: char| c.is_ascii_alphabetic())
    };
    let assignment = format!("{name}={value}");
    let url = url::Url::parse(value).ok();
    let mut in_query = url.iter().flat_map(|url| url.query_pairs());
    !is_placeholder(value)
        && !is_switch
        && (is_for_credential && !is_path
            || in_query.any(|(name, value)| holds_credential(&name, &value))
            || mask_prose(&assignment) != assignment
            || !value.starts_with('/') && words(value).iter().any(is_key))
}

pub(super) fn is_same_package(selected: &SelectedPlugin, location: &Location) -> bool {
    match (&selected.location, location) {
        (Ok(Location::Remote(own)), Location::Remote(other)) => {
            own.url().starts_with("npm:") && own.url() == other.url()
        }
        _ => false,
    }
}

/// Fails if a listed server lacks a variable that only the user can give.
fn check_asked(host: &Host, wanted: &SelectedPlugin) -> Result<()> {
    let server = wanted.entry.name.as_deref().and_then(|name| host.registry().server(name));
    let Some(server) = server.filter(|it| wanted.is_at(&Location::Remote(it.spec.clone()))) else {
        return Ok(());
    };
    let missing =
        server.asks.iter().filter(|(name, _)| !wanted.entry.flags.env.contains_key(*name));
    let (what, flags): (Vec<&str>, Vec<String>) =
        missing.map(|(name, what)| (what.as_str(), format!("--env {name}=…"))).unzip();
    if what.is_empty() {
        return Ok(());
    }
    Err(Error::invalid_input(format!("`{}` needs {}", server.name, what.join(", and ")))
        .with_hint(format!("add `{}`", flags.join(" "))))
}

/// A short name for a server from the name of its package: `memory` for `@a/server-memory`, and `eslint`
/// for `@eslint/mcp`. It is empty if nothing is left.
pub(super) fn short_name(package: &str) -> String {
    let telling = |part: &str| {
        let words = part.split(|c: char| !c.is_ascii_alphanumeric());
        Vec::from_iter(words.filter(|it| !["", "mcp", "server"].contains(it))).join("-")
    };
    package.rsplit('/').map(telling).find(|name| !name.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_is_known_by_its_name_or_its_look() {
        let random = "9f3Kx7Qw2Lm8Zp4Rt6Yv1Bn5Cd0H";
        let url = format!("postgres://app:{}@db.test/shop", &random[..12]);
        for (name, value) in [
            ("WIKI_TOKEN", "abc"),
            ("--api-key", "abc"),
            ("A", random),
            ("", &url),
            ("URL", "https://a.test/?key=abc"),
        ] {
            assert!(holds_credential(name, value), "{name}={value}");
        }
        for (name, value) in [
            ("WIKI_TOKEN", "my-Placeholder"),
            ("USE_AUTH", "false"),
            ("MAX_TOKENS", "4000"),
            ("TOKEN_URL", "https://a.test/token"),
            ("SLACK_TEAM_ID", "T01ABCDEF23"),
            ("", "/workspace/docs"),
        ] {
            assert!(!holds_credential(name, value), "{name}={value}");
        }
    }

    #[test]
    fn a_short_name_keeps_what_tells_packages_apart() {
        let packages = ["@a/server-memory", "@eslint/mcp", "mcp-server", "team.wiki-mcp"];
        assert_eq!(packages.map(short_name), ["memory", "eslint", "", "team-wiki"]);
    }
}
