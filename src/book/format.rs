//! The bytes of a .db file: a count, and that many entries, perhaps inside one LZ4 frame.
//!
//! An entry is a key and a record, each after its length as two bytes. Integers are little-endian.

use std::io::{self, BufWriter, Read, Write};

use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

use super::{error::Error, key};
use crate::message::says;

const LZ4_MAGIC: [u8; 4] = [0x04, 0x22, 0x4d, 0x18];
const COUNT_BYTES: usize = 4;
pub const BUFFER_BYTES: usize = 1 << 18;

/// One entry as the file has it, known to be whole.
#[derive(Clone, Copy, PartialEq)]
pub struct Stored<'a>(pub &'a [u8]);

impl<'a> Stored<'a> {
    pub fn key(self) -> &'a [u8] {
        field(self.0).expect("the entry is whole").0
    }

    pub fn record(self) -> &'a [u8] {
        &self.0[4 + self.key().len()..]
    }

    /// The entry that `bytes` start with, and the rest. One with an empty key has no record, not even its length.
    fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (key, rest) = field(bytes)?;
        let rest = if key.is_empty() { rest } else { field(rest)?.1 };
        Some((Self(&bytes[..bytes.len() - rest.len()]), rest))
    }
}

fn field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u16::from_le_bytes(length).into())
}

/// The bytes of one entry.
pub fn stored(key: &[u8], record: &[u8]) -> Box<[u8]> {
    let length = |field: &[u8]| u16::try_from(field.len()).expect("a field is under 64 KB").to_le_bytes();
    [&length(key), key, &length(record), record].concat().into()
}

/// Entries that stay as they were read, so a book takes little more memory than its unpacked file.
#[derive(Default)]
pub struct Table {
    bytes: Vec<u8>,
    /// Where each entry starts, in the order of the keys. No key comes twice.
    starts: Vec<usize>,
}

pub struct Contents {
    pub table: Table,
    /// The entries whose key an earlier one had.
    pub repeats: Vec<Box<[u8]>>,
    pub is_compressed: bool,
}

impl Table {
    /// `entries` are in order.
    pub fn new<'a>(entries: impl Iterator<Item = Stored<'a>>) -> Self {
        let mut table = Self::default();
        for entry in entries {
            table.starts.push(table.bytes.len());
            table.bytes.extend_from_slice(entry.0);
        }
        table
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn memory_bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&self.starts[..])
    }

    pub fn get(&self, key: &[u8]) -> Option<Stored<'_>> {
        let index = self.starts.binary_search_by(|&start| key::compare(key_at(&self.bytes, start), key)).ok()?;
        Some(entry_at(&self.bytes, self.starts[index]))
    }

    pub fn entries(&self) -> impl Iterator<Item = Stored<'_>> {
        self.starts.iter().map(|&start| entry_at(&self.bytes, start))
    }
}

fn key_at(bytes: &[u8], start: usize) -> &[u8] {
    Stored(&bytes[start..]).key()
}

fn entry_at(bytes: &[u8], start: usize) -> Stored<'_> {
    Stored::split(&bytes[start..]).expect("the entry is whole").0
}

pub fn read(file: Vec<u8>) -> Result<Contents, Error> {
    let is_compressed = file.starts_with(&LZ4_MAGIC);
    let bytes = if is_compressed { unpack(file)? } else { file };
    let (mut starts, is_ordered) = find_entries(&bytes)?;
    let mut repeats = Vec::new();
    if !is_ordered {
        starts.sort_by(|&one, &other| key::compare(key_at(&bytes, one), key_at(&bytes, other)));
        starts.dedup_by(|&mut later, &mut earlier| {
            let is_repeat = key_at(&bytes, later) == key_at(&bytes, earlier);
            repeats.extend(is_repeat.then(|| entry_at(&bytes, later).0.into()));
            is_repeat
        });
    }
    Ok(Contents { table: Table { bytes, starts }, repeats, is_compressed })
}

fn unpack(file: Vec<u8>) -> Result<Vec<u8>, Error> {
    let (mut decoder, mut bytes) = (FrameDecoder::new(&file[..]), Vec::new());
    decoder.read_to_end(&mut bytes).map_err(|cause| Error::damaged(says::bad_lz4(cause)))?;
    match decoder.into_inner().len() {
        0 => Ok(bytes),
        extra => Err(Error::damaged(says::bytes_after_lz4(extra))),
    }
}

/// The start of each entry, and whether their keys rise.
fn find_entries(bytes: &[u8]) -> Result<(Vec<usize>, bool), Error> {
    let (&count, mut rest) = bytes.split_first_chunk::<COUNT_BYTES>().ok_or(Error::damaged(says::too_short()))?;
    let count = u32::from_le_bytes(count);
    let (mut starts, mut last_key, mut is_ordered) = (Vec::new(), None, true);
    for number in 1..=count {
        let (entry, after) = Stored::split(rest).ok_or_else(|| Error::damaged(says::ends_in_entry(number, count)))?;
        let key = entry.key();
        if !key.is_empty() {
            if !key::is_sound(key) {
                return Err(Error::damaged(says::bad_key(number)));
            }
            is_ordered &= last_key.replace(key).is_none_or(|last| key::compare(last, key).is_lt());
            starts.push(bytes.len() - rest.len());
        }
        rest = after;
    }
    match rest.len() {
        0 => Ok((starts, is_ordered)),
        extra => Err(Error::damaged(says::bytes_after_entries(extra, count))),
    }
}

pub fn write<'a>(
    count: usize,
    mut entries: impl Iterator<Item = Stored<'a>>,
    is_compressed: bool,
    file: &mut dyn Write,
) -> io::Result<()> {
    let count = u32::try_from(count).expect("a book has fewer than 2^32 entries").to_le_bytes();
    let mut write_to = |output: &mut dyn Write| {
        let mut output = BufWriter::with_capacity(BUFFER_BYTES, output);
        output.write_all(&count)?;
        entries.try_for_each(|entry| output.write_all(entry.0))?;
        output.flush()
    };
    if !is_compressed {
        return write_to(file);
    }
    let frame = FrameInfo::new().block_size(BlockSize::Max64KB).content_checksum(true);
    let mut encoder = FrameEncoder::with_frame_info(frame, file);
    write_to(&mut encoder)?;
    Ok(encoder.try_finish()?)
}
