//! From JSON to payloads: the inverse of `json`.
//!
//! `parse` reads the text of one value into a `tree`, through `quick` where it can. `writer` follows
//! the plan through that tree and appends the bytes. The walker then reads them back, so that no payload
//! exceeds a reader's limits.

/// Makes the error for a value of the JSON, from a kind, a format string and optional help.
macro_rules! refuse {
    ($kind:ident at $place:expr, $message:literal $(; $help:literal)?) => {
        packline_codec::fault!($kind, "" $(; $help)?)
            .with_text(&format_args!("{}: {}", $place, format_args!($message)))
    };
}

mod collections;
mod columns;
mod members;
mod number;
mod parse;
mod quick;
mod records;
mod scalars;
mod time;
mod tree;
mod versioned;
mod writer;

pub use columns::{cut_rows, write_batch};
pub use scalars::parse_uuid;

use crate::plan::{Id, Kind, Record, Style};
use crate::schema::Schema;
use crate::walk::walk;
use packline_codec::{Config, ErrorKind, Result};
use parse::Parser;
use std::collections::BTreeSet;
use std::fmt;
use std::io::BufRead;
use tree::Tree;
use writer::Writer;

/// Turns JSON into payloads by a schema. It is the inverse of [`Schema::write_json`].
///
/// The input is any number of JSON values, each starting on a new line. Structs with named fields and
/// enums may also be the elements of an array. An error gives the line, the column and the path.
///
/// ```
/// use packline::schema::{JsonEncoder, Schema};
///
/// #[derive(packline::Describe)]
/// struct Item { name: String, count: u8 }
///
/// let lines = r#"{"count": 2, "name": "tea"}
/// {"name": "jam", "count": 256}"#;
/// let schema = Schema::of::<Item>();
/// let mut encoder = JsonEncoder::new(&schema, lines.as_bytes());
/// assert_eq!(encoder.encode_next()?, Some(&b"\x03tea\x02"[..]));
/// let error = encoder.encode_next().unwrap_err();
/// assert_eq!(error.to_string(), "line 2, column 26: 256 does not fit u8, in count");
/// # Ok::<(), packline::Error>(())
/// ```
pub struct JsonEncoder<'s, R> {
    input: R,
    state: State<'s>,
}

/// All that is not generic, so that it is compiled here and not in each caller.
struct State<'s> {
    schema: &'s Schema,
    config: Config,
    upgrades: bool,
    parser: Parser,
    tree: Tree,
    payload: Vec<u8>,
    skipped_upgrades: BTreeSet<Id>,
}

impl<'s, R: BufRead> JsonEncoder<'s, R> {
    /// An encoder of the values in `input`, with the default limits.
    pub fn new(schema: &'s Schema, input: R) -> Self {
        let (config, tree, payload, skipped_upgrades) = Default::default();
        let parser = Parser::new(matches!(
            schema.plan.inside_newtypes(schema.plan.root),
            Kind::Versioned(_) | Kind::Enum(_) | Kind::Record(Record { style: Style::Named, .. })
        ));
        let state =
            State { schema, config, upgrades: false, parser, tree, payload, skipped_upgrades };
        Self { input, state }
    }

    /// Sets the limits under which each payload must decode. `max_alloc` also bounds the memory for
    /// the JSON of one value.
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.state.config = config;
        self
    }

    /// Writes an older `$version` as the schema's, with the recorded default for each field that it
    /// lacks. Otherwise `$version` is kept. No `upgrade` function runs, now or when the payload is read.
    #[must_use]
    pub fn with_upgrade_with_defaults(mut self, upgrades: bool) -> Self {
        self.state.upgrades = upgrades;
        self
    }

    /// The payload of the next value, or `None` at the end of the input.
    pub fn encode_next(&mut self) -> Result<Option<&[u8]>> {
        self.state.encode_next(&mut self.input)
    }

    /// The line on which the last value started, counted from 1.
    pub fn line(&self) -> u64 {
        self.state.parser.first_line()
    }

    /// The types whose version was raised so far, unless the schema says that they have no `upgrade`.
    #[doc(hidden)]
    pub fn skipped_upgrades(&self) -> impl Iterator<Item = &str> {
        let State { schema, skipped_upgrades, .. } = &self.state;
        skipped_upgrades.iter().filter_map(|&id| schema.plan[id].name.as_deref())
    }
}

impl State<'_> {
    fn encode_next(&mut self, input: &mut dyn BufRead) -> Result<Option<&[u8]>> {
        let Self { schema: Schema { plan, .. }, config, parser, tree, payload, .. } = self;
        let Some(root) = parser.parse(input, tree, config.max_alloc())? else { return Ok(None) };
        let place = root.place();
        payload.clear();
        Writer::new(plan, config, self.upgrades, payload, &mut self.skipped_upgrades)
            .located(|writer| writer.value(plan.root, root))?;
        match walk(plan, plan.root, &mut &payload[..], config, ()) {
            Ok(_) => Ok(Some(payload)),
            Err(error) if error.kind() == ErrorKind::LimitExceeded => {
                Err(refuse!(LimitExceeded at place, "its payload would not decode: {error}"))
            }
            Err(error) => {
                Err(refuse!(Unsupported at place, "its payload would not decode: {error}"))
            }
        }
    }
}

impl Schema {
    /// Appends the batch of the `count` values in `rows`, for the command. Any release may change it.
    #[doc(hidden)]
    pub fn rows_to_batch(
        &self,
        rows: &[u8],
        count: usize,
        settings: (&Config, packline_columns::Goal),
        batch: &mut Vec<u8>,
    ) -> Result<()> {
        columns::write_batch(&self.plan, self.plan.root, rows, count, settings, batch)
    }
}

impl<R> fmt::Debug for JsonEncoder<'_, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State { schema, config, .. } = &self.state;
        let mut debug = formatter.debug_struct("JsonEncoder");
        debug.field("schema", schema).field("config", config).finish_non_exhaustive()
    }
}
