//! The bytes of random values of any schema.

use crate::bytes::{counted, varint};
use fastrand::Rng;
use packline_reflect::__plan::{Field, Id, Integer, Kind, Plan, Scalar, Versioned};

const WORDS: [&str; 10] =
    ["", "a", "tea", "__proto__", "\u{feff}bom", "é", "\0\u{7f}", "日本語🦀", "\u{fffd}", "10"];
const FLOATS: [f64; 8] = [0.0, -0.0, 1.0, 1.5, -0.1, 1e-40, 3e38, f64::NEG_INFINITY];

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// Zero or empty.
    Zero,
    /// At the schema's own versions.
    Own,
    /// Also other versions, unknown variants and padded varints.
    Any,
}

pub struct Sampler<'p> {
    plan: &'p Plan,
    random: Rng,
    spelling: Spelling,
    /// When none are left, collections are empty and enums take their first variant.
    values_left: usize,
    depth: usize,
    /// For each type, how its values are spread and the last one, so that columns of them pack.
    spreads: Vec<(u8, u128)>,
}

impl<'p> Sampler<'p> {
    pub fn new(plan: &'p Plan, mut random: Rng, spelling: Spelling) -> Self {
        let spreads = plan.nodes.iter().map(|_| (random.u8(..8), random.u128(..))).collect();
        Self { plan, random, spelling, values_left: 0, depth: 0, spreads }
    }

    pub fn root(&mut self) -> Vec<u8> {
        self.value(self.plan.root)
    }

    /// A value that starts with the whole allowance of parts.
    pub fn value(&mut self, id: Id) -> Vec<u8> {
        self.values_left = if self.spelling == Spelling::Zero { 0 } else { 150 };
        self.part(id)
    }

    fn part(&mut self, id: Id) -> Vec<u8> {
        self.values_left = self.values_left.saturating_sub(1);
        self.depth += 1;
        let bytes = match self.plan[id].kind {
            Kind::Integer(integer) => self.integer(id, integer),
            Kind::Scalar(scalar) => self.scalar(id, scalar),
            Kind::Text { max } => self.text(id, max),
            Kind::List { element, max, .. } => self.list(max, |this| this.part(element)),
            Kind::Map { key, value, .. } => {
                self.list(None, |this| [this.part(key), this.part(value)].concat())
            }
            Kind::Array { element, len } => (0..len).flat_map(|_| self.part(element)).collect(),
            Kind::Batch(row) => self.batch(row),
            Kind::Option(_) if self.below(3) == 0 => vec![0],
            Kind::Option(inner) => [vec![1], self.part(inner)].concat(),
            Kind::Result(both) => {
                let tag = self.below(2);
                [vec![tag as u8], self.part(both[tag])].concat()
            }
            Kind::Record(ref record) => self.fields(record.fields.iter()),
            Kind::Versioned(ref versioned) => self.versioned(versioned),
            Kind::Enum(ref choice) => {
                let count = choice.variants.len();
                match choice.variants.get(self.below(count.max(1))) {
                    Some(variant) if !(choice.keeps_unknown && self.is_odd()) => {
                        let fields = self.fields(variant.record.fields.iter());
                        let body = if choice.is_open { counted(&fields) } else { fields };
                        [self.varint(variant.tag.into(), 32), body].concat()
                    }
                    _ => [varint(77_777), counted(&self.noise())].concat(),
                }
            }
            Kind::Opaque(_) => unreachable!("no sampled schema has one"),
        };
        self.depth -= 1;
        bytes
    }

    /// A choice, which is the first once the value is large or deep enough.
    fn below(&mut self, end: usize) -> usize {
        if self.values_left == 0 || self.depth > 12 { 0 } else { self.random.usize(..end) }
    }

    fn is_odd(&mut self) -> bool {
        self.spelling == Spelling::Any && self.random.u8(..4) == 0
    }

    fn noise(&mut self) -> Vec<u8> {
        (0..self.below(4)).map(|_| self.random.u8(1..)).collect()
    }

    fn varint(&mut self, number: u128, bits: u32) -> Vec<u8> {
        let mut bytes = varint(number);
        if bytes.len() < bits.div_ceil(7) as usize && self.is_odd() && self.is_odd() {
            *bytes.last_mut().unwrap() |= 0x80;
            bytes.push(0);
        }
        bytes
    }

    /// The low `bits` of the result are a value.
    fn number(&mut self, id: Id, bits: u32) -> u128 {
        let (random, (spread, last)) = (&mut self.random, &mut self.spreads[id.0]);
        let number = match spread {
            _ if self.spelling == Spelling::Zero => 0,
            0 => *last,
            1 => last.wrapping_add(random.u128(..20) << (bits / 2)),
            2 => {
                *last = last.wrapping_add(random.u128(..9));
                *last
            }
            3 => random.i128(-3..4) as u128,
            4 => random.u128(..),
            5 => (1u128 << random.u32(..bits)).wrapping_sub(random.u128(..2)),
            _ => random.u128(..) >> (128 - random.u32(1..=bits)),
        };
        number & u128::MAX >> (128 - bits)
    }

    fn integer(&mut self, id: Id, Integer { bits, signed, fixed, nonzero }: Integer) -> Vec<u8> {
        let number = self.number(id, bits).max(nonzero.into());
        if fixed || bits == 8 {
            return number.to_le_bytes()[..bits as usize / 8].to_vec();
        }
        let wide = (number << (128 - bits)) as i128 >> (128 - bits);
        self.varint(if signed { (wide << 1 ^ wide >> 127) as u128 } else { number }, bits)
    }

