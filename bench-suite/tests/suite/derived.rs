//! Every shape of struct and enum, with each peer's own derive.

/// The two versions of pack-io read the same attribute differently, so each gets its own types.
macro_rules! shape_tests {
    ($peers:tt, $pack_io:ident, #[$extra:meta]) => {
        use $pack_io::{Deserialize, Serialize};
        use proptest::collection::vec;
        use proptest::option;
        use proptest::prelude::*;

        use crate::agreement::text;

        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(Serialize, Deserialize)]
        #[$extra]
        struct Unit;

        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(Serialize, Deserialize)]
        #[$extra]
        struct Newtype(u64);

        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(Serialize, Deserialize)]
        #[$extra]
        struct Pair<A, B>(A, B);

        /// The compiler may lay these fields out in another order.
        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(Serialize, Deserialize)]
        #[$extra]
        struct Reordered {
            first: f32,
            wide: f64,
            bytes: [u8; 4],
        }

        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(Serialize, Deserialize)]
        #[$extra]
        #[repr(C)]
        struct Padded {
            narrow: u8,
            wide: f32,
        }

        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(Serialize, Deserialize)]
        #[$extra]
        enum Event {
            Idle,
            Key(u32),
            Move(i16, i16),
            Paste { text: String, position: Option<Newtype> },
            Batch(Vec<Event>),
        }

        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(Serialize, Deserialize)]
        #[$extra]
        struct Session {
            id: Newtype,
            marker: Unit,
            events: Vec<Event>,
            outcome: Result<Pair<bool, i128>, String>,
        }

        fn events() -> impl Strategy<Value = Event> {
            let leaves = prop_oneof![
                Just(Event::Idle),
                integers!(u32).prop_map(Event::Key),
                (integers!(i16), integers!(i16)).prop_map(|(x, y)| Event::Move(x, y)),
                (text(), option::of(integers!(u64).prop_map(Newtype)))
                    .prop_map(|(text, position)| Event::Paste { text, position }),
            ];
            leaves.prop_recursive(3, 12, 3, |inner| vec(inner, 0..4).prop_map(Event::Batch))
        }

        fn sessions() -> impl Strategy<Value = Session> {
            let pairs = (any::<bool>(), integers!(i128)).prop_map(|(a, b)| Pair(a, b));
            (integers!(u64), vec(events(), 0..4), proptest::result::maybe_ok(pairs, text())).prop_map(
                |(id, events, outcome)| Session { id: Newtype(id), marker: Unit, events, outcome },
            )
        }

        agreement_tests! {
            $peers
            unit_structs: Just(Unit);
            newtypes: integers!(u64).prop_map(Newtype);
            generic_tuple_structs: (text(), integers!(i32)).prop_map(|(a, b)| Pair(a, b));
            reordered_structs: vec(
                any::<(f32, f64, [u8; 4])>().prop_map(|(first, wide, bytes)| Reordered { first, wide, bytes }),
                0..9,
            );
            padded_structs: vec(any::<(u8, f32)>().prop_map(|(narrow, wide)| Padded { narrow, wide }), 0..9);
            enums: events();
            nested_structs: sessions();
        }
    };
}

mod pack_io_1_and_postcard {
    shape_tests!([PackIo1, Postcard], pack_io, #[derive(serde::Serialize, serde::Deserialize)]);
}

mod pack_io_2 {
    shape_tests!([PackIo2], pack_io2, #[pack_io(crate = "pack_io2")]);
}
