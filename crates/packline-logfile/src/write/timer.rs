//! Flushing records that have waited long enough, on a thread that runs only while some do.

use super::blocks::BlockWriter;
use super::clock::Clock;
use packline_codec::Result;
use packline_wire::biased::{Guest, Owner};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A block writer, which is behind a lock only if a timer may flush it.
pub enum Timed {
    /// Records wait until their block is full.
    Never(Box<BlockWriter>),
    /// A thread flushes them.
    After(Timer),
}

pub struct Timer {
    blocks: Owner<BlockWriter>,
    len: u64,
    schedule: Arc<Mutex<Schedule>>,
    clock: Arc<dyn Clock>,
    delay: Duration,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Schedule {
    /// When the waiting records are flushed, if there are any.
    due: Option<Instant>,
    is_watched: bool,
}

impl Timed {
    /// Flushes each record within `interval`, if there is one.
    pub fn new(blocks: BlockWriter, interval: Option<Duration>) -> Self {
        let Some(interval) = interval else { return Self::Never(blocks.into()) };
        let (clock, len, schedule) = (blocks.clock(), blocks.len(), Arc::default());
        // The last tenth is for waking up and writing.
        let delay = interval - interval / 10;
        Self::After(Timer { blocks: Owner::new(blocks), len, schedule, clock, delay, thread: None })
    }

    /// As [`BlockWriter::len`].
    #[allow(clippy::len_without_is_empty, reason = "no caller needs one")]
    pub fn len(&self) -> u64 {
        match self {
            Self::Never(blocks) => blocks.len(),
            Self::After(timer) => timer.len,
        }
    }

    /// Runs `call`, which adds no record.
    pub fn with(&mut self, call: fn(&mut BlockWriter) -> Result<()>) -> Result<()> {
        match self {
            Self::Never(blocks) => call(blocks),
            Self::After(timer) => {
                let mut blocks = timer.blocks.lock();
                let outcome = call(&mut blocks);
                if blocks.waiting() == 0 {
                    lock(&timer.schedule).due = None;
                }
                outcome
            }
        }
    }

    /// Has `append` add one record, and starts the time if that is the first to wait.
    #[inline]
    pub fn append(&mut self, append: impl FnOnce(&mut BlockWriter) -> Result<u64>) -> Result<u64> {
        // One call of `append` keeps it inlined.
        let mut guard = None;
        let blocks = match self {
            Self::Never(blocks) => &mut **blocks,
            Self::After(timer) => &mut **guard.insert(timer.blocks.lock()),
        };
        let number = append(blocks)?;
        let is_first = blocks.waiting() == 1;
        drop(guard);
        if let Self::After(timer) = self {
            timer.len = number + 1;
            if is_first {
                timer.start();
            }
        }
        Ok(number)
    }
}

impl Timer {
    #[inline(never)]
    fn start(&mut self) {
        let mut schedule = lock(&self.schedule);
        // A later time needs no wake-up: the thread looks again when its own has come.
        schedule.due = self.clock.now().checked_add(self.delay);
        if schedule.is_watched || schedule.due.is_none() {
            return;
        }
        if !self.delay.is_zero() {
            let (blocks, watched, clock) =
                (self.blocks.guest(), self.schedule.clone(), self.clock.clone());
            let thread = thread::Builder::new().name("packline-flush".into());
            // The last thread has given up its hold on the file by the time that it is joined.
            self.thread.take().map(JoinHandle::join);
            self.thread = thread.spawn(move || watch(&blocks, &watched, &*clock)).ok();
            schedule.is_watched = self.thread.is_some();
        }
        if !schedule.is_watched {
            self.blocks.lock().flush_unasked();
        }
    }
}

/// Flushes once that is due, and ends when no record waits.
fn watch(blocks: &Guest<BlockWriter>, schedule: &Mutex<Schedule>, clock: &dyn Clock) {
    loop {
        let mut schedule = lock(schedule);
        let Some(due) = schedule.due else {
            schedule.is_watched = false;
            return;
        };
        let is_due = schedule.due.take_if(|due| *due <= clock.now()).is_some();
        drop(schedule);
        if is_due { blocks.with(BlockWriter::flush_unasked) } else { clock.park_until(due) }
    }
}

fn lock(schedule: &Mutex<Schedule>) -> MutexGuard<'_, Schedule> {
    schedule.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the thread, so that the file is synced and unlocked when this returns.
impl Drop for Timer {
    fn drop(&mut self) {
        lock(&self.schedule).due = None;
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // A panic there has been printed already.
            let _ = thread.join();
        }
    }
}
