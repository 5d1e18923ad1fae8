//! Gathers a type's mistakes, so that the user sees them all at once.

use quote::ToTokens;
use std::fmt::Display;

#[derive(Default)]
pub struct Mistakes(Option<syn::Error>);

impl Mistakes {
    pub fn add(&mut self, at: impl ToTokens, message: impl Display) {
        self.keep::<()>(Err(syn::Error::new_spanned::<&dyn ToTokens, &dyn Display>(&at, &message)));
    }

    /// The value, or `None` once its error is noted.
    pub fn keep<T>(&mut self, outcome: syn::Result<T>) -> Option<T> {
        outcome
            .map_err(|error| match &mut self.0 {
                Some(earlier) => earlier.combine(error),
                None => self.0 = Some(error),
            })
            .ok()
    }

    pub fn or<T>(self, value: T) -> syn::Result<T> {
        self.0.map_or(Ok(value), Err)
    }
}
