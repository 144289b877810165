//! Mends or drops whatever in one reply breaks the contract, and says what it did.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use proagent_base::answer::{Code, Diagnostic, Snippet};
use proagent_base::facts::FollowUp;
use proagent_base::text::{Decoded, is_unsafe_control, one_line, without_controls};
use proagent_view::{Found, IgnoreOverride, MAX_PATH_BYTES, Node, View, normalise};

use super::Draft;
use super::verify::Verifier;
use crate::plugin::{RawSnippet, Retrieval};

/// The most snippets, or one for so many bytes of the budget if that is more, up to the ceiling.
const USUAL_MAX_SNIPPETS: usize = 1000;
const BYTES_PER_SNIPPET: usize = 40;
const MAX_SNIPPETS: usize = 100_000;
const MAX_REASON_BYTES: usize = 500;
const MAX_PROVENANCE_ITEMS: usize = 16;
const MAX_PROVENANCE_BYTES: usize = 1500;
const MAX_WARNINGS: usize = 10;
const MAX_FOLLOW_UPS: usize = 3;
const MAX_WARNING_BYTES: usize = 500;

/// The messages name no path and quote nothing, so a guest cannot speak through them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    OverBudget,
    TooManySnippets,
    TooSlow,
    ForbiddenPath,
    LongMetadata,
    Confidence,
    Lines,
    ControlCharacters,
}

impl Fault {
    fn message(self, max_bytes: usize) -> String {
        match self {
            Self::OverBudget => {
                format!("the reply was over the budget of {max_bytes} bytes, and was cut")
            }
            Self::TooManySnippets => {
                format!("the reply had over {} snippets, and was cut", max_snippets(max_bytes))
            }
            Self::TooSlow => "checking the reply took too long, and the rest was cut".into(),
            Self::ForbiddenPath => {
                "dropped snippets whose path is hidden, outside the project or empty".into()
            }
            Self::LongMetadata => "shortened overlong reasons, provenance or warnings".into(),
            Self::Confidence => "corrected a confidence that was not a number from 0 to 1".into(),
            Self::Lines => "removed `lines` that were not a range counted from 1".into(),
            Self::ControlCharacters => "removed control characters".into(),
        }
    }
}

/// The faults found in one reply. Its methods mend a part of the reply, and note what was wrong.
#[derive(Default)]
struct Faults(BTreeSet<Fault>);

pub fn repair(
    retrieval: Retrieval,
    view: &View,
    ignore_override: IgnoreOverride,
    max_bytes: usize,
    timeout: Duration,
) -> Draft {
    let started = Instant::now();
    let mut draft = Draft::default();
    let mut faults = Faults::default();
    let total: usize = retrieval.snippets.iter().map(|snippet| snippet.text.len()).sum();
    faults.add_if(Fault::OverBudget, total > max_bytes);
    let is_too_many = retrieval.snippets.len() > max_snippets(max_bytes);
    faults.add_if(Fault::TooManySnippets, is_too_many);
    draft.answer.truncated = retrieval.truncated || is_too_many;

    let mut verifier = Verifier::new(view, ignore_override);
    let mut kept_bytes = 0;
    for given in retrieval.snippets.into_iter().take(max_snippets(max_bytes)) {
        // Each snippet makes the host judge a path and read a file, which no fuel pays for.
        let is_too_slow = kept_bytes <= max_bytes && started.elapsed() > timeout;
        faults.add_if(Fault::TooSlow, is_too_slow);
        if kept_bytes > max_bytes || is_too_slow {
            draft.answer.truncated = true;
            break;
        }
        let Some(cited) = faults.path(view, ignore_override, &given.path) else {
            faults.add(Fault::ForbiddenPath);
            continue;
        };
        let mut snippet = faults.snippet(given, cited.path);
        if cited.kind == PathKind::File {
            verifier.locate(&mut snippet);
        }
        snippet.verified = snippet.start.is_some();
        snippet.is_misattributed =
            cited.kind != PathKind::Label && !snippet.verified && !snippet.text.is_empty();
        snippet.has_replaced_characters = snippet.text.contains(char::REPLACEMENT_CHARACTER)
            && (cited.kind != PathKind::File || verifier.has_undecoded_bytes(&snippet.path));
        snippet.stale |= snippet.lines.is_some() && !snippet.verified;
        // A file's own control characters stay, so that verified text is exact. Output escapes them.
        if !snippet.verified && snippet.text.contains(is_unsafe_control) {
            faults.add(Fault::ControlCharacters);
            snippet.text = without_controls(&snippet.text);
        }
        kept_bytes += snippet.text.len();
        draft.answer.snippets.push(snippet);
    }

    faults.add_if(Fault::LongMetadata, retrieval.warnings.len() > MAX_WARNINGS);
    let warnings = retrieval.warnings.iter().take(MAX_WARNINGS);
    draft.warnings = warnings.map(|warning| faults.line(warning, MAX_WARNING_BYTES)).collect();
    faults.add_if(Fault::LongMetadata, retrieval.follow_ups.len() > MAX_FOLLOW_UPS);
    for FollowUp { missing, command, target, .. } in
        retrieval.follow_ups.iter().take(MAX_FOLLOW_UPS)
    {
        let [missing, target] = [missing, target].map(|it| faults.line(it, MAX_WARNING_BYTES));
        draft.answer.follow_ups.push(FollowUp::new(missing, command, target));
    }
    let notice = |fault: Fault| Diagnostic::new(Code::InvalidOutput, fault.message(max_bytes));
    draft.answer.diagnostics = faults.0.into_iter().map(notice).collect();
    draft
}

