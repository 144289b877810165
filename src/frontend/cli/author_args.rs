//! The flags for trying a plugin out.

use std::path::PathBuf;

use clap::Args;
use proagent_base::error::{Error, Result};
use serde_json::Value;

use super::grant_args::GrantArgs;
use crate::host::{Query, Settings};

#[derive(Args)]
pub struct CheckArgs {
    /// A name, a path or a URL
    pub spec: String,

    /// A task to test with [default: some of the cases, or else some made from the project's files]
    #[arg(long = "task", value_name = "TEXT")]
    pub tasks: Vec<String>,

    /// Score the answers to these cases: JSON Lines, each with a `query` and the `spans` to show
    #[arg(long, value_name = "FILE")]
    pub cases: Option<PathBuf>,

    /// The share of the cases, from 0 to 1, that must show one of their spans
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, requires = "cases", value_parser = parse_share)]
    pub min_hit: f64,

    /// The most snippet text in the answer to a case
    #[arg(long, value_name = "N", default_value_t = Query::DEFAULT_MAX_BYTES, requires = "cases")]
    pub max_bytes: u32,

    /// Exit 1 on a warning too
    #[arg(long)]
    pub strict: bool,

    #[command(flatten)]
    pub settings: SettingArgs,
    #[command(flatten)]
    pub grant: GrantArgs,
}

#[derive(Args)]
pub struct SettingArgs {
    /// Give the framework a setting for this run; the value is JSON, or else text
    #[arg(long = "setting", value_name = "KEY=VALUE", value_parser = parse_setting)]
    pairs: Vec<(String, Value)>,
}

impl SettingArgs {
    /// `frameworks` is how many the command names.
    pub fn to_settings(&self, frameworks: usize) -> Result<Settings> {
        if !self.pairs.is_empty() && frameworks != 1 {
            return Err(Error::invalid_input("`--setting` is for one framework")
                .with_hint("name exactly one, with `--context-framework SPEC`"));
        }
        Ok(self.pairs.iter().cloned().collect())
    }
}

fn parse_setting(typed: &str) -> Result<(String, Value), &'static str> {
    let pair = typed.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    let (key, value) = pair.ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

fn parse_share(typed: &str) -> Result<f64, &'static str> {
    let share = typed.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("give a number from 0 to 1")
}
