//! Cases whose answers come from derived code: evolution, pointers, and batches to the byte.

use crate::bytes::varint;
use crate::sample::{Sampler, Spelling};
use crate::suite::{Case, Suite};
use fastrand::Rng;
use packline::columns::{Builder, Columns, Goal};
use packline::schema::{Schema, Unknown, UnknownVariant};
use packline::{Columnar, Describe, Deserialize, DeserializeOwned, Serialize};
use packline_reflect::__plan::plan_of;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 3, describe_defaults)]
struct Order {
    id: u64,
    #[packline(retired = 3)]
    coupon: String,
    event: Event,
    #[packline(since = 2, default = "express")]
    shipping: Vec<u16>,
    #[packline(since = 3)]
    discount: i32,
    #[packline(unknown)]
    rest: Unknown,
}

fn express() -> Vec<u16> {
    vec![300]
}

#[derive(Serialize, Deserialize, Describe, Columnar)]
#[packline(open)]
enum Event {
    Ping,
    Moved {
        to: (i16, f32),
    },
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Serialize, Deserialize, Describe, Columnar)]
enum Tree {
    Leaf,
    Boxed(Box<Tree>),
    Listed(Vec<Tree>),
    Named(char, String),
}

#[derive(Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 1, describe_defaults)]
struct Row {
    id: u64,
    step: i32,
    small: (u8, i8, bool, u16),
    #[packline(fixed)]
    hash: u32,
    ratio: f32,
    name: String,
    wide: Option<i128>,
    bytes: Vec<u8>,
    pair: [i64; 2],
    counts: BTreeMap<u16, Result<f64, ()>>,
    took: Duration,
    tree: Tree,
    event: Option<Event>,
}

/// Its schema records the default without an attribute.
#[derive(Serialize, Deserialize, Describe)]
#[packline(version = 2)]
struct Noted {
    id: u8,
    #[packline(since = 2)]
    note: Option<String>,
}

/// A kept row of the next version has other slots than the struct's own version has.
#[derive(Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 1)]
struct Announced {
    #[packline(since = 2, inserted)]
    note: String,
    #[packline(removed = 2)]
    code: u16,
    id: u64,
    #[packline(unknown)]
    rest: Unknown,
}

pub fn add(suite: &mut Suite, random: &mut Rng) {
    let (module, demanded) = (add_type::<Noted>(suite), Some(Ok(vec![2, 2, 7, 0])));
    suite.cases.push(Case { module, bytes: vec![1, 1, 7], demanded, ..Case::default() });

    let orders = add_type::<Vec<Order>>(suite);
    suite.add_samples(orders, random, 60);

    let module = add_type::<Tree>(suite);
    suite.add_samples(module, random, 30);
    for depth in [128, 129] {
        for level in [&[1][..], &[2, 1], &[1, 2, 1]] {
            let bytes = [level.repeat(depth / (1 + level.len() / 3)), vec![0]].concat();
            suite.cases.push(Case { module, bytes, ..Case::default() });
        }
    }

    let counts = [0, 1, 1, 2, 3, 5, 15, 16, 17, 64, 65, 70, 256, 300];
    add_batches::<Row>(suite, random, &counts);
    add_batches::<(u32, String)>(suite, random, &[40, 40, 300, 300, 513, 1100, 2500, 2500, 9000]);
    add_transforms(suite, random);

    let announced = add_type::<Columns<Announced>>(suite);
    suite.add_samples(announced, random, 20);
}

/// Batches for storage, whose numbers of each width repeat, are decimals or share a divisor.
fn add_transforms(suite: &mut Suite, random: &mut Rng) {
    type Numbers = ((u64, i32, i16), (f64, f32), (i64, u32));
    let module = add_type::<Columns<Numbers>>(suite);
    let repeated: [_; 5] =
        std::array::from_fn(|_| (random.u64(..), random.i32(..), random.i16(..)));
    for count in [40, 700] {
        let (mut builder, mut bytes) =
            (Builder::<Numbers>::new().with_goal(Goal::Storage), Vec::new());
        for index in 0..count {
            let decimal = f64::from(random.i32(-99_999..99_999)) / 100.0;
            // A few are no short decimals, and need a correction.
            let decimal = if index % 39 == 1 { random.f64() } else { decimal };
            let multiples =
                (i64::from(random.i32(..)) * 1_000_000_007, random.u32(..4000) * 1_000_000);
            builder
                .push(&(repeated[random.usize(..5)], (decimal, decimal as f32), multiples))
                .unwrap();
        }
        builder.finish(&mut bytes).unwrap();
        suite.cases.push(Case { module, bytes, ..Case::default() });
    }
}

fn add_type<T: Serialize + DeserializeOwned + Describe>(suite: &mut Suite) -> usize {
    suite.add_module(
        Schema::of::<T>(),
        Some(|bytes, config| config.encode(&config.decode::<T>(bytes)?)),
    )
}

fn add_batches<T>(suite: &mut Suite, random: &mut Rng, counts: &[usize])
where
    T: Serialize + DeserializeOwned + Describe + Columnar,
{
    let (module, row) = (add_type::<Columns<T>>(suite), Schema::of::<T>());
    for &count in counts {
        let mut sampler = Sampler::new(plan_of(&row), random.fork(), Spelling::Own);
        let rows = (0..count).flat_map(|_| sampler.root());
        let rows: Vec<T> =
            packline::decode(&Vec::from_iter(varint(count as u128).into_iter().chain(rows)))
                .unwrap();
        let case =
            Case { module, bytes: packline::columns::encode(&rows).unwrap(), ..Case::default() };
        suite.add_with_damage(case, random, 100 / (count + 1));
    }
}
