//! The schemas in a log, and whether a type can read their records.

use packline_codec::{Error, Result, fault};
use packline_reflect::{Finding, Schema, compare};
use std::sync::Arc;

/// The contents of a schema block.
#[derive(Clone, Default)]
pub(crate) struct StoredSchema {
    pub text: Arc<[u8]>,
    /// The schema, or why it is refused. `None` if it is not known.
    parsed: Option<Result<Arc<Schema>, String>>,
}

impl StoredSchema {
    pub(crate) fn parse(text: &[u8]) -> Self {
        let parse = || Schema::from_json(text).map(Arc::new).map_err(|error| error.to_string());
        Self { text: text.into(), parsed: (!text.is_empty()).then(parse) }
    }

    /// For a block whose contents cannot be had.
    pub(crate) fn refused(cause: &Error) -> Self {
        Self { text: Arc::default(), parsed: Some(Err(cause.to_string())) }
    }

    pub(crate) fn is_unknown(&self) -> bool {
        self.parsed.is_none()
    }

    pub(crate) fn get(&self) -> Result<&Arc<Schema>> {
        match &self.parsed {
            Some(Ok(schema)) => Ok(schema),
            Some(Err(cause)) => {
                Err(fault!(Unsupported, "cannot read a schema in the log: ").with_text(cause))
            }
            None => Err(fault!(Absent, "the schema of these records was lost to damage")),
        }
    }

    /// Fails, with the findings, unless a type with the schema `reader` reads the records of this
    /// one. An unknown schema passes, since it gives nothing to compare.
    pub(crate) fn check_readable(&self, reader: &Schema) -> Result<()> {
        if self.is_unknown() {
            return Ok(());
        }
        let stored = self.get()?;
        let breaks = |old, new, hurts_reader: fn(&Finding) -> bool| -> Vec<String> {
            let report = compare(old, new);
            report
                .findings()
                .iter()
                .filter(|it| hurts_reader(it))
                .map(|it| it.to_string())
                .collect()
        };
        // Either may be the later version, and `compare` calls a falling version a break.
        let as_newer = breaks(stored, reader, Finding::hurts_new_readers);
        if as_newer.is_empty() {
            return Ok(());
        }
        let as_older = breaks(reader, stored, Finding::hurts_old_readers);
        if as_older.is_empty() {
            return Ok(());
        }
        let findings = std::cmp::min_by_key(as_newer, as_older, Vec::len).join("\n");
        Err(fault!(Invalid, "the type cannot read a schema in the log:\n").with_text(&findings))
    }
}
