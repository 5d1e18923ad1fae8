//! `bytes` buffers and the tokio codec.

use crate::streams::{framed, orders};
use crate::{Order, order, order_bytes};
use packline::buf::bytes::{Buf, BufMut, Bytes, BytesMut};
use packline::buf::{self, Chunks, Codec, TolerantCodec};
use packline::{Config, Result};
use tokio_util::codec::{Decoder, Encoder};

const CONFIG: Config = Config::new();

#[test]
fn buffers() -> Result<()> {
    let mut buffer = BytesMut::new();
    let () = buf::encode::<Order>(&order(), &mut buffer)?;
    let () = buf::encode_with::<Order>(&order(), &mut buffer as &mut dyn BufMut, &CONFIG)?;
    assert_eq!(buffer, order_bytes().repeat(2));
    assert_eq!(buf::decode::<Order>(&mut buffer)?, order());
    assert_eq!(buf::decode_with::<Order>(&mut buffer as &mut dyn Buf, &CONFIG)?, order());

    let input = Bytes::from_static(b"\x02hi");
    assert_eq!(buf::decode_bytes::<Bytes>(&input)?.as_ptr(), input[1..].as_ptr());
    assert_eq!(buf::decode_bytes_with::<&str>(&input, &CONFIG)?, "hi");

    let both: [Chunks; 2] =
        [buf::encode_chunks::<str>("hi")?, buf::encode_chunks_with::<str>("hi", &CONFIG)?];
    for mut chunks in both {
        assert_eq!(chunks.copy_to_bytes(chunks.remaining()), input);
    }
    Ok(())
}

#[test]
fn codec() -> Result<()> {
    for (codec, checked) in [(Codec::<Order>::new(), false), (Codec::checked(), true)] {
        let mut codec: Codec<Order, Order> = codec.with_config(CONFIG);
        let mut buffer = BytesMut::new();
        for order in orders() {
            Encoder::<Order>::encode(&mut codec, order, &mut buffer)?;
        }
        assert_eq!(buffer, framed(checked));
        for order in orders() {
            let read: Result<Option<Order>> = codec.decode(&mut buffer);
            assert_eq!(read?, Some(order));
        }
        assert_eq!(codec.decode_eof(&mut buffer)?, None);
    }
    Ok(())
}

#[test]
fn tolerant_codec() -> Result<()> {
    let mut codec: TolerantCodec<bool, u8> = Codec::new().tolerant();
    let mut buffer = BytesMut::new();
    // With one `Encoder` impl, the type of the item is inferred.
    codec.encode(7u16.try_into().unwrap(), &mut buffer)?;
    codec.encode(true.into(), &mut buffer)?;
    let first: Option<Result<bool>> = codec.decode(&mut buffer)?;
    assert!(matches!(first, Some(Err(_))));
    assert!(matches!(codec.decode(&mut buffer)?, Some(Ok(true))));
    Ok(())
}
