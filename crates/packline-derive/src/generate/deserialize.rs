//! The `Deserialize` impl.

use super::read::{self, Way};
use super::{
    bind_variant, fixed_checks, has_value, in_groups, inlining, joined, layout, pattern,
    variant_frame,
};
use crate::bounds;
use crate::evolution::Versioning;
use crate::model::{Body, CatchAll, Field, Type, Variant};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

/// The bodies of the methods. Those that are `None` are left as the trait provides them.
#[derive(Default)]
struct Methods {
    read: TokenStream,
    fill: Option<TokenStream>,
    overwrite: Option<TokenStream>,
    skip: TokenStream,
    skip_marking: Option<TokenStream>,
    /// Of `ReadVariant`.
    variant: Option<[TokenStream; 2]>,
}

pub fn deserialize(model: &Type<'_>) -> syn::Result<TokenStream> {
    if let Some((_, reading)) = model.read_from {
        return Ok(super::converted::deserialize(model, reader_generics(model), reading));
    }
    let (de, generics) = (bounds::input_lifetime(model), reader_generics(model));
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let (name, type_generics) = (model.ident, model.generics.split_for_impl().1);
    let layout = layout::constant(model, layout::Side::Reader);
    let (checks, inlining) = (fixed_checks(model), inlining(model));
    let Methods { read, fill, overwrite, skip, skip_marking, variant } = match &model.body {
        Body::Struct(fields) => struct_methods(model, fields),
        Body::Enum(variants) => enum_methods(model, variants),
    };
    let source = quote!(__S: __packline::Source<#de>);
    let decoder = quote!(__decoder: &mut __packline::Decoder<__S>);
    let place = quote!(__place: &'__p mut ::core::mem::MaybeUninit<Self>);
    let filled = quote!(__packline::Result<__derive::Filled<'__p, Self>>);
    let variant = variant.map(|[read, fill]| {
        let tag = quote!(__tag: ::core::primitive::u32, __start: ::core::primitive::usize);
        quote! {
            #[automatically_derived]
            impl #impl_generics __derive::ReadVariant<#de> for #name #type_generics #where_clause {
                #inlining
                fn read_variant<#source>(#decoder, #tag) -> __packline::Result<Self> {
                    #read
                }

                fn read_variant_into<'__p, #source>(#decoder, #tag, #place) -> #filled {
                    #fill
                }
            }
        }
    });
    let (fill, overwrite, skip_marking) = (fill.iter(), overwrite.iter(), skip_marking.iter());
    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics __packline::Deserialize<#de> for #name #type_generics #where_clause {
            #layout
            __derive::column_reader!(#de);

            #inlining
            fn deserialize<#source>(#decoder) -> __packline::Result<Self> {
                #checks
                #read
            }

            #(#inlining
            fn deserialize_into<'__p, const __FIXED: ::core::primitive::bool, #source>(
                #decoder,
                #place,
            ) -> #filled {
                #fill
            })*

            #(#inlining
            fn deserialize_in_place<#source>(&mut self, #decoder) -> __packline::Result<()> {
                #overwrite
            })*

            #inlining
            fn skip<#source>(#decoder) -> __packline::Result<()> {
                #skip
            }

            #(#inlining
            fn skip_marking<#source>(#decoder, __marks: &mut impl __derive::Mark) -> __packline::Result<()> {
                #skip_marking
            })*
        }

        #variant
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

