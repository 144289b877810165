//! A task that is little more than a traceback, or a compiler's message.

use proagent_sdk::{Citation, Definition, Kind, Result};

use crate::draft::{Draft, Pick};
use crate::outcome::Outcome;
use crate::place::show_lines;
use crate::{message, ranked};

/// Of a long function, this much is shown around a frame's line.
const INNERMOST_FRAME_BYTES: usize = 2000;
const FRAME_BYTES: usize = 900;

const MAX_FRAMES: usize = 40;

/// How many frames without a file are looked up by their names.
const MAX_NAMED_FRAMES: usize = 12;

/// At depth 0, how many frames are shown. The rest are listed.
const MAX_SHOWN_FRAMES: usize = 4;

/// A traceback with more sentences than this around it is part of a report.
const MAX_SENTENCES: usize = 2;

/// A path whose folders differ from the file's is less sure than this.
const MIN_CERTAINTY: f64 = 0.25;

pub fn answer(draft: &mut Draft) -> Result<Outcome> {
    let is_sentence = |line: &&str| {
        !line.starts_with([' ', '\t', '#'])
            && line.split(' ').filter(|it| it.chars().all(char::is_alphabetic)).count() > 6
    };
    if draft.text.lines().filter(is_sentence).count() > MAX_SENTENCES {
        return Ok(Outcome::NotMine);
    }
    let frames = frames(draft)?;
    if frames.is_empty() {
        return Ok(Outcome::NotMine);
    }
    let shown = MAX_SHOWN_FRAMES * (1 + draft.depth as usize);
    for (position, frame) in frames.iter().enumerate().take(MAX_FRAMES) {
        let confidence = 0.95 * 0.95f64.powi(position as i32);
        let max_bytes = if position == 0 { INNERMOST_FRAME_BYTES } else { FRAME_BYTES };
        match frame {
            Frame::AtLine(it) if position < shown => {
                show_lines(draft, it, max_bytes, confidence * it.certainty)?
            }
            Frame::AtLine(it) => {
                let reason =
                    it.function.as_ref().map_or("a frame".into(), |name| format!("in {name}"));
                let lines = it.lines.clone().unwrap_or(1..=1);
                draft.add_row(Pick::new(&it.path, lines, reason, confidence * it.certainty));
            }
            Frame::In(it) => {
                let pick =
                    Pick::new(&it.path, it.lines.clone(), "is named by a frame", confidence * 0.9);
                let pick = Pick { focus: it.signature_first, ..pick };
                match position < shown {
                    true => draft.add_around(pick, max_bytes * draft.widening()),
                    false => _ = draft.add_row(pick),
                }
            }
        }
    }
    // What went wrong often lies beside the frames, and the message says where.
    if message::show_causes(draft, draft.text)? == Outcome::NotMine {
        ranked::answer(draft)?;
    }
    Ok(Outcome::Answered)
}

/// A frame that is the project's.
enum Frame {
    /// It gives a line of the source.
    AtLine(Citation),
    /// It gives only a function.
    In(Definition),
}

/// The innermost first.
fn frames(draft: &mut Draft) -> Result<Vec<Frame>> {
    let mut cited = draft.project.citations(draft.text, &draft.query.scopes)?;
    cited.retain(|frame| frame.certainty > MIN_CERTAINTY);
    // Any path may end like that of a file at the top, so there the function has to agree.
    cited.retain(|Citation { path, function, .. }| {
        let Some(function) = function.as_ref().filter(|_| !path.contains('/')) else { return true };
        draft.source(path).is_some_and(|it| it.text().contains(function))
    });
    let lines = Vec::from_iter(draft.text.lines());
    let mut frames = Vec::new();
    for frame in cited {
        let position = lines.iter().position(|line| is_line_of(&frame, line));
        let frame = match (&frame.lines, &frame.function) {
            (Some(_), _) => Some(Frame::AtLine(frame)),
            // It is in compiled code.
            (None, Some(function)) => defined(draft, function, std::slice::from_ref(&frame.path))?,
            (None, None) => None,
        };
        frames.extend(frame.map(|frame| (position, frame)));
    }
    let with_files = frames.len();
    let named =
        lines.iter().enumerate().filter_map(|(at, line)| Some((at, name_without_file(line)?)));
    for (position, name) in named.take(MAX_NAMED_FRAMES) {
        if frames.iter().all(|it| it.0 != Some(position)) {
            frames
                .extend(defined(draft, &name, &draft.query.scopes)?.map(|it| (Some(position), it)));
        }
    }
    if frames.len() > with_files {
        frames.sort_by_key(|it| it.0);
    }
    Ok(frames.into_iter().map(|it| it.1).collect())
}

