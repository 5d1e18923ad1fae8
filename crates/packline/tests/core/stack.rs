//! Large, wide and deep values on a 2 MiB stack: what encodes must decode, and nothing may abort.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, LinkedList, VecDeque};
use std::io::BufReader;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use packline::{
    Config, Decoder, Deserialize, DeserializeOwned, Encoder, ErrorKind, Fixed, Result, Serialize,
    Sink, Source, decode, encode,
};
use proptest::prelude::*;

use crate::common::{assert_limit, failure, hex, on_stack, seeded, skip};

/// Each call on s390x reserves 160 bytes, so a debug build there reaches the bounds after fewer levels.
const FEWER: usize = if cfg!(target_arch = "s390x") { 2 } else { 1 };

/// Asserts that each way of reading `bytes` gives a value that is written as them.
#[track_caller]
fn assert_reads<T: Serialize + DeserializeOwned>(config: &Config, bytes: &[u8]) {
    let mut value = config.decode::<T>(bytes).unwrap();
    assert!(config.encode(&value).unwrap() == bytes);
    config.decode_in_place(&mut value, bytes).unwrap();
    assert!(config.encode(&value).unwrap() == bytes);
    skip::<T>(config, bytes).unwrap();
    value = config.decode_from(BufReader::with_capacity(5000, bytes)).unwrap();
    assert!(config.encode(&value).unwrap() == bytes);
}

/// As `assert_reads`, for `input` with `tile` in the place of each `T`. A cut is an error.
#[track_caller]
fn assert_holds<T: Serialize + DeserializeOwned>(input: &str, tile: &[u8]) {
    let bytes = input.split('T').map(hex).collect::<Vec<_>>().join(tile);
    assert_reads::<T>(&Config::new(), &bytes);
    assert_eq!(failure(decode::<T>(&bytes[..bytes.len() - 1])).kind(), ErrorKind::Truncated);
}

/// Its memory is its encoding.
#[derive(Serialize, Deserialize)]
struct RawTile<const N: usize> {
    id: u8,
    pixels: [u8; N],
}

#[derive(Serialize, Deserialize)]
struct Tile<const N: usize> {
    id: u32,
    pixels: [u8; N],
}

#[derive(Serialize, Deserialize)]
struct Named<T> {
    name: String,
    inner: T,
}

#[derive(Serialize, Deserialize)]
enum Either<T> {
    Empty,
    One(T),
    Named { name: String, inner: Option<T> },
}

/// Written by hand, in the plainest way.
struct ByHand<const N: usize>(u8, [u8; N]);

impl<const N: usize> Serialize for ByHand<N> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&self.0)?;
        encoder.write(&self.1)
    }
}

impl<'de, const N: usize> Deserialize<'de> for ByHand<N> {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        Ok(Self(decoder.read()?, decoder.read()?))
    }
}

fn tile(pixels: usize) -> Vec<u8> {
    (0..=pixels).map(|index| (index % 127) as u8).collect()
}

fn assert_every_holder<T: Serialize + DeserializeOwned>(tile: &[u8]) {
    assert_holds::<Vec<T>>("02 T T", tile);
    assert_holds::<Box<T>>("T", tile);
    assert_holds::<Rc<Named<Named<T>>>>("01 61 00 T", tile);
    assert_holds::<Box<[T; 2]>>("T T", tile);
    assert_holds::<Vec<Option<T>>>("02 00 01 T", tile);
    assert_holds::<Vec<(u16, T)>>("01 07 T", tile);
    assert_holds::<VecDeque<Result<T, u8>>>("02 01 07 00 T", tile);
    assert_holds::<Vec<Either<T>>>("03 00 01 T 02 01 61 01 T", tile);
    assert_holds::<Arc<Mutex<T>>>("T", tile);
    assert_holds::<LinkedList<T>>("02 T T", tile);
    assert_holds::<HashMap<u8, T>>("02 01 T 02 T", tile);
}

