//! Which types may be written in the place of a row's own.

use packline_codec::__backend::columns::Signature;
use packline_codec::{Columnar, Result, fault};

type Sign = fn(&mut Signature);

/// Checks the types that stand for one other, and remembers the last that passed.
#[derive(Default)]
pub struct StandIns(Option<Sign>);

impl StandIns {
    /// Fails unless a `U` can stand for a `T`, which must be the same at each call.
    #[inline]
    pub fn check<U: Columnar, T: Columnar>(&mut self) -> Result<()> {
        fn sign<T: Columnar>(signature: &mut Signature) {
            signature.part::<T>(false);
        }
        // Functions at one address do the same.
        if !self.0.is_some_and(|last| core::ptr::fn_addr_eq(last, sign::<U> as Sign)) {
            compare([sign::<U>, sign::<T>])?;
            self.0 = Some(sign::<U>);
        }
        Ok(())
    }
}

#[cold]
fn compare(signs: [Sign; 2]) -> Result<()> {
    let [one, other] = signs.map(|sign| {
        let mut signature = Signature::default();
        sign(&mut signature);
        signature
    });
    match one == other {
        true => Ok(()),
        false => Err(fault!(
            Unsupported,
            "the row's type cannot stand for that of the others";
            "a view needs the same names, order, version and attributes, and the same types but for borrowing",
        )),
    }
}
