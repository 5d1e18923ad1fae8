//! IP and socket addresses.

use super::prelude::*;
use crate::decode::unknown_tag;
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

converted!(Ipv4Addr => [u8; 4], |this| Ok(this.octets()), |octets| Ok(octets.into()));
converted!(Ipv6Addr => [u8; 16], |this| Ok(this.octets()), |octets| Ok(octets.into()));

converted!(
    SocketAddrV4 => (Ipv4Addr, u16),
    |this| Ok((*this.ip(), this.port())),
    |(ip, port)| Ok(Self::new(ip, port))
);

converted!(
    SocketAddrV6 => (Ipv6Addr, u16),
    |this| match (this.scope_id(), this.flowinfo()) {
        (0, 0) => Ok((*this.ip(), this.port())),
        _ => Err(fault!(
            Unsupported,
            "a SocketAddrV6 with a scope id or flow info cannot be encoded";
            "store those in fields of their own",
        )),
    },
    |(ip, port)| Ok(Self::new(ip, port, 0, 0))
);

macro_rules! either_version {
    ($address:ident: $v4:ty, $v6:ty) => {
        impl Serialize for $address {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::varint(1).then(
                <$v4 as Serialize>::WIRE_LAYOUT.size.or(<$v6 as Serialize>::WIRE_LAYOUT.size),
            ));

            #[inline]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                encoder.write_tag(self.is_ipv6().into());
                match self {
                    Self::V4(address) => encoder.write_as::<_, false>(address),
                    Self::V6(address) => encoder.write_as::<_, false>(address),
                }
            }
        }

        impl<'de> Deserialize<'de> for $address {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

            #[inline]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                match (decoder.position(), decoder.read_tag()?) {
                    (_, 0) => decoder.read_as::<_, false>().map(Self::V4),
                    (_, 1) => decoder.read_as::<_, false>().map(Self::V6),
                    (start, tag) => Err(unknown_tag(tag, stringify!($address), start)),
                }
            }
        }
    };
}

either_version!(IpAddr: Ipv4Addr, Ipv6Addr);
either_version!(SocketAddr: SocketAddrV4, SocketAddrV6);
