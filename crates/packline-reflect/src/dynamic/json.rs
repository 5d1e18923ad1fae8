//! A payload as JSON.

use super::Observer;
use super::walk::walk;
use crate::Schema;
use packline_codec::{Config, Result};
use std::fmt::Display;
use std::io::{BufRead, Write};

impl Schema {
    /// Writes the one value in `input` as JSON, losing nothing, on one line and without a newline.
    ///
    /// It streams, so after an error `output` has the start of the text. Give it a buffered writer.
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
        walk(self, input, config, &mut Json(output))
    }
}

struct Json<W>(W);

impl<W: Write> Observer for Json<W> {
    fn json(&mut self, text: &dyn Display) -> Result<()> {
        Ok(write!(self.0, "{text}")?)
    }
}
