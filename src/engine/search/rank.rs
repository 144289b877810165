//! Ranks whole files: BM25 over the text, plus credit for what a file defines and is called.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::manifest::{Place, ShardRecord};
use super::role::Role;
use super::shard::{Field, Shard};
use super::snapshot::Snapshot;
use super::task::{Task, Want};
use super::words::{Term, each_word, parts};
use super::{document, mentions, weights};
use crate::engine::Scopes;
use crate::engine::view::{File, View};

/// Ranking by passage reorders files, so it is given more than were asked for.
const EXTRA_CANDIDATES: usize = 20;

/// How far one occurrence covers a term. Many, or a definition, cover it fully.
pub const SINGLE_MENTION: f32 = 0.75;

pub struct Ranking {
    pub candidates: Vec<Candidate>,
    /// For each of the task's terms, its weight in the task times its rarity in the project.
    pub term_values: Vec<f32>,
    /// The same for each of the task's names.
    pub name_values: Vec<f32>,
}

pub struct Candidate {
    pub path: String,
    pub score: f32,
    /// What the score is multiplied by, for the file's role and the task's mention of it.
    pub standing: f32,
    pub coverage: f32,
}

/// The live documents. Statistics come from these alone, whatever else the shards still hold.
struct Corpus<'a> {
    files: Vec<(&'a str, &'a Place)>,
    /// Each shard, and for each of its documents the index in `files` if it is live.
    shards: Vec<(&'a Shard, Vec<Option<u32>>)>,
    average_words: f32,
}

impl<'a> Corpus<'a> {
    fn new(snapshot: &'a Snapshot, listing: &'a [File]) -> Self {
        let mut files = Vec::with_capacity(listing.len());
        files.extend(snapshot.records(listing).filter_map(|(path, it)| Some((path, it.place()?))));
        let numbered = |(record, shard): &'a (ShardRecord, Shard)| {
            (record.id, (shard, vec![None; record.documents as usize]))
        };
        let mut shards: FxHashMap<_, _> = snapshot.shards.values().map(numbered).collect();
        for (index, (_, place)) in files.iter().enumerate() {
            let (_, numbers) =
                shards.get_mut(&place.shard).expect("the plan keeps no file without its shard");
            numbers[place.document as usize] = Some(index as u32);
        }
        let words: u64 = files.iter().map(|(_, place)| u64::from(place.words)).sum();
        let average_words = (words as f32 / files.len().max(1) as f32).max(1.0);
        Self { files, shards: shards.into_values().collect(), average_words }
    }

    /// Each file that has the term, and how often.
    fn postings(&self, field: Field, term: Term) -> Result<Vec<(usize, f32)>> {
        let mut found = Vec::new();
        for (shard, numbers) in &self.shards {
            shard.each_posting(field, term, |document, count| {
                found.extend(numbers[document as usize].map(|file| (file as usize, count as f32)));
            })?;
        }
        Ok(found)
    }

    /// How much one word says of what a file is named for: less, the more words that has.
    fn share_of_name(&self, file: usize) -> f32 {
        let (folders, name) =
            self.files[file].0.rsplit_once('/').unwrap_or(("", self.files[file].0));
        let mut words = 0;
        each_word(document::subject(folders, name), |word| words += parts(word).count());
        1.0 / (words.max(1) as f32).sqrt()
    }

    fn rarity(&self, holders: usize) -> f32 {
        rarity(holders, self.files.len())
    }
}

/// Inverse document frequency, for a term that `holders` of `all` documents have.
pub fn rarity(holders: usize, all: usize) -> f32 {
    let (all, holders) = (all as f32, holders.max(1) as f32);
    (1.0 + ((all - holders).max(0.0) + 0.5) / (holders + 0.5)).ln()
}

/// BM25's curve: 1 for one occurrence in a text of average length, and soon flat.
pub fn saturated(count: f32, relative_length: f32) -> f32 {
    let damping = 1.0 - weights::LENGTH_PENALTY + weights::LENGTH_PENALTY * relative_length;
    count * (weights::SATURATION + 1.0) / (count + weights::SATURATION * damping)
}

