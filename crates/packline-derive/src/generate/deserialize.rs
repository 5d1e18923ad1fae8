//! The `Deserialize` impl.

use super::read::{Way, statement};
use super::{fixed_checks, has_value, layout, pattern};
use crate::bounds;
use crate::evolution::Versioning;
use crate::model::{Body, Field, Type, Variant};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

pub fn deserialize(model: &Type<'_>) -> syn::Result<TokenStream> {
    let (de, generics) = (bounds::input_lifetime(model), reader_generics(model));
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let layout = layout::constant(model, layout::Side::Reader);
    let checks = fixed_checks(model);
    let Bodies { read, in_place, skip } = match &model.body {
        Body::Struct(fields) => struct_bodies(model, fields),
        Body::Enum(variants) => enum_bodies(model, variants),
    };
    let source = quote!(<__S: __packline::Source<#de>>);
    let decoder = quote!(__decoder: &mut __packline::Decoder<__S>);
    let in_place = in_place.map(|body| {
        quote! {
            const STAYS_OFF_STACK: ::core::primitive::bool =
                <Self as __packline::Deserialize<#de>>::WIRE_LAYOUT.raw.is_some();

            #[inline(always)]
            fn deserialize_in_place #source(&mut self, #decoder) -> __packline::Result<()> {
                #body
            }
        }
    });
    let (skip, marking) = match model.body {
        Body::Enum(_) => (skip, None),
        Body::Struct(_) => (
            quote!(<Self as __packline::Deserialize<#de>>::skip_marking(__decoder, &mut ())),
            Some(quote! {
                #[inline(always)]
                fn skip_marking #source(
                    #decoder,
                    __marks: &mut impl __packline::__derive::Mark,
                ) -> __packline::Result<()> {
                    #skip
                }
            }),
        ),
    };
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics __packline::Deserialize<#de> for #name #type_generics #where_clause {
            #layout

            #[inline(always)]
            fn deserialize #source(#decoder) -> __packline::Result<Self> {
                #checks
                #read
            }

            #in_place

            #[inline(always)]
            fn skip #source(#decoder) -> __packline::Result<()> {
                #skip
            }

            #marking
        }
    })
}

