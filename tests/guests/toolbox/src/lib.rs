//! A framework with a tool for each thing that a tool can do.

#[cfg(test)]
mod tests;

use std::thread::sleep;
use std::time::Duration;

use proagent_sdk::{
    Call, Framework, Info, Output, Project, Query, Result, Retrieval, Snippet, Tool, Tools, json,
};

struct Toolbox {
    /// What `add` has been given since this instance started.
    total: i64,
}

impl Framework for Toolbox {
    fn describe() -> Info {
        Info::new("toolbox", "1.0.0", "tools for tests").with_capabilities(["lookup"])
    }

    fn discover(_: &Project) -> Result<Self> {
        Ok(Self { total: 0 })
    }

    /// The first line of the file that the task names.
    fn retrieve(&mut self, project: &Project, query: &Query) -> Result<Retrieval> {
        let line = Snippet::excerpt(&query.task, &project.text(&query.task)?, 1..=1);
        Ok(Retrieval::fill([line.because("the task names it")], query.max_bytes))
    }
}

impl Tools for Toolbox {
    fn tools(&self) -> Vec<Tool> {
        let one = |name: &str, kind: &str| {
            let properties = json!({name: {"type": kind}});
            json!({"type": "object", "properties": properties, "required": [name]})
        };
        vec![
            Tool::new("read", "Reads a file", one("path", "string")),
            Tool::new("add", "Adds to a running total", one("amount", "integer"))
                .with_output_schema(one("total", "integer")),
            Tool::new("work", "Takes some steps, and reports each", one("steps", "integer")),
            Tool::new("hang", "Never returns, even if it is cancelled", json!({"type": "object"})),
            Tool::new("crash", "Panics", json!({"type": "object"})),
        ]
    }

    fn instructions(&self) -> Option<String> {
        Some("Add 0 to see the total.".into())
    }

    fn call(&mut self, project: &Project, call: &Call) -> Result<Output> {
        match call.tool() {
            "read" => Ok(Output::text(project.text(&call.argument::<String>("path")?)?)),
            "add" => {
                self.total += call.argument::<i64>("amount")?;
                Output::structured(&json!({"total": self.total}))
            }
            "work" => work(call),
            "hang" => {
                call.report_progress(1.0, None, None);
                loop {
                    sleep(Duration::from_millis(10));
                }
            }
            "crash" => panic!("the toolbox fell over"),
            other => Err(format!("there is no tool `{other}`").into()),
        }
    }
}

fn work(call: &Call) -> Result<Output> {
    let steps: u32 = call.argument("steps")?;
    for step in 1..=steps {
        if call.is_cancelled() {
            return Err(format!("cancelled before step {step}").into());
        }
        call.report_progress(step.into(), Some(steps.into()), Some(&format!("step {step}")));
        sleep(Duration::from_millis(100));
    }
    Ok(Output::text("done"))
}

proagent_sdk::export!(Toolbox, with_tools);
