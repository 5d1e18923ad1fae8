//! A small struct of numbers, as biSere measures it.

use crate::random::Random;

owned_types! {
    /// For the peers whose derives refuse a packed struct.
    #[derive(Copy)]
    pub struct AlignedUser {
        pub id: u64,
        pub age: u32,
        pub score: f64,
        pub active: u8,
    }
}

macro_rules! packed_user {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Clone, Copy, PartialEq, packline::Serialize, packline::Deserialize)]
        $(#[$attribute])*
        #[repr(C, packed)]
        pub struct $name {
            pub id: u64,
            pub age: u32,
            pub score: f64,
            pub active: u8,
        }

        impl From<AlignedUser> for $name {
            fn from(AlignedUser { id, age, score, active }: AlignedUser) -> Self {
                Self { id, age, score, active }
            }
        }
    };
}

packed_user! {
    #[cfg_attr(feature = "peers", derive(serde::Serialize, serde::Deserialize))]
    // serde's `deserialize_in_place` would borrow the packed fields; `from` turns it off.
    #[cfg_attr(feature = "peers", serde(from = "AlignedUser"))]
    User
}

packed_user! {
    #[derive(packline::Fields)]
    #[packline(fixed)]
    FixedUser
}

/// `count` users: the same ones, whichever of the three types is asked for.
pub fn generate<T: From<AlignedUser>>(count: usize) -> Vec<T> {
    Random::new(14).many(count, |random| {
        T::from(AlignedUser {
            id: random.within(0..100_000_000) as u64,
            age: random.within(18..90) as u32,
            // Quarters survive JSON exactly.
            score: random.within(0..400) as f64 / 4.0,
            active: random.bool().into(),
        })
    })
}
