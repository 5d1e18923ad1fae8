//! The progress bar of long work.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, IsTerminal};
use std::time::Duration;

/// Input gets a bar once it is known to have this many bytes.
const LONG_INPUT: u64 = 16 << 20;
/// Compressed input can be short and still take long.
const LONG_WORK: Duration = Duration::from_secs(1);

/// Shows nothing unless standard error is a terminal.
#[derive(Default)]
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// For work on `len` bytes, if that is known.
    pub fn new(len: Option<u64>) -> Self {
        let template = match len {
            Some(_) => "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
            None => "{spinner} {bytes}, {bytes_per_sec}",
        };
        let style =
            ProgressStyle::with_template(template).ok().filter(|_| io::stderr().is_terminal());
        Self(style.map(|style| {
            ProgressBar::with_draw_target(len, ProgressDrawTarget::hidden()).with_style(style)
        }))
    }

    /// For a command that prints as it reads: on one terminal, its lines and a bar would mix.
    pub fn unless_output_shows(len: Option<u64>) -> Self {
        if io::stdout().is_terminal() { Self::default() } else { Self::new(len) }
    }

    pub fn advance(&self, len: u64) {
        self.move_to(self.0.as_ref().map_or(0, |bar| bar.position() + len));
    }

    pub fn move_to(&self, position: u64) {
        let Some(bar) = &self.0 else { return };
        bar.set_position(position);
        let is_long = match bar.length() {
            Some(len) => len >= LONG_INPUT || bar.elapsed() >= LONG_WORK,
            None => bar.position() >= LONG_INPUT,
        };
        if is_long && bar.is_hidden() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}
