//! The completion scripts and the manual page, both made from the commands' definitions.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::args::Cli;
use super::shown_flags::{completed_commands, described_commands};

const VARIABLES: [(&str, &str); 4] = [
    ("PROAGENT_CACHE_DIR", "The folder for compiled code, clones and indexes."),
    ("PROAGENT_CACHE_MAX_MIB", "How large that may grow. The default is 4096."),
    ("PROAGENT_REGISTRY", "A file that lists more frameworks."),
    ("PROAGENT_STATE_DIR", "The folder for approvals."),
];

const STATUSES: &str = "0 for an answer, even one in which a framework failed; 1 for an error; 2 for \
    wrong usage. `hook` always exits 0, and `edc classify` exits 64 for wrong usage.";

pub fn completions(shell: clap_complete::Shell, out: &mut dyn Write) -> io::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut completed_commands(), "proagent", &mut script);
    out.write_all(&script)
}

/// One page for everything. clap's own would refer to a further page for each command.
pub fn manual(out: &mut dyn Write) -> io::Result<()> {
    let page = Man::new(Cli::command().mut_args(|flag| flag.hide_short_help(false)));
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    let mut commands = Roff::new();
    commands.control("SH", ["COMMANDS"]);
    add_commands(&mut commands, &described_commands(), "proagent");
    commands.control("SH", ["ENVIRONMENT"]);
    for (variable, meaning) in VARIABLES {
        commands.control("TP", []).text([roman(variable)]).text([roman(meaning)]);
    }
    commands.control("SH", ["EXIT STATUS"]).text([roman(STATUSES)]);
    commands.to_writer(out)
}

fn add_commands(page: &mut Roff, parent: &Command, path: &str) {
    let is_listed = |command: &&Command| !command.is_hide_set() && command.get_name() != "help";
    for command in parent.get_subcommands().filter(is_listed) {
        let path = format!("{path} {}", command.get_name());
        if command.has_subcommands() {
            add_commands(page, command, &path);
            continue;
        }
        page.control("SS", [path.as_str()]).control("nf", []);
        let help = command.clone().bin_name(&path).render_long_help();
        for line in help.to_string().lines() {
            page.text([roman(line)]);
        }
        page.control("fi", []);
    }
}
