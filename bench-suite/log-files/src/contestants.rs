//! Each format's way to write lines to a file, and to read them back as owned values.

use crate::log::Line;
use crate::{Result, parquet};
use apache_avro::{Codec, Schema, ZstandardSettings};
use packline::logfile::{Compression, Options, Reader, Writer};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

pub const ZSTD_LEVEL: u8 = 3;
pub const ZSTD: Options =
    Options::new().with_compression(Compression::Zstd).with_zstd_level(ZSTD_LEVEL as i32);
const LZ4: Options = Options::new().with_compression(Compression::Lz4);
const BUFFER_LEN: usize = 128 << 10;

pub type Visit<'a> = &'a mut dyn FnMut(Line);

pub struct Contestant {
    pub name: &'static str,
    /// Ends with a sync.
    pub write: fn(&Path, &[Line]) -> Result,
    pub read: fn(&Path, Visit) -> Result,
}

/// The first is what the others are compared with.
pub const ALL: [Contestant; 10] = [
    Contestant {
        name: "packline, columns, zstd",
        write: |path, lines| write_log(Writer::open_columns_with(path, &ZSTD)?, lines),
        read: read_log,
    },
    Contestant {
        name: "Avro, zstd",
        write: |path, lines| write_avro(path, lines, 16_000),
        read: read_avro,
    },
    Contestant {
        name: "Avro, zstd, blocks of 256 KiB",
        write: |path, lines| write_avro(path, lines, 256 << 10),
        read: read_avro,
    },
    Contestant {
        name: "Parquet, zstd",
        write: |path, lines| parquet::write(path, lines, parquet::defaults()?),
        read: parquet::read,
    },
    Contestant {
        name: "Parquet, zstd, encodings chosen for this data",
        write: |path, lines| parquet::write(path, lines, parquet::tuned()?),
        read: parquet::read,
    },
    Contestant { name: "bincode 2, one zstd stream", write: write_bincode, read: read_bincode },
    Contestant {
        name: "packline, rows, zstd",
        write: |path, lines| write_log(Writer::open_with(path, &ZSTD)?, lines),
        read: read_log,
    },
    Contestant {
        name: "packline, columns, LZ4",
        write: |path, lines| write_log(Writer::open_columns_with(path, &LZ4)?, lines),
        read: read_log,
    },
    Contestant {
        name: "packline, columns",
        write: |path, lines| write_log(Writer::open_columns(path)?, lines),
        read: read_log,
    },
    Contestant {
        name: "packline, rows",
        write: |path, lines| write_log(Writer::open(path)?, lines),
        read: read_log,
    },
];

pub fn write_log<'a>(mut log: Writer<Line>, lines: impl IntoIterator<Item = &'a Line>) -> Result {
    lines.into_iter().try_for_each(|line| log.append(line).map(drop))?;
    Ok(log.sync()?)
}

pub fn read_log(path: &Path, visit: Visit) -> Result {
    Ok(Reader::open_columns(path)?.try_for_each(|line| line.map(&mut *visit))?)
}

const AVRO_SCHEMA: &str = r#"{"type": "record", "name": "Line", "fields": [
    {"name": "address", "type": {"type": "record", "name": "Address", "fields": [
        {"name": "a", "type": "int"}, {"name": "b", "type": "int"},
        {"name": "c", "type": "int"}, {"name": "d", "type": "int"}]}},
    {"name": "identity", "type": "string"}, {"name": "user", "type": "string"},
    {"name": "date", "type": "string"}, {"name": "request", "type": "string"},
    {"name": "code", "type": "int"}, {"name": "size", "type": "long"}]}"#;

/// A line with the signed size that Avro stores as a varint.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Line")]
struct AvroLine<S> {
    address: crate::log::Address,
    identity: S,
    user: S,
    date: S,
    request: S,
    code: u16,
    size: i64,
}

fn write_avro(path: &Path, lines: &[Line], block_size: usize) -> Result {
    let (schema, file) = (Schema::parse_str(AVRO_SCHEMA)?, File::create(path)?);
    let mut writer = apache_avro::Writer::builder()
        .schema(&schema)
        .writer(BufWriter::with_capacity(BUFFER_LEN, &file))
        .codec(Codec::Zstandard(ZstandardSettings::new(ZSTD_LEVEL)))
        .block_size(block_size)
        .build()?;
    for line in lines {
        let Line { address, ref identity, ref user, ref date, ref request, code, size } = *line;
        let size = size as i64;
        writer.append_ser(AvroLine { address, identity, user, date, request, code, size })?;
    }
    writer.into_inner()?.flush()?;
    Ok(file.sync_data()?)
}

fn read_avro(path: &Path, visit: Visit) -> Result {
    let input = BufReader::with_capacity(BUFFER_LEN, File::open(path)?);
    for line in apache_avro::Reader::new(input)?.into_deser_iter() {
        let AvroLine { address, identity, user, date, request, code, size } = line?;
        visit(Line { address, identity, user, date, request, code, size: size as u64 });
    }
    Ok(())
}

fn write_bincode(path: &Path, lines: &[Line]) -> Result {
    let zstd = zstd::Encoder::new(File::create(path)?, ZSTD_LEVEL.into())?;
    let mut output = BufWriter::with_capacity(BUFFER_LEN, zstd);
    for line in lines {
        bincode::encode_into_std_write(line, &mut output, bincode::config::standard())?;
    }
    Ok(output.into_inner().map_err(|error| error.into_error())?.finish()?.sync_data()?)
}

fn read_bincode(path: &Path, visit: Visit) -> Result {
    let mut input = BufReader::with_capacity(BUFFER_LEN, zstd::Decoder::new(File::open(path)?)?);
    while !input.fill_buf()?.is_empty() {
        visit(bincode::decode_from_reader(&mut input, bincode::config::standard())?);
    }
    Ok(())
}
