//! What a download from a registry and one from a web server share: the limits of a clone.

use std::time::Duration;

use proagent_base::limits::Limits;
use proagent_base::storage::MIB;
use reqwest::Response;

use super::fetch_error::{FetchError, describe};
use crate::plugin::{MAX_COMPONENT_BYTES, authorities};

pub const USER_AGENT: &str = concat!("proagent/", env!("CARGO_PKG_VERSION"));

/// Any longer limit means none, and would overflow the time.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// The longest that a server may send nothing.
pub fn longest_silence(limits: &Limits) -> Duration {
    limits.timeout.min(LONGEST)
}

/// Runs `work` for as long as a clone may take.
pub fn within_time<T>(
    limits: &Limits,
    work: impl Future<Output = Result<T, FetchError>>,
) -> Result<T, FetchError> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|it| it.to_string())?;
    let limit = limits.for_preparing().timeout;
    let outcome = runtime.block_on(async { tokio::time::timeout(limit.min(LONGEST), work).await });
    // A look-up of a name cannot be stopped, and must not be waited for.
    runtime.shutdown_background();
    outcome.unwrap_or_else(|_| Err(FetchError::too_slow("the download took over", limit)))
}

pub fn explain(error: reqwest::Error, limits: &Limits) -> FetchError {
    if error.is_timeout() {
        return FetchError::too_slow("the server sent nothing for", limits.timeout);
    }
    authorities::with_advice(describe(&error.without_url())).into()
}

pub async fn read_component(response: Response, limits: &Limits) -> Result<Vec<u8>, FetchError> {
    read_body(response, limits, |size| check_size(size, limits)).await
}

/// Reads a body for as long as `check_size` accepts its length so far.
pub async fn read_body(
    mut response: Response,
    limits: &Limits,
    check_size: impl Fn(u64) -> Result<(), FetchError>,
) -> Result<Vec<u8>, FetchError> {
    check_size(response.content_length().unwrap_or(0))?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| explain(error, limits))? {
        check_size((bytes.len() + chunk.len()) as u64)?;
        bytes.extend(chunk);
    }
    Ok(bytes)
}

pub fn check_download_size(size: u64, limits: &Limits) -> Result<(), FetchError> {
    let max_bytes = limits.max_clone_mib.saturating_mul(MIB);
    if size > max_bytes { Err(FetchError::too_large(max_bytes)) } else { Ok(()) }
}

/// For a component.
pub fn check_size(size: u64, limits: &Limits) -> Result<(), FetchError> {
    check_download_size(size, limits)?;
    if size > MAX_COMPONENT_BYTES {
        let limit = MAX_COMPONENT_BYTES / MIB;
        return Err(format!("it is over the size limit of {limit} MiB for a component").into());
    }
    Ok(())
}
