//! Splitting floats into integers over a power of ten, and corrections to their bits.

use crate::columns::lane::Lane;
use crate::columns::simd::vectorize;
use crate::columns::transform::{POWERS_OF_TEN, quotient};
use alloc::{vec, vec::Vec};

/// How many numbers choose the exponent.
const VOTERS: usize = 48;
/// A sum or product of decimals is off by a few units in the last place, which corrections hold cheaply.
const NEAR: u64 = 4;

type Column<L> = Vec<<L as Lane>::Bytes>;

/// The exponent, the integers and the corrections, unless most of the `sample` are no short decimals.
pub(super) fn split<L: Lane>(
    numbers: &[L::Bytes],
    sample: &[L::Bytes],
) -> Option<(u8, Column<L>, Column<L>)> {
    let voters = || sample.iter().step_by(sample.len().div_ceil(VOTERS)).map(|&it| L::load(it));
    let mut fewest_digits = [0; POWERS_OF_TEN.len()];
    for number in voters() {
        let is_near = |(whole, &power): (L, _)| {
            number.minus(quotient(whole, power)).plus(L::narrow(NEAR)).to_u64() <= 2 * NEAR
        };
        let mut splits =
            POWERS_OF_TEN.iter().map_while(|power| Some((integer(number, *power)?, power)));
        splits.position(is_near).into_iter().for_each(|exponent| fewest_digits[exponent] += 1);
    }
    // Each digit costs every number 10/3 bits, and a number that has more costs most of its own.
    let (count, mut fitting) = (voters().count(), 0);
    let costs = fewest_digits.iter().enumerate().map(|(exponent, more)| {
        fitting += more;
        (10 * exponent * count + 18 * L::WIDTH * (count - fitting), exponent, fitting)
    });
    let (_, exponent, _) = costs.filter(|&(.., fitting)| 2 * fitting > count).min()?;

    // With one integer for all that have none, each NaN has the same correction.
    let power = POWERS_OF_TEN[exponent];
    let filler = voters().find_map(|number| integer(number, power))?;
    let mut parts = [(); 2].map(|()| vec![filler.store(); numbers.len()]);
    let [integers, corrections] = &mut parts;
    vectorize!(for ((whole, rest), &number) in integers.iter_mut().zip(corrections).zip(numbers) {
        let integer = integer(L::load(number), power).unwrap_or(filler);
        (*whole, *rest) =
            (integer.store(), L::load(number).minus(quotient(integer, power)).store());
    });
    let [integers, corrections] = parts;
    Some((exponent as u8, integers, corrections))
}

/// The integer nearest to a float times `power`, if it is clearly shorter than the float's own digits.
#[inline(always)]
fn integer<L: Lane>(number: L, power: f64) -> Option<L> {
    /// Adding it rounds to an integer, which the low bits then hold.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let (float, largest) = match L::WIDTH {
        4 => (f32::from_bits(number.to_u64() as u32).into(), (1 << 20) as f64),
        _ => (f64::from_bits(number.to_u64()), (1u64 << 48) as f64),
    };
    let scaled: f64 = float * power;
    (scaled.abs() < largest)
        .then(|| L::narrow((scaled + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits())))
}
