//! `proagent init` and `proagent status`.

use proagent_base::error::Result;
use proagent_base::grant::variable;
use proagent_base::text::count;
use serde_json::{Value, json};

use super::adapters;
use super::args::{InitArgs, StatusArgs};
use super::call::show_tools;
use super::output::Output;
use crate::frontend::setup::{self, InitReport, ToolReport, Why};
use crate::frontend::text_output::{BOLD, CAUTION, GOOD, PLAIN, TextBuffer, show_framework};
use crate::frontend::wording::Reader;
use crate::host::Host;
use crate::plugin::Tool;
use crate::plugin::source::RemoteSpec;
use crate::project::{Project, StoredGrant};

pub fn init(host: &Host, args: &InitArgs, output: &Output) -> Result<()> {
    let announce = |source: &str| {
        output.note(&format!("the project pins {source}; fetching and approving it"))
    };
    let InitReport { project, frameworks, languages, suggestions, tools, notes } =
        setup::init(host, &args.to_request()?, announce)?;

    let questions = project.session.get("questions");
    let open =
        questions.as_array().into_iter().flatten().filter(|question| question["status"] == "open");
    let brief = |it: &Value| json!({"id": it["id"], "question": it["question"], "reason": it["reason"], "impact": it["impact"]});
    let result = json!({
        "status": "ok",
        "sessionId": project.session.get("sessionId"),
        "readiness": project.session.get("readiness"),
        "confidence": project.session.get("confidence"),
        "questions": open.map(brief).collect::<Vec<_>>(),
        "root": host.root().display().to_string(),
        "frameworks": frameworks,
        "languages": languages,
        "suggestions": suggestions,
        "tools": tools,
        "notes": notes,
    });
    output.data(&result, |out| {
        out.line(&format!("Initialised {}", host.root().display()));
        show_approvals(out, &project);
        out.line("");
        for framework in frameworks.iter().chain(&languages) {
            show_framework(out, framework);
        }
        tools.iter().for_each(|report| show_accepted(out, report));
    })?;

    for note in &notes {
        output.note(note);
    }
    for report in tools.iter().filter(|report| report.is_new) {
        let framework = frameworks.iter().find(|framework| framework.name == report.framework);
        let needs = framework.into_iter().flat_map(|framework| &framework.needs);
        output.note(&match needs.filter_map(|need| need.command.as_ref()).next() {
            Some(command) => {
                format!("for `{}` to work, one command is left: {command}", report.framework)
            }
            None => format!(
                "`proagent install AGENT` gives an agent the tools of `{}`; nothing that they write is kept",
                report.framework
            ),
        });
    }
    for name in suggestions.iter().map(|framework| &framework.name) {
        output.note(&format!("`{name}` applies to this project; add it with `proagent init --context-framework {name}`"));
    }
    Ok(())
}

pub fn status(host: &Host, args: &StatusArgs, output: &Output) -> Result<()> {
    if let Some(path) = &args.why {
        let why = setup::why(host, path)?;
        return output.data(&why, |out| show_why(out, &why));
    }
    let project = Project::load(host.root())?;
    let frameworks = Reader::Person.reword_frameworks(host.frameworks_in_use(&project)?);
    let languages = Reader::Person.reword_frameworks(host.languages_in_use(&project)?);
    if let Some(distrust) = project.approvals.distrust() {
        output.warning(&distrust);
    }
    let mut result = project.session.to_json();
    // ProAgents stores a spec as it was typed, password and all.
    let sources =
        result.get_mut("contextSources").and_then(Value::as_array_mut).into_iter().flatten();
    for value in sources.filter_map(Value::as_object_mut).flat_map(|source| source.values_mut()) {
        if let Some(url) = value.as_str().filter(|text| text.contains("://")) {
            *value = crate::plugin::source::display(url).into();
        }
    }
    result.insert("root".into(), host.root().display().to_string().into());
    result.insert("frameworks".into(), json!(frameworks));
    result.insert("languages".into(), json!(languages));
    let adapters = host.adapters();
    result.insert("projectAdapters".into(), adapters::status_json(&adapters));
    result.insert("approvals".into(), json!(project.approvals.granted));
    output.data(&result, |out| {
        out.field("project", &host.root().display().to_string());
        match project.session.get("intent").as_str() {
            _ if !project.session.exists() => {
                out.field("session file", "none; `proagent init` writes one")
            }
            Some(intent) if !intent.is_empty() => out.field("intent", intent),
            _ => {}
        }
        show_approvals(out, &project);
        out.line("");
        for framework in frameworks.iter().chain(&languages) {
            show_framework(out, framework);
        }
        adapters::show_status(out, &adapters);
    })
}

fn show_accepted(out: &mut TextBuffer, report: &ToolReport) {
    let ToolReport { framework, tools, instructions, not_offered, is_new } = report;
    out.line("");
    let heading = format!("`{framework}` offers {}", count(tools.len(), "tool"));
    if *is_new {
        out.styled(&[(BOLD, &heading), (PLAIN, ", now accepted. A model obeys what they say:")]);
        show_tools(out, tools, instructions.as_deref());
    } else {
        let names = Vec::from_iter(tools.iter().map(Tool::name)).join(", ");
        out.styled(&[(BOLD, &heading), (PLAIN, &format!(", as accepted before: {names}"))]);
    }
    if !not_offered.is_empty() {
        out.field("not offered unless `--tool` names them", &not_offered.join(", "));
    }
}

fn show_approvals(out: &mut TextBuffer, project: &Project) {
    let granted = &project.approvals.granted;
    for url in &granted.git {
        let label = match RemoteSpec::parse(url) {
            Some(Ok(RemoteSpec::Npm(_))) => "approved package",
            Some(Ok(spec)) if spec.is_repository() => "approved git URL",
            _ => "approved URL",
        };
        out.field(label, url);
    }
    for spec in &granted.accepted {
        out.field("accepted for prompts", spec);
    }
    for (framework, accepted) in &granted.accepted_tools {
        out.field(&format!("accepted from {framework}"), &count(accepted.tools.len(), "tool"));
    }
    for StoredGrant { framework, grant, .. } in granted.network.iter() {
        let shared = setup::shared_in_words(grant).unwrap_or("no file".into());
        let told = format!("{}; shares {shared}", grant.destinations());
        out.field(&format!("network grant of {framework}"), &told);
        for unset in grant.variables().into_iter().filter(|it| variable(it).is_none()) {
            out.styled(&[(CAUTION, &format!("  {unset} is not set here"))]);
        }
    }
    let paths = [
        ("approved outside plugin", &granted.plugins),
        ("approved outside folder", &granted.context),
        ("approved ignored path", &granted.allow_read),
        ("approved as no secret", &granted.not_secret),
    ];
    for (label, paths) in paths {
        for path in paths {
            out.field(label, &path.display().to_string());
        }
    }
    for folder in project.outside_folders().1 {
        out.field("outside folder that is not approved", &folder.display().to_string());
    }
}

fn show_why(out: &mut TextBuffer, why: &Why) {
    let (style, verdict) = match why.rule {
        None => (GOOD, "visible"),
        Some("missing" | "unreadable") => (CAUTION, "not visible"),
        Some(_) => (CAUTION, "hidden"),
    };
    out.styled(&[
        (PLAIN, &format!("`{}` is ", why.path)),
        (style, verdict),
        (PLAIN, ": "),
        (PLAIN, &why.reason),
    ]);
}
