//! From one place in a log to what follows it.

use super::damage::Damage;
use super::search::{Located, Search};
use crate::format::Place;
use packline_codec::Result;

/// What follows a place.
pub(crate) enum Step {
    /// An intact block with the next number.
    Block(Located),
    /// Damage, with an intact block after it.
    Damage(Damage),
    /// No intact block: perhaps damage, and then a torn tail from `torn` on, which may be empty.
    End { damage: Option<Damage>, torn: u64 },
}

pub(crate) fn step(search: &mut Search, from: Place) -> Result<Step> {
    if from.offset >= search.window.len() {
        return Ok(Step::End { damage: None, torn: search.window.len() });
    }
    if let Some(block) = search.locate(from.offset)?
        && block.head.place.number == from.number
        && search.is_intact(&block)?
    {
        return Ok(Step::Block(block));
    }
    match resync(search, from)? {
        found @ (Step::Block(_) | Step::End { damage: None, .. }) => Ok(found),
        // A new writer may have replaced a torn tail while it was read, leaving a mix of both.
        _ => {
            search.window.forget();
            resync(search, from)
        }
    }
}

/// Goes from marker to marker, up to an intact block or the end.
fn resync(search: &mut Search, from: Place) -> Result<Step> {
    if search.is_torn(from.offset)? {
        return Ok(Step::End { damage: None, torn: from.offset });
    }
    let damage = |end, lost_end, is_open_ended| Damage {
        range: from.offset..end,
        lost: from.number..lost_end,
        is_open_ended,
    };
    let (mut offset, mut lost_end, mut last_frame_end) = (from.offset, from.number, None);
    let end = loop {
        let Some(marker) = search.next_marker(offset..u64::MAX)? else { break search.window.len() };
        if let Some(start) = search.frame_before(marker)?.filter(|&start| start >= from.offset) {
            if search.is_torn(start)? {
                break start;
            }
            if let Some(block) = search.locate(start)? {
                let number = block.head.place.number;
                if number >= from.number && search.is_intact(&block)? {
                    return Ok(match (Place { offset: start, number }) == from {
                        true => Step::Block(block),
                        false => Step::Damage(damage(start, number, false)),
                    });
                }
                last_frame_end = Some(block.range.end);
            }
        }
        lost_end = lost_end.max(search.head_at(marker)?.map_or(0, |head| head.records().end));
        offset = marker + 1;
    };
    if end <= from.offset {
        return Ok(Step::End { damage: None, torn: end });
    }
    let trailer = search.trailer_before(end)?;
    let is_open_ended = trailer.is_none() && last_frame_end != Some(end);
    let lost_end = lost_end.max(trailer.map_or(0, |numbers| numbers.end));
    Ok(Step::End { damage: Some(damage(end, lost_end, is_open_ended)), torn: end })
}
