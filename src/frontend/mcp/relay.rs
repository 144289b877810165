//! `mcp --server`: passes an agent's calls on to one sandboxed server, and nothing else.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use proagent_base::answer::Diagnostic;
use proagent_base::text::count;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorCode,
    Implementation, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ProtocolVersion, ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::{oneshot, watch};

use super::after_the_end;
use crate::frontend::wording::Reader;
use crate::host::tools::{Connection, Offered, Rejection, ToolCall, ToolReply};
use crate::plugin::{Caller, ToolProgress};

/// How often a server that has no tools to offer is tried again, so that the user's `init` takes effect.
const RETRY_INTERVAL: Duration = Duration::from_secs(3);

pub struct Relay {
    name: String,
    jobs: mpsc::Sender<Job>,
    offered: watch::Receiver<Offered>,
    /// What a client is told when it connects.
    instructions: Option<String>,
    input_has_ended: watch::Receiver<bool>,
}

struct Job {
    call: ToolCall,
    caller: Caller,
    reply: oneshot::Sender<ToolReply>,
}

impl Relay {
    /// Returns once the server has started or failed to, since its instructions are part of the greeting.
    pub fn start(
        name: &str,
        mut connection: Connection,
        input_has_ended: watch::Receiver<bool>,
    ) -> Self {
        let first = connection.tools();
        let instructions = match &first {
            Ok(offered) => offered.offer.instructions.clone(),
            // The cause may quote the server, whose words the user has not accepted.
            Err(_) => Some(
                "This server has no tools now. The user can learn why from `proagent call`.".into(),
            ),
        };
        warn(name, &first);
        let is_waiting = is_waiting_for_user(&first);
        let (set_offered, offered) = watch::channel(first.unwrap_or_default());
        let (jobs, waiting) = mpsc::channel();
        std::thread::spawn(move || work(connection, &waiting, &set_offered, is_waiting));
        Self { name: name.into(), jobs, offered, instructions, input_has_ended }
    }

    /// Calls `notify` whenever the tools change, until the input ends.
    async fn watch_tools<F: Future>(&self, notify: impl Fn() -> F) {
        let mut offered = self.offered.clone();
        loop {
            tokio::select! {
                Ok(()) = offered.changed() => drop(notify().await),
                () = after_the_end(self.input_has_ended.clone(), Duration::ZERO) => return,
            }
        }
    }
}

/// Makes the calls one at a time, in the order in which they came, and keeps the list of tools current.
fn work(
    mut connection: Connection,
    jobs: &mpsc::Receiver<Job>,
    offered: &watch::Sender<Offered>,
    mut is_waiting: bool,
) {
    loop {
        match jobs.recv_timeout(if is_waiting { RETRY_INTERVAL } else { Duration::MAX }) {
            Ok(job) if job.caller.cancellation.is_set() => continue,
            Ok(Job { call, caller, reply }) => {
                let outcome = connection.call(call, caller);
                is_waiting =
                    matches!(&outcome, ToolReply::Failed(failures) if needs_user(failures));
                reply.send(outcome).ok();
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
        }
        // After a crash the tools stay listed, and the next call starts a new instance.
        if connection.is_live() || is_waiting {
            let listed = connection.tools();
            is_waiting = is_waiting_for_user(&listed);
            if listed.is_ok() || is_waiting {
                let now = listed.unwrap_or_default();
                offered.send_if_modified(|it| std::mem::replace(it, now).offer != it.offer);
            }
        }
    }
}

fn is_waiting_for_user(listed: &Result<Offered, Vec<Diagnostic>>) -> bool {
    listed.as_ref().map_or_else(|failures| needs_user(failures), |offered| offered.withheld > 0)
}

fn needs_user(failures: &[Diagnostic]) -> bool {
    failures.iter().any(|failure| failure.code == proagent_base::answer::Code::NotApproved)
}

fn warn(name: &str, listed: &Result<Offered, Vec<Diagnostic>>) {
    match listed {
        Ok(Offered { withheld: 0, .. }) => {}
        Ok(Offered { withheld, .. }) => {
            let what = count(*withheld, "new or changed definition");
            eprintln!("warning: {name}: {what} withheld until you run `proagent init`");
        }
        Err(failures) => {
            failures
                .iter()
                .for_each(|it| eprintln!("error: {name}: {}", Reader::Person.message(it)));
        }
    }
}

fn to_response(reply: ToolReply) -> Result<CallToolResponse, ErrorData> {
    let word = |notice: &Diagnostic| Reader::Model.message(notice);
    let result = match reply {
        ToolReply::NoSuchTool(failure) => {
            return Err(ErrorData::invalid_params(word(&failure), None));
        }
        ToolReply::Rejected(Rejection { code, message, data }, notices) => {
            let notes = notices.iter().map(|notice| format!(" [proagent] {}", word(notice)));
            return Err(ErrorData::new(ErrorCode(code), message + &String::from_iter(notes), data));
        }
        reply => reply.into_result(word),
    };
    let mut result = serde_json::from_value(result).unwrap_or_else(|error| {
        let text = format!("[proagent] the tool's result is not valid MCP: {error}");
        CallToolResult::error(vec![ContentBlock::text(proagent_base::text::one_line(&text, 500))])
    });
    result.result_type = CallToolResult::success(Vec::new()).result_type;
    Ok(result.into())
}

impl ServerHandler for Relay {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        let mut info = ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new(&self.name, env!("CARGO_PKG_VERSION")));
        info.instructions.clone_from(&self.instructions);
        info
    }

    fn supported_protocol_versions(&self) -> std::borrow::Cow<'static, [ProtocolVersion]> {
        super::protocol_versions()
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.watch_tools(|| context.peer.notify_tool_list_changed()).await;
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        tokio::select! {
            () = self.watch_tools(|| subscription.sink().notify_tool_list_changed()) => {}
            () = subscription.cancelled() => {}
        }
        Ok(())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools = Vec::new();
        for tool in &self.offered.borrow().offer.tools {
            match serde_json::from_value::<Tool>(tool.definition().clone()) {
                Ok(tool) => tools.push(tool),
                Err(error) => {
                    eprintln!("warning: the tool `{}` is not valid MCP: {error}", tool.name())
                }
            }
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let token = context.meta.get_progress_token();
        let (report, mut reports) = tokio::sync::mpsc::unbounded_channel();
        let on_progress = Arc::new(move |progress| drop(report.send(progress)));
        let caller = Caller { on_progress: Some(on_progress), ..Caller::default() };
        let cancellation = caller.cancellation.clone();
        let call = ToolCall {
            tool: request.name.into(),
            arguments: request.arguments.unwrap_or_default(),
        };
        let (reply, mut replied) = oneshot::channel();
        self.jobs.send(Job { call, caller, reply }).ok();
        loop {
            tokio::select! {
                // Every report goes out before the result.
                biased;
                () = context.ct.cancelled() => {
                    cancellation.cancel();
                    return Err(ErrorData::internal_error("the call was cancelled", None));
                }
                Some(ToolProgress { done, total, message }) = reports.recv() => {
                    let Some(token) = token.clone() else { continue };
                    let mut progress = ProgressNotificationParam::new(token, done);
                    (progress.total, progress.message) = (total, message);
                    context.peer.notify_progress(progress).await.ok();
                }
                reply = &mut replied => {
                    let panicked = |_| ErrorData::internal_error("proagent panicked", None);
                    return to_response(reply.map_err(panicked)?);
                }
            }
        }
    }
}
