//! `Duration` and `SystemTime`.

use super::prelude::*;
use core::time::Duration;

const NANOS_PER_SECOND: u32 = 1_000_000_000;

converted!(
    Duration => (u64, u32),
    |this| Ok((this.as_secs(), this.subsec_nanos())),
    |(seconds, nanos)| match nanos {
        ..NANOS_PER_SECOND => Ok(Duration::new(seconds, nanos)),
        _ => Err(fault!(Invalid, "{nanos} nanoseconds are a second or more", nanos = nanos)),
    }
);

/// serde's form, extended: before 1970 the seconds are a negative `i64`'s bits. serde's readers
/// refuse those as too large, where a flag in the nanoseconds would be misread.
#[cfg(feature = "std")]
mod system {
    use super::*;
    use std::time::{SystemTime, UNIX_EPOCH};

    converted!(SystemTime => Duration, |this| to_form(*this).ok_or_else(out_of_range), |form| {
        from_form(form).ok_or_else(out_of_range)
    });
    #[cfg(feature = "columns")]
    columnar_as!([] SystemTime => Duration, |&this| to_form(this).ok_or_else(out_of_range), |form| from_form(form));

    fn to_form(time: SystemTime) -> Option<Duration> {
        let nanos = match time.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        let seconds = i64::try_from(nanos.div_euclid(NANOS_PER_SECOND.into())).ok()?;
        Some(Duration::new(seconds as u64, nanos.rem_euclid(NANOS_PER_SECOND.into()) as u32))
    }

    fn from_form(form: Duration) -> Option<SystemTime> {
        let seconds = form.as_secs() as i64;
        let whole = Duration::from_secs(seconds.unsigned_abs());
        let time =
            if seconds < 0 { UNIX_EPOCH.checked_sub(whole) } else { UNIX_EPOCH.checked_add(whole) };
        time?.checked_add(Duration::from_nanos(form.subsec_nanos().into()))
    }

    #[cold]
    fn out_of_range() -> crate::Error {
        fault!(Unsupported, "the time is outside the range of this system's SystemTime")
    }
}
