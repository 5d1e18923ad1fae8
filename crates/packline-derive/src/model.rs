//! What the derives know of a type. Building it finds the type's mistakes.

use crate::attributes::{Attributes, Place};
use crate::conversion::{self, Reading};
use crate::evolution::{self, History, Versioning};
use crate::mistakes::Mistakes;
use crate::tags::{self, Tag};
use crate::tokens::has_word;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Data, DeriveInput, GenericParam, Generics, Ident, Member, Token, WherePredicate};

/// A type with more fields than this, over all its variants, is wide. Code that inlines each of them
/// takes too long to compile.
const MOST_INLINED_FIELDS: usize = 32;

pub struct Type<'a> {
    pub ident: &'a Ident,
    pub visibility: &'a syn::Visibility,
    pub generics: &'a Generics,
    pub crate_path: TokenStream,
    /// Replaces the inferred bounds.
    pub bound: Option<Vec<WherePredicate>>,
    /// No field of a packed struct may be borrowed.
    pub packed: bool,
    pub meets_deprecated: bool,
    /// Whether the only field is the wire type that stands in for a converted type.
    pub is_stand_in: bool,
    /// The wire type of `from` or `try_from`.
    pub read_from: Option<(syn::Type, Reading)>,
    pub versioning: Option<Versioning>,
    /// Each variant of an open enum has a body.
    pub open: bool,
    /// The variant that catches unknown ones. It is not among the others.
    pub other: Option<CatchAll<'a>>,
    pub body: Body<'a>,
}

pub struct CatchAll<'a> {
    pub ident: &'a Ident,
    /// The field that keeps what it catches. Without one, that is dropped.
    pub field: Option<(Member, &'a syn::Type)>,
}

pub enum Body<'a> {
    Struct(Vec<Field<'a>>),
    Enum(Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub tag: Tag,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub visibility: &'a syn::Visibility,
    pub member: Member,
    /// The variable that generated code keeps it in.
    pub binding: Ident,
    pub ty: &'a syn::Type,
    /// Its step in an error's path.
    pub label: String,
    pub codec: Codec,
    /// Whether that is `With` the serde bridge, which needs bounds of its own.
    pub through_serde: bool,
    /// Whether that is `With` a batch of its elements.
    pub in_columns: bool,
    /// Whether a batch stores it as its row bytes.
    pub in_rows: bool,
    /// Whether its type is wide.
    pub in_wide_type: bool,
    /// The type that the schema has in the place of its own.
    pub described_as: Option<syn::Type>,
    /// Whether the struct's `upgrade` neither reads nor changes it.
    pub untouched: bool,
    pub history: History,
    /// The function that gives its value when the bytes have none.
    pub default: Option<TokenStream>,
}

/// How a field is written and read.
#[derive(Clone)]
pub enum Codec {
    /// By its type's impls.
    Own {
        fixed: bool,
        must_take_fixed: bool,
    },
    Borrowed,
    With(TokenStream),
    Skipped,
    /// It keeps the tail of a newer payload.
    Unknown(Ident),
}

impl Codec {
    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Own { fixed: true, .. })
    }
}

