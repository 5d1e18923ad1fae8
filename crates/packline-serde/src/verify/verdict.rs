//! Decides whether a value is read back as it was written.
//!
//! Only proof refuses. Names that differ are none, since a type may rename one side. A value that
//! changes is none, since a reader may normalize it. But a part that the reader takes for another,
//! and that comes back changed, is proof. So are bytes that the reader cannot follow to their end.

use super::forms::{KeySet, Site};
use super::record::Write;
use super::reread::{Read, Reading};
use super::sample::{Extent, Part, Role, Sample, digest};
use crate::failure::not_self_describing;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use packline_codec::{Error, ErrorKind, Result, fault};

/// A reader may panic on bytes that its writer never gives, such as those of a shortened value. So it
/// gets those only where a panic can be caught.
const CATCHES_PANICS: bool = cfg!(all(feature = "std", panic = "unwind"));

/// The bytes of the samples that readers have borrowed from, which are never freed. Past `LENT_FREELY`,
/// each set of forms is lent only once, so a program that keeps writing a refused value does not grow.
static LENT: AtomicUsize = AtomicUsize::new(0);
const LENT_FREELY: usize = 16 << 10;
const LONGEST_LOAN: usize = 1 << 20;

/// A value and its type's reader, with no type parameter, so that this file is compiled once.
pub(super) struct Subject<'a> {
    pub(super) root: Site,
    pub(super) max_depth: usize,
    pub(super) check_stack: &'a dyn Fn() -> Result<()>,
    pub(super) write: Write<'a>,
    pub(super) read: Read<'a>,
}

enum Verdict {
    Agrees,
    Refused(Error),
    /// Another value with these forms may tell.
    Undecided,
    /// The reader cannot be tried.
    Untestable,
}

impl Subject<'_> {
    /// Tries ever larger samples, since a reader may object to what a small one leaves out.
    pub(super) fn verify(&self, new_forms: &KeySet) -> Result<()> {
        let mut verdict = None;
        for extent in [Extent::Heads, Extent::Distinct, Extent::Whole] {
            if extent != Extent::Whole && (!CATCHES_PANICS || verdict.is_some()) {
                continue;
            }
            let recorded =
                catch(|| Sample::new(extent, self.check_stack).record(self.root, self.write));
            let Some(sample) = recorded.flatten() else { break };
            let shown: Vec<_> = new_forms.all().intersection(sample.keys.all()).collect();
            if !sample.is_whole && shown.len() < new_forms.all().len() {
                continue;
            }
            let remember = || {
                shown.iter().copied().chain(&sample.uniform).for_each(|key| key.remember());
                Ok(())
            };
            match (self.judge(&sample), &verdict) {
                (Verdict::Untestable, Some(Verdict::Refused(_))) => {}
                (Verdict::Agrees, _) => return remember(),
                (Verdict::Untestable, _) if sample.is_whole => return remember(),
                (other, _) => verdict = Some(other),
            }
            if sample.is_whole {
                break;
            }
        }
        if let Some(Verdict::Refused(error)) = verdict { Err(error) } else { Ok(()) }
    }

    fn judge(&self, sample: &Sample<'_>) -> Verdict {
        if let Some(verdict) = self.compare(sample, false) {
            return verdict;
        }
        let [tried, refused] =
            [0, 2].map(|topic| sample.keys.summary(topic + usize::from(sample.is_whole)));
        let lent = LENT.load(Relaxed).saturating_add(sample.bytes.len());
        if lent > LENT_FREELY {
            if refused.is_known() {
                return Verdict::Refused(
                    unreadable().with_text(&"as with an earlier value like it"),
                );
            } else if tried.is_known() || sample.bytes.len() > LONGEST_LOAN {
                return Verdict::Untestable;
            }
        }
        LENT.store(lent, Relaxed);
        let verdict = self.compare(sample, true).unwrap_or(Verdict::Untestable);
        if let Verdict::Refused(_) = verdict { refused } else { tried }.remember();
        verdict
    }

    /// `None` if the reader needs to borrow.
    fn compare(&self, sample: &Sample<'_>, lends: bool) -> Option<Verdict> {
        let reading = Reading { parts: &sample.parts, lends, ..Reading::default() };
        let again = match self.round_trip(&reading, &sample.bytes) {
            Some(Ok(Some(again))) => again,
            Some(Ok(None)) => return Some(Verdict::Undecided),
            Some(Err(error)) => return explain(error, &reading),
            None => return Some(Verdict::Untestable),
        };
        let is_lost = |part: &Part, again: &Sample<'_>| again.expected.contains(&part.content);
        let lost = sample.parts.iter().filter(|part| is_lost(part, &again));
        if let Some(part) = lost.clone().find(|part| !part.is_matched.get()) {
            return Some(Verdict::Refused(misread(part)));
        }
        // Aliases are in the reader's list of variants too, so a name can be at its tag's place by chance.
        let mut lost = lost.filter(|part| matches!(part.role, Role::Variant(_))).peekable();
        let by_name = Reading { parts: &sample.parts, lends, by_name: true, ..Reading::default() };
        if lost.peek().is_some()
            && let Some(Ok(Some(named))) = self.round_trip(&by_name, &sample.bytes)
            && let Some(part) = lost.find(|part| !is_lost(part, &named))
        {
            return Some(Verdict::Refused(misread(part)));
        }
        let is_doubtful =
            reading.unmatched().any(|part| self.came_back_by_chance(sample, part, lends));
        Some(if is_doubtful { Verdict::Undecided } else { Verdict::Agrees })
    }

    /// Reads `bytes`, and gives a sample of the value, whose `expected` are the parts that did not come
    /// back. The outer `None` is a panic, and the inner one a value that cannot be written.
    fn round_trip(
        &self,
        reading: &Reading<'_>,
        bytes: &[u8],
    ) -> Option<Result<Option<Sample<'_>>>> {
        let mut again = None;
        let mut write_again = |write: Write<'_>| {
            let mut sample = Sample::new(Extent::Whole, self.check_stack);
            sample.expected = reading.parts.iter().map(|part| part.content).collect();
            again = sample.record(self.root, write);
        };
        let outcome = catch(|| reading.run(self.read, bytes, self.max_depth, &mut write_again))?;
        Some(outcome.map(|()| again))
    }

    /// Whether a change to `part` is lost, as it is if the part only has its default. The change is to its
    /// first bit, or else makes an empty string one letter.
    fn came_back_by_chance(&self, sample: &Sample<'_>, part: &Part, lends: bool) -> bool {
        let (before, rest) = sample.bytes.split_at(part.bytes.start);
        let loses = |head: &[u8]| {
            let bytes = [before, head, &rest[1..]].concat();
            let again =
                self.round_trip(&Reading { lends, ..Reading::default() }, &bytes)?.ok()??;
            Some(digest(&again.bytes) != digest(&bytes))
        };
        let can_change = !part.bytes.is_empty() && !matches!(part.role, Role::Variant(_));
        CATCHES_PANICS
            && can_change
            && loses(&[rest[0] ^ 1]).or_else(|| loses(b"\x01a")) == Some(true)
    }
}

