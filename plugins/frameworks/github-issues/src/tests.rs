use std::sync::{Arc, Mutex};

use proagent_sdk::http::{Request, Response};
use proagent_sdk::testing::TestHost;
use serde_json::json;

use super::*;

fn issue(number: usize, title: &str) -> serde_json::Value {
    let url = format!("https://code.test/o/r/issues/{number}");
    json!({"number": number, "title": title, "body": null, "html_url": url, "state": "open"})
}

fn page(items: &[serde_json::Value], total: usize) -> Response {
    Response::new(200, json!({"total_count": total, "items": items}).to_string())
}

/// The answer, and each URL that was asked for, without the API's address.
fn ask(query: &Query, serve: fn(&str) -> Response) -> (Result<Retrieval>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let urls = Arc::new(Mutex::new(Vec::new()));
    let seen = urls.clone();
    let server = move |request: &Request| {
        let url = request.url.strip_prefix("https://code.test/api/v3").unwrap();
        seen.lock().unwrap().push(url.to_owned());
        Ok(serve(url))
    };
    let settings = r#"{"repository": "o/r", "api": "https://code.test/api/v3/"}"#;
    let host = TestHost::new(folder.path()).with_settings(settings).with_server(server);
    let answer = host.ask::<GithubIssues>(query);
    (answer, urls.lock().unwrap().clone())
}

#[test]
fn fewer_words_are_tried_until_something_has_them_all() {
    let (answer, urls) =
        ask(&Query::new("why does the webhook retry forever on timeouts"), |url| {
            let is_short = url.contains("is%3Aissue%20timeouts%20webhook&");
            if is_short { page(&[issue(7, "Webhook timeouts")], 1) } else { page(&[], 0) }
        });
    let snippet = &answer.unwrap().snippets[0];
    assert_eq!((&*snippet.path, &*snippet.reason), ("github:o/r#7", "matched: timeouts, webhook"));
    assert_eq!(snippet.text, "#7 Webhook timeouts\nopen issue\nhttps://code.test/o/r/issues/7");
    assert_eq!(urls.len(), 4);
}

#[test]
fn a_task_cannot_become_query_syntax() {
    let (_, urls) = ask(&Query::new("repo:x/y OR \"org:acme\""), |_| page(&[issue(1, "a")], 1));
    assert_eq!(
        urls[0],
        "/search/issues?q=repo%3Ao%2Fr%20is%3Aissue%20repo%20acme%20org&per_page=5"
    );
}

#[test]
fn the_words_of_a_mask_are_not_searched_for() {
    let task = "login=SECRET_HIDDEN_BY_PROAGENT__THE_FILE_HAS_THE_REAL_VALUE fails again\nwith SECRET_HIDDEN";
    let (_, urls) = ask(&Query::new(task), |_| page(&[issue(1, "a")], 1));
    assert_eq!(
        urls[0],
        "/search/issues?q=repo%3Ao%2Fr%20is%3Aissue%20login%20fails%20again&per_page=5"
    );

    let (answer, urls) = ask(&Query::new("SECRET_HIDDEN_BY_PROAGENT"), |_| page(&[], 0));
    assert_eq!(answer.unwrap().warnings, ["the task has no word to search for"]);
    assert!(urls.is_empty());
}

