//! The lines of each public item and impl.

use std::collections::{BTreeSet, HashMap};

use rustdoc_types::{
    Attribute, Enum, GenericBound, Id, Impl, Item, ItemEnum, StructKind, Trait, Type, Variant,
    VariantKind,
};

use super::Listing;
use super::docs::{Docs, Place, is_hidden};
use super::syntax::{Syntax, UNNAMED, join, when};
use crate::Result;

/// Traits that the compiler implements and stable Rust cannot name.
const UNSTABLE: [&str; 3] =
    ["std::marker::Freeze", "std::marker::StructuralPartialEq", "std::marker::UnsafeUnpin"];

pub fn of(docs: &Docs) -> Result<Listing> {
    let mut exports = docs.exports()?;
    // An item with several paths goes by the shortest.
    exports.sort_by_key(|(path, _)| (path.len(), path.clone()));
    let names: HashMap<_, _> =
        exports.iter().rev().map(|(path, place)| (*place, &**path)).collect();

    let mut lines = Listing::new();
    for (index, of_crate) in docs.crates.iter().enumerate() {
        let mut lister =
            Lister { syntax: Syntax { docs, names: &names, index }, lines: &mut lines };
        for (path, place) in exports.iter().filter(|(_, place)| place.0 == index) {
            match (docs.item(*place), docs.foreign_path(*place)) {
                (Some(_), _) if names[place] != path => {
                    lister.add(path, format!("use {}", names[place]))
                }
                (Some(item), _) => lister.item(path, item, "")?,
                (None, Some(foreign)) => lister.add(path, format!("use {foreign}")),
                (None, None) => {
                    return Err(format!("cannot find the definition of `{path}`").into());
                }
            }
        }
        for item in of_crate.index.values().filter(|it| it.crate_id == 0 && !is_hidden(it)) {
            if let ItemEnum::Impl(block) = &item.inner {
                lister.impl_block(block)?;
            }
        }
    }
    Ok(lines)
}

struct Lister<'a> {
    syntax: Syntax<'a>,
    lines: &'a mut Listing,
}

impl<'a> Lister<'a> {
    fn add(&mut self, path: &str, promise: impl AsRef<str>) {
        self.lines.insert(format!("{path}: {}", promise.as_ref()));
    }

    /// A member and its name, unless it is private or hidden.
    fn visible(&self, id: Id) -> Option<(&'a str, &'a Item)> {
        let item =
            self.syntax.docs.item(Place(self.syntax.index, id)).filter(|it| !is_hidden(it))?;
        Some((item.name.as_deref()?, item))
    }

    fn members(&mut self, path: &str, ids: &[Id], context: &str) -> Result<Vec<String>> {
        let members: Vec<_> = ids.iter().filter_map(|id| self.visible(*id)).collect();
        for (name, member) in &members {
            self.item(&format!("{path}::{name}"), member, context)?;
        }
        Ok(members.iter().map(|(name, _)| name.to_string()).collect())
    }

    /// `context` is the header of the impl that holds the item.
    fn item(&mut self, path: &str, item: &Item, context: &str) -> Result {
        let syntax = self.syntax;
        let declaration = match &item.inner {
            ItemEnum::Module(_) => "mod".into(),
            ItemEnum::Macro(_) => "macro".into(),
            ItemEnum::ExternCrate { name, .. } => format!("use {name}"),
            ItemEnum::ProcMacro(it) => format!("{:?} macro with {:?}", it.kind, it.helpers),
            ItemEnum::StructField(of) => format!("field {}", syntax.of(of)),
            ItemEnum::Static(it) => {
                format!("static {}{}", when(it.is_mutable, "mut "), syntax.of(&it.type_))
            }
            ItemEnum::Constant { type_, .. } | ItemEnum::AssocConst { type_, .. } => {
                format!("const {}", syntax.of(type_))
            }
            ItemEnum::Function(it) => {
                if it.header.is_const {
                    self.add(path, format!("is const{context}"));
                }
                let (params, clause) = syntax.generics(&it.generics);
                syntax.function(&it.header, &params, &it.sig) + &clause
            }
            ItemEnum::TypeAlias(it) => {
                let (params, clause) = syntax.generics(&it.generics);
                format!("type{params} = {}{clause}", syntax.of(&it.type_))
            }
            ItemEnum::AssocType { generics, bounds, type_ } => {
                let (params, clause) = syntax.generics(generics);
                match type_ {
                    Some(of) => format!("type{params} = {}{clause}", syntax.of(of)),
                    None => {
                        format!("type{params}: [{}]{clause}", join(syntax.bounds(bounds), " + "))
                    }
                }
            }
            ItemEnum::Struct(it) => {
                self.fields(path, item, &it.kind)?;
                let (params, clause) = syntax.generics(&it.generics);
                format!("struct{params}{clause}")
            }
            ItemEnum::Variant(it) => {
                let kind = match it.kind.clone() {
                    VariantKind::Plain => StructKind::Unit,
                    VariantKind::Tuple(fields) => StructKind::Tuple(fields),
                    VariantKind::Struct { fields, has_stripped_fields } => {
                        StructKind::Plain { fields, has_stripped_fields }
                    }
                };
                self.fields(path, item, &kind)?;
                "variant".into()
            }
            ItemEnum::Enum(it) => {
                self.variants(path, item, it)?;
                let (params, clause) = syntax.generics(&it.generics);
                format!("enum{params}{clause}")
            }
            ItemEnum::Trait(it) => {
                self.trait_items(path, it)?;
                let (params, clause) = syntax.generics(&it.generics);
                let supertraits = join(syntax.bounds(&it.bounds), " + ");
                format!("{}trait{params}: [{supertraits}]{clause}", when(it.is_unsafe, "unsafe "))
            }
            _ => return Err(format!("`{path}` is a kind of item that has no listing yet").into()),
        };
        for attribute in &item.attrs {
            if let Attribute::Repr(repr) = attribute {
                self.add(path, format!("{repr:?}"));
            }
        }
        self.add(path, declaration + context);
        Ok(())
    }

