//! Checks of whole strings. [`Window`](crate::Window) has the shortcut for short ASCII text.

/// simdutf8 checks shorter text a character at a time.
const VECTOR_BLOCK: usize = 64;
const WORTH_PADDING: usize = 10;

/// The bytes as text, if they are UTF-8.
#[inline(never)]
pub fn validate(bytes: &[u8]) -> Option<&str> {
    if crate::SMALL {
        return core::str::from_utf8(bytes).ok();
    }
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { core::str::from_utf8_unchecked(bytes) });
    }
    if !(WORTH_PADDING..VECTOR_BLOCK).contains(&bytes.len()) {
        return simdutf8::basic::from_utf8(bytes).ok();
    }
    let mut padded = [0; VECTOR_BLOCK];
    // SAFETY: `padded` is longer than `bytes`. Trailing NULs finish no character, so `bytes` is
    // UTF-8 if the whole is.
    unsafe {
        crate::copy::short(bytes, padded.as_mut_ptr());
        simdutf8::basic::from_utf8(&padded).ok().map(|_| core::str::from_utf8_unchecked(bytes))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn agrees_with_the_standard_library(
            text in "[a-z]{0,90}|[a-zа-я日本😀]{0,40}|.{0,40}",
            damage: Option<(prop::sample::Index, u8)>,
        ) {
            let mut bytes = text.into_bytes();
            if let Some((index, byte)) = damage.filter(|_| !bytes.is_empty()) {
                *index.get_mut(&mut bytes) = byte;
            }
            assert_eq!(super::validate(&bytes), core::str::from_utf8(&bytes).ok());
        }
    }
}
