//! Constant text, for readers that borrow.
//!
//! The caller chooses the lifetime that a reader borrows for, so only what is `'static` can be lent.
//! A sample therefore has constant text wherever a reader is found to borrow.

use super::forms::Site;
use alloc::collections::BTreeMap;

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz";
const DIGITS: &str = "1111111111111111111111111111111111111111111111111111111111111111";
/// For readers that parse what they borrow.
const FORMATS: [&str; 4] = ["a@a.aa", "https://a.aa/", "1.1.1.1", "2001-01-01T01:01:01Z"];

/// A constant that is equal to `bytes`.
pub(super) fn constant(bytes: &[u8]) -> Option<&'static str> {
    let text = core::str::from_utf8(bytes).ok()?;
    let mut all = [LETTERS, DIGITS].into_iter().chain(FORMATS);
    all.find_map(|whole| whole.matches(text).next())
}

/// The sites at which a reader borrows, each with the number of stand-ins that it has refused.
#[derive(Clone, Default)]
pub(super) struct StandIns(BTreeMap<Site, usize>);

impl StandIns {
    pub(super) fn has(&self, site: Site) -> bool {
        self.0.contains_key(&site)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether they repeat in a sample of `count` texts.
    pub(super) fn run_out(&self, count: usize) -> bool {
        !self.is_empty() && count > 26 * 26
    }

    /// Gives `site` its first stand-in or the next one, and says whether there was one.
    pub(super) fn advance(&mut self, site: Site) -> bool {
        *self.0.entry(site).and_modify(|refused| *refused += 1).or_default() < 2 + FORMATS.len()
    }

    /// What stands for `len` bytes at `site`, after `count` other texts.
    pub(super) fn get(&self, site: Site, len: usize, count: usize) -> Option<&'static str> {
        match *self.0.get(&site)? {
            _ if len == 0 => None,
            // They differ, so that a map keeps its entries.
            0 => Some(&LETTERS[count % 26..][..=count / 26 % 26]),
            1 => Some(&DIGITS[..len.min(DIGITS.len())]),
            refused => Some(FORMATS[(refused - 2) % FORMATS.len()]),
        }
    }
}
