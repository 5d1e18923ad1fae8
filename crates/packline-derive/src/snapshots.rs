//! Keeps the files in `snapshots/` equal to what `Serialize` and `Deserialize` generate. Refresh them
//! with `SNAPSHOTS=overwrite cargo test -p packline-derive --lib`.

use crate::conversion::Direction;
use crate::generate;
use quote::quote;
use std::{env, fs, path::Path};
use syn::{DeriveInput, parse_quote};

/// The type and then its impls, as source text.
fn expansion(input: &DeriveInput) -> String {
    let impls = [generate::serialize, generate::deserialize]
        .map(|derive| generate::impls(input, Direction::Either, derive).unwrap());
    prettyplease::unparse(&syn::parse2(quote!(#input #(#impls)*)).unwrap())
}

#[track_caller]
fn assert_snapshot(name: &str, input: DeriveInput) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots").join(name);
    let expansion = expansion(&input);
    if env::var_os("SNAPSHOTS").is_some_and(|mode| mode == "overwrite") {
        fs::write(&path, &expansion).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap();
    assert!(stored.lines().eq(expansion.lines()), "{name} is outdated; set SNAPSHOTS=overwrite");
}

#[test]
fn a_struct() {
    assert_snapshot("struct.rs", parse_quote! { struct Note { id: u32, text: String } });
}

#[test]
fn an_enum() {
    assert_snapshot("enum.rs", parse_quote! { enum Shape { Dot, Line { length: u16 } } });
}

#[test]
fn a_versioned_struct() {
    let input = parse_quote! {
        #[packline(version = 2)]
        struct Order { id: u64, #[packline(since = 2)] note: String }
    };
    assert_snapshot("versioned.rs", input);
}

#[test]
fn ten_fields_take_at_most_300_lines() {
    let input = parse_quote! {
        struct Line {
            id: u64, name: String, email: String, age: u8, score: f64,
            tags: Vec<String>, active: bool, parent: Option<u64>, code: u16, payload: Vec<u8>,
        }
    };
    let lines = expansion(&input).lines().skip_while(|line| !line.starts_with("const _")).count();
    assert!(lines <= 300, "{lines} lines");
}
