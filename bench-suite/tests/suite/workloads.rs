//! The data sets: their sizes, and their bytes against pack-io 2's and postcard's.

use bench_suite::formats::{Encode, Format, Unsorted};
use bench_suite::scale::Scale;
use bench_suite::workloads::{game, log, mesh, others, record, save, text};

use crate::agreement::{Postcard, assert_interchange};

workload_tests!([PackIo2, Postcard]);

#[test]
fn maps() {
    let maps = (others::hash_map(Scale::STANDARD), others::btree_map(Scale::STANDARD));
    assert_all_agree!([PackIo2], &maps);
    let (ours, postcards) = assert_interchange::<Postcard, _>(&maps);
    assert_eq!(ours.len(), postcards.len());
}

/// postcard writes entries as they come.
#[test]
fn the_unsorted_rows_do_not_sort() {
    let value = (others::hash_map(Scale::STANDARD), others::btree_set(Scale::STANDARD));
    let in_order = postcard::to_allocvec(&value).unwrap();
    assert!(Unsorted::with_room(0).encode_reused(&value) == in_order);
    assert!(packline::encode(&value).unwrap() != in_order);
}

fn postcard_size(value: &impl serde::Serialize) -> usize {
    postcard::to_allocvec(value).unwrap().len()
}

#[track_caller]
fn assert_within_5_percent(size: usize, expected: usize) {
    assert!(size.abs_diff(expected) * 20 <= expected, "{size} bytes, expected about {expected}");
}

#[test]
fn sizes_are_those_of_the_public_benchmark() {
    assert_within_5_percent(postcard_size(&log::generate(Scale::STANDARD)), 724_953);
    assert_within_5_percent(postcard_size(&mesh::generate(Scale::STANDARD)), 6_000_003);
    assert_within_5_percent(postcard_size(&save::generate(Scale::STANDARD)), 367_489);
    assert_within_5_percent(postcard_size(&game::generate(Scale::STANDARD)), 1_311_281);
}

#[test]
fn generators_repeat_and_scale() {
    #[track_caller]
    fn check<T: serde::Serialize + PartialEq>(generate: fn(Scale) -> T) {
        let standard = generate(Scale::STANDARD);
        assert!(standard == generate(Scale::STANDARD));
        assert_within_5_percent(
            postcard_size(&generate(Scale::times(2))),
            2 * postcard_size(&standard),
        );
    }
    check(record::generate);
    check(log::generate);
    check(text::generate);
    check(mesh::generate);
    check(save::generate);
    check(game::generate);
    check(others::mixed_u64s);
    check(others::small_integers);
    check(|scale| others::flagged(scale, 0.5));
    check(others::hash_map);
    check(others::btree_map);
}

#[test]
fn text_has_other_scripts_and_long_requests() {
    let lines = text::generate(Scale::STANDARD).lines;
    let strings = lines.iter().flat_map(|it| [&it.identity, &it.user, &it.date, &it.request]);
    assert_within_5_percent(strings.filter(|it| !it.is_ascii()).count(), 20_000);
    let long = lines.iter().filter(|it| (100..=2_000).contains(&it.request.len())).count();
    assert!((430..570).contains(&long), "{long} long requests");
}
