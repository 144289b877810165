//! Applies git's `http.*` settings for one URL: its proxy, certificates and extra headers. gix reads
//! few of them for its HTTP client, and none that are scoped as `http.<url>.*`.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gix::bstr::{BString, ByteSlice};
use gix::config::File;
use gix::config::file::Metadata;
use gix_transport::client::blocking_io::http;
use proagent_base::storage::{self, MIB};
use reqwest::blocking::ClientBuilder;
use reqwest::{NoProxy, Proxy};
use rustls::sign::CertifiedKey;
use url::Url;

use super::settings::expand_path;
use crate::plugin::authorities::{self, Certificate, TlsOptions};

const MAX_PEM_BYTES: u64 = 16 * MIB;

/// How closely a section fits a URL: the lengths of its host and its path, and whether it has a user.
type Fit = (usize, usize, bool);

/// gix's options for a connection to `url`, with the rest of the user's settings added, and the headers
/// `from_checkout` in place of the user's of the same names. Each error completes the sentence
/// "cannot fetch the URL: ".
pub fn apply(
    mut options: Box<dyn Any>,
    config: &File,
    from_checkout: &[String],
    url: &Url,
) -> Result<Box<dyn Any>, String> {
    let Some(http) = options.downcast_mut::<http::Options>() else { return Ok(options) };
    let settings = Settings { config, url };
    http.extra_headers = settings.extra_headers(|_, _| true);
    http.extra_headers.retain(|own| !has_header(from_checkout, header_name(own)));
    http.extra_headers.extend_from_slice(from_checkout);

    let tls = TlsOptions {
        also_trusted: if url.scheme() == "https" { settings.authorities()? } else { Vec::new() },
        // Most servers ask for no certificate, so one that cannot be used matters only once a fetch fails.
        identity: settings.identity().ok().flatten(),
        trusts_everyone: !settings.verifies(),
    };
    let tls = tls.into_config();
    let proxy = settings.proxy()?;
    let configure = move |builder: ClientBuilder| {
        let builder = builder.tls_backend_preconfigured(tls.clone());
        Ok(match &proxy {
            ProxyChoice::System => builder,
            ProxyChoice::Direct => builder.no_proxy(),
            ProxyChoice::Through(proxy) => builder.proxy(Proxy::clone(proxy)),
        })
    };
    let backend = http::reqwest::Options {
        configure_client: Some(Box::new(configure)),
        ..Default::default()
    };
    http.backend = Some(Arc::new(Mutex::new(backend)));
    Ok(options)
}

/// A CI's checkout keeps its token in the project's own settings, as a header for one server.
/// Nothing else is taken from those, since an archive can bring them with it.
pub fn checkout_headers(project: &Path, url: &Url) -> Vec<String> {
    let Ok(repository) = gix::discover(project) else { return Vec::new() };
    let config = repository.config_snapshot();
    Settings { config: config.plumbing(), url }.extra_headers(|meta, fit| {
        meta.source.kind() == gix::config::source::Kind::Repository
            && gix::config::section::is_trusted(meta)
            && fit != Fit::default()
    })
}

/// Whether one of `headers`, each `NAME: TEXT`, has this name.
pub fn has_header(headers: &[String], name: &str) -> bool {
    headers.iter().any(|it| header_name(it).eq_ignore_ascii_case(name))
}

fn header_name(header: &str) -> &str {
    header.split(':').next().unwrap_or_default()
}

/// Why the client certificate for `url` was left out, if it was.
pub fn identity_problem(config: &File, url: &Url) -> Option<String> {
    Settings { config, url }.identity().err().filter(|_| url.scheme() == "https")
}

enum ProxyChoice {
    System,
    Direct,
    Through(Box<Proxy>),
}

struct Settings<'a> {
    config: &'a File,
    url: &'a Url,
}

