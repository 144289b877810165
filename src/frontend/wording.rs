//! Puts a [`Remedy`] in words. A person is told the flag to pass. A model cannot pass one, so it is
//! told its tool's argument, or what to ask of its user.

use proagent_base::answer::Diagnostic;
use proagent_base::error::Error;
use proagent_base::grant::Grant;
use proagent_base::remedy::Remedy;
use proagent_base::text::shell_word;

use crate::host::{Framework, NeedFix};

#[derive(Clone, Copy)]
pub enum Reader {
    Person,
    Model,
}

impl Reader {
    pub fn word(self, remedy: &Remedy) -> String {
        match (self, remedy) {
            (Self::Person, _) | (_, Remedy::Call(..)) => for_person(remedy),
            (Self::Model, Remedy::RaiseBudget) => "raise `maxBytes`".into(),
            (Self::Model, Remedy::NameRoot) => {
                "the user has to start the server in a project, or with `--root`".into()
            }
            (Self::Model, Remedy::WarmCache) => "the fetch goes on, so ask again later".into(),
            (Self::Model, Remedy::AskRemote) => "the tool `remote_context` asks it".into(),
            (Self::Model, Remedy::ShowNeeds) => {
                "only the user can grant that; the tool `frameworks` shows what is needed".into()
            }
            (Self::Model, Remedy::CallTools(name)) => {
                format!("its tools are those of the MCP server `{name}`")
            }
            (Self::Model, Remedy::SetVariable) => {
                "the user has to set it, run `proagent install` again, and restart the agent".into()
            }
            (Self::Model, _) => match command(remedy) {
                Some(command) => format!("only the user can change that, by running `{command}`"),
                None => "that is set where the server is started, and not by a call".into(),
            },
        }
    }

    pub fn hint(self, error: &Error) -> Option<String> {
        error.remedy().map(|remedy| self.word(remedy)).or(error.hint().map(String::from))
    }

    /// A diagnostic's message, with its remedy in this reader's words.
    pub fn message(self, diagnostic: &Diagnostic) -> String {
        diagnostic.message_with(|remedy| self.word(remedy))
    }

    pub fn reword(self, diagnostics: &mut [Diagnostic]) {
        for diagnostic in diagnostics {
            *diagnostic = Diagnostic::new(diagnostic.code, self.message(diagnostic));
        }
    }

    pub fn reword_frameworks(self, frameworks: Vec<Framework>) -> Vec<Framework> {
        frameworks.into_iter().map(|framework| self.reword_framework(framework)).collect()
    }

    pub fn reword_framework(self, mut framework: Framework) -> Framework {
        self.reword(&mut framework.diagnostics);
        for need in &mut framework.needs {
            need.command = need.fix.as_ref().and_then(command_to_meet);
        }
        framework
    }
}

fn command_to_meet(fix: &NeedFix) -> Option<String> {
    match *fix {
        NeedFix::Remedy(ref remedy) => command(remedy),
        NeedFix::Limits { fuel, timeout_seconds, memory_mib } => {
            let flags = [
                fuel.map(|it| format!(" --fuel {it}")),
                timeout_seconds.map(|it| format!(" --timeout {it}")),
                memory_mib.map(|it| format!(" --max-memory {it}")),
            ];
            Some(format!("proagent context{} TASK", String::from_iter(flags.into_iter().flatten())))
        }
    }
}

