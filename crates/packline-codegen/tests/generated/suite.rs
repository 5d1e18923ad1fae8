//! Schemas, and the cases for each.

use crate::bytes::hex;
use crate::sample::{Sampler, Spelling};
use fastrand::Rng;
use packline::Config;
use packline::frame::FrameWriter;
use packline::schema::Schema;
use packline_reflect::__plan::{Kind, plan_of};
use serde_json::{Value, json};

/// Decodes bytes as a Rust type, and encodes the value again.
pub type Typed = fn(&[u8], &Config) -> packline::Result<Vec<u8>>;

#[derive(Default)]
pub struct Suite {
    pub modules: Vec<Module>,
    pub cases: Vec<Case>,
}

pub struct Module {
    pub schema: Schema,
    /// Without one, Rust reads by the schema.
    pub typed: Option<Typed>,
}

#[derive(Clone, Default)]
pub struct Case {
    pub module: usize,
    pub bytes: Vec<u8>,
    /// Whether the frames are checked, and how many bytes the reader gets at a time.
    pub frames: Option<(bool, usize)>,
    pub config: Config,
    /// What a vector says must be written, or the kind of its error.
    pub demanded: Option<Result<Vec<u8>, &'static str>>,
}

impl Module {
    pub fn has(&self, test: impl Fn(&Kind) -> bool) -> bool {
        plan_of(&self.schema).nodes.iter().any(|node| test(&node.kind))
    }

    /// Whether a definition names itself or a later one, as only those of a recursive random schema do.
    pub fn is_recursive(&self) -> bool {
        let file: Value = serde_json::from_str(&self.schema.to_json()).unwrap();
        let types = file["types"].as_object().unwrap();
        let names = |name: &String| format!("\"ref\":\"{name}\"");
        types.iter().any(|(owner, definition)| {
            let text = definition.to_string();
            types.keys().any(|name| name >= owner && text.contains(&names(name)))
        })
    }
}

impl Case {
    pub fn to_json(&self) -> Value {
        let mut case = json!({ "module": format!("m{}", self.module), "bytes": hex(&self.bytes) });
        if let Some((is_checked, piece)) = self.frames {
            case["frame"] = if is_checked { "checked" } else { "plain" }.into();
            case["piece"] = piece.into();
        }
        if self.config != Config::new() {
            case["limits"] = json!({
                "max_depth": self.config.max_depth(),
                "max_empty_elements": self.config.max_empty_elements(),
                "max_frame_len": self.config.max_frame_len(),
            });
        }
        case
    }
}

impl Suite {
    /// Gives the module's number.
    pub fn add_module(&mut self, schema: Schema, typed: Option<Typed>) -> usize {
        let same = self.modules.iter().position(|it| it.schema == schema && typed.is_none());
        same.unwrap_or_else(|| {
            self.modules.push(Module { schema, typed });
            self.modules.len() - 1
        })
    }

    pub fn add_sampled(&mut self, schema: Schema, random: &mut Rng, count: usize) {
        let module = self.add_module(schema, None);
        self.add_samples(module, random, count);
    }

    /// Adds `count` random values: in each spelling, under tight limits, in frames, and damaged.
    pub fn add_samples(&mut self, module: usize, random: &mut Rng, count: usize) {
        let schema = self.modules[module].schema.clone();
        let sample = |random: &mut Rng, spelling| {
            let bytes = Sampler::new(plan_of(&schema), random.fork(), spelling).root();
            Case { module, bytes, ..Case::default() }
        };
        for round in 0..count {
            let plain = sample(random, Spelling::Own);
            let odd = sample(random, Spelling::Any);
            let config = match random.bool() {
                true => Config::new().with_max_depth(random.usize(..4)),
                false => Config::new().with_max_empty_elements(random.usize(..6)),
            };
            self.cases.push(Case { config, ..plain.clone() });
            if round % 4 == 0 {
                let (is_checked, piece) = (random.bool(), 1 << random.usize(..8));
                let bytes = framed(&[&plain.bytes, &odd.bytes, &plain.bytes], is_checked);
                let frames = Case { bytes, frames: Some((is_checked, piece)), ..plain.clone() };
                let config = Config::new().with_max_frame_len(plain.bytes.len());
                self.cases.push(Case { config, ..frames.clone() });
                self.add_with_damage(frames, random, 3);
            }
            self.add_with_damage(plain, random, 3);
            self.add_with_damage(odd, random, 2);
        }
    }

    pub fn add_with_damage(&mut self, case: Case, random: &mut Rng, copies: usize) {
        for _ in 0..copies {
            self.cases.push(Case { bytes: damaged(&case.bytes, random), ..case.clone() });
        }
        self.cases.push(case);
    }
}

fn damaged(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let (mut bytes, at) = (bytes.to_vec(), random.usize(..=bytes.len()));
    let byte = [0, 1, 2, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..7)];
    match random.u8(..8) {
        _ if at == bytes.len() => bytes.push(byte),
        0 => bytes.truncate(at),
        1 => bytes.insert(at, byte),
        2 => drop(bytes.remove(at)),
        3 | 4 => bytes[at] = byte,
        _ => bytes[at] ^= 1 << random.u8(..8),
    }
    bytes
}

pub fn framed(payloads: &[impl AsRef<[u8]>], is_checked: bool) -> Vec<u8> {
    let new = if is_checked { FrameWriter::checked } else { FrameWriter::new };
    let mut writer = new(Vec::new());
    payloads.iter().for_each(|payload| writer.write_payload(payload.as_ref()).unwrap());
    writer.into_inner()
}