/// What a reader's error means. `None` if it needs to borrow.
fn explain(error: Error, reading: &Reading<'_>) -> Option<Verdict> {
    let asked = reading.asked_for_description.get();
    // The type objects to this value, or needs state that only a real read sets up.
    let may_be_own = matches!(error.kind(), ErrorKind::Custom | ErrorKind::LimitExceeded);
    let passed = reading.unmatched().find(|part| part.bytes.start < reading.taken.get());
    let next = reading.unmatched().find(|part| Some(part.bytes.start) == error.offset());
    Some(match (error.kind(), passed.or(next.filter(|_| !may_be_own))) {
        (ErrorKind::Unsupported, _) if asked => Verdict::Refused(error),
        (_, _) if asked => Verdict::Refused(not_self_describing()),
        (ErrorKind::Unsupported, _) => return None,
        (_, Some(part)) => Verdict::Refused(misread(part)),
        (_, None) if may_be_own => Verdict::Undecided,
        (_, None) => Verdict::Refused(unreadable().with_text(&error)),
    })
}

/// `None` after a panic.
fn catch<R>(run: impl FnOnce() -> R) -> Option<R> {
    #[cfg(feature = "std")]
    return std::panic::catch_unwind(core::panic::AssertUnwindSafe(run)).ok();
    #[cfg(not(feature = "std"))]
    Some(run())
}

fn misread(part: &Part) -> Error {
    part.locate(match part.role {
        Role::Variant(name) => fault!(
            Unsupported,
            "the type's Deserialize impl has another variant, or none, at the tag of ";
            "serde counts a variant with `skip` or `skip_deserializing` when it writes and not when it \
             reads: put such variants last, and write none of them",
        )
        .with_text(&format_args!("`{name}`")),
        Role::Scalar(name) => fault!(
            Unsupported,
            "the type's Deserialize impl reads something else in the place of this ";
            "both impls must visit the same fields, with the same types: look for `serialize_with` \
             or `deserialize_with` alone, `skip_serializing`, `skip_serializing_if` and \
             `skip_deserializing`",
        )
        .with_text(&name),
        Role::Named(_) | Role::Unnamed(_) => fault!(
            Unsupported,
            "the type's Deserialize impl does not read this part where it is written";
            "both impls must visit the same fields: replace `skip_serializing` and \
             `skip_deserializing` with `skip`, and remove `skip_serializing_if`",
        ),
    })
}

fn unreadable() -> Error {
    fault!(
        Unsupported,
        "the type's Deserialize impl cannot read what its Serialize impl writes: ";
        "both must visit the same fields and variants: look for `skip_serializing`, \
         `skip_serializing_if`, `skip_deserializing`, or `skip` on a variant before others",
    )
}