fn for_person(remedy: &Remedy) -> String {
    let command = command(remedy).unwrap_or_default();
    match remedy {
        Remedy::RaiseFuel => "raise the limit with `--fuel N`".into(),
        Remedy::RaiseTimeout => "raise the limit with `--timeout SECONDS`".into(),
        Remedy::RaiseMemory => "raise it with `--max-memory MIB`".into(),
        Remedy::RaiseCloneSize => "raise that with `--max-clone MIB`".into(),
        Remedy::RaiseBudget => "raise it with `--max-bytes N`".into(),
        Remedy::NameRoot => "go to a project's folder, or name one with `--root`".into(),
        Remedy::AllowRead(_) | Remedy::AddFolder(Some(_)) => format!("allow it with `{command}`"),
        Remedy::AddFolder(None) => format!("add an outside folder with `{command}`"),
        Remedy::ApproveFramework(_)
        | Remedy::ApproveLanguage(_)
        | Remedy::ApprovePinnedFrameworks => {
            format!("to approve it, run `{command}`")
        }
        Remedy::MovePin => format!("restore the pin, or move it with `{command}`"),
        Remedy::WarmCache => format!("`{command}` fetches it, however long that takes"),
        Remedy::ShowStatus => format!("`{command}` says which"),
        Remedy::GrantNetwork(..) => {
            format!("if you trust the change, renew it in the project's root with `{command}`")
        }
        Remedy::AllowRequests(_, _, tools) if !tools.is_empty() => format!(
            "if you trust it with that, grant it in the project's root with `{command}`, after which it offers only the tools that `--tool` names"
        ),
        Remedy::AllowRequests(..) => {
            format!("if you trust it with that, grant it in the project's root with `{command}`")
        }
        Remedy::AcceptTools(_) => format!("to see its tools and accept them, run `{command}`"),
        Remedy::CallTools(_) => format!("`{command}` lists its tools"),
        Remedy::ShowNeeds => {
            format!("`{command}` shows what it needs, and `proagent init --allow-net` grants hosts")
        }
        Remedy::AskRemote => "only `proagent context` asks it".into(),
        Remedy::Call(command, target) => {
            format!("go on with `{command} {}`", shell_word(target, "TARGET"))
        }
        Remedy::SetVariable => "set it, and export it".into(),
        Remedy::MendAdapters => format!(
            "`{command}` shows every problem; `--no-project-adapters` goes on without their limits"
        ),
    }
}

/// The command that carries a remedy out, if one does.
fn command(remedy: &Remedy) -> Option<String> {
    let arguments = match remedy {
        Remedy::AllowRead(path) => format!("init --allow-read {}", shell_word(path, "PATH")),
        Remedy::AddFolder(folder) => {
            format!("init --context {}", shell_word(folder.as_deref().unwrap_or("PATH"), "PATH"))
        }
        Remedy::ApproveFramework(spec) | Remedy::AcceptTools(spec) => {
            format!("init --context-framework {}", shell_word(spec, "SPEC"))
        }
        Remedy::ApproveLanguage(spec) => format!("init --language {}", shell_word(spec, "SPEC")),
        Remedy::ApprovePinnedFrameworks => "init".into(),
        Remedy::MovePin => "plugin update URL".into(),
        Remedy::WarmCache => "cache warm".into(),
        Remedy::ShowStatus => "status".into(),
        Remedy::MendAdapters => "adapters validate --installation".into(),
        Remedy::GrantNetwork(spec, grant) => {
            format!("init --context-framework {}{}", shell_word(spec, "SPEC"), grant_flags(grant))
        }
        Remedy::AllowRequests(spec, grant, tools) => {
            let granting = command(&Remedy::GrantNetwork(spec.clone(), grant.clone()))?;
            let tools = tools.iter().map(|tool| format!(" --tool {}", shell_word(tool, "TOOL")));
            return Some(granting + &String::from_iter(tools));
        }
        Remedy::CallTools(name) => format!("call {}", shell_word(name, "NAME")),
        Remedy::ShowNeeds => "context frameworks".into(),
        _ => return None,
    };
    Some(format!("proagent {arguments}"))
}

/// Each with a space before it.
fn grant_flags(grant: &Grant) -> String {
    let mut flags = Vec::new();
    for host in &grant.hosts {
        flags.push(("--allow-net", host.endpoint.to_string(), "HOST"));
        flags.extend(
            host.headers.iter().map(|header| ("--net-header", header.to_string(), "HEADER")),
        );
    }
    flags.extend(grant.shared.iter().map(|path| ("--share", path.clone(), "PATH")));
    let flags =
        flags.iter().map(|(flag, value, name)| format!(" {flag} {}", shell_word(value, name)));
    String::from_iter(flags) + if grant.allows_post { " --allow-post" } else { "" }
}
