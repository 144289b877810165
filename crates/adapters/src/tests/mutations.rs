//! Damages valid files at random, marking all new text so that a leak into a report shows.

use fastrand::Rng;
use serde_json::json;

use super::*;

const MARK: &str = "zqxj";

#[test]
fn no_mutation_panics_or_gets_its_content_repeated() {
    let project = Project::valid();
    let mut codes_met = std::collections::BTreeSet::new();
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let mut files = [manifest(), declaration()];
        let target = usize::from(rng.u8(..3) == 0);
        for _ in 0..rng.u8(1..4) {
            mutate(&mut files[target], &mut rng);
        }
        let mut files = files.map(|document| document.to_string().into_bytes());
        if rng.u8(..8) == 0 {
            let at = rng.usize(..files[target].len());
            files[target][at] = rng.u8(..);
        }
        let report =
            project.write(MANIFEST, &files[0]).write(DECLARATION, &files[1]).installation();

        let shown = json!(report).to_string();
        assert!(!shown.contains(MARK), "seed {seed}: {shown}");
        assert_eq!(report.accepted + report.rejected, usize::from(was_scanned(&report)), "{seed}");
        for problem in &report.problems {
            let names_field = |field| problem.message.starts_with(&format!("`{field}` "));
            assert!(problem.field.iter().all(names_field), "seed {seed}: {problem:?}");
        }
        codes_met.extend(report.codes);
    }
    assert!(codes_met.len() > 30, "the mutations reach too little: {codes_met:?}");
}

fn was_scanned(report: &Report) -> bool {
    !matches!(faults(report)[..], [(DECLARATION, "malformed-json" | "secret-like-content")])
}

fn mutate(value: &mut Value, rng: &mut Rng) {
    let goes_deeper = rng.u8(..8) > 0;
    match value {
        Value::Object(members) if !members.is_empty() => {
            let key = members.keys().nth(rng.usize(..members.len())).unwrap().clone();
            match (goes_deeper, rng.u8(..3)) {
                (true, _) => mutate(&mut members[&key], rng),
                (false, 0) => drop(members.shift_remove(&key)),
                (false, 1) => drop(members.insert(marked_text(rng), any_value(rng))),
                (false, _) => *value = any_value(rng),
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            match (goes_deeper, rng.u8(..3)) {
                (true, _) => mutate(&mut items[at], rng),
                (false, 0) => drop(items.remove(at)),
                (false, 1) => items.push(items[at].clone()),
                (false, _) => *value = any_value(rng),
            }
        }
        Value::String(text) if rng.bool() => text.push_str(&marked_text(rng)),
        _ => *value = any_value(rng),
    }
}

fn any_value(rng: &mut Rng) -> Value {
    let text = marked_text(rng);
    let values = [
        json!(null),
        json!(rng.bool()),
        json!(rng.i8(..)),
        json!(""),
        json!([]),
        json!([text]),
        json!({&text: text}),
        json!(text),
    ];
    rng.choice(values).unwrap()
}

fn marked_text(rng: &mut Rng) -> String {
    let pieces = [
        " ", "\n", "/", "..", "\\", "'", "\"", "<", ">", "&", "|", ";", "~1", "é", "語", "\0", "0",
        "-", ".env", ".local", "curl ", "find ",
    ];
    let noise = |rng: &mut Rng| -> String {
        (0..rng.u8(..4)).map(|_| rng.choice(pieces).unwrap()).collect()
    };
    noise(rng) + MARK + &noise(rng)
}
