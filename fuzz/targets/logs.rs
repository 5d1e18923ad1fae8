//! Any blocks give records or errors, in order and alike for each reader. A damaged log gives only
//! right records, and a writer goes on in it.

#![no_main]

use arbitrary::Arbitrary;
use packline::logfile::__backend::{BlockReader, Entry, MAGIC, logs_in};
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::{Columnar, Describe, Deserialize, Fields, Serialize, frame::FrameWriter};
use packline_fuzz::LIMITS;
use packline_logfile::__backend::{Disk, Input};
use std::io::{self, Cursor};
use std::sync::{Arc, Mutex};

#[derive(
    Serialize, Deserialize, Describe, Columnar, Fields, Arbitrary, Clone, Debug, PartialEq,
)]
struct Record {
    id: u16,
    tags: Vec<(Option<u8>, String)>,
}

const WANTED: std::ops::Range<u16> = 0x100..0x7000;

#[derive(Arbitrary, Debug)]
enum Case {
    /// Blocks whose checksums match, which mutation alone would never make.
    Forged(Vec<Edit>, Vec<Forged>),
    Written {
        edits: Vec<Edit>,
        block_len: u8,
        compression: u8,
        /// Each writer has rows, or columns as usual, or only blocks with a directory.
        sessions: Vec<(Option<bool>, Vec<Record>)>,
    },
    /// A true block of columns with a changed body, whose checksums match again.
    Changed { edits: Vec<Edit>, compression: u8, records: Vec<Record> },
}

#[derive(Arbitrary, Debug)]
struct Forged {
    kind: u8,
    compression: u8,
    /// The head's numbers where they differ from a true writer's: their index, and their value.
    lies: Vec<(u8, u64)>,
    count: u8,
    body: Vec<u8>,
}

#[derive(Arbitrary, Debug)]
enum Edit {
    Flip(u16, u8),
    Zero(u16, u8),
    Remove(u16, u8),
    Insert(u16, u8),
    Truncate(u16),
    Behead(u16),
}

impl Edit {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let len = bytes.len();
        let range = |at: u16, count: u8| {
            let start = usize::from(at) % (len + 1);
            start..len.min(start + usize::from(count))
        };
        match *self {
            Self::Flip(at, bits) => bytes[range(at, 1)].iter_mut().for_each(|byte| *byte ^= bits),
            Self::Zero(at, count) => bytes[range(at, count)].fill(0),
            Self::Remove(at, count) => drop(bytes.drain(range(at, count))),
            Self::Insert(at, count) => drop(bytes.splice(range(at, 0), vec![count; count.into()])),
            Self::Truncate(at) => bytes.truncate(range(at, 0).start),
            Self::Behead(at) => drop(bytes.drain(..range(at, 0).start)),
        }
    }
}

fn forge(blocks: &[Forged]) -> Vec<u8> {
    const MARKER: &[u8] = b"sixteen bytes...";
    let crc = |parts: &[&[u8]]| crc32fast::hash(&parts.concat()).to_le_bytes();
    let header = [&MAGIC[..], &[1], MARKER].concat();
    let mut file = FrameWriter::checked([&header[..], &crc(&[&header])].concat());
    let (own_schema, mut first, mut schema) =
        (packline::schema::Schema::of::<Record>().to_json(), 0u64, 0);
    for Forged { kind, compression, lies, count, body } in blocks {
        let (kind, offset) = (kind % 6, file.get_ref().len() as u64);
        let (count, body) = match kind {
            1 if body.is_empty() => (0, own_schema.as_bytes()),
            _ => (u64::from(*count), &body[..]),
        };
        let body = &if kind == 4 { with_directory_crc(body) } else { body.into() }[..];
        schema = if kind == 1 { offset } else { schema };
        let mut numbers = [offset, first, count, schema, 0, 0, body.len() as u64, 0];
        lies.iter().for_each(|&(index, value)| numbers[usize::from(index % 8)] = value);
        let head = packline::encode(&(kind, compression % 4, numbers)).unwrap();
        let trailer = [numbers[1], numbers[2]].map(u64::to_le_bytes).concat();
        let crcs = [crc(&[MARKER, &head]), crc(&[MARKER, &trailer])];
        file.write_payload(&[MARKER, &head, &crcs[0], body, &trailer, &crcs[1]].concat()).unwrap();
        first = numbers[1].wrapping_add(numbers[2]);
    }
    file.into_inner()
}

