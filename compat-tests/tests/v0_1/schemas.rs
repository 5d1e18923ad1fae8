//! Schemas: comparing them, and reading payloads by them.

use crate::{Order, order_bytes, stored};
use packline::schema::{self, Finding, Inspection, Report, Schema, SchemaError, Span};
use packline::{Config, ErrorKind, Result};
use std::ops::Range;

#[test]
fn comparing() {
    let report: Report = schema::compare(&Schema::of::<Vec<u32>>(), &Schema::of::<[u64]>());
    assert!(!report.is_compatible());
    let findings: &[Finding] = report.findings();
    let [finding] = findings else { panic!("{report}") };
    assert!(finding.is_break() && finding.hurts_old_readers() && !finding.hurts_new_readers());
    let [_, change, advice]: [&str; 3] = [finding.path(), finding.change(), finding.advice()];
    assert!(!change.is_empty() && !advice.is_empty());
    assert!(schema::compare(&Schema::of::<String>(), &Schema::of::<str>()).is_compatible());
}

#[test]
fn files() {
    let text: String = Schema::of::<u32>().to_json();
    let read: Result<Schema, SchemaError> = Schema::from_json(stored("u32.json", text.as_bytes()));
    assert_eq!(read, Ok(Schema::of::<u32>()));
    assert_eq!(Schema::from_json(text.as_str()), read);
    assert!(Schema::from_json("{").is_err());
}

#[test]
fn inspecting() -> Result<()> {
    let (schema, bytes) = (Schema::of::<Order>(), order_bytes());
    let inspection: Inspection = schema::inspect::<Order>(&bytes);
    assert!(inspection.error().is_none());
    let spans: &[Span] = inspection.spans();
    let Span { range, path, value, .. } = spans[0].clone();
    let first: (Range<usize>, String, String) = (range, path, value);
    assert_eq!(first, (0..2, "id".into(), "300".into()));

    let mut streamed = Vec::new();
    let () = schema.inspect_each(&bytes[..], &Config::new(), |span: Span| {
        streamed.push(span);
        Ok(())
    })?;
    assert_eq!(streamed, spans);
    let cut: Inspection = schema.inspect(&bytes[..4]);
    assert_eq!(cut.error().map(packline::Error::kind), Some(ErrorKind::Truncated));

    let mut json = Vec::new();
    let () = schema.write_json(&bytes[..], &mut json, &Config::new())?;
    assert!(json.starts_with(br#"{"id":300,"#));
    Ok(())
}
