//! Impls written with the public API alone.

use packline::{
    Config, Decoder, Deserialize, Encoder, Error, ErrorKind, Result, Serialize, Sink, Source,
    decode, encode,
};

use crate::common::{assert_limit, assert_refused, assert_wire, failure};

#[derive(Debug, PartialEq)]
struct Even(u16);

impl Serialize for Even {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&self.0)
    }
}

impl<'de> Deserialize<'de> for Even {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        match decoder.read::<u16>()? {
            number if number % 2 == 0 => Ok(Even(number)),
            number => Err(Error::custom(format_args!("{number} is odd"))),
        }
    }
}

#[test]
fn the_two_required_methods_are_enough() {
    assert_wire(vec![Even(2), Even(300)], "02 02 ac 02");
    assert_eq!(packline::max_size::<Even>(), None);
}

#[test]
fn a_custom_error_gains_an_offset_and_a_path() {
    let error = assert_refused::<Vec<Even>>("02 02 03", ErrorKind::Custom);
    assert_eq!(error.to_string(), "3 is odd at byte 2, in [1]");
}

#[test]
fn an_impl_that_takes_no_bytes_is_bounded_like_unit() {
    #[derive(Clone)]
    struct Nothing;
    impl Serialize for Nothing {
        fn serialize<S: Sink>(&self, _: &mut Encoder<S>) -> Result<()> {
            Ok(())
        }
    }
    impl<'de> Deserialize<'de> for Nothing {
        fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> Result<Self> {
            Ok(Nothing)
        }
    }

    let config = Config::new().with_max_empty_elements(10);
    assert_eq!(config.decode::<Vec<Nothing>>(&[10]).unwrap().len(), 10);
    assert_limit(failure(config.decode::<Vec<Nothing>>(&[11])), "max_empty_elements");
    assert_limit(failure(config.encode(&vec![Nothing; 11])), "max_empty_elements");
}

#[test]
fn a_value_that_grows_between_passes_is_still_written_whole() {
    struct Growing(std::cell::Cell<usize>);
    impl Serialize for Growing {
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            self.0.set(self.0.get() + 5000);
            encoder.write(&vec![7u8; self.0.get()])
        }
    }

    let value = Growing(0.into());
    let bytes = encode(&value).unwrap();
    assert_eq!(decode::<Vec<u8>>(&bytes).unwrap(), vec![7; value.0.get()]);
}

#[test]
fn sequences_go_through_the_bulk_hooks() {
    /// Its hooks disagree with its single-value methods, which shows which of them ran.
    #[derive(Debug, PartialEq)]
    struct Bulk(u8);
    impl Serialize for Bulk {
        fn serialize<S: Sink>(&self, _: &mut Encoder<S>) -> Result<()> {
            Err(Error::custom("one at a time"))
        }
        fn serialize_slice<S: Sink>(items: &[Self], encoder: &mut Encoder<S>) -> Result<()> {
            items.iter().try_for_each(|item| encoder.write(&item.0))
        }
    }
    impl<'de> Deserialize<'de> for Bulk {
        fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> Result<Self> {
            Err(Error::custom("one at a time"))
        }
        fn deserialize_many<S: Source<'de>>(
            decoder: &mut Decoder<S>,
            count: usize,
            items: &mut Vec<Self>,
        ) -> Result<()> {
            (0..count).try_for_each(|_| decoder.read().map(|byte| items.push(Bulk(byte))))
        }
    }

    assert_eq!(encode(&vec![Bulk(5), Bulk(6)]).unwrap(), [2, 5, 6]);
    assert_eq!(decode::<Vec<Bulk>>(&[2, 5, 6]).unwrap(), [Bulk(5), Bulk(6)]);
}
