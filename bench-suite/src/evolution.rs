//! The rows of versioned structs. Their floor is packline itself, on the same data in a cheaper shape.

use crate::formats::Packline;
#[cfg(feature = "peers")]
use crate::formats::{PackIo, Prost};
use crate::operations::{decode, encode_new, encode_reused, floor};
use crate::row::{Data, Row};
use crate::scale::Scale;
use crate::workloads::{log, versioned};

/// One row. `$to_protobuf` names the function that gives prost its form of `$data`.
macro_rules! row {
    ($workload:expr, $operation:ident, $data:expr, $to_protobuf:ident, $floor:expr => $simpler:expr) => {{
        let contestants = vec![
            $operation::<Packline, _>($data),
            #[cfg(feature = "peers")]
            $operation::<PackIo, _>($data),
            #[cfg(feature = "peers")]
            $operation::<Prost, _>(&derived($data, versioned::protobuf::$to_protobuf)),
            floor($floor, $operation::<Packline, _>($simpler)),
        ];
        Row::new($workload, &stringify!($operation).replace('_', "-"), contestants)
    }};
}

/// `log` with versioned lines, and 100 versioned structs inside one another.
pub fn rows(scale: Scale) -> Vec<Row> {
    let plain = &Data::new(move || log::generate(scale));
    let lines = &derived(plain, versioned::log);
    let flat = &Data::new(move || versioned::links(scale));
    let chain = &derived(flat, |links| versioned::chain(links));
    vec![
        row!("log-versioned", encode_reused, lines, log, "plain" => plain),
        row!("log-versioned", encode_new, lines, log, "plain" => plain),
        row!("log-versioned", decode, lines, log, "plain" => plain),
        row!("depth-100", encode_reused, chain, chain, "flat" => flat),
    ]
}

fn derived<T: 'static, U: Clone + 'static>(data: &Data<T>, convert: fn(&T) -> U) -> Data<U> {
    let data = data.clone();
    Data::new(move || convert(&data))
}
