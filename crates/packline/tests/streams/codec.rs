//! `Codec`, alone and inside tokio's `Framed`.

use futures_util::{SinkExt, StreamExt};
use packline::buf::{Codec, bytes::BytesMut};
use packline::{Config, ErrorKind};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio_util::codec::{Decoder, Encoder, Framed, FramedRead};
use tokio_util::udp::UdpFramed;

use crate::common::{assert_limit, failure};
use crate::{assert_error, checked_frame, checked_header, kind_of, pattern, plain_frame};

#[test]
fn nothing_is_consumed_until_a_frame_is_whole() {
    let payload = packline::encode(&pattern(200)).unwrap();
    let plain = (Codec::<Vec<u8>>::new(), plain_frame(&payload));
    for (mut codec, frame) in [plain, (Codec::checked(), checked_frame(&payload))] {
        for cut in 1..frame.len() {
            let mut input = BytesMut::from(&frame[..cut]);
            assert_eq!(codec.decode(&mut input).unwrap(), None);
            assert_eq!(input, frame[..cut]);
            assert_error(codec.decode_eof(&mut input), ErrorKind::Truncated, 0);
        }
        assert_eq!(codec.decode_eof(&mut BytesMut::new()).unwrap(), None);
    }
}

#[test]
fn a_frame_is_the_same_after_one_of_any_other_length() {
    let lens = [0, 126, 127, 1000, 1030, 16_381, 16_382, 65_532, 65_533];
    let plain = (Codec::new(), plain_frame as fn(&[u8]) -> _);
    for (codec, frame) in [plain, (Codec::checked(), checked_frame)] {
        for (before, after) in lens.into_iter().flat_map(|before| lens.map(|after| (before, after)))
        {
            for capacity in [0, before + after + 8, 1 << 18] {
                let mut codec: Codec<(), Vec<u8>> = Codec::clone(&codec);
                let (mut output, mut expected) = (BytesMut::with_capacity(capacity), Vec::new());
                for message in [before, after].map(|len| vec![len as u8 | 1; len]) {
                    expected.extend(frame(&packline::encode(&message).unwrap()));
                    codec.encode(message, &mut output).unwrap();
                }
                assert!(output == expected, "{before} then {after} bytes in {capacity}");
            }
        }
    }
}

#[tokio::test]
async fn a_bad_payload_ends_the_stream() {
    let bytes = [&b"\x01a"[..], b"\x05b", b"\x01c"].map(plain_frame).concat();
    let mut frames = FramedRead::new(&bytes[..], Codec::<String>::new());
    assert_eq!(frames.next().await.unwrap().unwrap(), "a");
    assert_error(frames.next().await.unwrap(), ErrorKind::Invalid, 4);
    assert!(frames.next().await.is_none());
}

#[tokio::test]
async fn a_tolerant_codec_skips_bad_payloads_but_not_bad_frames() {
    let mut bytes = [&b"\x05b"[..], &[0xff; 2000], b"\x01c", b"\x01d"].map(checked_frame).concat();
    *bytes.last_mut().unwrap() ^= 1;
    let mut frames = FramedRead::new(&bytes[..], Codec::<String>::checked().tolerant());
    assert_error(frames.next().await.unwrap().unwrap(), ErrorKind::Invalid, 5);
    assert_error(frames.next().await.unwrap().unwrap(), ErrorKind::Invalid, 17);
    assert_eq!(frames.next().await.unwrap().unwrap().unwrap(), "c");
    assert_eq!(kind_of(frames.next().await.unwrap()), ErrorKind::Checksum);
    assert!(frames.next().await.is_none());
}

#[tokio::test]
async fn a_connection_outlives_a_value_that_cannot_be_sent() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let (server, _) = listener.accept().await.unwrap();
    let codec = Codec::<Vec<u8>>::checked().with_config(Config::new().with_max_frame_len(300_000));
    let (mut client, server) = (Framed::new(client, codec.clone()), Framed::new(server, codec));

    let messages = [0, 299_000, 5, 1024, 70_000].map(pattern);
    let send = async {
        for message in messages.clone() {
            assert_limit(failure(client.feed(vec![0; 300_000]).await), "max_frame_len");
            client.feed(message).await.unwrap();
        }
        client.close().await.unwrap();
    };
    let ((), received) = tokio::join!(send, server.map(Result::unwrap).collect::<Vec<_>>());
    assert!(received == messages);
}

#[tokio::test]
async fn a_bad_datagram_costs_one_error() {
    let bind = async || UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let (sender, strict, tolerant) = (bind().await, bind().await, bind().await);
    let good = checked_frame(b"\x02hi");
    let flipped = [&good[..6], b"Hi", &good[8..]].concat();
    let codec = Codec::<String>::checked();
    let mut strict = UdpFramed::new(strict, codec.clone());
    let mut tolerant = UdpFramed::new(tolerant, codec.tolerant());
    for (bad, kind) in [
        (&good[..1], ErrorKind::Truncated),
        (&good[..8], ErrorKind::Truncated),
        (&flipped, ErrorKind::Checksum),
        (&[0xff; 20], ErrorKind::Invalid),
        (&checked_header(1 << 40), ErrorKind::LimitExceeded),
    ] {
        for datagram in [bad, &good] {
            for receiver in [strict.get_ref(), tolerant.get_ref()] {
                sender.send_to(datagram, receiver.local_addr().unwrap()).await.unwrap();
            }
        }
        assert_eq!(kind_of(strict.next().await.unwrap()), kind);
        assert_eq!(strict.next().await.unwrap().unwrap().0, "hi");
        assert_eq!(kind_of(tolerant.next().await.unwrap()), kind);
        assert_eq!(tolerant.next().await.unwrap().unwrap().0.unwrap(), "hi");
    }
}

#[test]
fn a_stream_that_grows_after_its_end_is_still_in_step() {
    let (mut codec, mut input) = (Codec::<String>::new(), BytesMut::from(&b"\x03\x02h"[..]));
    assert_eq!(codec.decode(&mut input).unwrap(), None);
    assert_eq!(kind_of(codec.decode_eof(&mut input)), ErrorKind::Truncated);
    input.extend_from_slice(b"i");
    assert_eq!(codec.decode(&mut input).unwrap().unwrap(), "hi");
}
