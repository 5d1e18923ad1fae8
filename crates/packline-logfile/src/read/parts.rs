//! Finding the logs in a file whose blocks are not where they were written.
//!
//! Each block says where its log would start: at its *origin*. A log that a record holds has a later
//! origin than the log around it, and that log goes on after it.

use super::window::{Input, Window};
use crate::format::{
    HEADER_LEN, Head, Header, LONGEST_HEAD, Marker, TAIL_LEN, for_schemas, longest_body,
    parse_trailer,
};
use memchr::memmem;
use packline_codec::{Config, Result};
use packline_frame::{Frame, Scanned, Scanner};
use packline_wire::frame::CRC_LEN;
use std::collections::HashMap;
use std::ops::Range;

/// One of the logs that follow each other in a file.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its bytes, with any damage up to the next log.
    pub range: Range<u64>,
    /// How many records of other logs lie in its damaged blocks, as if its own records held them.
    pub held: u64,
    pub(crate) marker: Marker,
}

/// The logs in `input`, of which `cat` makes several. It reads all of a file that has any. A file of
/// checked frames has none, whatever they hold.
pub fn logs_in(input: impl Input + 'static, config: &Config) -> Result<Vec<Part>> {
    find_logs(&mut Window::new(Box::new(input))?, 0, config)
}

/// The logs from `start` on. Blocks over the limits are not looked at.
pub(crate) fn find_logs(window: &mut Window, start: u64, config: &Config) -> Result<Vec<Part>> {
    let mut logs = Logs { start, ..Logs::default() };
    if let Some(marker) = header_at(window, start)? {
        logs.add(Run::new(marker, start..start + HEADER_LEN as u64, 0));
    }
    runs(window, start, config)?.into_iter().for_each(|run| logs.add(run));
    logs.finish(window)
}

fn header_at(window: &mut Window, offset: u64) -> Result<Option<Marker>> {
    Ok(match Header::parse(window.bytes(offset, HEADER_LEN)?) {
        Header::Intact { marker, .. } => Some(marker),
        _ => None,
    })
}

/// Intact blocks of one log, from the first to the last.
struct Run {
    marker: Marker,
    range: Range<u64>,
    /// Where the first and the last were written.
    first_offset: u64,
    last_offset: u64,
    records: u64,
    held: u64,
    /// Whether all lie within the length that an unfinished block claims.
    may_be_embedded: bool,
}

impl Run {
    fn new(marker: Marker, range: Range<u64>, offset: u64) -> Self {
        let (first_offset, last_offset) = (offset, offset);
        Self {
            marker,
            range,
            first_offset,
            last_offset,
            records: 0,
            held: 0,
            may_be_embedded: false,
        }
    }

    fn origin(&self) -> i128 {
        i128::from(self.range.start) - i128::from(self.first_offset)
    }

    fn extend(&mut self, later: &Self) {
        (self.range.end, self.last_offset) = (later.range.end, later.last_offset);
        self.records = self.records.saturating_add(later.records);
        self.may_be_embedded &= later.may_be_embedded;
    }

    fn hold(&mut self, inner: &Self) {
        self.held = self.held.saturating_add(inner.records).saturating_add(inner.held);
    }
}

/// A new run starts at each change of the marker, and where the offsets go back.
fn runs(window: &mut Window, start: u64, config: &Config) -> Result<Vec<Run>> {
    let longest = longest_body(&for_schemas(config)).saturating_add(LONGEST_HEAD + TAIL_LEN);
    let config = Config::new().with_max_frame_len(longest);
    let mut scanner = Scanner::new(window.read_from(start)?).with_config(config);
    let (mut runs, mut ends_in_block) = (Vec::<Run>::new(), false);
    while let Some(scanned) = scanner.read()? {
        let Scanned::Frame(frame) = scanned else { continue };
        let Some((marker, head)) = as_block(&frame) else {
            if frame.range.start == 0 {
                break;
            }
            // What an unfinished block holds says nothing about the file.
            ends_in_block &= frame.may_be_embedded;
            continue;
        };
        ends_in_block = true;
        let range = start + frame.range.start..start + frame.range.end;
        let (records, may_be_embedded) = (head.count, frame.may_be_embedded);
        let block = Run { records, may_be_embedded, ..Run::new(marker, range, head.place.offset) };
        match runs.last_mut() {
            Some(run) if run.marker == marker && run.last_offset < block.first_offset => {
                run.extend(&block)
            }
            _ => runs.push(block),
        }
    }
    Ok(if ends_in_block { runs } else { Vec::new() })
}

