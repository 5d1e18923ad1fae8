//! One field of one `user`.

use std::hint::black_box;

use crate::formats::{Encode, Packline};
use crate::operations::{contestant, memcpy};
use crate::row::{Contestant, Data, Prepared, Row};
use crate::workloads::user::{FixedUser, generate};

/// No generated user has it.
const SCORE: f64 = 123.125;

pub fn rows() -> [Row; 2] {
    let data = &Data::new(|| generate::<FixedUser>(1)[0]);
    [("get", get(data)), ("set", set(data))].map(|(name, ours)| {
        let row = Row::new("user-fixed", name, vec![ours]);
        #[cfg(feature = "peers")]
        let row = row.with(decode_and_encode());
        row.with(memcpy(data))
    })
}

fn get(data: &Data<FixedUser>) -> Contestant {
    contestant::<Packline, _>(data, |data| {
        // The check calls it too, and a call would be a third of this row.
        #[inline(always)]
        fn get(bytes: &[u8]) -> f64 {
            packline::get(bytes, FixedUser::FIELDS.score).unwrap()
        }
        let bytes = Packline::encode(&*data);
        assert_eq!((bytes.len(), get(&bytes)), (21, data.score));
        Prepared::new(Some(bytes.len()), bytes, get)
    })
}

fn set(data: &Data<FixedUser>) -> Contestant {
    contestant::<Packline, _>(data, |data| {
        #[inline(always)]
        fn set(bytes: &mut [u8], score: &f64) {
            packline::set(bytes, FixedUser::FIELDS.score, score).unwrap();
        }
        let mut bytes = Packline::encode(&*data);
        set(&mut bytes, &SCORE);
        assert_eq!(bytes, Packline::encode(&FixedUser { score: SCORE, ..*data }));
        Prepared::new(Some(bytes.len()), &SCORE, move |score| set(black_box(&mut bytes), score))
    })
}

/// How a field is changed in a format without field access.
#[cfg(feature = "peers")]
fn decode_and_encode() -> Contestant {
    use crate::formats::{Bincode1, Decode, Format};
    use crate::workloads::user::User;

    Contestant::new(Bincode1::NAME, Bincode1::ROLE, || {
        let mut format = Bincode1::with_room(0);
        let mut change = move |bytes: &[u8]| {
            let old: User = format.decode(bytes);
            Bincode1::encode(&User { score: SCORE, ..old })
        };
        let user = generate::<User>(1)[0];
        let bytes = Bincode1::encode(&user);
        assert_eq!(change(&bytes), Bincode1::encode(&User { score: SCORE, ..user }));
        Prepared::new(Some(bytes.len()), bytes, change)
    })
}