impl<'a> Type<'a> {
    /// The model of `input`, or of its `stand_in` if it has one.
    pub fn new(input: &'a DeriveInput, stand_in: Option<&'a DeriveInput>) -> syn::Result<Self> {
        let (place, input) = (Place::of(input), stand_in.unwrap_or(input));
        let mistakes = &mut Mistakes::default();
        let attributes = Attributes::new(&input.attrs, place, mistakes);
        for parameter in &input.generics.params {
            let on_parameter = match parameter {
                GenericParam::Lifetime(parameter) => &parameter.attrs,
                GenericParam::Type(parameter) => &parameter.attrs,
                GenericParam::Const(parameter) => &parameter.attrs,
            };
            Attributes::new(on_parameter, Place::Parameter, mistakes);
        }
        let (versioning, open) = (Versioning::new(&attributes, mistakes), attributes.has("open"));
        let context = FieldContext {
            fixed: attributes.has("fixed"),
            version: versioning.as_ref().map(|versioning| versioning.version),
            has_upgrade: attributes.has("upgrade") || attributes.has("try_upgrade"),
            variant: None,
            in_wide_type: field_count(&input.data) > MOST_INLINED_FIELDS,
        };
        let (reprs, mut other) = (reprs(input), None);
        let body = match &input.data {
            Data::Struct(data) => Body::Struct(fields(&data.fields, context, mistakes)),
            Data::Enum(data) => {
                let mut tags = tags::Assigner::new(&attributes, &reprs, data, mistakes);
                let each = |variant: &'a syn::Variant| {
                    let attributes = Attributes::new(&variant.attrs, Place::Variant, mistakes);
                    if let Some(token) = attributes.get("other") {
                        attributes.exclude("other", &["index"], mistakes);
                        let found = catch_all(variant, token, open, other.is_some(), mistakes);
                        other = other.take().or(found);
                        tags.pass_over(variant);
                        return None;
                    }
                    let context = FieldContext { variant: Some(&variant.ident), ..context };
                    Some(Variant {
                        ident: &variant.ident,
                        tag: tags.next(variant, &attributes, mistakes),
                        fields: fields(&variant.fields, context, mistakes),
                    })
                };
                Body::Enum(data.variants.iter().filter_map(each).collect())
            }
            Data::Union(data) => {
                mistakes.add(
                    data.union_token,
                    "a union does not know which field it holds; use an enum",
                );
                Body::Struct(Vec::new())
            }
        };
        let predicates = Punctuated::<WherePredicate, Token![,]>::parse_terminated;
        let model = Self {
            ident: &input.ident,
            visibility: &input.vis,
            generics: &input.generics,
            crate_path: attributes.path("crate", mistakes).unwrap_or_else(|| quote!(::packline)),
            bound: attributes.code("bound", predicates, mistakes).map(Vec::from_iter),
            packed: reprs.iter().any(|repr| repr == "packed"),
            meets_deprecated: meets_deprecated(input),
            is_stand_in: stand_in.is_some(),
            read_from: conversion::read_from(&attributes, mistakes),
            versioning,
            open,
            other,
            body,
        };
        std::mem::take(mistakes).or(model)
    }

    /// Its name in errors.
    pub fn name(&self) -> String {
        self.ident.unraw().to_string()
    }

    /// Whether it has too many fields to inline them.
    pub fn is_wide(&self) -> bool {
        self.fields().first().is_some_and(|field| field.in_wide_type)
    }

    pub fn describes_defaults(&self) -> bool {
        self.versioning.as_ref().is_some_and(|it| it.describes_defaults)
    }

    /// Whether `ty` names this type.
    pub fn is_mentioned_in(&self, ty: &syn::Type) -> bool {
        has_word(ty, &self.ident.to_string()) || has_word(ty, "Self")
    }

    /// The variants of the enum, without the `other` one. A struct has none.
    pub fn variants(&self) -> &[Variant<'a>] {
        match &self.body {
            Body::Struct(_) => &[],
            Body::Enum(variants) => variants,
        }
    }

    /// The fields of the struct, or of all variants.
    pub fn fields(&self) -> Vec<&Field<'a>> {
        match &self.body {
            Body::Struct(fields) => fields.iter().collect(),
            Body::Enum(variants) => variants.iter().flat_map(|variant| &variant.fields).collect(),
        }
    }
}

impl Field<'_> {
    pub fn uses_own_impls(&self) -> bool {
        matches!(self.codec, Codec::Own { .. } | Codec::Borrowed)
    }

    pub fn must_take_fixed(&self) -> bool {
        matches!(self.codec, Codec::Own { must_take_fixed: true, .. })
    }

    /// Whether it has bytes of its own, at some version.
    pub fn has_bytes(&self) -> bool {
        !matches!(self.codec, Codec::Skipped | Codec::Unknown(_))
    }

    /// Whether decoding may give it its default.
    pub fn may_default(&self) -> bool {
        matches!(self.codec, Codec::Skipped) || self.history.may_default()
    }
}

fn field_count(data: &Data) -> usize {
    match data {
        Data::Struct(data) => data.fields.len(),
        Data::Enum(data) => data.variants.iter().map(|variant| variant.fields.len()).sum(),
        Data::Union(_) => 0,
    }
}

/// Checks the variant that is marked `other`.
fn catch_all<'a>(
    variant: &'a syn::Variant,
    token: &Ident,
    is_open: bool,
    is_second: bool,
    mistakes: &mut Mistakes,
) -> Option<CatchAll<'a>> {
    if !is_open {
        mistakes.add(token, "only an open enum can skip a variant that it does not know; add `#[packline(open)]` to it");
    } else if is_second {
        mistakes.add(token, "only one variant can be `other`; keep one");
    }
    let (ident, field) = (&variant.ident, variant.fields.iter().next());
    if variant.fields.len() > 1 {
        let advice = format!("write `{ident}`, or `{ident}(packline::schema::UnknownVariant)`");
        mistakes.add(ident, format!("the `other` variant has at most one field; {advice}"));
        return None;
    }
    let attributes = field.iter().flat_map(|field| &field.attrs);
    for attribute in attributes.filter(|attribute| attribute.path().is_ident("packline")) {
        mistakes.add(attribute, "the field of the `other` variant takes no attribute; remove it");
    }
    Some(CatchAll { ident, field: variant.fields.members().next().zip(field.map(|it| &it.ty)) })
}

/// The words in the type's `#[repr(...)]`.
fn reprs(input: &DeriveInput) -> Vec<Ident> {
    let lists = input.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let tokens = lists.filter(|it| it.path.is_ident("repr")).flat_map(|it| it.tokens.clone());
    tokens.filter_map(|token| syn::parse2(token.into()).ok()).collect()
}

/// What a field takes from the type around it.
#[derive(Clone, Copy)]
struct FieldContext<'a> {
    fixed: bool,
    version: Option<u32>,
    has_upgrade: bool,
    variant: Option<&'a Ident>,
    in_wide_type: bool,
}

