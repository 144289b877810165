//! The flags of `init` for a server, and those of `call`.

use clap::Args;
use proagent_base::error::{Error, Result};

use crate::frontend::setup::{ServerRequest, is_server_name};
use crate::project::{Recipe, ServerFlags};

#[derive(Args)]
#[command(next_help_heading = "Servers")]
pub struct ServerArgs {
    /// What to call the framework [default: its own name]
    #[arg(long, value_parser = parse_name)]
    name: Option<String>,

    /// Start the server with this argument; it sees the project at /workspace
    #[arg(long = "arg", value_name = "TEXT", allow_hyphen_values = true)]
    args: Vec<String>,

    /// Give it this variable; where it wants a token, give the word `placeholder`
    #[arg(long, value_name = "NAME=TEXT")]
    env: Vec<String>,

    /// Offer only the tools that are named [default: all, or none under --allow-post]
    #[arg(long = "tool", value_name = "TOOL")]
    tools: Vec<String>,

    /// Have `context` ask it too, with the task as this argument of this tool
    #[arg(long, value_name = "TOOL:ARGUMENT", value_parser = Recipe::parse)]
    search: Option<Recipe>,
}

#[derive(Args)]
pub struct CallArgs {
    /// One of the project's servers
    pub name: String,

    /// The tool to call [default: list them]
    pub tool: Option<String>,

    /// Its arguments as a JSON object, or - to read them from stdin
    #[arg(value_name = "JSON")]
    pub arguments: Option<String>,
}

impl ServerArgs {
    /// `frameworks` is how many the command names.
    pub fn to_request(&self, frameworks: usize) -> Result<ServerRequest> {
        let flags = ServerFlags {
            args: self.args.clone(),
            env: self.env.iter().map(|typed| parse_variable(typed)).collect::<Result<_>>()?,
            tools: self.tools.clone(),
            search: self.search.clone().unwrap_or_default(),
        };
        let request = ServerRequest { name: self.name.clone(), flags };
        if frameworks != 1 && !request.is_empty() {
            let message =
                "`--name`, `--arg`, `--env`, `--tool` and `--search` are for one framework";
            return Err(Error::invalid_input(message)
                .with_hint("name exactly one, with `--context-framework SPEC`"));
        }
        Ok(request)
    }
}

fn parse_name(typed: &str) -> Result<String, &'static str> {
    is_server_name(typed)
        .then(|| typed.into())
        .ok_or("expected up to 64 letters, digits, `-` and `_`")
}

/// The error quotes nothing, as clap's would, since the text may be a token.
fn parse_variable(typed: &str) -> Result<(String, String)> {
    match typed.split_once('=') {
        Some((name, text)) if !name.is_empty() && !name.contains(char::is_whitespace) => {
            Ok((name.into(), text.into()))
        }
        _ => Err(Error::invalid_input("each `--env` is written NAME=TEXT").with_hint(
            "no variable of your own is passed on; for a token, give the word `placeholder`",
        )),
    }
}
