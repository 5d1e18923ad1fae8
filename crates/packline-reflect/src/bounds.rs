//! What the parts of times and decimals may be.

/// The most nanoseconds beside a number of seconds.
pub const MAX_NANOS: u32 = 999_999_999;
/// The most seconds between a local time and UTC, either way.
pub const MAX_OFFSET: i32 = 26 * 3600 - 1;
/// The most nanoseconds since midnight.
pub const MAX_TIME_OF_DAY: u64 = 86_400_000_000_000 - 1;
/// The most places of a decimal.
pub const MAX_SCALE: u8 = 28;
/// The largest mantissa of a decimal, of either sign.
pub const MAX_MANTISSA: i128 = (1 << 96) - 1;
