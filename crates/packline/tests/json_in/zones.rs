//! Times in a zone, against jiff's parser.

use crate::{assert_encodes, assert_inverse, encode};
use jiff02::Zoned;
use packline::schema::Schema;

#[test]
fn a_zoned_time_is_what_jiff_parses_or_an_error() {
    let times =
        ["2025-05-01T00:00:00", "2025-03-30 02:30", "2025-10-26T02:30:00.5", "1800-01-01T00:00"];
    let offsets = ["", "Z", "z", "+00:00", "-00:00", "+02:00", "+0200", "+01", "+00:53", "+00:43"];
    let zones = [
        "Europe/Oslo",
        "europe/oslo",
        "!Europe/Oslo",
        "Europe/Oslo][u-ca=iso8601",
        "UTC",
        "utc",
        "Etc/GMT-2",
        "Etc/Unknown",
        "+02:00",
        "+02",
        "+0200",
        "+00:00",
        "-00:00",
        "Z",
        "CEST",
        "Mars/Base",
        "",
        "u-ca=iso8601",
        "Europe/Oslo][!x=y",
        "\u{1b}[2J",
    ];
    let (schema, mut taken) = (Schema::of::<Zoned>(), 0);
    for (time, offset) in times.iter().flat_map(|time| offsets.map(|offset| (time, offset))) {
        for text in zones.map(|zone| format!("{time}{offset}[{zone}]")) {
            match (encode(&schema, &serde_json::json!(text).to_string()), text.parse::<Zoned>()) {
                (Ok(bytes), Ok(parsed)) => {
                    let read: Zoned = packline::decode(&bytes).unwrap();
                    assert_eq!(read.to_string(), parsed.to_string(), "{text}");
                    assert_inverse(read);
                    taken += 1;
                }
                (Err(error), Err(_)) => assert!(!error.to_string().contains('\u{1b}')),
                (ours, jiffs) => panic!("{text}: {ours:?}, but jiff gives {jiffs:?}"),
            }
        }
    }
    assert!((200..600).contains(&taken), "{taken}");
}

#[test]
fn a_zoned_time_takes_the_spellings_of_other_times() {
    let zoned = |text: &str| text.parse::<Zoned>().unwrap();
    assert_encodes(r#""2025-05-01T00:00Z[Europe/Oslo]""#, zoned("2025-05-01T02:00[Europe/Oslo]"));
    assert_encodes(r#""2025/5/1 02:00[Europe/Oslo]""#, zoned("2025-05-01T02:00[Europe/Oslo]"));
    assert_encodes(r#""2025-05-01T00:00+02:00""#, zoned("2025-05-01T00:00+02:00[+02:00]"));
}
