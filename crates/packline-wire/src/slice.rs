//! Writing to a caller's slice.

use crate::{Overflow, Store, Writer};

/// Lets `write` write from the start of `output`, and gives the length. What follows is scratch.
#[inline(always)]
pub fn write_slice<E>(
    output: &mut [u8],
    write: impl for<'a> FnOnce(Writer<'a>) -> Result<Writer<'a>, E>,
) -> Result<Result<usize, Overflow>, E> {
    Ok(write(Writer::new(&mut Store::slice(output)))?.finish())
}