#[test]
fn a_struct_with_a_large_array_is_read_in_any_holder() {
    on_stack(2, || {
        assert_holds::<Vec<RawTile<81_920>>>("01 T", &tile(81_920));
        assert_holds::<Vec<RawTile<131_072>>>("01 T", &tile(131_072));
        assert_holds::<Vec<Option<Named<RawTile<131_072>>>>>("01 01 00 T", &tile(131_072));
        assert_holds::<Box<RawTile<131_072>>>("T", &tile(131_072));
        assert_every_holder::<Tile<131_072>>(&tile(131_072));
        assert_holds::<BTreeMap<u8, Tile<81_920>>>("02 01 T 02 T", &tile(81_920));
        assert_holds::<Vec<ByHand<131_072>>>("02 T T", &tile(131_072));
        assert_holds::<Box<Fixed<[u32; 32_768]>>>("T", &tile(131_071));
    });
}

#[test]
fn a_large_struct_is_read_by_itself() {
    on_stack(2, || {
        let bytes = tile(131_072);
        assert!(decode::<Tile<131_072>>(&bytes).is_ok_and(|tile| tile.pixels[..] == bytes[1..]));
    });
    on_stack(2, || assert!(packline::decode_from::<Tile<131_072>>(&tile(131_072)[..]).is_ok()));
}

#[test]
fn a_struct_on_the_heap_may_be_larger_than_the_stack() {
    const SIZE: usize = 3 << 20;
    on_stack(2, || assert_holds::<Vec<Named<Tile<SIZE>>>>("01 01 61 T", &tile(SIZE)));
}

#[test]
fn a_caller_with_a_large_stack_may_hold_a_large_value() {
    on_stack(256, || {
        let bytes = [&[2, 1, b'a', 1][..], &tile(2 << 20)].concat();
        assert_reads::<Either<Tile<{ 2 << 20 }>>>(&Config::new(), &bytes);
    });
}

#[test]
fn an_enum_too_large_for_the_stack_is_refused_both_ways() {
    on_stack(64, || {
        type Huge = Vec<Option<[u8; 1 << 20]>>;
        let value: Huge = vec![None];
        assert_limit(failure(encode(&value)), "box their large fields");
        assert_limit(failure(decode::<Huge>(&[1, 0])), "box their large fields");
        assert_reads::<Huge>(&Config::new().with_max_depth(1024), &[1, 0]);
    });
}

