//! Answers a git server that asks who we are: from the URL, the user's credential helpers or `.netrc`.
//!
//! gix can run helpers itself, but they would keep the terminal and could prompt. They are only read:
//! nothing is stored in them or erased from them.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use gix::bstr::ByteSlice;
use gix::credentials::helper::Action;
use gix::credentials::protocol::{Context, Outcome};
use gix::sec::identity::Credentials;

use super::spec::UrlSpec;
use crate::plugin::source::address::is_loopback;
use crate::plugin::source::children::Children;
use crate::plugin::source::netrc;

pub struct SignIn<'a> {
    spec: &'a UrlSpec,
    children: &'a Children,
    was_asked: AtomicBool,
    /// Whether `.netrc` has a password that was passed over for a helper's.
    has_second_choice: AtomicBool,
    skips_helpers: AtomicBool,
}

impl<'a> SignIn<'a> {
    pub fn new(spec: &'a UrlSpec, children: &'a Children) -> Self {
        let [was_asked, has_second_choice, skips_helpers] = Default::default();
        Self { spec, children, was_asked, has_second_choice, skips_helpers }
    }

    pub fn was_asked(&self) -> bool {
        self.was_asked.load(Relaxed)
    }

    /// Turns from the helpers to `.netrc`, if that has another password to try.
    pub fn try_second_choice(&self) -> bool {
        self.has_second_choice.load(Relaxed) && !self.skips_helpers.swap(true, Relaxed)
    }

    /// Gives the server nothing, but notes that it asked.
    pub fn decline(&self) -> Option<Outcome> {
        self.was_asked.store(true, Relaxed);
        None
    }

    pub fn answer(
        &self,
        repository: &gix::Repository,
        action: &Action,
    ) -> gix::Result<Option<Outcome>> {
        self.was_asked.store(true, Relaxed);
        let Some(challenge) = action.context() else { return Ok(None) };
        let Some(url) = challenge.url.as_ref() else { return Ok(None) };
        let mut url = gix::url::parse(url.as_bstr())?;
        // A redirect or a rewrite rule may have led somewhere else.
        if url.scheme == gix::url::Scheme::Http && !url.host().is_some_and(is_loopback) {
            return Ok(None);
        }
        let own = gix::url::parse(self.spec.url.as_str())?;
        let is_own_host = (own.host(), own.port) == (url.host(), url.port);
        let found = match self.spec.credentials.clone().filter(|_| is_own_host) {
            // A name alone is either an account that a helper has the password of, or a token.
            Some((name, password)) if password.is_empty() => {
                url.set_user(Some(name.clone()));
                self.ask_helpers(repository, url, challenge)?.or(Some(basic((name, password))))
            }
            Some(typed) => Some(basic(typed)),
            None => {
                let saved = url.host().and_then(netrc::credentials).map(basic);
                let helped = self.ask_helpers(repository, url, challenge)?;
                self.has_second_choice.store(helped.is_some() && saved.is_some(), Relaxed);
                helped.or(saved)
            }
        };
        Ok(found.map(|credentials| Outcome { credentials, next: challenge.clone().into() }))
    }

    /// Asks each helper in turn, telling it what those before have said.
    fn ask_helpers(
        &self,
        repository: &gix::Repository,
        url: gix::Url,
        challenge: &Context,
    ) -> gix::Result<Option<Credentials>> {
        let (helpers, action, _) = repository.config_snapshot().credential_helpers(url)?;
        let mut known = action.context().cloned().unwrap_or_default();
        known.destructure_url_in_place(helpers.use_http_path)?.url = None;
        known.capability.clone_from(&challenge.capability);
        known.www_authenticate.clone_from(&challenge.www_authenticate);
        for program in helpers.programs.iter().filter(|_| !self.skips_helpers.load(Relaxed)) {
            let mut request = Vec::new();
            known.write_to(&mut request).map_err(gix::Error::from_error)?;
            let reply = self.children.ask_helper(&mut program.to_command(&action)?, &request);
            let Ok(reply) = Context::from_bytes(&reply.unwrap_or_default(), known.options) else {
                continue;
            };
            if reply.password_expiry_utc.is_some_and(|at| at < jiff::Timestamp::now().as_second()) {
                continue;
            } else if let (Some(authtype), Some(credential)) = (reply.authtype, reply.credential) {
                let oauth_refresh_token = None;
                return Ok(Some(Credentials::Encoded {
                    authtype,
                    credential,
                    oauth_refresh_token,
                }));
            }
            known.username = reply.username.or(known.username);
            known.password = reply.password.or(known.password);
            if known.username.is_some() && known.password.is_some() || reply.quit == Some(true) {
                break;
            }
        }
        Ok(known.username.zip(known.password).map(basic))
    }
}

fn basic((username, password): (String, String)) -> Credentials {
    Credentials::UsernamePassword { username, password, oauth_refresh_token: None }
}
