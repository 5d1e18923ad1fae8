//! The rows of a collection that is written by hand. Their floor is `Vec`, on the same elements.

use packline::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};

use crate::formats::Packline;
use crate::operations::{decode, encode_reused, floor};
use crate::row::{Data, Row};
use crate::scale::Scale;
use crate::workloads::{log, others};

/// It is read with `collect`, or else with a loop that pushes.
#[derive(Clone, PartialEq)]
struct Bag<T, const COLLECTS: bool>(Vec<T>);

impl<T: Serialize, const COLLECTS: bool> Serialize for Bag<T, COLLECTS> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_seq(&self.0)
    }
}

impl<'de, T: Deserialize<'de>, const COLLECTS: bool> Deserialize<'de> for Bag<T, COLLECTS> {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let elements = decoder.read_seq()?;
        if COLLECTS {
            return elements.collect::<Result<_>>().map(Self);
        }
        let mut items = Vec::with_capacity(elements.len());
        for item in elements {
            items.push(item?);
        }
        Ok(Self(items))
    }
}

/// Integers of every length, the lines of `log`, and floats.
pub fn rows(scale: Scale) -> Vec<Row> {
    let numbers = rows_of("seq-u64", Data::new(move || others::mixed_u64s(scale)));
    let lines = rows_of("seq-lines", Data::new(move || log::generate(scale).lines));
    let floats = Data::new(move || others::mixed_u64s(scale).iter().map(|&it| it as f32).collect());
    numbers.into_iter().chain(lines).chain(rows_of("seq-f32", floats)).collect()
}

fn rows_of<T>(workload: &str, plain: Data<Vec<T>>) -> [Row; 3]
where
    T: Serialize + packline::DeserializeOwned + Clone + PartialEq + 'static,
{
    let (collected, pushed) = (bag::<T, true>(&plain), bag::<T, false>(&plain));
    let row = |operation, ours, vec| Row::new(workload, operation, vec![ours, floor("vec", vec)]);
    [
        row(
            "encode-reused",
            encode_reused::<Packline, _>(&collected),
            encode_reused::<Packline, _>(&plain),
        ),
        row("decode", decode::<Packline, _>(&collected), decode::<Packline, _>(&plain)),
        row("decode-loop", decode::<Packline, _>(&pushed), decode::<Packline, _>(&plain)),
    ]
}

fn bag<T: Clone + 'static, const COLLECTS: bool>(items: &Data<Vec<T>>) -> Data<Bag<T, COLLECTS>> {
    let items = items.clone();
    Data::new(move || Bag(items.to_vec()))
}
