//! Reads the refs in one file of git's reftable format. The reflogs in it are never needed.
//!
//! The file is a header, blocks of records that are sorted by name, and a footer. A large one has
//! index blocks too, each record of which gives the last name in an earlier block.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};
use gix::ObjectId;
use gix::bstr::BString;
use gix::hash::Kind;

/// What the footer has after its copy of the header: five positions and a checksum.
const FOOTER_EXTRA_BYTES: usize = 44;

const REF_BLOCK: u8 = b'r';
const INDEX_BLOCK: u8 = b'i';
const OBJECT_BLOCK: u8 = b'o';
const LOG_BLOCK: u8 = b'g';

/// What a table says of a ref.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// It hides the ref in older tables.
    Deleted,
    Object(ObjectId),
    Symbolic(BString),
}

pub struct Table<'a, R> {
    file: R,
    hash: Kind,
    header_bytes: u64,
    /// What blocks are padded to, if they are.
    block_size: u64,
    /// Where the top level of the index starts, or 0.
    index_start: u64,
    footer_start: u64,
    /// How many more bytes may be read or kept.
    allowance: &'a mut u64,
}

struct Block {
    kind: u8,
    records: Vec<u8>,
    next_start: u64,
}

impl<'a, R: Read + Seek> Table<'a, R> {
    /// Checks the header and the footer of a table that belongs to a repository with this `hash`.
    pub fn open(mut file: R, hash: Kind, allowance: &'a mut u64) -> Result<Self> {
        let size = file.seek(SeekFrom::End(0))?;
        let start = read_at(&mut file, 0, 28)?;
        ensure!(start.starts_with(b"REFT"), "it is not a reftable");
        let (header, digest_bytes) = match (start[4], &start[24..]) {
            (1, _) => (&start[..24], 20),
            (2, b"sha1") => (&start[..], 20),
            (2, b"s256") => (&start[..], 32),
            (2, _) => bail!("its hash function is unknown"),
            (version, _) => bail!("version {version} of the format is unknown"),
        };
        ensure!(digest_bytes == hash.len_in_bytes(), "its hash function is not the repository's");

        let footer_bytes = header.len() + FOOTER_EXTRA_BYTES;
        ensure!(size >= (header.len() + footer_bytes) as u64, "it is cut short");
        let footer_start = size - footer_bytes as u64;
        let footer = read_at(&mut file, footer_start, footer_bytes)?;
        let (checked, checksum) = footer.split_at(footer_bytes - 4);
        ensure!(checked.starts_with(header), "it is cut short, or its footer is damaged");
        ensure!(crc32fast::hash(checked).to_be_bytes() == checksum, "its checksum is wrong");
        Ok(Self {
            file,
            hash,
            header_bytes: header.len() as u64,
            block_size: big_endian(&header[5..8]),
            index_start: big_endian(&footer[header.len()..][..8]),
            footer_start,
            allowance,
        })
    }

    /// The refs from the name `first` on, in order, for as long as they are wanted.
    pub fn refs_from(
        &mut self,
        first: &[u8],
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<(BString, Value)>> {
        let mut found = Vec::new();
        let Some(mut start) = self.find_block(first)? else { return Ok(found) };
        let mut name = Vec::new();
        while let Some(block) = self.block_at(start)?.filter(|it| it.kind == REF_BLOCK) {
            let mut records = Records(&block.records);
            while let Some(value_type) = records.next_name(&mut name)? {
                let value = records.value(value_type, self.hash)?;
                if &name[..] < first {
                    continue;
                } else if !is_wanted(&name) {
                    return Ok(found);
                }
                self.spend(name.len() + size_of::<(BString, Value)>())?;
                found.push((name.clone().into(), value));
            }
            start = block.next_start;
        }
        Ok(found)
    }

    /// Where to start reading for `wanted`. None if the index says that all names come before it.
    fn find_block(&mut self, wanted: &[u8]) -> Result<Option<u64>> {
        if self.index_start == 0 {
            return Ok(Some(0));
        }
        let mut start = self.index_start;
        let mut is_pointed_at = true;
        // The top level may take several blocks. Each level stands before the one that points to it.
        'blocks: loop {
            let block = match self.block_at(start)? {
                Some(block) if block.kind == INDEX_BLOCK => block,
                Some(block) if block.kind == REF_BLOCK => return Ok(Some(start)),
                _ if is_pointed_at => bail!("its index points to no block of refs"),
                _ => return Ok(None),
            };
            let mut records = Records(&block.records);
            let mut last_name = Vec::new();
            while records.next_name(&mut last_name)?.is_some() {
                let lower = records.number()?;
                if &last_name[..] >= wanted {
                    ensure!(lower < start, "its index runs in a circle");
                    (start, is_pointed_at) = (lower, true);
                    continue 'blocks;
                }
            }
            ensure!(!is_pointed_at || start == self.index_start, "its index is out of order");
            (start, is_pointed_at) = (block.next_start, false);
        }
    }

