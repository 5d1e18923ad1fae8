//! The `Deserialize` impl.

use super::read::{self, Way};
use super::{Side, bind_variant, fixed_checks, has_value, implement, in_groups, inlining, joined};
use super::{layout, pattern, variant_frame};
use crate::bounds;
use crate::evolution::Versioning;
use crate::model::{Body, CatchAll, Field, Type, Variant};
use crate::tags::Tag;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

/// The bodies of the methods. Those that are `None` are left as the trait provides them.
struct Methods {
    fill: TokenStream,
    overwrite: Option<TokenStream>,
    skip: TokenStream,
    /// Of `ReadVariant`.
    fill_variant: Option<TokenStream>,
}

pub fn deserialize(model: &Type<'_>) -> syn::Result<TokenStream> {
    if let Some((_, reading)) = model.read_from {
        return Ok(super::converted::deserialize(model, reading));
    }
    let (de, generics) = (bounds::input_lifetime(model), bounds::reader(model));
    let layout = layout::constant(model, Side::Reader);
    let (checks, inlining) = (fixed_checks(model), inlining(model));
    let Methods { fill, overwrite, skip, fill_variant } = match &model.body {
        Body::Struct(fields) => struct_methods(model, fields),
        Body::Enum(variants) => enum_methods(model, variants),
    };
    let source = quote!(__S: __packline::Source<#de>);
    let decoder = quote!(__decoder: &mut __packline::Decoder<__S>);
    let place = quote!(__place: &'__p mut ::core::mem::MaybeUninit<Self>);
    let filled = quote!(__packline::Result<__derive::Filled<'__p, Self>>);
    let fixed = quote!(const __FIXED: ::core::primitive::bool);
    let overwrite = overwrite.iter();
    let items = quote! {
        #layout
        __derive::column_reader!(#de);

        #[inline]
        fn deserialize<#source>(#decoder) -> __packline::Result<Self> {
            __decoder.read_as::<Self, false>()
        }

        #inlining
        fn deserialize_into<'__p, #fixed, #source>(#decoder, #place) -> #filled {
            #checks
            #fill
        }

        #(#inlining
        fn deserialize_over<#fixed, #source>(&mut self, #decoder) -> __packline::Result<()> {
            #overwrite
        })*

        #inlining
        fn skip_marking<#fixed, #source>(#decoder, __marks: &mut impl __derive::Mark) -> __packline::Result<()> {
            #skip
        }
    };
    let variants = fill_variant.map(|body| {
        let tag = quote!(__tag: ::core::primitive::u32, __start: ::core::primitive::usize);
        let method = quote!(#inlining fn fill_variant<'__p, #source>(#decoder, #tag, #place) -> #filled { #body });
        implement(model, &generics, quote!(__derive::ReadVariant<#de>), method)
    });
    let own = implement(model, &generics, quote!(__packline::Deserialize<#de>), items);
    Ok(quote!(#own #variants))
}

/// Puts `statements`, which read the fields of a struct, between its header and its end.
fn in_struct(model: &Type<'_>, statements: TokenStream) -> TokenStream {
    let Some(open) = read::header(model) else { return statements };
    quote!(#open #statements __header.close(__decoder)?;)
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
    let Versioning { upgrade, upgrade_can_fail, .. } = model.versioning.as_ref()?;
    upgrade.as_ref().map(|upgrade| match upgrade_can_fail {
        true => quote!(__header.try_upgrade::<Self, _>(#value, #upgrade)?;),
        false => quote!(__header.upgrade::<Self>(#value, #upgrade);),
    })
}

fn struct_methods(model: &Type<'_>, fields: &[Field<'_>]) -> Methods {
    let (ok, in_body) = (quote!(::core::result::Result::Ok), model.versioning.is_some());
    let (each, value) = if layout::builds_in_place(model) {
        fill_fields(fields, in_body)
    } else {
        stage_fields(&quote!(Self), fields, in_body)
    };
    let each = in_struct(model, each);
    let fill = match upgrade(model, quote!(__value.get_mut())) {
        Some(upgrade) => quote!(#each let mut __value = #value; #upgrade #ok(__value)),
        None => quote!(#each #ok(#value)),
    };

    let overwrite = layout::builds_in_place(model).then(|| {
        let each = in_groups(&mut fields.iter().map(|field @ Field { member, .. }| {
            (read::statement(field, Way::Overwrite, &quote!(&mut self.#member), in_body), None)
        }));
        let (each, upgrade) = (in_struct(model, each), upgrade(model, quote!(self)));
        quote!(#each #upgrade #ok(()))
    });

    let each = in_groups(&mut fields.iter().enumerate().map(|(index, field)| {
        let mark = (!model.is_wide()).then(|| mark(model, index, field));
        let skip = read::skip(field, in_body);
        (quote!(#mark #skip), None)
    }));
    let each = in_struct(model, each);
    Methods { fill, overwrite, skip: quote!(#each #ok(())), fill_variant: None }
}

/// Statements that build each field of a struct in its part of `__place`, and the expression that then
/// gives the whole. Until then each field's `Filled` owns it, and drops it after an error.
fn fill_fields(fields: &[Field<'_>], in_body: bool) -> (TokenStream, TokenStream) {
    // Sound because each field gets its own place once. The closure that is never called compiles only if
    // these are all the fields and are aligned, whatever another macro has done to the struct. The
    // call-site span keeps it legal under `forbid(unsafe_code)`.
    let each = in_groups(&mut fields.iter().map(|field @ Field { member, binding, .. }| {
        let read = read::expression(field, Way::Fill, &quote!(#binding), in_body);
        let place = quote!(unsafe { __derive::place_at(&raw mut (*__this).#member) });
        (quote!(let #binding = #place; let #binding = #read;), Some(binding))
    }));
    let (all, bindings) = (pattern(&quote!(Self), fields), fields.iter().map(|it| &it.binding));
    let statements = quote!(let _ = |#all: &Self| (); let __this = __place.as_mut_ptr(); #each);
    let value = quote!({
        ::core::mem::forget((#(#bindings,)*));
        unsafe { __derive::Filled::assume(__place) }
    });
    (statements, value)
}

/// As `fill_fields`, for the variant or the packed struct at `path`, whose fields are read to the stack.
fn stage_fields(
    path: &TokenStream,
    fields: &[Field<'_>],
    in_body: bool,
) -> (TokenStream, TokenStream) {
    let each = fields.iter().map(|field @ Field { binding, .. }| {
        let read = read::expression(field, Way::Fill, &quote!(#binding), in_body);
        quote!(let #binding = &mut ::core::mem::MaybeUninit::uninit(); let #binding = #read;)
    });
    let taken = fields.iter().map(|Field { member, binding, .. }| quote!(#member: #binding.take()));
    (joined(each), quote!(__derive::Filled::build(__place, || #path { #(#taken),* })))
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
    let (fill, skip) = (by_tag(Way::Fill), by_tag(Way::Skip));
    let skip = quote!(#read_tag #skip);
    if model.fields().is_empty() && model.other.is_none() {
        let by_index = by_index(model, variants);
        let fill = quote!(#read_tag #by_index #fill);
        return Methods { fill, overwrite: None, skip, fill_variant: None };
    }
    let same_variant =
        variants.iter().filter(|variant| !variant.fields.is_empty()).map(|variant| {
            let (ident, tag, read) =
                (variant.ident, &variant.tag, known_variant(model, variant, Way::Overwrite));
            quote!((#tag, Self::#ident { .. }) => #read,)
        });
    let other = other_variant(model, Way::Overwrite);
    Methods {
        fill: quote! {
            #read_tag
            <Self as __derive::ReadVariant<'_>>::fill_variant(__decoder, __tag, __start, __place)
        },
        overwrite: Some(quote! {
            #read_tag
            match (__tag, &mut *self) {
                #(#same_variant)*
                #other
                _ => __decoder.replace_variant(self, __tag, __start),
            }
        }),
        skip,
        fill_variant: Some(fill),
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
                let __value = __derive::variant_at(const { [#(Self::#idents {}),*] }, __tag, #name, __start)?;
                return ::core::result::Result::Ok(__derive::Filled::new(__place, __value));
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
        (read::statement(field, way, &quote!(#binding), model.open), None)
    };
    let (mut read, value) = match way {
        Way::Fill => stage_fields(&quote!(Self::#ident), fields, model.open),
        Way::Overwrite | Way::Skip => (in_groups(&mut fields.iter().map(each)), quote!(())),
    };
    if model.open {
        let (name, label) = (model.name(), ident.unraw().to_string());
        read = quote! {
            let __body = __derive::Body::open(__decoder, #name).map_err(|__error| __error.in_field(#label))?;
            #read
            __derive::close_variant(__decoder, __body, #label)?;
        };
    }
    let body = quote!(#read ::core::result::Result::Ok(#value));
    let (argument, parameter, bind) = match way {
        _ if read.is_empty() => return body,
        Way::Skip => (quote!(()), quote!(()), None),
        Way::Fill => (quote!(__place), quote!(__place), None),
        Way::Overwrite => (quote!(self), quote!(__this), Some(bind_variant(model, variant))),
    };
    variant_frame(quote!(__decoder), (argument, parameter), quote!(#bind #body))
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
        Way::Fill => quote!(#read.map(|#binding| __derive::Filled::build(__place, || #value))),
        Way::Overwrite if field.is_none() => return None,
        Way::Overwrite => quote! {
            (_, #value) if true #(&& __tag != #tags)* => #unknown::read_in_place(__other, #arguments),
        },
        Way::Skip => skip,
    })
}
