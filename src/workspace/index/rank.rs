//! Ranks whole files: BM25 over the text, plus credit for what a file defines and is called.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::manifest::{FileRecord, Place};
use super::role::Role;
use super::shard::{Field, Shard};
use super::task::Task;
use super::update::Snapshot;
use super::words::{each_word, parts};
use super::{document, mentions, weights};
use crate::workspace::Scopes;

/// Ranking by passage reorders files, so it is given more than were asked for.
const EXTRA_CANDIDATES: usize = 20;

pub struct Ranking {
    /// Best first.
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
}

impl<'a> Corpus<'a> {
    fn new(snapshot: &'a Snapshot) -> Self {
        let live = |file: &'a FileRecord| Some((file.path.as_str(), file.place()?));
        let files: Vec<_> = snapshot.manifest.files.iter().filter_map(live).collect();
        let records = snapshot.manifest.shards.iter();
        let mut numbers: FxHashMap<_, _> =
            records.map(|it| (it.id, vec![None; it.documents as usize])).collect();
        for (index, (_, place)) in files.iter().enumerate() {
            numbers.get_mut(&place.shard).expect("the plan keeps no file without its shard")
                [place.document as usize] = Some(index as u32);
        }
        let shards = numbers.into_iter().map(|(id, numbers)| (&snapshot.shards[&id], numbers));
        Self { files, shards: shards.collect() }
    }

    /// Each file that has the term, and how often.
    fn postings(&self, field: Field, term: &str) -> Result<Vec<(usize, f32)>> {
        let mut found = Vec::new();
        for (shard, numbers) in &self.shards {
            shard.each_posting(field, term, |document, count| {
                found.extend(numbers[document as usize].map(|file| (file as usize, count as f32)));
            })?;
        }
        Ok(found)
    }

    /// Inverse document frequency, for a term that `holders` files have.
    fn rarity(&self, holders: usize) -> f32 {
        let (all, holders) = (self.files.len() as f32, holders.max(1) as f32);
        (1.0 + ((all - holders).max(0.0) + 0.5) / (holders + 0.5)).ln()
    }
}

/// BM25's curve: 1 for one occurrence in a text of average length, and soon flat.
pub fn saturated(count: f32, relative_length: f32) -> f32 {
    let damping = 1.0 - *weights::LENGTH_PENALTY + *weights::LENGTH_PENALTY * relative_length;
    count * (*weights::SATURATION + 1.0) / (count + *weights::SATURATION * damping)
}

pub fn files(snapshot: &Snapshot, task: &Task, scopes: &Scopes, limit: usize) -> Result<Ranking> {
    let corpus = Corpus::new(snapshot);
    let count = corpus.files.len();
    let total_words: u64 = corpus.files.iter().map(|(_, place)| u64::from(place.words)).sum();
    let average_words = (total_words as f32 / count.max(1) as f32).max(1.0);
    let length = |file: usize| corpus.files[file].1.words as f32 / average_words;

    let (mut scores, mut covered) = (vec![0.0f32; count], vec![0.0f32; count]);
    // The last term that each file was found to have, so that none counts twice as coverage.
    let mut last_term = vec![usize::MAX; count];
    let (mut term_values, mut wanted) = (Vec::new(), 0.0);
    for (index, (term, want)) in task.terms.iter().enumerate() {
        let body = corpus.postings(Field::Body, term)?;
        let value = want.weight() * corpus.rarity(body.len());
        term_values.push(value);
        let share = if want.is_guess { 0.0 } else { value };
        wanted += share;
        let mut credit = |file: usize, score: f32, certainty: f32| {
            scores[file] += score;
            if std::mem::replace(&mut last_term[file], index) != index {
                covered[file] += share * certainty;
            }
        };

        // A word that is common in text may still be rare, and so telling, as a name.
        let named = corpus.postings(Field::Name, term)?;
        let name_value = want.weight() * corpus.rarity(named.len());
        for &(file, _) in &named {
            let part = 1.0 / name_length(corpus.files[file].0).sqrt();
            credit(file, *weights::NAME * name_value * part, 1.0);
        }
        let outlined = corpus.postings(Field::Outline, term)?;
        let outline_value = want.weight() * corpus.rarity(outlined.len());
        for &(file, count) in &outlined {
            credit(file, *weights::OUTLINE * outline_value * saturated(count, length(file)), 1.0);
        }
        for &(file, count) in &body {
            let gain = saturated(count, length(file));
            credit(file, value * gain, (0.5 + gain / 4.0).min(1.0));
        }
        let filed = corpus.postings(Field::Folder, term)?;
        let folder_value = want.weight() * corpus.rarity(filed.len());
        for &(file, _) in &filed {
            credit(file, *weights::FOLDER * folder_value, 0.5);
        }
    }

    let mut name_values = Vec::new();
    for (name, want) in &task.names {
        let definers = corpus.postings(Field::Defines, name)?;
        let value = *weights::DEFINES * want.weight() * corpus.rarity(definers.len());
        name_values.push(value);
        definers.iter().for_each(|&(file, _)| scores[file] += value);
    }

    let mentioned = mentions::strengths(&task.mentions, corpus.files.iter().map(|file| file.0));
    let standing = |file: usize| {
        let mention = mentioned.get(&file).copied().unwrap_or(0.0);
        role_weight(corpus.files[file].1.role, task) * (1.0 + *weights::MENTION * mention)
    };
    let mut ranked: Vec<(f32, usize)> = (0..count)
        .filter(|&file| scores[file] > 0.0 && scopes.contains(corpus.files[file].0))
        .map(|file| (scores[file] * standing(file), file))
        .collect();
    // Files are numbered in path order, so that breaks ties.
    let best_first = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if ranked.len() > limit + EXTRA_CANDIDATES {
        ranked.select_nth_unstable_by(limit + EXTRA_CANDIDATES, best_first);
        ranked.truncate(limit + EXTRA_CANDIDATES);
    }
    ranked.sort_by(best_first);

    let candidates = ranked.into_iter().map(|(_, file)| Candidate {
        path: corpus.files[file].0.into(),
        score: scores[file],
        standing: standing(file),
        coverage: (covered[file] / wanted).min(1.0),
    });
    Ok(Ranking { candidates: candidates.collect(), term_values, name_values })
}

/// The number of words in what a file is named for.
fn name_length(path: &str) -> f32 {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut length = 0;
    each_word(document::subject(folders, name), |word| length += parts(word).count());
    length.max(1) as f32
}

fn role_weight(role: Role, task: &Task) -> f32 {
    match role {
        _ if task.roles.contains(&role) => 1.0,
        Role::Source => 1.0,
        Role::Exports => *weights::EXPORTS,
        Role::Test => *weights::TEST,
        Role::Example => *weights::EXAMPLE,
        Role::Prose => *weights::PROSE,
        Role::Changes => *weights::CHANGES,
        Role::Data => *weights::DATA,
        Role::Generated => *weights::GENERATED,
    }
}