#[test]
fn large_values_nest_while_four_copies_fit() {
    #[derive(Serialize, Deserialize)]
    #[expect(clippy::large_enum_variant)]
    enum Chain {
        End([u8; 96 << 10]),
        Link(Box<Chain>),
    }

    // The allowance is 16 of these, less a little. Each link holds one, and the end needs four.
    on_stack(64, || {
        let bytes = |links| [vec![1; links], vec![0; 1 + (96 << 10)]].concat();
        assert_reads::<Box<Chain>>(&Config::new(), &bytes(1));
        assert_limit(failure(decode::<Box<Chain>>(&bytes(12))), "box their large fields");
        let deep = Config::new().with_max_depth(4096).decode::<Box<Chain>>(&bytes(12)).unwrap();
        assert_limit(failure(encode(&deep)), "box their large fields");
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_large_outermost_value_gives_its_parts_no_stack_that_the_thread_lacks() {
    struct Nest;

    impl<'de> Deserialize<'de> for Nest {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            let frame = std::hint::black_box([0u8; 1000]);
            let inner = decoder.read::<Nest>();
            std::hint::black_box(&frame);
            inner
        }
    }

    #[derive(Deserialize)]
    struct Root([u8; 100 << 10], Nest);

    on_stack(2, || assert_limit(failure(decode::<Root>(&vec![0; 100 << 10])), "max_depth"));
}

#[test]
fn decoding_in_place_changes_the_variant_of_a_large_enum() {
    on_stack(2, || {
        let tile = tile(131_072);
        let mut value = Vec::<Either<Tile<131_072>>>::new();
        for head in ["01 01", "01 02 00 01", "01 00", "01 02 00 00", "01 02 00 01", "01 01"] {
            let bytes =
                [hex(head), if head.ends_with('1') { tile.clone() } else { vec![] }].concat();
            packline::decode_in_place(&mut value, &bytes).unwrap();
            assert!(encode(&value).unwrap() == bytes);
        }
    });
}

#[test]
fn an_error_in_a_large_value_has_its_offset_and_path() {
    let bytes = hex("01 02 00 01 01*4999 07");
    let error = failure(decode::<Vec<Either<[bool; 5000]>>>(&bytes));
    assert_eq!(error.to_string(), "invalid bool 0x07 at byte 5003, in [0].Named.inner[4999]");
}

thread_local! {
    static DEEPEST: Cell<usize> = const { Cell::new(0) };
}

/// Notes where the stack is when it is written or read.
struct Probe;

impl Probe {
    #[inline(never)]
    fn note() {
        let here = 0u8;
        DEEPEST.set(std::hint::black_box(&raw const here).addr());
    }

    /// The stack that `work` had used when it met the probe.
    fn depth<R>(work: impl FnOnce() -> Result<R>) -> usize {
        Self::note();
        let top = DEEPEST.get();
        assert!(work().is_ok());
        top - DEEPEST.get()
    }
}

impl Serialize for Probe {
    fn serialize<S: Sink>(&self, _: &mut Encoder<S>) -> Result<()> {
        Self::note();
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Probe {
    fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> Result<Self> {
        Self::note();
        Ok(Self)
    }
}

macro_rules! wide_enum {
    ($name:ident: $($variant:ident)*) => {
        #[derive(Serialize, Deserialize)]
        enum $name<T> {
            Leaf(T),
            Rec(Vec<$name<T>>),
            $($variant(u64, String, Option<u32>, Vec<u8>),)*
        }
    };
}

wide_enum!(Ten: A0 A1 A2 A3 A4 A5 A6 A7 A8 A9);
wide_enum!(Hundred:
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
    D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 F0 F1 F2 F3 F4 F5 F6 F7 F8 F9
    G0 G1 G2 G3 G4 G5 G6 G7 G8 G9 H0 H1 H2 H3 H4 H5 H6 H7 H8 H9 I0 I1 I2 I3 I4 I5 I6 I7 I8 I9
    J0 J1 J2 J3 J4 J5 J6 J7 J8 J9
);

macro_rules! wide_struct {
    ($($field:ident)*) => {
        #[derive(Serialize, Deserialize)]
        struct WideStruct<T> { $($field: u8,)* last: T }
    };
}

wide_struct!(
    a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9 c0 c1 c2 c3 c4 c5 c6 c7 c8 c9
    d0 d1 d2 d3 d4 d5 d6 d7 d8 d9 e0 e1 e2 e3 e4 e5 e6 e7 e8 e9 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9
    g0 g1 g2 g3 g4 g5 g6 g7 g8 g9 h0 h1 h2 h3 h4 h5 h6 h7 h8 h9 i0 i1 i2 i3 i4 i5 i6 i7 i8 i9
    j0 j1 j2 j3 j4 j5 j6 j7 j8 j9
);

/// The stack that decoding, encoding, decoding in place and skipping `bytes` take.
fn stack_use<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> [usize; 4] {
    let mut value = decode::<T>(bytes).unwrap();
    [
        Probe::depth(|| decode::<T>(bytes)),
        Probe::depth(|| encode(&value)),
        Probe::depth(|| packline::decode_in_place(&mut value, bytes)),
        Probe::depth(|| skip::<T>(&Config::new(), bytes)),
    ]
}

#[test]
fn the_stack_that_an_enum_takes_does_not_grow_with_its_variants() {
    on_stack(2, || {
        let bytes = hex(&format!("{} 00", "01 01 ".repeat(128)));
        assert_reads::<Hundred<Probe>>(&Config::new(), &bytes);
        let (few, many) = (stack_use::<Ten<Probe>>(&bytes), stack_use::<Hundred<Probe>>(&bytes));
        assert!(few.iter().zip(many).all(|(few, many)| many <= few + few / 4), "{few:?} {many:?}");
    });
}

#[test]
fn a_wide_struct_nests_to_the_limit() {
    #[derive(Serialize, Deserialize)]
    struct Chain(WideStruct<(Probe, Option<Box<Chain>>)>);

    on_stack(2, || {
        let bytes = hex(&format!("{} 07*100 00", "07*100 01 ".repeat(128 / FEWER)));
        assert_reads::<Chain>(&Config::new(), &bytes);
    });
}

#[test]
fn many_small_layers_to_a_level_decode_as_deep_as_they_encode() {
    #[derive(Serialize, Deserialize)]
    struct Layer<T>(T);
    type Four<T> = Layer<Option<Layer<Layer<T>>>>;
    #[derive(Serialize, Deserialize)]
    struct Onion(Four<Four<Four<Core>>>);
    type Core = ([u16; 50], Vec<Onion>);

    let level = "01 01 01 07*50";
    let bytes = |depth| hex(&format!("{}{level} 00", format!("{level} 01 ").repeat(depth)));
    let roomy = Config::new().with_max_depth(4096);
    let deepest = Vec::from_iter(0..128).partition_point(|&depth| {
        let value = run(64, || roomy.decode::<Onion>(&bytes(depth)).unwrap());
        run(2, || encode(&value).is_ok())
    });
    assert!(deepest > 40 / FEWER, "only {deepest} levels");
    run(2, || assert_reads::<Onion>(&Config::new(), &bytes(deepest - 1)));
}

/// A list whose impls go from node to node without writing or reading a pointer.
struct Unboxed<const DIRECT: bool>(Option<Box<Self>>);

impl<const DIRECT: bool> Serialize for Unboxed<DIRECT> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&self.0.is_some())?;
        match &self.0 {
            Some(next) if DIRECT => Self::serialize(next, encoder)?,
            Some(next) => encoder.write::<Self>(next)?,
            None => {}
        }
        encoder.write(&7u8)
    }
}

impl<'de, const DIRECT: bool> Deserialize<'de> for Unboxed<DIRECT> {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let next = match decoder.read()? {
            true if DIRECT => Some(Box::new(Self::deserialize(decoder)?)),
            true => Some(Box::new(decoder.read()?)),
            false => None,
        };
        decoder.read::<u8>()?;
        Ok(Self(next))
    }
}

