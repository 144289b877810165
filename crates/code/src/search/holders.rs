//! Asks the index which files may hold a name, so that only those need be read.

use proagent_view::Scopes;
use rustc_hash::FxHashSet;

use super::corpus::Corpus;
use super::file_kind::FileKind;
use super::shard::{Damaged, Field, Shard};
use super::words::{Analyzer, Term, each_word, name_term};

/// A file that has the words of a name in some case or inflection, and so may have the name.
pub struct Holder {
    pub path: String,
    pub kind: FileKind,
    /// Whether it has a line that looks like the name's definition.
    pub seems_to_define: bool,
    /// Whether it has the qualifier's words too, in its text or its path.
    pub has_qualifier: bool,
}

impl Holder {
    /// Whether the same file is among `others`, which are in path order.
    pub fn is_among(&self, others: &[Holder]) -> bool {
        others.binary_search_by(|other| other.path.cmp(&self.path)).is_ok()
    }
}

/// In path order.
pub fn holders(
    corpus: &Corpus,
    name: &str,
    qualifier: Option<&str>,
    scopes: &Scopes,
) -> Result<Vec<Holder>, Damaged> {
    let definers = definers(corpus, name)?;
    let anywhere = [Field::Body, Field::Name, Field::Folder];
    let qualified = qualifier.map(|it| with_all_words(corpus, it, &anywhere)).transpose()?;
    let files = with_all_words(corpus, name, &[Field::Body])?.into_iter();
    let holder = |file: usize| Holder {
        path: corpus.path(file).into(),
        kind: corpus.kind(file),
        seems_to_define: definers.contains(&file),
        has_qualifier: qualified.as_ref().is_none_or(|it| it.binary_search(&file).is_ok()),
    };
    Ok(files.filter(|&file| scopes.contains(corpus.path(file))).map(holder).collect())
}

/// The files with a line that looks like a definition of `name`.
pub fn definers(corpus: &Corpus, name: &str) -> Result<FxHashSet<usize>, Damaged> {
    let postings = corpus.postings_in(defined_term(name), Field::Defines)?;
    Ok(postings.iter().map(|(file, _)| *file).collect())
}

/// Whether any document of `shards`, live or not, has such a line.
pub fn is_defined_in(shards: &[&Shard], name: &str) -> Result<bool, Damaged> {
    let mut is_defined = false;
    for shard in shards {
        shard.each_posting(defined_term(name), &[Field::Defines], |_, _, _| is_defined = true)?;
        if is_defined {
            break;
        }
    }
    Ok(is_defined)
}

/// Ruby's `valid?` is indexed without its mark.
fn defined_term(name: &str) -> Term {
    name_term(name.trim_end_matches(['?', '!', '=']))
}

/// The files that have each word of `text` in one of `fields`, in order. With no words, that is all.
pub fn with_all_words(
    corpus: &Corpus,
    text: &str,
    fields: &[Field],
) -> Result<Vec<usize>, Damaged> {
    /// More words than this hardly narrow the files further.
    const MAX_WORDS: usize = 32;
    let mut analyzer = Analyzer::new();
    let mut terms = Vec::new();
    each_word(text, |word| terms.push(analyzer.term(word)));
    let mut files: Vec<usize> = (0..corpus.len()).collect();
    for term in terms.into_iter().take(MAX_WORDS) {
        let postings = corpus.postings(term, fields)?;
        let mut has_term = vec![false; corpus.len()];
        for &(file, _) in fields.iter().flat_map(|&field| &postings[field as usize]) {
            has_term[file] = true;
        }
        files.retain(|&file| has_term[file]);
    }
    Ok(files)
}