fn with_directory_crc(body: &[u8]) -> Vec<u8> {
    let mut body = body.to_vec();
    let end = packline::decode_prefix::<&[u8]>(&body).map(|(_, rest)| body.len() - rest.len());
    if let Some(end) = end.ok().filter(|end| end + 4 <= body.len()) {
        let crc = crc32fast::hash(&body[..end]);
        body[end..end + 4].copy_from_slice(&crc.to_le_bytes());
    }
    body
}

fn compression_of(number: u8) -> Compression {
    [Compression::None, Compression::Lz4, Compression::Zstd][usize::from(number % 3)]
}

#[derive(Clone, Default)]
struct Memory(Arc<Mutex<Vec<u8>>>);

impl Memory {
    fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }

    fn writer(&self, options: Options) -> packline::Result<Writer<Record>> {
        Writer::on_disk(Box::new(self.clone()), &options.with_config(LIMITS))
    }
}

impl Disk for Memory {
    fn input(&self) -> io::Result<Box<dyn Input>> {
        Ok(Box::new(Cursor::new(self.bytes())))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.0.lock().unwrap();
        assert!(offset == 0 || offset == file.len() as u64, "a writer only appends");
        file.splice(offset as usize.., bytes.iter().copied());
        Ok(())
    }

    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn sync_directory(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn cut(&mut self, len: u64) -> io::Result<Option<packline::frame::CutTail>> {
        self.0.lock().unwrap().truncate(len as usize);
        Ok(None)
    }
}

fn numbered(mut log: Reader<Record>) -> Vec<(u64, Record)> {
    let mut records = Vec::new();
    while let Some(record) = log.next() {
        records.extend(record.map(|record| (log.next_number() - 1, record)));
    }
    records
}

/// Reads `bytes` in every way, and gives their records.
fn read(bytes: &[u8]) -> Option<Vec<(u64, Record)>> {
    let blocks = || BlockReader::new(Cursor::new(bytes.to_vec()), &LIMITS).ok();
    let parts = logs_in(Cursor::new(bytes.to_vec()), &LIMITS).unwrap();
    assert!(parts.iter().all(|part| part.range.start < part.range.end));
    assert!(parts.windows(2).all(|pair| pair[0].range.end == pair[1].range.start));
    let (mut log, mut next) = (blocks()?, 0);
    while let Some(entry) = log.read().unwrap() {
        let numbers = match entry {
            Entry::Block(mut block) => {
                let _ = (block.select(|_, _| {}).is_ok(), block.columns(), block.check_bounds());
                let count = block.rows().map(|rows| rows.count() as u64).ok();
                assert!(count.is_none_or(|count| count == block.records().end - next));
                block.records()
            }
            Entry::Gap(numbers) => numbers,
            Entry::Damage(damage) => damage.lost,
        };
        assert_eq!(std::mem::replace(&mut next, numbers.end), numbers.start);
    }
    log.schemas().unwrap();

    let records = numbered(Reader::new(blocks()?).ok()?);
    let mut log = Reader::<Record>::new(blocks()?).unwrap();
    log.seek(log.len() / 2).unwrap();
    let mut batches = log.batches();
    while let Some(batch) = batches.next() {
        let Ok(batch) = batch else { continue };
        batch.column(Record::FIELDS.tags).into_iter().flat_map(|it| it.iter()).for_each(drop);
    }
    log.seek(0).unwrap();
    assert!(log.within(Record::FIELDS.id, WANTED).flatten().all(|it| WANTED.contains(&it.id)));
    Some(records)
}

/// A writer refuses the file and leaves it alone, or adds a record that can be sought, at the
/// length that a reader found.
fn go_on(bytes: &[u8]) -> Option<Vec<(u64, Record)>> {
    let (file, record) = (Memory(Arc::new(bytes.to_vec().into())), Record { id: 7, tags: vec![] });
    let Ok(mut log) = file.writer(Options::new()) else {
        assert_eq!(file.bytes(), bytes);
        return None;
    };
    let number = log.append(&record).ok()?;
    let found = BlockReader::new(Cursor::new(bytes.to_vec()), &LIMITS);
    assert_eq!(number, found.map_or(0, |found| found.len()));
    drop(log);
    let mut log =
        Reader::<Record>::new(BlockReader::new(Cursor::new(file.bytes()), &LIMITS).unwrap())
            .unwrap();
    assert_eq!(log.len(), number + 1);
    log.seek(number).unwrap();
    Some(numbered(log))
}

libfuzzer_sys::fuzz_target!(|case: Case| match case {
    Case::Forged(edits, blocks) => {
        let mut bytes = forge(&blocks);
        edits.iter().for_each(|edit| edit.apply(&mut bytes));
        read(&bytes);
        go_on(&bytes);
    }
    Case::Written { edits, block_len, compression, sessions } => {
        let compression = compression_of(compression);
        let options = Options::new().with_block_len(block_len.into()).with_compression(compression);
        let (file, mut written) = (Memory::default(), Vec::new());
        for (columns, records) in sessions {
            let options = if columns == Some(true) { options.always_cutting() } else { options };
            let log = file.writer(options).unwrap();
            let mut log = if columns.is_some() { log.with_columns() } else { log };
            written.extend(records.into_iter().filter_map(|it| Some((log.append(&it).ok()?, it))));
        }
        let mut bytes = file.bytes();
        assert_eq!(read(&bytes).as_ref(), Some(&written));
        edits.iter().for_each(|edit| edit.apply(&mut bytes));
        assert!(read(&bytes).iter().flatten().all(|record| written.contains(record)));
        assert!(go_on(&bytes).is_none_or(|added| added.len() == 1));
        if let Ok(mut log) = Reader::<Record>::from_source_with(Cursor::new(bytes.clone()), &LIMITS)
        {
            let found = Vec::from_iter(log.within(Record::FIELDS.id, WANTED).flatten());
            let scanned = read(&bytes).into_iter().flatten().map(|(_, record)| record);
            assert!(scanned.filter(|it| WANTED.contains(&it.id)).eq(found));
        }
    }
    Case::Changed { edits, compression, records } => {
        let (file, compression) = (Memory::default(), compression_of(compression));
        let mut log = file
            .writer(Options::new().with_compression(compression).always_cutting())
            .unwrap()
            .with_columns();
        // Repeats reach the transforms.
        records.iter().cycle().take(24).for_each(|record| _ = log.append(record));
        drop(log);
        let (bytes, blocks) = (file.bytes(), BlockReader::new(Cursor::new(file.bytes()), &LIMITS));
        let mut blocks = blocks.unwrap();
        let Some(Entry::Block(block)) = blocks.read().unwrap() else { return };
        let end = block.range().end as usize - 24;
        let mut body = bytes[end - block.stored_len() as usize..end].to_vec();
        edits.iter().for_each(|edit| edit.apply(&mut body));
        let (lies, count) = (vec![(6, block.plain_len())], block.records().end as u8);
        let empty = |kind| Forged { kind, compression: 0, lies: vec![], count: 0, body: vec![] };
        read(&forge(&[
            empty(1),
            Forged { kind: 4, compression: compression as u8, lies, count, body },
            empty(0),
        ]));
    }
});
