//! `packline export`.

use crate::args::{Export, Unit, name_flags};
use crate::destination::{refuse_overwriting, write_to};
use crate::failure::{Failure, Status, one_line};
use crate::input::is_dash;
use crate::log::compact::least_open;
use crate::output::Output;
use crate::progress::Progress;
use arrow_ipc::writer::FileWriter;
use packline::arrow::__backend::JsonLines;
use packline::arrow::array::RecordBatch;
use packline::arrow::schema::TimeUnit;
use packline::arrow::{Scan, ScanOptions};
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::WriterProperties;
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

/// The most memory for a row group of Parquet.
const ROW_GROUP_LEN: usize = 64 << 20;

impl Export {
    fn options(&self) -> ScanOptions {
        let unit = match self.time_unit {
            Unit::Ms => TimeUnit::Millisecond,
            Unit::Us => TimeUnit::Microsecond,
            Unit::Ns => TimeUnit::Nanosecond,
        };
        let mut options =
            (ScanOptions::new().with_config(self.limits.config()).with_time_unit(unit))
                .with_truncate_times(self.truncate_times)
                .with_decimal_scale(self.decimal_scale)
                .with_as_stored(self.as_stored)
                .with_skip_damage(self.keep_going)
                .with_accept_rename(self.accept_rename);
        for [field, from, to] in &self.conditions {
            let [from, to] = [from, to].map(|end| Some(&end[..]).filter(|end| !end.is_empty()));
            options = options.with_range(field, from, to);
        }
        self.select.iter().fold(options, |options, columns| options.with_columns(columns))
    }
}

/// An error of a scan, which names its own file, with flags for its settings.
fn scan_failure(error: packline::Error) -> Failure {
    let text = name_flags(one_line(&error.to_string())).replace("`skip_damage`", "--keep-going");
    let settings = ["time_unit", "truncate_times", "decimal_scale", "as_stored"];
    let text = settings.iter().fold(text, |text, it| {
        text.replace(&format!("`{it}`"), &format!("--{}", it.replace('_', "-")))
    });
    Failure { message: Some(text), ..Failure::at("", &error) }
}

/// Parquet and Arrow go to a buffer first, since their writers take no [`Output`].
enum Table {
    Parquet(Box<ArrowWriter<Vec<u8>>>),
    Arrow(Box<FileWriter<Vec<u8>>>),
    Json(Box<JsonLines>, Vec<u8>),
}

type Cause = Box<dyn std::error::Error>;

impl Table {
    fn new(export: &Export, scan: &Scan) -> Result<Self, Cause> {
        let (schema, ending) = (scan.schema(), export.output.extension().unwrap_or_default());
        Ok(match ending.to_ascii_lowercase().to_str() {
            Some("parquet") => {
                let properties = WriterProperties::builder()
                    .set_compression(Compression::ZSTD(ZstdLevel::default()));
                Self::Parquet(
                    ArrowWriter::try_new(Vec::new(), schema, Some(properties.build()))?.into(),
                )
            }
            Some("arrow" | "feather") => {
                Self::Arrow(FileWriter::try_new(Vec::new(), &schema)?.into())
            }
            Some("jsonl" | "ndjson") => {
                Self::Json(JsonLines::new(&schema, &export.limits.config())?.into(), Vec::new())
            }
            _ => return Err("the name must end in .parquet, .arrow or .jsonl".into()),
        })
    }

    /// Adds a batch, or with `None` ends the table. Gives the bytes that are ready.
    fn write(&mut self, batch: Option<&RecordBatch>) -> Result<Vec<u8>, Cause> {
        match (&mut *self, batch) {
            (Self::Parquet(writer), Some(batch)) => {
                writer.write(batch)?;
                if writer.memory_size() >= ROW_GROUP_LEN {
                    writer.flush()?;
                }
            }
            (Self::Parquet(writer), None) => _ = writer.finish()?,
            (Self::Arrow(writer), Some(batch)) => writer.write(batch)?,
            (Self::Arrow(writer), None) => writer.finish()?,
            (Self::Json(lines, text), Some(batch)) => lines.write(batch, text)?,
            (Self::Json(..), None) => {}
        }
        Ok(std::mem::take(match self {
            Self::Parquet(writer) => writer.inner_mut(),
            Self::Arrow(writer) => writer.get_mut(),
            Self::Json(_, text) => text,
        }))
    }
}

pub fn run(export: &Export, output: &mut Output) -> Result<Status, Failure> {
    let Export { inputs, output: path, .. } = export;
    if inputs.iter().any(|input| is_dash(input)) {
        return Err(Failure::trouble("each log must be a file, not -".into()));
    }
    refuse_overwriting(path, &Vec::from_iter(inputs.iter().map(PathBuf::as_path)))?;
    let scan = Scan::open(inputs, &export.options()).map_err(|error| match error.kind() {
        // The flags ask for what the type does not have.
        packline::ErrorKind::Unsupported => {
            Failure { status: Status::Trouble, ..scan_failure(error) }
        }
        _ => scan_failure(error),
    })?;
    let failed = |cause: &dyn Display| Failure::of_file(path, cause);
    let mut table = Table::new(export, &scan).map_err(|cause| failed(&cause))?;
    let (mut records, mut status) = (0, Status::Fine);
    write_to(path, Some(least_open(inputs)), output, |file| {
        let (progress, mut batches) = (Progress::new(Some(scan.stored_len())), scan.batches());
        loop {
            let batch = batches.next();
            for damage in batches.skipped() {
                status = status.and(progress.without_bar(|| scan_failure(damage).report()));
            }
            let batch = batch.transpose().map_err(scan_failure)?;
            let bytes = table.write(batch.as_ref()).map_err(|cause| failed(&cause))?;
            file.write_all(&bytes).map_err(|error| Failure::of_output(&error))?;
            let Some(batch) = batch else { return Ok(()) };
            records += batch.num_rows();
            progress.move_to(batches.position());
        }
    })?;
    output.conclude(
        &format!("exported: {records} record(s) of {} column(s)", scan.schema().fields().len()),
        status,
    )
}
