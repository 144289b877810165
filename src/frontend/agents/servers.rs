//! Our entries in an agent's list of MCP servers: one for proagent's own tools, and one for each of the
//! project's servers, so that the agent's permissions apply to each separately.

use proagent_base::error::Result;
use proagent_base::text::unused_name;
use serde_json::{Map, Value};

use super::layout::{self, ServerList};
use super::settings::{File, json, toml};
use super::{Agent, NAME};

/// The most entries of ours that one command removes. Each removal parses the whole file.
const MAX_REMOVED: usize = 100;

/// What proagent is to be started for.
#[derive(Default)]
pub struct Served {
    /// The variables that proagent's own entry must be passed.
    pub variables: Vec<String>,
    /// Each server's name, with its variables. None leaves such entries as they are.
    pub servers: Option<Vec<(String, Vec<String>)>>,
    /// The project's other frameworks. A colleague may have accepted tools of one, so its entry stays.
    pub others: Vec<String>,
}

/// One of the agent's files that lists servers.
pub struct List<'a> {
    pub file: &'a mut File,
    pub form: ServerList,
    pub agent: Agent,
}

impl List<'_> {
    /// Makes the file hold what is `wanted`, or none of our entries.
    pub fn set(&mut self, wanted: Option<&Served>) -> Result<()> {
        let Some(Served { variables, servers, others }) = wanted else {
            self.remove(NAME)?;
            return self.remove_servers(|_, _| true);
        };
        self.add(NAME, &["mcp"], variables)?;
        let Some(servers) = servers else { return Ok(()) };
        // An entry with more arguments is the user's own, perhaps for another project.
        let is_known =
            |name: &str| servers.iter().map(|it| &it.0).chain(others).any(|it| it == name);
        self.remove_servers(|name, rest| rest.is_empty() && !is_known(name))?;
        for (server, variables) in servers {
            let entries = self.entries()?;
            let own = entries.iter().find(|it| served_by(it.1).is_some_and(|it| it.0 == *server));
            let key = match own {
                Some((key, _)) => key.clone(),
                // The name is often that of an entry which starts the same package unsandboxed.
                None if entries.contains_key(server) => {
                    unused_name(&format!("{NAME}-{server}"), |key| entries.contains_key(key))
                }
                None => server.clone(),
            };
            self.add(&key, &["mcp", "--server", server], variables)?;
        }
        Ok(())
    }

    pub fn entries(&self) -> Result<Map<String, Value>> {
        match self.form {
            ServerList::Json(key) => json::servers(self.file, key),
            ServerList::Toml => toml::servers(self.file),
        }
    }

    fn add(&mut self, name: &str, args: &[&str], variables: &[String]) -> Result<()> {
        let ServerList::Json(key) = self.form else {
            toml::set_server(self.file, name, Some(args))?;
            return toml::pass_variables(self.file, name, variables);
        };
        json::set_server(self.file, key, name, Some(&layout::server_entry(self.agent, args)))?;
        let reference = |it: &String| Some((it.clone(), layout::reference(self.agent, it)?));
        json::pass_variables(self.file, key, name, variables.iter().filter_map(reference))
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        match self.form {
            ServerList::Json(key) => json::set_server(self.file, key, name, None),
            ServerList::Toml => toml::set_server(self.file, name, None),
        }
    }

    /// `is_unwanted` gets the name of the server, and the arguments after that.
    fn remove_servers(&mut self, is_unwanted: impl Fn(&str, &[String]) -> bool) -> Result<()> {
        let mut entries = self.entries()?;
        entries.retain(|_, entry| served_by(entry).is_some_and(|it| is_unwanted(&it.0, &it.1)));
        entries.keys().take(MAX_REMOVED).try_for_each(|key| self.remove(key))
    }
}

/// The server that an entry of ours serves, and the arguments after its name.
fn served_by(entry: &Value) -> Option<(String, Vec<String>)> {
    match &command_line(entry)[..] {
        [program, mcp, flag, name, rest @ ..]
            if program_name(program) == NAME && mcp == "mcp" && flag == "--server" =>
        {
            Some((name.clone(), rest.to_vec()))
        }
        _ => None,
    }
}

/// The program that an entry starts, and its arguments.
pub fn command_line(entry: &Value) -> Vec<String> {
    let parts = [&entry["command"], &entry["args"]];
    let words = parts.into_iter().flat_map(|part| match part {
        Value::Array(words) => &words[..],
        word => std::slice::from_ref(word),
    });
    words.filter_map(Value::as_str).map(String::from).collect()
}

/// `npx`, for `C:\nodejs\npx.cmd`.
pub fn program_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    name.trim_end_matches(".cmd").trim_end_matches(".exe").into()
}
