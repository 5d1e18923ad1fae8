//! Decides whether a value is read back as it was written.
//!
//! Only proof refuses. Names that differ are none, since a type may rename one side. A value that
//! changes is none, since a reader may normalize it. But a part that the reader takes for another,
//! and that comes back changed, is proof. So are bytes that the reader cannot follow to their end.

use super::forms::{KeySet, Site};
use super::panics::{CATCHES_PANICS, catch};
use super::record::Write;
use super::reread::{Read, Reading};
use super::sample::{Extent, Part, Role, Sample, digest};
use super::stand_in::StandIns;
use crate::failure::not_self_describing;
use packline_codec::{Error, ErrorKind, Result, fault};

/// How many values with the same new forms a reader may object to before those are taken as known.
const OBJECTIONS: usize = 8;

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
    /// It came back, but perhaps by chance. Another value with these forms may tell.
    Doubtful,
    /// An impl gave an error of its own, which it may not do for another value.
    Objects,
    /// The reader cannot be tried.
    Untestable,
    /// The reader needs a stand-in at this site, or another one.
    Borrows(Site),
}

impl Subject<'_> {
    pub(super) fn verify(&self, new_forms: &KeySet) -> Result<()> {
        match self.judge(new_forms) {
            Verdict::Refused(error) => return Err(error),
            Verdict::Doubtful => return Ok(()),
            Verdict::Objects | Verdict::Borrows(_) => {
                // The table counts them too.
                let mut counts = (1..OBJECTIONS).map(|count| new_forms.summary(count));
                if let Some(count) = counts.find(|count| !count.is_known()) {
                    count.remember();
                    return Ok(());
                }
            }
            Verdict::Agrees | Verdict::Untestable => {}
        }
        new_forms.all().iter().for_each(|key| key.remember());
        Ok(())
    }

    /// Tries a small sample, and then the whole value, since a reader may need what was left out.
    fn judge(&self, new_forms: &KeySet) -> Verdict {
        let (mut stand_ins, mut earlier) = (StandIns::default(), None);
        let mut extent = if CATCHES_PANICS { Extent::Heads } else { Extent::Whole };
        loop {
            let empty =
                Sample { stand_ins: stand_ins.clone(), ..Sample::new(extent, self.check_stack) };
            let Some(sample) = catch(|| empty.record(self.root, self.write)).flatten() else {
                return Verdict::Objects;
            };
            if !new_forms.all().is_subset(sample.keys.all()) {
                extent = match extent {
                    Extent::Heads if !sample.is_whole => Extent::Distinct,
                    // The value has changed since it was written.
                    _ => return Verdict::Objects,
                };
                continue;
            }
            match self.compare(&sample) {
                Verdict::Borrows(_) if !CATCHES_PANICS => return Verdict::Untestable,
                Verdict::Borrows(site) if stand_ins.advance(site) => {}
                verdict @ (Verdict::Agrees | Verdict::Borrows(_)) => return verdict,
                // A map may have lost entries to equal stand-ins.
                verdict @ Verdict::Refused(_)
                    if sample.is_whole && stand_ins.run_out(sample.texts.len()) =>
                {
                    return earlier.unwrap_or(verdict);
                }
                verdict if sample.is_whole => return verdict,
                verdict => (extent, earlier) = (Extent::Whole, Some(verdict)),
            }
        }
    }

    fn compare(&self, sample: &Sample<'_>) -> Verdict {
        let reading = Reading { parts: &sample.parts, ..Reading::default() };
        let again = match self.round_trip(&reading, &sample.bytes) {
            Some(Ok(Some(again))) => again,
            Some(Ok(None)) => return Verdict::Objects,
            Some(Err(error)) => return explain(error, &reading, sample),
            None => return Verdict::Untestable,
        };
        let is_lost = |part: &Part, again: &Sample<'_>| again.expected.contains(&part.content);
        let lost = sample.parts.iter().filter(|part| is_lost(part, &again));
        if let Some(part) = lost.clone().find(|part| !part.is_matched.get()) {
            return Verdict::Refused(misread(part));
        }
        // Aliases are in the reader's list of variants too, so a name can be at its tag's place by chance.
        let mut lost = lost.filter(|part| matches!(part.role, Role::Variant(_))).peekable();
        let by_name = Reading { parts: &sample.parts, by_name: true, ..Reading::default() };
        if lost.peek().is_some()
            && let Some(Ok(Some(named))) = self.round_trip(&by_name, &sample.bytes)
            && let Some(part) = lost.find(|part| !is_lost(part, &named))
        {
            return Verdict::Refused(misread(part));
        }
        let is_doubtful = reading.unmatched().any(|part| self.came_back_by_chance(sample, part));
        if is_doubtful { Verdict::Doubtful } else { Verdict::Agrees }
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
    fn came_back_by_chance(&self, sample: &Sample<'_>, part: &Part) -> bool {
        let (before, rest) = sample.bytes.split_at(part.bytes.start);
        let loses = |head: &[u8]| {
            let bytes = [before, head, &rest[1..]].concat();
            let again = self.round_trip(&Reading::default(), &bytes)?.ok()??;
            Some(digest(&again.bytes) != digest(&bytes))
        };
        let can_change = !part.bytes.is_empty() && !matches!(part.role, Role::Variant(_));
        CATCHES_PANICS
            && can_change
            && loses(&[rest[0] ^ 1]).or_else(|| loses(b"\x01a")) == Some(true)
    }
}

/// What a reader's error means.
fn explain(error: Error, reading: &Reading<'_>, sample: &Sample<'_>) -> Verdict {
    let (kind, taken) = (error.kind(), reading.taken.get());
    if reading.asked_for_description.get() {
        let is_ours = kind == ErrorKind::Unsupported;
        return Verdict::Refused(if is_ours { error } else { not_self_describing() });
    }
    let mut texts = sample.texts.iter();
    let last_read = texts.find(|(text, _)| text.end == taken && error.offset() <= Some(text.start));
    if let Some(&(_, site)) = last_read
        && (kind == ErrorKind::Unsupported || sample.stand_ins.has(site))
    {
        return Verdict::Borrows(site);
    }
    // The type objects to this value, or needs state that only a real read sets up.
    let may_be_own = matches!(kind, ErrorKind::Custom | ErrorKind::LimitExceeded);
    let is_here = |part: &&Part| Some(part.bytes.start) == error.offset();
    let is_variant = |part: &&Part| matches!(part.role, Role::Variant(_));
    // If the field that objects was read in its place, so were those before it, by whatever names.
    let mut fields = reading
        .parts
        .iter()
        .filter(is_here)
        .filter(|part| matches!(part.role, Role::Named(_)))
        .peekable();
    let is_in_step = fields.peek().is_some() && fields.all(|part| part.is_matched.get());
    let mut passed = reading.unmatched().filter(|part| part.bytes.start < taken);
    let passed = passed.find(|part| is_variant(part) || !(may_be_own && is_in_step));
    let next = || reading.unmatched().filter(is_here).filter(|_| !may_be_own);
    match next().find(is_variant).or(passed).or(next().next()) {
        _ if may_be_own && !sample.stand_ins.is_empty() => Verdict::Objects,
        Some(part) => Verdict::Refused(misread(part)),
        None if may_be_own => Verdict::Objects,
        None if kind == ErrorKind::Unsupported => {
            Verdict::Refused(unreadable().with_text(&"it borrows where no string was written"))
        }
        None => Verdict::Refused(unreadable().with_text(&error)),
    }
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
