//! What is timed. Each function makes one contestant, which checks its answer when it is set up.

use std::hint::black_box;

use crate::formats::{Codec, DecodeInPlace, DecodeView, Encode, Packline};
use crate::row::{Contestant, Data, Prepared, Role};
use crate::workloads::views::Viewable;

/// Wraps `setup` as the contestant of format `F`.
pub(crate) fn contestant<F: Encode<T>, T: 'static>(
    data: &Data<T>,
    setup: fn(Data<T>) -> Prepared,
) -> Contestant {
    let data = data.clone();
    Contestant::new(F::NAME, F::ROLE, move || setup(data.clone()))
}

fn assert_decodes_to<F: Codec<T>, T: PartialEq>(bytes: &[u8], expected: &T) {
    assert!(F::with_room(0).decode(bytes) == *expected, "{} changes the value", F::NAME);
}

fn checked_bytes<F: Codec<T>, T: PartialEq>(value: &T) -> F::Bytes {
    let bytes = F::encode(value);
    assert_decodes_to::<F, T>(&bytes, value);
    bytes
}

/// Encodes into a buffer that is already large enough.
pub fn encode_reused<F: Codec<T>, T: PartialEq + 'static>(data: &Data<T>) -> Contestant {
    contestant::<F, T>(data, |data| {
        let len = F::encode(&data).len();
        let mut format = F::with_room(len);
        // The second call is checked, to catch anything left over from the first.
        format.encode_reused(&data);
        let bytes = format.encode_reused(&data);
        assert_eq!(bytes.len(), len, "{} writes another length into a used buffer", F::NAME);
        assert_decodes_to::<F, T>(bytes, &data);
        Prepared::new(Some(len), data, move |value| std::ptr::from_ref(format.encode_reused(value)))
    })
}

/// Encodes into a new buffer, and frees it. Sizes are compared on these bytes.
pub fn encode_new<F: Codec<T>, T: PartialEq + 'static>(data: &Data<T>) -> Contestant {
    let mut contestant = contestant::<F, T>(data, |data| {
        let len = checked_bytes::<F, T>(&data).len();
        Prepared::new(Some(len), data, F::encode)
    });
    let data = data.clone();
    contestant.encoded = Some(Box::new(move || checked_bytes::<F, T>(&data).to_vec()));
    contestant
}

/// Decodes an owned value, and drops it.
pub fn decode<F: Codec<T>, T: PartialEq + 'static>(data: &Data<T>) -> Contestant {
    contestant::<F, T>(data, |data| {
        let bytes = checked_bytes::<F, T>(&data);
        let mut format = F::with_room(0);
        Prepared::new(Some(bytes.len()), bytes, move |bytes| format.decode(bytes))
    })
}

/// Encodes into a new buffer, decodes that, and drops both.
pub fn round_trip<F: Codec<T>, T: PartialEq + 'static>(data: &Data<T>) -> Contestant {
    contestant::<F, T>(data, |data| {
        let len = checked_bytes::<F, T>(&data).len();
        let mut format = F::with_room(0);
        Prepared::new(Some(len), data, move |value| format.decode(black_box(&F::encode(value))))
    })
}

/// Decodes a value that borrows from the input, and drops it.
pub fn view<F, T>(data: &Data<T>) -> Contestant
where
    F: Encode<T> + for<'a> DecodeView<'a, T::View<'a>>,
    T: Viewable,
{
    contestant::<F, T>(data, |data| {
        let bytes = F::encode(&data);
        let mut format = F::with_room(0);
        assert!(format.decode_view(&bytes) == data.view(), "{} views another value", F::NAME);
        Prepared::new(Some(bytes.len()), bytes, move |bytes| {
            black_box(&format.decode_view(bytes));
        })
    })
}

/// Decodes over the result of the iteration before.
pub fn decode_in_place<F, T>(data: &Data<T>) -> Contestant
where
    F: Encode<T> + DecodeInPlace<T>,
    T: Default + PartialEq + 'static,
{
    contestant::<F, T>(data, |data| {
        let bytes = F::encode(&data);
        let mut value = T::default();
        // Once into an empty value, then into a full one as in the timed loop.
        for _ in 0..2 {
            F::decode_in_place(&mut value, &bytes);
            assert!(value == *data, "{} decodes another value in place", F::NAME);
        }
        Prepared::new(Some(bytes.len()), bytes, move |bytes| {
            F::decode_in_place(black_box(&mut value), bytes);
        })
    })
}

/// The floor that copies packline's bytes into a reused buffer.
pub fn memcpy<T: packline::Serialize + 'static>(data: &Data<T>) -> Contestant {
    let data = data.clone();
    Contestant::new("memcpy", Role::Floor, move || {
        let bytes = Packline::encode(&*data);
        let mut copy = vec![0; bytes.len()];
        Prepared::new(None, bytes, move |bytes| black_box(&mut copy[..]).copy_from_slice(bytes))
    })
}

/// The floor that clones the value and drops the clone.
pub fn clone<T: Clone + 'static>(data: &Data<T>) -> Contestant {
    let data = data.clone();
    Contestant::new("clone", Role::Floor, move || Prepared::new(None, data.clone(), T::clone))
}

/// Enters `contestant` as the floor `name`.
pub fn floor(name: &'static str, contestant: Contestant) -> Contestant {
    Contestant::new(name, Role::Floor, move || {
        let mut prepared = contestant.prepare();
        prepared.size = None;
        prepared
    })
}
