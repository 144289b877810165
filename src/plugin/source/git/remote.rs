//! Talks to a git server, with the user's own git settings but never a prompt. Each error
//! completes the sentence "cannot fetch the URL: ".

use std::cell::Cell;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::progress::Discard;
use gix::remote::Direction;
use gix::remote::fetch::{Shallow, Tags};
use gix_transport::client::blocking_io::Transport;
use proagent_base::remedy::Remedy;
use proagent_base::text::{closest, one_line};

use super::credentials::SignIn;
use super::spec::{self, Target, UrlSpec};
use super::ssh::Ssh;
use super::{http_settings, settings};
use crate::plugin::authorities;
use crate::plugin::source::children::Children;
use crate::plugin::source::fetch_error::{FetchError, describe};

pub struct Remote<'a> {
    pub repository: gix::Repository,
    spec: &'a UrlSpec,
    folder: &'a Path,
    project: &'a Path,
    max_bytes: u64,
    interrupt: &'a AtomicBool,
    ssh: Ssh<'a>,
    sign_in: SignIn<'a>,
    checkout_headers: Cell<CheckoutHeaders>,
}

/// What has become of the headers in the project's own settings.
#[derive(Clone, Copy, PartialEq)]
enum CheckoutHeaders {
    NotSent,
    Sent,
    Refused,
}

/// A ref that the server offers, and the commit that it leads to.
struct Offered {
    name: String,
    commit: ObjectId,
}

impl Offered {
    fn short_name(&self) -> &str {
        ["refs/heads/", "refs/tags/"]
            .iter()
            .find_map(|it| self.name.strip_prefix(it))
            .unwrap_or(&self.name)
    }
}

impl<'a> Remote<'a> {
    /// Makes an empty bare repository in `folder`. The URL is never written into it.
    pub fn new(
        spec: &'a UrlSpec,
        folder: &'a Path,
        project: &'a Path,
        max_bytes: u64,
        interrupt: &'a AtomicBool,
        children: &'a Children,
    ) -> Result<Self, String> {
        let repository = new_repository(folder, gix::hash::Kind::Sha1, max_bytes, project, spec)?;
        let ssh = Ssh { log: folder.with_file_name("ssh.log"), children };
        let sign_in = SignIn::new(spec, children);
        let checkout_headers = Cell::new(CheckoutHeaders::NotSent);
        Ok(Self {
            repository,
            spec,
            folder,
            project,
            max_bytes,
            interrupt,
            ssh,
            sign_in,
            checkout_headers,
        })
    }

    /// Returns the commit, and the ref and subfolder that the spec turned out to name.
    pub fn fetch(
        &mut self,
        pinned: Option<&str>,
    ) -> Result<(ObjectId, Option<String>, String), FetchError> {
        let offered = self.sign_in_and_list()?;
        // A repository can hold only objects that are named by its own kind of hash.
        if let Some(hash) = offered.first().map(|it| it.commit.kind())
            && hash != self.repository.object_hash()
        {
            let folder = self.folder.join("other");
            self.repository =
                new_repository(&folder, hash, self.max_bytes, self.project, self.spec)?;
        }
        let (reference, path) = match &self.spec.target {
            Target::Named { reference, path } => (reference.clone(), path.clone()),
            Target::BrowserUrl(rest) => {
                let reference = ref_of_page(rest, &offered);
                (Some(reference.into()), spec::subfolder(&rest[reference.len()..])?)
            }
        };
        let (commit, tip) = match pinned
            .or(reference.as_deref())
            .and_then(|it| ObjectId::from_hex(it.as_bytes()).ok())
        {
            Some(commit) => (commit, offered.iter().find(|tip| tip.commit == commit)),
            None => choose(reference.as_deref(), &offered).map(|tip| (tip.commit, Some(tip)))?,
        };

        let shallow = Shallow::DepthAtRemote(std::num::NonZeroU32::MIN);
        let wanted = tip.map_or_else(|| commit.to_string(), |tip| tip.name.clone());
        let mut received = self.receive(&[&format!("+{wanted}:refs/fetched")], shallow);
        if received.is_err() && tip.is_none() && !self.interrupt.load(Ordering::Relaxed) {
            // An older server gives out a commit only as part of some ref's history.
            received = self.receive(
                &["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"],
                Shallow::NoChange,
            );
        }
        received.map_err(|error| self.explain(&error))?;
        if self.repository.find_commit(commit).is_ok() {
            return Ok((commit, reference, path));
        }
        let message = format!("the repository has no commit {commit}");
        Err(if pinned.is_some() {
            FetchError::with_remedy(message, Remedy::MovePin)
        } else {
            message.into()
        })
    }

