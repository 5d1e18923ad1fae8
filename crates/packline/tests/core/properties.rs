//! Seeded properties: every way to write agrees, and so does every way to read.

use packline::{Config, ErrorKind, decode, decode_view, encode};
use proptest::prelude::*;

use crate::common::model::{Message, MessageView, damaged_bytes, message};
use crate::common::{CANONICAL, failure, seeded, skip};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn values_round_trip(value in message(), mut reused in message()) {
        let bytes = encode(&value).unwrap();
        prop_assert_eq!(packline::encoded_len(&value).unwrap(), bytes.len());
        let mut exact = vec![0; bytes.len()];
        prop_assert_eq!(packline::encode_slice(&value, &mut exact).unwrap(), bytes.len());
        prop_assert_eq!(&exact, &bytes);

        prop_assert_eq!(&CANONICAL.decode::<Message>(&bytes).unwrap(), &value);
        skip::<Message>(&CANONICAL, &bytes).unwrap();
        packline::decode_in_place(&mut reused, &bytes).unwrap();
        prop_assert_eq!(&reused, &value);
        let view: MessageView = decode_view(&bytes).unwrap();
        prop_assert_eq!(&view.to_message(), &value);
        prop_assert_eq!(encode(&view).unwrap(), bytes);
    }

    #[test]
    fn any_cut_is_reported_as_one(value in message(), cut: prop::sample::Index) {
        let bytes = encode(&value).unwrap();
        let cut = cut.index(bytes.len());
        let error = failure(decode::<Message>(&bytes[..cut]));
        prop_assert_eq!(error.kind(), ErrorKind::Truncated);
        prop_assert!(error.offset().unwrap() <= cut);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_reader_gives_the_same_verdict(bytes in damaged_bytes(), mut reused in message()) {
        for config in [Config::new(), CANONICAL] {
            let owned = config.decode::<Message>(&bytes).map_err(|error| error.to_string());
            let in_place = config.decode_in_place(&mut reused, &bytes);
            let in_place = in_place.map(|()| reused.clone()).map_err(|error| error.to_string());
            prop_assert_eq!(&in_place, &owned);
            // Views and skipping charge less to max_alloc, so their reason may differ.
            let view = config.decode_view::<MessageView>(&bytes).map(|view| view.to_message());
            prop_assert_eq!(view.as_ref().ok(), owned.as_ref().ok());
            prop_assert_eq!(skip::<Message>(&config, &bytes).is_ok(), owned.is_ok());
            // Whatever happened, the reused value is still a valid one.
            prop_assert_eq!(&decode::<Message>(&encode(&reused).unwrap()).unwrap(), &reused);
        }
    }

    #[test]
    fn canonical_bytes_are_those_that_encode_back_to_themselves(bytes in damaged_bytes()) {
        let unchanged = decode::<Message>(&bytes).is_ok_and(|value| encode(&value).unwrap() == bytes);
        prop_assert_eq!(CANONICAL.decode::<Message>(&bytes).is_ok(), unchanged);
    }
}
