//! Parquet through its column writers and readers, which is its fastest way without Arrow.

use crate::Result;
use crate::contestants::{Visit, ZSTD_LEVEL};
use crate::log::{Address, Line};
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::reader::{ColumnReaderImpl, get_typed_column_reader};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int32Type, Int64Type};
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use std::fs::File;
use std::path::Path;

const SCHEMA: &str = "message line {
    required int32 a (UINT_8); required int32 b (UINT_8);
    required int32 c (UINT_8); required int32 d (UINT_8);
    required int32 code (UINT_16); required int64 size (UINT_64);
    required binary identity (UTF8); required binary user (UTF8);
    required binary date (UTF8); required binary request (UTF8);
}";
/// The values that pass through the library in one call.
const CHUNK: usize = 1024;

/// Without statistics, which the other formats do not compute either.
pub fn defaults() -> Result<WriterPropertiesBuilder> {
    let zstd = Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL.into())?);
    Ok(WriterProperties::builder()
        .set_compression(zstd)
        .set_statistics_enabled(EnabledStatistics::None))
}

/// Tells it which two columns do not repeat, and how to store them.
pub fn tuned() -> Result<WriterPropertiesBuilder> {
    let encodings =
        [("date", Encoding::DELTA_LENGTH_BYTE_ARRAY), ("size", Encoding::BYTE_STREAM_SPLIT)];
    Ok(encodings.into_iter().fold(defaults()?, |properties, (column, encoding)| {
        let properties = properties.set_column_dictionary_enabled(column.into(), false);
        properties.set_column_encoding(column.into(), encoding)
    }))
}

/// All lines make one row group.
pub fn write(path: &Path, lines: &[Line], properties: WriterPropertiesBuilder) -> Result {
    let (schema, properties) = (parse_message_type(SCHEMA)?.into(), properties.build().into());
    let mut file = SerializedFileWriter::new(File::create(path)?, schema, properties)?;
    let mut group = file.next_row_group()?;
    let small: [fn(&Line) -> i32; 5] = [
        |line| line.address.a.into(),
        |line| line.address.b.into(),
        |line| line.address.c.into(),
        |line| line.address.d.into(),
        |line| line.code.into(),
    ];
    for field in small {
        write_column::<Int32Type>(&mut group, lines, |chunk| chunk.iter().map(field).collect())?;
    }
    write_column::<Int64Type>(&mut group, lines, |chunk| {
        chunk.iter().map(|line| line.size as i64).collect()
    })?;
    let texts: [fn(&Line) -> &str; 4] =
        [|line| &line.identity, |line| &line.user, |line| &line.date, |line| &line.request];
    for field in texts {
        write_column::<ByteArrayType>(&mut group, lines, |chunk| strings(chunk, field))?;
    }
    group.close()?;
    Ok(file.into_inner()?.sync_data()?)
}

/// Slices of one buffer, to spare an allocation for each string.
fn strings(lines: &[Line], field: fn(&Line) -> &str) -> Vec<ByteArray> {
    let (all, mut start) =
        (ByteArray::from(lines.iter().map(field).collect::<String>().into_bytes()), 0);
    let slice = |text: &str| {
        start += text.len();
        all.slice(start - text.len(), text.len())
    };
    lines.iter().map(field).map(slice).collect()
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<'_, File>,
    lines: &[Line],
    values: impl Fn(&[Line]) -> Vec<T::T>,
) -> Result {
    let mut column = group.next_column()?.ok_or("the schema has too few columns")?;
    for chunk in lines.chunks(CHUNK) {
        column.typed::<T>().write_batch(&values(chunk), None, None)?;
    }
    Ok(column.close()?)
}

/// A column's reader, and the values that it read last.
struct Column<T: DataType>(ColumnReaderImpl<T>, Vec<T::T>);

impl<T: DataType> Column<T> {
    fn open(group: &dyn RowGroupReader, index: usize) -> Result<Self> {
        Ok(Self(get_typed_column_reader(group.get_column_reader(index)?), Vec::new()))
    }

    fn read(&mut self) -> Result<&[T::T]> {
        self.1.clear();
        self.0.read_records(CHUNK, None, None, &mut self.1)?;
        Ok(&self.1)
    }
}

pub fn read(path: &Path, visit: Visit) -> Result {
    let file = SerializedFileReader::new(File::open(path)?)?;
    let group = &*file.get_row_group(0)?;
    let small = |index| Column::<Int32Type>::open(group, index);
    let text = |index| Column::<ByteArrayType>::open(group, index);
    let [mut a, mut b, mut c, mut d, mut code] =
        [small(0)?, small(1)?, small(2)?, small(3)?, small(4)?];
    let mut size = Column::<Int64Type>::open(group, 5)?;
    let [mut identity, mut user, mut date, mut request] = [text(6)?, text(7)?, text(8)?, text(9)?];
    while let size @ [_, ..] = size.read()? {
        let (address, code) = ([a.read()?, b.read()?, c.read()?, d.read()?], code.read()?);
        let (identity, user) = (identity.read()?, user.read()?);
        let (date, request) = (date.read()?, request.read()?);
        for (index, &size) in size.iter().enumerate() {
            let [a, b, c, d] = address.map(|column| column[index] as u8);
            visit(Line {
                address: Address { a, b, c, d },
                identity: identity[index].as_utf8()?.into(),
                user: user[index].as_utf8()?.into(),
                date: date[index].as_utf8()?.into(),
                request: request[index].as_utf8()?.into(),
                code: code[index] as u16,
                size: size as u64,
            });
        }
    }
    Ok(())
}
