//! Versioned structs and open enums.

use crate::check_stored;
use packline::schema::{Unknown, UnknownVariant};
use packline::{Describe, Deserialize, Fields, Result, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
#[packline(version = 1)]
struct First {
    euros: u32,
    fax: String,
    telex: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe, Fields)]
#[packline(version = 3, upgrade = "Third::upgrade")]
struct Third {
    #[packline(since = 3, inserted)]
    region: u8,
    euros: u32,
    #[packline(retired = 2)]
    fax: String,
    #[packline(removed = 3)]
    telex: u8,
    #[packline(since = 2)]
    cents: u64,
    #[packline(since = 2, default = "no_note")]
    note: String,
}

impl Third {
    fn upgrade(&mut self, version: u32) {
        if version < 2 {
            self.cents = u64::from(self.euros) * 100;
        }
    }
}

fn no_note() -> String {
    "none".into()
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
#[packline(version = 1)]
struct Proxy {
    hops: u8,
    #[packline(unknown)]
    rest: Unknown,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
#[packline(version = 2)]
struct Newer {
    hops: u8,
    #[packline(since = 2)]
    note: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
#[packline(open)]
enum OldEvent {
    Start,
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
#[packline(open)]
enum Event {
    Start,
    #[packline(index = 5)]
    Stop {
        code: u16,
    },
}

#[test]
fn versions() -> Result<()> {
    let first = First { euros: 5, fax: "12".into(), telex: 9 };
    check_stored("version-1", &first);
    let bytes = packline::encode(&first)?;
    let versions: [u32; 2] =
        [packline::peek_version(&bytes)?, packline::schema::peek_version(&bytes)?];
    assert_eq!(versions, [1, 1]);
    let read: Third = packline::decode(&bytes)?;
    assert_eq!(
        read,
        Third { region: 0, euros: 5, fax: "12".into(), telex: 9, cents: 500, note: no_note() }
    );

    // The body is too long for a length of one byte.
    let third = Third { region: 2, fax: String::new(), telex: 0, note: "n".repeat(200), ..read };
    check_stored("version-3", &third);
    assert_eq!(packline::get(&packline::encode(&third)?, Third::FIELDS.cents)?, 500);
    Ok(())
}

#[test]
fn unknown_fields() -> Result<()> {
    const NOTHING: Unknown = Unknown::new();
    check_stored("proxy", &Proxy { hops: 1, rest: NOTHING });
    let newer = Newer { hops: 1, note: "hi".into() };
    check_stored("newer", &newer);

    let mut proxy: Proxy = packline::decode(&packline::encode(&newer)?)?;
    let kept: (bool, Option<u32>, &[u8]) =
        (proxy.rest.is_empty(), proxy.rest.version(), proxy.rest.as_bytes());
    assert_eq!(kept, (false, Some(2), &b"\x02hi"[..]));
    assert_eq!(packline::decode::<Newer>(&packline::encode(&proxy)?)?, newer);
    let () = proxy.rest.clear();
    assert_eq!(proxy.rest, NOTHING);
    Ok(())
}

#[test]
fn unknown_variants() -> Result<()> {
    let events = [Event::Start, Event::Stop { code: 300 }];
    check_stored("events", &events);
    let bytes = packline::encode(&events)?;
    let old: [OldEvent; 2] = packline::decode(&bytes)?;
    check_stored("old-events", &old);
    assert_eq!(packline::encode(&old)?, bytes);
    let [OldEvent::Start, OldEvent::Other(other)] = &old else { panic!("{old:?}") };
    let kept: (u32, &[u8]) = (other.tag(), other.as_bytes());
    assert_eq!(kept, (5, &[0xac, 0x02][..]));
    Ok(())
}
