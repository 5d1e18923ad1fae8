//! The schemas in a log, and whether a type can read their records.

use crate::rename::unrelated;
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

    /// Its schema file without white space, which would be a tenth of a small log.
    pub(crate) fn of(schema: &Schema) -> Self {
        let (mut text, mut is_quoted, mut is_escaped) =
            (schema.to_json().into_bytes(), false, false);
        text.retain(|&byte| {
            is_quoted ^= byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_quoted || !byte.is_ascii_whitespace()
        });
        Self::parse(&text)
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

    /// Fails, with the findings, if a type with the schema `own` would misread a record of this one.
    /// It may refuse some, as a `u32` does a large `u64`.
    pub(crate) fn check_reader(&self, own: &Schema, accepts_rename: bool) -> Result<()> {
        self.check(own, accepts_rename, |finding| !finding.only_fails())
    }

    /// Fails unless that type reads every record of this one, so that one type reads a whole log.
    pub(crate) fn check_writer(&self, own: &Schema, accepts_rename: bool) -> Result<()> {
        self.check(own, accepts_rename, |_| true)
    }

    /// An unknown schema passes, since it gives nothing to compare.
    fn check(
        &self,
        own: &Schema,
        accepts_rename: bool,
        counts: fn(&Finding) -> bool,
    ) -> Result<()> {
        if self.is_unknown() {
            return Ok(());
        }
        let stored = self.get()?;
        let breaks = |old, new, hurts_reader: fn(&Finding) -> bool| -> Vec<String> {
            let report = compare(old, new);
            let findings = report.findings().iter().filter(|it| hurts_reader(it) && counts(it));
            findings.map(Finding::to_string).collect()
        };
        // Either may be the later version, and `compare` calls a falling version a break.
        let mut findings = breaks(stored, own, Finding::hurts_new_readers);
        if !findings.is_empty() {
            let as_older = breaks(own, stored, Finding::hurts_old_readers);
            findings = std::cmp::min_by_key(findings, as_older, Vec::len);
        }
        let text = match unrelated(stored, own) {
            _ if !findings.is_empty() => {
                format!("the type cannot read a schema in the log:\n{}", findings.join("\n"))
            }
            Some((was, is)) if !accepts_rename => format!(
                "the log holds another type: {was:?} shares no name with {is:?}; \
                 if it was renamed, see Options::with_rename"
            ),
            _ => return Ok(()),
        };
        Err(fault!(Invalid, "").with_text(&text))
    }
}

/// Fails, as a [`Reader`](crate::Reader) does, unless a type with the schema `own` reads `stored`.
pub fn check_reader(stored: &Arc<Schema>, own: &Schema) -> Result<()> {
    StoredSchema { text: Arc::default(), parsed: Some(Ok(stored.clone())) }.check_reader(own, false)
}