/// The marker and the head of an intact frame that is an intact block.
fn as_block(frame: &Frame<'_>) -> Option<(Marker, Head)> {
    let marker = frame.payload.first_chunk()?;
    let (head, len) = Head::parse(frame.payload, marker)?;
    let (body, trailer) = frame.payload[len..].split_last_chunk::<{ TAIL_LEN - CRC_LEN }>()?;
    let is_intact = parse_trailer(trailer, marker) == Some(head.records())
        && memmem::find(body, marker).is_none();
    is_intact.then_some((*marker, head))
}

/// The logs so far that no record is known to hold.
#[derive(Default)]
struct Logs {
    start: u64,
    logs: Vec<Run>,
    /// Where in `logs` each marker was put last.
    places: HashMap<Marker, usize>,
    /// How many follow the start and each other so closely that there is no room for a block around
    /// them.
    anchored: usize,
}

impl Logs {
    fn add(&mut self, mut run: Run) {
        let goes_on_in = |log: &Run| {
            let is_copy =
                run.first_offset <= log.last_offset && run.origin() >= log.range.end.into();
            log.marker == run.marker && !is_copy
        };
        if let Some(&place) = self.places.get(&run.marker)
            && self.logs.get(place).is_some_and(goes_on_in)
        {
            self.end_with(place);
            return self.logs[place].extend(&run);
        }
        while self.logs.len() > self.anchored
            && let Some(inner) = self.logs.pop_if(|log| run.origin() < log.origin())
        {
            run.hold(&inner);
        }
        let follows = match self.logs.last() {
            Some(log) => run.origin() <= i128::from(log.range.end) + HEADER_LEN as i128,
            None => run.origin() == self.start.into(),
        };
        if follows && self.anchored == self.logs.len() {
            self.anchored += 1;
        }
        self.places.insert(run.marker, self.logs.len());
        self.logs.push(run);
    }

    /// Takes all after the log at `place` to be held by it.
    fn end_with(&mut self, place: usize) {
        for inner in self.logs.split_off(place + 1) {
            self.logs[place].hold(&inner);
        }
        self.anchored = self.anchored.min(place + 1);
    }

    fn finish(mut self, window: &mut Window) -> Result<Vec<Part>> {
        let (len, tail) = (window.len(), window.len().saturating_sub(TAIL_LEN as u64));
        let tail = window.bytes(tail, TAIL_LEN)?;
        // The end of a torn block is not the end of a log in it, but by chance.
        let last = self.logs.iter().rposition(|log| parse_trailer(tail, &log.marker).is_some());
        let last = last.or_else(|| self.logs.iter().rposition(|log| !log.may_be_embedded));
        if !self.logs.is_empty() {
            self.end_with(last.unwrap_or(0));
        }
        let mut parts = Vec::<Part>::new();
        let mut end = self.start;
        for log in &self.logs {
            let mut start = u64::try_from(log.origin()).unwrap_or(0).max(end);
            match parts.last_mut() {
                Some(before) => before.range.end = start,
                // What comes before the first log may be its own.
                None if header_at(window, start)? != Some(log.marker) => start = end,
                None => {}
            }
            parts.push(Part { range: start..len, held: log.held, marker: log.marker });
            end = log.range.end;
        }
        Ok(parts)
    }
}
