//! The least and the greatest numbers of a column, found without knowing their type.

use super::lane::{Lane, with_lane};
use super::simd::vectorize;
use super::{BLOCK, Form, Numbers};
use alloc::vec::Vec;

/// Up to four ranges of unsigned numbers, both ends included, that hold all of `numbers`. The numbers
/// of a range agree in their highest bit, and in whether they would be a NaN. So each range is one in
/// the order of unsigned integers, of signed ones, and of floats.
pub fn ranges_of(form: Form, numbers: &Numbers<'_>) -> Vec<[u64; 2]> {
    with_lane!(numbers.width(), |L| ranges::<L>(form, numbers))
}

fn ranges<L: Lane>(form: Form, numbers: &Numbers<'_>) -> Vec<[u64; 2]> {
    let sign = 1 << (8 * L::WIDTH - 1);
    let infinity = match (form, L::WIDTH) {
        (Form::Fixed, 4) => f32::INFINITY.to_bits().into(),
        (Form::Fixed, 8) => f64::INFINITY.to_bits(),
        _ => sign - 1,
    };
    let classes = [0, infinity + 1, sign, (sign + infinity).saturating_add(1)];
    let class_of =
        |number: u64| 2 * usize::from(number >= sign) + usize::from(number & (sign - 1) > infinity);
    let (mut found, mut room) = ([[u64::MAX, 0]; 4], [0; 4 * 8 * BLOCK]);
    // A dictionary's entries are fewer than its numbers.
    let numbers = numbers.entries().unwrap_or(numbers);
    for start in (0..numbers.count()).step_by(4 * BLOCK) {
        let chunk = &mut room[..(numbers.count() - start).min(4 * BLOCK) * L::WIDTH];
        numbers.unpack(start, chunk);
        let chunk = L::split(chunk);
        // Less the start of a class, all below it wrap around to the top.
        let from = |start: u64| {
            let start = L::narrow(start);
            vectorize!({
                let (mut least, mut most) = (L::narrow(u64::MAX), L::narrow(0));
                for &number in chunk {
                    let number = L::load(number).minus(start);
                    (least, most) = (least.min(number), most.max(number));
                }
                [least, most].map(|it| it.plus(start).to_u64())
            })
        };
        let mut note = |number: u64| {
            let [least, most] = &mut found[class_of(number)];
            (*least, *most) = (number.min(*least), number.max(*most));
        };
        let [least, most] = from(0);
        // Each border between classes gives the nearest numbers on both its sides.
        let borders = classes.into_iter().filter(|&border| least < border && border <= most);
        borders.flat_map(from).chain([least, most]).for_each(&mut note);
    }
    found.into_iter().filter(|[least, most]| least <= most).collect()
}

#[cfg(test)]
mod tests {
    use super::super::simd::tests::at_each_level;
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 250, ..crate::seeded() })]

        #[test]
        fn each_class_has_its_least_and_greatest(
            picks in proptest::collection::vec((any::<u32>(), 0usize..6), 1..1500),
            (classes, shift) in (1usize..7, 0u32..32),
        ) {
            let starts = [0x7f80_0000u32, 0, 0x8000_0000, 0xff80_0000, 0x7fff_ff00, 0xffff_ff00];
            let values = Vec::from_iter(picks.iter().map(|(noise, pick)| starts[pick % classes].wrapping_add(noise >> shift)));
            let raw = Vec::from_iter([0x10].into_iter().chain(values.iter().flat_map(|it| it.to_le_bytes())));
            let numbers = Numbers::take(&mut &raw[..], values.len() as u32, 4).unwrap();
            let expected = [(false, false), (false, true), (true, false), (true, true)].into_iter().filter_map(|class| {
                let class_of = |float: f32| (float.is_sign_negative(), float.is_nan());
                let members = values.iter().filter(|&&it| class_of(f32::from_bits(it)) == class).map(|&it| u64::from(it));
                Some([members.clone().min()?, members.max()?])
            });
            let expected = Vec::from_iter(expected);
            at_each_level(|| assert_eq!(ranges_of(Form::Fixed, &numbers), expected));
        }
    }
}
