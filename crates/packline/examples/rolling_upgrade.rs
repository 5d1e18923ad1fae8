//! A client and a server are upgraded while the proxy between them is not, and nothing is lost.
//!
//! `cargo run --example rolling_upgrade --features evolve`

/// The types of the first release.
mod old {
    use packline::schema::{Unknown, UnknownVariant};

    #[derive(packline::Serialize, packline::Deserialize, Debug)]
    #[packline(version = 1)]
    pub struct Order {
        pub id: u64,
        pub hops: u8,
        pub payment: Payment,
        #[packline(unknown)]
        pub rest: Unknown,
    }

    #[derive(packline::Serialize, packline::Deserialize, Debug)]
    #[packline(open)]
    pub enum Payment {
        Cash,
        #[packline(other)]
        Other(UnknownVariant),
    }
}

/// The second release adds a field and a variant.
mod new {
    use packline::schema::{Unknown, UnknownVariant};

    #[derive(packline::Serialize, packline::Deserialize, Debug, PartialEq)]
    #[packline(version = 2)]
    pub struct Order {
        pub id: u64,
        pub hops: u8,
        pub payment: Payment,
        #[packline(since = 2)]
        pub gift_note: Option<String>,
        #[packline(unknown)]
        pub rest: Unknown,
    }

    #[derive(packline::Serialize, packline::Deserialize, Debug, PartialEq)]
    #[packline(open)]
    pub enum Payment {
        Cash,
        Voucher(String),
        #[packline(other)]
        Other(UnknownVariant),
    }
}

use packline::schema::Unknown;

/// Sends `bytes` through the old proxy, which counts the hop, to the new server.
fn deliver(bytes: &[u8]) -> packline::Result<new::Order> {
    println!("  sent, version {}: {bytes:02x?}", packline::peek_version(bytes)?);
    let mut order: old::Order = packline::decode(bytes)?;
    println!("  the old proxy sees {order:?}");
    order.hops += 1;
    let order = packline::decode(&packline::encode(&order)?)?;
    println!("  the new server sees {order:?}");
    Ok(order)
}

fn main() -> packline::Result<()> {
    println!("An old client's order gets a default for the new field:");
    let order = old::Order { id: 1, hops: 0, payment: old::Payment::Cash, rest: Unknown::new() };
    let received = deliver(&packline::encode(&order)?)?;
    assert_eq!((received.id, received.hops, received.gift_note), (1, 1, None));

    println!("A new client's field and variant both pass the old proxy:");
    let order = new::Order {
        id: 2,
        hops: 0,
        payment: new::Payment::Voucher("X7".into()),
        gift_note: Some("Enjoy".into()),
        rest: Unknown::new(),
    };
    let received = deliver(&packline::encode(&order)?)?;
    assert_eq!(received, new::Order { hops: 1, ..order });
    Ok(())
}

#[test]
fn nothing_is_lost() {
    main().unwrap();
}
