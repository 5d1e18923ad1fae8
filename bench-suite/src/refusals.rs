//! What it costs to refuse a value or an input that is just past a default limit.

use std::error::Error;
use std::io::{self, BufReader, Write};
use std::time::{Duration, Instant};

use packline::frame::{FrameReader, FrameWriter};
use packline::{Config, Deserialize, ErrorKind, Serialize, decode, decode_from, encode};

use crate::memory;

const MOST_TIME: Duration = Duration::from_millis(100);
const MOST_HEAP: usize = 64 << 20;
const DEFAULTS: Config = Config::new();

#[derive(Serialize, Deserialize)]
struct Link<const N: usize>([u8; N], Option<Box<Link<N>>>);

struct Report<'a> {
    out: &'a mut dyn Write,
    misses: usize,
}

impl Report<'_> {
    /// Runs `work` once, which `setting` must refuse.
    fn case<T>(
        &mut self,
        setting: &str,
        what: &str,
        work: impl FnOnce() -> packline::Result<T>,
    ) -> Result<(), Box<dyn Error>> {
        let (mut error, start) = (None, Instant::now());
        let heap = memory::usage(|| error = work().err()).peak;
        let time = start.elapsed();
        let error = error.ok_or(format!("{what} was not refused"))?;
        if error.kind() != ErrorKind::LimitExceeded || !error.to_string().contains(setting) {
            return Err(format!("{what} was refused, but not by {setting}: {error}").into());
        }
        let is_miss = time >= MOST_TIME || heap >= MOST_HEAP;
        self.misses += usize::from(is_miss);
        let (millis, kibibytes) = (time.as_secs_f64() * 1e3, heap as f64 / 1024.0);
        let mark = if is_miss { "  MISS" } else { "" };
        Ok(writeln!(self.out, "{setting:<20}{what:<44}{millis:>10.3}{kibibytes:>12.1}{mark}")?)
    }
}

/// Prints each refusal's time and peak heap beyond its input, and fails if one takes too much.
pub fn run(out: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    writeln!(out, "{:<20}{:<44}{:>10}{:>12}", "limit", "refusal", "ms", "heap KiB")?;
    let mut report = Report { out, misses: 0 };
    max_alloc(&mut report)?;
    max_depth(&mut report)?;
    max_empty_elements(&mut report)?;
    max_frame_len(&mut report)?;
    match report.misses {
        0 => Ok(()),
        misses => Err(format!("{misses} took {MOST_TIME:?} or {} MiB", MOST_HEAP >> 20).into()),
    }
}

/// `count` and then `len` zeros, which take no memory until they are read.
fn counted_zeros(count: usize, len: usize) -> packline::Result<Vec<u8>> {
    let header = encode(&count)?;
    let mut bytes = vec![0; header.len() + len];
    bytes[..header.len()].copy_from_slice(&header);
    Ok(bytes)
}

fn max_alloc(report: &mut Report<'_>) -> Result<(), Box<dyn Error>> {
    let (name, len) = ("max_alloc", DEFAULTS.max_alloc() + 1);
    let bytes = counted_zeros(len, len)?;
    report.case(name, "decode String", || decode::<String>(&bytes))?;
    report
        .case(name, "decode_from Vec<u8>", || decode_from::<Vec<u8>>(BufReader::new(&bytes[..])))?;
    let count = DEFAULTS.max_alloc() / size_of::<u64>() + 1;
    let bytes = counted_zeros(count, count)?;
    report.case(name, "decode Vec<u64>", || decode::<Vec<u64>>(&bytes))?;
    let count = DEFAULTS.max_alloc() / size_of::<String>() + 1;
    let bytes = counted_zeros(count, count)?;
    report.case(name, "decode Vec<String>", || decode::<Vec<String>>(&bytes))
}

fn max_depth(report: &mut Report<'_>) -> Result<(), Box<dyn Error>> {
    let (name, boxes) = ("max_depth", DEFAULTS.max_depth() + 1);
    let list = (0..boxes).fold(Link([], None), |rest, _| Link([], Some(Box::new(rest))));
    report.case(name, "encode a list", || encode(&list))?;
    let bytes = DEFAULTS.with_max_depth(boxes).encode(&list)?;
    report.case(name, "decode a list", || decode::<Link<0>>(&bytes))?;
    let bytes = [vec![1; 4097 * boxes], vec![0; 4097]].concat();
    report.case(name, "decode a list of 4 KiB nodes", || decode::<Link<4096>>(&bytes))
}

fn max_empty_elements(report: &mut Report<'_>) -> Result<(), Box<dyn Error>> {
    let (name, most) = ("max_empty_elements", DEFAULTS.max_empty_elements());
    report.case(name, "encode Vec<()>", || encode(&vec![(); most + 1]))?;
    let bytes = encode(&(most + 1))?;
    report.case(name, "decode Vec<()>", || decode::<Vec<()>>(&bytes))?;
    // Here the limit is met only after all the work that it allows.
    let bytes = encode(&[most, 1][..])?;
    report.case(name, "decode Vec<Vec<Box<()>>>, at the last one", || {
        decode::<Vec<Vec<Box<()>>>>(&bytes)
    })
}

fn max_frame_len(report: &mut Report<'_>) -> Result<(), Box<dyn Error>> {
    let (name, len) = ("max_frame_len", DEFAULTS.max_frame_len() + 1);
    let payload = vec![0u8; len];
    report.case(name, "write Vec<u8>", || FrameWriter::new(io::sink()).write(&payload))?;
    let numbers = vec![u64::MAX; len / 10 + 1];
    report.case(name, "write Vec<u64>", || FrameWriter::checked(io::sink()).write(&numbers))?;
    let bytes = counted_zeros(len, len)?;
    report.case(name, "read a plain frame", || FrameReader::new(&bytes[..]).read::<Vec<u8>>())?;
    let mut bytes = Vec::new();
    let larger = DEFAULTS.with_max_frame_len(len);
    FrameWriter::checked(&mut bytes).with_config(larger).write_payload(&payload)?;
    report.case(name, "read a checked frame", || FrameReader::checked(&bytes[..]).read::<Vec<u8>>())
}
