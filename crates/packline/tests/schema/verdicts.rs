//! `compare` against what happens when one real type decodes the bytes of another.

use crate::common::seeded;
use packline::schema::{Finding, Schema, UnknownVariant, compare};
use packline::{Describe, Deserialize, DeserializeOwned, Fixed, Serialize};
use proptest::{collection::vec, prelude::*, strategy::ValueTree, test_runner::TestRunner};
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;

/// What a value says, by the names of its fields. A name that one side lacks is not compared.
type Meaning = Vec<(&'static str, String)>;

/// One release of a type.
struct Release {
    name: &'static str,
    schema: Schema,
    /// Encodes a value that is made from four random numbers.
    write: fn([u64; 4]) -> (Vec<u8>, Meaning),
    read: fn(&[u8]) -> Option<Meaning>,
}

trait Sample: Describe + Serialize + DeserializeOwned {
    fn make(seeds: [u64; 4]) -> Self;
    fn meaning(&self) -> Meaning;
}

fn release<T: Sample>(name: &'static str) -> Release {
    Release {
        name,
        schema: Schema::of::<T>(),
        write: |seeds| (packline::encode(&T::make(seeds)).unwrap(), T::make(seeds).meaning()),
        // A byte after the value shows whether the reader ends where the writer did.
        read: |bytes| match packline::decode_prefix::<T>(&[bytes, &[1]].concat()) {
            Ok((value, [1])) => Some(value.meaning()),
            _ => None,
        },
    }
}

/// Whether `reader` fails on, or misreads, any of the values of `writer`.
fn is_hurt(reader: &Release, writer: &Release, samples: &[[u64; 4]]) -> bool {
    samples.iter().any(|&seeds| {
        let (bytes, sent) = (writer.write)(seeds);
        (reader.read)(&bytes).is_none_or(|got| {
            sent.iter()
                .any(|(name, sent)| got.iter().any(|(other, got)| name == other && sent != got))
        })
    })
}

/// Gives `judge` each edit from one release to another: who `compare` says is hurt, and who is.
fn each_edit(
    releases: &[Release],
    judge: impl Fn(&Release, &Release, [bool; 2], [bool; 2]) -> bool,
) {
    let number = prop_oneof![4 => (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift), 1 => 0..2u64, 1 => 0xd800..0xe000u64];
    let samples = vec(proptest::array::uniform4(number), 200);
    let samples = samples.new_tree(&mut TestRunner::new(seeded(1))).unwrap().current();
    let mut wrong = String::new();
    for (old, new) in releases.iter().flat_map(|old| releases.iter().map(move |new| (old, new))) {
        let report = compare(&old.schema, &new.schema);
        let said = [Finding::hurts_new_readers, Finding::hurts_old_readers]
            .map(|hurts| report.findings().iter().any(hurts));
        let seen = [is_hurt(new, old, &samples), is_hurt(old, new, &samples)];
        if !judge(old, new, said, seen) {
            wrong += &format!(
                "\n{} to {}: [new, old] readers hurt: {seen:?}\n{report}\n",
                old.name, new.name
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn misses_nobody(said: [bool; 2], seen: [bool; 2]) -> bool {
    said[0] >= seen[0] && said[1] >= seen[1]
}

/// Releases that are one unnamed value: how to make it, and what it says.
macro_rules! values {
    ($($type:ty: $make:expr, $show:expr;)*) => {[$({
        impl Sample for $type {
            fn make(seeds: [u64; 4]) -> Self {
                ($make as fn([u64; 4]) -> Self)(seeds)
            }
            fn meaning(&self) -> Meaning {
                vec![("", ($show as fn(&Self) -> String)(self))]
            }
        }
        release::<$type>(stringify!($type))
    }),*]};
}

#[test]
#[allow(non_local_definitions, reason = "each impl is beside its only use")]
fn numbers_are_judged_exactly() {
    let releases = values! {
        bool: |[n, ..]| n % 2 == 1, |it| u8::from(*it).to_string();
        u8: |[n, ..]| n as _, u8::to_string;
        i8: |[n, ..]| n as _, i8::to_string;
        u16: |[n, ..]| n as _, u16::to_string;
        u32: |[n, ..]| n as _, u32::to_string;
        u64: |[n, ..]| n, u64::to_string;
        i32: |[n, ..]| n as _, i32::to_string;
        i64: |[n, ..]| n as _, i64::to_string;
        char: |[n, ..]| char::from_u32(n as u32).unwrap_or('\0'), |it| u32::from(*it).to_string();
        NonZero<u32>: |[n, ..]| NonZero::new((n as u32).max(1)).unwrap(), |it| it.to_string();
        Fixed<u32>: |[n, ..]| Fixed(n as _), |it| it.0.to_string();
        Fixed<i32>: |[n, ..]| Fixed(n as _), |it| it.0.to_string();
        Fixed<u64>: |[n, ..]| Fixed(n), |it| it.0.to_string();
    };
    // The values of `bool` are also those of any varint, but no advice should rest on that.
    each_edit(&releases, |old, new, said, seen| {
        said == seen || [old.name, new.name].contains(&"bool") && misses_nobody(said, seen)
    });
}

#[test]
#[allow(non_local_definitions, reason = "each impl is beside its only use")]
fn collections_are_judged_exactly() {
    fn bag<T: Ord + std::fmt::Debug>(items: impl IntoIterator<Item = T>) -> String {
        let mut items = Vec::from_iter(items);
        items.sort();
        format!("{items:?}")
    }
    fn pairs<C: FromIterator<(u8, u8)>>(seeds: [u64; 4]) -> C {
        seeds.into_iter().map(|n| (n as u8 % 3, (n >> 2) as u8 % 2)).collect()
    }
    let entries = values! {
        Vec<(u8, u8)>: pairs, |it| bag(it);
        Box<[(u8, u8)]>: pairs, |it| bag(it);
        std::collections::BinaryHeap<(u8, u8)>: pairs, |it| bag(it);
        BTreeSet<(u8, u8)>: pairs, |it| bag(it);
        BTreeMap<u8, u8>: pairs, |it| bag(it);
        indexmap::IndexMap<u8, u8>: pairs, |it| bag(it);
    };
    each_edit(&entries, |_, _, said, seen| said == seen);
    let text = values! {
        Vec<u8>: |seeds| seeds.map(|n| n as u8).into(), |it| bag(it);
        String: |seeds| seeds.map(|n| char::from(n as u8)).iter().collect(), |it| bag(it.bytes());
        arrayvec::ArrayString<2>: |[n, ..]| char::from(n as u8).to_string().parse().unwrap(), |it| bag(it.bytes());
        std::ffi::CString: |seeds| std::ffi::CString::new(seeds.map(|n| n as u8 | 1)).unwrap(), |it| bag(it.as_bytes());
    };
    each_edit(&text, |_, _, said, seen| said == seen);
}

/// Releases of a struct. Only the fields in brackets say anything: the others are out of use.
macro_rules! structs {
    ($($name:ident $(($version:literal))? { $($(#[$attribute:meta])? $field:ident: $type:ty),* } [$($used:ident)*];)*) => {[$({
        #[derive(Serialize, Deserialize, Describe)]
        $(#[packline(version = $version)])?
        struct $name { $($(#[$attribute])? $field: $type),* }
        impl Sample for $name {
            fn make(seeds: [u64; 4]) -> Self {
                Self { $($field: seeds[usize::from(stringify!($field).as_bytes()[0] - b'a')] as _),* }
            }
            fn meaning(&self) -> Meaning {
                vec![$((stringify!($used), self.$used.to_string())),*]
            }
        }
        release::<$name>(stringify!($name))
    }),*]};
}

#[test]
fn edits_of_a_struct() {
    let releases = structs! {
        Plain { a: u32, b: u32 } [a b];
        PlainLonger { a: u32, b: u32, c: u32 } [a b c];
        First(1) { a: u32, b: u32 } [a b];
        Swapped(1) { b: u32, a: u32 } [a b];
        Widened(1) { a: u32, b: u64 } [a b];
        FixedWidth(1) { a: u32, #[packline(fixed)] b: u32 } [a b];
        SameVersion(1) { a: u32, b: u32, c: u32 } [a b c];
        Announced(1) { #[packline(removed = 2)] a: u32, b: u32 } [a b];
        Foretold(1) { #[packline(since = 2, inserted)] c: u32, a: u32, b: u32 } [a b];
        Second(2) { a: u32, b: u32 } [a b];
        NoSince(2) { a: u32, b: u32, c: u32 } [a b];
        Appended(2) { a: u32, b: u32, #[packline(since = 2)] c: u32 } [a b];
        Inserted(2) { #[packline(since = 2, inserted)] c: u32, a: u32, b: u32 } [a b];
        Retired(2) { #[packline(retired = 2)] a: u32, b: u32 } [b];
        Removed(2) { #[packline(removed = 2)] a: u32, b: u32 } [b];
        RemovedLast(2) { a: u32, #[packline(removed = 2)] b: u32 } [a];
    };
    // A release also answers for data of its earlier versions, which these writers cannot make, and
    // for retirements. So a verdict is exact only between releases that have no such past.
    let has_no_past = |release: &Release| release.schema.to_json().contains("\"version\": 1");
    let version = |release: &Release| packline::peek_version(&(release.write)([1; 4]).0).unwrap();
    each_edit(&releases, |old, new, said, seen| match has_no_past(old) {
        true => said == seen,
        false if version(new) < version(old) => said != [false; 2],
        false => misses_nobody(said, seen),
    });
}

/// Releases of an enum whose variants each hold a number.
macro_rules! enums {
    ($($(#[$open:meta])? $name:ident { $($(#[$attribute:meta])? $variant:ident($type:ty)),* $(; $other:ident)? })*) => {[$({
        #[derive(Serialize, Deserialize, Describe)]
        $(#[$open])?
        enum $name { $($(#[$attribute])? $variant($type),)* $(#[packline(other)] $other(UnknownVariant))? }
        impl Sample for $name {
            fn make([choice, number, ..]: [u64; 4]) -> Self {
                let mut all = vec![$(Self::$variant(number as _)),*];
                all.swap_remove(choice as usize % all.len())
            }
            fn meaning(&self) -> Meaning {
                match self {
                    $(Self::$variant(number) => vec![("", format!("{} {number}", stringify!($variant)))],)*
                    // Taking a variant that it has for an unknown one is a misreading too.
                    $(Self::$other(_) => vec![("A", "unknown".into()), ("B", "unknown".into())],)?
                }
                .into_iter()
                .chain([$(matches!(self, Self::$variant(_)).then(|| (stringify!($variant), String::new()))),*].into_iter().flatten())
                .collect()
            }
        }
        release::<$name>(stringify!($name))
    }),*]};
}

#[test]
fn edits_of_an_enum_are_judged_exactly() {
    let releases = enums! {
        Two { A(u32), B(u32) }
        Three { A(u32), B(u32), C(u32) }
        Swapped { B(u32), A(u32) }
        Widened { A(u32), B(u64) }
        Pinned { #[packline(index = 1)] B(u32) }
        #[packline(open)] OpenTwo { A(u32), B(u32) }
        #[packline(open)] KeepingTwo { A(u32), B(u32); Other }
        #[packline(open)] KeepingThree { A(u32), B(u32), C(u32); Other }
        #[packline(open)] KeepingMoved { A(u32), #[packline(index = 7)] B(u32); Other }
    };
    each_edit(&releases, |_, _, said, seen| said == seen);
}
