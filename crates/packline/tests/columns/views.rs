//! `push_as` takes a type with shorter lifetimes or its view, and no type with other bytes or meanings.

use crate::common::assert_fails;
use packline::columns::{self, Builder};
use packline::{Columnar, ErrorKind, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::{borrow::Cow, num::NonZero};

#[derive(Serialize, Columnar)]
#[packline(version = 1)]
struct Line {
    sent: u32,
    received: u32,
    text: Option<String>,
    more: (Vec<u8>, Box<[String]>, HashMap<String, u8>),
}

type More<'a> = (&'a [u8], &'a [Cow<'a, str>], BTreeMap<&'a str, u8>);

/// Declares a type like the view of `Line`, and gives a value.
macro_rules! view {
    ($text:expr, $version:literal, $(#[$attribute:meta])? $first:ident: $type:ty, $second:ident) => {{
        #[derive(Serialize, Columnar)]
        #[packline(version = $version)]
        struct View<'a> { $(#[$attribute])? $first: $type, $second: u32, text: Option<&'a str>, more: More<'a> }

        let more = (&[1][..], &[Cow::Borrowed("a")][..], [("k", 2)].into());
        View { $first: 1u8.into(), $second: 2, text: Some($text), more }
    }};
}

fn line(text: &str) -> Line {
    let more = (vec![1], ["a".into()].into(), [("k".into(), 2)].into());
    Line { sent: 1, received: 2, text: Some(text.into()), more }
}

#[test]
fn a_type_with_shorter_lifetimes_stands_for_it() {
    #[derive(Serialize, Columnar)]
    struct Line<'a> {
        text: &'a str,
        #[packline(rows)]
        again: &'a str,
    }

    let (mut builder, mut bytes) = (Builder::<Line<'static>>::new(), Vec::new());
    for number in 0..3 {
        let text = number.to_string();
        builder.push_as(&Line { text: &text, again: &text }).unwrap();
    }
    builder.finish(&mut bytes).unwrap();
    assert_eq!(
        columns::decode::<(&str, &str)>(&bytes).unwrap(),
        ["0", "1", "2"].map(|it| (it, it))
    );
}

#[test]
fn a_view_stands_for_it_and_any_other_type_changes_nothing() {
    let (mut builder, mut bytes) = (Builder::<Line>::new(), Vec::new());
    builder.push(&line("one")).unwrap();
    builder.push_as(&view!("twotwo", 1, sent: u32, received)).unwrap();
    for outcome in [
        builder.push_as(&view!("swapped", 1, received: u32, sent)),
        builder.push_as(&view!("fixed", 1, #[packline(fixed)] sent: u32, received)),
        builder.push_as(&view!("as rows", 1, #[packline(rows)] sent: u32, received)),
        builder.push_as(&view!("wider", 1, sent: u64, received)),
        builder.push_as(&view!("later", 2, sent: u32, received)),
        builder.push_as(&7u8),
    ] {
        assert_fails(outcome, ErrorKind::Unsupported, "cannot stand for");
    }
    builder.push_as(&line("three")).unwrap();
    builder.finish(&mut bytes).unwrap();
    assert_eq!(bytes, columns::encode(&["one", "twotwo", "three"].map(line)).unwrap());
}

#[test]
fn a_type_with_more_values_does_not_stand_for_one_with_fewer() {
    assert!(Builder::<NonZero<u8>>::new().push_as(&0u8).is_err());
    assert!(Builder::<char>::new().push_as(&0xd800u32).is_err());
    assert!(Builder::<String>::new().push_as(&vec![0xffu8]).is_err());
    assert!(Builder::<BTreeMap<u8, u8>>::new().push_as(&vec![(1u8, 1u8); 2]).is_err());
}