    /// Tries the checkout's headers, then the user's helpers, then `.netrc`.
    fn sign_in_and_list(&self) -> Result<Vec<Offered>, FetchError> {
        let list = || self.list().map_err(|error| self.explain(&error));
        let mut listed = list();
        // A CI job's token is often good for the job's own repository alone.
        if let Err(first) = &listed
            && self.checkout_headers.get() == CheckoutHeaders::Sent
        {
            self.checkout_headers.set(CheckoutHeaders::Refused);
            listed = list().map_err(|second| second.after_checkouts_header(first));
        }
        if listed.is_err() && self.sign_in.try_second_choice() {
            listed = list();
        }
        listed
    }

    fn list(&self) -> gix::Result<Vec<Offered>> {
        let remote =
            self.remote(&["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*", "HEAD"])?;
        let connection = self.connect(&remote)?;
        let (map, _) = connection.ref_map(Discard, Default::default())?;
        let offered = map.remote_refs.iter().filter_map(|offered| {
            let (name, target, peeled) = offered.unpack();
            Some(Offered { name: name.to_str().ok()?.into(), commit: peeled.or(target)?.into() })
        });
        Ok(offered.collect())
    }

    fn receive(&self, refspecs: &[&str], shallow: Shallow) -> gix::Result<()> {
        let remote = self.remote(refspecs)?;
        let connection = self.connect(&remote)?;
        let prepared = connection.prepare_fetch(Discard, Default::default())?;
        prepared.with_shallow(shallow).receive(Discard, self.interrupt).map(drop)
    }

    fn remote(&self, refspecs: &[&str]) -> gix::Result<gix::Remote<'_>> {
        let remote = self.repository.remote_at(self.spec.url.as_str())?.with_fetch_tags(Tags::None);
        remote.with_refspecs(refspecs.iter().copied(), Direction::Fetch)
    }

    fn connect<'r, 'repo>(
        &'r self,
        remote: &'r gix::Remote<'repo>,
    ) -> gix::Result<gix::remote::Connection<'r, 'r, 'repo, Box<dyn Transport + Send>>> {
        // The user's rewrite rules may have turned any URL into an ssh one.
        let (url, _) = remote.sanitized_url_and_version(Direction::Fetch)?;
        let mut connection = if url.scheme == gix::url::Scheme::Ssh {
            let transport = self.ssh.connect(&self.repository, &url);
            remote.to_connection_with_transport(transport.map_err(gix::Error::from_error)?)
        } else {
            remote.connect(Direction::Fetch)?
        };
        let address = url.to_bstring();
        let mut from_checkout = Vec::new();
        if let Some(options) = self.repository.transport_options(address.as_bstr(), None)?
            && let Ok(address) = address.to_string().parse()
        {
            from_checkout = self.headers_from_checkout(&address);
            let config = self.repository.config_snapshot();
            let options =
                http_settings::apply(options, config.plumbing(), &from_checkout, &address);
            let refuse = |problem| gix::Error::from_error(std::io::Error::other(problem));
            connection.set_transport_options(options.map_err(refuse)?);
        }
        super::shallow::keep_depth_absolute(connection.transport_mut());
        // Servers refuse a request that has this header twice.
        let is_signed_in = http_settings::has_header(&from_checkout, "Authorization");
        Ok(connection.with_credentials(move |action| {
            if is_signed_in {
                Ok(self.sign_in.decline())
            } else {
                self.sign_in.answer(&self.repository, &action)
            }
        }))
    }

    fn headers_from_checkout(&self, url: &url::Url) -> Vec<String> {
        if self.checkout_headers.get() == CheckoutHeaders::Refused {
            return Vec::new();
        }
        let mut headers = http_settings::checkout_headers(self.project, url);
        // gix sends a password from a rewrite rule unasked.
        if url.password().is_some() {
            headers
                .retain(|it| !http_settings::has_header(std::slice::from_ref(it), "Authorization"));
        }
        if !headers.is_empty() {
            self.checkout_headers.set(CheckoutHeaders::Sent);
        }
        headers
    }

    fn explain(&self, error: &gix::Error) -> FetchError {
        if describe(error).contains("too large to fit in memory") {
            return FetchError::too_large(self.max_bytes);
        }
        self.explain_refusal(error).into()
    }

    fn explain_refusal(&self, error: &gix::Error) -> String {
        let complaint = self.ssh.complaint();
        let is_ssh = complaint.is_some();
        let detail = complaint.unwrap_or_else(|| describe(error));
        let says = |words: &str| detail.to_lowercase().contains(words);
        if is_ssh && says("host key") {
            format!(
                "the host's key is not trusted, and ssh may not ask; connect once with `ssh` ({detail})"
            )
        } else if is_ssh && says("permission denied") {
            format!("sign-in is needed, and ssh may not ask; add your key to the agent ({detail})")
        } else if says("status 404")
            || says("not appear to be a git")
            || says("not exported")
            || says("repository not found")
            || says("not a git")
            || says("is a valid git directory")
        {
            format!("there is no such repository, or it is private ({detail})")
        } else if self.sign_in.was_asked()
            && (says("credential") || says("identity") || says("auth") || says("status 403"))
        {
            "sign-in is needed, and no password was accepted; check the URL, and set up a git credential helper".into()
        } else if authorities::is_untrusted(&detail) {
            format!(
                "{detail}; to trust a private authority or certificate, set git's `http.sslCAInfo`"
            )
        } else if let Some(problem) = self.identity_problem() {
            format!("{detail}; no client certificate was sent: {problem}")
        } else {
            detail
        }
    }

    fn identity_problem(&self) -> Option<String> {
        let config = self.repository.config_snapshot();
        http_settings::identity_problem(config.plumbing(), &self.spec.url.parse().ok()?)
    }
}

