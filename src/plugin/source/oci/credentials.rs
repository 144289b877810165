//! Finds the password that `docker login` or `oras login` stored for a registry.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;

use crate::plugin::source::children::Children;
use crate::storage::{self, MIB};
use crate::text::decode;

/// Docker keeps its own registry's password under an older address.
const DOCKER_HUB: (&str, &str) = ("docker.io", "https://index.docker.io/v1/");

/// The parts of Docker's `config.json` that hold passwords, or name the programs that do.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Config {
    auths: HashMap<String, Stored>,
    creds_store: String,
    cred_helpers: HashMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    /// `NAME:PASSWORD`, in Base64.
    auth: String,
    username: String,
    password: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct HelperReply {
    username: String,
    secret: String,
}

/// A name and a password. None if there is none, or it cannot be read.
pub fn find(registry: &str, children: &Children) -> Option<(String, String)> {
    let chosen = std::env::var_os("DOCKER_CONFIG").filter(|it| !it.is_empty()).map(PathBuf::from);
    let folder = chosen.or_else(|| Some(std::env::home_dir()?.join(".docker")))?;
    let text = decode(storage::read_regular(&folder.join("config.json"), MIB).ok()?)?;
    let config: Config = serde_json::from_str(&text).ok()?;

    let server = if registry == DOCKER_HUB.0 { DOCKER_HUB.1 } else { registry };
    let helper = config.cred_helpers.get(server).unwrap_or(&config.creds_store);
    from_helper(helper, server, children).or_else(|| {
        let (_, stored) = config.auths.iter().find(|(key, _)| host_of(key) == host_of(server))?;
        stored.decoded()
    })
}

fn from_helper(name: &str, server: &str, children: &Children) -> Option<(String, String)> {
    if name.is_empty() {
        return None;
    }
    let ask = |ending: &&str| {
        let mut command = Command::new(format!("docker-credential-{name}{ending}"));
        children.ask_helper(command.arg("get"), server.as_bytes()).ok()
    };
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let reply = endings.iter().find_map(ask)?;
    let HelperReply { username, secret } = serde_json::from_slice(&reply).ok()?;
    Some((username, secret))
}

/// Older versions of Docker wrote a whole URL as the key.
fn host_of(key: &str) -> &str {
    let address = key.split_once("://").map_or(key, |(_, address)| address);
    address.split('/').next().unwrap_or_default()
}

impl Stored {
    fn decoded(&self) -> Option<(String, String)> {
        if !self.password.is_empty() {
            return Some((self.username.clone(), self.password.clone()));
        }
        let both = String::from_utf8(BASE64_STANDARD.decode(&self.auth).ok()?).ok()?;
        both.split_once(':').map(|(name, password)| (name.into(), password.into()))
    }
}
