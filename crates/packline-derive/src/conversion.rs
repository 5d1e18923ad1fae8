//! `into`, `from` and `try_from`: types that have the bytes of another type, their wire type.

use crate::attributes::{Attributes, Place};
use crate::mistakes::Mistakes;
use syn::visit::Visit;
use syn::{Data, DataStruct, DeriveInput, Fields, parse::Parse, parse_quote};

/// What a derive does with a type's bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Write,
    Read,
    /// It describes them, and takes the wire type from either side.
    Either,
}

/// How a type is made from its wire type.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    From,
    TryFrom,
}

/// The wire type that `from` or `try_from` names.
pub fn read_from(attributes: &Attributes, mistakes: &mut Mistakes) -> Option<(syn::Type, Reading)> {
    attributes.exclude("try_from", &["from"], mistakes);
    let mut ways = [("try_from", Reading::TryFrom), ("from", Reading::From)].into_iter();
    ways.find_map(|(name, way)| Some((attributes.code(name, syn::Type::parse, mistakes)?, way)))
}

/// If the type is converted in `direction`, gives the definition that the derive works from: a
/// struct whose only field is the wire type. Bounds are then inferred as for any field.
pub fn stand_in(input: &DeriveInput, direction: Direction) -> syn::Result<Option<DeriveInput>> {
    // The model reports the mistakes in these.
    let attributes = Attributes::new(&input.attrs, Place::of(input), &mut Mistakes::default());
    let mut mistakes = Mistakes::default();
    let into = attributes.code("into", syn::Type::parse, &mut mistakes);
    let from = read_from(&attributes, &mut mistakes).map(|(wire, _)| wire);
    if into.is_some() || from.is_some() {
        // With one conversion only, the other derive still goes by the fields.
        let unused = if into.is_some() && from.is_some() {
            Unused(&mut mistakes).visit_data(&input.data);
            &["version", "open", "fixed", "tag"][..]
        } else {
            &["version", "open", "fixed"]
        };
        for name in unused.iter().filter_map(|name| attributes.get(name)) {
            mistakes
                .add(name, format!("this type has the bytes of its wire type; put `{name}` there"));
        }
    }
    let wire = match direction {
        Direction::Write => into,
        Direction::Read => from,
        Direction::Either => into.or(from),
    };
    mistakes.or(wire.map(|wire| {
        let data = Data::Struct(DataStruct {
            struct_token: Default::default(),
            fields: Fields::Unnamed(parse_quote!((#wire))),
            semi_token: None,
        });
        DeriveInput { data, ..input.clone() }
    }))
}

/// Reports the attributes of fields and variants that no derive will look at.
struct Unused<'a>(&'a mut Mistakes);

impl Visit<'_> for Unused<'_> {
    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        if attribute.path().is_ident("packline") {
            self.0.add(
                attribute,
                "this type has the bytes of its wire type; put the attribute there",
            );
        }
    }
}