pub fn files(
    snapshot: &Snapshot,
    view: &View,
    task: &Task,
    scopes: &Scopes,
    limit: usize,
) -> Result<Ranking> {
    let corpus = Corpus::new(snapshot, &view.listing().files);
    let mut tally = Tally::new(&corpus);
    let term_values =
        task.terms.iter().map(|(&term, want)| tally.add_term(term, want)).collect::<Result<_>>()?;
    let name_values =
        task.names.iter().map(|(&name, want)| tally.add_name(name, want)).collect::<Result<_>>()?;
    task.abbreviations.iter().try_for_each(|(&term, want)| tally.add_abbreviation(term, want))?;

    let mentioned = mentions::strengths(&task.mentions, corpus.files.iter().map(|file| file.0));
    let standing = |file: usize| {
        let (path, place) = corpus.files[file];
        let mention = mentioned.get(&file).copied().unwrap_or(0.0);
        prior(path, place.role, task) * (1.0 + weights::MENTION * mention)
    };
    let mut ranked: Vec<(f32, usize)> = (0..corpus.files.len())
        .filter(|&file| tally.scores[file] > 0.0 && scopes.contains(corpus.files[file].0))
        .map(|file| (tally.scores[file] * standing(file), file))
        .collect();
    // Files are numbered in path order.
    let place = |file: usize| (view.precedence(corpus.files[file].0), file);
    let best_first = |a: &(f32, usize), b: &(f32, usize)| {
        b.0.total_cmp(&a.0).then_with(|| place(a.1).cmp(&place(b.1)))
    };
    if ranked.len() > limit + EXTRA_CANDIDATES {
        ranked.select_nth_unstable_by(limit + EXTRA_CANDIDATES, best_first);
        ranked.truncate(limit + EXTRA_CANDIDATES);
    }

    let candidates = ranked.into_iter().map(|(_, file)| {
        let path = corpus.files[file].0;
        Candidate {
            path: path.into(),
            score: tally.scores[file],
            standing: standing(file),
            coverage: (tally.covered[file] / tally.wanted).min(1.0),
        }
    });
    Ok(Ranking { candidates: candidates.collect(), term_values, name_values })
}

/// What each file has earned so far.
struct Tally<'a> {
    corpus: &'a Corpus<'a>,
    scores: Vec<f32>,
    /// The value of the task's terms that each file has, out of `wanted`.
    covered: Vec<f32>,
    wanted: f32,
    /// The last term that each file was found to have, so that none counts twice as coverage.
    last_term: Vec<Option<Term>>,
}

impl<'a> Tally<'a> {
    fn new(corpus: &'a Corpus<'a>) -> Self {
        let count = corpus.files.len();
        Self {
            corpus,
            scores: vec![0.0; count],
            covered: vec![0.0; count],
            wanted: 0.0,
            last_term: vec![None; count],
        }
    }

    /// Returns the term's value.
    fn add_term(&mut self, term: Term, want: &Want) -> Result<f32> {
        let corpus = self.corpus;
        let [body, named, filed] =
            [Field::Body, Field::Name, Field::Folder].map(|field| corpus.postings(field, term));
        let (body, named, filed) = (body?, named?, filed?);
        let value_among = |holders: &[(usize, f32)]| want.weight() * corpus.rarity(holders.len());
        let value = value_among(&body);
        let share = if want.is_guess { 0.0 } else { value };
        self.wanted += share;
        let mut credit = |file: usize, score: f32, certainty: f32| {
            self.scores[file] += score;
            if self.last_term[file].replace(term) != Some(term) {
                self.covered[file] += share * certainty;
            }
        };

        // A word that is common in text may still be rare, and so telling, as a name.
        let name_value = weights::NAME * (value * value_among(&named)).sqrt();
        named
            .iter()
            .for_each(|&(file, _)| credit(file, name_value * corpus.share_of_name(file), 1.0));
        for &(file, count) in &body {
            let gain = saturated(count, corpus.files[file].1.words as f32 / corpus.average_words);
            credit(
                file,
                value * gain,
                (SINGLE_MENTION + (gain - 1.0) * (1.0 - SINGLE_MENTION)).min(1.0),
            );
        }
        let folder_value = weights::FOLDER * value_among(&filed);
        filed.iter().for_each(|&(file, _)| credit(file, folder_value, 0.5));
        Ok(value)
    }

    /// Returns the value of defining the name.
    fn add_name(&mut self, name: Term, want: &Want) -> Result<f32> {
        let holders = self.corpus.postings(Field::Defines, name)?;
        let value = weights::DEFINES * want.weight() * self.corpus.rarity(holders.len());
        holders.iter().for_each(|&(file, _)| self.scores[file] += value);
        Ok(value)
    }

    /// An abbreviation is too weak a guess to find a file, and only lifts one that already matches.
    fn add_abbreviation(&mut self, term: Term, want: &Want) -> Result<()> {
        let named = self.corpus.postings(Field::Name, term)?;
        let value = weights::ABBREVIATION * want.weight() * self.corpus.rarity(named.len());
        for (file, _) in named.into_iter().filter(|&(file, _)| self.last_term[file].is_some()) {
            self.scores[file] += value * self.corpus.share_of_name(file);
        }
        Ok(())
    }
}

/// How likely a file is to be what a task is about, whatever words it has.
fn prior(path: &str, role: Role, task: &Task) -> f32 {
    let by_role = match role {
        _ if task.roles.contains(&role) => return 1.0,
        Role::Source => 1.0,
        Role::Exports => weights::EXPORTS,
        Role::Test => weights::TEST,
        Role::Example => weights::EXAMPLE,
        Role::Prose => weights::PROSE,
        Role::Changes => weights::CHANGES,
        Role::Data => weights::DATA,
        Role::Generated => weights::GENERATED,
    };
    by_role * if path.starts_with('.') { weights::TOOLING } else { 1.0 }
}
