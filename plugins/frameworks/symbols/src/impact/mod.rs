//! `impact`: the definitions that a change touches, what calls them, and the tests to run.

mod asked;
mod callers;
mod change;
mod ranking;
mod removed;
mod report;

use proagent_sdk::{Project, Query, Result, Retrieval};

pub fn answer(project: &Project, query: &Query) -> Result<Retrieval> {
    let change = match asked::change(project, query)? {
        Ok(change) => change,
        Err(answer) => return Ok(answer),
    };
    let leftovers = removed::remaining_uses(project, query, &change)?;
    let callers = callers::follow(project, query, &change)?;
    let tests = ranking::rank(project, query, &change, &callers, &leftovers)?;
    Ok(report::Report { change, leftovers, callers, tests }.into_answer(query))
}
