//! One piece of the index: a file of postings that never changes once it is written.
//!
//! Nothing is ever deleted from a shard. The manifest says which of its documents are live.
//!
//! Terms are spread over buckets by their hash. The file is a table with each bucket's end and
//! checksum, and then the buckets. A look-up reads one bucket and checks it, so damage is noticed
//! without reading the whole file.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use proagent_base::storage;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::words::Term;

/// A posting is packed into one integer, so that a plain sort puts them all in the file's order:
/// term, field, document and count.
///
/// That leaves a term 38 bits, which two share about once in 25,000 searches of a very large tree.
/// The files that this brings in are dropped when their passages are read.
const FIELD_BITS: u32 = 2;
const DOCUMENT_BITS: u32 = 14;
const COUNT_BITS: u32 = 10;
const KEY_SHIFT: u32 = DOCUMENT_BITS + COUNT_BITS;

pub const MAX_DOCUMENTS: usize = 1 << DOCUMENT_BITS;

/// This many occurrences already earn the full score.
const MAX_COUNT: u32 = (1 << COUNT_BITS) - 1;

/// About a kilobyte. Smaller buckets would make the table slower to load than they are to scan.
const POSTINGS_PER_BUCKET: usize = 256;

/// A bucket's end and its checksum.
const TABLE_ROW_BYTES: usize = 8;

/// Where in a file a term stands.
#[derive(Clone, Copy)]
pub enum Field {
    Body,
    /// The names of definitions, whole and not stemmed, and their fragments.
    Defines,
    Name,
    Folder,
}

pub const FIELD_COUNT: usize = 1 << FIELD_BITS;

/// What the manifest holds of a shard.
#[derive(Clone, Serialize, Deserialize)]
pub struct ShardRecord {
    /// Also names its file. Shards with one id hold the same bytes.
    pub id: u64,
    pub documents: u32,
    /// The words in all its documents, live or not.
    pub words: u64,
    /// Whether it holds so little that it is worth merging with others.
    pub is_small: bool,
    buckets: u32,
    table_checksum: u64,
}

/// The error of a look-up in a shard that is not as it was written.
#[derive(Debug, thiserror::Error)]
#[error("the index is damaged")]
pub struct Damaged {
    pub shard: u64,
}

/// By their ids.
pub type Shards = FxHashMap<u64, Arc<Shard>>;

pub struct Shard {
    pub record: ShardRecord,
    table: Vec<u8>,
    storage: Storage,
}

enum Storage {
    File(File),
    /// The whole file, for a shard that is not saved.
    Memory(Vec<u8>),
}

/// Gathers the postings of a new shard.
#[derive(Default)]
pub struct Builder {
    postings: Vec<u64>,
    /// How many are complete, and so the number of the one being added.
    pub documents: u32,
}

/// The high bits of a posting for the first field.
fn key_of(term: Term) -> u64 {
    term.0 >> (KEY_SHIFT + FIELD_BITS) << FIELD_BITS
}

fn bucket_of(key: u64, buckets: u32) -> usize {
    let term_bits = u64::BITS - KEY_SHIFT - FIELD_BITS;
    (((key >> FIELD_BITS) * u64::from(buckets)) >> term_bits) as usize
}

impl Builder {
    pub fn add(&mut self, field: Field, term: Term, count: u32) {
        let place = self.documents << COUNT_BITS | count.min(MAX_COUNT);
        self.postings.push((key_of(term) | field as u64) << KEY_SHIFT | u64::from(place));
    }

    pub fn finish(mut self, words: u64, is_small: bool) -> Shard {
        self.postings.sort_unstable();
        let buckets = (self.postings.len() / POSTINGS_PER_BUCKET + 1) as u32;
        let table_bytes = buckets as usize * TABLE_ROW_BYTES;
        let mut bytes = vec![0; table_bytes];
        let mut table = Vec::new();
        let mut rest = &*self.postings;
        for bucket in 0..buckets as usize {
            let end =
                rest.iter().take_while(|&it| bucket_of(it >> KEY_SHIFT, buckets) == bucket).count();
            let start = bytes.len();
            write_bucket(&rest[..end], &mut bytes);
            table.extend((bytes.len() as u32).to_le_bytes());
            table.extend(checksum(&bytes[start..]));
            rest = &rest[end..];
        }
        bytes[..table_bytes].copy_from_slice(&table);
        let id = uuid::Uuid::new_v4().as_u64_pair().1;
        let table_checksum = xxh3_64(&table);
        let record =
            ShardRecord { id, documents: self.documents, words, is_small, buckets, table_checksum };
        Shard { record, table, storage: Storage::Memory(bytes) }
    }
}

