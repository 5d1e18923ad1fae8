use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use packline::arrow::{Scan, ScanOptions};
use packline::logfile::{Compression, Options, Writer};
use packline::schema::Schema;
use packline::{Columnar, Describe, Serialize};
use packline_logfile::BlockWriter;
use packline_reflect::JsonEncoder;
use std::cell::Cell;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub const ALL: ScanOptions = ScanOptions::new();
pub const SMALL_BLOCKS: Options = Options::new()
    .with_flush_interval(None)
    .with_block_len(16 << 10)
    .with_compression(Compression::Zstd);

pub struct Folder(pub TempDir, Cell<u32>);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap(), Cell::new(0))
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join(format!("{}.plog", self.1.replace(self.1.get() + 1)))
    }

    pub fn log<T: Describe + Serialize + Columnar>(
        &self,
        has_columns: bool,
        records: impl IntoIterator<Item = T>,
    ) -> PathBuf {
        let path = self.path();
        let writer = if has_columns {
            Writer::open_columns_with(&path, &SMALL_BLOCKS)
        } else {
            Writer::open_with(&path, &SMALL_BLOCKS)
        };
        let mut writer = writer.unwrap();
        records.into_iter().for_each(|record| _ = writer.append(&record).unwrap());
        writer.sync().unwrap();
        path
    }

    pub fn raw(
        &self,
        schema: &Schema,
        options: &Options,
        has_columns: bool,
        rows: &[Vec<u8>],
    ) -> PathBuf {
        let path = self.path();
        let mut log =
            BlockWriter::open_as(&path, options, schema).unwrap().with_columns(has_columns);
        rows.iter().for_each(|row| _ = log.append(row).unwrap());
        log.sync().unwrap();
        path
    }

    /// A log of the values in `json`, which spaces separate, of the type `root`.
    pub fn json(&self, root: &str, types: &str, json: &str) -> PathBuf {
        let schema = Schema::from_json(format!(
            r#"{{"packline_schema":2,"root":{root},"types":{{{types}}}}}"#
        ))
        .unwrap();
        let json = json.replace(' ', "\n");
        let mut encoder = JsonEncoder::new(&schema, json.as_bytes());
        let rows = Vec::from_iter(std::iter::from_fn(|| {
            encoder.encode_next().unwrap().map(<[u8]>::to_vec)
        }));
        self.raw(&schema, &SMALL_BLOCKS, true, &rows)
    }
}

pub fn collect(scan: &Scan) -> packline::Result<RecordBatch> {
    let batches: Vec<_> = scan.batches().collect::<Result<_, _>>()?;
    Ok(arrow_select::concat::concat_batches(&scan.schema(), &batches).unwrap())
}

pub fn table(path: &Path, options: &ScanOptions) -> RecordBatch {
    collect(&Scan::open([path], options).unwrap()).unwrap()
}

/// The rows as lines of JSON.
pub fn lines(paths: &[&PathBuf], options: &ScanOptions) -> Vec<String> {
    let (batch, mut text) = (collect(&Scan::open(paths, options).unwrap()).unwrap(), Vec::new());
    let lines =
        packline::arrow::__backend::JsonLines::new(&batch.schema(), &packline::Config::new());
    lines.unwrap().write(&batch, &mut text).unwrap();
    String::from_utf8(text).unwrap().lines().map(Into::into).collect()
}

#[track_caller]
pub fn assert_refused(paths: &[&PathBuf], options: &ScanOptions, part: &str) {
    let error = Scan::open(paths, options).and_then(|scan| collect(&scan)).unwrap_err().to_string();
    assert!(error.contains(part), "{error}");
}

pub fn ids(batch: &RecordBatch) -> Vec<u64> {
    batch["id"].as_primitive::<UInt64Type>().values().to_vec()
}

#[derive(Serialize, Describe, Columnar)]
#[packline(version = 1)]
pub struct Event {
    pub id: u64,
    pub at: std::time::SystemTime,
    pub delta: i16,
    pub price: f64,
    pub ctx: Option<Context>,
    pub note: String,
}

#[derive(Serialize, Describe, Columnar)]
pub struct Context {
    pub country: String,
    pub level: u8,
}

pub fn event(id: u64) -> Event {
    let country = ["de", "fr", "jp"][id as usize % 3].into();
    Event {
        id,
        at: std::time::UNIX_EPOCH + std::time::Duration::from_millis(1500 * id),
        delta: (id as i16 - 2500) / 4,
        price: if id.is_multiple_of(11) { f64::NAN } else { id as f64 / 4.0 - 300.0 },
        ctx: (!id.is_multiple_of(5) && id > 900)
            .then_some(Context { country, level: (id / 100) as u8 }),
        note: format!("{:x}", id.wrapping_mul(0x9e37_79b9_7f4a_7c15)),
    }
}
