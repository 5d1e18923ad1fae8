//! Writing to a caller's slice.

use crate::{Overflow, Store, Writer};

/// Lets `write` write from the start of `output`, and gives the length. What follows stays as it was.
#[inline(always)]
pub fn write_slice<E>(
    output: &mut [u8],
    write: impl for<'a> FnOnce(Writer<'a, true>) -> Result<Writer<'a, true>, E>,
) -> Result<Result<usize, Overflow>, E> {
    Ok(write(Writer::over(&mut Store::slice(output)))?.finish())
}