/// Puts `statements`, which read the fields of a struct, between its header and its end.
fn in_struct(model: &Type<'_>, statements: TokenStream) -> TokenStream {
    let Some(Versioning { version, .. }) = &model.versioning else { return statements };
    let name = model.name();
    quote! {
        let __header = __derive::Versioned::open(__decoder, #name, #version)?;
        let __body = __header.body;
        #statements
        __header.close(__decoder)?;
    }
}

/// Tells `__marks` that the field is next, if field access would find its value there.
fn mark(model: &Type<'_>, index: usize, field: &Field<'_>) -> TokenStream {
    let mark = quote!(__derive::Mark::mark(__marks, #index, __decoder.position()););
    let Some(Versioning { version, upgrade, .. }) = &model.versioning else { return mark };
    let has_value = has_value(&field.history);
    let mark = quote!(if #has_value { #mark });
    if upgrade.is_some() && !field.untouched {
        quote!(if __header.version >= #version { #mark })
    } else {
        mark
    }
}

/// Calls the struct's `upgrade` on `value` after an older payload.
fn upgrade(model: &Type<'_>, value: TokenStream) -> Option<TokenStream> {
    let Versioning { version, upgrade, upgrade_can_fail, .. } = model.versioning.as_ref()?;
    let upgrade = upgrade.as_ref()?;
    if *upgrade_can_fail {
        return Some(quote!(__header.try_upgrade::<Self, _>(#value, #upgrade)?;));
    }
    Some(quote! {
        let __upgrade: fn(&mut Self, ::core::primitive::u32) = #upgrade;
        if __header.version < #version {
            __upgrade(#value, __header.version);
        }
    })
}

fn struct_methods(model: &Type<'_>, fields: &[Field<'_>]) -> Methods {
    let (ok, in_body) = (quote!(::core::result::Result::Ok), model.versioning.is_some());
    let if_raw = |shortcut: TokenStream| layout::may_be_raw(model).then_some(shortcut);
    let finish = |value: TokenStream, borrow: TokenStream| match upgrade(model, borrow) {
        Some(upgrade) => quote!(let mut __value = #value; #upgrade #ok(__value)),
        None => quote!(#ok(#value)),
    };

    let read_whole = if_raw(quote! {
        if let ::core::option::Option::Some(__value) = __decoder.read_raw::<Self, false>() {
            return #ok(__value);
        }
        __decoder.fail_if_raw::<Self, false>()?;
    });
    let read = if model.is_wide() && layout::builds_in_place(model) {
        quote!(#read_whole __decoder.read_wide_struct())
    } else {
        let each = in_struct(model, declare(fields, Way::Build, in_body));
        let finish = finish(pattern(&quote!(Self), fields), quote!(&mut __value));
        quote!(#read_whole #each #finish)
    };

    // Sound because the struct is not packed, and each field gets its place once and is then kept.
    // The call-site span keeps it legal under `forbid(unsafe_code)`.
    let fill = layout::builds_in_place(model).then(|| {
        let each = in_groups(&mut fields.iter().map(|field @ Field { member, binding, .. }| {
            let read = read::expression(field, Way::Fill, &quote!(#binding), in_body);
            quote! {
                let #binding = unsafe { __parts.place(&raw mut (*__this).#member) };
                let #binding = #read;
                unsafe { __parts.keep(#binding, &raw mut (*__this).#member) };
            }
        }));
        let (count, each) = (fields.len(), in_struct(model, each));
        let finish = finish(quote!(unsafe { __parts.finish() }), quote!(__value.get_mut()));
        quote! {
            let (mut __parts, __this) = __derive::Parts::<Self, #count>::new(__place);
            #each
            #finish
        }
    });

    let overwrite = layout::builds_in_place(model).then(|| {
        let whole = if_raw(quote!(if __decoder.read_raw_in_place(self) { return #ok(()); }));
        let each = in_groups(&mut fields.iter().map(|field @ Field { member, .. }| {
            read::statement(read::expression(
                field,
                Way::Overwrite,
                &quote!(&mut self.#member),
                in_body,
            ))
        }));
        let (each, upgrade) = (in_struct(model, each), upgrade(model, quote!(self)));
        quote!(#whole #each #upgrade #ok(()))
    });

    let marks = !fields.is_empty() && !model.is_wide();
    let whole = if_raw(quote!(if __decoder.skip_raw::<Self, false>(1) { return #ok(()); }));
    let each = in_groups(&mut fields.iter().enumerate().map(|(index, field)| {
        let mark = marks.then(|| mark(model, index, field));
        let skip = read::skip(field, in_body);
        quote!(#mark #skip)
    }));
    let each = in_struct(model, each);
    let skip = quote!(#whole #each #ok(()));
    // `()` ignores marks, so one body serves both methods.
    let (skip, skip_marking) = match marks {
        true => {
            let de = bounds::input_lifetime(model);
            (
                quote!(<Self as __packline::Deserialize<#de>>::skip_marking(__decoder, &mut ())),
                Some(skip),
            )
        }
        false => (skip, None),
    };
    Methods { read, fill, overwrite, skip, skip_marking, variant: None }
}

/// Declares the binding of each field: as its value, or as a `Filled` on the stack.
fn declare(fields: &[Field<'_>], way: Way, in_body: bool) -> TokenStream {
    let each = |field @ Field { binding, .. }: &Field<'_>| {
        let stage = (way == Way::Fill)
            .then(|| quote!(let #binding = &mut ::core::mem::MaybeUninit::uninit();));
        let read = read::expression(field, way, &quote!(#binding), in_body);
        quote!(#stage let #binding = #read;)
    };
    joined(fields.iter().map(each))
}

fn enum_methods(model: &Type<'_>, variants: &[Variant<'_>]) -> Methods {
    let name = model.name();
    let read_tag = quote!(let (__start, __tag) = (__decoder.position(), __decoder.read_tag()?););
    let by_tag = |way: Way| {
        let tags = variants.iter().map(|variant| &variant.tag);
        let arms = variants.iter().map(|variant| known_variant(model, variant, way));
        let unknown = other_variant(model, way).unwrap_or_else(
            || quote!(::core::result::Result::Err(__derive::unknown_tag(__tag, #name, __start))),
        );
        quote!(match __tag { #(#tags => #arms,)* _ => #unknown })
    };
    let (read, skip) = (by_tag(Way::Build), by_tag(Way::Skip));
    let skip = quote!(#read_tag #skip);
    if model.fields().is_empty() && model.other.is_none() {
        let by_index = by_index(model, variants);
        return Methods { read: quote!(#read_tag #by_index #read), skip, ..Methods::default() };
    }
    let same_variant =
        variants.iter().filter(|variant| !variant.fields.is_empty()).map(|variant| {
            let (ident, tag, read) =
                (variant.ident, &variant.tag, known_variant(model, variant, Way::Overwrite));
            quote!((#tag, Self::#ident { .. }) => #read,)
        });
    let other = other_variant(model, Way::Overwrite);
    let this = quote!(<Self as __derive::ReadVariant<'_>>);
    Methods {
        read: quote!(#read_tag #this::read_variant(__decoder, __tag, __start)),
        fill: Some(quote!(#read_tag #this::read_variant_into(__decoder, __tag, __start, __place))),
        overwrite: Some(quote! {
            #read_tag
            match (__tag, &mut *self) {
                #(#same_variant)*
                #other
                _ => __decoder.replace_variant(self, __tag, __start),
            }
        }),
        skip,
        skip_marking: None,
        variant: Some([read, by_tag(Way::Fill)]),
    }
}

/// For an enum without fields whose tags are its positions: a `match` may become a jump table, which
/// mispredicts, and indexing is a load.
fn by_index(model: &Type<'_>, variants: &[Variant<'_>]) -> Option<TokenStream> {
    let is_list = (variants.iter().zip(0..))
        .all(|(variant, position)| matches!(variant.tag, Tag::Known(tag) if tag == position));
    let (name, idents) = (model.name(), variants.iter().map(|variant| variant.ident));
    (is_list && !model.open && !variants.is_empty()).then(|| {
        quote! {
            if const { !::core::mem::needs_drop::<Self>() } {
                return __derive::variant_at(const { [#(Self::#idents {}),*] }, __tag, #name, __start);
            }
        }
    })
}

/// Reads what follows the tag of `variant`.
fn known_variant(
    model: &Type<'_>,
    variant @ Variant { ident, fields, .. }: &Variant<'_>,
    way: Way,
) -> TokenStream {
    let each = |field @ Field { binding, .. }: &Field<'_>| {
        read::statement(read::expression(field, way, &quote!(#binding), model.open))
    };
    let mut read = match way {
        Way::Build | Way::Fill => declare(fields, way, model.open),
        Way::Overwrite | Way::Skip => in_groups(&mut fields.iter().map(each)),
    };
    if model.open {
        let (name, label) = (model.name(), ident.unraw().to_string());
        read = quote! {
            let __body = __derive::Body::open(__decoder, #name).map_err(|__error| __error.in_field(#label))?;
            #read
            __derive::close_variant(__decoder, __body, #label)?;
        };
    }
    let (ok, nothing) = (quote!(::core::result::Result::Ok), (quote!(()), quote!(())));
    let (argument, body) = match way {
        Way::Skip if read.is_empty() => return quote!(#ok(())),
        Way::Skip => (nothing, quote!(#read #ok(()))),
        Way::Build if !model.open && model.fields().is_empty() => {
            return quote!(#ok(Self::#ident {}));
        }
        Way::Build => {
            let value = pattern(&quote!(Self::#ident), fields);
            (nothing, quote!(#read #ok(#value)))
        }
        Way::Fill => {
            let taken =
                fields.iter().map(|Field { member, binding, .. }| quote!(#member: #binding.take()));
            let filled = quote!(__derive::Filled::build(__place, || Self::#ident { #(#taken),* }));
            ((quote!(__place), quote!(__place)), quote!(#read #ok(#filled)))
        }
        Way::Overwrite => {
            let bind = bind_variant(model, variant);
            ((quote!(self), quote!(__this)), quote!(#bind #read #ok(())))
        }
    };
    variant_frame(quote!(__decoder), argument, body)
}

/// Reads a variant that the enum does not know. For `Overwrite` it is a whole arm.
fn other_variant(model: &Type<'_>, way: Way) -> Option<TokenStream> {
    let CatchAll { ident, field } = model.other.as_ref()?;
    let (name, unknown) = (model.name(), quote!(__packline::schema::UnknownVariant));
    let arguments = quote!(__decoder, #name, __tag, __start);
    let skip = quote!(__derive::skip_unknown_variant(#arguments));
    let (read, binding, value) = match field {
        Some((member, ty)) => (
            quote!(#unknown::read(#arguments)),
            quote!(__other: #ty),
            quote!(Self::#ident { #member: __other }),
        ),
        None => (skip.clone(), quote!(()), quote!(Self::#ident {})),
    };
    let tags = model.variants().iter().map(|variant| &variant.tag);
    Some(match way {
        Way::Build => quote!(#read.map(|#binding| #value)),
        Way::Fill => quote!(#read.map(|#binding| __derive::Filled::build(__place, || #value))),
        Way::Overwrite if field.is_none() => return None,
        Way::Overwrite => quote! {
            (_, #value) if true #(&& __tag != #tags)* => #unknown::read_in_place(__other, #arguments),
        },
        Way::Skip => skip,
    })
}
