//! Whether two schemas can read each other's data.

mod enums;
mod members;
mod regroup;
mod report;
mod shapes;
mod versions;

pub use report::{Finding, Report};

use crate::schema::Schema;
use packline_codec::__backend::Shape;
use report::Hurt;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Two files can pair each type of one with each of the other, so the work has a bound. It is
/// counted in parts visited.
const MOST_WORK: usize = 1 << 24;
/// What one member or variant counts as, since it gets a path and a place in the queue.
const MEMBER_WORK: usize = 16;

/// Judges an edit by what the bytes mean, not by the Rust types.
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
    let path = if let Shape::Named(name) = &new.root { name } else { "(root)" };
    let mut comparison = Comparison {
        old,
        new,
        waiting: VecDeque::new(),
        seen: BTreeSet::new(),
        places: BTreeMap::new(),
        findings: Vec::new(),
        work: 0,
    };
    let root = Place { path: path.into(), at_risk: Hurt::BOTH };
    comparison.later(&old.root, &new.root, root.clone());
    while let Some((old, new, place)) = comparison.waiting.pop_front()
        && comparison.spend(MEMBER_WORK)
    {
        comparison.shapes(old, new, &place);
    }
    if comparison.work > MOST_WORK {
        let advice = "make the edit in smaller steps, or keep a schema for each part";
        comparison.note(&root, Hurt::BOTH, "the schemas are too large to compare in full", advice);
    }
    comparison.findings.sort_by_key(|finding| !finding.is_break());
    Report(comparison.findings)
}

/// A place in a value, and the readers who ever meet the other side's bytes there.
#[derive(Clone)]
struct Place {
    path: String,
    at_risk: Hurt,
}

impl Place {
    fn join(&self, step: impl std::fmt::Display) -> Self {
        // A chain of thousands of types must not cost memory by the square.
        let start = self.path.ceil_char_boundary(self.path.len().saturating_sub(400));
        let cut = if start > 0 { "..." } else { "" };
        Self { path: format!("{cut}{}{step}", &self.path[start..]), at_risk: self.at_risk }
    }

    fn field(&self, name: &str) -> Self {
        self.join(format_args!(".{name}"))
    }

    fn only(&self, readers: Hurt) -> Self {
        Self { path: self.path.clone(), at_risk: self.at_risk.and(readers) }
    }
}

/// Works through a queue, so that recursive and very deep types need no stack.
struct Comparison<'a> {
    old: &'a Schema,
    new: &'a Schema,
    waiting: VecDeque<(&'a Shape, &'a Shape, Place)>,
    seen: BTreeSet<(Identity<'a>, Identity<'a>, Hurt)>,
    /// The index of the finding for each path and change.
    places: BTreeMap<(String, String), usize>,
    findings: Vec<Finding>,
    work: usize,
}

/// A named type is the same wherever it is used; any other shape is known by its address.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    Named(&'a str),
    Inline(*const Shape),
}

impl<'a> Comparison<'a> {
    /// False once the work is over its bound, which the report then gives as a break.
    fn spend(&mut self, work: usize) -> bool {
        self.work = self.work.saturating_add(work);
        self.work <= MOST_WORK
    }

    fn later(&mut self, old: &'a Shape, new: &'a Shape, place: Place) {
        let identity = |shape: &'a Shape| match shape {
            Shape::Named(name) => Identity::Named(name),
            _ => Identity::Inline(shape),
        };
        if place.at_risk != Hurt::NOBODY
            && self.seen.insert((identity(old), identity(new), place.at_risk))
        {
            self.waiting.push_back((old, new, place));
        }
    }

    /// Notes a change that would hurt `hurt`, as far as they are at risk there.
    fn note(&mut self, place: &Place, hurt: Hurt, change: impl ToString, advice: &'static str) {
        let (path, change, hurt) =
            (place.path.clone(), change.to_string(), hurt.and(place.at_risk));
        let index =
            *self.places.entry((path.clone(), change.clone())).or_insert(self.findings.len());
        match self.findings.get_mut(index) {
            Some(known) => known.hurt = known.hurt.or(hurt),
            None => self.findings.push(Finding { path, change, advice, hurt }),
        }
    }
}
