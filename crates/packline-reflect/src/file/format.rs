//! The number of a file's format.

use crate::plan::{Kind, Plan};
use packline_codec::__backend::Scalar;

/// The oldest format that can express the schema. Its file has this one, so that a schema which needs
/// nothing new keeps its text and stays readable by older releases.
pub(super) fn format_of(plan: &Plan) -> u64 {
    use Scalar::{Bool, CString, Char, Duration, F32, F64, SystemTime, Uuid};
    let needs_2 = plan.nodes.iter().any(|node| match &node.kind {
        Kind::Scalar(Bool | F32 | F64 | Char | CString | Duration | SystemTime | Uuid) => false,
        Kind::Scalar(_) | Kind::Batch(_) => true,
        Kind::Versioned(versioned) => versioned.has_upgrade.is_some(),
        _ => false,
    });
    if needs_2 { 2 } else { 1 }
}
