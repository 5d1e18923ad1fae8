//! Proves that packline needs neither `std` nor an allocator. This library defines its own panic
//! handler and no global allocator, so it fails to build if a dependency links `std` or `alloc`.
#![no_std]

use core::hint::black_box;

use packline::frame::{SliceReader, SliceWriter};
use packline::serial::{self, Receiver};
use packline::{Config, Deserialize, ErrorKind, Fields, Seq, Serialize};

#[derive(Serialize, Deserialize, Fields, PartialEq)]
struct Reading<'a> {
    sensor: &'a str,
    #[packline(fixed)]
    sequence: u16,
    samples: heapless::Vec<i16, 4>,
    state: State,
}

#[derive(Serialize, Deserialize, PartialEq)]
enum State {
    Idle,
    Alarm { muted: bool },
}

#[derive(Serialize, Deserialize, Fields, PartialEq)]
#[packline(version = 2)]
struct Settings {
    #[packline(retired = 2)]
    gain: u8,
    #[packline(since = 2)]
    mode: Mode,
}

#[derive(Serialize, Deserialize, PartialEq, Default)]
#[packline(open)]
enum Mode {
    #[default]
    Off,
    Every(u8),
    #[packline(other)]
    Unknown,
}

const SETTINGS: [u8; 6] = [2, 4, 0, 1, 1, 9];

const BYTES: [u8; 11] = [2, b't', b'1', 7, 0, 2, 1, 0xd8, 0x04, 1, 1];

/// Gives 0, or the number of the first check that failed.
#[unsafe(no_mangle)]
pub extern "C" fn first_failed_check() -> u32 {
    let reading = black_box(Reading {
        sensor: "t1",
        sequence: 7,
        samples: heapless::Vec::from_array([-1, 300]),
        state: State::Alarm { muted: true },
    });
    let bytes = black_box(BYTES);
    let mut bad = bytes;
    bad[10] = 7;
    let mut buffer = [0; BYTES.len()];
    let settings = |gain, mode| black_box(Settings { gain, mode });
    let read = |canonical, bytes: &[u8]| {
        let config = Config::new().with_canonical(canonical);
        config.decode::<Settings>(black_box(bytes)).map_err(|error| error.kind())
    };

    let checks = [
        packline::encode_slice(&reading, &mut buffer).is_ok_and(|len| buffer[..len] == BYTES),
        packline::encoded_len(&reading).is_ok_and(|len| len == BYTES.len()),
        packline::encode_slice(&reading, &mut buffer[..10])
            .is_err_and(|error| error.kind() == ErrorKind::BufferTooSmall),
        Config::new().with_canonical(true).decode::<Reading>(&bytes).is_ok_and(|r| r == reading),
        packline::decode::<Reading>(&bytes[..10])
            .is_err_and(|error| error.kind() == ErrorKind::Truncated),
        packline::decode::<Reading>(&bad)
            .is_err_and(|error| error.kind() == ErrorKind::Invalid && error.offset() == Some(10)),
        packline::max_size::<State>() == Some(2),
        packline::encode_slice(&settings(5, Mode::Every(9)), &mut buffer)
            .is_ok_and(|len| buffer[..len] == SETTINGS),
        packline::peek_version(black_box(&SETTINGS)).is_ok_and(|version| version == 2),
        read(true, &SETTINGS) == Ok(settings(0, Mode::Every(9))),
        read(false, &[1, 1, 5]) == Ok(settings(5, Mode::Off)),
        read(false, &[3, 4, 0, 0, 0, 0xee]) == Ok(settings(0, Mode::Off)),
        read(true, &[1, 1, 5]) == Err(ErrorKind::NonCanonical),
        read(true, &[2, 3, 5, 0, 0]) == Err(ErrorKind::NonCanonical),
        read(false, &[2, 3, 0, 7, 0]) == Ok(settings(0, Mode::Unknown)),
        packline::encode_slice(&Mode::Unknown, &mut buffer)
            .is_err_and(|error| error.kind() == ErrorKind::Unsupported),
        fields_are_read(&bytes).is_ok_and(|as_expected| as_expected),
        update_fields(bytes).is_ok_and(|new| new == [2, b't', b'2', 0, 1, 2, 2, 0xd7, 0x04, 1, 1]),
        packline::set(&mut bad, Reading::FIELDS.sensor, "long")
            .is_err_and(|error| error.kind() == ErrorKind::LengthMismatch),
        packline::get(black_box(&[1, 1, 5]), Settings::FIELDS.mode).is_ok_and(|m| m == Mode::Off),
        frames_travel(&reading).is_ok_and(|as_expected| as_expected),
        serial_frames_travel(&settings(0, Mode::Every(9))),
    ];
    checks.iter().position(|passed| !passed).map_or(0, |index| index as u32 + 1)
}

fn frames_travel(reading: &Reading) -> packline::Result<bool> {
    let mut page = [0; BYTES.len() + 9];
    SliceWriter::checked(&mut page).write(reading)?;
    Ok(SliceReader::checked(black_box(&page)).read::<Reading>()?.as_ref() == Some(reading))
}

fn serial_frames_travel(settings: &Settings) -> bool {
    const SIZE: usize = serial::max_size::<Settings>().unwrap();
    let (mut buffer, mut receiver) = ([0; SIZE], Receiver::<SIZE>::new());
    let mut arrives = |mut bytes: &[u8]| match receiver.feed::<Settings>(&mut bytes) {
        Some(Ok(received)) if received == *settings => Ok(()),
        _ => Err(()),
    };
    serial::encode(settings, &mut buffer).is_ok_and(|len| arrives(&buffer[..len]).is_ok())
        && serial::encode_to(settings, arrives).is_ok()
}

fn fields_are_read(bytes: &[u8]) -> packline::Result<bool> {
    let (fields, mut sum) = (Reading::FIELDS, 0);
    packline::for_each(bytes, fields.samples, |sample| sample.value().map(|value| sum += value))?;
    let samples: Seq<i16> = packline::get_seq(bytes, fields.samples)?;
    Ok(sum == 299
        && samples.iter().flatten().eq([-1, 300])
        && packline::get_view(bytes, fields.sensor)? == "t1"
        && packline::get(bytes, fields.samples.at(1))? == 300)
}

fn update_fields(mut bytes: [u8; 11]) -> packline::Result<[u8; 11]> {
    packline::set(&mut bytes, Reading::FIELDS.sensor, "t2")?;
    packline::set(&mut bytes, Reading::FIELDS.sequence, &256)?;
    packline::update_each(&mut bytes, Reading::FIELDS.samples, |sample| {
        let negated = -sample.read().value()?;
        sample.set_value(&negated)
    })?;
    Ok(bytes)
}

unsafe extern "C" {
    safe fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