/// The generics of an impl that reads the type's fields.
pub fn reader_generics(model: &Type<'_>) -> syn::Generics {
    let de = bounds::input_lifetime(model);
    let mut generics = bounds::requiring(model, &quote!(__packline::Deserialize<#de>));
    let needs_default = |field: &Field<'_>| field.may_default() && field.default.is_none();
    bounds::require_of_fields(
        &mut generics,
        model,
        &quote!(::core::default::Default),
        needs_default,
    );
    // Canonical mode compares a retired slot with the default's bytes.
    let is_retired =
        |field: &Field<'_>| field.history.retired.is_some() && bounds::uses_own_impls(field);
    bounds::require_of_fields(&mut generics, model, &quote!(__packline::Serialize), is_retired);
    bounds::require_of_serde_fields(
        &mut generics,
        model,
        &quote!(__packline::__derive::serde::Deserialize<#de>),
    );
    bounds::declare_input(&mut generics, model);
    generics
}

struct Bodies {
    read: TokenStream,
    /// `None` where the provided method is as good.
    in_place: Option<TokenStream>,
    skip: TokenStream,
}

/// Reads `fields`, with the header and the end of their body if they have one.
fn statements(
    model: &Type<'_>,
    variant: Option<&Variant<'_>>,
    fields: &[Field<'_>],
    way: Way,
) -> TokenStream {
    let each = fields.iter().enumerate().map(|(index, field)| {
        let mark = (way == Way::Skip && variant.is_none()).then(|| mark(model, index, field));
        let read = statement(field, way, model.open || model.versioning.is_some());
        quote!(#mark #read)
    });
    match (&model.versioning, variant.filter(|_| model.open)) {
        (Some(Versioning { version, .. }), _) => quote! {
            let __header = __packline::__derive::Versioned::open(__decoder, #version)?;
            let __body = __header.body;
            #(#each)*
            __header.close(__decoder)?;
        },
        (None, Some(variant)) => {
            let name = variant.ident.unraw().to_string();
            quote! {
                let __body = __packline::__derive::Body::open(__decoder).map_err(|__error| __error.in_field(#name))?;
                #(#each)*
                __packline::__derive::close_variant(__decoder, __body, #name)?;
            }
        }
        (None, None) => each.collect(),
    }
}

/// Tells `__marks` that the field is next, if field access would find its value there.
fn mark(model: &Type<'_>, index: usize, field: &Field<'_>) -> TokenStream {
    let is_final = (model.versioning.iter())
        .filter(|versioning| versioning.upgrade.is_some())
        .map(|Versioning { version, .. }| quote!(__header.version >= #version));
    let has_value = has_value(&field.history);
    quote! {
        if #has_value #(&& #is_final)* {
            __packline::__derive::Mark::mark(__marks, #index, __decoder.position());
        }
    }
}

fn struct_bodies(model: &Type<'_>, fields: &[Field<'_>]) -> Bodies {
    let ok = quote!(::core::result::Result::Ok);
    let if_raw = |shortcut: TokenStream| layout::may_be_raw(model).then_some(shortcut);
    let read_whole = if_raw(quote! {
        if let ::core::option::Option::Some(__value) = __decoder.read_raw::<Self, false>() {
            return #ok(__value);
        }
        __decoder.refuse_raw::<Self, false>()?;
    });
    let overwrite_whole = if_raw(quote!(if __decoder.read_raw_in_place(self) { return #ok(()); }));
    let skip_whole = if_raw(quote!(if __decoder.skip_raw::<Self, false>(1) { return #ok(()); }));
    let upgrade = |value: TokenStream| {
        let Versioning { version, upgrade, .. } = model.versioning.as_ref()?;
        let upgrade = upgrade.as_ref()?;
        Some(quote! {
            let __upgrade: fn(&mut Self, ::core::primitive::u32) = #upgrade;
            if __header.version < #version {
                __upgrade(#value, __header.version);
            }
        })
    };
    let value = pattern(&quote!(Self), fields);
    let finish = match upgrade(quote!(&mut __value)) {
        Some(upgrade) => quote!(let mut __value = #value; #upgrade #ok(__value)),
        None => quote!(#ok(#value)),
    };
    let upgrade_in_place = upgrade(quote!(self));
    let [read, overwrite, skip] =
        [Way::Build, Way::Overwrite, Way::Skip].map(|way| statements(model, None, fields, way));
    Bodies {
        read: quote!(#read_whole #read #finish),
        in_place: (!model.packed).then(
            || quote!(#overwrite_whole let #value = self; #overwrite #upgrade_in_place #ok(())),
        ),
        skip: quote!(#skip_whole #skip #ok(())),
    }
}

fn enum_bodies(model: &Type<'_>, variants: &[Variant<'_>]) -> Bodies {
    let name = model.ident.unraw().to_string();
    let read_tag = quote!(let (__start, __tag) = (__decoder.position(), __decoder.read_tag()?););
    let by_tag = |way: Way| {
        let tags = variants.iter().map(|variant| &variant.tag);
        let arms = variants.iter().map(|variant| known_variant(model, variant, way));
        let unknown = other_variant(model, way).unwrap_or_else(|| {
            quote!(::core::result::Result::Err(__packline::__derive::unknown_tag(__tag, #name, __start)))
        });
        quote!(match __tag { #(#tags => { #arms })* _ => #unknown })
    };
    // A `match` may become a jump table, which mispredicts. Indexing is a load.
    let is_list = variants.iter().zip(0..).all(|(variant, position)| {
        variant.fields.is_empty() && matches!(variant.tag, Tag::Known(tag) if tag == position)
    });
    let idents = variants.iter().map(|variant| variant.ident);
    let by_index = (is_list && !model.open && !variants.is_empty()).then(|| {
        quote! {
            if const { !::core::mem::needs_drop::<Self>() } {
                return __packline::__derive::variant_at(const { [#(Self::#idents {}),*] }, __tag, #name, __start);
            }
        }
    });
    let [read, in_place, skip] = [Way::Build, Way::Overwrite, Way::Skip].map(by_tag);
    Bodies {
        read: quote!(#read_tag #by_index #read),
        in_place: (!model.fields().is_empty() || model.other.is_some())
            .then(|| quote!(#read_tag #in_place)),
        skip: quote!(#read_tag #skip),
    }
}

fn known_variant(
    model: &Type<'_>,
    variant @ Variant { ident, fields, .. }: &Variant<'_>,
    way: Way,
) -> TokenStream {
    let (ok, value) = (quote!(::core::result::Result::Ok), pattern(&quote!(Self::#ident), fields));
    let read = |way| statements(model, Some(variant), fields, way);
    let own = read(way);
    match way {
        Way::Build => quote!(#own #ok(#value)),
        Way::Skip => quote!(#own #ok(())),
        Way::Overwrite => {
            let build = read(Way::Build);
            // The guard keeps the last arm reachable in an enum of one variant.
            quote!(match self { #value if true => { #own } _ => { #build *self = #value; } } #ok(()))
        }
    }
}

fn other_variant(model: &Type<'_>, way: Way) -> Option<TokenStream> {
    let (ident, member, ty) = model.other.as_ref()?;
    let (unknown, arguments) =
        (quote!(__packline::schema::UnknownVariant), quote!(__decoder, __tag, __start));
    let build =
        quote!(#unknown::read(#arguments).map(|__other: #ty| Self::#ident { #member: __other }));
    Some(match way {
        Way::Build => build,
        Way::Overwrite => quote! {
            match self {
                Self::#ident { #member: __other } if true => #unknown::read_in_place(__other, #arguments),
                _ => #build.map(|__value| *self = __value),
            }
        },
        Way::Skip => quote!(__packline::__derive::skip_unknown_variant(#arguments)),
    })
}
