//! The kinds of frame that a group of vectors can name.

use packline::frame::{Frame, FrameReader, FrameWriter};
use packline::{Config, Result, Serialize, serial};

pub const KINDS: [&str; 4] = ["plain", "checked", "serial", "serial-without-crc"];

pub fn write<T: Serialize>(kind: &str, values: Vec<T>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for value in &values {
        match kind {
            "plain" => FrameWriter::new(&mut bytes).write(value),
            "checked" => FrameWriter::checked(&mut bytes).write(value),
            "serial" => serial::Writer::new(&mut bytes).write(value),
            _ => serial::Writer::without_crc(&mut bytes).write(value),
        }?;
    }
    Ok(bytes)
}

/// What `read` makes of each frame, up to the first error.
pub fn read<T>(
    kind: &str,
    config: &Config,
    bytes: &[u8],
    read: impl Fn(Frame<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    let value = |frame: Result<Option<Frame<'_>>>| frame.transpose().map(|frame| read(frame?));
    if kind.starts_with("serial") {
        let open = if kind == "serial" { serial::Reader::new } else { serial::Reader::without_crc };
        let mut reader = open(bytes).with_config(*config);
        std::iter::from_fn(|| value(reader.read_frame())).collect()
    } else {
        let open = if kind == "checked" { FrameReader::checked } else { FrameReader::new };
        let mut reader = open(bytes).with_config(*config);
        std::iter::from_fn(|| value(reader.read_frame())).collect()
    }
}
