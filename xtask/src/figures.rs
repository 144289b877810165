//! Shares, means and medians, and the Markdown tables that show them.

use std::fmt;
use std::ops::AddAssign;

/// How many of some things passed a test. It shows its counts, since samples can be small.
#[derive(Clone, Copy, Default)]
pub struct Share {
    part: usize,
    whole: usize,
}

impl Share {
    pub fn count(&mut self, passed: bool) {
        self.part += usize::from(passed);
        self.whole += 1;
    }
}

impl AddAssign for Share {
    fn add_assign(&mut self, other: Self) {
        self.part += other.part;
        self.whole += other.whole;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.whole == 0 {
            return out.write_str("-");
        }
        let percent = 100.0 * self.part as f64 / self.whole as f64;
        write!(out, "{percent:.1}% ({}/{})", self.part, self.whole)
    }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.into_iter().collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(values[(values.len() - 1) / 2].midpoint(*upper))
}

/// A table cell, with a dash where nothing was measured.
pub fn cell(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.decimals$}"))
}

pub fn median_bytes(sizes: &[usize]) -> String {
    cell(median(sizes.iter().map(|&size| size as f64)), 0)
}

pub fn print_heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub fn print_row(label: &str, cells: &[String]) {
    println!("| {label} | {} |", cells.join(" | "));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_is_between_the_middle_two() {
        assert_eq!(median([9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median([9.0, 1.0, 2.0, 4.0]), Some(3.0));
    }

    #[test]
    fn nothing_measured_is_not_zero() {
        assert_eq!(median_bytes(&[]), "-");
        assert_eq!(cell(mean([]), 3), "-");
        assert_eq!(Share::default().to_string(), "-");
    }

    #[test]
    fn shares_add_by_their_counts() {
        let mut share = Share { part: 1, whole: 1 };
        share += Share { part: 0, whole: 2 };
        share.count(false);
        assert_eq!(share.to_string(), "25.0% (1/4)");
    }
}