#[test]
fn a_renamed_repository_is_searched_under_its_new_name() {
    let (answer, urls) = ask(&Query::new("webhook"), |url| match url {
        "/repos/o/r" => Response::new(301, "")
            .with_header("Location", "https://code.test/api/v3/repositories/9"),
        "/repositories/9" => Response::new(200, r#"{"full_name": "new/name"}"#),
        _ if url.contains("repo%3Anew%2Fname%20") => page(&[issue(7, "Webhook")], 1),
        _ => Response::new(422, "{}"),
    });
    let answer = answer.unwrap();
    assert!(answer.snippets[0].text.starts_with("#7 Webhook"));
    assert_eq!(
        answer.warnings,
        ["`o/r` is now `new/name`; change the setting `repository` to that"]
    );
    assert_eq!(urls.len(), 5, "{urls:?}");
}

#[test]
fn a_refused_search_that_no_rename_explains_names_its_cause() {
    let error = |serve| ask(&Query::new("webhook"), serve).0.unwrap_err().to_string();
    let gone = error(|url| Response::new(if url == "/repos/o/r" { 404 } else { 422 }, "{}"));
    assert!(gone.contains("no repository `o/r`") && gone.contains("renamed"), "{gone}");
    let same = error(|url| match url {
        "/repos/o/r" => Response::new(200, r#"{"full_name": "O/R"}"#),
        _ => Response::new(422, r#"{"message": "Validation Failed"}"#),
    });
    assert!(same.contains("422 (Validation Failed)"), "{same}");
}

#[test]
fn pages_are_followed_as_far_as_the_depth_asks() {
    let mut query = Query::new("webhook");
    query.depth = Some(7);
    let (answer, urls) = ask(&query, |url| {
        let first = if url.ends_with("page=2") { 31 } else { 1 };
        let items = Vec::from_iter((first..first + 30).map(|it| issue(it, "webhook")));
        let link = "<https://code.test/api/v3/s?page=1>; rel=\"prev\", <https://code.test/api/v3/s?page=2>; rel=\"next\"";
        if url.contains("pull") {
            page(&[], 0)
        } else {
            page(&items, 900).with_header("Link", link)
        }
    });
    let answer = answer.unwrap();
    assert_eq!((answer.snippets.len(), &*urls[1], urls.len()), (40, "/s?page=2", 3));
    assert_eq!(answer.warnings, ["these are 40 of the 900 issues with `webhook`"]);
}

#[test]
fn a_number_is_fetched_and_survives_a_failed_search() {
    let (answer, _) = ask(&Query::new("the fix in #12, and (#13)"), |url| match url {
        "/repos/o/r/issues/12" => {
            let mut merged = issue(12, "Fix it");
            merged["pull_request"] = json!({"merged_at": "2024-05-01T10:00:00Z"});
            merged["labels"] = json!([{"name": "bug"}, "old"]);
            Response::new(200, merged.to_string())
        }
        "/repos/o/r/issues/13" => Response::new(404, "{}"),
        _ => Response::new(503, "<html>"),
    });
    let answer = answer.unwrap();
    assert!(answer.snippets[0].text.contains("\nmerged pull request, labels: bug, old\n"));
    let cut_short = "the search was cut short: GitHub answered 503 (it gave no reason)";
    assert_eq!(answer.warnings, ["there is no #13 that it may read", cut_short]);
}

#[test]
fn each_kind_of_refusal_says_what_to_do() {
    let check = |serve, expected: &str| {
        let (answer, urls) = ask(&Query::new("webhook"), serve);
        let error = answer.unwrap_err().to_string();
        assert!(error.contains(expected) && urls.len() == 1, "{error}");
    };
    check(|_| Response::new(403, "{}").with_header("retry-after", "17"), "try again in 17 s");
    check(|_| Response::new(429, ""), "try again in 60 s");
    check(
        |_| {
            let spent = Response::new(403, "{}").with_header("x-ratelimit-remaining", "0");
            spent.with_header("x-ratelimit-reset", "5")
        },
        "try again in 1 s",
    );
    check(
        |_| Response::new(403, r#"{"message": "No access"}"#),
        "403 (No access); check the settings",
    );
    check(|_| Response::new(401, r#"{"message": "Bad credentials"}"#), "check the token");
}

#[test]
fn it_needs_the_host_of_its_address() {
    let host = |settings| GithubIssues::needs(settings).hosts.remove(0).0;
    assert_eq!(host("{}"), "api.github.com");
    assert_eq!(host(r#"{"api": "https://code.test:8443/api/v3"}"#), "code.test:8443");
}
