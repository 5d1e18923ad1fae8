//! The public ways to read a payload by its schema.

use crate::inspect::{Inspection, Span, Spans};
use crate::json::Json;
use crate::schema::Schema;
use crate::walk::{Visitor, has_valid_rows, walk};
use packline_codec::{Config, Describe, Error, Result};
use packline_wire::columns::{Layout, take_varint};
use std::io::{BufRead, Write};

/// Reads payloads by a schema. Beyond the methods of [`Schema`], it checks a payload without printing
/// it, and says whether it met an opaque field.
///
/// ```
/// use packline::schema::__backend::{Coverage, Reader};
/// use packline::schema::Schema;
///
/// let schema = Schema::of::<(u8, bool)>();
/// let reader = Reader::new(&schema, &packline::Config::new());
/// assert!(matches!(reader.validate(&[7, 1][..])?, Coverage::Whole));
/// let error = reader.validate(&[7, 2][..]).unwrap_err();
/// assert_eq!(error.offset(), Some(1));
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Reader<'s> {
    schema: &'s Schema,
    config: Config,
    big_ints_as_strings: bool,
}

/// How much of a payload its schema explained.
#[derive(Debug)]
#[must_use]
pub enum Coverage {
    /// Every field that the schema lists was read.
    Whole,
    /// A versioned struct has an opaque field. The rest of its body was given as `$unknown`, and was
    /// not checked. The error locates the first such field.
    Opaque(Error),
}

impl<'s> Reader<'s> {
    /// A reader within these limits.
    pub fn new(schema: &'s Schema, config: &Config) -> Self {
        Self { schema, config: *config, big_ints_as_strings: false }
    }

    /// Makes [`write_json`](Self::write_json) put every integer of 64 bits in a string, since
    /// JavaScript would round a large one. Numbers inside a `serde_json::Value` stay numbers.
    #[must_use]
    pub fn with_big_ints_as_strings(self, big_ints_as_strings: bool) -> Self {
        Self { big_ints_as_strings, ..self }
    }

    /// Checks that `input` is one value.
    pub fn validate(&self, mut input: impl BufRead) -> Result<Coverage> {
        self.check(&mut input)
    }

    /// True if the columns of `batch` show that [`validate`](Self::validate) takes each of its rows whole,
    /// and that they fit a frame together. After false, only the rows can tell.
    #[doc(hidden)]
    pub fn accepts_columns(&self, mut batch: &[u8]) -> bool {
        let body =
            take_varint(&mut batch, 64).filter(|&len| len == batch.len() as u64).map(|_| batch);
        body.and_then(|body| Layout::parse(body).ok()).is_some_and(|layout| {
            layout.fits_frames(self.config.max_frame_len())
                && has_valid_rows(&self.schema.plan, &layout, &self.config)
        })
    }

    /// As [`Schema::write_json`].
    pub fn write_json(&self, mut input: impl BufRead, mut output: impl Write) -> Result<Coverage> {
        self.json(&mut input, &mut output)
    }

    /// As [`Schema::inspect_each`].
    pub fn inspect_each(
        &self,
        mut input: impl BufRead,
        mut show: impl FnMut(Span) -> Result<()>,
    ) -> Result<Coverage> {
        self.spans(&mut input, &mut show)
    }

    // These three are not generic, so that the walker is compiled here and not in each caller.

    fn check(&self, input: &mut dyn BufRead) -> Result<Coverage> {
        self.walk(input, ())
    }

    fn json(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<Coverage> {
        let mut json = Json::new(output, self.big_ints_as_strings);
        let coverage = self.walk(input, &mut json)?;
        json.finish()?;
        Ok(coverage)
    }

    fn spans(
        &self,
        input: &mut dyn BufRead,
        show: &mut dyn FnMut(Span) -> Result<()>,
    ) -> Result<Coverage> {
        self.walk(input, Spans(show))
    }

    fn walk(&self, input: &mut dyn BufRead, visitor: impl Visitor) -> Result<Coverage> {
        let plan = &self.schema.plan;
        let opaque = walk(plan, plan.root, input, &self.config, visitor)?;
        Ok(opaque.map_or(Coverage::Whole, Coverage::Opaque))
    }
}

/// Shows what each byte of a `T` means, as far as it can be read. Print it in a failing test.
///
/// ```
/// #[derive(packline::Describe)]
/// struct Item { name: String, gift: bool }
///
/// let found = packline::schema::inspect::<Item>(b"\x03tea\x07");
/// assert_eq!(found.spans()[0].to_string(), r#"       0..4         name = "tea""#);
/// assert_eq!(found.error().unwrap().to_string(), "invalid bool 0x07 at byte 4, in gift");
/// ```
pub fn inspect<T: Describe + ?Sized>(input: &[u8]) -> Inspection {
    Schema::of::<T>().inspect(input)
}

impl Schema {
    /// [`inspect()`] by this schema.
    pub fn inspect(&self, input: &[u8]) -> Inspection {
        let mut spans = Vec::new();
        let outcome = self.inspect_each(input, &Config::new(), |span| {
            spans.push(span);
            Ok(())
        });
        Inspection { spans, error: outcome.err() }
    }

    /// Gives `show` each span of the one value in `input` as it is read, within these limits.
    ///
    /// ```
    /// let (schema, mut paths) = (packline::schema::Schema::of::<[bool; 2]>(), Vec::new());
    /// schema.inspect_each(&[1, 0][..], &packline::Config::new(), |span| Ok(paths.push(span.path)))?;
    /// assert_eq!(paths, ["[0]", "[1]"]);
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn inspect_each(
        &self,
        input: impl BufRead,
        config: &Config,
        show: impl FnMut(Span) -> Result<()>,
    ) -> Result<()> {
        Reader::new(self, config).inspect_each(input, show).map(drop)
    }

    /// Writes the one value in `input` as JSON, losing nothing, on one line and without a newline.
    ///
    /// It streams, so after an error `output` has the start of the text.
    ///
    /// ```
    /// # use packline::{Config, schema::Schema};
    /// let value = (u128::MAX, f32::NAN, vec![0xabu8]);
    /// let mut json = Vec::new();
    /// Schema::of::<(u128, f32, Vec<u8>)>().write_json(&packline::encode(&value)?[..], &mut json, &Config::new())?;
    /// assert_eq!(json, br#"["340282366920938463463374607431768211455","NaN","ab"]"#);
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn write_json(
        &self,
        input: impl BufRead,
        output: impl Write,
        config: &Config,
    ) -> Result<()> {
        Reader::new(self, config).write_json(input, output).map(drop)
    }
}
