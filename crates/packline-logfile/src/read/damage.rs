//! What a reader reports of bytes that are no intact block.

use crate::format::Place;
use packline_codec::{Error, fault};
use std::fmt;
use std::ops::Range;

/// A part of a log that holds no intact block, and the records that it cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// Its bytes in the file. They are none where whole blocks were taken out.
    pub range: Range<u64>,
    /// The numbers of the lost records. Damage to the header or a schema loses none.
    pub lost: Range<u64>,
    /// Whether it is at the end of the log, and may hide records after those.
    pub is_open_ended: bool,
}

impl Damage {
    pub(crate) fn place_after(&self) -> Place {
        Place { offset: self.range.end, number: self.lost.end }
    }

    /// What is news to a reader that was `told` of damage at the end, which may since have grown or
    /// got blocks after it.
    pub(super) fn beyond(mut self, told: Option<&Self>) -> Option<Self> {
        let Some(told) = told.filter(|told| told.range.start == self.range.start) else {
            return Some(self);
        };
        let may_hide_more = self.is_open_ended && self != *told;
        self.lost = self.lost.start.max(told.lost.end)..self.lost.end.max(told.lost.end);
        (may_hide_more || !self.lost.is_empty()).then_some(self)
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, lost, is_open_ended } = self;
        match range.is_empty() {
            true => write!(formatter, "blocks are missing before byte {}: ", range.start)?,
            false => write!(formatter, "bytes {range:?} are damaged: ")?,
        }
        match (lost.is_empty(), is_open_ended) {
            (true, false) => write!(formatter, "no record is lost"),
            (true, true) => write!(formatter, "any records from {} on are lost", lost.start),
            (false, false) => write!(formatter, "records {lost:?} are lost"),
            (false, true) => write!(formatter, "records {lost:?} and any after them are lost"),
        }
    }
}

/// An error of the kind `Checksum`, with the same text.
impl From<Damage> for Error {
    fn from(damage: Damage) -> Self {
        fault!(Checksum, "").with_text(&damage)
    }
}
