//! Fits all frameworks' replies into one budget: equal shares, with what one leaves unused handed
//! on, and each cut from its tail.

use proagent_base::answer::Snippet;

use super::Draft;

/// Metadata gets as many bytes as text, but never fewer than this.
const MIN_METADATA_BYTES: usize = 4096;

pub(super) fn fit(drafts: &mut [Draft], max_bytes: usize) {
    let text_bytes = |draft: &Draft| draft.answer.snippets.iter().map(|it| it.text.len()).sum();
    let text_shares = shares(drafts.iter().map(text_bytes).collect(), max_bytes);
    drafts.iter_mut().zip(text_shares).for_each(|(draft, share)| cut_text(draft, share));

    let all_metadata_bytes = |draft: &Draft| {
        let warnings = draft.warnings.iter().map(String::len);
        draft.answer.snippets.iter().map(metadata_bytes).chain(warnings).sum()
    };
    let needs = drafts.iter().map(all_metadata_bytes).collect();
    let metadata_shares = shares(needs, max_bytes.max(MIN_METADATA_BYTES));
    drafts.iter_mut().zip(metadata_shares).for_each(|(draft, share)| cut_metadata(draft, share));
}

/// Divides `left` evenly among `needs`. What a small one does not use goes to the larger ones.
pub fn shares(needs: Vec<usize>, mut left: usize) -> Vec<usize> {
    let mut smallest_first: Vec<usize> = (0..needs.len()).collect();
    smallest_first.sort_by_key(|&index| needs[index]);
    let mut shares = needs;
    for (served, &index) in smallest_first.iter().enumerate() {
        shares[index] = shares[index].min(left / (smallest_first.len() - served));
        left -= shares[index];
    }
    shares
}

fn metadata_bytes(snippet: &Snippet) -> usize {
    snippet.path.len()
        + snippet.reason.len()
        + snippet.holder.as_ref().map_or(0, String::len)
        + snippet.provenance.iter().map(String::len).sum::<usize>()
}

/// How many of `sizes` fit in `left`, which is reduced by them.
fn take_fitting(sizes: impl Iterator<Item = usize>, left: &mut usize) -> usize {
    sizes.map_while(|size| left.checked_sub(size).map(|rest| *left = rest)).count()
}

fn cut_text(draft: &mut Draft, mut left: usize) {
    let snippets = &mut draft.answer.snippets;
    let whole = take_fitting(snippets.iter().map(|snippet| snippet.text.len()), &mut left);
    let Some(snippet) = snippets.get_mut(whole) else { return };
    draft.answer.truncated = true;

    // Part of a line is worth showing only when there would be nothing else.
    let part_of_line = || if whole == 0 { snippet.text.floor_char_boundary(left) } else { 0 };
    let end = last_line_end(&snippet.text, left).unwrap_or_else(part_of_line);
    cut_at(snippet, end);
    let is_left_empty = snippet.text.is_empty();
    snippets.truncate(whole + usize::from(!is_left_empty));
}

/// Where the last whole line ends that fits in `max_bytes`. None if not even the first does.
pub fn last_line_end(text: &str, max_bytes: usize) -> Option<usize> {
    let start = &text.as_bytes()[..text.len().min(max_bytes + 1)];
    memchr::memrchr(b'\n', start).filter(|&end| end > 0)
}

/// Cuts a snippet's text, and its lines with it.
pub fn cut_at(snippet: &mut Snippet, end: usize) {
    snippet.text.truncate(end);
    if let Some([first, last]) = &mut snippet.lines {
        *first = snippet.start.unwrap_or(*first);
        *last = first.saturating_add(snippet.text.matches('\n').count() as u32).min(*last);
    }
}

fn cut_metadata(draft: &mut Draft, share: usize) {
    let snippets = &mut draft.answer.snippets;
    // Warnings come first, but take no more than half of what the snippets could use.
    let reserved = snippets.iter().map(metadata_bytes).sum::<usize>().min(share / 2);
    let mut left = share - reserved;
    let warnings = take_fitting(draft.warnings.iter().map(String::len), &mut left);
    let kept = take_fitting(snippets.iter().map(metadata_bytes), &mut (left + reserved));
    draft.answer.truncated |= kept < snippets.len() || warnings < draft.warnings.len();
    draft.warnings.truncate(warnings);
    snippets.truncate(kept);
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn random_draft(random: &mut Rng) -> Draft {
        let mut draft = Draft::default();
        for _ in 0..random.usize(0..6) {
            let text: String = (0..random.usize(1..200))
                .map(|_| ['a', 'é', '数', '\n'][random.usize(0..4)])
                .collect();
            let lines = Some([5, 7 + text.matches('\n').count() as u32]);
            let mut snippet = Snippet::new(String::new(), text, lines);
            snippet.reason = "r".repeat(random.usize(0..900));
            snippet.start = Some(7);
            draft.answer.snippets.push(snippet);
        }
        draft.warnings = vec!["w".repeat(random.usize(1..500)); random.usize(0..4)];
        draft
    }

    #[test]
    fn any_replies_fit_and_lose_only_their_tails() {
        for seed in 0..2000 {
            let mut random = Rng::with_seed(seed);
            let mut drafts: Vec<_> =
                (0..random.usize(1..5)).map(|_| random_draft(&mut random)).collect();
            let before: Vec<_> =
                drafts.iter().map(|it| (it.answer.snippets.clone(), it.warnings.len())).collect();
            let max_bytes = random.usize(0..3000);
            fit(&mut drafts, max_bytes);

            let snippets = || drafts.iter().flat_map(|draft| &draft.answer.snippets);
            let warnings: usize =
                drafts.iter().flat_map(|draft| &draft.warnings).map(String::len).sum();
            assert!(snippets().map(|it| it.text.len()).sum::<usize>() <= max_bytes, "seed {seed}");
            assert!(
                snippets().map(metadata_bytes).sum::<usize>() + warnings <= 4096,
                "seed {seed}"
            );
            for (draft, (given, warnings)) in drafts.iter().zip(before) {
                let kept = &draft.answer.snippets;
                let lost_something = *kept != given || draft.warnings.len() != warnings;
                assert_eq!(draft.answer.truncated, lost_something, "seed {seed}");
                for (index, (cut, whole)) in
                    kept.iter().zip(&given).enumerate().filter(|it| it.1.0 != it.1.1)
                {
                    assert!(
                        index + 1 == kept.len() && whole.text.starts_with(&cut.text),
                        "seed {seed}"
                    );
                    assert_eq!(
                        cut.lines,
                        Some([7, 7 + cut.text.matches('\n').count() as u32]),
                        "seed {seed}"
                    );
                }
            }
        }
    }

    #[test]
    fn shares_are_fair_and_waste_nothing() {
        for seed in 0..2000 {
            let mut random = Rng::with_seed(seed);
            let needs: Vec<usize> = (0..random.usize(1..7)).map(|_| random.usize(0..500)).collect();
            let budget = random.usize(0..1500);
            let given = shares(needs.clone(), budget);

            assert_eq!(given.iter().sum::<usize>(), budget.min(needs.iter().sum()), "seed {seed}");
            let largest = given.iter().max().unwrap();
            for (share, need) in given.iter().zip(&needs) {
                assert!(share == need || share < need && share + 1 >= *largest, "seed {seed}");
            }
        }
    }
}