    /// The block of refs or of an index at `start`. None where those end.
    fn block_at(&mut self, start: u64) -> Result<Option<Block>> {
        // The first block counts the file's header as its own.
        let skipped = if start == 0 { self.header_bytes } else { 0 };
        ensure!(start <= self.footer_start - skipped, "a block lies beyond its end");
        if start + skipped == self.footer_start {
            return Ok(None);
        }
        let head = read_at(&mut self.file, start + skipped, 4)?;
        let kind = head[0];
        let length = big_endian(&head[1..]);
        match kind {
            REF_BLOCK | INDEX_BLOCK => {}
            OBJECT_BLOCK | LOG_BLOCK => return Ok(None),
            _ => bail!("a block is of no known kind"),
        }
        let fits = length >= skipped + 6 && start + length <= self.footer_start;
        ensure!(fits, "a block has an impossible length");

        // The byte after the block tells whether it is padded.
        let body_bytes = (length - skipped - 4) as usize;
        self.spend(body_bytes)?;
        let mut records = read_at(&mut self.file, start + skipped + 4, body_bytes + 1)?;
        let is_padded = records.pop() == Some(0);
        let next_start = start + if is_padded { length.max(self.block_size) } else { length };

        // It ends with a list of places for a binary search, which so short a run does not need.
        let places = big_endian(&records[body_bytes - 2..]) as usize;
        let end = body_bytes.checked_sub(2 + 3 * places).filter(|&end| end > 0 && places > 0);
        records.truncate(end.context("a block has no records")?);
        Ok(Some(Block { kind, records, next_start }))
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        let left = self.allowance.checked_sub(bytes as u64);
        *self.allowance = left.context("there are too many refs to read")?;
        Ok(())
    }
}

/// The part of a block's records that is still to be read.
struct Records<'a>(&'a [u8]);

impl<'a> Records<'a> {
    /// Turns the previous record's `name` into the next one's, and returns the type of its value.
    fn next_name(&mut self, name: &mut Vec<u8>) -> Result<Option<u64>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let shared = self.number()?;
        let length_and_type = self.number()?;
        let ending = self.bytes(length_and_type >> 3)?;
        let shared = usize::try_from(shared)?;
        ensure!(name.get(shared..).is_some_and(|old| old < ending), "its names are out of order");
        name.truncate(shared);
        name.extend(ending);
        Ok(Some(length_and_type & 7))
    }

    fn value(&mut self, value_type: u64, hash: Kind) -> Result<Value> {
        let _update_index = self.number()?;
        match value_type {
            0 => Ok(Value::Deleted),
            // An annotated tag has a second id, of what it points to.
            1 | 2 => {
                let ids = self.bytes(value_type * hash.len_in_bytes() as u64)?;
                Ok(Value::Object(ObjectId::from_bytes_or_panic(&ids[..hash.len_in_bytes()])))
            }
            3 => {
                let length = self.number()?;
                Ok(Value::Symbolic(self.bytes(length)?.into()))
            }
            _ => bail!("a ref is of no known kind"),
        }
    }

    /// Seven bits to a byte, highest first. Each further byte adds one, so a number has one spelling.
    fn number(&mut self) -> Result<u64> {
        let mut number = 0u64;
        loop {
            let byte = self.bytes(1)?[0];
            number |= u64::from(byte & 0x7f);
            if byte < 0x80 {
                return Ok(number);
            }
            ensure!(number < 1 << 56, "a number is too large");
            number = (number + 1) << 7;
        }
    }

    fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        self.0.split_off(..usize::try_from(count)?).context("a record runs past its block")
    }
}

fn read_at(file: &mut (impl Read + Seek), start: u64, count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    file.seek(SeekFrom::Start(start))?;
    file.take(count as u64).read_to_end(&mut bytes)?;
    ensure!(bytes.len() == count, "it is cut short");
    Ok(bytes)
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| (number << 8) | u64::from(byte))
}
