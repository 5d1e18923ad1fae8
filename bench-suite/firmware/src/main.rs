//! Encodes and decodes three messages, with the library that a feature selects or with none.

#![no_std]
#![no_main]

use core::hint::black_box;

#[cfg(feature = "packline")]
use packline::{Deserialize, Serialize};
#[cfg(feature = "postcard")]
use serde::{Deserialize, Serialize};

#[cfg_attr(any(feature = "packline", feature = "postcard"), derive(Serialize, Deserialize))]
pub struct Telemetry {
    pub sequence: u32,
    pub uptime: u64,
    pub temperature: f32,
    pub acceleration: [i16; 3],
    pub battery: Option<u8>,
}

#[cfg_attr(any(feature = "packline", feature = "postcard"), derive(Serialize, Deserialize))]
pub enum Command {
    Reset,
    SetLed { index: u8, on: bool },
    Move { speed: i32, duration: u16 },
}

#[cfg_attr(any(feature = "packline", feature = "postcard"), derive(Serialize, Deserialize))]
pub struct Log<'a> {
    pub level: u8,
    pub text: &'a str,
}

/// The optimizer can see neither the value, nor the bytes, nor what becomes of the result.
#[cfg(feature = "packline")]
fn round_trip<'a, T: Serialize + Deserialize<'a>>(value: T, memory: &'a mut Memory) {
    let (value, buffer) = black_box((&value, &mut memory.buffer[..]));
    #[cfg(not(feature = "cobs"))]
    let copy = {
        black_box(packline::encode_slice(value, buffer).ok());
        packline::decode::<T>(black_box(buffer)).ok()
    };
    #[cfg(feature = "cobs")]
    let copy = {
        black_box(packline::serial::Sender::without_crc().encode(value, buffer).ok());
        memory.receiver.feed::<T>(&mut black_box(buffer)).and_then(Result::ok)
    };
    black_box(&copy);
}

#[cfg(feature = "postcard")]
fn round_trip<'a, T: Serialize + Deserialize<'a>>(value: T, memory: &'a mut Memory) {
    let (value, buffer) = black_box((&value, &mut memory.buffer[..]));
    #[cfg(not(feature = "cobs"))]
    let copy = {
        black_box(postcard::to_slice(value, buffer).ok().map(|bytes| bytes.len()));
        postcard::from_bytes::<T>(black_box(buffer)).ok()
    };
    #[cfg(feature = "cobs")]
    let copy = {
        black_box(postcard::to_slice_cobs(value, buffer).ok().map(|bytes| bytes.len()));
        match memory.receiver.feed_ref::<T>(black_box(buffer)) {
            postcard::accumulator::FeedResult::Success { data, .. } => Some(data),
            _ => None,
        }
    };
    black_box(&copy);
}

#[cfg(not(any(feature = "packline", feature = "postcard")))]
fn round_trip<T>(value: T, memory: &mut Memory) {
    black_box((&value, &mut memory.buffer[..]));
}

struct Memory {
    buffer: [u8; 64],
    #[cfg(all(feature = "packline", feature = "cobs"))]
    receiver: packline::serial::Receiver<64>,
    #[cfg(all(feature = "postcard", feature = "cobs"))]
    receiver: postcard::accumulator::CobsAccumulator<64>,
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let memory = &mut Memory {
        buffer: [0; _],
        #[cfg(all(feature = "packline", feature = "cobs"))]
        receiver: packline::serial::Receiver::without_crc(),
        #[cfg(all(feature = "postcard", feature = "cobs"))]
        receiver: postcard::accumulator::CobsAccumulator::new(),
    };
    loop {
        let (acceleration, battery) = ([3, -2, 981], Some(87));
        let telemetry =
            Telemetry { sequence: 7, uptime: 90_000, temperature: 21.5, acceleration, battery };
        round_trip(telemetry, memory);
        round_trip(Command::Move { speed: -40, duration: 500 }, memory);
        round_trip(Log { level: 2, text: "ready" }, memory);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
