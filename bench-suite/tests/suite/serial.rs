//! Serial frames without the CRC against postcard's COBS.

use bench_suite::random::Random;
use packline::serial::{Receiver, Sender};

type Message = (u32, Vec<u8>, Option<String>);

fn assert_agrees<T>(value: &T)
where
    T: packline::Serialize + packline::DeserializeOwned + PartialEq + std::fmt::Debug,
    T: serde::Serialize + serde::de::DeserializeOwned,
{
    let (sender, mut ours, mut theirs) = (Sender::without_crc(), [0; 1024], [0; 1024]);
    let len = sender.encode(value, &mut ours).unwrap();
    let theirs = &*postcard::to_slice_cobs(value, &mut theirs).unwrap();
    assert_eq!(ours[..len], *theirs);

    let mut pieces = Vec::new();
    sender.encode_to(value, |bytes| std::io::Write::write_all(&mut pieces, bytes)).unwrap();
    assert_eq!(pieces, theirs);

    assert_eq!(postcard::from_bytes_cobs::<T>(&mut ours[..len]).unwrap(), *value);
    let received = Receiver::<1024>::without_crc().feed::<T>(&mut { theirs });
    assert_eq!(received.unwrap().unwrap(), *value);
}

#[test]
fn blocks_end_in_the_same_places() {
    assert_agrees(&());
    for len in 0..770 {
        assert_agrees(&vec![7u8; len]);
        assert_agrees(&(vec![7u8; len], 0u8));
    }
}

#[test]
fn random_messages_have_the_same_bytes() {
    let mut random = Random::new(19);
    for _ in 0..500 {
        let zeros = random.pick(&[0.0, 0.004, 0.1, 0.9]);
        let body =
            random.some(0..800, |it| if it.chance(zeros) { 0 } else { it.within(1..256) as u8 });
        let message: Message = (random.bits() as u32, body, random.option(|it| it.letters(20)));
        assert_agrees(&message);
    }
}
