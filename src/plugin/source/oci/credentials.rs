//! Finds the password or the token that `docker login` or `oras login` stored for a registry.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use proagent_base::storage::{self, MIB};
use proagent_base::text::{decode, one_line};
use serde::Deserialize;

use super::spec::DOCKER_HUB_NAMES;
use crate::plugin::source::children::Children;
use crate::plugin::source::web::Login;

/// Docker keeps its own registry's password under an older address.
const DOCKER_HUB_KEY: &str = "https://index.docker.io/v1/";

/// The endings of the keys under which a sign-in through the browser leaves tokens that are no passwords.
const OAUTH_KEY_ENDINGS: [&str; 2] = ["/access-token", "/refresh-token"];

/// The user's name by which a helper says that its secret is an identity token.
const IDENTITY_TOKEN_USER: &str = "<token>";

/// How a helper says that it has nothing for a registry.
const NOT_FOUND: &[u8] = b"credentials not found";

/// None if nothing is stored. An error says why what may be stored cannot be had, which matters only
/// if the registry turns out to want it.
pub type Lookup = Result<Option<Credential>, String>;

pub enum Credential {
    /// A password, or a token that the registry takes as it is.
    Login(Login),
    /// What the registry's token server exchanges for a token, as after `az acr login`.
    IdentityToken(String),
}

/// The parts of Docker's `config.json` that hold passwords, or name the programs that do.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Config {
    auths: BTreeMap<String, Stored>,
    creds_store: String,
    cred_helpers: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    /// `NAME:PASSWORD`, in Base64.
    auth: String,
    username: String,
    password: String,
    identitytoken: String,
    registrytoken: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct HelperReply {
    username: String,
    secret: String,
}

pub fn find(registry: &str, children: &Children) -> Lookup {
    let config = read_config()?;
    let keys = keys_for(registry);
    let own_helper = keys.iter().find_map(|key| Some((*key, config.cred_helpers.get(*key)?)));
    let (key, helper) = own_helper.unwrap_or((keys[0], &config.creds_store));
    match from_helper(helper, key, children) {
        Ok(Some(found)) => Ok(Some(found)),
        unhelped => config.stored(&keys).map_or(unhelped, |found| Ok(Some(found))),
    }
}

fn read_config() -> Result<Config, String> {
    let chosen = std::env::var_os("DOCKER_CONFIG").filter(|it| !it.is_empty()).map(PathBuf::from);
    let Some(folder) = chosen.or_else(|| Some(std::env::home_dir()?.join(".docker"))) else {
        return Ok(Config::default());
    };
    let path = folder.join("config.json");
    let unreadable = |why: String| format!("`{}` cannot be read: {why}", path.display());
    let text = match storage::read_regular(&path, MIB) {
        Ok(bytes) => decode(bytes).ok_or_else(|| unreadable("it is not text".into()))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Config::default()),
        Err(error) => return Err(unreadable(error.to_string())),
    };
    // serde's own message may quote a password.
    serde_json::from_str(&text).map_err(|it| unreadable(format!("line {} is wrong", it.line())))
}

/// What a registry's entry may be called, with the name that Docker uses first.
fn keys_for(registry: &str) -> Vec<&str> {
    if DOCKER_HUB_NAMES.contains(&registry) {
        return [DOCKER_HUB_KEY].into_iter().chain(DOCKER_HUB_NAMES).collect();
    }
    vec![registry]
}

