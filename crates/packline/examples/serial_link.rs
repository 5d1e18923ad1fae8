//! A thermometer and its host on a noisy serial link. The host asks again when an answer is lost.
//!
//! `cargo run --example serial_link`

use std::io::{self, PipeWriter, Read, Write};
use std::thread;

use packline::serial::{self, Reader, Receiver, Writer};
use packline::{Deserialize, ErrorKind, Result, Serialize};

#[derive(Serialize, Deserialize)]
enum Request {
    Measure { channel: u8 },
}

#[derive(Serialize, Deserialize)]
enum Response<'a> {
    Reading { channel: u8, millidegrees: i32, unit: &'a str },
    NotUnderstood,
}

/// The firmware. Apart from the pipes that stand for its UART, it needs no `std` and no allocator.
fn device(mut rx: impl Read, mut tx: impl Write) -> Result<()> {
    let mut receiver = Receiver::<{ serial::max_size::<Request>().unwrap() }>::new();
    let mut fifo = [0; 16];
    while let len @ 1.. = rx.read(&mut fifo)? {
        let mut bytes = &fifo[..len];
        while let Some(request) = receiver.feed(&mut bytes) {
            let response = match request {
                Ok(Request::Measure { channel }) => {
                    let millidegrees = 20_000 + 125 * i32::from(channel);
                    Response::Reading { channel, millidegrees, unit: "C" }
                }
                Err(_) => Response::NotUnderstood,
            };
            serial::encode_to(&response, |bytes| tx.write_all(bytes))?;
        }
    }
    Ok(())
}

/// Flips a bit in every 47th byte. It spares the zeros that end frames, since a pipe has no timeout
/// with which the host could notice that no answer comes.
struct Noisy {
    wire: PipeWriter,
    count: usize,
}

impl Write for Noisy {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            self.count += 1;
            let is_hit = self.count.is_multiple_of(47) && byte != 0;
            self.wire.write_all(&[if is_hit { byte ^ (1 << (self.count % 8)) } else { byte }])?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.wire.flush()
    }
}

/// Gives the readings of the first `channels`, and how often it had to ask again.
fn host(rx: impl Read, tx: impl Write, channels: u8) -> Result<(Vec<i32>, u32)> {
    let (mut reader, mut writer) = (Reader::new(rx), Writer::new(tx));
    let (mut readings, mut retries) = (Vec::new(), 0);
    for wanted in 0..channels {
        writer.write(&Request::Measure { channel: wanted })?;
        loop {
            match reader.read() {
                Ok(Some(Response::Reading { channel, millidegrees, unit }))
                    if channel == wanted =>
                {
                    println!("channel {channel}: {} {unit}", f64::from(millidegrees) / 1000.0);
                    readings.push(millidegrees);
                    break;
                }
                // A second answer to an earlier request.
                Ok(Some(Response::Reading { .. })) => continue,
                Ok(Some(Response::NotUnderstood)) => println!("the request came damaged"),
                Ok(None) => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
                Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                Err(error) => println!("the answer came damaged: {error}"),
            }
            retries += 1;
            writer.write(&Request::Measure { channel: wanted })?;
        }
    }
    Ok((readings, retries))
}

fn main() -> Result<()> {
    let ((device_rx, host_tx), (host_rx, device_tx)) = (io::pipe()?, io::pipe()?);
    let noisy = |wire| Noisy { wire, count: 0 };
    let device = thread::spawn(move || device(device_rx, noisy(device_tx)));
    let (readings, retries) = host(&host_rx, noisy(host_tx), 12)?;
    device.join().expect("the device should not panic")?;

    println!("{} readings, {retries} retries", readings.len());
    assert!(retries > 0 && readings.into_iter().eq((0..12).map(|it| 20_000 + 125 * it)));
    Ok(())
}

#[test]
fn every_reading_arrives_despite_the_noise() {
    main().unwrap();
}
