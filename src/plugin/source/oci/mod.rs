//! Pulls a component from an OCI registry, where it is the one layer of an artifact. That is the layout
//! of the CNCF's Wasm working group, which `wkg` writes.

mod credentials;
mod session;
mod spec;

use std::sync::Arc;

use proagent_base::limits::Limits;
use proagent_base::remedy::Remedy;
use proagent_base::storage;
use proagent_base::text::one_line;
use reqwest::StatusCode;
use serde::Deserialize;
use session::Session;
pub use spec::OciSpec;

use super::children::Children;
use super::fetch_error::FetchError;
use super::transfer;
use crate::project::Pin;

/// The standard type of a component's layer, and an older one.
const LAYER_TYPES: [&str; 2] = ["application/wasm", "application/vnd.wasm.content.layer.v1+wasm"];

/// Lists of images are asked for too, since a registry would otherwise call one missing.
const MANIFEST_TYPES: &str = "application/vnd.oci.image.manifest.v1+json, \
                              application/vnd.docker.distribution.manifest.v2+json, \
                              application/vnd.oci.image.index.v1+json, \
                              application/vnd.docker.distribution.manifest.list.v2+json";

const HASH_MISMATCH: &str = "hash mismatch: what the registry sent is not what was asked for";

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    layers: Vec<Layer>,
    /// Only a list of images has these.
    manifests: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
    size: u64,
}

/// The component that `pin` names, or else the one that the spec names now.
pub fn pull(spec: &OciSpec, pin: Option<&Pin>, limits: &Limits) -> Result<Vec<u8>, FetchError> {
    let children = Arc::new(Children::new());
    let pulled = transfer::within_time(limits, async {
        let stored = find_credential(spec, children.clone(), limits).await?;
        component(&mut Session::new(spec, stored, limits), pin).await
    });
    children.stop();
    pulled
}

async fn find_credential(
    spec: &OciSpec,
    children: Arc<Children>,
    limits: &Limits,
) -> Result<credentials::Lookup, FetchError> {
    let registry = spec.registry.clone();
    let finding = tokio::task::spawn_blocking(move || credentials::find(&registry, &children));
    match tokio::time::timeout(transfer::longest_silence(limits), finding).await {
        Ok(found) => Ok(found.map_err(|error| error.to_string())?),
        Err(_) => Err(FetchError::too_slow("Docker's credential helper took over", limits.timeout)),
    }
}

async fn component(session: &mut Session<'_>, pin: Option<&Pin>) -> Result<Vec<u8>, FetchError> {
    // A pin is also the digest of the layer, which stays when its tag moves on.
    let pin = pin.filter(|_| session.spec.digest.is_none());
    let sha256 = match pin {
        Some(pin) => pin.sha256.clone(),
        None => layer_hash(session).await?,
    };
    let response = session.get(&format!("blobs/sha256:{sha256}"), "*/*").await?;
    match response.status() {
        status if status.is_success() => {}
        StatusCode::NOT_FOUND if pin.is_some() => {
            let message = "hash mismatch: the registry has no component with the pin's SHA-256";
            return Err(FetchError::with_remedy(message.into(), Remedy::MovePin));
        }
        _ => {
            return Err(format!("the registry answered {}", session.explain(response).await).into());
        }
    }
    let bytes = transfer::read_component(response, session.limits).await?;
    if !storage::sha256(&bytes).eq_ignore_ascii_case(&sha256) {
        return Err(HASH_MISMATCH.to_owned().into());
    }
    Ok(bytes)
}

/// The SHA-256 of the component that the spec names now.
async fn layer_hash(session: &mut Session<'_>) -> Result<String, FetchError> {
    let response =
        session.get(&format!("manifests/{}", session.spec.version()), MANIFEST_TYPES).await?;
    match response.status() {
        status if status.is_success() => {}
        StatusCode::NOT_FOUND => {
            return Err("the registry has no such name or version".to_owned().into());
        }
        _ => {
            return Err(format!("the registry answered {}", session.explain(response).await).into());
        }
    }
    let bytes = session.read_document(response).await?;
    let digest = format!("sha256:{}", storage::sha256(&bytes));
    if session.spec.digest.as_ref().is_some_and(|wanted| *wanted != digest) {
        return Err(HASH_MISMATCH.to_owned().into());
    }
    let layer = only_layer(&bytes)?;
    transfer::check_size(layer.size, session.limits)?;
    let hash = layer.digest.strip_prefix("sha256:").filter(|hash| storage::is_hex(hash, 64));
    hash.map(String::from).ok_or_else(|| "its layer's digest is no SHA-256".to_owned().into())
}

fn only_layer(manifest: &[u8]) -> Result<Layer, String> {
    let manifest: Manifest = serde_json::from_slice(manifest)
        .map_err(|_| "what the registry sent is not an OCI manifest")?;
    if manifest.manifests.is_some() {
        return Err("it is a list of images, and not a component".into());
    }
    let problem = match <[Layer; 1]>::try_from(manifest.layers) {
        Ok([only]) if LAYER_TYPES.contains(&only.media_type.as_str()) => return Ok(only),
        Ok([only]) => format!("its layer has the type `{}`", one_line(&only.media_type, 100)),
        Err(layers) => format!("it has {} layers", layers.len()),
    };
    Err(format!("{problem}; push the component alone, as `plugin.wasm:application/wasm`"))
}
