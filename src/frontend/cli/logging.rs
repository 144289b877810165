//! Shows on stderr what a query did and where its time went, if `PROAGENT_LOG` asks for that.

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::Uptime;
use tracing_subscriber::prelude::*;

use super::output::Output;

const VARIABLE: &str = "PROAGENT_LOG";

/// The variable holds a level, such as `debug`. Other libraries' messages are left out, since they
/// may quote a request with its credentials.
pub fn start(output: &Output) {
    let Some(wanted) = std::env::var(VARIABLE).ok().filter(|value| !value.is_empty()) else {
        return;
    };
    let Ok(level) = wanted.parse::<LevelFilter>() else {
        return output
            .warning(&format!("{VARIABLE} is `{wanted}`, which is not a level such as `debug`"));
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_timer(Uptime::default())
        .with_span_events(FmtSpan::CLOSE);
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target("proagent", level))
        .init();
}
