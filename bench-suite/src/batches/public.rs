//! A batch for each goal, as further contestants in the rows of the public benchmark.

use std::hint::black_box;

use packline::columns::{self, Batch, Goal};

use super::{Rows, decode, decode_in_place, encode_new, encode_reused, encoded, ours};
use crate::fields::{Tasks, assert_seen, keep};
use crate::row::{Contestant, Data, Prepared, Role, Row};
use crate::workloads::views::{LineView, Viewable, game::UpdateView, save::PlayerView};
use crate::workloads::{game::Game, log::Log, mesh::Mesh, save::Save};

const GOALS: [(&str, Goal); 2] = [("batch-for-size", Goal::Size), ("batch-for-speed", Goal::Speed)];

/// A data set that can be one batch.
pub trait Batched: Tasks<Element: Rows> {
    /// Decodes rows that borrow from the batch, if the data has anything to borrow.
    fn borrower(data: &Data<Self>, goal: Goal) -> Option<Contestant>;
}

macro_rules! borrows {
    ($whole:ty, $rows:ident, $view:ident) => {
        impl Batched for $whole {
            fn borrower(data: &Data<Self>, goal: Goal) -> Option<Contestant> {
                Some(ours(data, move |data| {
                    let bytes = encoded(&data.$rows, goal);
                    let rows = columns::decode::<$view>(&bytes).unwrap();
                    assert!(rows == data.view().$rows, "packline views other rows");
                    drop(rows);
                    Prepared::new(Some(bytes.len()), bytes, |bytes| {
                        black_box(&columns::decode::<$view>(bytes).unwrap());
                    })
                }))
            }
        }
    };
}

borrows!(Log, lines, LineView);
borrows!(Save, players, PlayerView);
borrows!(Game, updates, UpdateView);

impl Batched for Mesh {
    fn borrower(_: &Data<Self>, _: Goal) -> Option<Contestant> {
        None
    }
}

/// Adds the batches to each row whose operation they have. They cannot be updated.
pub fn join<T: Batched>(mut rows: Vec<Row>, data: &Data<T>) -> Vec<Row> {
    let whole = data.clone();
    let elements = &Data::new(move || whole.elements().to_vec());
    for row in &mut rows {
        for (name, goal) in GOALS {
            let batch = match row.operation() {
                "encode-reused" => Some(encode_reused(elements, goal)),
                "encode-new" => Some(encode_new(elements, goal)),
                "decode" => Some(decode(elements, goal)),
                "decode-in-place" => Some(decode_in_place(elements, goal)),
                "view" => T::borrower(data, goal),
                "access" => Some(access(data, goal)),
                "read" => Some(read(data, goal)),
                _ => None,
            };
            if let Some(mut batch) = batch {
                (batch.name, batch.role, batch.gated_as) = (name, Role::Batch, gated_as(row, goal));
                row.contestants.push(batch);
            }
        }
    }
    rows
}

/// The name in the baseline, for the batches that the gate counts.
fn gated_as(row: &Row, goal: Goal) -> Option<String> {
    let operation = match (row.operation(), goal) {
        ("encode-reused", Goal::Size) => "encode-size",
        ("encode-reused", Goal::Speed) => "encode-speed",
        ("decode", Goal::Size) => "decode-size",
        ("decode", Goal::Speed) => "decode-speed",
        ("decode-in-place", Goal::Speed) => "decode-in-place",
        ("view", Goal::Speed) if row.workload() != "game" => "view",
        _ => return None,
    };
    Some(format!("batch-{}/{operation}", row.workload()))
}

/// Opening checks the columns' headers. Values are checked when they are read.
fn access<T: Batched>(data: &Data<T>, goal: Goal) -> Contestant {
    ours(data, move |data| {
        let bytes = encoded(data.elements(), goal);
        let rows: packline::Result<Vec<T::Element>> = Batch::open(&bytes).unwrap().iter().collect();
        assert!(rows.unwrap() == data.elements(), "packline reaches other rows");
        Prepared::new(Some(bytes.len()), bytes, |bytes| {
            black_box(&Batch::<T::Element>::open(bytes).unwrap());
        })
    })
}

fn read<T: Batched>(data: &Data<T>, goal: Goal) -> Contestant {
    ours(data, move |data| {
        let (bytes, mut seen) = (encoded(data.elements(), goal), Vec::new());
        T::read_columns(&Batch::open(&bytes).unwrap(), |fields| seen.push(fields)).unwrap();
        assert_seen("a batch", &*data, &seen);
        Prepared::new(Some(bytes.len()), bytes, |bytes| {
            T::read_columns(&Batch::open(bytes).unwrap(), keep).unwrap();
        })
    })
}