fn is_line_of(frame: &Citation, line: &str) -> bool {
    let name = frame.path.rsplit('/').next().unwrap_or_default();
    let detail = frame.lines.as_ref().map(|it| it.start().to_string()).or(frame.function.clone());
    line.contains(name.split('.').next().unwrap_or(name))
        && detail.is_some_and(|it| line.contains(&it))
}

/// The function `name`, if only one file defines it.
fn defined(draft: &Draft, name: &str, scopes: &[String]) -> Result<Option<Frame>> {
    const MAX_OVERLOADS: u32 = 20;
    let mut found = draft.project.definitions(name, scopes, MAX_OVERLOADS)?;
    // A compiler only numbers some of the types that lie between a class and its method.
    if let (true, Some((outer, bare))) = (found.is_empty(), name.rsplit_once('.')) {
        let class = format!("{}.", outer.rsplit('.').next().unwrap_or(outer));
        found = draft.project.definitions(bare, scopes, MAX_OVERLOADS)?;
        found.retain(|it| {
            it.qualified_name.starts_with(&class) && it.qualified_name.matches('.').count() > 1
        });
    }
    found.retain(|it| {
        !it.is_declaration && !matches!(it.kind, Kind::Field | Kind::Table | Kind::Module)
    });
    if found.iter().any(|it| !it.is_test) {
        found.retain(|it| !it.is_test);
    }
    let only = found.first().filter(|first| found.iter().all(|it| it.path == first.path));
    Ok(only.cloned().map(Frame::In))
}

/// The function of a frame that has no file, or only a bundle: `Shop.Checkout.Pay`, for .NET's
/// `at Shop.Checkout.<Pay>d__1.MoveNext()`.
fn name_without_file(line: &str) -> Option<String> {
    let line = line.trim();
    let is_numbered = |word: &str| {
        let digits = word.strip_prefix('#').or(word.strip_suffix(':'));
        digits.is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let (opening, rest) = line.split_once(' ').filter(|it| it.0 == "at" || is_numbered(it.0))?;
    let rest = rest.trim_start();
    let rest = if rest.starts_with("0x") {
        rest.split_once(" in ").or(rest.split_once(" - "))?.1
    } else {
        rest
    };
    let (call, place) = rest.trim_start_matches("async ").split_once('(').unwrap_or((rest, ""));
    let is_bundle =
        [".min.js", "bundle", "/chunk", "/assets/", "/static/"].iter().any(|it| place.contains(it));
    let has_file = place.contains(['/', '\\']) || place.contains(':') && !place.contains("::");
    if has_file && !is_bundle || place.contains("node_modules") || call.trim().contains([' ', '/'])
    {
        return None;
    }
    let mut names = Vec::new();
    for piece in call.trim().split(['.', ':', '+', '$']).filter(|it| !it.is_empty()) {
        // A compiler names a lambda or a state machine for the method that it was written in.
        if let Some((method, _)) = piece.strip_prefix('<').and_then(|it| it.split_once('>')) {
            if method.is_empty() {
                continue;
            }
            names.push(method);
            break;
        }
        let is_hash =
            piece.len() == 17 && piece.starts_with('h') && piece.contains(char::is_numeric);
        let name = piece.split(['`', '[', '<']).next().unwrap_or(piece);
        if name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && !is_hash
            && !matches!(name, "lambda" | "Object")
        {
            names.push(name);
        }
    }
    // A lone word after `at` or a number may well be prose.
    let is_frame = names.len() > 1 || is_bundle || opening.starts_with('#') && line.contains('(');
    (is_frame && !names.is_empty()).then(|| names.join("."))
}

#[cfg(test)]
mod tests {
    use super::name_without_file;

    #[test]
    fn a_frame_without_a_file_gives_the_name_that_was_written() {
        for (line, name) in [
            ("   at Shop.Checkout.<Pay>d__12.MoveNext()", Some("Shop.Checkout.Pay")),
            ("   at Shop.Checkout.<>c.<Pay>b__1_0(Int32 id)", Some("Shop.Checkout.Pay")),
            ("   at Shop.Cache`1.Get[T](String key)", Some("Shop.Cache.Get")),
            ("\tat shop.Checkout.lambda$pay$0(Unknown Source)", Some("shop.Checkout.pay")),
            ("  3: shop::Checkout::pay::{{closure}}::h0123456789abcdef", Some("shop.Checkout.pay")),
            ("#2  0x55d0 in pay ()", Some("pay")),
            ("    at pay (https://shop.test/assets/index-1f2e.js:1:733)", Some("pay")),
            ("    at Checkout.pay (/srv/pay.js:12:7)", None),
            ("\tat shop.Checkout.pay(Checkout.java:12)", None),
            ("at least once", None),
            ("1: open", None),
        ] {
            assert_eq!(name_without_file(line).as_deref(), name, "{line}");
        }
    }
}