impl Settings<'_> {
    /// The values of `key` that count, in order. As in git, one does not if an earlier one fits the URL better.
    fn values(&self, key: &str, is_wanted: impl Fn(&Metadata, Fit) -> bool) -> Vec<BString> {
        let mut values = Vec::new();
        let mut best = Fit::default();
        for section in self.config.sections_by_name("http").into_iter().flatten() {
            let fit = match section.header().subsection_name() {
                Some(pattern) => fit(&pattern.to_str_lossy(), self.url),
                None => Some(Fit::default()),
            };
            let found = section.values(key);
            let counts = |fit: &Fit| *fit >= best && is_wanted(section.meta(), *fit);
            if let Some(fit) = fit.filter(counts).filter(|_| !found.is_empty()) {
                best = fit;
                values.extend(found);
            }
        }
        values
    }

    fn text(&self, key: &str) -> Option<String> {
        self.values(key, |_, _| true).pop().map(|value| value.to_string())
    }

    fn path(&self, variable: &str, key: &str) -> Option<PathBuf> {
        let text = std::env::var(variable).ok().or_else(|| self.text(key))?;
        (!text.is_empty()).then(|| expand_path(&text))
    }

    fn extra_headers(&self, is_wanted: impl Fn(&Metadata, Fit) -> bool) -> Vec<String> {
        let values = self.values("extraHeader", is_wanted);
        // An empty value clears the list.
        let kept = values.rsplit(|value| value.is_empty()).next().unwrap_or_default();
        kept.iter().map(|value| value.to_string()).collect()
    }

    fn proxy(&self) -> Result<ProxyChoice, String> {
        let address = match self.text("proxy") {
            None => return Ok(ProxyChoice::System),
            Some(address) if address.is_empty() => return Ok(ProxyChoice::Direct),
            Some(address) if address.contains("://") => address,
            Some(address) => format!("http://{address}"),
        };
        // The address may hold a password, so no message has it.
        let proxy = Proxy::all(&address).map_err(|_| "git's `http.proxy` is not an address")?;
        Ok(ProxyChoice::Through(proxy.no_proxy(NoProxy::from_env()).into()))
    }

    fn verifies(&self) -> bool {
        let is_off = |value: String| {
            ["false", "no", "off", "0"].contains(&value.to_ascii_lowercase().as_str())
        };
        std::env::var_os("GIT_SSL_NO_VERIFY").is_none()
            && !self.text("sslVerify").is_some_and(is_off)
    }

    /// These are trusted besides the system's.
    fn authorities(&self) -> Result<Vec<Certificate>, String> {
        let read = |path: &Path| {
            authorities::parse_certificates(&read_pem(path)?)
                .ok_or_else(|| not_pem(path, "certificates"))
        };
        let file = self.path("GIT_SSL_CAINFO", "sslCAInfo");
        let mut found = file.map_or(Ok(Vec::new()), |path| read(&path))?;
        if let Some(folder) = self.path("GIT_SSL_CAPATH", "sslCAPath") {
            found.extend(storage::children(&folder).filter_map(|it| read(&it).ok()).flatten());
        }
        Ok(found)
    }

    fn identity(&self) -> Result<Option<Arc<CertifiedKey>>, String> {
        let Some(certificate) = self.path("GIT_SSL_CERT", "sslCert") else { return Ok(None) };
        let key = self.path("GIT_SSL_KEY", "sslKey").unwrap_or_else(|| certificate.clone());
        let mut pem = read_pem(&certificate)?;
        if key != certificate {
            pem.push(b'\n');
            pem.extend(read_pem(&key)?);
        }
        authorities::parse_identity(&pem)
            .map(Some)
            .ok_or_else(|| not_pem(&key, "an unencrypted key"))
    }
}

fn read_pem(path: &Path) -> Result<Vec<u8>, String> {
    let bytes = storage::read_regular(path, MAX_PEM_BYTES).map_err(|error| {
        format!("cannot read `{}`, which git's settings name: {error}", path.display())
    })?;
    Ok(proagent_base::text::decode(bytes).unwrap_or_default().into_bytes())
}

fn not_pem(path: &Path, what: &str) -> String {
    format!("`{}`, which git's settings name, must hold {what} in PEM form", path.display())
}

/// None if `pattern` is not for `url`. In its host, `*` stands for one name.
fn fit(pattern: &str, url: &Url) -> Option<Fit> {
    let pattern = Url::parse(pattern).ok()?;
    let host = pattern.host_str()?;
    let path = pattern.path().trim_end_matches('/');
    let wanted = host.split('.');
    let names = url.host_str()?.split('.');
    let has_user = !pattern.username().is_empty();
    let fits = pattern.scheme() == url.scheme()
        && pattern.port_or_known_default() == url.port_or_known_default()
        && wanted.clone().count() == names.clone().count()
        && wanted.zip(names).all(|(wanted, name)| wanted == "*" || wanted == name)
        && format!("{}/", url.path()).starts_with(&format!("{path}/"))
        && (!has_user || pattern.username() == url.username());
    fits.then_some((host.len(), path.len(), has_user))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_section_that_fits_best_wins_wherever_it_stands() {
        let config: File = "[http \"https://git.example/team\"]\nproxy = team\n\
             [http \"https://*.example\"]\nproxy = any\n\
             [http \"https://git.example:8443\"]\nproxy = port\n\
             [http]\nproxy = usual"
            .parse()
            .unwrap();
        let proxy = |url: &str| {
            Settings { config: &config, url: &url.parse().unwrap() }.text("proxy").unwrap()
        };
        assert_eq!(proxy("https://git.example/team/plugins"), "team");
        assert_eq!(proxy("https://git.example/teammate/plugins"), "any");
        assert_eq!(proxy("https://git.example:8443/team"), "port");
        assert_eq!(proxy("https://git.example.com/team"), "usual");
        assert_eq!(proxy("http://git.example/team"), "usual");
    }
}
