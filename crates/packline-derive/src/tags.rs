//! Gives each variant of an enum its tag.

use crate::attributes::Attributes;
use crate::mistakes::Mistakes;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::collections::HashMap;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, ExprUnary, Ident, Lit, UnOp};

const OUT_OF_RANGE: &str = "a tag must be from 0 to 4294967295; use `#[packline(tag = \"position\")]`, \
                            with `#[packline(index = N)]` on variants that need a certain tag";

/// A `u32` constant, as an expression or a pattern.
pub enum Tag {
    Known(u32),
    /// From a discriminant that only the compiler can work out.
    Computed {
        name: Ident,
        definition: TokenStream,
    },
}

impl ToTokens for Tag {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Known(tag) => Literal::u32_suffixed(*tag).to_tokens(tokens),
            Self::Computed { name, .. } => name.to_tokens(tokens),
        }
    }
}

pub struct Assigner<'a> {
    by_discriminant: bool,
    /// The type of the discriminants.
    repr: Ident,
    /// The next tag is this expression, if there is one, plus `offset`.
    base: Option<&'a Expr>,
    offset: i128,
    taken: HashMap<u32, &'a Ident>,
    computed: usize,
}

impl<'a> Assigner<'a> {
    pub fn new(
        attributes: &Attributes,
        reprs: &[Ident],
        data: &syn::DataEnum,
        mistakes: &mut Mistakes,
    ) -> Self {
        let explicit = data.variants.iter().find_map(|variant| variant.discriminant.as_ref());
        let choice = attributes.text("tag");
        match (choice, explicit) {
            (Some(choice), _) if !matches!(&*choice.value(), "position" | "discriminant") => {
                mistakes.add(choice, "write `tag = \"position\"` or `tag = \"discriminant\"`");
            }
            (None, Some((_, discriminant))) => mistakes.add(
                discriminant,
                "this enum has explicit discriminants, so say what its tags are: add \
                 `#[packline(tag = \"position\")]` for 0, 1, 2 as serde does, or \
                 `#[packline(tag = \"discriminant\")]`",
            ),
            _ => {}
        }
        let repr = reprs.iter().find(|repr| repr.to_string().starts_with(['u', 'i']));
        Self {
            by_discriminant: choice.is_some_and(|choice| choice.value() == "discriminant"),
            repr: repr.cloned().unwrap_or_else(|| format_ident!("isize")),
            base: None,
            offset: 0,
            taken: HashMap::new(),
            computed: 0,
        }
    }

    pub fn next(
        &mut self,
        variant: &'a syn::Variant,
        attributes: &Attributes,
        mistakes: &mut Mistakes,
    ) -> Tag {
        let mut origin = variant.ident.to_token_stream();
        if let Some(index) = attributes.number("index", mistakes) {
            origin = index.name.to_token_stream();
            if self.by_discriminant {
                mistakes
                    .add(&origin, "with `tag = \"discriminant\"`, set the discriminant instead");
            }
            self.offset = index.value.into();
        }
        if let Some(discriminant) = self.follow_discriminant(variant) {
            origin = discriminant.to_token_stream();
        }
        let offset = self.offset;
        self.offset = offset.saturating_add(1);
        if let Some(base) = self.base {
            return self.compute(base, offset);
        }
        let Ok(tag) = u32::try_from(offset) else {
            let past_last = "this variant's tag would be past 4294967295; give it one with `#[packline(index = N)]`";
            mistakes.add(origin, if self.by_discriminant { OUT_OF_RANGE } else { past_last });
            return Tag::Known(0);
        };
        if let Some(earlier) =
            self.taken.insert(tag, &variant.ident).filter(|_| !self.by_discriminant)
        {
            let advice = "give this variant another with `#[packline(index = N)]`";
            mistakes.add(origin, format!("`{earlier}` already has tag {tag}; {advice}"));
        }
        Tag::Known(tag)
    }

    /// For the `other` variant, which takes no tag but does take a discriminant.
    pub fn pass_over(&mut self, variant: &'a syn::Variant) {
        if self.by_discriminant {
            self.follow_discriminant(variant);
            self.offset = self.offset.saturating_add(1);
        }
    }

    fn follow_discriminant(&mut self, variant: &'a syn::Variant) -> Option<&'a Expr> {
        let (_, discriminant) = variant.discriminant.as_ref().filter(|_| self.by_discriminant)?;
        (self.base, self.offset) = match literal(discriminant) {
            Some(value) => (None, value),
            None => (Some(discriminant), 0),
        };
        Some(discriminant)
    }

    fn compute(&mut self, base: &Expr, offset: i128) -> Tag {
        self.computed += 1;
        let (name, repr) = (format_ident!("__TAG{}", self.computed), &self.repr);
        let refuse = quote_spanned!(base.span()=> ::core::panic!(#OUT_OF_RANGE));
        let definition = quote! {
            const #name: ::core::primitive::u32 = {
                const __BASE: ::core::primitive::#repr = #base;
                match __BASE as ::core::primitive::i128 + #offset {
                    __tag @ 0..=0xffff_ffff => __tag as ::core::primitive::u32,
                    _ => #refuse,
                }
            };
        };
        Tag::Computed { name, definition }
    }
}

fn literal(expression: &Expr) -> Option<i128> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => literal(expr)?.checked_neg(),
        Expr::Group(group) => literal(&group.expr),
        _ => None,
    }
}
