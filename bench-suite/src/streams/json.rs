//! JSON lines by a schema: printing payloads, and making them again.

use std::rc::Rc;

use packline::Config;
use packline::schema::{JsonEncoder, Schema};

use crate::formats::Packline;
use crate::operations::{decode, encode_reused, floor};
use crate::row::{Contestant, Data, Prepared, Role, Row};
use crate::workloads::log::{Line, Log};

pub fn rows(data: &Data<Log>) -> [Row; 2] {
    let row = |operation, ours: fn(Rc<Lines>) -> Prepared, slice| {
        let data = data.clone();
        let ours = Contestant::new("packline", Role::Ours, move || ours(Lines::new(&data).into()));
        Row::new("json", operation, vec![ours, floor("slice", slice)])
    };
    let print = |lines: Rc<Lines>| {
        let mut text = Vec::new();
        Prepared::new(Some(lines.text.len()), lines, move |lines| lines.print(&mut text))
    };
    let parse = |lines: Rc<Lines>| Prepared::new(Some(lines.text.len()), lines, Lines::parse);
    [
        row("print", print, decode::<Packline, _>(data)),
        row("parse", parse, encode_reused::<Packline, _>(data)),
    ]
}

struct Lines {
    schema: Schema,
    payloads: Vec<Vec<u8>>,
    text: Vec<u8>,
}

impl Lines {
    fn new(log: &Log) -> Self {
        let payloads = log.lines.iter().map(|line| packline::encode(line).unwrap()).collect();
        let (lines, mut text) =
            (Self { schema: Schema::of::<Line>(), payloads, text: vec![] }, vec![]);
        lines.print(&mut text);
        let lines = Self { text, ..lines };
        lines.parse();
        lines
    }

    fn print(&self, text: &mut Vec<u8>) {
        text.clear();
        for payload in &self.payloads {
            self.schema.write_json(&payload[..], &mut *text, &Config::new()).unwrap();
            text.push(b'\n');
        }
    }

    fn parse(&self) {
        let mut encoder = JsonEncoder::new(&self.schema, &self.text[..]);
        for payload in &self.payloads {
            assert_eq!(encoder.encode_next().unwrap(), Some(&payload[..]), "JSON changes a line");
        }
    }
}
