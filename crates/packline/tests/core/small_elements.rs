//! Elements that are a few scalars take a fast path in a sequence. A value by itself does not, and is
//! the plain twin here.

use std::fmt::Debug;
use std::num::NonZeroU16;
use std::time::Duration;

use packline::{Deserialize, DeserializeOwned, Serialize, decode_prefix, encode};
use proptest::{collection::vec, prelude::*};

use crate::common::{CANONICAL, seeded};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Counters(u16, u32, u64, i16, i32, i64);

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Flagged {
    id: u32,
    is_open: bool,
    parent: Option<u32>,
    level: u8,
    offset: Option<i16>,
    total: Option<u64>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
enum Step {
    Stop,
    Move(i16, i16),
    Wait(Option<u8>, [u8; 2]),

    #[packline(index = 130)]
    Far(u64),
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(fixed)]
struct Padded(u8, u32, bool, u16);

/// Mostly flags and short varints, so that many elements are valid.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let with = |long| vec(prop_oneof![80 => 0..2u8, 4 => 0..0x80u8, long => 0x80..=0xffu8], 0..400);
    prop_oneof![with(1), with(12), with(60)]
}

fn check<T: Serialize + DeserializeOwned + Debug + PartialEq>(body: &[u8]) {
    let (mut plain, mut rest) = (Vec::new(), body);
    let error = loop {
        match decode_prefix::<T>(rest) {
            Ok((value, after)) if plain.len() < 100 => {
                plain.push(value);
                rest = after;
            }
            outcome => break outcome.err(),
        }
    };
    // The zeros keep a count that is one too high from being refused before the bad element.
    let with_count = |count: usize, zeros| [&[count as u8], body, &vec![0; zeros]].concat();
    let input = with_count(plain.len(), 0);
    let (fast, after) = decode_prefix::<Vec<T>>(&input).unwrap();
    assert_eq!((&fast, after), (&plain, rest));

    if let Some(error) = error.filter(|error| error.kind() != packline::ErrorKind::Truncated) {
        let found = decode_prefix::<Vec<T>>(&with_count(plain.len() + 1, 300)).unwrap_err();
        let offset = error.offset().map(|offset| offset + 1 + body.len() - rest.len());
        assert_eq!((found.kind(), found.offset()), (error.kind(), offset));
        assert!(found.path().to_string().starts_with(&format!("[{}]", plain.len())), "{found}");
    }

    let mut written = vec![plain.len() as u8];
    plain.iter().for_each(|value| written.extend(encode(value).unwrap()));
    let mut roomy = Vec::with_capacity(2000);
    packline::encode_append(&plain, &mut roomy).unwrap();
    assert_eq!((&encode(&plain).unwrap(), &roomy), (&written, &written));
    assert_eq!(CANONICAL.decode_prefix::<Vec<T>>(&input).is_ok(), input.starts_with(&written));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_sequence_is_its_elements_one_by_one(body in bytes()) {
        check::<Counters>(&body);
        check::<Flagged>(&body);
        check::<Step>(&body);
        check::<Padded>(&body);
        check::<(Option<Option<u16>>, [u32; 3])>(&body);
        check::<(Result<u8, i64>, char, Duration)>(&body);
        check::<(Option<NonZeroU16>, u128, usize)>(&body);
    }
}
