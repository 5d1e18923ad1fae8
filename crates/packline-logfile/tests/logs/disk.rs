//! A disk that fills up, fails, and loses power.

use crate::clock::Manual;
use crate::support::Event;
use packline::frame::CutTail;
use packline::logfile::{Options, Writer};
use packline_logfile::__backend::{Clock, Disk, Input};
use std::collections::BTreeSet;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard};

const SECTOR: usize = 64;

#[derive(Default)]
pub struct State {
    /// What the process sees, and what is certain to survive.
    cache: Vec<u8>,
    durable: Vec<u8>,
    dirty: BTreeSet<usize>,
    has_durable_name: bool,
    /// Writes past this length fail, after writing what fits.
    pub capacity: Option<usize>,
    /// Calls fail once this many more have been made, as if the machine had stopped.
    pub calls_left: Option<usize>,
    /// Makes the next sync fail as Linux does, which calls the pages clean.
    pub fails_sync: bool,
    pub fails_reads: bool,
    pub bytes_read: usize,
    clock: Arc<Manual>,
    /// The lowest offset that was written or cut.
    pub lowest_change: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Simulated(Arc<Mutex<State>>);

impl Simulated {
    pub fn holding(bytes: &[u8]) -> Self {
        let (cache, durable) = (bytes.to_vec(), bytes.to_vec());
        let has_durable_name = !bytes.is_empty();
        Self(Arc::new(Mutex::new(State { cache, durable, has_durable_name, ..State::default() })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn clock(&self) -> Arc<Manual> {
        self.state().clock.clone()
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.state().cache.clone()
    }

    pub fn writer(&self, options: &Options) -> packline::Result<Writer<Event>> {
        Writer::on_disk(Box::new(self.clone()), options)
    }

    /// The file after a loss of power: any subset of its unsynced sectors, and any length between the
    /// synced one and the last. Sectors that were never written hold `filler`.
    pub fn after_power_loss(&self, random: &mut fastrand::Rng, filler: u8) -> Self {
        let state = self.state();
        if !state.has_durable_name && random.bool() {
            return Self::default();
        }
        let (mut bytes, kept) = (state.durable.clone(), random.f32());
        bytes.resize(state.cache.len(), filler);
        for &sector in state.dirty.iter().filter(|_| random.f32() < kept) {
            copy_sector(&state.cache, &mut bytes, sector);
        }
        if random.bool() {
            bytes
                .truncate(random.usize(state.durable.len()..=bytes.len()).next_multiple_of(SECTOR));
        }
        Self::holding(&bytes)
    }

    fn call(&self) -> io::Result<MutexGuard<'_, State>> {
        let mut state = self.state();
        if let Some(left) = &mut state.calls_left {
            *left =
                left.checked_sub(1).ok_or_else(|| io::Error::other("the machine has stopped"))?;
        }
        Ok(state)
    }
}

fn copy_sector(from: &[u8], to: &mut [u8], sector: usize) {
    let range = (sector * SECTOR).min(from.len())..((sector + 1) * SECTOR).min(from.len());
    to[range.clone()].copy_from_slice(&from[range]);
}

impl State {
    fn note_change(&mut self, offset: usize) {
        self.lowest_change = Some(self.lowest_change.map_or(offset, |it| it.min(offset)));
    }
}

impl Disk for Simulated {
    /// Each test has its own thread, and so the same markers in each run.
    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        thread_local!(static RANDOM: std::cell::RefCell<fastrand::Rng> = fastrand::Rng::with_seed(1).into());
        RANDOM.with_borrow_mut(|random| random.fill(bytes));
        Ok(())
    }

    fn input(&self) -> io::Result<Box<dyn Input>> {
        Ok(Box::new(Handle(self.clone(), 0)))
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let (mut state, start) = (self.call()?, offset as usize);
        let end = (start + bytes.len()).min(state.capacity.unwrap_or(usize::MAX)).max(start);
        state.note_change(start);
        let len = state.cache.len().max(end);
        state.cache.resize(len, 0);
        state.cache[start..end].copy_from_slice(&bytes[..end - start]);
        state.dirty.extend(start / SECTOR..end.div_ceil(SECTOR));
        if end - start == bytes.len() { Ok(()) } else { Err(ErrorKind::StorageFull.into()) }
    }

    fn sync(&mut self) -> io::Result<()> {
        let state = &mut *self.call()?;
        let dirty = std::mem::take(&mut state.dirty);
        if std::mem::take(&mut state.fails_sync) {
            return Err(io::Error::other("the sync failed"));
        }
        state.durable.resize(state.cache.len(), 0);
        dirty.into_iter().for_each(|sector| copy_sector(&state.cache, &mut state.durable, sector));
        Ok(())
    }

    fn sync_directory(&mut self) -> io::Result<()> {
        self.call().map(|mut state| state.has_durable_name = true)
    }

    fn cut(&mut self, len: u64) -> io::Result<Option<CutTail>> {
        let mut state = self.call()?;
        state.note_change(len as usize);
        state.cache.truncate(len as usize);
        state.durable.truncate(len as usize);
        drop(state);
        self.sync().map(|()| None)
    }

    fn clock(&self) -> Arc<dyn Clock> {
        self.state().clock.clone()
    }
}

/// The disk's file, and a position in it.
struct Handle(Simulated, u64);

impl Handle {
    fn with_cursor<T>(&mut self, act: impl FnOnce(&mut Cursor<&[u8]>) -> T) -> T {
        let state = self.0.state();
        let mut cursor = Cursor::new(&state.cache[..]);
        cursor.set_position(self.1);
        let outcome = act(&mut cursor);
        self.1 = cursor.position();
        outcome
    }
}

impl Read for Handle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.state().fails_reads {
            return Err(io::Error::other("the read failed"));
        }
        let count = self.with_cursor(|cursor| cursor.read(buffer))?;
        self.0.state().bytes_read += count;
        Ok(count)
    }
}

impl Seek for Handle {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with_cursor(|cursor| cursor.seek(to))
    }
}
