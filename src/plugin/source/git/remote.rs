//! Talks to a git server, with the user's own git settings but never a prompt. Each error
//! completes the sentence "cannot fetch the URL: ".

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::progress::Discard;
use gix::remote::Direction;
use gix::remote::fetch::{Shallow, Tags};
use gix_transport::client::blocking_io::Transport;

use super::credentials::SignIn;
use super::http_settings;
use super::spec::{self, GitSpec, Target};
use super::ssh::Ssh;
use crate::plugin::source::children::Children;
use crate::plugin::source::fetch_error::{FetchError, describe, is_untrusted_authority};
use crate::remedy::Remedy;
use crate::text::{closest, one_line};

pub struct Remote<'a> {
    pub repository: gix::Repository,
    spec: &'a GitSpec,
    folder: &'a Path,
    project: &'a Path,
    max_bytes: u64,
    interrupt: &'a AtomicBool,
    ssh: Ssh<'a>,
    sign_in: SignIn<'a>,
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
        spec: &'a GitSpec,
        folder: &'a Path,
        project: &'a Path,
        max_bytes: u64,
        interrupt: &'a AtomicBool,
        children: &'a Children,
    ) -> Result<Self, String> {
        let repository = new_repository(folder, gix::hash::Kind::Sha1, max_bytes)?;
        let ssh = Ssh { log: folder.with_file_name("ssh.log"), children };
        let sign_in = SignIn::new(spec, children);
        Ok(Self { repository, spec, folder, project, max_bytes, interrupt, ssh, sign_in })
    }

    /// Returns the commit, and the ref and subfolder that the spec turned out to name.
    pub fn fetch(
        &mut self,
        pinned: Option<&str>,
    ) -> Result<(ObjectId, Option<String>, String), FetchError> {
        let mut listed = self.list();
        if listed.is_err() && self.sign_in.try_second_choice() {
            listed = self.list();
        }
        let offered = listed.map_err(|error| self.explain(&error))?;
        // A repository can hold only objects that are named by its own kind of hash.
        if let Some(hash) = offered.first().map(|it| it.commit.kind())
            && hash != self.repository.object_hash()
        {
            self.repository = new_repository(&self.folder.join("other"), hash, self.max_bytes)?;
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
        if let Some(options) = self.repository.transport_options(address.as_bstr(), None)?
            && let Ok(address) = address.to_string().parse()
        {
            let config = self.repository.config_snapshot();
            let options = http_settings::apply(options, config.plumbing(), self.project, &address);
            let refuse = |problem| gix::Error::from_error(std::io::Error::other(problem));
            connection.set_transport_options(options.map_err(refuse)?);
        }
        super::shallow::keep_depth_absolute(connection.transport_mut());
        Ok(connection.with_credentials(|action| self.sign_in.answer(&self.repository, &action)))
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
        } else if is_untrusted_authority(&detail) {
            format!("{detail}; to trust a private authority, set git's `http.sslCAInfo`")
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
) -> Result<gix::Repository, String> {
    let mut options = gix::open::Options::default();
    // The git installation's own settings name the system's credential helper.
    options.permissions.config.git_binary = true;
    let limit = format!("gitoxide.objects.allocLimit={}", max_bytes.min(i64::MAX as u64));
    let created = gix::ThreadSafeRepository::init_opts(
        folder,
        gix::create::Kind::Bare,
        gix::create::Options { object_hash: Some(hash), ..Default::default() },
        options.config_overrides([limit]),
    );
    Ok(created.map_err(|error| describe(&error))?.to_thread_local())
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
