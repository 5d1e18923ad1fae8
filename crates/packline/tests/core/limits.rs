//! Each limit at its edge, and values that would exhaust the stack.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, LinkedList, VecDeque};
use std::rc::Rc;
use std::sync::{Arc, Mutex, RwLock};

use packline::{Config, Deserialize, DeserializeOwned, ErrorKind, Serialize, decode, encode};

use crate::common::model::List;
use crate::common::{assert_limit, failure, hex, on_stack, skip, varint};

/// Asserts that `input` decodes with a `max_alloc` of `cost`, and with no less.
#[track_caller]
fn assert_cost<T: DeserializeOwned>(input: &str, cost: usize) {
    let bytes = hex(input);
    let (enough, short) =
        (Config::new().with_max_alloc(cost), Config::new().with_max_alloc(cost - 1));
    let mut value = enough.decode::<T>(&bytes).unwrap();
    enough.decode_in_place(&mut value, &bytes).unwrap();
    assert_limit(failure(short.decode::<T>(&bytes)), "max_alloc");
    assert_limit(failure(short.decode_in_place(&mut value, &bytes)), "max_alloc");
    skip::<T>(&Config::new().with_max_alloc(0), &bytes).unwrap();
}

#[test]
fn max_alloc_charges_each_buffer_once() {
    assert_cost::<String>("64 61*100", 100);
    assert_cost::<Box<str>>("64 61*100", 100);
    assert_cost::<Vec<u64>>("03 01 02 03", 24);
    assert_cost::<Vec<u64>>("a0 8d 06 01*100000", 800_000);
    assert_cost::<Vec<f32>>("02 00*8", 8);
    assert_cost::<Box<u64>>("01", 8);
    assert_cost::<Vec<String>>("02 01 61 02 61 61", 2 * size_of::<String>() + 3);
}

#[test]
fn max_alloc_covers_every_container() {
    let config = Config::new().with_max_alloc(8);
    let text = hex("64 61*100");
    let pairs: Vec<u8> = [50].into_iter().chain(0..100).collect();
    for error in [
        failure(config.decode::<String>(&text)),
        failure(config.decode::<Cow<str>>(&text)),
        failure(config.decode::<Arc<str>>(&text)),
        failure(config.decode::<std::ffi::CString>(&text)),
        failure(config.decode::<std::path::PathBuf>(&text)),
        failure(config.decode::<VecDeque<u8>>(&text)),
        failure(config.decode::<LinkedList<u16>>(&text)),
        failure(config.decode::<Rc<[u8; 101]>>(&text)),
        failure(config.decode::<BTreeMap<u16, u8>>(&pairs)),
        failure(config.decode::<HashMap<u16, u8>>(&pairs)),
    ] {
        assert_limit(error, "max_alloc");
    }
    assert_eq!(config.decode::<&str>(&text).unwrap().len(), 100);
}

#[test]
fn a_false_length_is_a_limit_if_too_large_and_a_cut_otherwise() {
    assert_limit(failure(decode::<Vec<u64>>(&hex("ff*4 0f"))), "max_alloc");
    assert_limit(failure(decode::<Vec<u64>>(&varint(1 << 61))), "max_alloc");
    assert_eq!(failure(decode::<Vec<u64>>(&hex("ff ff 03"))).kind(), ErrorKind::Truncated);
}

#[test]
fn a_length_never_wraps() {
    let unlimited = Config::new().with_max_alloc(usize::MAX);
    for length in [(1 << 32) + 1, (1 << 62) + 1, u64::MAX.into()] {
        let bytes = [varint(length), vec![0; 4]].concat();
        assert!(unlimited.decode_prefix::<&[u8]>(&bytes).is_err());
        assert!(unlimited.decode_prefix::<String>(&bytes).is_err());
        assert!(unlimited.decode_prefix::<Vec<f32>>(&bytes).is_err());
        assert!(skip::<Vec<f32>>(&unlimited, &bytes).is_err());
        assert_limit(failure(decode::<String>(&bytes)), "max_alloc");
        assert_eq!(failure(decode::<&str>(&bytes)).kind(), ErrorKind::Truncated);
    }
    if usize::BITS < 64 {
        let unlimited = unlimited.with_max_empty_elements(usize::MAX);
        let error = failure(unlimited.decode::<Vec<()>>(&varint((1 << 32) + 1)));
        assert_limit(error, "max_empty_elements");
    }
}

