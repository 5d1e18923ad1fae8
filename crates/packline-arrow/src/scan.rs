//! Planning a scan, and dividing it.

use crate::error::{at, require_little_endian, unsupported};
use crate::files::expand_directories;
use crate::options::{Condition, ScanOptions, UNITS};
use crate::range::Range;
use crate::read::{Reader, Stop};
use crate::resolve::highest;
use crate::select::{Path, pick};
use crate::types::Model;
use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{ArrowError, SchemaRef};
use packline_codec::{Config, Result, fault};
use packline_logfile::BlockReader;
use packline_reflect::Schema;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, ops};

/// The records of some logs, as Arrow record batches. It needs no Rust type.
///
/// It has the records that the files had when it was opened, however often it is read. All are read as
/// the highest version that any file has.
///
/// ```
/// use packline::arrow::{Scan, ScanOptions};
///
/// #[derive(packline::Serialize, packline::Describe)]
/// struct Reading { sensor: String, value: f64 }
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("readings.plog");
/// let mut log = packline::logfile::Writer::open(&path)?;
/// for value in [0.5, 1.5, 2.5] {
///     log.append(&Reading { sensor: "roof".into(), value })?;
/// }
/// log.sync()?;
///
/// let options = ScanOptions::new().with_columns(["sensor"]).with_range("value", Some("1"), None);
/// let batch = Scan::open([&path], &options)?.batches().next().unwrap()?;
/// assert_eq!((batch.num_columns(), batch.num_rows()), (1, 2));
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone)]
pub struct Scan {
    pub(crate) query: Arc<Query>,
    pub(crate) parts: Arc<[Part]>,
}

/// What all splits of a scan share.
pub(crate) struct Query {
    pub model: Model,
    pub options: ScanOptions,
    /// Those that are given out.
    pub columns: Vec<Path>,
    pub ranges: Vec<Range>,
    pub schema: SchemaRef,
}

/// Some records of one file.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub path: PathBuf,
    pub marker: Vec<u8>,
    pub records: ops::Range<u64>,
    /// About where they lie.
    pub bytes: ops::Range<u64>,
    /// Whether they are the file's last, so that damage at its end is theirs.
    pub is_last: bool,
}

/// A scan as it is sent to another process.
type Sent = (
    (String, Vec<(PathBuf, Vec<u8>, [u64; 4], bool)>),
    (Option<Vec<String>>, Vec<Condition>),
    ([u8; 2], [bool; 4], [usize; 4]),
);

impl Scan {
    /// Finds the logs' schemas and lengths, and reads no record. A directory stands for its `*.plog`.
    pub fn open(
        paths: impl IntoIterator<Item: AsRef<std::path::Path>>,
        options: &ScanOptions,
    ) -> Result<Self> {
        let (mut parts, mut schemas) = (Vec::new(), Vec::new());
        let paths = Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned()));
        for path in expand_directories(&paths)? {
            let mut add = |path: &std::path::Path| {
                let mut log = BlockReader::open_with(path, &options.config)?;
                for schema in log.schemas()? {
                    if !schemas.contains(&schema) {
                        schemas.push(schema);
                    }
                }
                // A worker may have another working directory.
                let (path, marker) = (std::path::absolute(path)?, log.marker().to_vec());
                parts.push(Part {
                    path,
                    marker,
                    records: 0..log.len(),
                    bytes: 0..log.file_len(),
                    is_last: true,
                });
                Ok(())
            };
            add(&path).map_err(|error| at(path.display(), &error))?;
        }
        let query = Query::new(highest(schemas, options.accepts_rename)?, options.clone())?;
        Ok(Self { query: query.into(), parts: parts.into() })
    }

    /// That of each batch.
    pub fn schema(&self) -> SchemaRef {
        self.query.schema.clone()
    }

    /// The same records with other columns, as in [`ScanOptions::with_columns`].
    pub fn select(&self, columns: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        let options = self.query.options.clone().with_columns(columns);
        let query = Query::new(self.query.model.schema.clone(), options)?;
        Ok(Self { query: query.into(), parts: self.parts.clone() })
    }

    /// Divides it into scans of about `len` bytes of one file each, in order. Each record is in exactly one.
    pub fn splits(&self, len: u64) -> Result<Vec<Self>> {
        let mut splits = Vec::new();
        for part in self.parts.iter() {
            let pieces = part.cut(len.max(1), &self.query.options.config);
            let pieces = pieces.map_err(|error| at(part.path.display(), &error))?;
            splits.extend(
                pieces
                    .into_iter()
                    .map(|part| Self { query: self.query.clone(), parts: [part].into() }),
            );
        }
        Ok(splits)
    }

    /// The bytes that its records take in their files.
    pub fn stored_len(&self) -> u64 {
        self.parts.iter().map(|part| part.bytes.end - part.bytes.start).sum()
    }

    /// What [`from_bytes`](Self::from_bytes) of the same release takes, in a process that sees the same files.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Query { model, options: it, .. } = &*self.query;
        let part = |Part { path, marker, records, bytes, is_last }: &Part| {
            (
                path.clone(),
                marker.clone(),
                [records.start, records.end, bytes.start, bytes.end],
                *is_last,
            )
        };
        let unit = UNITS.iter().position(|&unit| unit == it.time_unit).unwrap_or_default() as u8;
        let config = it.config;
        let sent: Sent = (
            (model.schema.to_json(), self.parts.iter().map(part).collect()),
            (it.columns.clone(), it.conditions.clone()),
            (
                [unit, it.decimal_scale],
                [it.truncates_times, it.is_as_stored, it.skips_damage, it.accepts_rename],
                [
                    config.max_alloc(),
                    config.max_depth(),
                    config.max_empty_elements(),
                    config.max_frame_len(),
                ],
            ),
        );
        Config::new().encode(&sent)
    }

    /// The scan that gave these bytes. It opens no file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let ((schema, parts), (columns, conditions), ([unit, decimal_scale], flags, limits)): Sent =
            Config::new().decode(bytes)?;
        let [truncates_times, is_as_stored, skips_damage, accepts_rename] = flags;
        let options = ScanOptions {
            columns,
            conditions,
            time_unit: *UNITS
                .get(usize::from(unit))
                .ok_or_else(|| fault!(Invalid, "an unknown unit of time"))?,
            truncates_times,
            decimal_scale,
            is_as_stored,
            skips_damage,
            accepts_rename,
            config: (Config::new().with_max_alloc(limits[0]).with_max_depth(limits[1]))
                .with_max_empty_elements(limits[2])
                .with_max_frame_len(limits[3]),
        };
        let part = |(path, marker, [first, end, from, to], is_last): (_, _, [u64; 4], _)| Part {
            path,
            marker,
            records: first..end.max(first),
            bytes: from..to.max(from),
            is_last,
        };
        let query = Query::new(Schema::from_json(schema).map_err(unsupported)?.into(), options)?;
        Ok(Self { query: query.into(), parts: parts.into_iter().map(part).collect() })
    }
}

