use proagent_sdk::testing::{Progress, TestHost};

use super::*;

fn run(call: &Call) -> Result<Output> {
    let folder = tempfile::tempdir()?;
    let project = TestHost::new(folder.path()).project()?;
    Toolbox::discover(&project)?.call(&project, call)
}

#[test]
fn structured_output_is_text_too_and_must_be_an_object() -> Result<()> {
    let output = run(&Call::new("add", json!({"amount": 2})))?;
    assert_eq!(output.text, r#"{"total":2}"#);
    assert_eq!(output.structured, Some(json!({"total": 2})));
    assert!(Output::structured(&[2]).is_err());
    Ok(())
}

#[test]
fn an_argument_that_is_missing_or_bad_is_named() {
    let error = |arguments| run(&Call::new("add", arguments)).unwrap_err().to_string();
    assert_eq!(error(json!({})), "the argument `amount` is missing");
    assert!(error(json!({"amount": "two"})).starts_with("bad argument `amount`: invalid type"));
}

#[test]
fn a_test_sees_progress_and_can_cancel() {
    let call = Call::new("work", json!({"steps": 5})).cancelled_after(1);
    assert_eq!(run(&call).unwrap_err().to_string(), "cancelled before step 2");
    let first = Progress { done: 1.0, total: Some(5.0), message: Some("step 1".into()) };
    assert_eq!(call.progress(), [first]);
}
