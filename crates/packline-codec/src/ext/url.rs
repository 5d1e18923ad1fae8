//! `Url` of url 2, which is a string.

use crate::impls::prelude::*;
use url::Url;

impl Serialize for Url {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        check_parses_back(self)?;
        encoder.write(self.as_str())
    }

    fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
        self.as_str().estimate_len::<FIXED>(samples)
    }
}

/// `from_file_path` and the setters can make a URL that parsing its text does not give.
fn check_parses_back(url: &Url) -> Result<()> {
    match Url::parse(url.as_str()) {
        // Equality compares only the text, and not where its parts start.
        Ok(parsed) if parsed == *url && parsed.path() == url.path() => Ok(()),
        _ => Err(fault!(
            Unsupported,
            "the URL would not be read back as it is, as when its path has `..`";
            "store Url::parse(url.as_str()), or the text",
        )),
    }
}

impl<'de> Deserialize<'de> for Url {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let (start, is_canonical) = (decoder.position(), decoder.is_canonical());
        let (url, len) = decoder.convert_str(0, |text| match Url::parse(text) {
            Ok(url) if is_canonical && url.as_str() != text => {
                Err(fault!(NonCanonical, "the URL is not in its normal form").at(start))
            }
            Ok(url) => Ok((url, text.len())),
            Err(error) => Err(fault!(Invalid, "invalid URL: ").with_text(&error).at(start)),
        })?;
        // Parsing escapes characters, so the URL can be longer than its text.
        decoder.charge(url.as_str().len().saturating_sub(len), 1, start)?;
        Ok(url)
    }
}

crate::viewable!([] Url => str);

#[cfg(feature = "describe")]
crate::describe_as!(Url => str);

#[cfg(feature = "columns")]
columnar!(
    [] Url,
    true,
    |rows, columns, _| {
        rows.iter().try_for_each(check_parses_back)?;
        columns.text(rows, Url::as_str)
    },
);

// The row decoder charges for a URL that is longer than its text.
#[cfg(feature = "columns")]
readable!([] Url, |_, _| {
    crate::columns::text(|text| Url::parse(text).ok().filter(|url| url.as_str() == text))
});
