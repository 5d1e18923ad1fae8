//! Seeded values, and the check that every way to read a batch agrees with rows.

use packline::__derive::columns::{Reader, converted};
use packline::columns::{self, Batch, Builder, Goal};
use packline::{Columnar, Decoder, Deserialize, DeserializeOwned, Error, Serialize, Source};
use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;

/// Gives numbers of one `style` throughout, so that each encoding of a column is met.
pub struct Random {
    state: u64,
    style: u64,
    clock: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self {
            state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1,
            style: seed % 5,
            clock: 1 << 30,
        }
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (self.state ^ self.state >> 29).rotate_left(32)
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.bits() % bound
    }

    pub fn number(&mut self) -> u64 {
        self.clock += self.below(9);
        match self.style {
            0 => self.bits(),
            1 => self.below(6),
            2 => self.clock,
            3 => 77,
            _ => self.below(600).wrapping_sub(300),
        }
    }

    pub fn rows<T: Sample>(&mut self, count: usize) -> Vec<T> {
        (0..count).map(|_| T::sample(self)).collect()
    }

    pub fn next<T: Sample>(&mut self) -> T {
        T::sample(self)
    }
}

pub trait Sample: Sized {
    fn sample(random: &mut Random) -> Self;
}

/// Implements `Sample`, each as `[generics] Type => expression`.
macro_rules! samples {
    (|$random:ident| $([$($generics:tt)*] $type:ty => $value:expr;)*) => {$(
        impl<$($generics)*> $crate::sample::Sample for $type {
            #[allow(unused_variables, reason = "some values are constant")]
            fn sample($random: &mut $crate::sample::Random) -> Self {
                $value
            }
        }
    )*};
}
pub(crate) use samples;

samples! { |random|
    [] () => ();
    [] bool => random.below(2) == 1;
    [] u8 => random.number() as _;
    [] i8 => random.number() as _;
    [] u16 => random.number() as _;
    [] i16 => random.number() as _;
    [] u32 => random.number() as _;
    [] i32 => random.number() as _;
    [] u64 => random.number();
    [] i64 => random.number() as _;
    [] u128 => u128::from(random.number()) << random.below(65);
    [] f32 => f32::from_bits(random.next());
    [] f64 => random.number() as f64 / 8.0;
    [] char => char::from_u32(random.next::<u32>() % 0x11_0000).unwrap_or('é');
    [] String => match random.number() {
        0 => String::new(),
        number if number % 3 == 0 => format!("späť {number} 語, and then a longer tail"),
        number => number.to_string(),
    };
    [T: Sample] Option<T> => random.next::<bool>().then(|| random.next());
    [T: Sample, E: Sample] Result<T, E> => random.next::<Option<T>>().ok_or_else(|| random.next());
    [] std::time::Duration => Self::from_micros(random.number());
    [] packline::Fixed<u32> => Self(random.next());
    [T: Sample] columns::Columns<T> => Self(random.next());
    [T: Sample] Box<T> => Box::new(random.next());
    [T: Sample] Vec<T> => (0..random.below(4)).map(|_| random.next()).collect();
    [T: Sample, const N: usize] [T; N] => std::array::from_fn(|_| random.next());
    [A: Sample, B: Sample] (A, B) => (random.next(), random.next());
    [A: Sample, B: Sample, C: Sample] (A, B, C) => (random.next(), random.next(), random.next());
    [K: Sample + Ord, V: Sample] BTreeMap<K, V> => Self::from_iter(random.next::<Vec<(K, V)>>());
    [V: Sample] HashMap<u16, V> => Self::from_iter(random.next::<Vec<(u16, V)>>());
}

/// Around the ends of a chunk and of a block, and past two blocks.
pub const COUNTS: [usize; 7] = [0, 1, 2, 65, 256, 257, 600];

pub fn encode_for<T: Columnar + Serialize>(goal: Goal, rows: &[T]) -> Vec<u8> {
    let (mut builder, mut bytes) = (Builder::new().with_goal(goal), Vec::new());
    builder.extend(rows).unwrap();
    builder.finish(&mut bytes).unwrap();
    bytes
}

/// The row bytes of each value. They compare where values may not: NaNs, cells, locks.
pub fn spelt<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Vec<Vec<u8>> {
    rows.into_iter().map(|row| packline::encode(&row).unwrap()).collect()
}

/// What `decode` gives, or `None` for an error, which must be located. Asserts that the other ways to read agree.
pub fn read_every_way<'a, T>(bytes: &'a [u8], reused: &mut Vec<T>) -> Option<Vec<Vec<u8>>>
where
    T: Columnar + Serialize + Deserialize<'a>,
{
    let located =
        |error: Error| assert!(error.offset().is_some_and(|at| at <= bytes.len()), "{error}");
    let decoded = columns::decode::<T>(bytes).map(spelt).map_err(located).ok();
    let in_place = columns::decode_in_place(reused, bytes).map(|()| spelt(reused.iter()));
    assert_eq!(in_place.map_err(located).ok(), decoded, "in place");
    let Ok(batch) = Batch::<T>::open(bytes).map_err(located) else {
        assert_eq!(decoded, None, "decoded, but did not open");
        return None;
    };
    let iterated = batch.iter().collect::<Result<Vec<_>, _>>().map(spelt);
    assert_eq!(iterated.map_err(located).ok(), decoded, "iterated");
    for index in [0, 1, 255, 256, batch.len().saturating_sub(1)] {
        let got = batch.get(index).map(|row| spelt([row]).remove(0)).map_err(located).ok();
        assert!(decoded.as_ref().is_none_or(|rows| got.as_ref() == rows.get(index)), "row {index}");
    }
    decoded
}

/// Decodes only if the reader that has the type's shape does the work.
struct NeverByRows<T>(PhantomData<T>);

impl<T> Columnar for NeverByRows<T> {}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for NeverByRows<T> {
    fn column_reader<'a>(input: Option<&'de [u8]>, fixed: bool) -> impl Reader<'a, Self> {
        converted(T::column_reader(input, fixed), |_| Some(Self(PhantomData)))
    }

    fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> packline::Result<Self> {
        Err(Error::custom("the row decoder was asked"))
    }
}

/// Whether `bytes` are read as `T` without rebuilding their rows.
pub fn is_read_directly<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> bool {
    columns::decode::<NeverByRows<T>>(bytes).is_ok()
}

/// Asserts that batches of `T` of every size and style give their rows back, directly if the type `splits`.
pub fn assert_round_trips<T: Sample + Columnar + Serialize + DeserializeOwned>(splits: bool) {
    let mut reused = Vec::<T>::new();
    for (seed, count) in COUNTS.into_iter().chain([300; 3]).enumerate() {
        let rows = Random::new(seed as u64).rows::<T>(count);
        for goal in [Goal::Size, Goal::Speed, Goal::Storage] {
            let (bytes, name) = (encode_for(goal, &rows), std::any::type_name::<T>());
            assert!(
                read_every_way(&bytes, &mut reused) == Some(spelt(&rows)),
                "{count} of {name}, {goal:?}"
            );
            assert!(
                count < 2 || is_read_directly::<T>(&bytes) == splits,
                "{count} of {name}, {goal:?}"
            );
        }
    }
}
