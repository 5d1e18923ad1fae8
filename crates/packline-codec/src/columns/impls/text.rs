//! Strings, owned and borrowed.

use alloc::string::String;

columnar!([] str, true, |rows, columns, _| columns.text(rows));

columnar!(
    [] String,
    true,
    |rows, columns, _| columns.text(rows.map(String::as_str)),
);

columnar!([] & str, true, |rows, columns, _| columns.text(rows.copied()),);

#[cfg(feature = "std")]
const _: () = {
    use std::path::{Path, PathBuf};

    columnar!([] Path, true, |rows, columns, _| columns.repeat(rows, |path, columns| match path.to_str() {
        Some(text) => columns.text(core::iter::once(text)),
        // The row encoder has the message.
        None => crate::encoded_len(path).map(drop),
    }));
    columnar!([] & Path, true, |rows, columns, _| Path::gather(rows.copied(), columns, false));
    columnar!(
            [] PathBuf,
            true,
            |rows, columns, _| Path::gather(rows.map(PathBuf::as_path), columns, false),
    );
};
