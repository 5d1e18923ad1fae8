//! A clock that moves only when a test says so.

use packline_logfile::__backend::Clock;
use std::sync::Mutex;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

pub struct Manual(Mutex<(Instant, Vec<Thread>)>);

impl Default for Manual {
    fn default() -> Self {
        Self(Mutex::new((Instant::now(), Vec::new())))
    }
}

impl Manual {
    pub fn advance(&self, by: Duration) {
        let (now, parked) = &mut *self.0.lock().unwrap();
        *now += by;
        parked.drain(..).for_each(|thread| thread.unpark());
    }

    /// Whether a thread has parked since the clock last moved.
    pub fn has_sleeper(&self) -> bool {
        !self.0.lock().unwrap().1.is_empty()
    }
}

impl Clock for Manual {
    fn now(&self) -> Instant {
        self.0.lock().unwrap().0
    }

    fn park_until(&self, time: Instant) {
        let mut state = self.0.lock().unwrap();
        if state.0 < time {
            state.1.push(thread::current());
            drop(state);
            thread::park();
        }
    }
}
