//! The defaults that a schema records by itself are those of the types.

use std::collections::{BTreeMap, BinaryHeap, HashSet, VecDeque};
use std::{borrow::Cow, ffi::CString, num::Wrapping, path::PathBuf, sync::Arc, time::Duration};

use packline::schema::Schema;
use packline::{Describe, Fixed, Serialize, columns::Columns, encode};

#[derive(Describe)]
#[packline(version = 2)]
struct Gained<T>(#[packline(since = 2)] T);

fn recorded<T: Describe>() -> Option<String> {
    let file: serde_json::Value =
        serde_json::from_str(&Schema::of::<Gained<T>>().to_json()).unwrap();
    file["types"]["Gained"]["struct"][0]["default"].as_str().map(String::from)
}

macro_rules! assert_recorded {
    ($($type:ty),* $(,)?) => {$(
        let bytes = encode(&<$type>::default()).unwrap();
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(recorded::<$type>(), Some(hex), stringify!($type));
    )*};
}

#[test]
fn a_recorded_default_is_the_types_own() {
    assert_recorded! {
        u8, i64, u128, usize, bool, char, f32, f64, (), (u8, String), [f32; 3], Fixed<u32>,
        String, &str, Box<str>, Cow<'_, [u16]>, CString, PathBuf, Duration, Arc<u8>, Wrapping<i8>,
        Option<Duration>, Vec<u8>, VecDeque<u8>, BTreeMap<u8, u8>, HashSet<u8>, BinaryHeap<u8>,
        std::sync::atomic::AtomicU32, Columns<(u8, String)>,
        arrayvec::ArrayVec<u8, 4>, heapless::String<4>, heapless::CString<4>,
        heapless::Deque<u8, 4>, heapless08::LinearMap<u8, u8, 4>, smallvec::SmallVec<[u8; 4]>,
        smol_str::SmolStr, compact_str::CompactString,
        indexmap::IndexMap<u8, u8>, hashbrown::HashSet<u8, std::hash::RandomState>,
        uuid::Uuid, rust_decimal::Decimal, serde_json::Value, serde_json::Map<String, serde_json::Value>,
        ordered_float::OrderedFloat<f32>, ordered_float::NotNan<f64>,
        chrono::DateTime<chrono::Utc>, chrono::DateTime<chrono::FixedOffset>, chrono::NaiveDate,
        chrono::NaiveTime, chrono::NaiveDateTime, chrono::TimeDelta, time::Duration,
        jiff02::Timestamp, jiff02::civil::Time, jiff02::SignedDuration,
    }
}

#[test]
fn a_default_that_may_not_be_zero_is_left_out() {
    #[derive(Serialize, Describe)]
    struct Port(u16);
    struct Name(String);
    impl AsRef<str> for Name {
        fn as_ref(&self) -> &str {
            &self.0
        }
    }
    impl From<&str> for Name {
        fn from(text: &str) -> Self {
            Self(text.into())
        }
    }
    packline::ext::impl_string!(impl[] Name);
    struct Percent;
    packline::schema::describe_as!(Percent => u8);

    let defaults = [
        recorded::<Port>(),
        recorded::<Name>(),
        recorded::<[Percent; 2]>(),
        recorded::<jiff02::civil::Date>(),
        recorded::<jiff02::Zoned>(),
        recorded::<std::num::NonZeroU8>(),
    ];
    assert_eq!(defaults, [const { None }; 6]);
}
