//! Says what a stored file is made of, by the spec and with none of packline's readers.

use std::collections::BTreeSet;

struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, len: u64) -> Input<'a> {
        Input(self.0.split_off(..len as usize).unwrap())
    }

    fn byte(&mut self) -> u64 {
        self.take(1).0[0].into()
    }

    fn varint(&mut self) -> u64 {
        let byte = self.byte();
        if byte < 0x80 { byte } else { (byte - 0x80) | (self.varint() << 7) }
    }

    /// Takes a length, and that many bytes.
    fn section(&mut self) -> Input<'a> {
        let len = self.varint();
        self.take(len)
    }

    /// Takes the body of `count` numbers, and names its encoding, with the transforms inside that.
    fn numbers(&mut self, count: u64, width: u64) -> String {
        let (name, inner) = match self.byte() {
            0x10 => {
                self.take(count * width);
                return String::new();
            }
            0x20 => {
                self.numbers(count.div_ceil(256), width);
                self.numbers(count, width);
                return String::new();
            }
            0x30 => {
                let (entries, stride) = (self.varint(), self.varint());
                let inner = self.numbers(entries * stride, width);
                self.numbers(count / stride, 2);
                (if stride == 1 { "dictionary" } else { "dictionary of arrays" }, inner)
            }
            0x40 => {
                self.byte();
                let inner = self.numbers(count, width);
                let is_exact = self.0.starts_with(&[0, 0]);
                self.numbers(count, width);
                let name = if width == 4 { "decimal f32" } else { "decimal f64" };
                (if is_exact { name } else { "decimal with corrections" }, inner)
            }
            0x50 => {
                let _base_and_factor = [self.varint(), self.varint()];
                ("divisor", self.numbers(count, width))
            }
            planes => {
                self.varint();
                let bits = self.take(planes).0;
                self.take(bits.iter().map(|&bits| (count * u64::from(bits)).div_ceil(8)).sum());
                return String::new();
            }
        };
        if inner.is_empty() { name.into() } else { format!("{name} > {inner}") }
    }

    fn group(mut self, count: u64, found: &mut BTreeSet<String>) {
        while !self.0.is_empty() {
            let (kind, mut body) = (self.byte(), self.section());
            match kind {
                0x04 => {
                    let len = body.varint();
                    body.group(count * len, found);
                }
                0x05 => {
                    body.varint();
                    body.group(count, found);
                }
                0x07 => drop(found.insert("open enum".into())),
                0x10.. => {
                    let name = body.numbers(count, 1 << (kind & 3));
                    assert!(body.0.is_empty());
                    found.extend((!name.is_empty()).then_some(name));
                }
                _ => {}
            }
        }
    }
}

/// The transforms and open enums among the columns that lie in no sequence or enum.
pub fn encodings(batch: &[u8]) -> Vec<String> {
    let (mut batch, mut found) = (Input(batch).section(), BTreeSet::new());
    let rows = batch.varint() / 2;
    batch.group(rows, &mut found);
    found.into_iter().collect()
}

#[derive(Debug, Default)]
pub struct Block {
    pub kind: u64,
    pub compression: u64,
    /// The rest is for kind 4.
    pub bounds: u64,
    pub parts: Vec<Part>,
    /// The batch, if nothing in it is compressed.
    pub contents: Option<Vec<u8>>,
}

#[derive(Debug)]
pub struct Part {
    pub holes: u64,
    pub is_compressed: bool,
}

pub fn blocks(log: &[u8]) -> Vec<Block> {
    let (mut log, mut blocks) = (Input(&log[29..]), Vec::new());
    while !log.0.is_empty() {
        let len = log.varint();
        let mut payload = Input(&log.take(len + 8).0[4 + 16..]);
        let (kind, compression) = (payload.byte(), payload.byte());
        let [.., plain_len, mask] = [(); 8].map(|()| payload.varint());
        assert_eq!(mask, 0);
        payload.take(4);
        let block = if kind == 4 { columns(payload, plain_len) } else { Block::default() };
        blocks.push(Block { kind, compression, ..block });
    }
    blocks
}

fn columns(mut body: Input, plain_len: u64) -> Block {
    let mut directory = body.section();
    body.take(4);
    let bounds = directory.varint();
    (0..3 * bounds).for_each(|_| _ = directory.varint());
    let (mut parts, mut holes) = (Vec::new(), Vec::new());
    for _ in 0..directory.varint() {
        let (stored_len, count, first) = (directory.varint(), directory.varint(), holes.len());
        holes.extend((0..count).map(|_| (directory.varint(), directory.varint())));
        let len: u64 = holes[first..].iter().map(|(_, len)| len).sum();
        parts.push(Part { holes: count, is_compressed: stored_len != len });
    }
    let len = directory.0.len() as u64 + holes.iter().map(|(_, len)| len).sum::<u64>();
    let contents = (len == plain_len && !parts.iter().any(|part| part.is_compressed)).then(|| {
        let pieces = holes.iter().flat_map(|&(gap, len)| [directory.take(gap).0, body.take(len).0]);
        [pieces.collect::<Vec<_>>().concat(), directory.0.into()].concat()
    });
    Block { bounds, parts, contents, ..Block::default() }
}
