//! The structs and enums that the vectors' schemas describe.

use packline::schema::{Unknown, UnknownVariant};
use packline::{Columnar, Describe, Deserialize, Serialize};
use serde_json::Value;

use crate::sample::{Random, Sample, like, sample};

macro_rules! derive {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize, Describe, Columnar)]
        $item
    )*};
}

/// Derives for each struct. The fields after a `;` are not in a canonical value's JSON.
macro_rules! structs {
    ($($(#[$mark:meta])* $name:ident {
        $($(#[$own:meta])* $field:ident: $type:ty),* $(; $(#[$unlisted_own:meta])* $unlisted:ident: $unlisted_type:ty)?
    })*) => {$(
        #[derive(Serialize, Deserialize, Describe, Columnar)]
        $(#[$mark])*
        pub struct $name {
            $($(#[$own])* $field: $type,)*
            $($(#[$unlisted_own])* $unlisted: $unlisted_type)?
        }

        sample!(
            [] $name,
            |_json| Self { $($field: Sample::from_json(&_json[stringify!($field)]),)* $($unlisted: Default::default())? },
            |_random| Self { $($field: Sample::random(_random),)* $($unlisted: Default::default())? }
        );
    )*};
}

structs! {
    Empty {}
    Record { id: u64, #[packline(fixed)] hash: u32, name: String; #[packline(skip)] _seen: bool }
    Tree { label: u8, children: Vec<Tree> }
    #[packline(version = 2)]
    Two { a: u8, #[packline(since = 2)] b: u8 }
    #[packline(version = 2)]
    Keeper { a: u8, #[packline(since = 2)] b: u8; #[packline(unknown)] rest: Unknown }
    #[packline(version = 1)]
    Outer { inner: Two, text: String }
    #[packline(version = 2)]
    Retired { #[packline(retired = 2)] a: u8 }
    #[packline(version = 2, describe_defaults)]
    Limits {
        #[packline(retired = 2, default = "seven")] old: u8,
        #[packline(since = 2, default = "three_hundred")] size: u16
    }
}

fn seven() -> u8 {
    7
}

fn three_hundred() -> u16 {
    300
}

derive! {
    pub struct Pair(u8, i16);

    pub struct Maybe(Option<u8>);

    #[derive(Default)]
    #[packline(version = 4)]
    pub struct Life {
        #[packline(retired = 2, removed = 3)]
        old: bool,
        #[packline(since = 4, inserted)]
        added: u16,
        kept: u8,
        #[packline(unknown)]
        rest: Unknown,
    }

    #[derive(Default)]
    #[packline(version = 1)]
    pub struct Announced {
        #[packline(removed = 2)]
        leaving: u8,
        #[packline(since = 2, inserted)]
        coming: u16,
        kept: u8,
        #[packline(unknown)]
        rest: Unknown,
    }

    pub enum Plain {
        Unit,
        Named { x: u16, y: u8 },
        Newtype(bool),
    }

    pub enum Sparse {
        #[packline(index = 5)]
        Low,
        #[packline(index = 300)]
        Middle(u8, u8),
        #[packline(index = 4294967295)]
        High,
    }

    #[packline(open)]
    pub enum Open {
        Unit,
        Text(String),
        Flag(bool),
    }

    #[packline(open)]
    pub enum Catching {
        Unit,
        Text(String),
        Flag(bool),
        #[packline(other)]
        Other(UnknownVariant),
    }
}

like!([] Pair, (u8, i16), |(first, second)| Self(first, second));

impl Sample for Maybe {
    const NULLABLE: bool = true;

    fn from_json(json: &Value) -> Self {
        Self(Sample::from_json(json))
    }

    fn random(random: &mut Random) -> Self {
        Self(Sample::random(random))
    }
}

sample!(
    [] Life,
    |json| Self { added: u16::from_json(&json["added"]), kept: u8::from_json(&json["kept"]), ..Self::default() },
    |random| Self { old: true, added: u16::random(random), kept: u8::random(random), ..Self::default() }
);
sample!(
    [] Announced,
    |json| Self { leaving: u8::from_json(&json["leaving"]), kept: u8::from_json(&json["kept"]), ..Self::default() },
    |random| Self { leaving: u8::random(random), coming: 1, kept: u8::random(random), ..Self::default() }
);

/// Lists an enum's variants, each with its fields and their places in the variant's JSON.
macro_rules! variants {
    ($name:ty: $($variant:ident { $($field:tt $pointer:literal),* }),*) => {
        sample!(
            [] $name,
            |json| {
                $(if json == stringify!($variant) || json.get(stringify!($variant)).is_some() {
                    return Self::$variant {
                        $($field: Sample::from_json(json[stringify!($variant)].pointer($pointer).unwrap())),*
                    };
                })*
                panic!("{json} is no variant")
            },
            |random| {
                let makers: &[fn(&mut Random) -> Self] =
                    &[$(|_random| Self::$variant { $($field: Sample::random(_random)),* }),*];
                makers[random.below(makers.len() as u32) as usize](random)
            }
        );
    };
}

variants!(Plain: Unit {}, Named { x "/x", y "/y" }, Newtype { 0 "" });
variants!(Sparse: Low {}, Middle { 0 "/0", 1 "/1" }, High {});
variants!(Open: Unit {}, Text { 0 "" }, Flag { 0 "" });
variants!(Catching: Unit {}, Text { 0 "" }, Flag { 0 "" });
