//! `packline info`.

use super::loss::Loss;
use super::newest::newest;
use super::open::Log;
use crate::args::Info;
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::several::report_each;
use packline::logfile::__backend::{Block, Entry, FieldSize};
use packline::schema::Schema;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub fn run(info: &Info, output: &mut Output) -> Result<Status, Failure> {
    if info.files.len() > 1 && info.print_schema.is_some() {
        return Err(Failure::trouble("--print-schema takes one log".into()));
    }
    report_each(&info.files, output, |file, output| report(file, info, output))
}

fn report(file: &Path, info: &Info, output: &mut Output) -> Result<Status, Failure> {
    let mut log = Log::open(file, &info.limits.config())?;
    let schemas = log.schemas()?;
    if let Some(number) = &info.print_schema {
        let numbered = || schemas.get(number.parse::<usize>().ok()?.checked_sub(1)?);
        let Some(schema) = (if number == "newest" { newest(&schemas) } else { numbered() }) else {
            let count = schemas.len();
            let message =
                format!("{}: no schema {number}; it has {count}, counted from 1", log.name);
            return Err(Failure::trouble(message));
        };
        return output.conclude(&schema.to_json(), Status::Fine);
    }

    log.show_progress();
    let (mut totals, mut status) = (Totals::default(), Status::Fine);
    schemas.into_iter().for_each(|schema| _ = totals.index_of(Some(&schema)));
    let name = log.name.clone();
    log.all(|entry, bar| {
        let failure = match entry {
            Entry::Block(mut block) => {
                totals.add(&mut block).err().map(|it| Failure::at(&name, &it))
            }
            Entry::Gap(numbers) => {
                totals.in_gaps += numbers.end - numbers.start;
                None
            }
            Entry::Damage(damage) => {
                totals.lost.add(&damage);
                Some(Failure::bad(format!("{name}: {damage}")))
            }
        };
        status = failure.map_or(status, |failure| status.and(bar.without_bar(|| failure.report())));
        Ok(())
    })?;
    output.conclude(&totals.lines(&log).join("\n"), status)
}

#[derive(Default)]
struct Totals {
    /// The number of blocks of each layout and compression.
    blocks: BTreeMap<String, u64>,
    stored_len: u64,
    plain_len: u64,
    lost: Loss,
    in_gaps: u64,
    schemas: Vec<OfSchema>,
}

#[derive(Default)]
struct OfSchema {
    /// `None` if it is lost or cannot be read.
    schema: Option<Arc<Schema>>,
    records: u64,
    in_batches: u64,
    /// In the order of the fields.
    columns: Vec<FieldSize>,
}

impl Totals {
    fn index_of(&mut self, schema: Option<&Arc<Schema>>) -> usize {
        let found = self.schemas.iter().position(|known| known.schema.as_ref() == schema);
        found.unwrap_or_else(|| {
            self.schemas.push(OfSchema { schema: schema.cloned(), ..OfSchema::default() });
            self.schemas.len() - 1
        })
    }

    fn add(&mut self, block: &mut Block<'_>) -> packline::Result<()> {
        let layout = if block.is_batch() { "columns" } else { "rows" };
        let compression = block.compression().map_or("unknown".into(), |it| it.to_string());
        *self.blocks.entry(format!("of {layout} (compression {compression})")).or_default() += 1;
        self.stored_len += block.stored_len();
        self.plain_len = self.plain_len.saturating_add(block.plain_len());

        let (index, numbers) = (self.index_of(block.schema().ok()), block.records());
        let OfSchema { records, in_batches, columns, .. } = &mut self.schemas[index];
        *records += numbers.end - numbers.start;
        *in_batches += if block.is_batch() { numbers.end - numbers.start } else { 0 };
        for FieldSize { path, encodings, plain_len, stored_len } in block.columns()? {
            let place =
                columns.iter().position(|column| column.path == path).unwrap_or_else(|| {
                    columns.push(FieldSize { path, ..FieldSize::default() });
                    columns.len() - 1
                });
            let total = &mut columns[place];
            (total.plain_len, total.stored_len) =
                (total.plain_len + plain_len, total.stored_len + stored_len);
            for encoding in encodings {
                if !total.encodings.contains(&encoding) {
                    total.encodings.push(encoding);
                }
            }
        }
        Ok(())
    }

    fn lines(&self, log: &Log) -> Vec<String> {
        let Self { stored_len, plain_len, lost, in_gaps, .. } = self;
        let records: u64 = self.schemas.iter().map(|it| it.records).sum();
        let mut lines = vec![format!("records: {records}")];
        if *lost != Loss::default() || *in_gaps > 0 {
            let len = log.reader.len();
            lines.push(format!("numbers: 0..{len}, with {lost} and {in_gaps} in gaps"));
        }
        lines.extend(self.blocks.iter().map(|(kind, count)| format!("blocks: {count} {kind}")));
        lines.push(format!(
            "bytes: {} in the file, {stored_len} of records, {plain_len} before compression",
            log.reader.file_len()
        ));
        lines.extend(log.torn_tail().map(|tail| format!("torn: {tail}")));
        for (of_schema, number) in self.schemas.iter().zip(1..) {
            of_schema.describe(number, &mut lines);
        }
        lines
    }
}

impl OfSchema {
    fn describe(&self, number: usize, lines: &mut Vec<String>) {
        let Self { schema, records, in_batches, columns } = self;
        lines.push(match schema {
            Some(schema) => {
                format!("\nschema {number}: {records} record(s)\n{}", schema.to_json().trim_end())
            }
            None => format!("\nno readable schema: {records} record(s)"),
        });
        if *in_batches < *records {
            lines.push(format!(
                "{} record(s) are stored as rows, in no column",
                records - in_batches
            ));
        }
        if *in_batches > 0 {
            lines.push(format!(
                "columns of {in_batches} record(s), in bytes in the file and before compression:"
            ));
        }
        let total = columns.iter().map(|column| column.stored_len).sum::<u64>().max(1) as f64;
        let width =
            columns.iter().map(|column| column.path.chars().count()).max().unwrap_or(0).min(60);
        for FieldSize { path, encodings, plain_len, stored_len } in columns {
            let (share, encodings) = (100.0 * *stored_len as f64 / total, encodings.join(", "));
            lines.push(format!(
                "{stored_len:>12} {share:>5.1}% {plain_len:>12}  {path:<width$}  {encodings}"
            ));
        }
    }
}