#[test]
fn large_valid_input_decodes_with_the_defaults() {
    for size in [5 << 20, 500 << 20] {
        let header = varint(size as u128);
        let mut bytes = vec![0; header.len() + size];
        bytes[..header.len()].copy_from_slice(&header);
        *bytes.last_mut().unwrap() = 7;
        assert!(decode::<Vec<u8>>(&bytes).unwrap() == bytes[header.len()..]);
    }
}

#[test]
fn huge_counts_of_empty_elements_are_refused() {
    let bytes = varint(1 << 60);
    for error in [
        failure(decode::<Vec<()>>(&bytes)),
        failure(decode::<Vec<Box<()>>>(&bytes)),
        failure(decode::<BTreeSet<()>>(&bytes)),
        failure(decode::<LinkedList<()>>(&bytes)),
        failure(skip::<Vec<()>>(&Config::new(), &bytes)),
        failure(skip::<Vec<Box<()>>>(&Config::new(), &bytes)),
    ] {
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
    }
    assert_eq!(decode::<Vec<Box<()>>>(&[3]).unwrap().len(), 3);
}

#[test]
fn a_value_holds_two_to_the_twenty_empty_elements() {
    let most = vec![(); 1 << 20];
    assert_eq!(decode::<Vec<()>>(&encode(&most).unwrap()).unwrap().len(), most.len());
    assert_limit(failure(encode(&vec![(); (1 << 20) + 1])), "max_empty_elements");
    assert_limit(failure(decode::<Vec<()>>(&varint((1 << 20) + 1))), "max_empty_elements");
}

#[test]
fn empty_elements_add_up_over_a_value() {
    let config = Config::new().with_max_empty_elements(10);
    let fits = vec![vec![(); 5], vec![(); 5]];
    assert_eq!(config.encode(&fits).unwrap(), [2, 5, 5]);
    assert_eq!(config.decode::<Vec<Vec<()>>>(&[2, 5, 5]).unwrap(), fits);
    for error in [
        failure(config.encode(&vec![vec![(); 5], vec![(); 6]])),
        failure(config.encoded_len(&vec![vec![(); 5], vec![(); 6]])),
        failure(config.decode::<Vec<Vec<()>>>(&[2, 5, 6])),
        failure(skip::<Vec<Vec<()>>>(&config, &[2, 5, 6])),
    ] {
        assert_limit(error, "max_empty_elements");
    }
}

/// Asserts that `input` is read, skipped and written at a `max_depth` of `depth`, and at no less.
#[track_caller]
fn assert_depth<T: Serialize + DeserializeOwned>(input: &str, depth: usize) {
    let bytes = hex(input);
    let enough = Config::new().with_max_depth(depth);
    let mut value = enough.decode::<T>(&bytes).unwrap();
    assert_eq!(enough.encode(&value).unwrap(), bytes);
    skip::<T>(&enough, &bytes).unwrap();
    enough.decode_in_place(&mut value, &bytes).unwrap();

    let short = Config::new().with_max_depth(depth - 1);
    assert_limit(failure(short.encode(&value)), "max_depth");
    assert_limit(failure(short.decode::<T>(&bytes)), "max_depth");
    assert_limit(failure(skip::<T>(&short, &bytes)), "max_depth");
    assert_limit(failure(short.decode_in_place(&mut value, &bytes)), "max_depth");
}

#[test]
fn each_pointer_and_collection_is_one_level() {
    assert_depth::<Vec<u8>>("01 07", 1);
    assert_depth::<Vec<Vec<u8>>>("03 01 07 01 07 01 07", 2);
    assert_depth::<Box<[u16]>>("01 07", 1);
    assert_depth::<Rc<Arc<Box<u8>>>>("07", 3);
    assert_depth::<BTreeMap<i8, BTreeSet<i8>>>("01 01 01 07", 2);
    assert_depth::<Vec<Option<(String, Cow<str>)>>>("01 01 01 61 01 61", 1);
    assert_depth::<List>("01*128 00", 128);
}

#[test]
fn a_deep_list_works_once_max_depth_is_raised() {
    assert_eq!(encode(&List::of(128)).unwrap(), List::bytes(128));
    assert_limit(failure(encode(&List::of(129))), "max_depth");
    assert_limit(failure(encode(&List::of(200))), "max_depth");
    assert_limit(failure(decode::<List>(&List::bytes(200))), "max_depth");
    assert_limit(failure(decode::<List>(&List::bytes(1_000_000))), "max_depth");
    assert_depth::<List>("01*200 00", 200);
}

