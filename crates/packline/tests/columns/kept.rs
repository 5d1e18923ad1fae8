//! Types with `unknown` or `other` have the columns of those without.

use crate::sample::{Random, encode_for, is_read_directly, read_every_way, spelt};
use packline::columns::{self, Builder, Goal};
use packline::schema::{Unknown, UnknownVariant};
use packline::{Columnar, Deserialize, Serialize};

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 1)]
struct Plain(u32, u8, Vec<PlainEvent>);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(open)]
enum PlainEvent {
    Ping,
    Say(String),
}

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 1)]
struct Keeps<T>(T, u8, Vec<Event>, #[packline(unknown)] Unknown);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(open)]
enum Event {
    Ping,
    Say(String),
    #[packline(other)]
    Other(UnknownVariant),
}

fn plain(count: usize) -> Vec<Plain> {
    let event = |text: Option<String>| text.map_or(PlainEvent::Ping, PlainEvent::Say);
    let rows = Random::new(4).rows::<(u32, Vec<Option<String>>)>(count).into_iter();
    rows.map(|(id, events)| Plain(id, 0, events.into_iter().map(event).collect())).collect()
}

fn keeping(count: usize) -> Vec<Keeps<u32>> {
    packline::decode(&packline::encode(&plain(count)).unwrap()).unwrap()
}

#[test]
fn without_kept_data_the_batch_is_the_same_and_read_directly() {
    for goal in [Goal::Size, Goal::Speed] {
        let bytes = encode_for(goal, &keeping(600));
        assert!(bytes == encode_for(goal, &plain(600)) && is_read_directly::<Keeps<u32>>(&bytes));
    }
}

#[test]
fn a_few_rows_with_kept_data_cost_little_and_lose_nothing() {
    let mut rows = keeping(600);
    let before = columns::encode(&rows).unwrap().len();
    // Versions 2 and 3 each have one more field, and 300 is a new tag.
    rows[7] = packline::decode(&[2, 4, 5, 0, 0, 0xee]).unwrap();
    rows[300] = packline::decode(&[3, 9, 5, 0, 1, 0xac, 2, 1, 9, 0xee, 0xef]).unwrap();
    let bytes = columns::encode(&rows).unwrap();
    assert_eq!(read_every_way::<Keeps<u32>>(&bytes, &mut Vec::new()), Some(spelt(&rows)));
    assert!(bytes.len() < before + 250, "{before} and {}", bytes.len());
}

#[test]
fn kept_data_that_cannot_be_written_is_an_error_that_changes_nothing() {
    #[derive(Serialize, Deserialize, Columnar)]
    #[packline(open)]
    enum Drops {
        Ping,
        #[packline(other)]
        Other,
    }
    #[derive(Deserialize)]
    #[packline(open)]
    enum Older {
        #[packline(other)]
        Other(UnknownVariant),
    }

    let error = columns::encode(&[Drops::Ping, Drops::Other]).unwrap_err();
    assert_eq!(
        error.to_string(),
        packline::encode(&[Drops::Ping, Drops::Other][..]).unwrap_err().to_string()
    );

    let (mut builder, mut bytes) = (Builder::new(), Vec::new());
    builder.extend(&keeping(9)).unwrap();
    let Older::Other(ping) = packline::decode(&[0, 0]).unwrap();
    let newer: Keeps<u32> = packline::decode(&[2, 4, 5, 0, 0, 0xee]).unwrap();
    let error = builder.push(&Keeps(1, 0, vec![Event::Other(ping)], newer.3)).unwrap_err();
    assert!(error.to_string().contains("knows that tag"), "{error}");
    builder.finish(&mut bytes).unwrap();
    assert_eq!(bytes, columns::encode(&plain(9)).unwrap());
}

#[test]
fn a_kept_row_has_the_slots_that_were_announced_for_its_version() {
    #[derive(packline::Serialize, packline::Deserialize, packline::Columnar)]
    #[packline(version = 1)]
    struct Announced {
        #[packline(since = 2, inserted)]
        note: String,
        #[packline(removed = 2)]
        code: u16,
        id: u64,
        #[packline(unknown)]
        rest: packline::schema::Unknown,
    }
    // Version 1 has `code` and `id`. Later ones have `note` and `id`, and version 3 a byte more.
    let payloads: [&[u8]; 3] = [&[1, 2, 5, 7], b"\x02\x04\x02hi\x08", b"\x03\x05\x02ho\x09\xff"];
    for payloads in [&payloads[..], &payloads[1..2]].map(|it| it.repeat(20)) {
        let rows: Vec<Announced> =
            payloads.iter().map(|it| packline::decode(it).unwrap()).collect();
        let batch = packline::columns::encode(&rows).unwrap();
        let back: Vec<Announced> = packline::columns::decode(&batch).unwrap();
        assert_eq!(Vec::from_iter(back.iter().map(|it| packline::encode(it).unwrap())), payloads);
    }
}
