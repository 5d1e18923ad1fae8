//! Files and standard input.

use crate::failure::Failure;
use crate::output::Output;
use crate::progress::Progress;
use packline::logfile::__backend::MAGIC;
use packline::schema::Schema;
use same_file::Handle;
use std::cell::RefCell;
use std::fs::{File, Metadata};
use std::io::{self, BufReader, Cursor, Read, Write};
use std::mem;
use std::path::Path;

/// Keeps a data file that is given as the schema from filling memory.
const LONGEST_SCHEMA: u64 = 16 << 20;

pub struct Input {
    pub name: String,
    pub progress: Progress,
    reader: Box<dyn Read>,
    /// Unknown for a pipe.
    len: Option<u64>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if is_dash(path) {
            return Ok(Self::new("standard input".into(), io::stdin().lock(), None));
        }
        let file = File::open(path).map_err(|error| Failure::of_file(path, error))?;
        let len = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok(Self::new(path.display().to_string(), file, len))
    }

    pub fn new(name: String, reader: impl Read + 'static, len: Option<u64>) -> Self {
        Self { name, progress: Progress::default(), reader: Box::new(reader), len }
    }

    /// Whether it is a regular file that was opened by its name.
    pub fn is_file(&self) -> bool {
        self.len.is_some()
    }

    /// Looks at its first bytes, and leaves them to be read. It waits for no more than it must.
    pub fn starts_with(&mut self, prefix: &[u8]) -> io::Result<bool> {
        let mut start = Vec::new();
        while start.len() < prefix.len()
            && prefix.starts_with(&start)
            && self.reader.by_ref().take(1).read_to_end(&mut start)? > 0
        {}
        let (matches, rest) =
            (start == prefix, mem::replace(&mut self.reader, Box::new(io::empty())));
        self.reader = Box::new(Cursor::new(start).chain(rest));
        Ok(matches)
    }

    pub fn with_progress(self) -> Self {
        Self { progress: Progress::new(self.len), ..self }
    }

    pub fn with_progress_unless_output_shows(self) -> Self {
        Self { progress: Progress::unless_output_shows(self.len), ..self }
    }

    pub fn buffered(&mut self) -> BufReader<&mut Self> {
        BufReader::with_capacity(64 << 10, self)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer).inspect(|&len| self.progress.advance(len as u64))
    }
}

/// Flushes the output before each wait for input, so that `tail -f` shows frames as they come.
pub struct Pipe<'o> {
    pub input: RefCell<Input>,
    pub output: RefCell<&'o mut Output>,
}

impl<'o> Pipe<'o> {
    pub fn new(input: Input, output: &'o mut Output) -> Self {
        Self { input: RefCell::new(input), output: RefCell::new(output) }
    }
}

impl Read for &Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.output.borrow_mut().flush()?;
        self.input.borrow_mut().read(buffer)
    }
}

/// Whether `path` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path == "-"
}

/// It opens `path` only if that is a regular file, since opening a named pipe waits for a writer.
pub fn handle_of(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// That of the input at `path`, if it is a regular file.
pub fn metadata_of(path: &Path) -> Option<Metadata> {
    let about = match is_dash(path) {
        true => Handle::stdin().and_then(|stdin| stdin.as_file().metadata()),
        false => path.metadata(),
    };
    about.ok().filter(Metadata::is_file)
}

pub fn read_schema(path: &Path) -> Result<Schema, Failure> {
    let (mut input, mut contents) = (Input::open(path)?, Vec::new());
    let schema = match input.by_ref().take(LONGEST_SCHEMA + 1).read_to_end(&mut contents) {
        Err(error) => Err(error.to_string()),
        Ok(_) if contents.starts_with(&MAGIC) => Err("it is a log, not a schema file; \
            `packline info --print-schema newest LOG` prints the newest schema in it"
            .into()),
        Ok(len) if len as u64 > LONGEST_SCHEMA => {
            Err(format!("too long for a schema file, which has at most {LONGEST_SCHEMA} bytes"))
        }
        Ok(_) => Schema::from_json(contents).map_err(|error| error.to_string()),
    };
    schema.map_err(|cause| Failure::trouble(format!("{}: {cause}", input.name)))
}
