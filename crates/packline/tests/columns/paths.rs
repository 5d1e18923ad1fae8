//! A column at a nested path gives for each row what that path gives in the row's bytes.

use crate::sample::{Random, samples, spelt};
use packline::columns::{self, Batch};
use packline::{Columnar, Deserialize, ErrorKind, Fields, Serialize};

#[derive(Serialize, Deserialize, Columnar, Fields)]
struct Event {
    id: u32,
    #[packline(skip)]
    _cache: u8,
    own: Place,
    ctx: Option<Box<Context>>,
    #[packline(rows)]
    whole: Option<Place>,
    never: Option<Place>,
}

#[derive(Serialize, Deserialize, Columnar, Fields)]
#[packline(version = 1)]
struct Context {
    tags: Vec<u8>,
    place: Option<Option<Place>>,
}

#[derive(Serialize, Deserialize, Columnar, Fields)]
struct Place {
    country: String,
    floor: Option<i16>,
}

/// `Event`, after `Context` has got a field.
#[derive(Deserialize, Columnar, Fields)]
struct LaterEvent(u32, Place, Option<LaterContext>, #[packline(rows)] Option<Place>, Option<Place>);

#[derive(Deserialize, Columnar, Fields)]
#[packline(version = 2)]
struct LaterContext(Vec<u8>, Option<Option<Place>>, #[packline(since = 2, default = "home")] Place);

fn home() -> Place {
    Place { country: "home".into(), floor: Some(3) }
}

samples! { |r|
    [] Event => Self { id: r.next(), _cache: 0, own: r.next(), ctx: r.next(), whole: r.next(), never: None };
    [] Context => Self { tags: r.next(), place: r.next() };
    [] Place => Self { country: r.next(), floor: r.next() };
}

macro_rules! assert_as_in_rows {
    ($bytes:expr, $rows:expr, $($path:expr),+ $(,)?) => {$({
        let spell = |value: packline::Result<_>| value.map(|it| spelt([it])).map_err(|it| it.kind());
        let expected = Vec::from_iter($rows.iter().map(|row| spell(packline::get(row, $path))));
        let (batch, name) = (Batch::open($bytes).unwrap(), stringify!($path));
        let column = batch.column($path).unwrap();
        assert!(column.iter().map(spell).eq(expected.iter().cloned()), "{name}");
        assert!((0..column.len()).step_by(7).all(|at| spell(column.get(at)) == expected[at]), "{name}");
        let (mut chunks, mut found) = (column.chunks(), Vec::new());
        while let Some(chunk) = chunks.next() {
            match chunk {
                Ok(values) => found.extend(values.iter().map(|value| Ok(spelt([value])))),
                Err(error) => found.push(Err(error.kind())),
            }
        }
        assert!(found == expected, "{name}");
    })+};
}

#[test]
fn paths_through_structs_and_options() {
    for (seed, count) in [(0, 0), (1, 1), (2, 300), (4, 1100)] {
        let events = Random::new(seed).rows::<Event>(count);
        let (bytes, rows) = (columns::encode(&events).unwrap(), spelt(&events));
        let (event, place) = (Event::FIELDS, Place::FIELDS);
        assert_as_in_rows!(
            &bytes,
            rows,
            event.own.then(place.country),
            event.own.then(place.floor).some(),
            event.ctx.some(),
            event.ctx.then(Context::FIELDS.tags),
            event.ctx.then(Context::FIELDS.place).then(place.floor),
            event.ctx.then(Context::FIELDS.place.then(place.floor.some())),
            event.whole.then(place.country),
            event.never.then(place.floor).some(),
            LaterEvent::FIELDS.2.then(LaterContext::FIELDS.2),
            LaterEvent::FIELDS.2.then(LaterContext::FIELDS.2).then(place.floor).some(),
        );
    }
}

#[test]
fn a_nested_column_touches_no_other() {
    let event = |index: i16| {
        let place = Place { country: format!("#{index}"), floor: Some(index) };
        let context = Context { tags: vec![], place: Some(Some(place)) };
        let ctx = (index != 1).then(|| context.into());
        Event { id: 0, _cache: 0, own: home(), ctx, whole: None, never: None }
    };
    let mut bytes = columns::encode(&[event(0), event(1), event(2)]).unwrap();
    let text = bytes.windows(2).position(|pair| pair == b"#2").unwrap();
    bytes[text] = 0xff;
    let batch = Batch::<Event>::open(&bytes).unwrap();
    let place = Event::FIELDS.ctx.then(Context::FIELDS.place);
    let floors = batch.column(place.then(Place::FIELDS.floor)).unwrap();
    let error = floors.get(1).unwrap_err();
    assert_eq!(
        (error.kind(), &*error.path().to_string()),
        (ErrorKind::Absent, "[1].ctx.place.floor")
    );
    assert_eq!(Vec::from_iter(floors.iter().flatten()), [Some(0), Some(2)]);
    let countries = batch.column(place.then(Place::FIELDS.country)).unwrap();
    assert_eq!(countries.get(2).unwrap_err().kind(), ErrorKind::Invalid);
}
