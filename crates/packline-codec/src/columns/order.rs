//! The types whose order can be told from their columns.

use core::any::TypeId;

/// Whether values of `T` compare as the numbers of their columns do, first column first, wherever
/// each column's numbers agree in their highest bit; or, for negative floats, the other way round.
/// A wrapper has the same columns and may have any order, so each type is named.
pub fn is_ordered<T: 'static>() -> bool {
    macro_rules! is_among {
        ($($(#[$condition:meta])? $type:ty),* $(,)?) => {
            [$($(#[$condition])? TypeId::of::<$type>()),*].contains(&TypeId::of::<T>())
        };
    }
    is_among![u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64, core::time::Duration]
        || is_among![
            #[cfg(feature = "std")] std::time::SystemTime,
            #[cfg(feature = "chrono")] chrono::DateTime<chrono::Utc>,
            #[cfg(feature = "chrono")] chrono::DateTime<chrono::FixedOffset>,
            #[cfg(feature = "chrono")] chrono::NaiveDate,
            #[cfg(feature = "chrono")] chrono::NaiveTime,
            #[cfg(feature = "chrono")] chrono::NaiveDateTime,
            #[cfg(feature = "chrono")] chrono::TimeDelta,
            #[cfg(feature = "time")] time::UtcDateTime,
            #[cfg(feature = "time")] time::OffsetDateTime,
            #[cfg(feature = "time")] time::Date,
            #[cfg(feature = "time")] time::Time,
            #[cfg(feature = "time")] time::PrimitiveDateTime,
            #[cfg(feature = "time")] time::Duration,
            #[cfg(feature = "jiff02")] jiff02::Timestamp,
            #[cfg(feature = "jiff02")] jiff02::civil::Date,
            #[cfg(feature = "jiff02")] jiff02::civil::Time,
            #[cfg(feature = "jiff02")] jiff02::civil::DateTime,
            #[cfg(feature = "jiff02")] jiff02::SignedDuration,
        ]
}
