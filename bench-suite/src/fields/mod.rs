//! Reading and updating encoded data where it lies.

#[cfg(feature = "peers")]
mod archived;
#[cfg(feature = "peers")]
mod cast;
mod tasks;
mod user;
mod views;

use std::hint::black_box;

use packline::field::whole;

pub use self::tasks::Tasks;
pub use self::user::rows as user_rows;
pub use self::views::{game_view, record_view};
use crate::formats::{Encode, Format, Packline};
use crate::operations::{contestant, memcpy};
use crate::row::{Contestant, Data, Prepared, RKYV, Row};
use crate::workloads::mesh::Mesh;

/// What the peers need of a data set.
#[cfg(feature = "peers")]
pub use self::archived::ArchivedTasks as Contested;
#[cfg(not(feature = "peers"))]
pub use self::tasks::Tasks as Contested;

/// A data set's `access`, `read` and `update`.
pub fn rows<T: Contested>(workload: &str, data: &Data<T>) -> [Row; 3] {
    let row = |name, ours| Row::new(workload, name, vec![ours]).against(RKYV);
    let rows = [row("access", access(data)), row("read", read(data)), row("update", update(data))];
    #[cfg(feature = "peers")]
    let rows = archived::join(rows, data);
    rows.map(|row| row.with(memcpy(data)))
}

/// The same for `mesh`, which has one more peer.
pub fn mesh_rows(data: &Data<Mesh>) -> [Row; 3] {
    let rows = rows("mesh", data);
    #[cfg(feature = "peers")]
    let rows = cast::join(rows, data);
    rows
}

fn access<T: Tasks>(data: &Data<T>) -> Contestant {
    contestant::<Packline, T>(data, |data| {
        let (bytes, path) = (Packline::encode(&*data), whole::<Vec<T::Element>>());
        let elements = packline::get_seq(&bytes, path).unwrap().iter().map(Result::unwrap);
        assert!(elements.eq(data.elements().iter().cloned()), "packline reaches other elements");
        Prepared::new(Some(bytes.len()), bytes, move |bytes| {
            black_box(&packline::get_seq(bytes, path).unwrap());
        })
    })
}

fn read<T: Tasks>(data: &Data<T>) -> Contestant {
    #[inline(always)]
    fn pass<T: Tasks>(bytes: &[u8], mut see: impl FnMut(T::Seen)) {
        packline::for_each(bytes, whole(), |element| T::read(element).map(&mut see)).unwrap();
    }

    contestant::<Packline, T>(data, |data| {
        let (bytes, mut seen) = (Packline::encode(&*data), Vec::new());
        pass::<T>(&bytes, |fields| seen.push(fields));
        assert_seen(Packline::NAME, &*data, &seen);
        Prepared::new(Some(bytes.len()), bytes, |bytes| pass::<T>(bytes, keep))
    })
}

fn update<T: Tasks>(data: &Data<T>) -> Contestant {
    fn encode<T: Tasks>(value: &T) -> Vec<u8> {
        Packline::encode(&value.elements().iter().cloned().map(T::Fixed::from).collect::<Vec<_>>())
    }

    contestant::<Packline, T>(data, |data| {
        let pass = |bytes: &mut [u8]| {
            packline::update_each(
                bytes,
                whole(),
                #[inline(always)]
                |element| T::update(element),
            )
            .unwrap()
        };
        let mut bytes = encode(&*data);
        pass(&mut bytes);
        assert!(bytes == encode(&data.updated()), "packline makes another change");
        Prepared::new(Some(bytes.len()), data, move |_| pass(black_box(&mut bytes)))
    })
}

pub fn assert_seen<T: Tasks>(name: &str, value: &T, seen: &[T::Seen]) {
    let expected: Vec<_> = value.elements().iter().map(T::expected).collect();
    assert!(seen == expected, "{name} reads other values");
}

#[inline(always)]
pub fn keep<T>(value: T) {
    black_box(value);
}
