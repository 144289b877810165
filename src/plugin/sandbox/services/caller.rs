//! The `caller` service: how a tool tells of its progress, and learns that nobody waits for it any more.

use std::time::{Duration, Instant};

use proagent_base::text::one_line;
use wasmtime::component::Linker;

use super::{Call, Guest, HasCall};
use crate::plugin::sandbox::bindings::with_tools::proagent::context::caller;
use crate::plugin::{Caller, ToolProgress};

const MAX_MESSAGE_BYTES: usize = 1000;

/// After this many reports in one call, only one in each interval is passed on.
const MAX_UNSPACED_REPORTS: usize = 1000;
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct CallerService {
    caller: Caller,
    reports: usize,
    last_report: Option<Instant>,
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    caller::add_to_linker::<_, HasCall<CallerService>>(linker, |guest| {
        Call::of(guest, |it| &mut it.caller)
    })
}

impl CallerService {
    pub fn set(&mut self, caller: Caller) {
        *self = Self { caller, ..Self::default() };
    }

    fn has_room_for_report(&self) -> bool {
        self.reports < MAX_UNSPACED_REPORTS
            || self.last_report.is_none_or(|it| it.elapsed() >= REPORT_INTERVAL)
    }
}

impl caller::Host for Call<'_, CallerService> {
    fn report_progress(
        &mut self,
        done: f64,
        total: Option<f64>,
        message: Option<String>,
    ) -> wasmtime::Result<()> {
        self.context.deadline.check()?;
        let service = &mut *self.service;
        if let Some(on_progress) = &service.caller.on_progress
            && done.is_finite()
            && service.has_room_for_report()
        {
            let message = message.map(|text| one_line(&text, MAX_MESSAGE_BYTES));
            on_progress(ToolProgress { done, total: total.filter(|it| it.is_finite()), message });
            service.reports += 1;
            service.last_report = Some(Instant::now());
        }
        Ok(())
    }

    fn has_cancelled(&mut self) -> wasmtime::Result<bool> {
        self.context.deadline.check()?;
        Ok(self.service.caller.cancellation.is_set())
    }
}
