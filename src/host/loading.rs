//! Gets a plugin's bytes, without letting a slow server hold up the other plugins.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use proagent_base::answer::{Code, Diagnostic};
use proagent_base::remedy::Remedy;
use proagent_view::{Policy, View};

use super::{Host, SelectedPlugin};
use crate::plugin::source::{Loaded, Loader};

/// How long a plugin that has to be fetched is waited for, unless the host is patient.
const FETCH_WAIT: Duration = Duration::from_secs(4);

/// When each fetch began that is under way, by its spec. They go on after the wait has ended.
#[derive(Default)]
pub struct Fetches(Mutex<HashMap<String, Instant>>);

impl Host {
    /// This host, for work that needs every plugin however long that takes to fetch.
    pub(crate) fn patient(&self) -> Self {
        Self { is_patient: true, ..self.clone() }
    }

    pub(super) fn load(
        &self,
        selected: &SelectedPlugin,
        view: &View,
    ) -> Result<Loaded, Diagnostic> {
        match self.load_without_fetching(selected, view)? {
            Some(loaded) => Ok(loaded),
            None if self.is_patient => self.fetch(selected, view),
            None => self.fetch_if_quick(selected),
        }
    }

    /// None if the plugin would have to be fetched.
    pub(super) fn load_without_fetching(
        &self,
        selected: &SelectedPlugin,
        view: &View,
    ) -> Result<Option<Loaded>, Diagnostic> {
        let _span = tracing::debug_span!("load_plugin").entered();
        (self.loader(selected, view))
            .load_without_fetching(selected.location()?, selected.entry.pin.as_ref())
            .map_err(|error| error.to_load_failure())
    }

    fn fetch(&self, selected: &SelectedPlugin, view: &View) -> Result<Loaded, Diagnostic> {
        let _span = tracing::debug_span!("fetch_plugin").entered();
        (self.loader(selected, view))
            .load(selected.location()?, selected.entry.pin.as_ref())
            .map_err(|error| error.to_load_failure())
    }

    fn fetch_if_quick(&self, selected: &SelectedPlugin) -> Result<Loaded, Diagnostic> {
        let spec = self.spec_of(selected);
        let began = *self.fetches.0.lock().entry(spec.clone()).or_insert_with(Instant::now);
        let wait = FETCH_WAIT.saturating_sub(began.elapsed());
        let (sender, receiver) = mpsc::channel();
        if !wait.is_zero() {
            let host = self.clone();
            let selected = selected.clone();
            let spec = spec.clone();
            std::thread::spawn(move || {
                // A fetch asks the view only where the project is.
                let fetched = host.fetch(&selected, &View::new(&host.root, &[], Policy::default()));
                host.fetches.0.lock().remove(&spec);
                sender.send(fetched).ok();
            });
        }
        receiver.recv_timeout(wait).unwrap_or_else(|_| {
            let seconds = FETCH_WAIT.as_secs();
            let message =
                format!("`{spec}` is not in the cache, and did not arrive in {seconds} s");
            Err(Diagnostic::new(Code::Timeout, message).with_remedy(Remedy::WarmCache))
        })
    }

    fn loader<'a>(&'a self, selected: &SelectedPlugin, view: &'a View) -> Loader<'a> {
        let Self { cache, progress, limits, .. } = self;
        Loader { view, cache, progress, limits, hides_project: selected.permit.is_some() }
    }
}
