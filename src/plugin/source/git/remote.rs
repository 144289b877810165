//! Talks to a git server, with the user's own git settings but never a prompt. Each error
//! completes the sentence "cannot fetch the URL: ".

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::credentials::helper::Action;
use gix::credentials::protocol::Outcome;
use gix::progress::Discard;
use gix::remote::Direction;
use gix::remote::fetch::{Shallow, Tags};
use gix::sec::identity::Credentials;
use gix_transport::client::blocking_io::Transport;

use super::fetch_error::FetchError;
use super::spec::{self, GitSpec, Target};
use super::ssh::Ssh;
use crate::remedy::Remedy;
use crate::text::{closest, one_line};

pub struct Remote<'a> {
    pub repository: gix::Repository,
    spec: &'a GitSpec,
    max_bytes: u64,
    interrupt: &'a AtomicBool,
    ssh: &'a Ssh,
    was_asked_to_sign_in: AtomicBool,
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
        folder: &Path,
        max_bytes: u64,
        interrupt: &'a AtomicBool,
        ssh: &'a Ssh,
    ) -> Result<Self, String> {
        let mut options = gix::open::Options::default();
        // The git installation's own settings name the system's credential helper.
        options.permissions.config.git_binary = true;
        let options = options.config_overrides([
            format!("gitoxide.objects.allocLimit={}", max_bytes.min(i64::MAX as u64)),
            "gitoxide.credentials.helperStderr=false".into(),
        ]);
        let kind = gix::create::Kind::Bare;
        let created =
            gix::ThreadSafeRepository::init_opts(folder, kind, Default::default(), options);
        let repository = created.map_err(|error| describe(&error))?.to_thread_local();
        Ok(Self {
            repository,
            spec,
            max_bytes,
            interrupt,
            ssh,
            was_asked_to_sign_in: AtomicBool::new(false),
        })
    }

    /// Returns the commit, and the ref and subfolder that the spec turned out to name.
    pub fn fetch(
        &self,
        pinned: Option<&str>,
    ) -> Result<(ObjectId, Option<String>, String), FetchError> {
        let offered = self.list().map_err(|error| self.explain(&error))?;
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
        super::shallow::keep_depth_absolute(connection.transport_mut());
        Ok(connection.with_credentials(|action| self.sign_in(action)))
    }

    /// Offers the URL's own credentials, or else those of the user's credential helpers.
    fn sign_in(&self, action: Action) -> gix::Result<Option<Outcome>> {
        self.was_asked_to_sign_in.store(true, Ordering::Relaxed);
        // Helpers are only read: nothing is stored in them or erased from them.
        let Some(context) = action.context() else { return Ok(None) };
        let Some(url) = context.url.as_ref() else { return Ok(None) };
        let mut url = gix::url::parse(url.as_bstr())?;
        // A redirect or a rewrite rule may have led somewhere else.
        if url.scheme == gix::url::Scheme::Http && !url.host().is_some_and(spec::is_loopback) {
            return Ok(None);
        }
        let own = gix::url::parse(self.spec.url.as_str())?;
        let is_own_host = (own.host(), own.port) == (url.host(), url.port);
        let typed = self.spec.credentials.clone().filter(|_| is_own_host);

        let config = self.repository.config_snapshot();
        let ask_helpers = |url| {
            let (mut helpers, request, _) = config.credential_helpers(url)?;
            let no_prompt =
                gix::prompt::Options { askpass: None, mode: gix::prompt::Mode::Disable };
            helpers.invoke(request, no_prompt)
        };
        let Some((username, password)) = typed else { return ask_helpers(url) };
        // A name alone is either an account that a helper has the password of, or a token.
        url.set_user(Some(username.clone()));
        if let Some(Ok(Some(helped))) = password.is_empty().then(|| ask_helpers(url)) {
            return Ok(Some(helped));
        }
        let credentials =
            Credentials::UsernamePassword { username, password, oauth_refresh_token: None };
        Ok(Some(Outcome { credentials, next: context.clone().into() }))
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
        } else if self.was_asked_to_sign_in.load(Ordering::Relaxed)
            && (says("credential") || says("identity") || says("auth") || says("status 403"))
        {
            "sign-in is needed, and no password was accepted; check the URL, and set up a git credential helper".into()
        } else {
            detail
        }
    }
}

/// The causes of an error in one line. No URL that gix is given holds credentials.
fn describe(error: &gix::Error) -> String {
    let causes =
        std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    let mut causes: Vec<String> = causes.map(|cause| cause.to_string()).collect();
    causes.dedup_by(|inner, outer| outer.contains(inner.as_str()));
    // The user's rewrite rules may add some, though.
    let words: Vec<_> = causes.join(": ").split(' ').map(spec::without_credentials).collect();
    one_line(&words.join(" "), 600)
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
