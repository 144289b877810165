//! Which registry has a package, and how to sign in there. That comes from the environment and the
//! user's own `.npmrc`. A project's `.npmrc` is never read, since it could send a token anywhere.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deno_npmrc::{NPM_DEFAULT_REGISTRY, NpmRc, NpmRegistryUrl, RegistryConfig, ResolvedNpmRc};
use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, MIB};
use proagent_base::text::{Decoded, one_line};
use url::Url;

use crate::name::unscoped;

pub struct Registries(ResolvedNpmRc);

struct Environment(Vec<(OsString, OsString)>);

impl sys_traits::BaseEnvVar for Environment {
    fn base_env_var_os(&self, key: &OsStr) -> Option<OsString> {
        let is_same = |name: &OsStr| name == key || cfg!(windows) && name.eq_ignore_ascii_case(key);
        self.0.iter().find(|(name, _)| is_same(name)).map(|(_, value)| value.clone())
    }
}

impl Environment {
    /// npm takes its variables in any case. Lower case wins here.
    fn setting(&self, variable: &str) -> Option<&OsStr> {
        let is_set =
            |it: &&(OsString, OsString)| it.0.eq_ignore_ascii_case(variable) && !it.1.is_empty();
        self.0.iter().filter(is_set).max().map(|(_, value)| value.as_os_str())
    }
}

impl Registries {
    pub fn of_user() -> Result<Self> {
        let environment = Environment(std::env::vars_os().collect());
        let chosen = environment.setting("npm_config_userconfig").map(PathBuf::from);
        let path = chosen.unwrap_or("~/.npmrc".into());
        let path = match path.strip_prefix("~") {
            Ok(rest) => std::env::home_dir().map(|home| home.join(rest)),
            Err(_) => Some(path),
        };
        // People name `/dev/null` to have no settings.
        let bytes = match path.filter(|path| path.is_file()) {
            Some(path) => storage::read_regular(&path, MIB)
                .map_err(|error| Error::io("read", &path, &error))?,
            None => Vec::new(),
        };
        Self::new(&environment, &Decoded::new(&bytes).text)
    }

    /// No error quotes a setting, since any may hold a password.
    fn new(environment: &Environment, npmrc: &str) -> Result<Self> {
        let chosen = environment.setting("npm_config_registry").map(OsStr::to_string_lossy);
        let url =
            Url::parse(chosen.as_deref().unwrap_or(NPM_DEFAULT_REGISTRY)).map_err(|error| {
                Error::plugin(format!("`npm_config_registry` is not a URL: {error}"))
            })?;
        let settings = NpmRc::parse(environment, npmrc)
            .map_err(|_| Error::plugin("your `.npmrc` has a line that is not a setting"))?;
        let resolved = settings.as_resolved(&NpmRegistryUrl { url, from_env: chosen.is_some() });
        resolved.map(Self).map_err(|_| Error::plugin("a `registry` in your `.npmrc` is not a URL"))
    }

    /// The package's registry, as it may be shown.
    pub(crate) fn shown(&self, name: &str) -> String {
        self.0.get_registry_url(name).origin().ascii_serialization()
    }

    /// Where the list of a package's versions is.
    pub(crate) fn versions_url(&self, name: &str) -> Result<Url> {
        self.url_in_registry(name, &name.replace('/', "%2f"))
    }

    /// Where nearly every registry keeps a tarball.
    pub(crate) fn usual_tarball_url(&self, name: &str, version: &str) -> Result<Url> {
        self.url_in_registry(name, &format!("{name}/-/{}-{version}.tgz", unscoped(name)))
    }

    fn url_in_registry(&self, name: &str, path: &str) -> Result<Url> {
        let registry = self.0.get_registry_url(name);
        let url = registry.join(path).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let invalid = || Error::plugin(format!("the registry for `{name}` is not an https URL"));
        url.map(without_login).ok_or_else(invalid)
    }

    /// Where to ask for a tarball that the registry says is at `listed`.
    pub(crate) fn listed_tarball_url(&self, name: &str, listed: &str) -> Result<Url> {
        let registry = self.0.get_registry_url(name);
        let url = registry.join(listed).map_err(|_| Error::plugin("its tarball has no address"))?;
        let mut url = without_login(self.0.replace_tarball_url(url, name));
        // A registry behind a proxy may not know that it is reached over https. And one that is elsewhere
        // must not get to call the plain services of this machine.
        if registry.scheme() == "https" {
            url.set_scheme("https").ok();
        }
        Ok(url)
    }

    /// The `Authorization` header for a request to `url` about the package `name`.
    pub(crate) fn authorization(&self, name: &str, url: &Url) -> Result<Option<String>> {
        if let Some(config) =
            self.0.tarball_config_for_package(url, name).filter(|it| it.has_auth())
        {
            return header_of(config).map(Some);
        }
        let registry = self.0.get_registry_url(name);
        let password = registry.password().filter(|_| registry.origin() == url.origin());
        let decode = |text| Vec::from_iter(percent_encoding::percent_decode_str(text));
        Ok(password.map(|password| basic(&decode(registry.username()), &decode(password))))
    }
}

