//! Files and standard input, with a progress bar when they are long.

use crate::failure::Failure;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use packline::schema::Schema;
use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::Path;

/// Input gets a bar once it is known to have this many bytes.
const LONG_INPUT: u64 = 16 << 20;
/// Keeps a data file that is given as the schema from filling memory.
const LONGEST_SCHEMA: u64 = 16 << 20;

pub struct Input {
    pub name: String,
    reader: Box<dyn Read>,
    /// Unknown for a pipe.
    len: Option<u64>,
    bar: Option<ProgressBar>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if is_stdin(path) {
            let name = "standard input".into();
            return Ok(Self { name, reader: Box::new(io::stdin().lock()), len: None, bar: None });
        }
        let name = path.display().to_string();
        let file =
            File::open(path).map_err(|error| Failure::trouble(format!("{name}: {error}")))?;
        let len = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok(Self { name, reader: Box::new(file), len, bar: None })
    }

    /// For a command that prints as it reads: on one terminal, its lines and a bar would mix.
    pub fn with_progress_unless_output_shows(self) -> Self {
        if io::stdout().is_terminal() { self } else { self.with_progress() }
    }

    pub fn with_progress(mut self) -> Self {
        let template = match self.len {
            Some(_) => "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left",
            None => "{spinner} {bytes}, {bytes_per_sec}",
        };
        let style =
            ProgressStyle::with_template(template).ok().filter(|_| io::stderr().is_terminal());
        self.bar = style.map(|style| {
            ProgressBar::with_draw_target(self.len, ProgressDrawTarget::hidden()).with_style(style)
        });
        self
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    pub fn buffered(&mut self) -> BufReader<&mut Self> {
        BufReader::with_capacity(64 << 10, self)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        if let Some(bar) = &self.bar {
            bar.inc(len as u64);
            if self.len.unwrap_or(bar.position()) >= LONG_INPUT && bar.is_hidden() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
        }
        Ok(len)
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

fn is_stdin(path: &Path) -> bool {
    path == "-"
}

/// Reads the schema file at `path`, for a command whose other file is `other`.
pub fn read_schema(path: &Path, other: &Path) -> Result<Schema, Failure> {
    if is_stdin(path) && is_stdin(other) {
        return Err(Failure::trouble("only one of the two files can be standard input".into()));
    }
    let (mut input, mut contents) = (Input::open(path)?, Vec::new());
    let schema = match input.by_ref().take(LONGEST_SCHEMA + 1).read_to_end(&mut contents) {
        Err(error) => Err(error.to_string()),
        Ok(len) if len as u64 > LONGEST_SCHEMA => {
            Err(format!("too long for a schema file, which has at most {LONGEST_SCHEMA} bytes"))
        }
        Ok(_) => Schema::from_json(contents).map_err(|error| error.to_string()),
    };
    schema.map_err(|cause| Failure::trouble(format!("{}: {cause}", input.name)))
}
