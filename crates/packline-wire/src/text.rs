//! Checks of whole strings. [`Window`](crate::Window) has the shortcut for short ASCII text.

/// The bytes as text, if they are UTF-8.
#[inline(never)]
pub fn validate(bytes: &[u8]) -> Option<&str> {
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { core::str::from_utf8_unchecked(bytes) });
    }
    simdutf8::basic::from_utf8(bytes).ok()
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
