//! The `settings` service: what `proagent.toml` has for this framework.

use wasmtime::component::Linker;

use super::{Call, ChangeLog, Guest, HasCall, Service};
use crate::plugin::sandbox::RunContext;
use crate::plugin::sandbox::bindings::settings;

#[derive(Default)]
pub struct SettingsService;

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    settings::add_to_linker::<_, HasCall<SettingsService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.settings)
    })
}

impl Service for SettingsService {
    fn try_reuse(&mut self, earlier: &RunContext, now: &RunContext, _: &ChangeLog) -> bool {
        earlier.settings == now.settings
    }
}

impl settings::Host for Call<'_, SettingsService> {
    fn json(&mut self) -> wasmtime::Result<String> {
        self.context.deadline.check()?;
        Ok(self.context.settings.clone())
    }
}
