//! Writing to a caller's slice.

use crate::{Overflow, Store, Writer, copy};
use core::mem::MaybeUninit;

/// A slice up to this long is filled by way of the stack. Much of it would lack the writer's slack.
const SMALL: usize = 192;

/// Lets `write` write from the start of `output`, and gives the length. What follows is scratch.
#[inline(always)]
pub fn write_slice<E>(
    output: &mut [u8],
    write: impl for<'a> FnOnce(Writer<'a>) -> Result<Writer<'a>, E>,
) -> Result<Result<usize, Overflow>, E> {
    let mut detour = [MaybeUninit::uninit(); SMALL + Writer::SLACK];
    let is_small = output.len() <= SMALL;
    let mut store = if is_small { Store::uninit(&mut detour) } else { Store::slice(output) };
    let written = write(Writer::new(&mut store))?.finish();
    Ok(match written {
        Ok(needed) if needed > output.len() => Err(Overflow { needed }),
        Ok(len) if is_small => {
            // SAFETY: `write` can only return the one writer with its lifetime, which is ours, and
            // that initialised `len` bytes of `detour`. `output` has room for them.
            unsafe { copy::bytes(detour[..len].assume_init_ref(), output.as_mut_ptr()) };
            Ok(len)
        }
        _ => written,
    })
}
