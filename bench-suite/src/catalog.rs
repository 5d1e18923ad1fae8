//! Every row of the suite.

use std::collections::BTreeMap;

use crate::operations::{self, clone, memcpy};
pub(crate) use crate::row::RKYV;
use crate::row::{Against, Data, Row, Section};
use crate::scale::Scale;
use crate::workloads::user::{self, AlignedUser, FixedUser, User};
use crate::workloads::{game, log, mesh, others, record, save, text, variants};
use crate::{batches, fields, formats};

/// The title of the section that has the public benchmark.
pub const PUBLIC: &str = "public";

/// packline and the listed peers, by default all of them, doing one function of `operations`.
macro_rules! contestants {
    ($operation:ident, $data:expr) => {
        contestants!($operation, $data, [
            Bincode1, Bincode2, Bitcode, PackIo, Postcard, Rkyv, Savefile, SerdeZap, Speedy, Wincode
        ])
    };
    ($operation:ident, $data:expr, [$($peer:ident),*]) => {
        vec![
            operations::$operation::<formats::Packline, _>($data),
            $(#[cfg(feature = "peers")] operations::$operation::<formats::$peer, _>($data),)*
        ]
    };
}

/// One `user` row. Each peer has the packed struct if its derive takes one.
macro_rules! user_row {
    ($workload:expr, $operation:ident, $floor:ident, $ours:expr, $packed:expr, $aligned:expr) => {{
        let name = stringify!($operation).replace('_', "-");
        #[cfg_attr(not(feature = "peers"), expect(unused_variables))]
        let (packed, aligned) = ($packed, $aligned);
        let row = Row::new($workload, &name, contestants!($operation, $ours, []));
        let row = user_row!(@add row, $operation, packed, [Bincode1, Postcard, RmpSerde, SerdeJson, SerdeZap]);
        let row = user_row!(@add row, $operation, aligned, [Bincode2, Bitcode, PackIo, Rkyv, Savefile, Speedy, Wincode]);
        row.with($floor($ours))
    }};
    (@add $row:ident, $operation:ident, $data:ident, [$($peer:ident),*]) => {{
        #[cfg(feature = "peers")]
        let $row = $row$(.with(operations::$operation::<formats::$peer, _>($data)))*;
        $row
    }};
}

/// One row, with the peers and floors that suit its operation.
macro_rules! row {
    ($workload:expr, encode_reused, $data:expr) => {
        Row::new($workload, "encode-reused", contestants!(encode_reused, $data)).with(memcpy($data))
    };
    ($workload:expr, encode_unsorted, $data:expr) => {{
        let mut contestants = contestants!(encode_reused, $data);
        contestants[0] = operations::encode_reused::<formats::Unsorted, _>($data);
        Row::new($workload, "encode-unsorted", contestants).with(memcpy($data))
    }};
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
    // Only these two peers can; the others do their ordinary decode.
    ($workload:expr, decode_in_place, $data:expr) => {{
        let mut contestants = contestants!(decode_in_place, $data, [Bincode1, Postcard]);
        let ordinary =
            contestants!(decode, $data, [Bincode2, Bitcode, PackIo, Rkyv, Savefile, SerdeZap, Speedy, Wincode]);
        contestants.extend(ordinary.into_iter().skip(1));
        Row::new($workload, "decode-in-place", contestants).with(memcpy($data)).with(clone($data))
    }};
    // Any further peers are those that can borrow this type but not every type.
    ($workload:expr, view, $data:expr $(, $peer:ident)*) => {{
        let contestants =
            contestants!(view, $data, [Bincode1, Bincode2, PackIo, Postcard, SerdeZap, Speedy, Wincode $(, $peer)*]);
        let row = Row::new($workload, "view", contestants);
        #[cfg(feature = "peers")]
        let row = row.with(formats::rkyv::view($data)).with(formats::rkyv::view_unvalidated($data));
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

/// All rows. A new section needs only a line here to be run, reported and gated.
pub fn rows(scale: Scale) -> Vec<Row> {
    let section = |title, about| Section { title, about };
    let sections = [
        (
            section(
                "record",
                "One message with a text, 4 tags and a 256-byte payload; and single values.",
            ),
            record_rows(scale),
        ),
        (
            section(PUBLIC, "The data sets and columns of rust_serialization_benchmark."),
            public_rows(scale),
        ),
        (
            section(
                "text",
                "`log` with half of its strings in Cyrillic, Japanese or emoji, and some long ones.",
            ),
            log_rows("text", &Data::new(move || text::generate(scale))),
        ),
        (
            section(
                "batches",
                "What [the public benchmark](public.md) leaves out. Columnar batches of three more data sets, for `size` and for `speed`, against bitcode; both reuse their scratch when they encode. `get` opens a batch and takes one row, and `sum` adds up one column value by value or by `chunks`, against rkyv's validated access. `get-open` takes 100 rows from one open batch.",
            ),
            batches::rows(scale),
        ),
        (
            section("user", "A packed struct of four numbers, alone and in a `Vec` of 1 to 1,000."),
            user_rows::<User>("user", scale),
        ),
        (
            section(
                "user-fixed",
                "The same under `#[packline(fixed)]`. The peers are unchanged. `get` and `set` of one field are against bincode 1 decoding the struct and encoding it again.",
            ),
            user_rows::<FixedUser>("user-fixed", scale)
                .into_iter()
                .chain(fields::user_rows())
                .collect(),
        ),
        (
            section(
                "integers",
                "100,000 `u64` of every bit length, against the peers that write varints. 50,000 structs of six small integers, against savefile, speedy and wincode, which write them at full width; and the same with two flags and an option, which are set 49 times in 50 (`flags-steady`) or at even odds (`flags-random`).",
            ),
            integer_rows(scale),
        ),
        (
            section(
                "maps",
                "10,000 entries, against pack-io: the only peer that also sorts them by their encoded keys. `encode-unsorted` is `encode-reused` under `with_sorted_maps(false)`, against every peer.",
            ),
            map_rows(scale),
        ),
        (
            section(
                "variants",
                "A second data set for each tuned type, with other sizes and distributions. They are against the same peers as the first.",
            ),
            variant_rows(scale),
        ),
        (
            section(
                "hand-written",
                "A collection on `write_seq` and `read_seq`, over a `Vec` of the same elements. `decode` collects, and `decode-loop` pushes.",
            ),
            crate::hand_written::rows(scale),
        ),
        (
            section(
                "evolution",
                "`log` with versioned lines, over the `plain` one; and 100 nested versioned structs of 1 kB each, over the same side by side (`flat`).",
            ),
            crate::evolution::rows(scale),
        ),
        (
            section(
                "streams",
                "`record` and `log` through `BytesMut`, a contiguous `Buf` and a `BufReader`; a 1 MiB `Bytes` field; `Codec` against `LengthDelimitedCodec`; checked frames; a log file of `log`, made and synced or read whole; its lines as JSON, by their schema; and serial frames of 256 bytes, with one zero or so and with a quarter of zeros. `slice` is packline on a slice or a `Vec`.",
            ),
            crate::streams::rows(scale),
        ),
        (
            section(
                "serde",
                "`log`, `save` and `game` through the serde bridge. Each dialect is against the serde path of the crate whose bytes it writes: postcard for `native`.",
            ),
            crate::bridge::rows(scale),
        ),
        (
            section(
                "blocks",
                "A `Vec<u8>` or `Vec<u64>` in bincode 1's bytes, through `serialize_pod` and its kin. bincode 1 has `serde_bytes` for `u8`; `memcpy` is into a reused buffer.",
            ),
            crate::blocks::rows(scale),
        ),
    ];
    let in_section = |(section, rows): (Section, Vec<Row>)| {
        rows.into_iter().map(move |row| Row { section, ..row })
    };
    sections.into_iter().flat_map(in_section).collect()
}

/// The rows that the gate knows: each has packline alone.
pub fn ours(scale: Scale) -> Vec<Row> {
    rows(scale).into_iter().flat_map(Row::into_ours).collect()
}

/// The rows that match any filter, or all if there is none. A filter that matches none is an error.
pub fn select(mut rows: Vec<Row>, filters: &[impl AsRef<str>]) -> Result<Vec<Row>, String> {
    let filters = || filters.iter().map(AsRef::as_ref);
    if let Some(filter) = filters().find(|filter| !rows.iter().any(|row| row.matches(filter))) {
        return Err(format!("no row matches `{filter}`; see `bench-suite list`"));
    }
    rows.retain(|row| filters().len() == 0 || filters().any(|filter| row.matches(filter)));
    Ok(rows)
}

/// Marks the rows that allocate their result.
fn growing(rows: Vec<Row>) -> Vec<Row> {
    let allocates = |row: &Row| row.matches("encode-new") || row.matches("decode$");
    rows.into_iter().map(|row| if allocates(&row) { row.growing() } else { row }).collect()
}

fn record_rows(scale: Scale) -> Vec<Row> {
    let data = Data::new(move || record::generate(scale));
    let string = Data::new(move || record::string(scale));
    let (number, blob) = (Data::new(record::number), Data::new(move || record::blob(scale)));
    let mut rows = Vec::from(standard_rows!("record", &data));
    rows.extend([
        row!("record", view, &data).against(RKYV),
        fields::record_view(&data),
        row!("record-u64", round_trip, &number),
        row!("record-string64", round_trip, &string),
        row!("record-string64", view, &string, Bitcode),
        row!("record-4kib", decode, &blob),
    ]);
    rows
}

fn log_rows(workload: &str, data: &Data<log::Log>) -> Vec<Row> {
    let mut rows = Vec::from(standard_rows!(workload, data));
    rows.push(row!(workload, view, data, Bitcode).against(RKYV));
    rows
}

fn public_rows(scale: Scale) -> Vec<Row> {
    let sets = [
        public_log(&Data::new(move || log::generate(scale))),
        public_mesh(&Data::new(move || mesh::generate(scale))),
        public_save(&Data::new(move || save::generate(scale))),
        public_game(&Data::new(move || game::generate(scale))),
    ];
    growing(sets.into_iter().flatten().collect())
}

fn public_log(data: &Data<log::Log>) -> Vec<Row> {
    let mut rows = log_rows("log", data);
    rows.extend(fields::rows("log", data));
    batches::public::join(rows, data)
}

/// It has no strings or bytes to borrow, so no `view`.
fn public_mesh(data: &Data<mesh::Mesh>) -> Vec<Row> {
    let mut rows = Vec::from(standard_rows!("mesh", data));
    rows.extend(fields::mesh_rows(data));
    batches::public::join(rows, data)
}

fn public_save(data: &Data<save::Save>) -> Vec<Row> {
    let mut rows = Vec::from(standard_rows!("save", data));
    rows.push(row!("save", view, data, Bitcode).against(RKYV));
    rows.extend(fields::rows("save", data));
    batches::public::join(rows, data)
}

fn public_game(data: &Data<game::Game>) -> Vec<Row> {
    let mut rows = Vec::from(standard_rows!("game", data));
    // packline's view is the one with `Seq`.
    let mut view = row!("game", view, data).against(RKYV);
    view.contestants[0] = fields::game_view(data);
    rows.push(view);
    rows.extend(fields::rows("game", data));
    batches::public::join(rows, data)
}

fn user_rows<T>(workload: &str, scale: Scale) -> Vec<Row>
where
    T: packline::Serialize + for<'a> packline::Deserialize<'a>,
    T: From<AlignedUser> + Copy + PartialEq + 'static,
{
    fn one<T: From<AlignedUser> + Copy>() -> Data<T> {
        Data::new(|| user::generate(1)[0])
    }
    fn many<T: From<AlignedUser> + Copy>(count: usize) -> Data<Vec<T>> {
        Data::new(move || user::generate(count))
    }

    let (ours, packed, aligned) = (&one::<T>(), &one::<User>(), &one::<AlignedUser>());
    let mut rows = vec![
        user_row!(workload, encode_reused, memcpy, ours, packed, aligned),
        user_row!(workload, encode_new, memcpy, ours, packed, aligned),
        user_row!(workload, decode, clone, ours, packed, aligned),
        user_row!(workload, round_trip, clone, ours, packed, aligned),
    ];
    for count in [1, 10, 100, 1000] {
        let (workload, count) = (format!("{workload}-x{count}"), scale.of(count));
        let (ours, packed) = (&many::<T>(count), &many::<User>(count));
        let aligned = &many::<AlignedUser>(count);
        rows.push(user_row!(&workload, encode_reused, memcpy, ours, packed, aligned));
        rows.push(user_row!(&workload, decode, clone, ours, packed, aligned));
    }
    rows
}

fn integer_rows(scale: Scale) -> Vec<Row> {
    let mixed = Data::new(move || others::mixed_u64s(scale));
    let small = Data::new(move || others::small_integers(scale));
    let mut rows = rows_of_integers(("mixed-u64", mixed), ("small-ints", small));
    for (workload, probability) in [("flags-steady", 0.98), ("flags-random", 0.5)] {
        let data = Data::new(move || others::flagged(scale, probability));
        let pair = [row!(workload, encode_reused, &data), row!(workload, decode, &data)];
        rows.extend(pair.map(|row| row.against(Against::FixedWidthPeers)));
    }
    rows
}

fn rows_of_integers(
    numbers: (&str, Data<Vec<u64>>),
    structs: (&str, Data<Vec<others::Counters>>),
) -> Vec<Row> {
    let numbers = standard_rows!(numbers.0, &numbers.1).map(|it| it.against(Against::VarintPeers));
    let structs = standard_rows!(structs.0, &structs.1);
    numbers.into_iter().chain(structs.map(|it| it.against(Against::FixedWidthPeers))).collect()
}

fn map_rows(scale: Scale) -> Vec<Row> {
    let hashed = Data::new(move || others::hash_map(scale));
    let ordered = Data::new(move || others::btree_map(scale));
    let hash_set = Data::new(move || others::hash_set(scale));
    let btree_set = Data::new(move || others::btree_set(scale));
    let unsorted = [
        row!("hash-map", encode_unsorted, &hashed),
        row!("btree-map", encode_unsorted, &ordered),
        row!("hash-set", encode_unsorted, &hash_set),
        row!("btree-set", encode_unsorted, &btree_set),
    ];
    rows_of_maps(("hash-map", hashed), ("btree-map", ordered)).into_iter().chain(unsorted).collect()
}

fn rows_of_maps(
    hashed: (&str, Data<others::SeededMap<String, u32>>),
    ordered: (&str, Data<BTreeMap<u32, String>>),
) -> Vec<Row> {
    let rows = [standard_rows!(hashed.0, &hashed.1), standard_rows!(ordered.0, &ordered.1)];
    rows.into_iter().flatten().map(|row| row.against(Against::Peer("pack-io"))).collect()
}

/// Encoding into a reused buffer, and decoding.
fn variant_rows(scale: Scale) -> Vec<Row> {
    let game = Data::new(move || variants::game(scale));
    let mesh = Data::new(move || variants::mesh(scale));
    let integers = rows_of_integers(
        ("variant-u64", Data::new(move || variants::small_u64s(scale))),
        ("variant-ints", Data::new(move || variants::small_integers(scale))),
    );
    let maps = rows_of_maps(
        ("variant-hash", Data::new(move || variants::hash_map(scale))),
        ("variant-btree", Data::new(move || variants::btree_map(scale))),
    );
    let shaped = [standard_rows!("variant-game", &game), standard_rows!("variant-mesh", &mesh)];
    let rows = shaped.into_iter().flatten().chain(integers).chain(maps);
    rows.filter(|row| row.matches("encode-reused") || row.matches("decode$")).collect()
}
