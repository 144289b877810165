//! EDC's manifest and globs.

use proagent_edc::{Classifier, Manifest, State};
use serde_json::json;

use crate::Check;

pub const MANIFEST: Check = Check {
    run: manifest,
    seeds: &[r#"{"modules": [
        {"name": "a", "priority": 2, "match": {"prefixes": ["api/"], "exactFiles": ["b.c"]}},
        {"name": "b", "doc": "edc-context/modules/b.md", "match": {"globs": ["**/*.[a-c\\d]"]}}],
        "contextless": {"entries": [{"id": "c", "globs": ["docs/"]}]},
        "unmapped": {"allowedGlobs": ["*.md"]}}"#],
};

pub const GLOB: Check = Check {
    run: glob,
    seeds: &["**/a*b?.c x/y/aabé.c", "a**?*🦀 a/🦀🦀", r"[^\W_a-c][\x41-\u0050-] QA"],
};

/// No doc is outside the modules' folder, and the order of the modules decides nothing.
fn manifest(data: &[u8]) {
    let Ok(mut manifest) = Manifest::parse(&String::from_utf8_lossy(data)) else { return };
    for doc in manifest.modules.iter().flat_map(|module| &module.doc) {
        assert!(doc.starts_with("edc-context/modules/"));
        assert!(doc.split(['/', '\\']).all(|name| name != ".."));
    }
    let states = |manifest: &Manifest| {
        let classifier = Classifier::new(manifest, &[]).ok()?;
        let paths = ["api/a.c", "b.c", "docs/x.c", "a.md", "x/y.7", ""];
        Some(paths.map(|path| classifier.classify(path).to_string()))
    };
    let forwards = states(&manifest);
    manifest.modules.reverse();
    assert_eq!(states(&manifest), forwards);
}

/// A glob matches what the regular expression for it does. The input is a glob, a space and a path.
fn glob(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let Some((glob, path)) = text.split_once(' ') else { return };
    let json = json!({"modules": [{"name": "a", "match": {"globs": [glob]}}]});
    let manifest = Manifest::parse(&json.to_string()).unwrap();
    let Ok(classifier) = Classifier::new(&manifest, &[]) else {
        assert!(glob.contains('['), "only a class can be invalid");
        return;
    };
    let is_match = matches!(classifier.classify(path), State::Module(_));

    // Classes are JavaScript's, and `?` counts UTF-16 units. The regex crate has neither.
    if !glob.contains('[') && glob.len() < 100 && text.chars().all(|c| c.len_utf16() == 1) {
        let pattern = regex::escape(glob)
            .replace(r"\*\*", r"[^\n\r\u2028\u2029]*")
            .replace(r"\*", "[^/]*")
            .replace(r"\?", "[^/]");
        let regex = regex::Regex::new(&format!("^{pattern}$")).unwrap();
        assert_eq!(is_match, regex.is_match(path));
    }
}
