//! The workloads against pack-io 1. Its derive cannot share a crate with version 2's under one
//! name, so the workloads' sources are compiled here again with it.

use bench_suite::scale::Scale;

/// The derive compiles only if each field's type starts in the same macro as the derive itself.
type Same<T> = T;

macro_rules! owned_types {
    ($($(#[$attribute:meta])* pub $kind:ident $name:ident $body:tt)*) => {
        $(owned_type!($kind $(#[$attribute])* $name $body);)*
    };
}

macro_rules! owned_type {
    (struct $(#[$attribute:meta])* $name:ident { $($(#[$for_serde:meta])* pub $field:ident: $type:ty,)* }) => {
        #[derive(Clone, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(pack_io::Serialize, pack_io::Deserialize)]
        $(#[$attribute])*
        pub struct $name { $(pub $field: super::Same<$type>,)* }
    };
    (enum $(#[$attribute:meta])* $name:ident $variants:tt) => {
        #[derive(Clone, PartialEq, packline::Serialize, packline::Deserialize)]
        #[derive(pack_io::Serialize, pack_io::Deserialize)]
        $(#[$attribute])*
        pub enum $name $variants
    };
}

#[path = "../../src/workloads/game.rs"]
#[expect(dead_code, reason = "`FIELDS` is for the benchmarks")]
mod game;
#[path = "../../src/workloads/log.rs"]
#[expect(dead_code, reason = "`FIELDS` is for the benchmarks")]
mod log;
#[path = "../../src/workloads/mesh.rs"]
#[expect(dead_code, reason = "`FIELDS` is for the benchmarks")]
mod mesh;
#[path = "../../src/workloads/others.rs"]
mod others;
#[path = "../../src/workloads/record.rs"]
mod record;
#[path = "../../src/workloads/save.rs"]
#[expect(dead_code, reason = "`FIELDS` is for the benchmarks")]
mod save;
#[path = "../../src/workloads/text.rs"]
mod text;

workload_tests!([PackIo1]);

#[test]
fn maps() {
    assert_all_agree!(
        [PackIo1],
        &(others::hash_map(Scale::STANDARD), others::btree_map(Scale::STANDARD))
    );
}

#[test]
fn sets() {
    let sets = (others::hash_set(Scale::STANDARD), others::btree_set(Scale::STANDARD));
    assert_all_agree!([PackIo1], &sets);
}
