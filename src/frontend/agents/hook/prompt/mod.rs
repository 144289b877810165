//! Adds the code that a user's prompt is about to that prompt. Nobody asked for it, so it is short,
//! comes quickly or not at all, and needs strong evidence.

mod changed;
mod context;
mod tasks;
mod warming;
mod words;

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use proagent_base::answer::Answer;
use serde_json::{Value, json};
use tasks::{Prompt, Task};

use super::already_said::AlreadySaid;
use super::{Hook, gemini, reply, working_folder};
use crate::frontend::agents::Agent;
use crate::host::{Accepted, Changed, Host};

/// Answers are awaited for this long, and then the conversation's record. With the time to start and
/// end the process, that stays within two seconds.
const ANSWER_TIME: Duration = Duration::from_millis(1400);
const RECORD_TIME: Duration = Duration::from_millis(150);

/// The agents' names for the event.
const EVENTS: [&str; 4] =
    ["UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt", "userPromptSubmitted"];

/// What the threads that do the work report.
enum Report {
    /// An answer, with only its strong snippets, and its place among the others.
    Found(usize, Answer),
    Cold,
    Changed(Vec<Changed>),
}

/// What the hook has for one prompt.
#[derive(Default)]
struct Addition {
    context: Option<String>,
    /// For the user.
    notice: Option<String>,
}

pub fn is_prompt(event: &Value) -> bool {
    match event["hook_event_name"].as_str().or(event["hookEventName"].as_str()) {
        Some(name) => EVENTS.contains(&name),
        // Copilot CLI does not name its own event.
        None => event["prompt"].is_string(),
    }
}

/// The JSON to print. Whatever goes wrong, the prompt just gets nothing.
pub fn answer(hook: &Hook, event: &Value, started: Instant) -> Value {
    let Addition { mut context, notice } =
        find_addition(hook, event, started + ANSWER_TIME).unwrap_or_default();
    let shows_notices = matches!(hook.agent, Agent::Claude | Agent::Codex | Agent::Gemini);
    if notice.is_some() && !shows_notices {
        context = Some(format!("{}\n{}", changed::FOR_MODEL, context.unwrap_or_default()));
    }
    let mut reply = match context {
        Some(context) => with_context(hook, event, &context),
        None if hook.agent == Agent::Cursor => json!({"continue": true}),
        None => json!({}),
    };
    if let Some(notice) = notice.filter(|_| shows_notices) {
        reply["systemMessage"] = notice.into();
    }
    reply
}

fn with_context(hook: &Hook, event: &Value, context: &str) -> Value {
    let nested = |name| json!({"hookEventName": name, "additionalContext": context});
    let mut reply = match hook.agent {
        Agent::Claude | Agent::Codex => json!({"hookSpecificOutput": nested("UserPromptSubmit")}),
        Agent::Gemini => json!({"hookSpecificOutput": nested("BeforeAgent")}),
        Agent::Cursor => json!({"continue": true, "additional_context": context}),
        // Copilot CLI also runs VS Code's hooks, and takes only the second form.
        Agent::Vscode => {
            json!({"hookSpecificOutput": nested("UserPromptSubmit"), "additionalContext": context})
        }
        _ => json!({"additionalContext": context}),
    };
    reply::repeat_for_other_agents(&mut reply, hook.agent, event);
    reply
}

fn find_addition(hook: &Hook, event: &Value, deadline: Instant) -> Option<Addition> {
    let host = Host::open_from(working_folder(event), hook.options.clone()).ok()?;
    if !hook.is_project(host.root()) {
        return None;
    }
    let prompt = Prompt::read(event["prompt"].as_str()?, hook.agent)?;
    let (reports, received) = mpsc::channel();
    let for_thread = host.clone().with_paths_from_root();
    std::thread::spawn(move || ask_all(&for_thread, &prompt, &reports));

    let mut found = Vec::new();
    let mut needs_warming = false;
    let mut notice = None;
    loop {
        match received.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Report::Found(place, answer)) => found.push((place, answer)),
            Ok(Report::Cold) => needs_warming = true,
            Ok(Report::Changed(plugins)) => notice = changed::notice(&host, &plugins),
            Err(end) => {
                needs_warming |= end == RecvTimeoutError::Timeout;
                break;
            }
        }
    }
    if needs_warming {
        warming::start(&host, &hook.options);
    }
    found.sort_by_key(|(place, _)| *place);
    let answers: Vec<Answer> = found.into_iter().map(|(_, answer)| answer).collect();
    Some(Addition { context: new_context(hook, event, &host, &answers), notice })
}

/// The text of what the conversation does not have yet.
pub fn new_context(hook: &Hook, event: &Value, host: &Host, answers: &[Answer]) -> Option<String> {
    if answers.iter().all(|answer| answer.snippets.is_empty()) {
        return None;
    }
    let mut said = AlreadySaid::open_within(host.root(), hook.agent, event, RECORD_TIME);
    let is_for_gemini = gemini::is_calling(hook.agent, event);
    let text = context::write_new(answers, said.passages(), host.root(), is_for_gemini);
    if let Some(text) = &text {
        said.note_context(text);
    }
    said.save();
    text
}

/// Puts each task on a thread of its own, so that a slow framework costs only its own answer.
fn ask_all(host: &Host, prompt: &Prompt, reports: &Sender<Report>) {
    let Ok(readiness) = host.accepted() else { return };
    if readiness.is_cold {
        reports.send(Report::Cold).ok();
    }
    reports.send(Report::Changed(readiness.changed)).ok();
    let mut jobs: Vec<(Accepted, Task)> = Vec::new();
    for framework in readiness.ready {
        let tasks = prompt.tasks_for(&framework);
        jobs.extend(tasks.into_iter().map(|task| (framework.clone(), task)));
    }
    for (place, (framework, task)) in jobs.into_iter().enumerate() {
        let reports = reports.clone();
        std::thread::spawn(move || {
            if let Ok(answer) = framework.ask(&task.to_query()) {
                reports.send(Report::Found(place, task.keep_strong(answer))).ok();
            }
        });
    }
}
