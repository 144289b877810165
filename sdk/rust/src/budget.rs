//! Cuts an answer to the size that the host allows.

use crate::{Fact, Retrieval, Snippet};

/// The host allows as many bytes of metadata as of text, and never fewer than this.
const MIN_METADATA_BYTES: usize = 4096;

/// The host keeps a thousand snippets, or one for so many bytes of the budget if that is more.
const USUAL_MAX_SNIPPETS: usize = 1000;
const BYTES_PER_SNIPPET: usize = 40;

/// Counts what an answer has used. The host cuts whatever goes over, but a framework that makes the
/// cut itself can choose what goes, and say what is left.
#[derive(Clone, Debug)]
pub struct Budget {
    /// Whether something was refused or shortened.
    pub truncated: bool,
    limit: Size,
    used: Size,
    /// The length of the framework's name, which is part of the usual provenance.
    name_bytes: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Size {
    text: usize,
    metadata: usize,
    snippets: usize,
}

impl Budget {
    /// A budget that counts only text.
    pub fn new(max_bytes: usize) -> Self {
        let limit = Size { text: max_bytes, metadata: usize::MAX, snippets: usize::MAX };
        Self { truncated: false, limit, used: Size::default(), name_bytes: 0 }
    }

    /// Also counts the snippets and their paths, reasons, facts and provenance, as the host does.
    /// A list of short lines runs out of those first. `warning_bytes` are kept back for warnings.
    pub fn with_metadata(mut self, framework: &str, warning_bytes: usize) -> Self {
        self.limit.metadata = self.limit.text.max(MIN_METADATA_BYTES).saturating_sub(warning_bytes);
        self.limit.snippets = (self.limit.text / BYTES_PER_SNIPPET).max(USUAL_MAX_SNIPPETS);
        self.name_bytes = framework.len();
        self
    }

    /// The bytes of text that are spent.
    pub fn used(&self) -> usize {
        self.used.text
    }

    /// The bytes of text that are left.
    pub fn left(&self) -> usize {
        self.limit.text.saturating_sub(self.used.text)
    }

    /// The most snippets that could still fit, if each has at least `metadata_bytes`.
    pub fn most_snippets(&self, metadata_bytes: usize) -> usize {
        let by_size =
            self.limit.metadata.saturating_sub(self.used.metadata) / metadata_bytes.max(1);
        by_size.min(self.limit.snippets.saturating_sub(self.used.snippets))
    }

    /// Whether all of `snippet` fits.
    pub fn fits(&self, snippet: &Snippet) -> bool {
        snippet.text.len() <= self.left() && self.most_snippets(self.metadata_bytes(snippet)) > 0
    }

    /// Counts `snippet`, whether or not it fits.
    pub fn spend(&mut self, snippet: &Snippet) {
        self.used.text += snippet.text.len();
        self.used.metadata += self.metadata_bytes(snippet);
        self.used.snippets += 1;
    }

    /// Gives back what `snippet` cost, when it leaves the answer again.
    pub fn refund(&mut self, snippet: &Snippet) {
        self.used.text = self.used.text.saturating_sub(snippet.text.len());
        self.used.metadata = self.used.metadata.saturating_sub(self.metadata_bytes(snippet));
        self.used.snippets = self.used.snippets.saturating_sub(1);
    }

    /// Takes all of `snippet`, or nothing.
    pub fn take(&mut self, snippet: Snippet) -> Option<Snippet> {
        if !self.fits(&snippet) {
            self.truncated = true;
            return None;
        }
        self.spend(&snippet);
        Some(snippet)
    }

    /// Takes as many lines of `snippet` as fit. Part of a line is taken only if there would be
    /// nothing else.
    pub fn take_lines(&mut self, mut snippet: Snippet) -> Option<Snippet> {
        if snippet.text.len() > self.left() {
            self.truncated = true;
            let first_line = snippet.text.lines().next().unwrap_or_default();
            let is_scrap = first_line.len() > self.left() && self.used.snippets > 0;
            snippet.truncate(self.left());
            if is_scrap || snippet.text.is_empty() {
                return None;
            }
        }
        self.take(snippet)
    }

    /// Takes up to `max_bytes` of `snippet`. `ends` are the rising lengths that it may be cut to.
    pub fn take_blocks(
        &mut self,
        mut snippet: Snippet,
        ends: &[usize],
        max_bytes: usize,
    ) -> Option<Snippet> {
        let room = max_bytes.min(self.left());
        if snippet.text.len() > room {
            self.truncated = true;
            snippet.cut_at(*ends.iter().rfind(|&&end| end <= room)?);
        }
        self.take(snippet)
    }

    /// Takes `heading` with as many `items` as fit in `max_bytes`, a line each, and a count of the
    /// rest. The first item is shown even if it goes over `max_bytes`.
    pub fn take_list(
        &mut self,
        mut heading: Snippet,
        items: &[String],
        max_bytes: usize,
    ) -> Option<Snippet> {
        let more = |shown: usize| match items.len() - shown {
            0 => String::new(),
            count => format!("\n… and {count} more"),
        };
        let room = max_bytes.min(self.left());
        let mut shown = 0;
        for item in items {
            if shown > 0 && heading.text.len() + 1 + item.len() + more(shown + 1).len() > room {
                self.truncated = true;
                break;
            }
            heading.text.extend(["\n", item]);
            shown += 1;
        }
        heading.text += &more(shown);
        self.take(heading)
    }

