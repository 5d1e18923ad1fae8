//! What a command writes, and text that is safe on a terminal.

use std::error::Error;
use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, Write};

/// Buffered output. Its errors are marked, because they come back mixed with the input's.
pub struct Output {
    name: String,
    buffer: BufWriter<Box<dyn Write>>,
    has_failed: bool,
}

impl Output {
    pub fn stdout() -> Self {
        Self::new("standard output".into(), io::stdout().lock())
    }

    pub fn new(name: String, writer: impl Write + 'static) -> Self {
        Self {
            name,
            buffer: BufWriter::with_capacity(64 << 10, Box::new(writer)),
            has_failed: false,
        }
    }

    #[cold]
    fn mark(&mut self, error: io::Error) -> io::Error {
        self.has_failed = true;
        WriteFailed::mark(&self.name, error)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write_all(bytes).map(|()| bytes.len()).map_err(|error| self.mark(error))
    }

    /// A failure is told only once.
    fn flush(&mut self) -> io::Result<()> {
        if self.has_failed { Ok(()) } else { self.buffer.flush().map_err(|error| self.mark(error)) }
    }
}

/// Whether nobody reads standard output any more. Otherwise only the next write would tell.
#[cfg(unix)]
pub fn is_stdout_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut polled, Some(&Timespec::default())).is_ok()
        && polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
pub fn is_stdout_closed() -> bool {
    false
}

/// The mark on an error of [`Output`].
#[derive(Debug)]
pub struct WriteFailed {
    name: String,
    error: io::Error,
}

impl WriteFailed {
    pub fn mark(name: impl Display, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), Self { name: name.to_string(), error })
    }

    pub fn is(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|inner| inner.is::<Self>())
    }
}

impl Display for WriteFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cannot write to {}: {}", self.name, self.error)
    }
}

impl Error for WriteFailed {}

/// Escapes control characters, and the invisible ones that reorder or break lines.
pub struct Safe<'a>(pub &'a str);

impl Display for Safe<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| {
            if letter.is_control()
                || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}')
                || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            {
                letter.escape_default().fmt(formatter)
            } else {
                formatter.write_char(letter)
            }
        })
    }
}