fn without_login(mut url: Url) -> Url {
    url.set_password(None).and_then(|()| url.set_username("")).ok();
    url
}

fn header_of(config: &RegistryConfig) -> Result<String> {
    if let Some(token) = &config.auth_token {
        return Ok(format!("Bearer {}", expanded(token)?));
    } else if let Some(pair) = &config.auth {
        return Ok(format!("Basic {}", expanded(pair)?));
    }
    let user = config.username.as_deref().or(config.email.as_deref()).unwrap_or_default();
    let password = BASE64_STANDARD
        .decode(expanded(config.password.as_deref().unwrap_or_default())?)
        .map_err(|_| Error::plugin("a `_password` in your `.npmrc` is not in Base64"))?;
    Ok(basic(expanded(user)?.as_bytes(), &password))
}

fn basic(user: &[u8], password: &[u8]) -> String {
    format!("Basic {}", BASE64_STANDARD.encode([user, b":", password].concat()))
}

/// Fails if the value still has a `${VARIABLE}`, which means that the variable is not set.
fn expanded(value: &str) -> Result<&str> {
    match value.split_once("${").and_then(|(_, rest)| rest.split_once('}')) {
        Some((variable, _)) => Err(Error::plugin(format!(
            "your `.npmrc` signs in with the variable `{}`, which is not set",
            one_line(variable, 100)
        ))),
        None => Ok(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn registries(variables: &[(&str, &str)], npmrc: &str) -> Result<Registries> {
        let variables = variables.iter().map(|(name, value)| (name.into(), value.into()));
        Registries::new(&Environment(variables.collect()), npmrc)
    }

    fn header(registries: &Registries, name: &str, url: &str) -> Option<String> {
        registries.authorization(name, &url.parse().unwrap()).unwrap()
    }

    #[test]
    fn a_scope_wins_over_the_environment_which_wins_over_the_file() {
        let npmrc = "registry=https://file.example/\r\n@s:registry=https://scope.example/npm\r\n";
        let url = |variables, name| {
            registries(variables, npmrc).unwrap().versions_url(name).unwrap().to_string()
        };
        let chosen = &[("NPM_CONFIG_REGISTRY", "https://chosen.example/a")];
        assert_eq!(url(chosen, "@s/a"), "https://scope.example/npm/@s%2fa");
        assert_eq!(url(chosen, "@t/a"), "https://chosen.example/a/@t%2fa");
        assert_eq!(url(&[("npm_config_registry", "")], "a"), "https://file.example/a");
        assert_eq!(registries(&[], "").unwrap().shown("a"), NPM_DEFAULT_REGISTRY);
        assert!(registries(&[("npm_config_registry", "no url")], "").is_err());
    }

    #[test]
    fn each_way_of_signing_in_gives_its_header() {
        for (lines, expected) in [
            ("//r.example/:_authToken=${TOKEN}", "Bearer t0"),
            ("//r.example/:_auth=\"bWU6cHc=\"", "Basic bWU6cHc="),
            ("//r.example/:_auth=bWU6cHc=", "Basic bWU6cHc="),
            ("//r.example/:username=me\n//r.example/:_password=cHc=", "Basic bWU6cHc="),
            ("registry=https://me:p%77@r.example/", "Basic bWU6cHc="),
        ] {
            let npmrc = format!("registry=https://r.example/\n{lines}\n");
            let registries = registries(&[("TOKEN", "t0")], &npmrc).unwrap();
            assert_eq!(registries.versions_url("a").unwrap().as_str(), "https://r.example/a");
            assert_eq!(header(&registries, "a", "https://r.example/a").unwrap(), expected);
            for other in ["https://r.example:444/a", "https://r.example.org/a"] {
                assert_eq!(header(&registries, "a", other), None, "{other}");
            }
        }
    }

    #[test]
    fn a_variable_that_is_not_set_is_named_when_it_is_needed() {
        let registries = registries(&[], "//r.example/:_authToken=${TOKEN}").unwrap();
        assert_eq!(header(&registries, "a", "https://other.example/a"), None);
        let error = registries.authorization("a", &"https://r.example/a".parse().unwrap());
        assert!(error.unwrap_err().to_string().contains("`TOKEN`, which is not set"));
    }

    #[test]
    fn a_mirror_is_asked_for_the_tarballs_that_it_lists_and_never_in_plain_http() {
        let registries = registries(&[], "registry=https://r.example/npm/").unwrap();
        let url = |listed: &str| registries.listed_tarball_url("a", listed).unwrap().to_string();
        assert_eq!(url(&format!("{NPM_DEFAULT_REGISTRY}/a.tgz")), "https://r.example/npm/a.tgz");
        assert_eq!(url("http://r.example/a.tgz"), "https://r.example/a.tgz");
    }
}
