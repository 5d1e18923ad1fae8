//! Random schemas, and defaults for any schema.

use crate::bytes::hex;
use crate::reference::rewrite_part;
use crate::sample::{Sampler, Spelling};
use fastrand::Rng;
use packline::schema::Schema;
use packline_reflect::__plan::{Kind, plan_of};
use serde_json::{Value, json};

const SCALARS: &str = "bool f32 f64 char string string string u8 u8 c_string duration system_time \
    uuid date time_of_day date_time offset_time zoned_time signed_duration decimal json";
const TYPES: usize = 6;

/// The schema of a file, whichever format its contents need.
pub fn parse(mut file: Value) -> Schema {
    let mut with_format = |format: u8| {
        file["packline_schema"] = format.into();
        Schema::from_json(file.to_string())
    };
    with_format(1).or_else(|_| with_format(2)).unwrap_or_else(|error| panic!("{error}: {file}"))
}

/// Records a default for each field that can need one, in the structs that have `upgrade`.
pub fn with_defaults(mut file: Value, random: &mut Rng, spelling: Spelling) -> Schema {
    // The second pass puts the defaults of the first in the retired slots inside other defaults.
    for _ in 0..2 {
        let schema = parse(file.clone());
        let plan = plan_of(&schema);
        for node in &plan.nodes {
            let (Some(name), Kind::Versioned(versioned)) = (&node.name, &node.kind) else {
                continue;
            };
            for (index, field) in versioned.fields.iter().enumerate() {
                let has_history = field.since > 1 || field.retired.or(field.removed).is_some();
                if has_history && versioned.has_upgrade.is_some() {
                    let sample = || Sampler::new(plan, random.fork(), spelling).value(field.node);
                    let bytes = field.default.clone().unwrap_or_else(sample);
                    let bytes = rewrite_part(plan, field.node, &bytes);
                    file["types"][name]["struct"][index]["default"] = hex(&bytes).into();
                }
            }
        }
    }
    parse(file)
}

pub fn random_schema(random: &mut Rng) -> Schema {
    let may_recurse = random.bool();
    let mut maker = Maker { random, owner: 0, may_recurse, may_batch: true };
    let mut file = json!({ "types": {} });
    for index in 0..TYPES {
        file["types"][format!("T{index}")] = maker.definition();
        maker.owner += 1;
    }
    let last = |back: usize| json!({ "ref": format!("T{}", TYPES - back) });
    file["root"] = json!({ "tuple": [last(1), last(2), maker.shape(3, false)] });
    // A default that held its own struct would never end.
    with_defaults(file, random, if may_recurse { Spelling::Zero } else { Spelling::Own })
}

struct Maker<'r> {
    random: &'r mut Rng,
    /// The number of the type that is being defined. Any shape may hold the earlier ones.
    owner: usize,
    may_recurse: bool,
    may_batch: bool,
}

impl Maker<'_> {
    /// `may_end` says that a value around it need not hold it, so that it may hold any type.
    fn shape(&mut self, depth: u8, may_end: bool) -> Value {
        let Some(inner) = depth.checked_sub(1).filter(|_| self.random.u8(..3) > 0) else {
            return self.leaf(may_end);
        };
        let max = self.random.u8(..6);
        match self.random.u8(..14) {
            0 | 1 => json!({ "seq": self.shape(inner, true) }),
            2 | 3 => json!({ "option": self.shape(inner, true) }),
            4 => json!({ "array": self.shape(inner, may_end), "len": max / 2 }),
            5 | 6 => {
                json!({ "tuple": Vec::from_iter((0..max / 2).map(|_| self.shape(inner, may_end))) })
            }
            7 => json!({ "result": [self.shape(inner, may_end), self.shape(inner, true)] }),
            8 | 9 => {
                let name = ["map", "ordered_map"][self.random.usize(..2)];
                json!({ name: [self.key(inner), self.shape(inner, true)] })
            }
            10 => {
                let name = ["set", "ordered_set", "multiset"][self.random.usize(..3)];
                json!({ name: self.key(inner) })
            }
            11 if self.random.bool() => json!({ "bounded": "string", "max": 3 * max }),
            12 | 13 if self.may_batch => json!({ "batch": self.shape(inner, true) }),
            _ => json!({ "bounded": { "seq": self.shape(inner, true) }, "max": max }),
        }
    }

    /// A batch has many spellings, so keys that held one would have no one order.
    fn key(&mut self, depth: u8) -> Value {
        let mut maker =
            Maker { random: self.random, owner: 0, may_recurse: false, may_batch: false };
        maker.shape(depth.min(1), false)
    }

    fn leaf(&mut self, may_end: bool) -> Value {
        let named = if may_end && self.may_recurse { TYPES } else { self.owner };
        match self.random.u8(..3) {
            0 if named > 0 => json!({ "ref": format!("T{}", self.random.usize(..named)) }),
            1 => self.random.choice(Vec::from_iter(SCALARS.split_whitespace())).unwrap().into(),
            _ => {
                let fixed = if self.random.u8(..4) == 0 { "fixed_" } else { "" };
                let nonzero = if self.random.u8(..5) == 0 { "nonzero_" } else { "" };
                let sign = if self.random.bool() { 'i' } else { 'u' };
                format!("{fixed}{nonzero}{sign}{}", 8 << self.random.u8(..5)).into()
            }
        }
    }

    fn fields(&mut self, most: usize, may_end: bool) -> Vec<Value> {
        let prefix = if self.random.u8(..3) == 0 { "" } else { "f" };
        let count = self.random.usize(..=most);
        let field =
            |index| json!({ "name": format!("{prefix}{index}"), "type": self.shape(2, may_end) });
        (0..count).map(field).collect()
    }

    fn definition(&mut self) -> Value {
        match self.random.u8(..3) {
            0 => json!({ "struct": self.fields(5, false) }),
            1 => self.versioned(),
            _ => {
                let (most, step) =
                    (self.random.usize(..4), [1, 1, 100, 1 << 29][self.random.usize(..4)]);
                let (is_open, keeps_unknown) = (self.random.bool(), self.random.bool());
                let variants = (0..self.random.u32(1..6)).map(|index| {
                    let fields = self.fields(most, index > 0);
                    json!({ "tag": index * step, "name": format!("V{index}"), "fields": fields })
                });
                let variants: Vec<_> = variants.collect();
                json!({ "enum": variants, "open": is_open, "keeps_unknown": keeps_unknown })
            }
        }
    }

    fn versioned(&mut self) -> Value {
        let (version, mut fields) = (self.random.u32(1..5), self.fields(6, false));
        for field in &mut fields {
            let mut last = 1;
            for key in ["since", "retired", "removed"] {
                if last <= version && self.random.u8(..3) == 0 {
                    last = self.random.u32(last + 1..=version + 1);
                    field[key] = last.into();
                }
            }
        }
        let keeps_unknown = self.random.bool();
        let mut it =
            json!({ "version": version, "keeps_unknown": keeps_unknown, "struct": fields });
        if let choice @ 1.. = self.random.u8(..6) {
            it["upgrade"] = (choice == 1).into();
        }
        it
    }
}