fn new_repository(
    folder: &Path,
    hash: gix::hash::Kind,
    max_bytes: u64,
    project: &Path,
    spec: &UrlSpec,
) -> Result<gix::Repository, String> {
    let mut options = gix::open::Options::default();
    // The git installation's own settings name the system's credential helper.
    options.permissions.config.git_binary = true;
    options.permissions.config.includes = false;
    let limit = format!("gitoxide.objects.allocLimit={}", max_bytes.min(i64::MAX as u64));
    let created = gix::ThreadSafeRepository::init_opts(
        folder,
        gix::create::Kind::Bare,
        gix::create::Options { object_hash: Some(hash), ..Default::default() },
        options.config_overrides([limit]),
    );
    let mut repository = created.map_err(|error| describe(&error))?.to_thread_local();
    settings::follow_includes(&mut repository, project, &spec.url).map_err(|it| describe(&it))?;
    Ok(repository)
}

/// The longest start of `rest` that is a ref, or else its first name, which may be a commit.
fn ref_of_page<'a>(rest: &'a str, offered: &[Offered]) -> &'a str {
    let ends = rest.match_indices('/').map(|(at, _)| at).chain([rest.len()]);
    let is_ref =
        |name: &&str| offered.iter().any(|it| it.short_name() == *name || it.name == *name);
    ends.map(|end| &rest[..end])
        .rfind(is_ref)
        .unwrap_or_else(|| rest.split('/').next().unwrap_or_default())
}

/// As in `git clone --branch`, a branch comes before a tag of the same name.
fn choose<'a>(reference: Option<&str>, offered: &'a [Offered]) -> Result<&'a Offered, String> {
    let wanted = reference.unwrap_or("HEAD");
    let names = [format!("refs/heads/{wanted}"), format!("refs/tags/{wanted}"), wanted.into()];
    let named = names.iter().find_map(|name| offered.iter().find(|it| it.name == *name));
    let is_abbreviated = wanted.len() >= 7 && wanted.bytes().all(|byte| byte.is_ascii_hexdigit());
    let by_commit =
        || offered.iter().find(|it| is_abbreviated && it.commit.to_string().starts_with(wanted));
    named.or_else(by_commit).ok_or_else(|| {
        let known: Vec<&str> = offered.iter().map(Offered::short_name).collect();
        let missing = format!("the repository has no branch or tag `{}`", one_line(wanted, 200));
        match closest(wanted, &known) {
            _ if offered.is_empty() => "the repository is empty".into(),
            _ if reference.is_none() => {
                "the repository has no default branch; name one with `#branch`".into()
            }
            _ if is_abbreviated => format!("{missing}; for a commit, give all 40 digits"),
            Some(name) => format!("{missing}; did you mean `{}`?", one_line(name, 200)),
            None => missing,
        }
    })
}
