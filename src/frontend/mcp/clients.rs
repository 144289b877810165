//! What differs between clients: how long a result they pass on, and how they tell their folders.

#![expect(deprecated, reason = "roots are the only way to learn where a client is")]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, InputRequest, InputRequiredResult, ListRootsRequest, ListRootsResult,
    ProtocolVersion,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};
use tokio::time::timeout;

/// A client that offers its folders and then keeps silent must not hold up every call for long.
const ROOTS_PATIENCE: Duration = Duration::from_secs(2);

/// Our name for the request for folders, which comes back with the call.
const ROOTS_KEY: &str = "roots";

/// The longest result that a client gives its model whole, by part of the client's name. A longer one
/// is cut, or replaced by the path of a file.
pub fn max_result_bytes(client: &str) -> Option<usize> {
    let name = client.to_lowercase();
    if ["visual studio code", "vscode", "vscodium", "code - oss"].iter().any(|it| name.contains(it))
    {
        Some(8_000)
    } else if name.contains("copilot") || name == "pi" {
        Some(20_000)
    } else {
        None
    }
}

/// How a client's requests relate to each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    /// The server may ask for the client's folders at any time, and remember them.
    WithSession,
    /// Since 2026-07-28, folders come only with a call, which must not change the list of tools.
    Stateless { has_folders: bool },
}

impl Protocol {
    pub fn of(context: &RequestContext<RoleServer>) -> Self {
        let version = context.protocol_version();
        if version.is_none_or(|it| it.as_str() < ProtocolVersion::V_2026_07_28.as_str()) {
            return Self::WithSession;
        }
        let has_folders = context.client_capabilities().is_some_and(|it| it.roots.is_some());
        Self::Stateless { has_folders }
    }
}

/// What is known of a client's folders when it calls a tool.
pub enum Folders {
    Known(Vec<PathBuf>),
    Unknown,
    /// The client tells them if it gets this in place of a result, and then repeats the call.
    AfterAsking(InputRequiredResult),
}

/// They are asked for on every call, because Claude Code enters a worktree without telling its servers.
pub async fn folders(
    call: &CallToolRequestParams,
    context: &RequestContext<RoleServer>,
) -> Folders {
    let protocol = Protocol::of(context);
    let folders = if protocol == Protocol::WithSession {
        ask_for_folders(&context.peer).await
    } else if call.request_state.is_some() || call.input_responses.is_some() {
        let listed = call.input_responses.as_ref().and_then(|it| it.get(ROOTS_KEY));
        listed.and_then(|it| serde_json::from_value(it.clone()).ok()).map(to_paths)
    } else if protocol == (Protocol::Stateless { has_folders: true }) {
        let request = (ROOTS_KEY.into(), InputRequest::ListRoots(ListRootsRequest::default()));
        let asking = InputRequiredResult::new(Some([request].into()), Some(ROOTS_KEY.into()));
        return Folders::AfterAsking(asking);
    } else {
        None
    };
    folders.map_or(Folders::Unknown, Folders::Known)
}

/// Before protocol 2026-07-28, a server sends a request of its own.
pub async fn ask_for_folders(peer: &Peer<RoleServer>) -> Option<Vec<PathBuf>> {
    peer.peer_info()?.capabilities.roots.as_ref()?;
    timeout(ROOTS_PATIENCE, peer.list_roots()).await.ok()?.ok().map(to_paths)
}

/// An address that is no file's is kept as it is, so that the answer can say that it was not searched.
fn to_paths(listed: ListRootsResult) -> Vec<PathBuf> {
    let to_path = |uri: &str| url::Url::parse(uri).ok()?.to_file_path().ok();
    listed
        .roots
        .iter()
        .map(|root| to_path(&root.uri).unwrap_or_else(|| root.uri.clone().into()))
        .collect()
}