fn from_helper(name: &str, key: &str, children: &Children) -> Lookup {
    if name.is_empty() {
        return Ok(None);
    }
    let program = format!("docker-credential-{name}");
    let ask = |ending: &str| {
        children.ask_helper(Command::new(format!("{program}{ending}")).arg("get"), key.as_bytes())
    };
    let reply = if cfg!(windows) { ask(".exe").or_else(|_| ask(".cmd")) } else { ask("") };
    let failed = |how: &str| {
        let program = one_line(&program, 100);
        format!("the credential helper `{program}`, which Docker's `config.json` names, {how}")
    };
    let reply = reply.map_err(|_| failed("is not on the PATH or cannot be started"))?;
    match serde_json::from_slice(&reply) {
        Ok(HelperReply { secret, .. }) if secret.is_empty() => Ok(None),
        Ok(HelperReply { username, secret }) if username == IDENTITY_TOKEN_USER => {
            Ok(Some(Credential::IdentityToken(secret)))
        }
        Ok(HelperReply { username, secret }) => Ok(Some(password(&username, &secret))),
        Err(_) if reply.starts_with(NOT_FOUND) => Ok(None),
        // Its reply is not quoted, since it may hold the secret.
        Err(_) => Err(failed("gave no usable answer")),
    }
}

fn password(user: &str, password: &str) -> Credential {
    Credential::Login(Login::Password { user: user.into(), password: password.into() })
}

/// Older versions of Docker wrote a whole URL as the key.
fn host_of(key: &str) -> &str {
    let address = key.split_once("://").map_or(key, |(_, address)| address);
    address.split('/').next().unwrap_or_default()
}

impl Config {
    /// As in Docker, an exact key comes before any other for the same host.
    fn stored(&self, keys: &[&str]) -> Option<Credential> {
        let exact = keys.iter().filter_map(|key| self.auths.get(*key));
        let by_host = self.auths.iter().filter(|(key, _)| {
            keys.contains(&host_of(key)) && !OAUTH_KEY_ENDINGS.iter().any(|it| key.ends_with(it))
        });
        exact.chain(by_host.map(|(_, stored)| stored)).find_map(Stored::credential)
    }
}

impl Stored {
    fn credential(&self) -> Option<Credential> {
        if !self.identitytoken.is_empty() {
            return Some(Credential::IdentityToken(self.identitytoken.clone()));
        } else if !self.registrytoken.is_empty() {
            return Some(Credential::Login(Login::Token(self.registrytoken.clone())));
        } else if !self.password.is_empty() {
            return Some(password(&self.username, &self.password));
        }
        let both = String::from_utf8(BASE64_STANDARD.decode(&self.auth).ok()?).ok()?;
        both.split_once(':').map(|(user, secret)| password(user, secret))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key of the entry that is chosen for `registry`, from entries with these keys.
    fn chosen(registry: &str, keys: &[&str]) -> Option<String> {
        let entry = |key: &&str| {
            (key.to_string(), Stored { password: key.to_string(), ..Stored::default() })
        };
        let config = Config { auths: keys.iter().map(entry).collect(), ..Config::default() };
        match config.stored(&keys_for(registry))? {
            Credential::Login(Login::Password { password, .. }) => Some(password),
            _ => panic!("only passwords are stored"),
        }
    }

    #[test]
    fn docker_hub_gets_its_password_under_each_name_and_never_an_oauth_token() {
        let tokens = ["access-token", "refresh-token"].map(|it| format!("{DOCKER_HUB_KEY}{it}"));
        for registry in DOCKER_HUB_NAMES {
            let all = [&tokens[0], "docker.io", DOCKER_HUB_KEY, &tokens[1]];
            assert_eq!(chosen(registry, &all).unwrap(), DOCKER_HUB_KEY);
            assert_eq!(chosen(registry, &all[..2]).unwrap(), "docker.io");
            assert_eq!(chosen(registry, &[&tokens[0], &tokens[1]]), None);
        }
    }

    #[test]
    fn an_exact_key_comes_before_an_older_one() {
        let keys = ["https://r.example/v1/", "r.example", "r.example:5000"];
        assert_eq!(chosen("r.example", &keys).unwrap(), "r.example");
        assert_eq!(chosen("r.example", &[keys[0], keys[2]]).unwrap(), keys[0]);
        assert_eq!(chosen("other.example", &keys), None);
    }
}
