//! Puts each case of a file to the search, and prints the mean scores.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::case::{Case, Label};
use super::program::first_place;
use super::project::read_text;
use super::{Quality, scores};
use crate::figures::{cell, mean, median_bytes, print_heading, print_row};

/// The default budget, and a tight one.
const SPAN_BUDGETS: [usize; 2] = [16384, 4096];

/// Enough for ten files, so that the ranking is measured and not the budget.
const RANKING_BUDGETS: [usize; 1] = [65536];

#[derive(clap::Args)]
pub struct Options {
    /// JSON Lines. Each case has `query`, `corpus`, and either `spans` (`path`, `first`, `last`)
    /// or `relevant` (paths). It may have `root`, a folder in the corpus, and `language`.
    file: PathBuf,

    /// Holds a folder for each corpus, such as `pypi-django-3.1` for `pypi:django==3.1`
    #[arg(long, value_name = "DIR")]
    corpora: PathBuf,

    /// A budget to search with [default: 16384 and 4096 for spans, 65536 for relevant files]
    #[arg(long, value_name = "N")]
    max_bytes: Vec<usize>,
}

struct Outcome<'a> {
    language: Option<&'a str>,
    scores: Vec<f64>,
    printed_bytes: usize,
}

pub fn measure(quality: &Quality, options: &Options) -> Result<()> {
    let (by_spans, by_ranking): (Vec<_>, Vec<_>) =
        read(options)?.into_iter().partition(|case| matches!(case.label, Label::Spans(_)));
    let tables = [
        (by_spans, &scores::SPAN_SCORES[..], &SPAN_BUDGETS[..]),
        (by_ranking, &scores::RANKING_SCORES[..], &RANKING_BUDGETS[..]),
    ];
    for (cases, names, usual_budgets) in tables {
        if cases.is_empty() {
            continue;
        }
        print_heading(&[&["Language", "Budget", "Cases"], names, &["Median bytes"]].concat());
        let budgets = if options.max_bytes.is_empty() { usual_budgets } else { &options.max_bytes };
        for &budget in budgets {
            let outcomes = cases.iter().map(|case| search(quality, case, budget));
            print_rows(budget, &outcomes.collect::<Result<Vec<_>>>()?);
        }
        println!();
    }
    Ok(())
}

fn read(options: &Options) -> Result<Vec<Case>> {
    let file = options.file.display();
    let mut cases = Vec::new();
    for (line, number) in read_text(&options.file)?.lines().zip(1..) {
        if !line.trim().is_empty() {
            let case = Case::parse(line, &options.corpora);
            cases.push(case.with_context(|| format!("cannot use line {number} of `{file}`"))?);
        }
    }
    ensure!(!cases.is_empty(), "`{file}` has no cases");
    Ok(cases)
}

fn search<'a>(quality: &Quality, case: &'a Case, budget: usize) -> Result<Outcome<'a>> {
    let words = ["context", "--max-bytes", &budget.to_string()];
    let snippets = quality.program.snippets(&case.root, &words, &case.query)?;
    let (scores, is_hit) = match &case.label {
        Label::Spans(spans) => {
            let scores @ [_, hit, _, _] = scores::of_spans(spans, &snippets);
            (scores.to_vec(), hit > 0.0)
        }
        Label::Relevant(paths) => {
            let scores @ [_, _, hit_at_5] = scores::of_ranking(paths, &snippets);
            (scores.to_vec(), hit_at_5 > 0.0)
        }
    };
    if !is_hit {
        let query = &case.query;
        let wanted = wanted(&case.label);
        let got = first_place(&snippets);
        let title = query.lines().next().unwrap_or_default();
        let what = format!("{title:?} in {budget} bytes: wanted {wanted}, first is {got}");
        quality.miss(&case.root.display().to_string(), what);
    }
    let printed_bytes = quality.program.printed_bytes(&case.root, &words, &case.query)?;
    Ok(Outcome { language: case.language.as_deref(), scores, printed_bytes })
}

fn wanted(label: &Label) -> String {
    match label {
        Label::Spans(spans) => {
            let places = spans.iter().map(|it| format!("{}:{}-{}", it.path, it.first, it.last));
            places.collect::<Vec<_>>().join(" ")
        }
        Label::Relevant(paths) => paths.join(" "),
    }
}

fn print_rows(budget: usize, outcomes: &[Outcome]) {
    let languages: BTreeSet<_> = outcomes.iter().filter_map(|outcome| outcome.language).collect();
    for language in languages {
        let part: Vec<_> = outcomes.iter().filter(|it| it.language == Some(language)).collect();
        print_means(language, budget, &part);
    }
    print_means("All", budget, &outcomes.iter().collect::<Vec<_>>());
}

fn print_means(label: &str, budget: usize, outcomes: &[&Outcome]) {
    let mut cells = vec![budget.to_string(), outcomes.len().to_string()];
    for column in 0..outcomes[0].scores.len() {
        cells.push(cell(mean(outcomes.iter().map(|outcome| outcome.scores[column])), 3));
    }
    let sizes: Vec<_> = outcomes.iter().map(|outcome| outcome.printed_bytes).collect();
    cells.push(median_bytes(&sizes));
    print_row(label, &cells);
}
