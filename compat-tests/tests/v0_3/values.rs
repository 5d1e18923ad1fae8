//! Serial frames, schema files, JSON and payloads.

use crate::rows::{Reading, Sale};
use crate::{path_of, stored, unchanged};
use packline::schema::{JsonEncoder, Schema, assert_compatible, compare};
use packline::serial::{self, Receiver};
use packline::{Config, Describe, Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Holds a type against its stored schema file, and gives the schema in that file.
fn stored_schema<T: Describe>(name: &str) -> Schema {
    let schema = Schema::from_json(stored(name, Schema::of::<T>().to_json().as_bytes())).unwrap();
    assert_eq!(compare(&schema, &Schema::of::<T>()).findings(), [], "{name}");
    assert_compatible::<T>(path_of(name));
    schema
}

#[test]
fn a_serial_frame_whose_length_is_in_the_crc() {
    let (payload, mut buffer) = ([0xffu8, 0xff, 0xff, 0xff, 0, 1, 0], [0; 32]);
    let len = serial::encode(&payload, &mut buffer).unwrap();
    let frame = unchanged("length-in-crc.serial", &buffer[..len]);
    let covered = [&payload[..], &7u32.to_le_bytes()].concat();
    let crc = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&covered);
    assert!(frame.ends_with(&[&crc.to_le_bytes()[..], &[0]].concat()));
    assert_eq!(Receiver::<32>::new().feed::<[u8; 7]>(&mut &frame[..]).unwrap().unwrap(), payload);
}

#[test]
fn a_schema_records_constant_defaults() {
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize, Describe)]
    #[packline(version = 2)]
    struct Job {
        id: u8,
        #[packline(since = 2)]
        owner: Option<String>,
        #[packline(since = 2)]
        state: (u32, bool, Vec<u8>),
    }

    let schema = stored_schema::<Job>("defaults.json");
    let text = std::fs::read_to_string(path_of("defaults.json")).unwrap();
    for recorded in [r#""upgrade": false"#, r#""default": "00""#, r#""default": "000000""#] {
        assert!(text.contains(recorded), "{recorded}");
    }
    let old = &br#"[{"$version": 1, "id": 7}]"#[..];
    let mut encoder = JsonEncoder::new(&schema, old).with_upgrade_with_defaults(true);
    let job = packline::encode(&Job { id: 7, ..Job::default() }).unwrap();
    assert_eq!(encoder.encode_next().unwrap(), Some(&job[..]));
}

#[test]
fn the_schemas_of_the_rows() {
    stored_schema::<Reading>("reading.json");
    stored_schema::<packline::columns::Columns<Reading>>("readings.json");
    stored_schema::<Sale>("sale.json");
}

#[test]
fn an_option_of_json_has_no_brackets() {
    use serde_json::{Value, json};

    let values = vec![None, Some(Value::Null), Some(json!("$null")), Some(json!([1]))];
    let (schema, mut json) = (Schema::of::<Vec<Option<Value>>>(), Vec::new());
    let payload = packline::encode(&values).unwrap();
    schema.write_json(&payload[..], &mut json, &Config::new()).unwrap();
    assert_eq!(json, br#"[null,"$null","$$null",[1]]"#);
    assert_eq!(JsonEncoder::new(&schema, &json[..]).encode_next().unwrap(), Some(&payload[..]));
}

#[test]
fn maps_may_keep_their_order() {
    let (set, unsorted) = (BTreeSet::from([255u16, 256]), Config::new().with_sorted_maps(false));
    assert_eq!(packline::encode(&set).unwrap(), [2, 0x80, 2, 0xff, 1]);
    assert_eq!(unsorted.encode(&set).unwrap(), [2, 0xff, 1, 0x80, 2]);
}

#[test]
fn the_collections_of_heapless() {
    use heapless::sorted_linked_list::{Min, SortedLinkedList};
    use heapless::{index_map::FnvIndexMap, index_set::FnvIndexSet};

    type Sequences = (
        heapless::Deque<u16, 2>,
        heapless::HistoryBuf<u16, 2>,
        heapless::spsc::Queue<u16, 3>,
        SortedLinkedList<u16, Min, 2, u8>,
        heapless::BinaryHeap<u16, heapless::binary_heap::Max, 2>,
        FnvIndexSet<u16, 2>,
    );
    type All =
        (Sequences, FnvIndexMap<u8, u8, 2>, heapless::LinearMap<u8, u8, 2>, heapless::CString<3>);

    let (items, map) = (&[1u16, 300][..], BTreeMap::from([(1u8, 2u8)]));
    let like = packline::encode(&([items; 6], &map, &map, c"hi")).unwrap();
    let bytes = unchanged("heapless.bin", &like);
    assert_eq!(packline::encode(&packline::decode::<All>(&bytes).unwrap()).unwrap(), bytes);
    assert!(packline::max_size::<All>().unwrap() >= bytes.len());
}
