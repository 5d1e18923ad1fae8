//! Flat structs to Parquet and back, through its column writers and readers.

use crate::Result;
use parquet::basic::{Compression, Repetition, ZstdLevel};
use parquet::column::reader::{ColumnReaderImpl, get_typed_column_reader};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::reader::RowGroupReader;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::{Type, TypePtr};
use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// The values that pass through the library in one call.
const CHUNK: usize = 1024;

type Stored<C> = <<C as Cell>::Parquet as DataType>::T;

/// The type of a field.
pub trait Cell: Sized {
    type Parquet: DataType;
    const REPETITION: Repetition = Repetition::REQUIRED;

    /// The values of those that have one.
    fn store<'a>(cells: impl Iterator<Item = &'a Self> + Clone) -> Vec<Stored<Self>>
    where
        Self: 'a;
    fn load(value: Option<&Stored<Self>>) -> Self;

    fn is_present(&self) -> bool {
        true
    }
}

macro_rules! numbers {
    ($($type:ty: $parquet:ty, $store:expr, $load:expr;)*) => {$(
        impl Cell for $type {
            type Parquet = $parquet;

            fn store<'a>(cells: impl Iterator<Item = &'a Self>) -> Vec<Stored<Self>> {
                cells.copied().map($store).collect()
            }

            fn load(value: Option<&Stored<Self>>) -> Self {
                $load(*value.expect("the column has no nulls"))
            }
        }
    )*};
}

numbers! {
    i64: Int64Type, |it| it, |it| it;
    f64: DoubleType, |it| it, |it| it;
    SystemTime: Int64Type,
        |it| it.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_millis() as i64,
        |it| SystemTime::UNIX_EPOCH + Duration::from_millis(it as u64);
}

impl Cell for String {
    type Parquet = ByteArrayType;

    /// Slices of one buffer, to spare an allocation for each string.
    fn store<'a>(cells: impl Iterator<Item = &'a Self> + Clone) -> Vec<ByteArray> {
        let all = String::from_iter(cells.clone().map(String::as_str));
        let (all, mut start) = (ByteArray::from(all.into_bytes()), 0);
        let slice = |text: &String| {
            start += text.len();
            all.slice(start - text.len(), text.len())
        };
        cells.map(slice).collect()
    }

    fn load(value: Option<&ByteArray>) -> Self {
        value.expect("the column has no nulls").as_utf8().unwrap().into()
    }
}

impl<C: Cell + 'static> Cell for Option<C> {
    type Parquet = C::Parquet;
    const REPETITION: Repetition = Repetition::OPTIONAL;

    fn store<'a>(cells: impl Iterator<Item = &'a Self> + Clone) -> Vec<Stored<C>> {
        C::store(cells.flatten())
    }

    fn load(value: Option<&Stored<C>>) -> Self {
        value.map(|_| C::load(value))
    }

    fn is_present(&self) -> bool {
        self.is_some()
    }
}

pub fn field<C: Cell>(name: &str) -> Result<TypePtr> {
    let builder = Type::primitive_type_builder(name, C::Parquet::get_physical_type());
    Ok(builder.with_repetition(C::REPETITION).build()?.into())
}

/// Makes a file of one row group, with zstd at level 3 and no statistics, and syncs it.
pub fn write_file(
    path: &Path,
    fields: Vec<TypePtr>,
    fill: impl FnOnce(&mut SerializedRowGroupWriter<'_, File>) -> Result,
) -> Result {
    let schema = Type::group_type_builder("row").with_fields(fields).build()?;
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(3)?))
        .set_statistics_enabled(EnabledStatistics::None);
    let mut file =
        SerializedFileWriter::new(File::create(path)?, schema.into(), properties.build().into())?;
    let mut group = file.next_row_group()?;
    fill(&mut group)?;
    group.close()?;
    Ok(file.into_inner()?.sync_data()?)
}

pub fn write_column<R, C: Cell>(
    group: &mut SerializedRowGroupWriter<'_, File>,
    rows: &[R],
    cell: impl Fn(&R) -> &C + Copy,
) -> Result {
    let mut column = group.next_column()?.ok_or("the schema has too few columns")?;
    for chunk in rows.chunks(CHUNK) {
        let levels = (C::REPETITION == Repetition::OPTIONAL)
            .then(|| Vec::from_iter(chunk.iter().map(|row| i16::from(cell(row).is_present()))));
        column.typed::<C::Parquet>().write_batch(
            &C::store(chunk.iter().map(cell)),
            levels.as_deref(),
            None,
        )?;
    }
    Ok(column.close()?)
}

/// A column's reader, and what it read last.
pub struct Column<C: Cell> {
    reader: ColumnReaderImpl<C::Parquet>,
    values: Vec<Stored<C>>,
    /// They are empty for a column that is required.
    levels: Vec<i16>,
    taken: usize,
}

impl<C: Cell> Column<C> {
    pub fn open(group: &dyn RowGroupReader, index: usize) -> Result<Self> {
        let reader = get_typed_column_reader(group.get_column_reader(index)?);
        Ok(Self { reader, values: Vec::new(), levels: Vec::new(), taken: 0 })
    }

    /// Gives how many rows it read.
    pub fn read(&mut self) -> Result<usize> {
        self.values.clear();
        self.levels.clear();
        self.taken = 0;
        Ok(self.reader.read_records(CHUNK, Some(&mut self.levels), None, &mut self.values)?.0)
    }

    /// The cell of the next row, which has this index among those that were read.
    pub fn take(&mut self, index: usize) -> C {
        let is_present = C::REPETITION == Repetition::REQUIRED || self.levels[index] == 1;
        self.taken += usize::from(is_present);
        C::load(is_present.then(|| &self.values[self.taken - 1]))
    }
}
