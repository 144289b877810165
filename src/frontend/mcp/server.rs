//! Speaks the protocol, and runs each call on a thread, so that none holds up the rest.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};
use std::time::Duration;

use parking_lot::Mutex;
use proagent_base::error::{Error, ErrorKind, Result};
use proagent_base::text::one_line;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, DiscoverResult,
    Implementation, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ProtocolVersion, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::{Semaphore, watch};
use tokio::time::sleep;

use super::calls::{self, Call};
use super::clients::{self, Folders, Protocol};
use super::{LAST_CALLS, Projects, after_the_end, tools};
use crate::frontend::wording::Reader;
use crate::plugin::Cancellation;

/// Each call may run several instances. Further calls wait their turn.
const MAX_CALLS: usize = 8;

/// How often a client that wants it is told that a call goes on.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

/// How often the grants are looked at, for a client that listens for changes to the tools.
const GRANT_INTERVAL: Duration = Duration::from_secs(3);

pub struct Server {
    projects: &'static Projects,
    patience: Duration,
    free_slots: Arc<Semaphore>,
    /// A client that is slow to answer is taken to be where it last was.
    last_folders: Mutex<Vec<PathBuf>>,
    /// The client's folders when the projects were last warmed.
    warmed_for: Mutex<Option<Vec<PathBuf>>>,
    input_has_ended: watch::Receiver<bool>,
    /// Whether there was a grant when the tools were last listed.
    listed_grant: Mutex<Option<bool>>,
}

impl Server {
    pub fn new(
        projects: &'static Projects,
        patience: Duration,
        input_has_ended: watch::Receiver<bool>,
    ) -> Self {
        Self {
            projects,
            patience,
            free_slots: Arc::new(Semaphore::new(MAX_CALLS)),
            last_folders: Mutex::default(),
            warmed_for: Mutex::default(),
            input_has_ended,
            listed_grant: Mutex::default(),
        }
    }

    fn start_warming(&self) {
        let projects = self.projects;
        let folders = self.last_folders.lock().clone();
        if self.warmed_for.lock().replace(folders.clone()).as_ref() != Some(&folders) {
            std::thread::spawn(move || projects.warm(&folders));
        }
    }

    /// Whether a framework of the client's projects has a grant for the network.
    async fn has_grant(&self, protocol: Protocol) -> bool {
        let projects = self.projects;
        let folders = match protocol {
            Protocol::WithSession => self.last_folders.lock().clone(),
            Protocol::Stateless { .. } => Vec::new(),
        };
        let look = move || {
            // The project will be known only when a call comes, and it may have one.
            protocol == Protocol::Stateless { has_folders: true } && !projects.has_own_project()
                || projects.has_remote_frameworks(&folders)
        };
        tokio::task::spawn_blocking(look).await.unwrap_or(false)
    }

    /// Whether the client's list of tools is out of date. It is told so only once.
    async fn have_tools_changed(&self, protocol: Protocol) -> bool {
        let has_grant = self.has_grant(protocol).await;
        self.listed_grant.lock().take_if(|listed| *listed != has_grant).is_some()
    }

    /// Calls `notify` whenever a grant changes the tools, until the input ends.
    async fn watch_tools<F: Future>(&self, protocol: Protocol, notify: impl Fn() -> F) {
        loop {
            if self.have_tools_changed(protocol).await {
                notify().await;
            }
            tokio::select! {
                () = sleep(GRANT_INTERVAL) => {}
                () = after_the_end(self.input_has_ended.clone(), Duration::ZERO) => return,
            }
        }
    }

    /// `started` is set when the call's turn has come.
    async fn run(&self, call: Call, started: Arc<AtomicBool>) -> Result<String> {
        let projects = self.projects;
        let folders = self.last_folders.lock().clone();
        // The thread holds the turn, since it outlives a call that is given up.
        let turn = self.free_slots.clone().acquire_owned().await;
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            let workspace = projects.workspace(&folders)?;
            started.store(true, Relaxed);
            let text = calls::run(&workspace, call);
            static WARNED: Once = Once::new();
            if let Some(warning) = workspace.hosts[0].warnings().first() {
                WARNED.call_once(|| eprintln!("warning: {warning}"));
            }
            text
        });
        work.await.unwrap_or_else(|_| Err(interrupted("proagent panicked; its stderr says why")))
    }

    /// What holds a call up, other than its own frameworks.
    fn doing(&self, started: &AtomicBool) -> Option<String> {
        let queued = || (!started.load(Relaxed)).then(|| "waiting for earlier calls".into());
        self.projects.doing().or_else(queued).map(|doing| one_line(&doing, 200))
    }

    /// Ends once the host's own work has held a call too long. A slow plugin has its own limit.
    async fn until_held_up(&self, started: &AtomicBool) -> String {
        sleep(self.patience).await;
        loop {
            match self.doing(started) {
                Some(doing) => return doing,
                None => sleep(Duration::from_millis(200)).await,
            }
        }
    }

    /// Some clients give up on a call that is silent for long.
    async fn report_progress(
        &self,
        context: &RequestContext<RoleServer>,
        started: &AtomicBool,
    ) -> Infallible {
        let Some(token) = context.meta.get_progress_token() else {
            return std::future::pending().await;
        };
        let mut count = 0.0;
        loop {
            sleep(PROGRESS_INTERVAL).await;
            count += 1.0;
            let mut progress = ProgressNotificationParam::new(token.clone(), count);
            progress.message = self.doing(started).or(Some("waiting for the frameworks".into()));
            context.peer.notify_progress(progress).await.ok();
        }
    }
}

