//! Whether two schemas can read each other's data.

mod enums;
mod members;
mod queue;
mod regroup;
mod report;
mod types;
mod versions;

pub use report::{Finding, Report};

use crate::schema::Schema;
use queue::{Comparison, MEMBER_WORK, Place};
use report::Readers;

/// Checks an edit by what the bytes mean, not by the Rust types.
///
/// ```
/// use packline::schema::{Schema, compare};
///
/// mod old { #[derive(packline::Describe)] pub struct Payment { from: u64, to: u64 } }
/// mod new { #[derive(packline::Describe)] pub struct Payment { to: u64, from: u64 } }
///
/// let report = compare(&Schema::of::<old::Payment>(), &Schema::of::<new::Payment>());
/// assert!(!report.is_compatible());
/// assert_eq!(report.findings()[0].path(), "Payment.from");
/// assert!(compare(&Schema::of::<Vec<String>>(), &Schema::of::<Box<[&str]>>()).findings().is_empty());
/// ```
pub fn compare(old: &Schema, new: &Schema) -> Report {
    if old == new {
        return Report::default();
    }
    let (old, new) = (old.plan.get(old.plan.root), new.plan.get(new.plan.root));
    let root = Place { path: new.name().unwrap_or("(root)").into(), at_risk: Readers::BOTH };
    let mut comparison = Comparison::default();
    comparison.enqueue(old, new, root.clone());
    while let Some((old, new, place)) = comparison.waiting.pop_front()
        && comparison.spend(MEMBER_WORK)
    {
        comparison.types(old, new, &place);
    }
    if !comparison.spend(0) {
        let advice = "make the edit in smaller steps, or keep a schema for each part";
        comparison.note(
            &root,
            Readers::BOTH,
            "the schemas are too large to compare in full",
            advice,
        );
    }
    comparison.findings.sort_by_key(|finding| !finding.is_break());
    Report(comparison.findings)
}
