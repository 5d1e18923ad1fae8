//! IP and socket addresses.

use super::prelude::*;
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

tagged!(IpAddr { 0 V4(address: Ipv4Addr), 1 V6(address: Ipv6Addr) });
tagged!(SocketAddr { 0 V4(address: SocketAddrV4), 1 V6(address: SocketAddrV6) });
