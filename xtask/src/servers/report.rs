//! Prints a row for each case, and then the medians of the ratios.

use anyhow::{Result, ensure};

use super::case::{Case, Need};
use super::compare::Agreement;
use crate::figures::{cell, median, print_heading, print_row};

#[derive(Default)]
pub struct Report {
    /// proagent's time over Node's, for each case without a grant.
    times: Vec<f64>,
    granted_times: Vec<f64>,
    memories: Vec<f64>,
    failures: Vec<String>,
}

impl Report {
    pub fn begin() -> Self {
        let (time, memory) = (["Node ms", "proagent ms"], ["Node MiB", "proagent MiB"]);
        let about = ["Server", "Tools", "Grant", "Timed to"];
        print_heading(&[&about[..], &time, &["Ratio"], &memory, &["Ratio"]].concat());
        Self::default()
    }

    pub fn add(&mut self, case: &Case, outcome: Result<Agreement>) {
        let Agreement { tools, node, sandbox } = match outcome {
            Ok(agreement) => agreement,
            Err(error) => {
                print_row(case.label(), &["FAILED".into()]);
                return self.failures.push(format!("{}: {error:#}", case.label()));
            }
        };
        let has_grant = case.needs == Need::Network;
        let (time, memory) = (sandbox.seconds / node.seconds, sandbox.peak_mib / node.peak_mib);
        if has_grant { &mut self.granted_times } else { &mut self.times }.push(time);
        self.memories.push(memory);
        let cells = [
            tools.to_string(),
            if has_grant { "yes" } else { "no" }.into(),
            if case.call.is_some() { "a call" } else { "the list" }.into(),
            format!("{:.0}", node.seconds * 1000.0),
            format!("{:.0}", sandbox.seconds * 1000.0),
            format!("{time:.2}"),
            format!("{:.0}", node.peak_mib),
            format!("{:.0}", sandbox.peak_mib),
            format!("{memory:.2}"),
        ];
        print_row(case.label(), &cells);
    }

    /// Fails if any case has.
    pub fn finish(self) -> Result<()> {
        let (agreeing, failed) = (self.memories.len(), self.failures.len());
        println!();
        print_heading(&["Over Node's", "Servers", "Median"]);
        for (measure, ratios) in [
            ("A later start to the first answer", self.times),
            ("The same under a grant", self.granted_times),
            ("Peak memory", self.memories),
        ] {
            print_row(measure, &[ratios.len().to_string(), cell(median(ratios), 2)]);
        }
        println!("\n{agreeing} of {} servers agree with Node.", agreeing + failed);
        self.failures.iter().for_each(|failure| println!("FAIL  {failure}"));
        ensure!(failed == 0, "{failed} failed");
        Ok(())
    }
}