impl<const DIRECT: bool> Drop for Unboxed<DIRECT> {
    fn drop(&mut self) {
        while let Some(mut next) = self.0.take() {
            self.0 = next.0.take();
        }
    }
}

fn assert_recursion_is_stopped<const DIRECT: bool>() {
    let (mut list, mut len) = (Unboxed::<DIRECT>(None), 1);
    while let Ok(bytes) = encode(&list) {
        assert!(decode::<Unboxed<DIRECT>>(&bytes).is_ok(), "{len} nodes");
        for _ in 0..=len / 4 {
            (list, len) = (Unboxed(Some(Box::new(list))), len + 1);
        }
    }
    assert!(len > 1000 / FEWER, "only {len} nodes");
    assert_limit(failure(encode(&list)), "max_depth");
    assert_limit(failure(decode::<Unboxed<DIRECT>>(&vec![1; 1 << 20])), "max_depth");
}

#[test]
fn hand_written_recursion_is_refused_before_it_fills_the_stack() {
    on_stack(2, assert_recursion_is_stopped::<false>);
    on_stack(2, assert_recursion_is_stopped::<true>);
}

type Locked<T> = Mutex<Option<Arc<T>>>;

/// Each variant nests in another way, so that a random value is also a random stack of types.
#[derive(Serialize, Deserialize)]
enum Tree<const N: usize> {
    Tile(Tile<N>),
    Numbers(Box<[u16; N]>),
    ByHand(Vec<ByHand<N>>),
    Set(BTreeSet<[u8; N]>),
    Nothings(Vec<()>),
    Boxed(Box<Self>),
    Beside(RawTile<N>, Option<Box<Self>>),
    List(Vec<Option<(u8, Self)>>),
    Inline(Either<Named<Result<Locked<Self>, u8>>>),
    Map(BTreeMap<u8, Named<Self>>),
    Table(HashMap<u8, Box<Self>>),
    WideEnum(Ten<Box<Self>>),
    WideStruct(WideStruct<Box<Self>>),
}

