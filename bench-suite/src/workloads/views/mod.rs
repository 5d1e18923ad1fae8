//! The borrowing twins of the workloads' types.

pub mod game;
pub mod save;

use super::log::{Address, Log};
use super::record::Record;

/// An owned type with a twin that borrows from the same bytes.
pub trait Viewable: 'static {
    type View<'a>: PartialEq;

    /// What decoding this value's bytes as a view must give.
    fn view(&self) -> Self::View<'_>;
}

view_types! {
    pub struct RecordView<'a> {
        pub timestamp: u64,
        pub level: u8,
        pub message: &'a str,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub tags: Vec<&'a str>,
        pub payload: &'a [u8],
    }

    #[cfg_attr(feature = "peers", derive(bitcode::Decode))]
    pub struct LogView<'a> {
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub lines: Vec<LineView<'a>>,
    }

    #[cfg_attr(feature = "peers", derive(bitcode::Decode))]
    pub struct LineView<'a> {
        pub address: Address,
        pub identity: &'a str,
        pub user: &'a str,
        pub date: &'a str,
        pub request: &'a str,
        pub code: u16,
        pub size: u64,
    }
}

owned_in_views!(Address);

impl Viewable for String {
    type View<'a> = &'a str;

    fn view(&self) -> &str {
        self
    }
}

impl Viewable for Record {
    type View<'a> = RecordView<'a>;

    fn view(&self) -> RecordView<'_> {
        RecordView {
            timestamp: self.timestamp,
            level: self.level,
            message: &self.message,
            tags: self.tags.iter().map(String::as_str).collect(),
            payload: &self.payload,
        }
    }
}

impl Viewable for Log {
    type View<'a> = LogView<'a>;

    fn view(&self) -> LogView<'_> {
        let lines = self.lines.iter().map(|line| LineView {
            address: line.address,
            identity: &line.identity,
            user: &line.user,
            date: &line.date,
            request: &line.request,
            code: line.code,
            size: line.size,
        });
        LogView { lines: lines.collect() }
    }
}
