//! The CRC of a serial frame.

use packline_wire::crc;
use packline_wire::frame::CRC_LEN;

/// The four `ff` make the CRC's state 0, which zeros leave as it is. So the CRC of a payload that
/// starts like this is blind to a zero that noise adds or drops there.
pub(super) const BLIND_START: [u8; 5] = [0xff, 0xff, 0xff, 0xff, 0];

/// What is sent after a payload that has this CRC, these first bytes and this length.
#[inline]
pub(super) fn trailer(payload_crc: u32, start: &[u8], len: usize) -> [u8; CRC_LEN] {
    match start.first_chunk() {
        Some(&BLIND_START) => crc::update(payload_crc, &(len as u32).to_le_bytes()),
        _ => payload_crc,
    }
    .to_le_bytes()
}

/// The CRC of the payload alone always passes, since release 0.2 sent no other.
#[inline]
pub(super) fn matches(payload: &[u8], stored: [u8; CRC_LEN]) -> bool {
    let payload_crc = crc::update(0, payload);
    stored == payload_crc.to_le_bytes() || stored == trailer(payload_crc, payload, payload.len())
}
