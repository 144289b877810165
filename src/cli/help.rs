//! The completion scripts and the manual page, both made from the commands' definitions.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::args::Cli;

pub fn completions(shell: clap_complete::Shell, out: &mut dyn Write) -> io::Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "proagent", &mut script);
    out.write_all(&script)
}

/// One page for everything. clap's own would refer to a further page for each command.
pub fn manual(out: &mut dyn Write) -> io::Result<()> {
    let page = Man::new(Cli::command());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    let mut commands = Roff::new();
    commands.control("SH", ["COMMANDS"]);
    add_commands(&mut commands, &Cli::command(), "proagent");
    commands.to_writer(out)
}

fn add_commands(page: &mut Roff, parent: &Command, path: &str) {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let path = format!("{path} {}", command.get_name());
        if command.has_subcommands() {
            add_commands(page, command, &path);
            continue;
        }
        page.control("SS", [path.as_str()]).control("nf", []);
        let help = command.clone().bin_name(&path).disable_help_flag(true).render_long_help();
        for line in help.to_string().lines() {
            page.text([roman(line)]);
        }
        page.control("fi", []);
    }
}
