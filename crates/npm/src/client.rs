//! Asks registries for packages' versions and tarballs, several at a time.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use deno_npm::registry::{NpmPackageInfo, NpmPackageVersionInfo};
use deno_semver::Version;
use flate2::bufread::GzDecoder;
use proagent_base::error::{Error, Result};
use proagent_base::storage::{self, MIB};
use proagent_base::text::one_line;
use tokio::sync::{OnceCell, Semaphore};
use url::Url;

use crate::name::is_package_name;
use crate::registries::Registries;
use crate::tarball::GZIP_MAGIC;
use crate::tree::{MAX_PACKAGES, Package, too_many_packages};

/// How many requests are under way at once.
pub(crate) const PARALLEL_REQUESTS: usize = 24;

/// The short form of a list of versions, which leaves out the documentation of each.
const VERSIONS_TYPE: &str =
    "application/vnd.npm.install-v1+json, application/json;q=0.8, */*;q=0.1";

/// One package's list of versions, and all those of one tree.
const MAX_VERSIONS_BYTES: u64 = 128 * MIB;
const MAX_ALL_VERSIONS_BYTES: u64 = 1024 * MIB;

/// Makes requests, with the caller's proxies, certificates and time limits.
pub trait Http {
    /// Follows redirects, and sends the authorization to the first server alone.
    fn get(&self, request: &Request) -> impl Future<Output = Result<Response>>;
}

pub struct Request {
    pub url: Url,
    pub accept: &'static str,
    /// Whether the body may come in gzip. It is handed back as it came.
    pub accepts_gzip: bool,
    pub authorization: Option<String>,
    /// None for the caller's own limit on a download.
    pub max_bytes: Option<u64>,
}

pub enum Response {
    Body(Vec<u8>),
    /// The status, and that in words.
    Refusal(u16, String),
}

/// None if the registry has no such package.
pub(crate) type Versions = Option<Arc<NpmPackageInfo>>;

pub struct Client<H> {
    http: H,
    registries: Registries,
    turns: Semaphore,
    versions: RefCell<HashMap<String, Rc<OnceCell<Versions>>>>,
    versions_bytes: Cell<u64>,
}

impl<H: Http> Client<H> {
    pub fn new(http: H, registries: Registries) -> Self {
        let turns = Semaphore::new(PARALLEL_REQUESTS);
        Self { http, registries, turns, versions: RefCell::default(), versions_bytes: Cell::new(0) }
    }

    /// Each package's are fetched once.
    pub(crate) async fn versions(&self, name: &str) -> Result<Versions> {
        let cell = self.versions.borrow_mut().entry(name.into()).or_default().clone();
        // Some that are looked at are then left out, such as those for other platforms.
        if self.versions.borrow().len() > 2 * MAX_PACKAGES {
            return Err(Error::plugin(too_many_packages()));
        }
        cell.get_or_try_init(|| self.fetch_versions(name)).await.cloned()
    }

    /// None if they have not been fetched.
    pub(crate) fn known_versions(&self, name: &str) -> Option<Versions> {
        self.versions.borrow().get(name)?.get().cloned()
    }

    /// Why a package is missing, in words.
    pub(crate) fn no_such_package(&self, name: &str) -> String {
        format!("the registry at {} has no package `{name}`", self.registries.shown(name))
    }

    async fn fetch_versions(&self, name: &str) -> Result<Versions> {
        if !is_package_name(name) {
            return Ok(None);
        }
        let _turn = self.turns.acquire().await;
        let request = Request {
            accept: VERSIONS_TYPE,
            accepts_gzip: true,
            max_bytes: Some(MAX_VERSIONS_BYTES),
            ..self.request(name, self.registries.versions_url(name)?)?
        };
        let body = match self.http.get(&request).await? {
            Response::Body(body) => body,
            Response::Refusal(404, _) => return Ok(None),
            Response::Refusal(status, words) => {
                return Err(refusal(&request, name, status, &words));
            }
        };
        let (mut info, size) =
            off_thread(move || parse_versions(body)).await.map_err(|problem| {
                let (registry, problem) = (self.registries.shown(name), one_line(&problem, 200));
                Error::plugin(format!(
                    "what {registry} sent for `{name}` is no list of versions: {problem}"
                ))
            })?;
        self.versions_bytes.update(|total| total + size);
        if self.versions_bytes.get() > MAX_ALL_VERSIONS_BYTES {
            let limit = MAX_ALL_VERSIONS_BYTES / MIB;
            return Err(Error::plugin(format!("the lists of versions come to over {limit} MiB")));
        }
        // A registry must not answer for one package with another.
        info.name = name.into();
        Ok(Some(info.into()))
    }

    /// The bytes are not checked yet.
    pub(crate) async fn tarball(&self, package: &Package) -> Result<Vec<u8>> {
        let Package { name, version, .. } = package;
        // A lock holds no address. Guessing it spares a list of versions, which is often the larger.
        if self.known_versions(name).is_none() {
            let request = self.request(name, self.registries.usual_tarball_url(name, version)?)?;
            if let Response::Body(body) = self.http.get(&request).await? {
                return Ok(body);
            }
        }
        let versions = self.versions(name).await?;
        let versions = versions.ok_or_else(|| Error::plugin(self.no_such_package(name)))?;
        let dist =
            release(&versions, version).and_then(|it| it.dist.as_ref()).ok_or_else(|| {
                let registry = self.registries.shown(name);
                Error::plugin(format!("the registry at {registry} does not have that version"))
            })?;
        let request =
            self.request(name, self.registries.listed_tarball_url(name, &dist.tarball)?)?;
        match self.http.get(&request).await? {
            Response::Body(body) => Ok(body),
            Response::Refusal(status, words) => Err(refusal(&request, name, status, &words)),
        }
    }

    fn request(&self, name: &str, url: Url) -> Result<Request> {
        let authorization = self.registries.authorization(name, &url)?;
        Ok(Request { url, accept: "*/*", accepts_gzip: false, authorization, max_bytes: None })
    }
}

fn release<'a>(info: &'a NpmPackageInfo, version: &str) -> Option<&'a NpmPackageVersionInfo> {
    info.versions.get(&Version::parse_from_npm(version).ok()?)
}

/// Also returns the size of the text.
fn parse_versions(mut body: Vec<u8>) -> Result<(NpmPackageInfo, u64), String> {
    if body.starts_with(GZIP_MAGIC) {
        body = storage::read_bounded(GzDecoder::new(&body[..]), 0, MAX_VERSIONS_BYTES)
            .map_err(|error| error.to_string())?;
    }
    let size = body.len() as u64;
    Ok((NpmPackageInfo::from_packument_bytes(body)?, size))
}

fn refusal(request: &Request, name: &str, status: u16, words: &str) -> Error {
    let server = request.url.origin().ascii_serialization();
    let advice = match (status, &request.authorization) {
        (401 | 403, None) => "; a token for it can go in the `.npmrc` of your home folder",
        (401 | 403, Some(_)) => "; check the token for it in your `.npmrc`",
        _ => "",
    };
    Error::plugin(format!("{server} answered {words} for `{name}`{advice}"))
}

/// Runs `work` on another thread, so that downloads go on meanwhile.
pub(crate) async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) => std::panic::resume_unwind(error.into_panic()),
    }
}
