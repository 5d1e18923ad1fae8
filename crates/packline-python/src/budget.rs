//! The limits, and what is left of them and of the stack within one value.

use crate::failure::{Failure, Result};
use crate::object::Object;
use packline_codec::{Config, ErrorKind};
use packline_wire::stack::position;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// The stack that is left free, for one more level and for the Python code that it may call.
const STACK_MARGIN: usize = 32 << 10;
/// How many values go by between two looks for Ctrl-C.
const SIGNAL_INTERVAL: usize = 1 << 14;
/// The most levels that Rust's own readers get, each with the stack that `Config` asks for.
const RUST_LEVELS: usize = 1 << 12;

/// The settings for a `packline.Limits`, or the default ones.
#[inline]
pub fn config_of(limits: Option<&Object<'_>>) -> Result<Config> {
    limits.map_or(Ok(Config::new()), extract)
}

fn extract(limits: &Object<'_>) -> Result<Config> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = limits.py();
    if !limits.is_instance(CLASS.import(py, "packline", "Limits")?)? {
        return Err(Failure::expected("Limits", limits));
    }
    let limit = |name| -> Result<usize> {
        let limit = limits.getattr(name)?;
        match limit.extract() {
            Ok(limit) => Ok(limit),
            Err(_) if limit.ge(usize::MAX).unwrap_or(false) => Ok(usize::MAX),
            Err(_) => Err(Failure::expected(format_args!("an int of 0 or more as {name}"), &limit)),
        }
    };
    Ok(Config::new()
        .with_max_alloc(limit(pyo3::intern!(py, "max_alloc"))?)
        .with_max_depth(limit(pyo3::intern!(py, "max_depth"))?)
        .with_max_empty_elements(limit(pyo3::intern!(py, "max_empty_elements"))?)
        .with_max_frame_len(limit(pyo3::intern!(py, "max_frame_len"))?))
}

/// Runs Rust code that recurses as deep as its `Config` allows, whatever stack this thread has.
pub fn with_stack<R>(config: &Config, run: impl FnOnce(&Config) -> R) -> R {
    let config = config.with_max_depth(config.max_depth().min(RUST_LEVELS));
    let needed = config.max_depth().max(Config::new().max_depth()) * (16 << 10);
    stacker::maybe_grow(needed, needed, || run(&config))
}

#[derive(Clone, Copy)]
pub struct Budget {
    pub levels: usize,
    pub memory: usize,
    pub empty_elements: usize,
    /// The stack, which grows downwards, must stay above this address.
    floor: usize,
    ticks: usize,
}

impl Budget {
    #[inline]
    pub fn new(config: &Config) -> Self {
        // Where the system does not say, it is that of the smallest usual thread.
        let stack = stacker::remaining_stack().unwrap_or(128 << 10);
        Self {
            levels: config.max_depth(),
            memory: config.max_alloc(),
            empty_elements: config.max_empty_elements(),
            floor: position().saturating_sub(stack) + STACK_MARGIN,
            ticks: SIGNAL_INTERVAL,
        }
    }

    /// Comes before each value that has parts.
    #[inline]
    pub fn step(&mut self, py: Python<'_>) -> Result<()> {
        self.expect_stack(0)?;
        self.tick(py)
    }

    #[inline]
    pub fn expect_stack(&self, bytes: usize) -> Result<()> {
        if position() < self.floor + bytes { Err(out_of_stack()) } else { Ok(()) }
    }

    /// Now and then runs the handlers of signals, and fails if one raises.
    #[inline]
    pub fn tick(&mut self, py: Python<'_>) -> Result<()> {
        self.ticks(py, 1)
    }

    /// As `count` ticks.
    #[inline]
    pub fn ticks(&mut self, py: Python<'_>, count: usize) -> Result<()> {
        let is_due;
        (self.ticks, is_due) = self.ticks.overflowing_sub(count);
        if is_due {
            std::hint::cold_path();
            self.ticks = SIGNAL_INTERVAL;
            py.check_signals()?;
        }
        Ok(())
    }

    /// Goes into a collection, or round a recursive type.
    #[inline]
    pub fn enter(&mut self) -> Result<()> {
        self.levels = self.levels.checked_sub(1).ok_or_else(|| exceeds("nesting", "max_depth"))?;
        Ok(())
    }

    #[inline]
    pub fn leave(&mut self) {
        self.levels += 1;
    }

    /// For a collection that holds no others.
    #[inline]
    pub fn expect_level(&mut self) -> Result<()> {
        self.enter().map(|()| self.leave())
    }

    #[inline]
    pub fn charge(&mut self, count: usize, size: usize) -> Result<()> {
        let left = count.checked_mul(size).and_then(|bytes| self.memory.checked_sub(bytes));
        self.memory = left.ok_or_else(|| exceeds("the value's memory", "max_alloc"))?;
        Ok(())
    }

    #[inline]
    pub fn count_empty(&mut self, count: usize) -> Result<()> {
        self.empty_elements = (self.empty_elements.checked_sub(count))
            .ok_or_else(|| exceeds("the number of elements without bytes", "max_empty_elements"))?;
        Ok(())
    }
}

#[cold]
#[inline(never)]
fn exceeds(what: &str, limit: &str) -> Failure {
    Failure::new(ErrorKind::LimitExceeded, format_args!("{what} exceeds Limits.{limit}"))
}

#[cold]
#[inline(never)]
fn out_of_stack() -> Failure {
    Failure::new(ErrorKind::LimitExceeded, "nesting exceeds the stack of this thread")
}
