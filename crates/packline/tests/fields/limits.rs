//! An update leaves a payload that still decodes under its `Config`.

use packline::field::whole;
use packline::{Config, Deserialize, Fields, Result, Serialize};

use crate::bytes_of;
use crate::common::{assert_limit, failure};

#[derive(Serialize, Deserialize, Fields, Clone, Debug, PartialEq)]
struct Units {
    a: Vec<()>,
    b: Vec<()>,
}

fn units(a: usize, b: usize) -> Units {
    Units { a: vec![(); a], b: vec![(); b] }
}

const TEN: Config = Config::new().with_max_empty_elements(10);

/// Asserts that `update` can bring a number up to `most`, and that one more changes nothing.
#[track_caller]
fn assert_most<T>(value: T, most: usize, update: impl Fn(&mut Vec<u8>, Vec<()>) -> Result<()>)
where
    T: Serialize + packline::DeserializeOwned,
{
    let mut bytes = bytes_of(&value);
    assert_limit(failure(update(&mut bytes, vec![(); most + 1])), "max_empty_elements");
    assert_eq!(bytes, bytes_of(&value));
    update(&mut bytes, vec![(); most]).unwrap();
    assert_ne!(bytes, bytes_of(&value));
    TEN.decode::<T>(&bytes).unwrap();
}

#[test]
fn empty_elements_after_the_value_count() {
    let mut bytes = bytes_of(&units(0, 1 << 20));
    let error = failure(packline::replace(&mut bytes, Units::FIELDS.a, &[()]));
    assert_eq!((error.offset(), error.path().to_string()), (Some(0), "a".into()));
    assert_limit(error, "max_empty_elements");

    let a = Units::FIELDS.a;
    assert_most(units(1, 7), 3, |bytes, new| TEN.replace(bytes, a, &new));
    assert_most(units(1, 7), 3, |bytes, new| TEN.set(bytes, a, &new));
    assert_most(units(7, 1), 3, |bytes, new| TEN.set(bytes, Units::FIELDS.b, &new));
    assert_most(Some(units(1, 7)), 3, |bytes, new| {
        TEN.set(bytes, whole::<Option<Units>>().then(a), &new)
    });
    let first = whole::<Vec<Units>>().at(0).then(a);
    assert_most(vec![units(1, 2), units(2, 3)], 3, |bytes, new| TEN.replace(bytes, first, &new));
    let inside = whole::<Option<Vec<()>>>().some();
    assert_most(Some(vec![()]), 10, |bytes, new| TEN.replace(bytes, inside, &new));
}

#[test]
fn empty_elements_that_an_index_jumps_over_count() {
    #[derive(Serialize, Deserialize, Fields)]
    struct Jumped([([(); 4], bool); 2], Vec<()>);

    let value = Jumped([([(); 4], true); 2], vec![]);
    assert_most(value, 2, |bytes, new| TEN.set(bytes, Jumped::FIELDS.1, &new));
}

#[test]
fn a_pass_counts_what_all_its_elements_gain() {
    #[derive(Serialize, Deserialize, Fields)]
    struct Table(Vec<Units>, Vec<()>);

    for way in 0..4 {
        let mut bytes = bytes_of(&Table(vec![units(0, 1); 3], vec![(); 2]));
        let mut pass = |a| {
            TEN.update_each(&mut bytes, Table::FIELDS.0, |element| match way {
                0 => element.set(Units::FIELDS.a, &vec![(); a]),
                1 => element.replace(Units::FIELDS.a, &vec![(); a]),
                2 => element.set_value(&units(a, 1)),
                _ => element.replace_value(&units(a, 1)),
            })
        };
        pass(1).unwrap();
        let error = failure(pass(2));
        assert!(error.path().to_string().starts_with("0[2]"), "{error}");
        assert_limit(error, "max_empty_elements");
        TEN.decode::<Table>(&bytes).unwrap();
    }
}

#[test]
fn a_new_value_is_as_deep_as_its_place() {
    #[derive(Serialize, Deserialize, Fields, Default)]
    struct Node {
        next: Option<Box<Node>>,
        kids: Vec<Node>,
    }

    fn chain(links: usize) -> Node {
        (0..links).fold(Node::default(), |next, _| Node { next: Some(next.into()), kids: vec![] })
    }

    let config = Config::new().with_max_depth(5);
    let start = bytes_of(&Node { kids: vec![chain(1)], ..chain(1) });
    let deep = Node::FIELDS.kids.at(0).then(Node::FIELDS.next).some();
    let mut refused = 0;
    for links in 0..6 {
        let (mut one, mut each) = (start.clone(), start.clone());
        let expected = config.encode(&Node { kids: vec![chain(links + 1)], ..chain(1) });
        let outcomes = [
            config.replace(&mut one, deep, &Box::new(chain(links))),
            config.update_each(&mut each, Node::FIELDS.kids, |kid| {
                kid.replace_value(&chain(links + 1))
            }),
        ];
        for (outcome, bytes) in outcomes.into_iter().zip([one, each]) {
            assert_eq!(&bytes, expected.as_ref().unwrap_or(&start));
            if let Err(error) = outcome {
                assert_limit(error, "max_depth");
                refused += 1;
            }
            config.decode::<Node>(&bytes).unwrap();
        }
    }
    assert_eq!(refused, 6);
}

#[test]
fn large_values_behind_pointers_on_the_way_count() {
    #[derive(Serialize, Deserialize, Fields)]
    struct Page {
        next: Option<Box<Page>>,
        data: [u8; 16 << 10],
    }

    fn chain(links: usize) -> Option<Box<Page>> {
        (0..links).fold(None, |next, _| Some(Box::new(Page { next, data: [0; 16 << 10] })))
    }

    let most = (1..).take_while(|&links| packline::encode(&chain(links)).is_ok()).last().unwrap();
    let (mut bytes, second) =
        (bytes_of(&chain(1)), whole::<Option<Box<Page>>>().then(Page::FIELDS.next));
    assert_limit(failure(packline::replace(&mut bytes, second, &chain(most))), "max_depth");
    packline::replace(&mut bytes, second, &chain(most - 1)).unwrap();
    packline::decode::<Option<Box<Page>>>(&bytes).unwrap();
}
