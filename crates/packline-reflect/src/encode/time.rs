//! Dates and times from their text, which is that of RFC 3339 with a wider range of years. No calendar
//! crate has the range that a payload can.

use packline_codec::__backend::number_text::is_digits;

const SECOND: u64 = 1_000_000_000;
const SECONDS_PER_DAY: i128 = 86_400;

/// An instant, and the seconds by which its place is ahead of UTC.
pub struct OffsetTime {
    pub secs: i64,
    pub nanos: u32,
    pub offset: i32,
}

/// The days since 1970-01-01 of `2024-02-29`, `2024/2/29`, `2024.02.29` or `-000001-12-31`. Only with
/// the year first is the order of month and day certain.
pub fn date(text: &str) -> Option<i64> {
    let separator = text.chars().rfind(|letter| "-/.".contains(*letter))?;
    let (rest, day) = text.rsplit_once(separator)?;
    let (year, month) = rest.rsplit_once(separator)?;
    let padded = |part, range| two_digits(&format!("{part:0>2}"), range);
    let (month, day) = (padded(month, 1..13)?, padded(day, 1..32)?);
    let (digits, lengths) = year.strip_prefix(['+', '-']).map_or((year, 4..=4), |it| (it, 4..=12));
    let year: i64 =
        year.parse().ok().filter(|_| is_digits(digits) && lengths.contains(&digits.len()))?;

    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let months = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let (before, from) = months.split_at(month as usize - 1);
    let leap_days_before = |year: i64| {
        (year - 1).div_euclid(4) - (year - 1).div_euclid(100) + (year - 1).div_euclid(400)
    };
    let new_year = (year - 1970) * 365 + leap_days_before(year) - leap_days_before(1970);
    (day <= from[0]).then(|| new_year + (before.iter().sum::<u64>() + day - 1) as i64)
}

/// `text` with the date at its start as RFC 3339 spells it.
#[cfg(feature = "jiff02")]
pub fn with_standard_date(text: &str) -> Option<String> {
    let (day, rest) = text.split_at(text.find(['T', 't', ' ', '['])?);
    Some(crate::json::date(date(day)?) + rest)
}

/// The nanoseconds since midnight of `23:59`, `23:59:59` or `23:59:59.5`.
pub fn time_of_day(text: &str) -> Option<u64> {
    let Some((whole, fraction)) = text.split_once('.') else {
        return Some(clock(text, 24)? * SECOND);
    };
    let significant = fraction.trim_end_matches('0');
    if whole.len() != "00:00:00".len() || !is_digits(fraction) || significant.len() > 9 {
        return None;
    }
    Some(clock(whole, 24)? * SECOND + format!("{significant:0<9}").parse::<u64>().ok()?)
}

/// A date and a time of day, with `T` or a space between them.
pub fn date_time(text: &str) -> Option<(i64, u64)> {
    let (day, time) = text.split_once(['T', 't', ' '])?;
    date(day).zip(time_of_day(time))
}

/// A date and a time of day, and then `Z` or an offset such as `+01:00`, `+0100` or `+01`.
pub fn offset_time(text: &str) -> Option<OffsetTime> {
    let (local, offset) = text.split_at(text.rfind(['+', '-', 'Z', 'z'])?);
    let offset = match offset.split_at(1) {
        ("Z" | "z", "") => 0,
        ("+", ahead) => offset_len(ahead)?,
        ("-", behind) => -offset_len(behind)?,
        _ => return None,
    };
    let (days, nanos) = date_time(local)?;
    let secs = i128::from(days) * SECONDS_PER_DAY + i128::from(nanos / SECOND) - i128::from(offset);
    Some(OffsetTime { secs: secs.try_into().ok()?, nanos: (nanos % SECOND) as u32, offset })
}

fn offset_len(text: &str) -> Option<i32> {
    let seconds = match text.split_at_checked(2)? {
        (hours, "") => clock(&format!("{hours}:00"), 26),
        (hours, minutes) if minutes.len() == 2 => clock(&format!("{hours}:{minutes}"), 26),
        _ => clock(text, 26),
    };
    seconds.map(|seconds| seconds as i32)
}

/// The seconds of `HH:MM` or `HH:MM:SS`, with fewer than `hours` hours.
fn clock(text: &str, hours: u64) -> Option<u64> {
    let mut parts = text.splitn(3, ':');
    let (hour, minute) = (two_digits(parts.next()?, 0..hours)?, two_digits(parts.next()?, 0..60)?);
    Some(hour * 3600 + minute * 60 + two_digits(parts.next().unwrap_or("00"), 0..60)?)
}

fn two_digits(text: &str, range: std::ops::Range<u64>) -> Option<u64> {
    text.parse().ok().filter(|number| text.len() == 2 && is_digits(text) && range.contains(number))
}
