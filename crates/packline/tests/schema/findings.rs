//! Each kind of finding: its path, whom it hurts, and its advice.
#![allow(dead_code, reason = "these types are only described")]

use packline::Describe;
use packline::schema::{Finding, Schema, Unknown, UnknownVariant, compare};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::marker::PhantomData;

/// The schema of a type, or of a definition of `T`.
macro_rules! of {
    (type $type:ty) => { Schema::of::<$type>() };
    ($($item:tt)+) => {{
        #[derive(Describe)]
        $($item)+
        Schema::of::<T>()
    }};
}

fn hurt(finding: &Finding) -> &'static str {
    match (finding.hurts_new_readers(), finding.hurts_old_readers()) {
        (true, true) => "both",
        (true, false) => "new",
        (false, true) => "old",
        (false, false) => "nobody",
    }
}

/// Each expected finding is `path | who is hurt | part of the change | part of the advice`.
#[track_caller]
fn finds(old: Schema, new: Schema, expected: &[&str]) {
    let report = compare(&old, &new);
    assert_eq!(report.findings().len(), expected.len(), "{report}");
    for (finding, expected) in report.findings().iter().zip(expected) {
        let parts: Vec<_> = expected.split(" | ").collect();
        assert_eq!([finding.path(), hurt(finding)], parts[..2], "{report}");
        assert!(
            finding.change().contains(parts[2]) && finding.advice().contains(parts[3]),
            "{report}"
        );
    }
    assert_eq!(report.is_compatible(), expected.iter().all(|it| it.contains("| nobody |")));
}

#[derive(Describe)]
struct Point {
    x: u8,
    y: u8,
}
#[derive(Describe)]
struct Buyer(u64);
#[derive(Describe)]
struct Seller(u64);

#[test]
fn the_same_bytes_are_no_change() {
    finds(of!(type (String, Vec<u16>, usize)), of!(type (&str, Box<[u16]>, u64)), &[]);
    finds(of!(type HashMap<String, u64>), of!(type BTreeMap<&str, Buyer>), &[]);
    finds(of!(type (u8, u8)), of!(type [u8; 2]), &[]);
    finds(
        of!(
            struct T {
                x: u8,
                y: u8,
                z: u8,
            }
        ),
        of!(
            struct T {
                at: Point,
                z: u8,
                kind: PhantomData<u8>,
            }
        ),
        &[],
    );
    finds(
        of!(type Option<u8>),
        of!(
            enum T {
                None,
                Some(u8),
            }
        ),
        &[],
    );
    finds(
        of!(
            struct T(Option<Box<T>>);
        ),
        of!(
            struct T(Option<(std::rc::Rc<T>,)>);
        ),
        &[],
    );
}

