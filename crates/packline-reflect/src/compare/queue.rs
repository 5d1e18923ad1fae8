//! The state of a comparison: the pairs of types that wait, the findings, and the work done.

use super::report::{Finding, Readers};
use crate::plan::{Id, Type};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Two files can pair each type of one with each of the other, so the work has a bound. It is
/// counted in parts visited.
const MAX_WORK: usize = 1 << 24;
/// What one member or variant counts as, since it gets a path and a place in the queue.
pub const MEMBER_WORK: usize = 16;

/// A place in a value.
#[derive(Clone)]
pub struct Place {
    pub path: String,
    /// The readers who ever meet the other side's bytes there.
    pub at_risk: Readers,
}

impl Place {
    pub fn join(&self, step: impl std::fmt::Display) -> Self {
        // A chain of thousands of types must not take quadratic memory.
        let start = self.path.ceil_char_boundary(self.path.len().saturating_sub(400));
        let cut = if start > 0 { "..." } else { "" };
        Self { path: format!("{cut}{}{step}", &self.path[start..]), at_risk: self.at_risk }
    }

    pub fn field(&self, name: &str) -> Self {
        self.join(format_args!(".{name}"))
    }

    pub fn only(&self, readers: Readers) -> Self {
        Self { path: self.path.clone(), at_risk: self.at_risk.and(readers) }
    }
}

/// Works through a queue, so that recursive and very deep types need no stack.
#[derive(Default)]
pub struct Comparison<'a> {
    pub waiting: VecDeque<(Type<'a>, Type<'a>, Place)>,
    pub findings: Vec<Finding>,
    seen: BTreeSet<(Id, Id, Readers)>,
    /// The index of the finding for each path and change.
    places: BTreeMap<(String, String), usize>,
    work: usize,
}

impl<'a> Comparison<'a> {
    /// False once the work is over its bound, which the report then gives as a break.
    pub fn spend(&mut self, work: usize) -> bool {
        self.work = self.work.saturating_add(work);
        self.work <= MAX_WORK
    }

    /// Has the two types compared, unless they already were for these readers.
    pub fn enqueue(&mut self, old: Type<'a>, new: Type<'a>, place: Place) {
        if place.at_risk != Readers::NONE && self.seen.insert((old.id, new.id, place.at_risk)) {
            self.waiting.push_back((old, new, place));
        }
    }

    /// Notes a change that would hurt `hurt`, as far as they are at risk there.
    pub fn note(
        &mut self,
        place: &Place,
        hurt: Readers,
        change: impl ToString,
        advice: &'static str,
    ) {
        self.add(place, hurt, change.to_string(), advice, false);
    }

    /// As `note`, where `hurt` refuses some values and reads the others right.
    pub fn note_failure(
        &mut self,
        place: &Place,
        hurt: Readers,
        change: impl ToString,
        advice: &'static str,
    ) {
        self.add(place, hurt, change.to_string(), advice, true);
    }

    fn add(
        &mut self,
        place: &Place,
        hurt: Readers,
        change: String,
        advice: &'static str,
        only_fails: bool,
    ) {
        let (path, hurt) = (place.path.clone(), hurt.and(place.at_risk));
        let index =
            *self.places.entry((path.clone(), change.clone())).or_insert(self.findings.len());
        match self.findings.get_mut(index) {
            Some(known) => {
                known.hurt = known.hurt.or(hurt);
                known.only_fails &= only_fails;
            }
            None => self.findings.push(Finding { path, change, advice, hurt, only_fails }),
        }
    }
}
