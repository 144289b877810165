//! A small project without EDC docs. Each function has a comment that is in no prompt or call, so
//! only proagent can bring it to the model.

use anyhow::Result;

use crate::clients::scene::Scene;

pub const SETTLE: Function = Function {
    name: "settle_invoice",
    file: "src/invoices.py",
    remark: "Rounds to the nearest amber farthing.",
};
pub const DISPATCH: Function = Function {
    name: "dispatch_parcel",
    file: "src/parcels.py",
    remark: "Waits for the violet barge.",
};
/// A search for "run the tests again" would find this.
pub const RUN_TESTS: Function = Function {
    name: "run_tests",
    file: "tests/run.py",
    remark: "Run the tests, then run the pewter ones again.",
};

/// Ends each function. A client may take its signs for markup.
pub const LAST_LINE: &str = "return total if 0 < total else total >> 1";

pub const FUNCTIONS: [Function; 3] = [SETTLE, DISPATCH, RUN_TESTS];

#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub file: &'static str,
    pub remark: &'static str,
}

impl Function {
    pub fn write(&self, scene: &Scene) -> Result<()> {
        let Self { name, file, remark } = self;
        scene.write(file, &format!("def {name}(total):\n    # {remark}\n    {LAST_LINE}\n"))
    }
}

pub fn create(scene: &Scene) -> Result<()> {
    FUNCTIONS.iter().try_for_each(|function| function.write(scene))?;
    scene.commit().map(drop)
}

/// Adds more matching code than any answer can hold, and returns a long bug report about it. Paths
/// are long and functions short, so that headings and line numbers add much to an answer.
pub fn add_ledgers(scene: &Scene) -> Result<String> {
    let mut report = String::new();
    for region in 1..=60 {
        let name = format!("settle_ledger_{region}");
        let mut source = format!("def {name}(invoice, ledger):\n");
        for step in 1..=8 {
            let rounded = format!("ledger.round_down(invoice.total * {region}, step={step})");
            source += &format!("    invoice.total -= {rounded}  # région {region}\n");
        }
        let file = format!("src/accounting/regional_ledgers/region_{region}/settlement_rules.py");
        scene.write(&file, &(source + "    return invoice\n"))?;
        report += &format!("In region {region}, `{name}` rounds the total of an invoice down.\n");
    }
    Ok(report)
}
