//! Standard output, and text that is safe on a terminal.

use std::error::Error;
use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, StdoutLock, Write};

/// Buffered standard output. Its errors are marked, because they come back mixed with the input's.
pub struct Output {
    buffer: BufWriter<StdoutLock<'static>>,
    has_failed: bool,
}

impl Output {
    pub fn new() -> Self {
        Self { buffer: BufWriter::with_capacity(64 << 10, io::stdout().lock()), has_failed: false }
    }

    #[cold]
    fn mark(&mut self, error: io::Error) -> io::Error {
        self.has_failed = true;
        io::Error::new(error.kind(), WriteFailed(error))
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

/// The mark on an error of [`Output`].
#[derive(Debug)]
pub struct WriteFailed(io::Error);

impl WriteFailed {
    pub fn is(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|inner| inner.is::<Self>())
    }
}

impl Display for WriteFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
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
