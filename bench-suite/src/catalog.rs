//! Every row of the suite.

use crate::formats;
use crate::operations::{self, clone, memcpy};
use crate::row::{Against, Data, Row};
use crate::workloads::{game, log, mesh, others, record, save, text};

/// packline and the listed peers, by default all of them, doing one function of `operations`.
macro_rules! contestants {
    ($operation:ident, $data:expr) => {
        contestants!($operation, $data, [Bincode1, Bincode2, Bitcode, PackIo, Postcard, Rkyv, Speedy, Wincode])
    };
    ($operation:ident, $data:expr, [$($peer:ident),*]) => {
        vec![
            operations::$operation::<formats::Packline, _>($data),
            $(#[cfg(feature = "peers")] operations::$operation::<formats::$peer, _>($data),)*
        ]
    };
}

/// One row, with the peers and floors that suit its operation.
macro_rules! row {
    ($workload:expr, encode_reused, $data:expr) => {
        Row::new($workload, "encode-reused", contestants!(encode_reused, $data)).with(memcpy($data))
    };
    ($workload:expr, encode_new, $data:expr) => {
        Row::new($workload, "encode-new", contestants!(encode_new, $data)).with(memcpy($data))
    };
    ($workload:expr, round_trip, $data:expr) => {
        Row::new($workload, "round-trip", contestants!(round_trip, $data)).with(clone($data))
    };
    ($workload:expr, decode, $data:expr) => {{
        let row = Row::new($workload, "decode", contestants!(decode, $data));
        #[cfg(feature = "peers")]
        let row = row.with(formats::rkyv::decode_unvalidated($data));
        row.with(clone($data)).with(memcpy($data))
    }};
    // The peers do their ordinary decode.
    ($workload:expr, decode_in_place, $data:expr) => {{
        let mut contestants = contestants!(decode, $data);
        contestants[0] = operations::decode_in_place($data);
        Row::new($workload, "decode-in-place", contestants).with(memcpy($data)).with(clone($data))
    }};
    // Any further peers are those that can borrow this type but not every type.
    ($workload:expr, view, $data:expr $(, $peer:ident)*) => {{
        let contestants =
            contestants!(view, $data, [Bincode1, Bincode2, PackIo, Postcard, Speedy, Wincode $(, $peer)*]);
        let row = Row::new($workload, "view", contestants);
        #[cfg(feature = "peers")]
        let row = row.with(formats::rkyv::view($data));
        row.with(memcpy($data))
    }};
}

/// The four rows that every workload has.
macro_rules! standard_rows {
    ($workload:expr, $data:expr) => {
        [
            row!($workload, encode_reused, $data),
            row!($workload, encode_new, $data),
            row!($workload, decode, $data),
            row!($workload, decode_in_place, $data),
        ]
    };
}

/// All rows, over data sets of `scale` times the standard size.
pub fn rows(scale: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    let rkyv = Against::Peer("rkyv");

    let data = Data::new(move || record::generate(scale));
    rows.extend(standard_rows!("record", &data));
    rows.push(row!("record", view, &data).against(rkyv));

    let data = Data::new(record::number);
    rows.push(row!("record-u64", round_trip, &data));
    let data = Data::new(move || record::string(scale));
    rows.push(row!("record-string64", round_trip, &data));
    rows.push(row!("record-string64", view, &data, Bitcode));
    let data = Data::new(move || record::blob(scale));
    rows.push(row!("record-4kib", decode, &data));

    for (workload, generate) in [("log", log::generate as fn(_) -> _), ("text", text::generate)] {
        let data = Data::new(move || generate(scale));
        rows.extend(standard_rows!(workload, &data));
        rows.push(row!(workload, view, &data, Bitcode).against(rkyv));
    }

    let data = Data::new(move || mesh::generate(scale));
    rows.extend(standard_rows!("mesh", &data));
    let data = Data::new(move || save::generate(scale));
    rows.extend(standard_rows!("save", &data));
    let data = Data::new(move || game::generate(scale));
    rows.extend(standard_rows!("game", &data));

    let data = Data::new(move || others::mixed_u64s(scale));
    rows.extend(standard_rows!("mixed-u64", &data).map(|row| row.against(Against::VarintPeers)));
    let data = Data::new(move || others::small_integers(scale));
    rows.extend(standard_rows!("small-ints", &data).map(|row| row.against(Against::VarintPeers)));

    // pack-io is the only peer that also sorts entries by their encoded keys.
    let pack_io = Against::Peer("pack-io");
    let data = Data::new(move || others::hash_map(scale));
    rows.extend(standard_rows!("hash-map", &data).map(|row| row.against(pack_io)));
    let data = Data::new(move || others::btree_map(scale));
    rows.extend(standard_rows!("btree-map", &data).map(|row| row.against(pack_io)));

    rows
}
