//! Serial frames with no allocator: `encode`, `encode_to` and `Receiver`.

use std::cell::Cell;
use std::convert::Infallible;

use packline::serial::{self, LinkError, Receiver, Sender};
use packline::{Config, Deserialize, DeserializeOwned, Encoder, ErrorKind, Serialize, Sink};

use crate::common::{assert_limit, failure, hex};
use crate::counting::measure;
use crate::{cobs_frame, kind_of, pattern, serial_frame};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[packline(version = 1)]
struct Tree {
    label: Vec<u8>,
    children: Vec<Child>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[packline(open)]
enum Child {
    Leaf,
    Branch(Tree),
}

fn tree(depth: usize) -> Tree {
    let branches = (0..depth).map(|depth| Child::Branch(tree(depth)));
    Tree { label: pattern(40 * depth), children: branches.chain([Child::Leaf]).collect() }
}

/// What `encode_to` sends, and its outcome.
fn sent(sender: Sender, value: &impl Serialize) -> (Vec<u8>, Result<(), LinkError<Infallible>>) {
    let mut wire = Vec::new();
    let outcome = sender.encode_to(value, |piece| {
        assert!((1..=256).contains(&piece.len()));
        wire.extend_from_slice(piece);
        Ok(())
    });
    (wire, outcome)
}

fn received<T: DeserializeOwned, const N: usize>(
    mut receiver: Receiver<N>,
    mut wire: &[u8],
) -> Vec<Result<T, ErrorKind>> {
    std::iter::from_fn(|| receiver.feed(&mut wire)).map(|it| it.map_err(|it| it.kind())).collect()
}

#[track_caller]
fn assert_travels<T: Serialize + DeserializeOwned + PartialEq>(value: T) {
    let payload = packline::encode(&value).unwrap();
    let with_crc = (Sender::new(), Receiver::<4096>::new(), serial_frame(&payload));
    let without = (Sender::without_crc(), Receiver::without_crc(), cobs_frame(&payload));
    for (sender, mut receiver, frame) in [with_crc, without] {
        assert!(frame.len() <= serial::frame_size(payload.len()));
        let mut buffer = vec![9; frame.len()];
        for room in [0, 1, frame.len() / 2, frame.len() - 2, frame.len() - 1] {
            assert_eq!(
                kind_of(sender.encode(&value, &mut buffer[..room])),
                ErrorKind::BufferTooSmall
            );
        }
        assert_eq!(sender.encode(&value, &mut buffer).unwrap(), frame.len());
        assert_eq!(buffer, frame);
        let (wire, outcome) = sent(sender, &value);
        assert_eq!((wire, outcome.is_ok()), (buffer, true));

        let values: Vec<T> = frame.iter().filter_map(|&it| receiver.push(it)).flatten().collect();
        assert!(values.len() == 1 && values[0] == value);
        assert_eq!(receiver.feed_payload(&mut &frame[..]).unwrap().unwrap(), payload);
    }
}

#[test]
fn every_way_gives_the_bytes_of_the_spec() {
    assert_eq!(sent(Sender::new(), &"hi").0, hex("08 02 68 69 2f 35 8f 65 00"));
    assert_eq!(sent(Sender::new(), &()).0, hex("01 01 01 01 01 00"));
    assert_travels(());
    for len in [0, 1, 247, 248, 249, 251, 252, 253, 506, 507, 2000] {
        for byte in [0u8, 7] {
            assert_travels(vec![byte; len]);
            assert_travels((vec![byte; len], 0u8));
        }
    }
    (0..5).for_each(|depth| assert_travels(tree(depth)));
    // Only the last two start as a payload whose CRC covers its length.
    assert_travels([0xffu8; 4]);
    assert_travels(([0xffu8; 4], tree(1)));
    assert_travels((0xffu8, [0xffu8; 3], 0u8));
    assert_travels(([0xffu8, 0xff, 0xff, 0xff, 0, 0], tree(3)));
}

#[test]
fn nothing_is_allocated() {
    let (value, mut receiver, mut count) = (tree(4), Receiver::<1024>::new(), 0);
    let ((), usage) = measure(|| {
        let send = |mut piece: &[u8]| {
            count += usize::from(receiver.feed_payload(&mut piece).is_some_and(|it| it.is_ok()));
            Ok::<_, Infallible>(())
        };
        serial::encode_to(&value, send).unwrap();
        serial::encode(&value, &mut [0; 1024]).unwrap();
    });
    assert_eq!((usage.calls, count), (0, 1));
}

/// The messages of a stream that noise at its byte `at` may cost.
fn touched(ends: &[usize], at: usize) -> std::ops::Range<usize> {
    let first = ends.partition_point(|&end| end <= at);
    first..ends.len().min(first + 1 + usize::from(ends.contains(&(at + 1))))
}

#[test]
fn one_fault_costs_at_most_the_messages_that_it_touches() {
    let bodies = [vec![], vec![0; 9], vec![0xff; 6], pattern(12), vec![1; 256], vec![0, 0xff, 0]];
    let messages: Vec<(u8, Vec<u8>)> = (0..).zip(bodies).collect();
    let (mut wire, mut ends) = (Vec::new(), Vec::new());
    for message in &messages {
        wire.extend(sent(Sender::new(), message).0);
        ends.push(wire.len());
    }
    for at in 0..wire.len() {
        let edited = |with: &[u8], skip: usize| [&wire[..at], with, &wire[at + skip..]].concat();
        let flips = (0..8).map(|bit| edited(&[wire[at] ^ (1 << bit)], 1));
        // Inside the long run, every byte but 0 is alike to COBS.
        let step = if (ends[3] + 8..ends[4] - 16).contains(&at) { 85 } else { 1 };
        let insertions = (0..=255).step_by(step).map(|byte| edited(&[byte], 0));
        for noisy in flips.chain(insertions).chain([edited(&[], 1)]) {
            let outcomes = received::<(u8, Vec<u8>), 300>(Receiver::new(), &noisy);
            let values: Vec<_> = outcomes.iter().flatten().collect();
            let has = |message: &(u8, Vec<u8>)| values.iter().any(|it| it.0 == message.0);
            let may_lose = touched(&ends, at);
            let due = messages.iter().filter(|it| has(it) || !may_lose.contains(&it.0.into()));
            assert!(values.iter().copied().eq(due), "at {at}: {outcomes:?}");
            assert!(outcomes.len() - values.len() <= 2);
        }
    }
}

#[test]
fn a_message_that_is_too_long_is_one_error() {
    for len in [12, 13, 300, 5000] {
        let wire = [&pattern(11), &pattern(len), &pattern(2)].map(|it| sent(Sender::new(), it).0);
        let expected = [Ok(pattern(11)), Err(ErrorKind::LimitExceeded), Ok(pattern(2))];
        assert_eq!(received(Receiver::<16>::new(), &wire.concat()), expected);
        let limited = Receiver::<64>::new().with_config(Config::new().with_max_frame_len(12));
        assert_eq!(received(limited, &wire.concat()), expected);
    }
    assert_eq!(
        received::<u8, 0>(Receiver::without_crc(), b"\x02\x07\x00"),
        [Err(ErrorKind::LimitExceeded)]
    );
}

#[test]
fn a_receiver_that_is_too_small_names_the_size_that_is_enough() {
    let frame = serial_frame(b"\x05hello");
    let error = Receiver::<9>::new().feed::<&str>(&mut &frame[..]).unwrap().unwrap_err();
    assert_limit(error, "a frame of 10 bytes does not fit in a receiver of 9 bytes");
    assert_eq!(Receiver::<10>::new().feed::<&str>(&mut &frame[..]).unwrap().unwrap(), "hello");
}

#[test]
fn a_value_borrows_from_the_receiver_and_a_reset_drops_a_part() {
    let (mut receiver, frame) = (Receiver::<16>::new(), serial_frame(b"\x02hi"));
    assert!(receiver.feed::<&str>(&mut &frame[..4]).is_none());
    receiver.reset();
    assert_eq!(receiver.feed::<&str>(&mut &frame[..]).unwrap().unwrap(), "hi");
    assert_eq!(kind_of(receiver.feed::<(&str, u8)>(&mut &frame[..]).unwrap()), ErrorKind::Invalid);
}

#[test]
fn the_longest_value_fits_buffers_of_max_size() {
    #[derive(Serialize, Deserialize)]
    #[packline(version = 200)]
    struct Report(heapless::Vec<State, 30>, arrayvec::ArrayString<130>);
    #[derive(Serialize, Deserialize)]
    #[packline(open)]
    enum State {
        Idle,
        #[packline(index = 130)]
        Moving(u64),
    }
    const SIZE: usize = serial::max_size::<Report>().unwrap();
    let states = (0..30).map(|_| State::Moving(u64::MAX)).collect();
    let longest = Report(states, "x".repeat(130).parse().unwrap());
    assert_eq!(packline::max_size::<Report>(), packline::encoded_len(&longest).ok());
    let mut buffer = [0; SIZE];
    assert_eq!(serial::encode(&longest, &mut buffer).unwrap(), SIZE);
    assert!(Receiver::<SIZE>::new().feed::<Report>(&mut &buffer[..]).unwrap().is_ok());
    assert_eq!(serial::max_size::<String>(), None);
}

/// Writes one more byte each time, as a value does that an interrupt changes.
struct Growing(Cell<usize>);

impl Serialize for Growing {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> packline::Result<()> {
        encoder.write(&pattern(self.0.replace(self.0.get() + 1)))
    }
}

#[test]
fn a_value_that_fails_midway_costs_no_other() {
    #[derive(Serialize)]
    #[packline(version = 1)]
    struct Versioned(Growing);

    let sender = Sender::without_crc().with_config(Config::new().with_max_frame_len(600));
    let changing = |len| sent(sender, &Versioned(Growing(Cell::new(len))));
    let too_long = sent(sender, &vec![""; 900]);
    for ((wire, outcome), errors) in [(changing(3), 0), (changing(500), 1), (too_long, 1)] {
        assert!(matches!(outcome, Err(LinkError::Message(_))));
        let wire = [wire, cobs_frame(&[7])].concat();
        let expected = [vec![Err(ErrorKind::Invalid); errors], vec![Ok(7u8)]].concat();
        assert_eq!(received(Receiver::<1024>::without_crc(), &wire), expected);
    }
    assert_limit(failure(sender.encode(&pattern(600), &mut [0; 700])), "max_frame_len");
}

#[test]
fn a_body_counts_once_against_the_limits() {
    #[derive(Serialize)]
    #[packline(version = 1)]
    struct Empties(Vec<()>);

    let sender = Sender::new().with_config(Config::new().with_max_empty_elements(5));
    assert!(sent(sender, &Empties(vec![(); 5])).1.is_ok());
    assert!(sent(sender, &Empties(vec![(); 6])).1.is_err());
}

#[test]
fn a_link_that_fails_is_not_called_again() {
    let mut calls = 0;
    let outcome = serial::encode_to(&pattern(2000), |_| {
        calls += 1;
        if calls < 2 { Ok(()) } else { Err("overrun") }
    });
    assert!(matches!(outcome, Err(LinkError::Link("overrun"))) && calls == 2);
}
