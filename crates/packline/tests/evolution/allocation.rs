//! What evolution costs on the heap.

use packline::{Config, Deserialize, decode, decode_in_place};

use crate::common::{assert_limit, failure, hex, skip};
use crate::counting::measure;
use crate::history::{ItemV1, StatusV1};

#[test]
fn views_and_skipping_allocate_nothing() {
    #[derive(Deserialize)]
    #[packline(version = 2)]
    struct View<'a>(#[packline(retired = 2)] String, &'a str);

    let (newer, kept) = (hex("03 05 01 61 01 62 ee"), hex("02 02 05 ee 07 01 ee"));
    let ((), usage) = measure(|| {
        let view = decode::<View>(&newer).unwrap();
        assert_eq!((&*view.0, view.1), ("", "b"));
        skip::<(ItemV1, StatusV1)>(&Config::new(), &kept).unwrap();
    });
    assert_eq!(usage.calls, 0);
}

#[test]
fn decoding_in_place_reuses_what_is_kept() {
    let (newer, own) = (hex("02 03 05 ee ee 07 02 ee ee"), hex("01 01 05 08 00"));
    let mut value: (ItemV1, StatusV1) = decode(&newer).unwrap();
    let ((), usage) = measure(|| {
        decode_in_place(&mut value, &own).unwrap();
        decode_in_place(&mut value, &newer).unwrap();
    });
    assert_eq!(usage.calls, 0);
    assert_eq!(packline::encode(&value).unwrap(), newer);
}

#[test]
fn what_is_kept_is_charged_to_max_alloc() {
    let (item, status) = (hex("02 65 05 ee*100"), hex("07 64 ee*100"));
    let [tight, enough] = [99, 100].map(|limit| Config::new().with_max_alloc(limit));
    assert_limit(failure(tight.decode::<ItemV1>(&item)), "max_alloc");
    assert_limit(failure(tight.decode::<StatusV1>(&status)), "max_alloc");
    enough.decode::<ItemV1>(&item).unwrap();
    enough.decode::<StatusV1>(&status).unwrap();
}

#[test]
fn a_false_body_length_reserves_nothing() {
    let bytes = hex("07 ff ff ff 7f 05");
    let (_, usage) =
        measure(|| (failure(decode::<ItemV1>(&bytes)), failure(decode::<StatusV1>(&bytes))));
    assert!(usage.peak < 1024, "{usage:?}");
}
