//! Decides whether a value is read back as it was written.
//!
//! Only proof refuses. Names that differ are none, since a type may rename one side. A value that
//! changes is none, since a reader may normalize it. But a part that the reader takes for another,
//! and that comes back changed, is proof. So are bytes that the reader cannot follow to their end.

use super::forms::{Form, KeySet, Site};
use super::record::Write;
use super::reread::{Read, Reading};
use super::sample::{Extent, Part, Role, Sample};
use crate::failure::not_self_describing;
use alloc::{collections::BTreeSet, vec::Vec};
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
        let unmatched = || sample.parts.iter().filter(|part| !part.is_matched.get());
        let mut again = None;
        let mut write_again = |write: Write<'_>| {
            let expected: BTreeSet<_> = unmatched().map(|part| part.content).collect();
            if !expected.is_empty() {
                let mut sample = Sample::new(Extent::Whole, self.check_stack);
                sample.expected = expected;
                again = sample.record(self.root, write);
            }
        };
        let outcome =
            catch(|| reading.run(self.read, &sample.bytes, self.max_depth, &mut write_again));
        let Some(outcome) = outcome else { return Some(Verdict::Untestable) };
        if let Err(error) = outcome {
            let asked = reading.asked_for_description.get();
            let reached = |part: &&Part| error.offset().is_some_and(|end| part.bytes.start <= end);
            return Some(match (error.kind(), unmatched().find(reached)) {
                (ErrorKind::Unsupported, _) if asked => Verdict::Refused(error),
                (_, _) if asked => Verdict::Refused(not_self_describing()),
                (ErrorKind::Unsupported, _) => return None,
                (_, Some(part)) => Verdict::Refused(misread(part)),
                // The type objects to this value, or needs state that only a real read sets up.
                (ErrorKind::Custom | ErrorKind::LimitExceeded, None) => Verdict::Undecided,
                (_, None) => Verdict::Refused(unreadable().with_text(&error)),
            });
        }
        let Some(again) = again else {
            return Some(if unmatched().count() == 0 {
                Verdict::Agrees
            } else {
                Verdict::Undecided
            });
        };
        Some(match unmatched().find(|part| again.expected.contains(&part.content)) {
            Some(changed) => Verdict::Refused(misread(changed)),
            None if unmatched().any(|part| self.may_hide_loss(sample, part, lends)) => {
                Verdict::Undecided
            }
            None => Verdict::Agrees,
        })
    }

    /// Whether `part` is a part that came back only because it has its default: it is zero, and stays so
    /// when the reader is given a one, or a string of one letter.
    fn may_hide_loss(&self, sample: &Sample<'_>, part: &Part, lends: bool) -> bool {
        let [zero, other] = [true, false].map(|is_zero| part.site.key(Form::content(is_zero)));
        if part.content.0 != zero || part.bytes.is_empty() {
            return false;
        }
        let stays_zero = |head: &[u8]| {
            let start = part.bytes.start;
            let bytes = [&sample.bytes[..start], head, &sample.bytes[start + 1..]].concat();
            let mut again = None;
            let mut write_again = |write: Write<'_>| {
                again = Sample::new(Extent::Whole, self.check_stack).record(self.root, write);
            };
            let reading = Reading { lends, ..Reading::default() };
            catch(|| reading.run(self.read, &bytes, self.max_depth, &mut write_again))?.ok()?;
            Some(!again?.keys.all().contains(&other))
        };
        CATCHES_PANICS && stays_zero(&[1]).or_else(|| stays_zero(b"\x01a")) == Some(true)
    }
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
