//! `log` with text that is not ASCII, and some long strings.

use super::log::{self, Log};
use crate::random::Random;
use crate::scale::Scale;

/// The first code point and the length of a run of Cyrillic, of hiragana and of emoji.
const SCRIPTS: [(usize, usize); 3] = [(0x430, 32), (0x3041, 86), (0x1f600, 80)];

/// Half of the strings are in another script, and one request in 20 has 100 to 2,000 bytes.
pub fn generate(scale: Scale) -> Log {
    let mut random = Random::new(6);
    let mut log = log::generate(scale);
    for line in &mut log.lines {
        if random.chance(0.05) {
            let len = random.within(100..1_998);
            line.request = random.letters(len);
        }
        for text in [&mut line.identity, &mut line.user, &mut line.date, &mut line.request] {
            if random.bool() {
                *text = in_another_script(&mut random, text.len());
            }
        }
    }
    log
}

/// The fewest characters of one script that fill `len` bytes.
fn in_another_script(random: &mut Random, len: usize) -> String {
    let (first, count) = random.pick(&SCRIPTS);
    let mut text = String::new();
    while text.len() < len {
        let code = random.within(first..first + count) as u32;
        text.push(char::from_u32(code).expect("the scripts hold no surrogates"));
    }
    text
}
