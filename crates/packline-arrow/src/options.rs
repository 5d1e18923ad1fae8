//! The settings of a scan.

use arrow_schema::TimeUnit;
use packline_codec::Config;

/// A column's path, and the ends of its range.
pub(crate) type Condition = (String, Option<String>, Option<String>);

/// What a [`Scan`](crate::Scan) reads, and how. Errors name a setting by what follows its `with_`.
#[derive(Clone, Debug)]
pub struct ScanOptions {
    pub(crate) columns: Option<Vec<String>>,
    pub(crate) conditions: Vec<Condition>,
    pub(crate) time_unit: TimeUnit,
    pub(crate) truncates_times: bool,
    pub(crate) decimal_scale: u8,
    pub(crate) is_as_stored: bool,
    pub(crate) skips_damage: bool,
    pub(crate) accepts_rename: bool,
    pub(crate) config: Config,
}

impl ScanOptions {
    /// All columns of all records.
    pub const fn new() -> Self {
        Self {
            columns: None,
            conditions: Vec::new(),
            time_unit: TimeUnit::Nanosecond,
            truncates_times: false,
            decimal_scale: 9,
            is_as_stored: false,
            skips_damage: false,
            accepts_rename: false,
            config: Config::new(),
        }
    }

    /// Reads only these columns, in this order. A path through structs and options, such as
    /// `ctx.country`, gives a column of that name.
    #[must_use]
    pub fn with_columns(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { columns: Some(columns.into_iter().map(Into::into).collect()), ..self }
    }

    /// Reads only the records whose `column` is at least `from` and below `to`. `None` leaves an end
    /// open, and a null or a NaN is in no range. Each call adds a condition.
    ///
    /// An end is a number, a string, the seconds of a duration, or a date or a time in ISO 8601.
    #[must_use]
    pub fn with_range(mut self, column: &str, from: Option<&str>, to: Option<&str>) -> Self {
        self.conditions.push((column.into(), from.map(Into::into), to.map(Into::into)));
        self
    }

    /// Sets the unit of times and durations. The default is nanoseconds, which reach from 1677 to 2262.
    #[must_use]
    pub fn with_time_unit(self, time_unit: TimeUnit) -> Self {
        Self { time_unit, ..self }
    }

    /// Rounds times and durations down to their unit. By default a finer one is an error.
    #[must_use]
    pub fn with_truncate_times(self, truncates_times: bool) -> Self {
        Self { truncates_times, ..self }
    }

    /// Sets how many of a decimal's 38 digits follow the point. The default is 9.
    #[must_use]
    pub fn with_decimal_scale(self, decimal_scale: u8) -> Self {
        Self { decimal_scale, ..self }
    }

    /// Reads older records of a type that has an `upgrade` function, with null for the fields that they
    /// lack. By default they are refused, since a scan cannot run that function.
    #[must_use]
    pub fn with_as_stored(self, is_as_stored: bool) -> Self {
        Self { is_as_stored, ..self }
    }

    /// Goes on after damage, which [`Batches::skipped`](crate::Batches::skipped) then lists.
    #[must_use]
    pub fn with_skip_damage(self, skips_damage: bool) -> Self {
        Self { skips_damage, ..self }
    }

    /// As [`Options::with_rename`](packline_logfile::Options::with_rename).
    #[must_use]
    pub fn with_accept_rename(self, accepts_rename: bool) -> Self {
        Self { accepts_rename, ..self }
    }

    /// Sets the limits. `max_alloc` also bounds the arrays of each block.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }
}

impl Default for ScanOptions {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) const NANOS_PER_SECOND: i64 = 1_000_000_000;
pub(crate) const SECONDS_PER_DAY: i64 = 86_400;
pub(crate) const UNITS: [TimeUnit; 4] =
    [TimeUnit::Second, TimeUnit::Millisecond, TimeUnit::Microsecond, TimeUnit::Nanosecond];

pub(crate) const fn per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => NANOS_PER_SECOND,
    }
}
