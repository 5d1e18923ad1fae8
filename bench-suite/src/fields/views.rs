//! Views whose sequences are `Seq`, so that they allocate nothing. Only rkyv has the like.

use std::hint::black_box;

use packline::{Deserialize, Seq, Serialize, decode_view};

use crate::formats::{Encode, Packline};
use crate::operations::{contestant, memcpy};
use crate::row::{Contestant, Data, Prepared, RKYV, Row};
use crate::workloads::game::{Game, Guidance, Kind, Transform};
use crate::workloads::record::Record;

#[derive(Serialize, Deserialize)]
struct RecordView<'a> {
    timestamp: u64,
    level: u8,
    message: &'a str,
    tags: Seq<'a, &'a str>,
    payload: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct GameView<'a> {
    updates: Seq<'a, UpdateView<'a>>,
}

#[derive(Serialize, Deserialize)]
struct UpdateView<'a> {
    contacts: Seq<'a, ContactView<'a>>,
    score: u32,
    world_radius: f32,
    terrain: Seq<'a, ((i8, i8), &'a [u8])>,
}

#[derive(Serialize, Deserialize)]
struct ContactView<'a> {
    damage: u8,
    id: u32,
    kind: Option<Kind>,
    guidance: Guidance,
    player: Option<u16>,
    reloads: Seq<'a, bool>,
    transform: Transform,
    turret_angles: Seq<'a, u16>,
}

macro_rules! viewer {
    ($view:ty, $data:expr) => {
        contestant::<Packline, _>($data, |data| {
            let bytes = Packline::encode(&*data);
            let again = Packline::encode(&decode_view::<$view>(&bytes).unwrap());
            assert!(again == bytes, "packline views another value");
            Prepared::new(Some(bytes.len()), bytes, |bytes| {
                black_box(&decode_view::<$view>(bytes).unwrap());
            })
        })
    };
}

pub fn record_view(data: &Data<Record>) -> Row {
    let row = Row::new("record-seq", "view", vec![viewer!(RecordView, data)]).against(RKYV);
    #[cfg(feature = "peers")]
    let row = row
        .with(crate::formats::rkyv::view(data))
        .with(crate::formats::rkyv::view_unvalidated(data));
    row.with(memcpy(data))
}

pub fn game_view(data: &Data<Game>) -> Contestant {
    viewer!(GameView, data)
}