impl<const N: usize> Tree<N> {
    /// The encoding of the leaf `steps[0]` inside each of the other steps.
    fn bytes(steps: &[u8]) -> Vec<u8> {
        let leaf = match steps[0] % 5 {
            0 => [vec![0], tile(N)].concat(),
            1 => [vec![1], tile(N - 1)].concat(),
            2 => [vec![2, 1], tile(N)].concat(),
            3 => [vec![3, 1], tile(N - 1)].concat(),
            _ => vec![4, 9],
        };
        let step = |step: &u8| match step % 8 {
            0 => vec![5],
            1 => [vec![6], tile(N), vec![1]].concat(),
            2 => hex("07 02 00 01 07"),
            3 => hex("08 02 00 01 00 00 01"),
            4 => hex("09 01 07 00"),
            5 => hex("0a 01 07"),
            6 => hex("0b 01 01 00"),
            _ => hex("0c 07*100"),
        };
        steps[1..].iter().flat_map(step).chain(leaf).collect()
    }

    /// Whether `config` writes that value on a 2 MiB stack. It is made on a large one.
    fn encodes(config: Config, steps: &[u8]) -> bool {
        let (bytes, roomy) = (Self::bytes(steps), Config::new().with_max_depth(4096));
        let value = run(64, || roomy.decode::<Box<Self>>(&bytes).unwrap());
        match run(2, || config.encode(&value)) {
            Ok(written) => assert!(written == bytes),
            Err(error) if error.kind() == ErrorKind::LimitExceeded => return false,
            Err(error) => panic!("{error}"),
        }
        true
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn what_encodes_under_a_config_decodes_under_it(
        steps in prop::collection::vec(any::<u8>(), 1..140),
        same in prop::option::of(any::<u8>()),
        max_depth in prop_oneof![Just(128), 1..128usize],
        max_empty in 0..20usize,
    ) {
        let config = Config::new().with_max_depth(max_depth).with_max_empty_elements(max_empty);
        let mut steps = steps;
        if let Some(same) = same {
            steps[1..].fill(same);
        }
        assert_longest_round_trips::<8>(config, &steps);
        assert_longest_round_trips::<60_000>(config, &steps[..steps.len().min(6)]);
    }
}

/// Checks the deepest part of `steps` that encodes, which is where decoding has the least to spare.
fn assert_longest_round_trips<const N: usize>(config: Config, steps: &[u8]) {
    let lens: Vec<usize> = (1..=steps.len()).collect();
    let longest = lens.partition_point(|&len| Tree::<N>::encodes(config, &steps[..len]));
    if longest > 0 {
        run(2, || assert_reads::<Box<Tree<N>>>(&config, &Tree::<N>::bytes(&steps[..longest])));
    }
}

fn run<R: Send>(mebibytes: usize, work: impl FnOnce() -> R + Send) -> R {
    let thread = std::thread::Builder::new().stack_size(mebibytes << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}
