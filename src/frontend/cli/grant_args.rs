//! The flags that grant a framework the network. A header belongs to the host before it, which
//! clap's derived parser cannot express, so the two are matched by their places.

use std::collections::HashSet;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use proagent_base::error::{Error, Result};
use proagent_base::grant::{Endpoint, GrantedHost, Header};

use crate::frontend::setup::GrantRequest;

#[derive(Args)]
#[command(next_help_heading = "Network")]
struct Flags {
    /// Let the framework reach this host; it then no longer sees the project
    #[arg(long, value_name = "HOST[:PORT]")]
    allow_net: Vec<String>,

    /// Send this to the host named before it, with each ${VARIABLE} filled in
    #[arg(long, value_name = "NAME: TEXT", requires = "allow_net")]
    net_header: Vec<String>,

    /// Let it send POST requests, besides GET and HEAD
    #[arg(long, requires = "allow_net")]
    allow_post: bool,

    /// Let it read, and so send, this file or folder of the project
    #[arg(long, value_name = "PATH", requires = "allow_net")]
    share: Vec<String>,
}

pub struct GrantArgs {
    flags: Flags,
    /// For each header, how many hosts stand before it.
    hosts_before: Vec<usize>,
}

impl GrantArgs {
    /// None if no host is named. `frameworks` is how many the command names.
    pub fn to_request(&self, frameworks: usize) -> Result<Option<GrantRequest>> {
        let Flags { allow_net, net_header, allow_post, share } = &self.flags;
        if allow_net.is_empty() {
            return Ok(None);
        } else if frameworks != 1 {
            return Err(Error::invalid_input("`--allow-net` grants hosts to one framework")
                .with_hint("name exactly one, with `--context-framework SPEC`"));
        } else if self.hosts_before.contains(&0) {
            return Err(Error::invalid_input("a `--net-header` stands before any host")
                .with_hint("put it after the `--allow-net` of the host that is to get it"));
        }
        let mut hosts: Vec<GrantedHost> = Vec::new();
        for (number, typed) in (1..).zip(allow_net) {
            let endpoint = Endpoint::parse(typed).map_err(Error::invalid_input)?;
            let own = net_header.iter().zip(&self.hosts_before).filter(|it| *it.1 == number);
            let headers = own.map(|(typed, _)| Header::parse(typed).map_err(Error::invalid_input));
            let headers = headers.collect::<Result<Vec<_>>>()?;
            match hosts.iter_mut().find(|earlier| earlier.endpoint == endpoint) {
                Some(earlier) => earlier.headers.extend(headers),
                None => hosts.push(GrantedHost { endpoint, headers }),
            }
        }
        hosts.iter().try_for_each(refuse_repeated_header)?;
        Ok(Some(GrantRequest { hosts, allows_post: *allow_post, shared: share.clone() }))
    }
}

/// Only one of them could be sent.
fn refuse_repeated_header(host: &GrantedHost) -> Result<()> {
    let mut names = HashSet::new();
    for Header { name, .. } in &host.headers {
        if !names.insert(name.to_ascii_lowercase()) {
            let message = format!("the header `{name}` is given twice for {}", host.endpoint);
            return Err(Error::invalid_input(message));
        }
    }
    Ok(())
}

impl FromArgMatches for GrantArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let hosts_before = |header| places("allow_net").filter(|host| *host < header).count();
        let hosts_before = places("net_header").map(hosts_before).collect();
        Ok(Self { flags: Flags::from_arg_matches(matches)?, hosts_before })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Args for GrantArgs {
    fn augment_args(command: Command) -> Command {
        Flags::augment_args(command).next_help_heading(None)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
