//! Old and new programs read each other's data, and an old proxy loses nothing.

#![no_main]

use arbitrary::{Arbitrary, Unstructured};
use packline::schema::{Unknown, UnknownVariant};
use packline::{Deserialize, Serialize, decode, decode_prefix, encode, peek_version};
use packline_fuzz::exact;

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 1)]
struct Old {
    name: String,
    cents: u32,
    actions: Vec<OldAction>,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(version = 1)]
struct Proxy {
    name: String,
    cents: u32,
    actions: Vec<OldAction>,
    #[packline(unknown)]
    rest: Unknown,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
#[packline(open)]
enum OldAction {
    Pay(u64),
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Serialize, Deserialize, Arbitrary, Debug, PartialEq)]
#[packline(version = 3, upgrade = "widen_amount")]
struct New {
    name: String,
    #[packline(retired = 3)]
    cents: u32,
    actions: Vec<NewAction>,
    #[packline(since = 2)]
    amount: u64,
    #[packline(since = 3)]
    tags: Vec<String>,
}

#[derive(Serialize, Deserialize, Arbitrary, Debug, PartialEq)]
#[packline(open)]
enum NewAction {
    Pay(u64),
    Attach(Vec<u8>),
    Close,
}

fn widen_amount(account: &mut New, version: u32) {
    if version < 2 {
        account.amount = account.cents.into();
    }
}

fn bytes_of(value: &impl Serialize) -> Box<[u8]> {
    exact(&encode(value).unwrap())
}

fn check_rollout(mut new: New, new_name: String) {
    let (bytes, cents) = (bytes_of(&new), std::mem::take(&mut new.cents));
    assert_eq!(peek_version(&bytes).unwrap(), 3);

    let mut proxy = decode::<Proxy>(&bytes).unwrap();
    assert_eq!(bytes_of(&proxy), bytes);
    (proxy.name, new.name) = (new_name.clone(), new_name);
    assert_eq!(bytes_of(&proxy), bytes_of(&new));

    let old = decode::<Old>(&bytes_of(&new)).unwrap();
    assert_eq!((&old.name, old.cents, &old.actions), (&new.name, 0, &proxy.actions));
    let upgraded = decode::<New>(&bytes_of(&Old { cents, ..old })).unwrap();
    assert_eq!(upgraded, New { cents, amount: cents.into(), tags: Vec::new(), ..new });
}

/// Whatever version `input` claims, the new program sees the same with and without the proxy.
fn check_relay(input: &[u8]) {
    let direct = decode_prefix::<New>(input).ok();
    let proxy = decode_prefix::<Proxy>(input).ok();
    let old = decode_prefix::<Old>(input).ok();
    assert_eq!(
        old.as_ref().map(|(it, rest)| (&it.name, it.cents, &it.actions, rest)),
        proxy.as_ref().map(|(it, rest)| (&it.name, it.cents, &it.actions, rest)),
    );
    let relayed = proxy.and_then(|(it, rest)| Some((decode(&bytes_of(&it)).ok()?, rest)));
    assert_eq!(direct, relayed);
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check_relay(input);
    if let Ok((new, new_name)) = Unstructured::new(input).arbitrary() {
        check_rollout(new, new_name);
    }
});
