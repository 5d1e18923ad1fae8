//! The rows of the real tables, with the types that pyarrow gives their columns.

use crate::Result;
use crate::cells::{Column, field, write_column, write_file};
use packline::{Columnar, Describe, Deserialize, DeserializeOwned, Serialize};
use parquet::file::reader::{FileReader, SerializedFileReader};
use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

pub trait Row: Serialize + DeserializeOwned + Describe + Columnar + PartialEq {
    const TABLE: &str;

    fn write_parquet(path: &Path, rows: &[Self]) -> Result;
    fn read_parquet(path: &Path, visit: &mut dyn FnMut(Self)) -> Result;
}

macro_rules! rows {
    ($($table:literal: $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(PartialEq, Serialize, Deserialize, Describe, Columnar)]
        pub struct $name { $(pub $field: $type),* }

        impl Row for $name {
            const TABLE: &str = $table;

            fn write_parquet(path: &Path, rows: &[Self]) -> Result {
                write_file(path, vec![$(field::<$type>(stringify!($field))?),*], |group| {
                    $(write_column(group, rows, |row| &row.$field)?;)*
                    Ok(())
                })
            }

            fn read_parquet(path: &Path, visit: &mut dyn FnMut(Self)) -> Result {
                let (file, mut indices) = (SerializedFileReader::new(File::open(path)?)?, 0..);
                let group = &*file.get_row_group(0)?;
                $(let mut $field = Column::<$type>::open(group, indices.next().unwrap())?;)*
                while let len @ 1.. = [$($field.read()?),*][0] {
                    (0..len).for_each(|index| visit(Self { $($field: $field.take(index)),* }));
                }
                Ok(())
            }
        }
    )*};
}

rows! {
    "flights": Flight {
        year: i64, month: i64, day: i64, dep_time: Option<i64>, sched_dep_time: i64,
        dep_delay: Option<i64>, arr_time: Option<i64>, sched_arr_time: i64, arr_delay: Option<i64>,
        carrier: String, flight: i64, tailnum: String, origin: String, dest: String,
        air_time: Option<i64>, distance: i64, hour: i64, minute: i64, time_hour: SystemTime,
    }
    "weather": Weather {
        origin: String, year: i64, month: i64, day: i64, hour: i64, temp: Option<f64>,
        dewp: Option<f64>, humid: Option<f64>, wind_dir: Option<i64>, wind_speed: Option<f64>,
        wind_gust: Option<f64>, precip: f64, pressure: Option<f64>, visib: f64, time_hour: SystemTime,
    }
    "seattle-weather": Day {
        date: String, precipitation: f64, temp_max: f64, temp_min: f64, wind: f64, weather: String,
    }
    "sf-temps": Hour { temp: f64, date: String }
    "airports": Airport {
        iata: String, name: String, city: String, state: String, country: String,
        latitude: f64, longitude: f64,
    }
}