fn interrupted(message: &str) -> Error {
    Error::of_kind(ErrorKind::Interrupted, message)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build(),
        )
        .with_server_info(Implementation::new("proagent", env!("CARGO_PKG_VERSION")))
        .with_instructions(tools::INSTRUCTIONS)
    }

    fn supported_protocol_versions(&self) -> std::borrow::Cow<'static, [ProtocolVersion]> {
        super::protocol_versions()
    }

    /// How a client connects since protocol 2026-07-28. Its folders cannot be asked for yet.
    async fn discover(&self, _: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        self.start_warming();
        let versions = self.supported_protocol_versions().into_owned();
        Ok(DiscoverResult::from_server_info(versions, self.get_info()))
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if self.projects.follows_the_client()
            && let Some(folders) = clients::ask_for_folders(&context.peer).await
        {
            *self.last_folders.lock() = folders;
        }
        self.start_warming();
        // The tools may also have been listed before the client's folders were known.
        self.watch_tools(Protocol::WithSession, || context.peer.notify_tool_list_changed()).await;
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    /// How a client hears of changes since protocol 2026-07-28.
    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let protocol = Protocol::of(subscription.request_context());
        tokio::select! {
            () = self.watch_tools(protocol, || subscription.sink().notify_tool_list_changed()) => {}
            () = subscription.cancelled() => {}
        }
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        // Since protocol 2026-07-28, this may be the first that is heard of a client.
        if context.meta.protocol_version().is_some() {
            self.start_warming();
        }
        let has_grant = self.has_grant(Protocol::of(&context)).await;
        *self.listed_grant.lock() = Some(has_grant);
        let mut tools = tools::list();
        tools.extend(has_grant.then(tools::remote_context));
        Ok(ListToolsResult::with_all_items(tools))
    }

    /// It answers in text alone: given a structured part too, some clients show only that.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let is_remote = request.name == tools::REMOTE_CONTEXT;
        if !is_remote && !tools::list().iter().any(|tool| tool.name == request.name) {
            let message = format!("there is no tool `{}`", one_line(&request.name, 64));
            return Err(ErrorData::invalid_params(message, None));
        }
        if self.projects.follows_the_client() {
            match clients::folders(&request, &context).await {
                Folders::Known(folders) => *self.last_folders.lock() = folders,
                Folders::AfterAsking(asking) => return Ok(asking.into()),
                Folders::Unknown => {}
            }
        }
        let cancellation = Cancellation::default();
        let started = Arc::<AtomicBool>::default();
        let call = Call {
            tool: request.name.into(),
            arguments: request.arguments.unwrap_or_default(),
            max_result_bytes: context
                .client_info()
                .and_then(|it| clients::max_result_bytes(&it.name)),
            cancellation: cancellation.clone(),
        };
        let outcome = tokio::select! {
            outcome = self.run(call, started.clone()) => outcome,
            doing = self.until_held_up(&started) => Ok(format!(
                "No results yet: proagent is still {doing}. The work goes on, so repeat this call."
            )),
            never = self.report_progress(&context, &started) => match never {},
            () = context.ct.cancelled() => {
                cancellation.cancel();
                Err(interrupted("the call was cancelled"))
            }
            () = after_the_end(self.input_has_ended.clone(), LAST_CALLS) => {
                Err(interrupted("the server's input was closed before the answer was ready"))
            }
        };
        Ok(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                let hint = Reader::Model.hint(&error).map(|hint| format!("; {hint}"));
                let text = one_line(&format!("{error}{}", hint.unwrap_or_default()), 2000);
                CallToolResult::error(vec![ContentBlock::text(text)])
            }
        }
        .into())
    }
}
