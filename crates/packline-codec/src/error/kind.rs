/// The class of an [`Error`](crate::Error), to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ends inside the value. More of it might decode.
    Truncated,
    /// The bytes are no value of the type.
    Invalid,
    /// The value ends before the input does.
    TrailingBytes,
    /// The bytes are valid, but not the ones that canonical mode demands.
    NonCanonical,
    /// A limit of the [`Config`](crate::Config) was reached. The message names it.
    LimitExceeded,
    /// The output buffer is too small. The message says what is needed.
    BufferTooSmall,
    /// The format cannot hold the value, or the source cannot give it.
    Unsupported,
    /// A path leads to no bytes: past a sequence's end, into a `None`, or to a field that the payload's
    /// version does not have.
    Absent,
    /// An update in place needs another number of bytes than the old value has.
    LengthMismatch,
    /// A checked frame, a serial frame or a block of a log does not match its checksum.
    Checksum,
    /// An earlier failure left the stream inside a value or a frame, so it cannot go on.
    Poisoned,
    /// The allocator refused memory that the limits allow.
    OutOfMemory,
    /// The reader or writer failed. Its error is the `source()`.
    Io,
    /// Made by [`Error::custom`](crate::Error::custom).
    Custom,
}
