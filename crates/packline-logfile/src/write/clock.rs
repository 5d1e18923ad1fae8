//! The time, and waiting for it.

use std::thread;
use std::time::Instant;

/// The time that a writer goes by. Tests put their own in its place.
pub trait Clock: Send + Sync {
    /// The time now.
    fn now(&self) -> Instant;
    /// Parks this thread until `time`. It may return earlier, and does if the thread is unparked.
    fn park_until(&self, time: Instant);
}

pub(super) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn park_until(&self, time: Instant) {
        thread::park_timeout(time.saturating_duration_since(Instant::now()));
    }
}