    fn fields(&mut self, path: &str, item: &Item, kind: &StructKind) -> Result {
        let (form, ids, has_private) = match kind {
            StructKind::Unit => ("unit", Vec::new(), false),
            StructKind::Tuple(ids) => {
                ("tuple", ids.iter().flatten().copied().collect(), ids.contains(&None))
            }
            StructKind::Plain { fields, has_stripped_fields } => {
                ("struct", fields.clone(), *has_stripped_fields)
            }
        };
        let names: BTreeSet<_> = self.members(path, &ids, "")?.into_iter().collect();
        if !has_private && names.len() == ids.len() && is_exhaustive(item) {
            self.add(path, format!("is a {form} of exactly [{}]", join(names, ", ")));
        }
        Ok(())
    }

    fn variants(&mut self, path: &str, item: &Item, of: &Enum) -> Result {
        let names = self.members(path, &of.variants, "")?;
        if names.len() == of.variants.len() && is_exhaustive(item) {
            self.add(path, format!("has exactly [{}]", join(BTreeSet::from_iter(names), ", ")));
        }
        // `as` gives the number of a variant, if none has fields.
        let mut numbers = Vec::new();
        let mut next = 0i128;
        for id in &of.variants {
            let variant = self.syntax.docs.item(Place(self.syntax.index, *id)).map(|it| &it.inner);
            let Some(ItemEnum::Variant(Variant { kind: VariantKind::Plain, discriminant })) =
                variant
            else {
                return Ok(());
            };
            let number = discriminant.as_ref().map_or(Ok(next), |it| it.value.parse())?;
            numbers.extend(self.visible(*id).map(|(name, _)| (name, number)));
            next = number + 1;
        }
        for (name, number) in numbers {
            self.add(&format!("{path}::{name}"), format!("casts to {number}"));
        }
        Ok(())
    }

    fn trait_items(&mut self, path: &str, of: &Trait) -> Result {
        self.members(path, &of.items, "")?;
        if of.is_dyn_compatible {
            self.add(path, "is dyn compatible");
        }
        let is_required = |id: &&Id| match self
            .syntax
            .docs
            .item(Place(self.syntax.index, **id))
            .map(|it| &it.inner)
        {
            Some(ItemEnum::Function(function)) => !function.has_body,
            Some(ItemEnum::AssocConst { value, .. }) => value.is_none(),
            _ => true,
        };
        // Users cannot implement a trait that requires a hidden item or has a hidden supertrait.
        let required = of.items.iter().filter(is_required);
        let names: Option<BTreeSet<_>> =
            required.map(|id| Some(self.visible(*id)?.0.to_owned())).collect();
        let is_seal = |bound: &GenericBound| matches!(bound, GenericBound::TraitBound { trait_, .. } if self.syntax.path(trait_).starts_with(UNNAMED));
        if let Some(names) = names.filter(|_| !of.bounds.iter().any(is_seal)) {
            self.add(path, format!("requires exactly [{}]", join(names, ", ")));
        }
        Ok(())
    }

    fn impl_block(&mut self, block: &Impl) -> Result {
        let syntax = self.syntax;
        let (params, clause) = syntax.generics(&block.generics);
        let of_type = syntax.of(&block.for_);
        let of_trait = block.trait_.as_ref().map(|it| syntax.path(it));
        // Rustdoc repeats a blanket impl for each type that it covers.
        if block.blanket_impl.is_some()
            || block.is_negative
            || of_type.contains(UNNAMED)
            || of_trait.as_ref().is_some_and(|it| it.contains(UNNAMED) || UNSTABLE.contains(&&**it))
        {
            return Ok(());
        }
        let type_name = match &block.for_ {
            Type::ResolvedPath(_) => of_type.split('<').next().unwrap_or_default(),
            _ => &of_type,
        };
        let (Some(of_trait), Some(trait_path)) = (of_trait, &block.trait_) else {
            let context = format!(", in impl{params} {of_type}{clause}");
            return self.members(type_name, &block.items, &context).map(drop);
        };
        let path = format!("{type_name} as {}", of_trait.split('<').next().unwrap_or_default());
        let header = format!("impl{params} {of_trait} for {of_type}{clause}");

        // The trait fixes the signatures of the rest.
        let definition = syntax.definition(trait_path.id);
        let declared = match syntax.docs.item(definition).map(|it| &it.inner) {
            Some(ItemEnum::Trait(it)) => &it.items[..],
            _ => &[],
        };
        let declared = declared.iter().filter_map(|id| syntax.docs.item(Place(definition.0, *id)));
        let hidden: Vec<_> = declared.filter(|it| is_hidden(it)).map(|it| &it.name).collect();
        let mut types = block.items.clone();
        types.retain(|id| {
            self.visible(*id).is_some_and(|(_, it)| {
                matches!(it.inner, ItemEnum::AssocType { .. }) && !hidden.contains(&&it.name)
            })
        });
        self.members(&path, &types, &format!(", in {header}"))?;
        self.add(&path, header);
        Ok(())
    }
}

fn is_exhaustive(item: &Item) -> bool {
    !item.attrs.contains(&Attribute::NonExhaustive)
}
