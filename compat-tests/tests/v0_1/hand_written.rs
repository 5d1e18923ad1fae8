//! Impls written by hand, with the required methods alone and with every provided one.

use crate::check_stored;
use packline::schema::describe_as;
use packline::{
    Config, Decoder, Deserialize, Encoder, Error, ErrorKind, Result, Serialize, Sink, Source,
};

#[derive(Debug, PartialEq)]
struct Percent(u8);
describe_as!(Percent => u8);

impl Serialize for Percent {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write::<u8>(&self.0)
    }
}

impl<'de> Deserialize<'de> for Percent {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        match decoder.read::<u8>()? {
            value @ 0..=100 => Ok(Self(value)),
            _ => Err(Error::custom("above 100")),
        }
    }
}

#[derive(Debug, PartialEq)]
struct Name(String);
describe_as!(Name => opaque "name, revision 1");

impl Serialize for Name {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write::<str>(&self.0)
    }

    fn serialize_slice<S: Sink>(items: &[Self], encoder: &mut Encoder<S>) -> Result<()> {
        items.iter().try_for_each(|item| item.serialize(encoder))
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        String::deserialize(decoder).map(Self)
    }

    fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
        decoder.read_in_place::<String>(&mut self.0)
    }

    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip::<&str>()
    }

    fn deserialize_many<S: Source<'de>>(
        decoder: &mut Decoder<S>,
        count: usize,
        output: &mut Vec<Self>,
    ) -> Result<()> {
        (0..count).try_for_each(|_| decoder.read().map(|name| output.push(name)))
    }
}

/// Takes no bytes, and notes what the decoder says.
#[derive(Debug, PartialEq)]
struct Probe(usize, bool);

impl<'de> Deserialize<'de> for Probe {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        Ok(Self(decoder.position(), decoder.is_canonical()))
    }
}

struct List<T>(std::marker::PhantomData<T>);
describe_as!(impl[T: packline::Describe] List<T> => Vec<T>);

struct Blob<const N: usize>;
describe_as!(impl[const N: usize] Blob<N> => opaque "blob");

#[test]
fn stored() {
    check_stored("hand-written", &(vec![Percent(7)], vec![Name("a".into()), Name("bc".into())]));
}

#[test]
fn each_method_is_reached() -> Result<()> {
    assert_eq!(packline::decode::<Percent>(&[101]).unwrap_err().kind(), ErrorKind::Custom);
    let mut name = Name("old".into());
    packline::decode_in_place(&mut name, b"\x03new")?;
    assert_eq!(name.0, "new");
    let second = packline::field::whole::<Vec<Name>>().at(1);
    assert_eq!(packline::get(b"\x02\x01a\x01b", second)?.0, "b");
    let canonical = Config::new().with_canonical(true);
    assert_eq!(canonical.decode::<(u8, Probe)>(&[1])?, (1, Probe(1, true)));
    Ok(())
}

#[test]
fn generic_descriptions() {
    use packline::schema::{Schema, compare};
    assert!(compare(&Schema::of::<List<u8>>(), &Schema::of::<Vec<u8>>()).is_compatible());
    assert_eq!(Schema::of::<Blob<1>>(), Schema::of::<Blob<2>>());
}