impl fmt::Debug for Scan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("Scan");
        debug
            .field("parts", &self.parts)
            .field("options", &self.query.options)
            .finish_non_exhaustive()
    }
}

impl Query {
    fn new(schema: Arc<Schema>, options: ScanOptions) -> Result<Self> {
        require_little_endian()?;
        if options.decimal_scale > 38 {
            return Err(unsupported("`decimal_scale` is at most 38"));
        }
        let mut model = Model::new(schema, &options.config)?;
        let row = &mut model.table.row;
        let columns: Vec<Path> = match &options.columns {
            Some(names) => names.iter().map(|name| Ok(row.find(name)?.0)).collect::<Result<_>>()?,
            None => row.members().into_iter().flatten().map(|it| vec![it.name.clone()]).collect(),
        };
        if let Some((_, twice)) = options
            .columns
            .iter()
            .flatten()
            .enumerate()
            .find(|&(at, _)| columns[..at].contains(&columns[at]))
        {
            return Err(unsupported(format_args!("the column {twice:?} is asked for twice")));
        }
        let ranges =
            options.conditions.iter().map(|condition| Range::new(row, condition, &options));
        let ranges: Vec<Range> = ranges.collect::<Result<_>>()?;
        row.keep_only(&Vec::from_iter(
            columns.iter().chain(ranges.iter().map(|it| &it.path)).map(|it| &it[..]),
        ));

        // The types are those of the arrays for no records.
        let none =
            Reader::new(&model, &options).none(&model.table.row).map_err(Stop::into_error)?;
        let fields = columns.iter().map(|path| pick(&none, path).map(|it| it.0));
        let schema =
            arrow_schema::Schema::new(fields.collect::<Result<Vec<_>, _>>().map_err(unsupported)?);
        Ok(Self { model, options, columns, ranges, schema: schema.into() })
    }

    /// The columns that are given out, of an array of `records`.
    pub fn batch(&self, records: &ArrayRef) -> Result<RecordBatch, ArrowError> {
        let columns = self.columns.iter().map(|path| pick(records, path).map(|it| it.1));
        let options = RecordBatchOptions::new().with_row_count(Some(records.len()));
        RecordBatch::try_new_with_options(
            self.schema.clone(),
            columns.collect::<Result<_, _>>()?,
            &options,
        )
    }
}

impl Part {
    /// Opens the file, which must still be the log that was planned.
    pub fn open(&self, config: &Config) -> Result<BlockReader> {
        let log = BlockReader::open_with(&self.path, config)?;
        if !self.records.is_empty()
            && (log.marker()[..] != self.marker || log.len() < self.records.end)
        {
            return Err(fault!(
                Invalid,
                "the log was replaced or cut short after the scan was opened"
            ));
        }
        Ok(log)
    }

    fn cut(&self, len: u64, config: &Config) -> Result<Vec<Self>> {
        let (mut pieces, mut rest) = (Vec::new(), self.clone());
        let mut offset = self.bytes.start.saturating_add(len);
        if offset < self.bytes.end {
            let mut log = self.open(config)?;
            while let Some((start, number)) = log.first_block_in(offset..self.bytes.end)? {
                offset = start + 1;
                if rest.records.start < number && number < rest.records.end {
                    let (records, bytes) = (rest.records.start..number, rest.bytes.start..start);
                    pieces.push(Self { records, bytes, is_last: false, ..rest.clone() });
                    (rest.records.start, rest.bytes.start, offset) =
                        (number, start, start.saturating_add(len));
                }
            }
        }
        pieces.push(rest);
        Ok(pieces)
    }
}
