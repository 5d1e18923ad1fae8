//! Flushing records that have waited long enough, on a thread that runs only while some do.

use super::blocks::BlockWriter;
use super::clock::Clock;
use packline_codec::Result;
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
    shared: Arc<Mutex<Shared>>,
    clock: Arc<dyn Clock>,
    delay: Duration,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    blocks: BlockWriter,
    /// When the waiting records are flushed, if there are any.
    due: Option<Instant>,
    is_watched: bool,
}

impl Timed {
    /// Flushes each record within `interval`, if there is one.
    pub fn new(blocks: BlockWriter, interval: Option<Duration>) -> Self {
        let Some(interval) = interval else { return Self::Never(blocks.into()) };
        let clock = blocks.clock();
        let shared = Arc::new(Mutex::new(Shared { blocks, due: None, is_watched: false }));
        // The last tenth is for waking up and writing.
        Self::After(Timer { shared, clock, delay: interval - interval / 10, thread: None })
    }

    /// As [`BlockWriter::len`].
    #[allow(clippy::len_without_is_empty, reason = "no caller needs one")]
    pub fn len(&self) -> u64 {
        match self {
            Self::Never(blocks) => blocks.len(),
            Self::After(timer) => lock(&timer.shared).blocks.len(),
        }
    }

    /// Runs `call`, which adds no record.
    pub fn with(&mut self, call: fn(&mut BlockWriter) -> Result<()>) -> Result<()> {
        match self {
            Self::Never(blocks) => call(blocks),
            Self::After(timer) => call(&mut lock(&timer.shared).blocks),
        }
    }

    /// Has `append` add one record, and starts the time if that is the first to wait.
    #[inline]
    pub fn append(&mut self, append: impl FnOnce(&mut BlockWriter) -> Result<u64>) -> Result<u64> {
        let mut guard = None;
        let blocks = match self {
            Self::Never(blocks) => &mut **blocks,
            Self::After(timer) => &mut guard.insert(lock(&timer.shared)).blocks,
        };
        let number = append(blocks)?;
        let is_first = blocks.waiting() == 1;
        drop(guard);
        if is_first && let Self::After(timer) = self {
            timer.start();
        }
        Ok(number)
    }
}

impl Timer {
    #[inline(never)]
    fn start(&mut self) {
        let mut shared = lock(&self.shared);
        // A later time needs no wake-up: the thread looks again when its own has come.
        shared.due = self.clock.now().checked_add(self.delay);
        if shared.is_watched || shared.due.is_none() {
            return;
        }
        if !self.delay.is_zero() {
            let (watched, clock) = (self.shared.clone(), self.clock.clone());
            let thread = thread::Builder::new().name("packline-flush".into());
            // The last thread has given up its hold on the file by the time that it is joined.
            self.thread.take().map(JoinHandle::join);
            self.thread = thread.spawn(move || watch(&watched, &*clock)).ok();
            shared.is_watched = self.thread.is_some();
        }
        if !shared.is_watched {
            shared.blocks.flush_unasked();
        }
    }
}

/// Flushes once that is due, and ends when no record waits.
fn watch(shared: &Mutex<Shared>, clock: &dyn Clock) {
    loop {
        let mut shared = lock(shared);
        match shared.due.filter(|_| shared.blocks.waiting() > 0) {
            Some(due) if clock.now() < due => {
                drop(shared);
                clock.park_until(due);
            }
            due => {
                if due.is_some() {
                    shared.blocks.flush_unasked();
                }
                (shared.due, shared.is_watched) = (None, false);
                return;
            }
        }
    }
}

/// A `Serialize` that panics adds no record, so the writer is still sound.
#[inline]
fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the thread, so that the file is synced and unlocked when this returns.
impl Drop for Timer {
    fn drop(&mut self) {
        lock(&self.shared).due = None;
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            // A panic there has been printed already.
            let _ = thread.join();
        }
    }
}
