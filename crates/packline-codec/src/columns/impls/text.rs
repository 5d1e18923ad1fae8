//! Strings, owned and borrowed.

macro_rules! strings {
    ($($type:ty),*) => {$(
        columnar!(
            [] $type,
            true,
            |rows, columns, _| columns.text(rows, |text| text),
            |signature, _| signature.word("string"),
        );
    )*};
}

strings!(str, &str, alloc::string::String);

#[cfg(feature = "std")]
const _: () = {
    use std::path::{Path, PathBuf};

    macro_rules! paths {
        ($($type:ty),*) => {$(
            columnar!(
                [] $type,
                true,
                |rows, columns, _| match rows.iter().find(|path| path.to_str().is_none()) {
                    None => columns.text(rows, |path| path.to_str().unwrap_or_default()),
                    // The row encoder has the message.
                    Some(path) => crate::encoded_len(path).map(drop),
                },
                |signature, _| signature.word("string"),
            );
        )*};
    }

    paths!(Path, &Path, PathBuf);
};