fn max_snippets(max_bytes: usize) -> usize {
    (max_bytes / BYTES_PER_SNIPPET).clamp(USUAL_MAX_SNIPPETS, MAX_SNIPPETS)
}

/// A snippet's path, as results spell it.
struct Cited {
    path: String,
    kind: PathKind,
}

#[derive(Clone, Copy, PartialEq)]
enum PathKind {
    File,
    /// It could pass for a file's, as `pay.py:12` or a deleted file's path does.
    Missing,
    /// A folder, or a name such as `git:commit:1a2b3c`. Nobody takes its text for a quotation.
    Label,
}

impl Faults {
    fn add(&mut self, fault: Fault) {
        self.0.insert(fault);
    }

    fn add_if(&mut self, fault: Fault, is_present: bool) {
        if is_present {
            self.add(fault);
        }
    }

    fn snippet(&mut self, given: RawSnippet, path: String) -> Snippet {
        let is_bad_range = given.lines.is_some_and(|[first, last]| first == 0 || last < first);
        self.add_if(Fault::Lines, is_bad_range);
        self.add_if(Fault::Confidence, !(0.0..=1.0).contains(&given.confidence));
        // A plugin that reads a file by itself gets its byte order mark and its line ends.
        let text = Decoded::new(given.text.as_bytes()).text.replace("\r\n", "\n");
        // Splitting a CRLF file at its line feeds leaves a carriage return at the end.
        let text = text.trim_end_matches('\r').into();
        let mut snippet = Snippet::new(path, text, given.lines.filter(|_| !is_bad_range));
        snippet.reason = self.line(&given.reason, MAX_REASON_BYTES);
        if !given.confidence.is_nan() {
            snippet.confidence = given.confidence.clamp(0.0, 1.0);
        }
        snippet.stale = given.stale;
        snippet.provenance = self.provenance(&given.provenance);
        if let Some(fact) = given.fact {
            snippet.kind = Some(fact.kind);
            snippet.role = fact.role;
            snippet.holder = fact.holder.map(|holder| self.line(&holder, MAX_REASON_BYTES));
        }
        snippet
    }

    fn line(&mut self, text: &str, max_bytes: usize) -> String {
        self.add_if(Fault::LongMetadata, text.len() > max_bytes);
        self.add_if(Fault::ControlCharacters, text.contains(|c| c != '\r' && is_unsafe_control(c)));
        one_line(text, max_bytes)
    }

    fn provenance(&mut self, items: &[String]) -> Vec<String> {
        let mut kept = Vec::new();
        let mut left = MAX_PROVENANCE_BYTES;
        for item in items {
            if kept.len() == MAX_PROVENANCE_ITEMS || left < 8 {
                self.add(Fault::LongMetadata);
                break;
            }
            kept.push(self.line(item, left));
            left = left.saturating_sub(item.len());
        }
        kept
    }

    /// Returns none if the snippet must be dropped.
    fn path(&mut self, view: &View, ignore_override: IgnoreOverride, path: &str) -> Option<Cited> {
        if path.is_empty() || path.len() > MAX_PATH_BYTES {
            return None;
        }
        let absent = match view.find_with(path, ignore_override) {
            Ok(Found { path, node }) => {
                let is_file = matches!(node, Node::File(_));
                let is_secret = is_file && matches!(view.open(&path), Ok(Err(_)));
                let path = if path.is_empty() { ".".into() } else { path };
                let kind = if is_file { PathKind::File } else { PathKind::Label };
                return (!is_secret).then_some(Cited { path, kind });
            }
            Err(absent) => absent,
        };
        if path.contains(char::is_control) || path.contains(is_unsafe_control) {
            self.add(Fault::ControlCharacters);
            return self.path(view, ignore_override, &one_line(path, MAX_PATH_BYTES));
        } else if is_label(path) {
            // `Makefile:12` has the form of a label too.
            let scheme = view.find(path.split(':').next().unwrap_or_default());
            let is_file = matches!(scheme, Ok(Found { node: Node::File(_), .. }));
            let kind = if is_file { PathKind::Missing } else { PathKind::Label };
            return Some(Cited { path: path.into(), kind });
        } else if path.contains('\\') {
            return self.path(view, ignore_override, &path.replace('\\', "/"));
        }
        // An agent would take these for a home folder, a Windows drive or a `file:` address.
        let leads_elsewhere = path.starts_with("~/") || path.contains(":/");
        if absent.forbids_naming() || leads_elsewhere {
            return None;
        }
        normalise(path).map(|path| Cited { path, kind: PathKind::Missing })
    }
}

/// Such as `git:commit:1a2b3c`. A `file:` address is a path in disguise.
fn is_label(path: &str) -> bool {
    path.split_once(':').is_some_and(|(scheme, rest)| {
        let is_word = scheme.len() > 1
            && scheme.bytes().all(|it| it.is_ascii_alphanumeric() || b"+-_".contains(&it));
        is_word
            && !scheme.eq_ignore_ascii_case("file")
            && !rest.split(['/', '\\']).any(|name| name == "..")
    })
}
