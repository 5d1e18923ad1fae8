//! Types that can evolve: `log` with versioned lines, and a deep chain of versioned structs.

use super::log;
use crate::random::Random;
use crate::scale::Scale;

/// Declares types for the formats that have versioned structs.
macro_rules! evolving_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, packline::Serialize, packline::Deserialize)]
        #[cfg_attr(feature = "peers", derive(pack_io::Serialize, pack_io::Deserialize))]
        $item
    )*};
}

evolving_types! {
    pub struct Log {
        pub lines: Vec<Line>,
    }

    #[packline(version = 2)]
    #[cfg_attr(feature = "peers", pack_io(version = 2))]
    pub struct Line {
        pub address: log::Address,
        pub identity: String,
        pub user: String,
        pub date: String,
        pub request: String,
        pub code: u16,
        #[packline(since = 2)]
        #[cfg_attr(feature = "peers", pack_io(since = 2))]
        pub size: u64,
    }

    #[packline(version = 1)]
    #[cfg_attr(feature = "peers", pack_io(version = 1))]
    pub struct Link {
        pub text: String,
        pub next: Option<Box<Link>>,
    }
}

/// The same lines as `plain`.
pub fn log(plain: &log::Log) -> Log {
    let line = |log::Line { address, identity, user, date, request, code, size }| Line {
        address,
        identity,
        user,
        date,
        request,
        code,
        size,
    };
    Log { lines: plain.lines.iter().cloned().map(line).collect() }
}

/// 100 links side by side, each of 1,000 letters times `scale`.
pub fn links(scale: Scale) -> Vec<Link> {
    Random::new(11).many(100, |random| Link { text: random.letters(scale.of(1000)), next: None })
}

/// The same links, each inside the one before.
pub fn chain(links: &[Link]) -> Link {
    let nest = |next, link| Link { next: Some(Box::new(next)), ..link };
    links.iter().rev().cloned().reduce(nest).expect("there are links")
}

/// The same data as Protocol Buffers messages.
#[cfg(feature = "peers")]
pub mod protobuf {
    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Log {
        #[prost(message, repeated, tag = "1")]
        pub lines: Vec<Line>,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Line {
        /// One number is the smallest and fastest form of four bytes.
        #[prost(fixed32, tag = "1")]
        pub address: u32,
        #[prost(string, tag = "2")]
        pub identity: String,
        #[prost(string, tag = "3")]
        pub user: String,
        #[prost(string, tag = "4")]
        pub date: String,
        #[prost(string, tag = "5")]
        pub request: String,
        #[prost(uint32, tag = "6")]
        pub code: u32,
        #[prost(uint64, tag = "7")]
        pub size: u64,
    }

    #[derive(Clone, PartialEq, prost::Message)]
    pub struct Link {
        #[prost(string, tag = "1")]
        pub text: String,
        #[prost(message, optional, boxed, tag = "2")]
        pub next: Option<Box<Link>>,
    }

    pub fn log(log: &super::Log) -> Log {
        let line = |super::Line { address, identity, user, date, request, code, size }| Line {
            address: u32::from_le_bytes([address.a, address.b, address.c, address.d]),
            identity,
            user,
            date,
            request,
            code: code.into(),
            size,
        };
        Log { lines: log.lines.iter().cloned().map(line).collect() }
    }

    pub fn chain(link: &super::Link) -> Link {
        Link { text: link.text.clone(), next: link.next.as_deref().map(chain).map(Box::new) }
    }
}
