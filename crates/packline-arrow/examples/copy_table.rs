//! Reads an imported table with a Rust type, and writes it again: `copy_table TYPE IN OUT`.
//!
//! The tests with data frames and the Arrow benchmark run it. Each nullable column is an `Option`.

use jiff02::SignedDuration;
use jiff02::civil::{Date, DateTime, Time};
use packline::logfile::{Reader, Writer};
use packline::{Columnar, Describe, Deserialize, DeserializeOwned, Serialize};
use rust_decimal::Decimal;
use std::collections::BTreeMap;
use std::time::SystemTime;

macro_rules! tables {
    ($($name:ident { $($field:ident: $ty:ty),* $(,)? })*) => {
        $(
            #[derive(Serialize, Deserialize, Describe, Columnar)]
            struct $name { $($field: Option<$ty>),* }
        )*
    };
}

tables! {
    Flight {
        year: i64, month: i64, day: i64, dep_time: i64, sched_dep_time: i64, dep_delay: i64, arr_time: i64,
        sched_arr_time: i64, arr_delay: i64, carrier: String, flight: i64, tailnum: String, origin: String,
        dest: String, air_time: i64, distance: i64, hour: i64, minute: i64, time_hour: SystemTime,
    }
    Weather {
        origin: String, year: i64, month: i64, day: i64, hour: i64, temp: f64, dewp: f64, humid: f64, wind_dir: i64,
        wind_speed: f64, wind_gust: f64, precip: f64, pressure: f64, visib: f64, time_hour: SystemTime,
    }
    Seattle { date: String, precipitation: f64, temp_max: f64, temp_min: f64, wind: f64, weather: String }
    Temperature { temp: f64, date: String }
    Airport { iata: String, name: String, city: String, state: String, country: String, latitude: f64, longitude: f64 }
    Nested {
        lists: Vec<Option<Vec<Option<i32>>>>, scores: BTreeMap<String, Option<f64>>, owner: Owner, price: Decimal,
        day: Date, clock: Time, local_s: DateTime, local_ms: DateTime, local_ns: DateTime, at: SystemTime,
    }
    Owner { name: String, tags: Vec<Option<String>> }
    Spans { s: SignedDuration, ms: SignedDuration, us: SignedDuration, ns: SignedDuration }
    Event { id: i64, at: SystemTime, user: i64, kind: String, ctx: Context, items: Vec<Option<Item>> }
    Context { country: String, device: String, referrer: String }
    Item { sku: i32, count: i16, price: f64 }
}

fn copy<T: Serialize + DeserializeOwned + Describe + Columnar>(
    from: &str,
    to: &str,
) -> packline::Result<()> {
    let options = packline::arrow::Writer::OPTIONS.with_flush_interval(None);
    let mut log = Writer::<T>::open_columns_with(to, &options)?;
    Reader::<T>::open_columns(from)?.try_for_each(|record| log.append(&record?).map(drop))?;
    log.sync()
}

fn main() -> packline::Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [name, from, to] = &arguments[..] else {
        return Err(packline::Error::custom("usage: copy_table TYPE IN OUT"));
    };
    match &name[..] {
        "flights" => copy::<Flight>(from, to),
        "weather" => copy::<Weather>(from, to),
        "seattle-weather" => copy::<Seattle>(from, to),
        "sf-temps" => copy::<Temperature>(from, to),
        "airports" => copy::<Airport>(from, to),
        "nested" => copy::<Nested>(from, to),
        "spans" => copy::<Spans>(from, to),
        "events" => copy::<Event>(from, to),
        _ => Err(packline::Error::custom("there is no such type")),
    }
}