    fn text(&mut self, id: Id, max: Option<u64>) -> Vec<u8> {
        let mut text = match self.spreads[id.0].0 {
            _ if self.spelling == Spelling::Zero => String::new(),
            0..3 => WORDS[self.random.usize(..WORDS.len())].into(),
            3 => format!("word {}", self.random.u16(..400)),
            _ => {
                let (len, is_ascii) =
                    (self.random.usize(..200) >> self.random.u8(..5), self.random.bool());
                let mut letter = || match is_ascii || self.random.u8(..8) > 0 {
                    true => self.random.alphanumeric(),
                    false => self.random.char(..),
                };
                (0..len).map(|_| letter()).collect()
            }
        };
        text.truncate(text.floor_char_boundary(max.unwrap_or(u64::MAX) as usize));
        [self.varint(text.len() as u128, 64), text.into()].concat()
    }

    fn float(&mut self, id: Id) -> f64 {
        match self.spreads[id.0].0 {
            _ if self.spelling == Spelling::Zero => 0.0,
            0..4 => FLOATS[self.random.usize(..FLOATS.len())],
            _ => self.random.f64() * 1000.0,
        }
    }

    fn scalar(&mut self, id: Id, scalar: Scalar) -> Vec<u8> {
        let (wide, nanos) = (self.number(id, 64), self.number(id, 64));
        let (seconds, time) = ([wide, nanos % 10u128.pow(9)], nanos % (864 * 10u128.pow(11)));
        let (days, offset) = (wide as u32 as u128, wide % (2 * 93_599 + 1));
        let varints = |numbers: &[u128]| numbers.iter().flat_map(|&it| varint(it)).collect();
        match scalar {
            Scalar::Bool => vec![wide as u8 & 1],
            Scalar::F32 => (self.float(id) as f32).to_le_bytes().into(),
            Scalar::F64 => self.float(id).to_le_bytes().into(),
            Scalar::Char => varint(char::from_u32(wide as u32 % 0x11_0000).map_or(0, Into::into)),
            Scalar::String => self.text(id, None),
            Scalar::CString => counted(&self.noise()),
            Scalar::Duration | Scalar::SystemTime | Scalar::SignedDuration => varints(&seconds),
            Scalar::Uuid => counted(&self.number(id, 128).to_le_bytes()),
            Scalar::OffsetTime => varints(&[seconds[0], seconds[1], offset]),
            Scalar::ZonedTime => {
                [self.scalar(id, Scalar::OffsetTime), self.text(id, None)].concat()
            }
            Scalar::Date => varint(days),
            Scalar::TimeOfDay => varint(time),
            Scalar::DateTime => varints(&[days, time]),
            Scalar::Decimal => varints(&[wide % 29, self.number(id, 96)]),
            Scalar::Json => {
                let tag = self.below(9);
                let field = match tag {
                    0 => vec![],
                    1 => self.scalar(id, Scalar::Bool),
                    2 => varint(wide),
                    3 => varint(wide | 1),
                    4 => self.float(id).max(-1e300).to_le_bytes().into(),
                    5 => self.text(id, None),
                    6 => self.list(None, |this| this.part(id)),
                    7 => self.list(None, |this| [this.text(id, None), this.part(id)].concat()),
                    _ => counted(["1.50", "-1e999", "7"][self.below(3)].as_bytes()),
                };
                [vec![tag as u8], field].concat()
            }
        }
    }

    fn list(&mut self, max: Option<u64>, mut element: impl FnMut(&mut Self) -> Vec<u8>) -> Vec<u8> {
        let count = if self.depth < 4 && self.below(30) == 1 { 140 } else { self.below(5) as u64 };
        let count = count.min(max.unwrap_or(u64::MAX));
        let mut bytes = self.varint(count.into(), 64);
        (0..count).for_each(|_| bytes.extend(element(self)));
        bytes
    }

    fn fields<'f>(&mut self, fields: impl Iterator<Item = &'f Field>) -> Vec<u8> {
        fields.flat_map(|field| self.part(field.node)).collect()
    }

    fn versioned(&mut self, versioned: &Versioned) -> Vec<u8> {
        let own = versioned.version;
        let is_odd = self.is_odd() && self.below(8) > 0;
        let version = if is_odd { self.random.u32(1..=own + 2) } else { own };
        let mut body = self.fields(versioned.slots(version));
        if version > own {
            body.extend(self.noise());
        }
        [self.varint(version.into(), 32), counted(&body)].concat()
    }

    /// The rows in one column of row bytes, which no writer of ours would choose.
    fn batch(&mut self, row: Id) -> Vec<u8> {
        let count = if self.depth < 4 && self.below(4) == 1 { 20 } else { self.below(4) };
        let rows: Vec<_> = (0..count).map(|_| self.part(row)).collect();
        let lengths = rows.iter().flat_map(|row| (row.len() as u32).to_le_bytes()).collect();
        let total = varint(rows.concat().len() as u128);
        let column = [vec![0x10], lengths, vec![0], total, rows.concat()].concat();
        counted(&match count {
            0 => vec![0],
            _ => [varint(2 * count as u128 + 1), vec![1], counted(&column)].concat(),
        })
    }
}
