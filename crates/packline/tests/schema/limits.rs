//! Payloads and schema files that would take too much stack, memory or time.

use crate::common::{assert_limit, hex, model, on_stack, varint};
use crate::{json, schema};
use packline::schema::{Schema, compare, inspect};
use packline::{Config, Describe, ErrorKind};
use std::marker::PhantomData;

#[test]
fn depth_is_limited_as_in_the_decoder() {
    #[derive(Describe)]
    struct List(#[allow(dead_code, reason = "only described")] Option<Box<List>>);
    #[derive(Describe, packline::Deserialize)]
    struct Tree(#[allow(dead_code, reason = "never read")] Vec<Tree>);
    on_stack(2, || {
        for depth in [127, 128, 129, 100_000] {
            let bytes = model::List::bytes(depth);
            assert_eq!(
                inspect::<List>(&bytes).error().is_none(),
                packline::decode::<model::List>(&bytes).is_ok(),
                "{depth}"
            );
            assert_eq!(
                inspect::<Tree>(&bytes).error().is_none(),
                packline::decode::<Tree>(&bytes).is_ok(),
                "{depth}"
            );
        }
        let (schema, bytes) = (Schema::of::<List>(), model::List::bytes(5));
        assert_limit(
            json(&schema, &bytes, &Config::new().with_max_depth(4)).unwrap_err(),
            "max_depth",
        );
    });
}

#[test]
fn a_length_is_only_a_claim() {
    let (config, claim) = (Config::new().with_max_empty_elements(100), varint(1 << 30));
    assert_limit(
        json(&Schema::of::<Vec<()>>(), &claim, &config).unwrap_err(),
        "max_empty_elements",
    );
    let error = json(&Schema::of::<Vec<u64>>(), &claim, &config).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Truncated);
    let endless = schema(r#"{"array":{"tuple":[]},"len":18446744073709551615}"#, "");
    assert_limit(json(&endless, &[], &config).unwrap_err(), "max_empty_elements");
    let error = json(&Schema::of::<String>(), &hex("64 61*100"), &config.with_max_alloc(8));
    assert_limit(error.unwrap_err(), "max_alloc");
}

#[test]
fn markers_are_not_empty_elements() {
    #[derive(Describe)]
    struct Marker(PhantomData<u8>);
    let config = Config::new().with_max_empty_elements(100);
    assert!(json(&Schema::of::<Vec<Marker>>(), &[100], &config).is_ok());
    let records = [varint(20_000), vec![0; 20_000]].concat();
    assert!(json(&Schema::of::<Vec<(u8, Marker)>>(), &records, &config).is_ok());
}

/// Structs `0` to `count`. Each has `width` fields of the next, and the last has one of type `end`.
fn chain(count: usize, width: usize, end: &str) -> Schema {
    let link = |index: usize| {
        let field = |name| format!(r#"{{"name":"f{name}","type":{{"ref":"{}"}}}}"#, index + 1);
        format!(
            r#""{index}":{{"struct":[{}]}},"#,
            (0..width).map(field).collect::<Vec<_>>().join(",")
        )
    };
    let links: String = (0..count).map(link).collect();
    schema(
        r#"{"ref":"0"}"#,
        &format!(r#"{links}"{count}":{{"struct":[{{"name":"end","type":{end}}}]}}"#),
    )
}

#[test]
fn a_long_chain_of_types_needs_no_stack() {
    on_stack(2, || {
        let (old, new) = (chain(10_000, 1, r#""u8""#), chain(10_000, 1, r#""i8""#));
        let report = compare(&old, &new);
        let [finding] = report.findings() else { panic!("{report}") };
        assert!(
            finding.is_break() && finding.path().ends_with(".f0.end") && finding.path().len() < 500
        );
        assert_eq!(old.inspect(&[0]).error().unwrap().kind(), ErrorKind::LimitExceeded);
    });
}

#[test]
fn types_that_double_at_each_level_take_little_time() {
    let empty = chain(100, 2, r#"{"tuple":[]}"#);
    let error = json(&empty, &[], &Config::new().with_max_empty_elements(100)).unwrap_err();
    assert_limit(error, "max_empty_elements");
    assert_eq!(compare(&chain(100, 2, r#""u8""#), &chain(100, 2, r#""i8""#)).findings().len(), 1);
}

#[test]
fn a_comparison_that_is_given_up_is_a_break() {
    // Rings whose lengths have no common factor pair each type of one with each of the other.
    let ring = |count: usize| {
        let units: String =
            (1..200).map(|tag| format!(r#",{{"tag":{tag},"name":"V{tag}"}}"#)).collect();
        let link = |index| {
            let next = (index + 1) % count;
            format!(
                r#""{index}":{{"enum":[{{"tag":0,"name":"Next","fields":[{{"name":"0","type":{{"ref":"{next}"}}}}]}}{units}]}}"#
            )
        };
        schema(r#"{"ref":"0"}"#, &(0..count).map(link).collect::<Vec<_>>().join(","))
    };
    assert!(compare(&ring(3), &ring(4)).is_compatible());
    let report = compare(&ring(60), &ring(61));
    assert!(!report.is_compatible() && report.to_string().contains("too large"), "{report}");
}

#[test]
fn the_message_leaves_out_the_middle_of_a_long_path() {
    #[derive(packline::Describe)]
    struct Chain {
        _next: Option<Box<Chain>>,
    }

    let found = packline::schema::inspect::<Chain>(&[1; 100]);
    let error = found.error().unwrap();
    assert_eq!(error.path().to_string(), ["_next"; 101].join("."));
    let (outer, inner) = (["_next"; 11].join("."), ["_next"; 10].join("."));
    assert_eq!(error.to_string(), format!("truncated input at byte 100, in {outer}...{inner}"));
}
