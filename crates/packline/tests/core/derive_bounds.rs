//! The bounds that the derives infer, and the lints that their code must not trip.
#![deny(warnings)]

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;
use std::sync::Arc;

use packline::{Deserialize, DeserializeOwned, Fields, Serialize, decode, encode};

use crate::common::hex;

/// Puts every derive on each struct.
macro_rules! derived {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize, Fields)]
        #[cfg_attr(feature = "schema", derive(packline::Describe))]
        $item
    )*};
}

/// Asserts that a type has all the derived impls, and writes back the bytes that it reads.
macro_rules! assert_works {
    ($type:ty, $bytes:literal) => {{
        let bytes = hex($bytes);
        assert_eq!(encode(&decode::<$type>(&bytes).unwrap()).unwrap(), bytes);
        #[cfg(feature = "schema")]
        packline::schema::Schema::of::<$type>();
    }};
}

trait Payload: DeserializeOwned {}
impl Payload for u8 {}

trait Keyed {
    type Id;
}
impl Keyed for () {
    type Id = u8;
}

#[test]
fn a_parameter_may_be_declared_owned() {
    derived! {
        struct Inline<P: DeserializeOwned>(P);
        struct Inherited<P: Payload>(P, Vec<P>, Inline<P>, Option<Box<Inherited<P>>>);
        struct InClause<P>(P) where P: for<'de> Deserialize<'de>;
        struct Outside<P>(P) where for<'de> P: Deserialize<'de>;
        struct Ranked<P: for<'a> Deserialize<'a>>(P);
        struct Associated<K: Keyed>(K::Id) where K::Id: Payload;
        struct Mixed<P: Payload, Q: Copy>(BTreeMap<P, Q>, P, Q);
        #[packline(bound = "P: Serialize + for<'de> Deserialize<'de>, Q: Serialize + Deserialize<'de>")]
        struct Written<P, Q>(P, Q);
    }

    assert_works!(Inline<u8>, "07");
    assert_works!(Inherited<u8>, "07 01 08 09 00");
    assert_works!(InClause<u8>, "07");
    assert_works!(Outside<u8>, "07");
    assert_works!(Ranked<u8>, "07");
    assert_works!(Associated<()>, "07");
    assert_works!(Mixed<u8, &str>, "00 07 01 61");
    assert_works!(Written<u8, &str>, "07 01 61");
    assert_eq!(packline::get(&[7, 0, 9, 0], Inherited::<u8>::FIELDS.2).unwrap().0, 9);

    fn in_generic_code<P: Payload + Copy + Ord>() -> P {
        packline::decode_from::<Mixed<P, P>>(&[0, 7, 8][..]).unwrap().2
    }
    assert_eq!(in_generic_code::<u8>(), 8);
}

#[cfg(feature = "serde")]
#[test]
fn a_parameter_may_be_declared_owned_for_serde() {
    derived! {
        struct Both<P: serde::de::DeserializeOwned>(P);
        struct Bridged<P: serde::de::DeserializeOwned, K>(
            #[packline(serde)] P,
            #[packline(serde)] HashSet<K>,
        );
    }

    assert_works!(Both<u8>, "07");
    assert_works!(Bridged<u8, u8>, "07 01 08");
}

#[test]
fn maps_and_sets_ask_what_they_need_of_keys_and_hashers() {
    derived! {
        struct Index<S: BuildHasher + Default> { m: HashMap<u8, u8, S> }
        struct Table<K, V> { m: HashMap<K, V> }
        struct Sets<A, B, C, S>(HashSet<A, S>, Vec<BTreeSet<(B, u8)>>, Option<BinaryHeap<C>>);
        struct Trie<K, S>(HashMap<K, Trie<K, S>, S>, std::collections::BTreeMap<K, Self>);
        struct Views<'a, 'b, V, S>(HashMap<&'a str, V, S>, HashMap<&'b str, V, S>);
        struct ById<K: Keyed>(HashMap<K::Id, Table<u8, u8>>);
    }

    assert_works!(Index<RandomState>, "01 02 03");
    assert_works!(Table<String, f32>, "01 01 61 00*4");
    assert_works!(Sets<u8, u8, u8, RandomState>, "01 07 01 01 08 09 00");
    assert_works!(Trie<u8, RandomState>, "01 07 00 00 00");
    assert_works!(Views<u8, RandomState>, "01 01 61 07 00");
    assert_works!(ById<()>, "01 07 00");
    assert_eq!(packline::get(&[1, 2, 3], Table::<u8, u8>::FIELDS.m).unwrap()[&2], 3);
}

#[test]
fn pointers_may_hold_unsized_parameters() {
    derived! {
        struct Shared<T: ?Sized>(Box<T>, Vec<Arc<T>>);
        struct Lent<'a, T>(&'a T, Cow<'a, T>) where T: ToOwned + ?Sized;
    }

    assert_works!(Shared<str>, "01 61 01 01 62");
    assert_works!(Shared<u8>, "07 01 08");
    assert_works!(Lent<str>, "01 61 01 62");
}

#[test]
fn recursion_may_go_through_an_alias() {
    type Kids<T> = Vec<Node<T>>;
    type Concrete = Forest<u8>;
    derived! {
        struct Node<T>(T, Kids<T>, BTreeMap<u8, Kids<T>>);
        struct Forest<K>(BTreeMap<K, Concrete>);
    }

    assert_works!(Node<u8>, "07 01 08 00 00 00");
    assert_works!(Forest<u16>, "01 ac 02 01 07 00");
}

#[test]
fn a_type_with_a_standard_name_keeps_its_own_bounds() {
    derived! {
        struct HashMap<K, V, S>(K, V, S);
        struct Holder<K, S>(HashMap<K, u8, S>);
        struct BTreeSet<T>(T, Vec<BTreeSet<T>>);
    }

    assert_works!(Holder<f32, bool>, "00*4 07 01");
    assert_works!(BTreeSet<f32>, "00*4 00");
}

#[test]
fn a_marker_needs_no_impl_under_an_empty_bound() {
    struct Marker;
    derived! {
        struct Id<M>(u32, PhantomData<M>);
        #[packline(bound = "")]
        struct Row<M> { id: Id<M>, check: PhantomData<for<'de> fn(&'de M)> }
    }

    assert_works!(Row<Marker>, "07");
}

mod deprecated {
    use super::*;

    derived! {
        pub struct Part { #[deprecated] pub old: u8 }
        #[deprecated]
        pub struct Whole(pub u8);
        pub struct Holder(#[allow(deprecated)] pub Whole);
    }

    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schema", derive(packline::Describe))]
    #[packline(tag = "discriminant")]
    pub enum Choice {
        #[deprecated]
        Old = 1 + 1,
    }
}

#[forbid(deprecated)]
#[test]
fn generated_code_does_not_warn_of_deprecated_items() {
    derived! {
        struct Current(deprecated::Part, deprecated::Holder, deprecated::Choice);
    }

    assert_works!(Current, "07 08 02");
}
