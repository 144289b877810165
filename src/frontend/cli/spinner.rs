//! Shows on a terminal what the host is doing, once that takes long enough to wonder about.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressDrawTarget, ProgressStyle};
use proagent_base::progress::Progress;
use proagent_base::text::one_line;

use super::output::Output;

const QUIET: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

/// Where there is no terminal for a spinner, as in CI, prints a line each second that something new
/// is under way.
pub fn while_logging<T>(progress: &Progress, output: &Output, work: impl FnOnce() -> T) -> T {
    if std::io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut last = String::new();
            let mut pause = FRAME;
            while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                if let Some(doing) = progress.current().filter(|doing| *doing != last) {
                    output.note(&one_line(&doing, 200));
                    last = doing;
                    pause = QUIET;
                }
            }
        });
        let _running = running;
        work()
    })
}

pub fn while_showing<T>(progress: &Progress, output: &Output, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    let spinner = &output.spinner;
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let goes_on = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if goes_on(QUIET) && !spinner.is_finished() {
                spinner.set_style(ProgressStyle::default_spinner());
                spinner.set_draw_target(ProgressDrawTarget::stderr());
                while goes_on(FRAME) && !spinner.is_finished() {
                    let doing =
                        progress.current().unwrap_or_else(|| "waiting for the frameworks".into());
                    spinner.set_message(one_line(&doing, 76));
                    spinner.tick();
                }
                spinner.finish_and_clear();
            }
        });
        let _running = running;
        work()
    })
}