#[test]
fn a_cycle_is_refused() {
    #[derive(Serialize)]
    struct Ring(std::cell::RefCell<Option<Rc<Ring>>>);

    let ring = Rc::new(Ring(None.into()));
    ring.0.replace(Some(ring.clone()));
    assert_limit(failure(encode(&ring)), "max_depth");
    ring.0.take();
}

#[test]
fn a_cycle_through_a_lock_is_refused() {
    #[derive(Serialize)]
    struct Locked(Mutex<Option<Arc<Locked>>>);
    #[derive(Serialize)]
    struct Shared(RwLock<Vec<Arc<Shared>>>);

    let (one, two) = (Arc::new(Locked(None.into())), Arc::new(Locked(None.into())));
    *one.0.lock().unwrap() = Some(two.clone());
    *two.0.lock().unwrap() = Some(one.clone());
    assert_limit(failure(encode(&one)), "contains that lock");
    assert_limit(failure(packline::encoded_len(&two)), "contains that lock");
    two.0.lock().unwrap().take();
    assert_eq!(encode(&(&one, &one, &two)).unwrap(), [1, 0, 1, 0, 0]);

    let ring = Arc::new(Shared(Vec::new().into()));
    ring.0.write().unwrap().push(ring.clone());
    assert_limit(failure(encode(&ring)), "contains that lock");
    ring.0.write().unwrap().clear();
    assert_eq!(encode(&Mutex::new(Mutex::new(RwLock::new("")))).unwrap(), [0]);
}

#[test]
fn a_lock_that_another_thread_holds_is_waited_for() {
    let lock = Mutex::new(vec![1u8]);
    let mut held = lock.lock().unwrap();
    std::thread::scope(|scope| {
        let encoding = scope.spawn(|| encode(&lock).unwrap());
        std::thread::sleep(std::time::Duration::from_millis(50));
        held.push(2);
        drop(held);
        assert_eq!(encoding.join().unwrap(), [2, 1, 2]);
    });
}

#[test]
fn a_huge_boxed_array_never_touches_the_stack() {
    on_stack(2, || {
        const SIZE: usize = 16 << 20;
        let bytes = vec![7; SIZE];
        let mut array = decode::<Box<[u8; SIZE]>>(&bytes).unwrap();
        assert!(array[..] == bytes);
        assert!(encode(&array).unwrap() == bytes);
        packline::decode_in_place(&mut array, &bytes).unwrap();
        skip::<Box<[u8; SIZE]>>(&Config::new(), &bytes).unwrap();
        assert!(decode::<Arc<[u8; SIZE]>>(&bytes).unwrap()[..] == bytes);
        assert_eq!(failure(decode::<Box<[u8; SIZE]>>(&[7])).kind(), ErrorKind::Truncated);
    });
}

#[derive(Serialize, Deserialize)]
struct Large<const N: usize>([u8; N], Option<Box<Large<N>>>);

fn assert_no_overflow<const N: usize>() {
    for levels in [2, 16, 64, 127] {
        let mut bytes = [vec![7; N], vec![1]].concat().repeat(levels);
        *bytes.last_mut().unwrap() = 0;
        let mut value = Large([0; N], None);
        for result in [
            decode::<Large<N>>(&bytes).map(|value| assert!(encode(&value).unwrap() == bytes)),
            packline::decode_in_place(&mut value, &bytes),
            skip::<Large<N>>(&Config::new(), &bytes),
        ] {
            if let Err(error) = result {
                assert!(levels > 2, "two levels of {N} bytes must fit: {error}");
                assert_limit(error, "max_depth");
            }
        }
    }
}

#[test]
fn deep_values_of_large_types_give_a_value_or_an_error() {
    on_stack(2, assert_no_overflow::<4096>);
    on_stack(2, assert_no_overflow::<32768>);
}

#[test]
fn a_deep_value_of_a_large_type_is_written_only_if_it_can_be_read() {
    on_stack(2, || {
        let mut value = Large([7; 4096], None);
        for levels in 2..=128 {
            value = Large([7; 4096], Some(Box::new(value)));
            match encode(&value) {
                Ok(bytes) => assert!(decode::<Large<4096>>(&bytes).is_ok(), "{levels} levels"),
                Err(error) => assert_limit(error, "max_depth"),
            }
        }
    });
}