fn checksum(bucket: &[u8]) -> [u8; 4] {
    (xxh3_64(bucket) as u32).to_le_bytes()
}

/// Writes each key as its distance from the last, then the length of its list, then the list. In a
/// list each document is its distance from the last, with a bit that says whether a count follows.
fn write_bucket(postings: &[u64], bytes: &mut Vec<u8>) {
    let mut last_key = 0;
    let mut list = Vec::new();
    for of_key in postings.chunk_by(|a, b| (a ^ b) >> KEY_SHIFT == 0) {
        let mut last_document = 0;
        for same in of_key.chunk_by(|a, b| (a ^ b) >> COUNT_BITS == 0) {
            let document = (same[0] >> COUNT_BITS) % MAX_DOCUMENTS as u64;
            let count: u64 = same.iter().map(|posting| posting & u64::from(MAX_COUNT)).sum();
            write_number((document - last_document) << 1 | u64::from(count != 1), &mut list);
            if count != 1 {
                write_number(count, &mut list);
            }
            last_document = document;
        }
        let key = of_key[0] >> KEY_SHIFT;
        write_number(key - last_key, bytes);
        write_number(list.len() as u64, bytes);
        bytes.append(&mut list);
        last_key = key;
    }
}

/// Seven bits to a byte, the lowest first.
fn write_number(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

impl ShardRecord {
    pub fn file_name(&self) -> String {
        format!("{:016x}.shard", self.id)
    }
}

impl Shard {
    /// None if the file is missing, or its table is damaged.
    pub fn open(folder: &Path, record: ShardRecord) -> Option<Self> {
        let file = storage::open_unlinked(&folder.join(record.file_name())).ok()?;
        let size = file.metadata().ok()?.len();
        let mut table = vec![0; (record.buckets as usize * TABLE_ROW_BYTES).min(size as usize)];
        storage::read_at(&file, &mut table, 0).ok()?;
        let shard = Self { record, table, storage: Storage::File(file) };
        let last = (shard.record.buckets as usize).checked_sub(1)?;
        let is_intact = xxh3_64(&shard.table) == shard.record.table_checksum
            && shard.row(last)?.0 as u64 == size
            && shard.record.documents as usize <= MAX_DOCUMENTS;
        is_intact.then_some(shard)
    }

    /// Moves a new shard out of memory. Nothing is synced to disk: a shard that a crash leaves
    /// damaged is simply built again.
    pub fn save(&mut self, folder: &Path) -> io::Result<()> {
        if let Storage::Memory(bytes) = &self.storage {
            let path = folder.join(self.record.file_name());
            storage::write_whole(&path, &[bytes])?;
            self.storage = Storage::File(File::open(path)?);
        }
        Ok(())
    }

    pub fn is_saved(&self) -> bool {
        matches!(self.storage, Storage::File(_))
    }

    /// Calls `found` with each field's number, document and count that has the term in one of `fields`.
    pub fn each_posting(
        &self,
        term: Term,
        fields: &[Field],
        found: impl FnMut(usize, u32, u32),
    ) -> Result<(), Damaged> {
        let key = key_of(term);
        let bucket = self.read_bucket(bucket_of(key, self.record.buckets));
        bucket
            .and_then(|it| scan_bucket(&it, key, fields, found))
            .ok_or(Damaged { shard: self.record.id })
    }

    /// A bucket's end and checksum.
    fn row(&self, bucket: usize) -> Option<(usize, &[u8])> {
        let row = self.table.chunks_exact(TABLE_ROW_BYTES).nth(bucket)?;
        let (end, checksum) = row.split_first_chunk()?;
        Some((u32::from_le_bytes(*end) as usize, checksum))
    }

    fn read_bucket(&self, bucket: usize) -> Option<Vec<u8>> {
        let start = if bucket == 0 { self.table.len() } else { self.row(bucket - 1)?.0 };
        let (end, expected) = self.row(bucket)?;
        let bytes = match &self.storage {
            Storage::Memory(bytes) => bytes.get(start..end)?.to_vec(),
            Storage::File(file) => {
                let mut bytes = vec![0; end.checked_sub(start)?];
                storage::read_at(file, &mut bytes, start as u64).ok()?;
                bytes
            }
        };
        (checksum(&bytes) == expected).then_some(bytes)
    }
}

/// None if the bytes are not a bucket.
fn scan_bucket(
    mut bytes: &[u8],
    wanted: u64,
    fields: &[Field],
    mut found: impl FnMut(usize, u32, u32),
) -> Option<()> {
    let mut key: u64 = 0;
    while !bytes.is_empty() {
        key = key.checked_add(read_number(&mut bytes)?)?;
        let length = read_number(&mut bytes)? as usize;
        let mut list = bytes.split_off(..length)?;
        let Some(field) = key.checked_sub(wanted) else { continue };
        if field >= FIELD_COUNT as u64 {
            break;
        } else if !fields.iter().any(|it| *it as u64 == field) {
            continue;
        }
        let mut document: u32 = 0;
        while !list.is_empty() {
            let step = read_number(&mut list)?;
            let count = if step & 1 == 1 { read_number(&mut list)? } else { 1 };
            document = document.checked_add((step >> 1) as u32)?;
            found(field as usize, document, count as u32);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const ALL_FIELDS: [Field; FIELD_COUNT] =
        [Field::Body, Field::Defines, Field::Name, Field::Folder];

    type Postings = BTreeMap<(usize, u32), u32>;

    /// A saved shard, and what each of its terms should give.
    fn random_shard(folder: &Path) -> (ShardRecord, Vec<(Term, Postings)>) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut builder = Builder::default();
        let mut terms: Vec<_> = (0..300).map(|_| (Term(random.u64(..)), Postings::new())).collect();
        for document in 0..200 {
            for _ in 0..20 {
                let field = random.choice([Field::Body, Field::Name, Field::Folder]).unwrap();
                let ((term, postings), count) =
                    (&mut terms[random.usize(..250)], random.u32(1..200));
                builder.add(field, *term, count);
                *postings.entry((field as usize, document)).or_default() += count;
            }
            builder.documents += 1;
        }
        let mut shard = builder.finish(0, true);
        shard.save(folder).unwrap();
        (shard.record, terms)
    }

    fn postings(shard: &Shard, term: Term) -> Result<Postings, Damaged> {
        let mut found = Postings::new();
        shard.each_posting(term, &ALL_FIELDS, |field, document, count| {
            found.insert((field, document), count);
        })?;
        Ok(found)
    }

    #[test]
    fn a_shard_gives_back_what_was_added() {
        let folder = tempfile::tempdir().unwrap();
        let (record, terms) = random_shard(folder.path());
        let shard = Shard::open(folder.path(), record).unwrap();
        for (term, expected) in terms {
            assert_eq!(postings(&shard, term).unwrap(), expected);
        }
    }

    /// A checksum is no defence against a shard that someone made up.
    #[test]
    fn any_bytes_can_be_scanned_as_a_bucket() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut refused = 0;
        for _ in 0..20_000 {
            let byte = |_| random.choice([0, 1, 2, 3, 0x80, 0xff]).unwrap();
            let bytes = Vec::from_iter((0..12).map(byte));
            let scanned =
                scan_bucket(&bytes, 0, &ALL_FIELDS, |field, _, _| assert!(field < FIELD_COUNT));
            refused += usize::from(scanned.is_none());
        }
        assert!((1..20_000).contains(&refused));
    }

    #[test]
    fn damage_anywhere_is_noticed_and_never_gives_a_wrong_answer() {
        let folder = tempfile::tempdir().unwrap();
        let (record, terms) = random_shard(folder.path());
        let path = folder.path().join(record.file_name());
        let intact = std::fs::read(&path).unwrap();
        for position in (0..intact.len()).step_by(397) {
            let mut bytes = intact.clone();
            bytes[position] ^= 1;
            std::fs::write(&path, bytes).unwrap();
            let Some(shard) = Shard::open(folder.path(), record.clone()) else { continue };
            let outcomes =
                terms.iter().map(|(term, it)| postings(&shard, *term).map(|found| found == *it));
            let outcomes: Vec<Option<bool>> = outcomes.map(Result::ok).collect();
            assert!(outcomes.contains(&None) && !outcomes.contains(&Some(false)), "{position}");
        }
    }
}
