//! Finds what keeps a serde type from being read back, without any data.
//!
//! A `Deserialize` impl shows one variant of an enum each time it runs. So it is run once for every
//! part of the type, on a sample that leads to that part and is as small as can be elsewhere.

mod sample;

use self::sample::{Found, Sample, Step};
use crate::failure::{in_member, not_self_describing};
use crate::native::to_vec;
use alloc::{collections::BTreeSet, vec, vec::Vec};
use core::cell::Cell;
use packline_codec::{Error, ErrorKind, Result};
use serde::{Serialize, de::DeserializeOwned};

/// Fails if `T`, or any type in it, is written by serde in a way that cannot be read back in
/// packline's or bincode's formats. The error's path names the part. Call it in a test.
///
/// The native dialect refuses such a value when it is written. This needs no value, and also serves the
/// bincode and postcard dialects, which cannot check.
///
/// It writes small samples of each field and variant. A type that refuses its sample, as a URL does the
/// empty string, hides the skips in the structs around it, and what follows it in a tuple.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// #[serde(untagged)]
/// enum Id { Number(u64), Name(String) }
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Request { reply_to: Option<Id> }
///
/// assert_eq!(packline::serde::check::<Request>().unwrap_err().path(), "reply_to");
/// assert!(packline::serde::check::<Vec<(u8, String)>>().is_ok());
/// ```
pub fn check<T: Serialize + DeserializeOwned>() -> Result<()> {
    let (mut routes, mut seen) = (vec![Vec::<Step>::new()], BTreeSet::new());
    let mut samples_read_back = Ok(());
    while let Some(mut route) = routes.pop() {
        let found = Cell::new(None);
        if let Ok(sample) = T::deserialize(Sample::new(&route, &found)) {
            samples_read_back = samples_read_back.and_then(|()| write(&sample));
        }
        match found.get() {
            Some(Found::NeedsDescription) => return Err(locate(not_self_describing(), &route)),
            Some(Found::Parts(parts)) if parts.visitor.is_none_or(|name| seen.insert(name)) => {
                let steps = (0..parts.count).rev().map(|index| parts.step(index));
                routes.extend(steps.map(|step| [&route[..], &[step]].concat()));
            }
            Some(Found::Parts(_)) => {}
            // An earlier field refused its sample, so ask for this one alone.
            None => {
                if let Some(last) = route.last_mut().filter(|it| !it.is_alone) {
                    last.is_alone = true;
                    routes.push(route);
                }
            }
        }
    }
    samples_read_back
}

fn write<T: Serialize + DeserializeOwned>(sample: &T) -> Result<()> {
    match to_vec(sample) {
        Err(error) if error.kind() == ErrorKind::Unsupported => Err(error),
        // The type may refuse to write a value that no program would make.
        _ => Ok(()),
    }
}

fn locate(error: Error, route: &[Step]) -> Error {
    let named = route.iter().rev().filter(|step| step.is_in_path);
    named.fold(error, |error, step| in_member(error, "", step.name, step.index))
}
