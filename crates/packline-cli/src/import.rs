//! `packline import`.

use crate::args::{Compression, Import};
use crate::destination::NewFile;
use crate::failure::{Failure, Status};
use crate::input::read_schema;
use crate::output::Output;
use crate::progress::Progress;
use arrow_ipc::reader::{FileReader, StreamReader};
use packline::arrow::Writer;
use packline::arrow::array::RecordBatchReader;
use packline::logfile;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use std::error::Error;
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek};
use std::panic::{self, AssertUnwindSafe};

type Cause = Box<dyn Error>;

/// The batches of a table, and the number of its rows if it says that.
fn open(mut file: File) -> Result<(Box<dyn RecordBatchReader>, Option<u64>), Cause> {
    let mut start = Vec::new();
    (&file).take(4).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(match &start[..] {
        b"PAR1" => {
            let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
            let rows = builder.metadata().file_metadata().num_rows().try_into().ok();
            (Box::new(builder.with_batch_size(4096).build()?), rows)
        }
        b"ARRO" => (Box::new(FileReader::try_new_buffered(file, None)?), None),
        [0xff, 0xff, 0xff, 0xff] => (Box::new(StreamReader::try_new_buffered(file, None)?), None),
        _ => return Err("it is neither Parquet nor Arrow".into()),
    })
}

/// The readers of Parquet and Arrow panic on some damage.
fn guarded<T>(read: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    panic::set_hook(hook);
    outcome.unwrap_or_else(|_| Err("the file is damaged".into()))
}

pub fn run(import: &Import, output: &mut Output) -> Result<Status, Failure> {
    let Import { input, output: path, schema, compression, limits } = import;
    let schema = schema.as_deref().map(read_schema).transpose()?;
    let new = NewFile::unless_present(path, input)?;
    let unread = |cause: &dyn Display| Failure::bad(format!("{}: {cause}", input.display()));
    let refused = |error: packline::Error| match error.kind() {
        packline::ErrorKind::Io => Failure::at(new.name(), &error),
        _ => Failure::at(input.display(), &error),
    };
    let opened =
        File::open(input).and_then(|file| Ok((file.metadata()?.len(), file.try_clone()?, file)));
    let (len, mut cursor, file) = opened.map_err(|error| Failure::of_file(input, error))?;
    let (mut batches, rows) = guarded(|| open(file)).map_err(|cause| unread(&cause))?;

    let compression = match compression {
        Compression::None => logfile::Compression::None,
        Compression::Lz4 => logfile::Compression::Lz4,
        Compression::Zstd => logfile::Compression::Zstd,
    };
    let options = Writer::OPTIONS.with_config(limits.config()).with_compression(compression);
    let mut writer =
        Writer::in_new_log(new.log_writer(&options)?, &batches.schema(), schema, &options)
            .map_err(refused)?;
    let (progress, mut done) = (Progress::new(Some(len)), 0);
    while let Some(batch) =
        guarded(|| Ok(batches.next().transpose()?)).map_err(|cause| unread(&cause))?
    {
        writer.write(&batch).map_err(refused)?;
        done += batch.num_rows() as u128;
        progress.move_to(match rows {
            Some(rows) => (u128::from(len) * done / u128::from(rows).max(done).max(1)) as u64,
            None => cursor.stream_position().unwrap_or_default(),
        });
    }
    let records = writer.finish().map_err(refused)?;
    drop(progress);
    new.put_in_place(false)?;
    output.conclude(
        &format!("imported: {records} record(s) as columns (compression {compression})"),
        Status::Fine,
    )
}
