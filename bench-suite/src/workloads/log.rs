//! A web server's access log: many short strings.

use crate::random::Random;
use crate::scale::Scale;

owned_types! {
    #[derive(Default)]
    pub struct Log {
        pub lines: Vec<Line>,
    }

    #[derive(packline::Describe, packline::Fields)]
    pub struct Line {
        pub address: Address,
        pub identity: String,
        pub user: String,
        pub date: String,
        pub request: String,
        pub code: u16,
        pub size: u64,
    }

    #[derive(Copy, packline::Describe)]
    #[repr(C)]
    pub struct Address {
        pub a: u8,
        pub b: u8,
        pub c: u8,
        pub d: u8,
    }
}

const USERS: [&str; 9] = ["-", "bo", "ida", "noor", "emil", "priya", "tomas", "marisa", "yusuf"];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const PATHS: [&str; 7] = [
    "/about.htm",
    "/robots.txt",
    "/api/orders",
    "/img/hero.png",
    "/css/layout.css",
    "/account/settings",
    "/downloads/manual-v2.pdf",
];
const PROTOCOLS: [&str; 4] = ["HTTP/1.0", "HTTP/1.1", "HTTP/2", "HTTP/3"];
const STATUSES: [u16; 63] = [
    100, 101, 102, 103, 200, 201, 202, 203, 204, 205, 206, 207, 208, 226, 300, 301, 302, 303, 304,
    305, 306, 307, 308, 400, 401, 402, 403, 404, 405, 406, 407, 408, 409, 410, 411, 412, 413, 414,
    415, 416, 417, 418, 421, 422, 423, 424, 425, 426, 428, 429, 431, 451, 500, 501, 502, 503, 504,
    505, 506, 507, 508, 510, 511,
];

/// 10,000 lines, times `scale`.
pub fn generate(scale: Scale) -> Log {
    Log { lines: Random::new(5).many(scale.of(10_000), line) }
}

fn line(random: &mut Random) -> Line {
    let [a, b, c, d] = (random.bits() as u32).to_le_bytes();
    Line {
        address: Address { a, b, c, d },
        identity: "-".to_owned(),
        user: random.word(&USERS),
        date: date(random),
        request: [random.pick(&METHODS), random.pick(&PATHS), random.pick(&PROTOCOLS)].join(" "),
        code: random.pick(&STATUSES),
        size: random.within(0..100_000_000) as u64,
    }
}

fn date(random: &mut Random) -> String {
    format!(
        "{}/{}/{}:{}:{}:{} {:+03}00",
        random.within(1..29),
        random.pick(&MONTHS),
        random.within(1970..2026),
        random.within(0..24),
        random.within(0..60),
        random.within(0..60),
        random.within(0..25) as i32 - 12,
    )
}
