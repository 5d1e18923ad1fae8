//! Replays a long stream of checked frames, to show that rate and memory stay level.

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use packline::frame::{FrameReader, FrameWriter};

use super::repeating::Repeating;
use crate::memory;
use crate::scale::Scale;
use crate::workloads::log::{self, Line};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Decodes `gigabytes` of frames, each a line of `log` read in place, and prints each tenth as it ends.
/// The allocator is watched throughout, which the rates include.
pub fn run(gigabytes: &str, out: &mut impl Write) -> Result {
    let size = gigabytes.parse::<f64>().ok().filter(|size| (0.001..=1e6).contains(size));
    let size = size.ok_or_else(|| format!("`{gigabytes}` is not a number of GB, from 0.001"))?;
    let lines = log::generate(Scale::STANDARD).lines;
    let mut writer = FrameWriter::checked(Vec::new());
    lines.iter().try_for_each(|line| writer.write(line))?;
    let input = Repeating::new(&writer.into_inner());

    writeln!(out, "{:<8}{:>12}{:>12}{:>14}", "tenth", "GB so far", "MB/s", "frames/s")?;
    let mut outcome = Ok(());
    let usage = memory::usage(|| outcome = replay(input, &lines, (size * 1e9) as u64, out));
    outcome?;
    Ok(writeln!(out, "peak heap: {} bytes, in {} allocations", usage.peak, usage.allocations)?)
}

fn replay(input: Repeating, lines: &[Line], len: u64, out: &mut impl Write) -> Result {
    let (mut reader, mut line, mut frames) = (FrameReader::checked(input), lines[0].clone(), 0u64);
    for tenth in 1..=10 {
        let (start, from, frames_before) = (Instant::now(), reader.position(), frames);
        while reader.position() < len / 10 * tenth && reader.read_in_place(black_box(&mut line))? {
            frames += 1;
        }
        let seconds = start.elapsed().as_secs_f64();
        if line != lines[((frames - 1) % lines.len() as u64) as usize] {
            return Err(format!("frame {frames} gave another line").into());
        }
        let so_far = reader.position() as f64 / 1e9;
        let rate = (reader.position() - from) as f64 / 1e6 / seconds;
        let frame_rate = (frames - frames_before) as f64 / seconds;
        writeln!(out, "{tenth:<8}{so_far:>12.3}{rate:>12.0}{frame_rate:>14.0}")?;
    }
    Ok(())
}