    /// Answers with whole snippets, in order, until one does not fit.
    pub fn fill_whole(&mut self, snippets: impl IntoIterator<Item = Snippet>) -> Retrieval {
        let taken = snippets.into_iter().map_while(|snippet| self.take(snippet)).collect();
        self.answer(taken)
    }

    /// Answers with snippets in order until the budget is spent, shortening the last one.
    pub fn fill(&mut self, snippets: impl IntoIterator<Item = Snippet>) -> Retrieval {
        let mut taken = Vec::new();
        for snippet in snippets {
            let fits = self.fits(&snippet);
            taken.extend(self.take_lines(snippet));
            if !fits {
                break;
            }
        }
        self.answer(taken)
    }

    /// Answers with every snippet, and shortens the long ones to equal shares.
    pub fn share(&mut self, mut snippets: Vec<Snippet>) -> Retrieval {
        let mut left = self.left();
        self.truncated |= snippets.iter().map(|it| it.text.len()).sum::<usize>() > left;
        let count = snippets.len();
        let mut shortest_first: Vec<&mut Snippet> = snippets.iter_mut().collect();
        shortest_first.sort_by_key(|snippet| snippet.text.len());
        for (done, snippet) in shortest_first.into_iter().enumerate() {
            snippet.truncate(left / (count - done));
            left -= snippet.text.len();
        }
        self.fill_whole(snippets.into_iter().filter(|snippet| !snippet.text.is_empty()))
    }

    /// An answer of the snippets that were taken, which says whether any was cut.
    pub fn answer(&self, snippets: Vec<Snippet>) -> Retrieval {
        Retrieval { snippets, truncated: self.truncated, ..Retrieval::default() }
    }

    fn metadata_bytes(&self, snippet: &Snippet) -> usize {
        let provenance = match &snippet.provenance[..] {
            [] => self.name_bytes + snippet.path.len(),
            given => given.iter().map(String::len).sum(),
        };
        let holder = match &snippet.fact {
            Some(Fact::Reference { holder: Some(holder), .. }) => holder.len(),
            _ => 0,
        };
        snippet.path.len() + snippet.reason.len() + holder + provenance
    }
}

impl Retrieval {
    /// Takes snippets in order until `max_bytes` of text is spent, shortening the last one.
    pub fn fill(snippets: impl IntoIterator<Item = Snippet>, max_bytes: usize) -> Self {
        Budget::new(max_bytes).fill(snippets)
    }

    /// Keeps every snippet, and shortens the long ones to equal shares of `max_bytes`.
    pub fn share(snippets: Vec<Snippet>, max_bytes: usize) -> Self {
        Budget::new(max_bytes).share(snippets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Role;

    #[test]
    fn metadata_is_counted_with_its_floor_its_holder_and_the_usual_provenance() {
        let fact = Fact::Reference { role: Role::Call, holder: Some("h".repeat(40)) };
        let row = Snippet::new("p".repeat(20), "x").because("r".repeat(16)).with_fact(fact);
        let mut budget = Budget::new(100).with_metadata("name", 96);
        let answer = budget.fill_whole(vec![row.clone(); 50]);
        assert_eq!((answer.snippets.len(), answer.truncated), (40, true));
        budget.refund(&row);
        assert_eq!((budget.fits(&row), budget.used()), (true, 39));
    }

    #[test]
    fn blocks_are_cut_only_at_their_ends() {
        let file = "one\ntwo\n\nthree";
        let take =
            |bytes| Budget::new(99).take_blocks(Snippet::excerpt("a", file, 1..=4), &[7], bytes);
        assert_eq!([take(6), take(13)], [None, Some(Snippet::excerpt("a", file, 1..=2))]);
    }

    #[test]
    fn a_list_counts_what_it_leaves_out() {
        let items = vec!["0123456789".to_owned(); 9];
        let mut budget = Budget::new(45);
        let list = budget.take_list(Snippet::new("a", "All:"), &items, 0).unwrap();
        assert_eq!(
            (list.text.as_str(), budget.truncated),
            ("All:\n0123456789\n… and 8 more", true)
        );
        assert_eq!(budget.take_list(Snippet::new("a", "All:"), &items, 99), None);
    }

    #[test]
    fn filling_cuts_the_last_snippet_at_a_line() {
        let file = "one\ntwo\nthree\nfour";
        let snippets = [1..=1, 2..=4].map(|lines| Snippet::excerpt("a", file, lines));
        let filled = Retrieval::fill(snippets, 12);
        assert!(filled.truncated);
        assert_eq!(filled.snippets[1], Snippet::excerpt("a", file, 2..=3));
    }

    #[test]
    fn sharing_hands_on_what_a_short_snippet_leaves() {
        let snippets = ["aaaaaaaaa", "b", "ccccccccc"].map(|text| Snippet::new("a", text));
        let shared = Retrieval::share(snippets.into(), 9);
        assert!(shared.truncated);
        assert!(shared.snippets.iter().map(|it| &it.text).eq(["aaaa", "b", "cccc"]));
    }

    #[test]
    fn filling_never_splits_a_character() {
        assert_eq!(Retrieval::fill([Snippet::new("a", "数据库")], 7).snippets[0].text, "数据");
    }
}