#[test]
fn a_report_reads_well() {
    let report = compare(
        &of!(
            struct T {
                items: Vec<(u8, bool)>,
                a: u8,
            }
        ),
        &of!(
            struct T {
                items: Vec<(u8, u8)>,
                b: u8,
            }
        ),
    );
    let expected = [
        "BREAK: T.items[].1: the type changes from bool to u8",
        "    hurts: old readers of new data",
        "    safe way: upgrade every reader before any writer uses the new range; or append a new field with `since`",
        "notice: T.a: the field is renamed to `b`",
        "    names are not in the bytes; make sure that it still means the same",
        "incompatible: 1 break(s), 1 notice(s)",
    ];
    assert_eq!(report.to_string().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn reordered_fields() {
    let swap =
        ["T.from | both | reordered | keep the order", "T.to | both | reordered | keep the order"];
    finds(
        of!(
            struct T {
                from: u64,
                to: u64,
            }
        ),
        of!(
            struct T {
                to: u64,
                from: u64,
            }
        ),
        &swap,
    );
    #[derive(Describe)]
    struct Route {
        to: Point,
        from: Point,
    }
    finds(
        of!(
            struct T {
                from: Point,
                to: Point,
            }
        ),
        of!(
            struct T {
                route: Route,
            }
        ),
        &swap,
    );
    finds(
        of!(
            struct T(Buyer, Seller);
        ),
        of!(
            struct T(Seller, Buyer);
        ),
        &["T.0 | both | `Seller` | order", "T.1 | both | `Buyer` | order"],
    );
}

#[test]
fn changed_types() {
    let changed = ["(root) | both | the type changes | append one of the new type"];
    finds(of!(type u32), of!(type i64), &changed);
    finds(of!(type u8), of!(type u16), &changed);
    finds(of!(type [u8; 2]), of!(type [u8; 3]), &changed);
    finds(of!(type u8), of!(type Option<u8>), &changed);
    finds(of!(type u32), of!(type u64), &["(root) | old | from u32 to u64 | upgrade every reader"]);
    finds(of!(type Vec<u8>), of!(type String), &["(root) | new | seq<u8> to string | append"]);
    finds(
        of!(type BTreeMap<u8, u8>),
        of!(type BTreeSet<(u8, u8)>),
        &["(root) | old | map<u8, u8> to set | upgrade"],
    );
    finds(
        of!(type BTreeMap<u8, u8>),
        of!(type BTreeMap<u8, i8>),
        &["(root)[].value | both | u8 to i8 | append"],
    );
    finds(
        of!(type indexmap::IndexSet<u8>),
        of!(type BTreeSet<u8>),
        &["(root) | nobody | order of entries | forgets the order"],
    );
    finds(
        of!(
            struct T {
                a: u32,
            }
        ),
        of!(
            #[packline(fixed)]
            struct T {
                a: u32,
            }
        ),
        &["T.a | both | `fixed` is added | append"],
    );
    finds(
        of!(
            struct T {
                #[packline(with = "one")]
                a: u32,
            }
        ),
        of!(
            struct T {
                #[packline(with = "two")]
                a: u32,
            }
        ),
        &["T.a | both | cannot be compared | append"],
    );
}

#[test]
fn fields_that_come_and_go() {
    let (one, two) = (
        || {
            of!(
                struct T {
                    a: u8,
                }
            )
        },
        || {
            of!(
                struct T {
                    a: u8,
                    b: u8,
                }
            )
        },
    );
    finds(one(), two(), &["T.b | both | added without a new version | raise `version`"]);
    finds(two(), one(), &["T.b | both | deleted | `retired`"]);
    let first = || {
        of!(
            #[packline(version = 1)]
            struct T {
                a: u8,
            }
        )
    };
    let second = || {
        of!(
            #[packline(version = 2)]
            struct T {
                a: u8,
                #[packline(since = 2)]
                b: u8,
            }
        )
    };
    finds(one(), first(), &["T | both | gains a version | cannot come or go"]);
    finds(first(), one(), &["T | both | loses its version | cannot come or go"]);
    finds(first(), second(), &["T.b | nobody | added | default"]);
    finds(second(), first(), &["T | new | goes down | never lower"]);
    finds(
        first(),
        of!(
            #[packline(version = 1)]
            struct T {
                a: u8,
                b: u8,
            }
        ),
        &["T.b | both | without a new version | `since`"],
    );
    finds(
        first(),
        of!(
            #[packline(version = 2)]
            struct T {
                #[packline(since = 2, inserted)]
                b: u8,
                a: u8,
            }
        ),
        &["T.b | old | inserted | first give every reader"],
    );
    finds(
        of!(
            #[packline(version = 1)]
            struct T {
                a: u8,
                #[packline(unknown)]
                rest: Unknown,
            }
        ),
        first(),
        &["T | nobody | no longer kept | drops"],
    );
    // Version 1 held `a`, and is now read as `b`.
    finds(
        second(),
        of!(
            #[packline(version = 2)]
            struct T {
                #[packline(since = 2, inserted)]
                a: u8,
                b: u8,
            }
        ),
        &["T.a | new | now those of `b` | order"],
    );
}

#[test]
fn retired_and_removed_fields() {
    let first = || {
        of!(
            #[packline(version = 1)]
            struct T {
                a: u8,
                b: u8,
            }
        )
    };
    let second = || {
        of!(
            #[packline(version = 2)]
            struct T {
                a: u8,
                b: u8,
            }
        )
    };
    let retired = || {
        of!(
            #[packline(version = 2)]
            struct T {
                #[packline(retired = 2)]
                a: u8,
                b: u8,
            }
        )
    };
    let announced = || {
        of!(
            #[packline(version = 1)]
            struct T {
                #[packline(removed = 2)]
                a: u8,
                b: u8,
            }
        )
    };
    let removed = || {
        of!(
            #[packline(version = 2)]
            struct T {
                #[packline(removed = 2)]
                a: u8,
                b: u8,
            }
        )
    };
    let (marked, too_soon) = (
        "T.a | nobody | marked `removed` | every reader",
        "T.a | new | retired at version 2 | raise `version`",
    );
    finds(first(), retired(), &["T.a | nobody | retired | see its default"]);
    finds(second(), retired(), &[too_soon]);
    finds(
        second(),
        of!(
            #[packline(version = 2)]
            struct T {
                #[packline(retired = 2)]
                a: u8,
                b: u8,
                c: (),
            }
        ),
        &[too_soon],
    );
    finds(retired(), second(), &["T.a | old | undone | leave it retired"]);
    finds(first(), announced(), &[marked]);
    finds(announced(), removed(), &["T.a | nobody | as announced | must be gone"]);
    finds(first(), removed(), &["T.a | old | old readers expect its slot | use `retired`", marked]);
    finds(announced(), second(), &["T.b | old | now those of `a` | order"]);
}

#[test]
fn variants() {
    let (one, two) = (
        || {
            of!(
                enum T {
                    A,
                }
            )
        },
        || {
            of!(
                enum T {
                    A,
                    B,
                }
            )
        },
    );
    let open = || {
        of!(
            #[packline(open)]
            enum T {
                A,
            }
        )
    };
    let keeping_one = || {
        of!(
            #[packline(open)]
            enum T {
                A,
                #[packline(other)]
                Other(UnknownVariant),
            }
        )
    };
    let keeping_two = || {
        of!(
            #[packline(open)]
            enum T {
                A,
                B,
                #[packline(other)]
                Other(UnknownVariant),
            }
        )
    };
    finds(
        two(),
        of!(
            enum T {
                B,
                A,
            }
        ),
        &["T.A | both | reordered | `#[packline(index", "T.B | both | reordered | append"],
    );
    finds(
        two(),
        of!(
            enum T {
                A,
                #[packline(index = 2)]
                B,
            }
        ),
        &["T.B | both | no longer has tag 1 | keep each"],
    );
    finds(
        two(),
        of!(
            enum T {
                A,
                C,
            }
        ),
        &["T.B | nobody | renamed to `C` | means the same"],
    );
    finds(
        two(),
        of!(
            enum T {
                A,
                B { b: u8 },
            }
        ),
        &["T.B.b | both | added | versioned struct"],
    );
    finds(one(), two(), &["T.B | old | not open | upgrade every reader"]);
    finds(two(), one(), &["T.B | new | deleted | keep it"]);
    finds(one(), open(), &["T | both | becomes open | adds a length"]);
    finds(open(), keeping_two(), &["T.B | old | without `other` | first give"]);
    finds(keeping_one(), keeping_two(), &["T.B | nobody | added | `other`"]);
    finds(keeping_two(), keeping_one(), &["T.B | nobody | deleted | never use its tag"]);
    finds(keeping_one(), open(), &["T | nobody | no longer kept | refuses"]);
}