fn fields<'a>(
    fields: &'a syn::Fields,
    context: FieldContext<'_>,
    mistakes: &mut Mistakes,
) -> Vec<Field<'a>> {
    let each = |(index, (field, member)): (usize, (&'a syn::Field, Member))| {
        let attributes = Attributes::new(&field.attrs, Place::Field, mistakes);
        let name = field.ident.as_ref().map_or(index.to_string(), |name| name.unraw().to_string());
        let field = Field {
            visibility: &field.vis,
            member,
            binding: format_ident!("__field{index}"),
            ty: &field.ty,
            label: context
                .variant
                .map_or(name.clone(), |variant| format!("{}.{name}", variant.unraw())),
            codec: codec(&attributes, context.fixed, mistakes),
            in_columns: attributes.has("columns"),
            in_rows: attributes.has("rows"),
            through_serde: attributes.has("serde"),
            in_wide_type: context.in_wide_type,
            described_as: attributes.code("describe", syn::parse::Parse::parse, mistakes),
            untouched: attributes.has("untouched"),
            history: History::new(
                &attributes,
                context.version,
                context.variant.is_some(),
                mistakes,
            ),
            default: attributes.path("default", mistakes),
        };
        if let Some(token) = attributes.get("untouched").filter(|_| !context.has_upgrade) {
            mistakes.add(
                token,
                "`untouched` is for a struct with `upgrade` or `try_upgrade`; remove it",
            );
        }
        // `since = 1` is allowed to say what is so anyway, and then so is its default.
        let is_used =
            field.may_default() || evolution::ATTRIBUTES.iter().any(|name| attributes.has(name));
        if let Some(default) = attributes.get("default").filter(|_| !is_used) {
            mistakes.add(default, "`default` is never used, as this field is always in the bytes; add `skip` or `since = N`");
        }
        field
    };
    let fields: Vec<_> = fields.iter().zip(fields.members()).enumerate().map(each).collect();
    check_order(&fields, mistakes);
    fields
}

fn codec(attributes: &Attributes, type_is_fixed: bool, mistakes: &mut Mistakes) -> Codec {
    const EXCLUSIVE: [&str; 7] = ["unknown", "skip", "with", "serde", "columns", "borrow", "fixed"];
    if let Some(first) = EXCLUSIVE.iter().position(|name| attributes.has(name)) {
        attributes.exclude(EXCLUSIVE[first], &EXCLUSIVE[first + 1..], mistakes);
    }
    attributes.exclude("skip", &["since", "inserted", "retired", "removed", "describe"], mistakes);
    attributes.exclude(
        "unknown",
        &["since", "inserted", "retired", "removed", "default", "describe"],
        mistakes,
    );
    if let Some(token) = attributes.get("unknown") {
        return Codec::Unknown(token.clone());
    }
    let has = |name| attributes.has(name);
    // An error about a missing impl then points at the attribute.
    let ours = |module, token: &Ident| {
        let module = Ident::new(module, token.span());
        Codec::With(quote!(__packline::__derive::#module))
    };
    match attributes.path("with", mistakes) {
        _ if has("skip") => Codec::Skipped,
        Some(module) => Codec::With(module),
        None if let Some(token) = attributes.get("serde") => ours("through_serde", token),
        None if let Some(token) = attributes.get("columns") => ours("as_columns", token),
        None if has("borrow") => Codec::Borrowed,
        None => Codec::Own { fixed: type_is_fixed || has("fixed"), must_take_fixed: has("fixed") },
    }
}

/// Checks that new fields come after older ones, and that the unknown ones come last.
fn check_order(fields: &[Field<'_>], mistakes: &mut Mistakes) {
    for (index, field) in fields.iter().enumerate() {
        let later = &fields[index + 1..];
        if let (Codec::Unknown(token), [_, ..]) = (&field.codec, later) {
            mistakes.add(
                token,
                "the `unknown` field holds the end of the body; make it the last field",
            );
        }
        let History { since, since_token, inserted, .. } = &field.history;
        let older = later.iter().find(|later| later.has_bytes() && later.history.since < *since);
        match (older, inserted) {
            (Some(older), None) => mistakes.add(
                since_token,
                format!(
                    "this field is newer than `{}`, so older readers would take it for that; move it after \
                     the older fields, or add `inserted` if stored data already has it here",
                    older.label,
                ),
            ),
            (None, Some(inserted)) => mistakes.add(
                inserted,
                "`inserted` is for a field with `since = N` that stands before older ones; remove it",
            ),
            _ => {}
        }
    }
}

/// Whether the definition has something deprecated, or allows itself the use of that.
fn meets_deprecated(input: &DeriveInput) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_attribute(&mut self, attribute: &syn::Attribute) {
            let is = |name| attribute.path().is_ident(name);
            self.0 |= is("deprecated")
                || (is("allow") || is("expect")) && has_word(attribute, "deprecated");
        }
    }

    let mut search = Search(false);
    search.visit_derive_input(input);
    search.0
}
