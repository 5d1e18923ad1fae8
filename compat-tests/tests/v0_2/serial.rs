//! Serial frames, whose bytes must not change.

use crate::{stored_schema, unchanged};
use packline::buf::bytes::BytesMut;
use packline::serial::{self, Codec, LinkError, Reader, Receiver, Sender, Writer};
use packline::{Config, ErrorKind};
use std::convert::Infallible;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use tokio_util::codec::{Decoder, Encoder};

type Message = (u8, Vec<u8>);
const SIZE: usize = serial::frame_size(700);

/// Zeros, and runs without one that are shorter than a block of COBS, as long, and longer.
fn messages() -> Vec<Message> {
    vec![(0, vec![]), (1, vec![0; 3]), (2, vec![9; 247]), (3, vec![9; 251]), (4, vec![9; 600])]
}

/// What `send` gives for all the messages.
fn sent(mut send: impl FnMut(&Message, &mut Vec<u8>)) -> Vec<u8> {
    let mut link = Vec::new();
    messages().iter().for_each(|message| send(message, &mut link));
    link
}

fn by_sender(sender: Sender) -> Vec<u8> {
    sent(|message, link| {
        let mut buffer = [0; SIZE];
        let len = sender.encode(message, &mut buffer).unwrap();
        link.extend(&buffer[..len]);
    })
}

fn capture() -> Vec<u8> {
    unchanged("messages.serial", &by_sender(Sender::new().with_config(Config::new())))
}

fn received(mut receiver: Receiver<SIZE>, mut bytes: &[u8]) -> Vec<Message> {
    std::iter::from_fn(|| receiver.feed(&mut bytes).map(Result::unwrap)).collect()
}

/// Slices never make a driver wait.
fn ready<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("the driver waits"),
    }
}

#[test]
fn a_device() {
    const SMALL: Option<usize> = serial::max_size::<(u8, f32)>();
    assert_eq!(SMALL, Some(serial::frame_size(5)));
    stored_schema::<Message>("messages");

    let capture = capture();
    let whole = sent(|message, link| {
        let mut buffer = [0; SIZE];
        let len = serial::encode(message, &mut buffer).unwrap();
        link.extend(&buffer[..len]);
    });
    let in_pieces = sent(|message, link| {
        let write = |bytes: &[u8]| {
            link.extend(bytes);
            Ok::<(), Infallible>(())
        };
        serial::encode_to(message, write).unwrap();
    });
    assert_eq!([whole, in_pieces], [capture.clone(), capture.clone()]);
    assert!(matches!(Sender::new().encode_to(&7u8, |_| Err(3)), Err(LinkError::Link(3))));

    let mut receiver = const { Receiver::<SIZE>::new().with_config(Config::new()) };
    assert!(receiver.push::<Message>(5).is_none());
    receiver.reset();
    assert_eq!(receiver.feed_payload(&mut &capture[..]).unwrap().unwrap(), [0, 0]);
    assert_eq!(received(receiver, &capture), messages());
}

#[test]
fn noise_costs_one_message() {
    let (mut noisy, mut receiver) = (capture(), Receiver::<SIZE>::new());
    noisy[4] ^= 0x10;
    let mut bytes = &noisy[..];
    let error = receiver.feed::<Message>(&mut bytes).unwrap().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Checksum);
    assert_eq!(received(receiver, bytes), messages()[1..]);
}

#[test]
fn without_the_crc() {
    let capture = unchanged("messages.cobs", &by_sender(Sender::without_crc()));
    assert_eq!(received(Receiver::without_crc(), &capture), messages());
    assert_eq!(sent(|message, link| Writer::without_crc(link).write(message).unwrap()), capture);
    assert_eq!(Reader::without_crc(&capture[..]).read().unwrap(), Some(messages().remove(0)));
    let first = Codec::<Message>::without_crc().decode(&mut capture[..].into());
    assert_eq!(first.unwrap().unwrap().unwrap(), messages()[0]);
}

#[test]
fn drivers() {
    let (capture, mut receiver) = (capture(), Receiver::<SIZE>::new());
    let (mut blocking, mut waiting) = (vec![0; capture.len()], vec![0; capture.len()]);
    let (mut uart, mut async_uart) = (&mut blocking[..], &mut waiting[..]);
    let (mut input, mut async_input) = (&capture[..], &capture[..]);
    for message in messages() {
        Sender::new().write(&message, &mut uart).unwrap();
        ready(Sender::new().write_async(&message, &mut [0; SIZE], &mut async_uart)).unwrap();
        assert_eq!(receiver.read::<Message, _>(&mut input).unwrap(), Some(message.clone()));
        assert_eq!(
            ready(receiver.read_async::<Message, _>(&mut async_input)).unwrap(),
            Some(message)
        );
    }
    assert_eq!([blocking, waiting], [capture.clone(), capture]);
}

#[test]
fn a_host() {
    let capture = capture();
    let mut writer = Writer::new(Vec::new()).with_config(Config::new());
    let mut codec = Codec::<Message, Message>::new().with_config(Config::new());
    let mut reader = Reader::new(&capture[..]).with_config(Config::new());
    let (mut output, mut input) = (BytesMut::new(), BytesMut::from(&capture[..]));
    for message in messages() {
        writer.write(&message).unwrap();
        assert_eq!(reader.read::<Message>().unwrap().unwrap(), message);
        assert_eq!(codec.decode(&mut input).unwrap().unwrap().unwrap(), message);
        codec.encode(message, &mut output).unwrap();
    }
    writer.flush().unwrap();
    assert!(reader.read_frame().unwrap().is_none());
    assert_eq!(reader.position(), capture.len() as u64);
    assert_eq!([writer.into_inner(), output.to_vec()], [capture.clone(), capture]);
}
