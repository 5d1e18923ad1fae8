//! Types and signatures as text. Arguments have no names, and all bounds are in one sorted `where`.

use std::collections::{BTreeSet, HashMap};

use rustdoc_types::{
    AssocItemConstraintKind, FunctionHeader, FunctionSignature, GenericArg, GenericArgs,
    GenericBound, GenericParamDef, GenericParamDefKind, Generics, Id, Path, PreciseCapturingArg,
    Term, TraitBoundModifier, Type, WherePredicate,
};

use super::docs::{Docs, Place};

/// Stands before the name of an item that the facade does not export.
pub const UNNAMED: &str = "hidden::";

/// Prints the types of one crate's JSON.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub docs: &'a Docs,
    pub names: &'a HashMap<Place, &'a str>,
    pub index: usize,
}

/// `items` between `open` and `close`, or nothing if there are none.
fn enclosed(open: &str, items: impl IntoIterator<Item = String>, close: &str) -> String {
    let list = join(items, ", ");
    if list.is_empty() { list } else { format!("{open}{list}{close}") }
}

pub fn join(items: impl IntoIterator<Item = String>, between: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(between)
}

pub fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

impl Syntax<'_> {
    pub fn definition(self, id: Id) -> Place {
        self.docs.definition(Place(self.index, id))
    }

    pub fn path(self, path: &Path) -> String {
        let place = self.definition(path.id);
        let name = self.names.get(&place).map(|it| it.to_string());
        let name = name.or_else(|| self.docs.foreign_path(place)).unwrap_or_else(|| {
            let defined = self.docs.item(place).and_then(|it| it.name.as_deref());
            format!("{UNNAMED}{}", defined.or(path.path.rsplit("::").next()).unwrap_or_default())
        });
        name + &self.arguments(&path.args)
    }

    pub fn of(self, of: &Type) -> String {
        match of {
            Type::ResolvedPath(path) => self.path(path),
            Type::Generic(name) | Type::Primitive(name) => name.clone(),
            Type::DynTrait(object) => {
                let traits = object.traits.iter();
                let traits =
                    traits.map(|it| self.binder(&it.generic_params) + &self.path(&it.trait_));
                format!("(dyn {})", join(traits.chain(object.lifetime.clone()), " + "))
            }
            Type::FunctionPointer(it) => {
                self.binder(&it.generic_params) + &self.function(&it.header, "", &it.sig)
            }
            Type::Tuple(types) => {
                let list = join(types.iter().map(|it| self.of(it)), ", ");
                format!("({list}{})", when(types.len() == 1, ","))
            }
            Type::Slice(element) => format!("[{}]", self.of(element)),
            Type::Array { type_, len } => format!("[{}; {len}]", self.of(type_)),
            Type::Pat { type_, .. } => self.of(type_),
            Type::ImplTrait(bounds) => format!("impl {}", join(self.bounds(bounds), " + ")),
            Type::Infer => "_".into(),
            Type::RawPointer { is_mutable, type_ } => {
                format!("*{} {}", if *is_mutable { "mut" } else { "const" }, self.of(type_))
            }
            Type::BorrowedRef { lifetime, is_mutable, type_ } => {
                let lifetime = enclosed("", lifetime.clone(), " ");
                format!("&{lifetime}{}{}", when(*is_mutable, "mut "), self.of(type_))
            }
            Type::QualifiedPath { name, args, self_type, trait_ } => {
                let of_trait = enclosed(" as ", trait_.iter().map(|it| self.path(it)), "");
                format!("<{}{of_trait}>::{name}{}", self.of(self_type), self.arguments(args))
            }
        }
    }

    /// Without `const`, which a function may gain, and without the `where`.
    pub fn function(self, header: &FunctionHeader, params: &str, of: &FunctionSignature) -> String {
        let input =
            |(name, of): &(String, Type)| when(name == "self", "self: ").to_owned() + &self.of(of);
        let inputs = join(of.inputs.iter().map(input), ", ");
        let output = enclosed(" -> ", of.output.iter().map(|it| self.of(it)), "");
        let [is_async, is_unsafe] =
            [when(header.is_async, "async "), when(header.is_unsafe, "unsafe ")];
        format!("{is_async}{is_unsafe}fn{params}({inputs}){output}")
    }

    /// The parameters in angle brackets, and the `where` clause.
    pub fn generics(self, generics: &Generics) -> (String, String) {
        let (mut params, mut clauses) = (Vec::new(), BTreeSet::new());
        let mut require = |subject: &str, bounds: BTreeSet<String>| {
            clauses.extend(bounds.iter().map(|bound| format!("{subject}: {bound}")));
        };
        for GenericParamDef { name, kind } in &generics.params {
            match kind {
                GenericParamDefKind::Lifetime { outlives } => {
                    require(name, outlives.iter().cloned().collect());
                    params.push(name.clone());
                }
                // An `impl Trait`, which is printed as its argument's type.
                GenericParamDefKind::Type { is_synthetic: true, .. } => {}
                GenericParamDefKind::Type { bounds, default, .. } => {
                    require(name, self.bounds(bounds));
                    let default = enclosed(" = ", default.iter().map(|it| self.of(it)), "");
                    params.push(format!("{name}{default}"));
                }
                GenericParamDefKind::Const { type_, default } => {
                    let default = enclosed(" = ", default.clone(), "");
                    params.push(format!("const {name}: {}{default}", self.of(type_)));
                }
            }
        }
        for predicate in &generics.where_predicates {
            match predicate {
                WherePredicate::BoundPredicate { type_, bounds, generic_params } => {
                    let (subject, bounds) = (self.of(type_), self.bounds(bounds));
                    // Macros write a `for<'x>` that binds nothing, so that a bound may be false.
                    let mut bound = generic_params.clone();
                    bound.retain(|param| {
                        bounds.iter().chain([&subject]).any(|it| it.contains(&param.name))
                    });
                    require(&(self.binder(&bound) + &subject), bounds);
                }
                WherePredicate::LifetimePredicate { lifetime, outlives } => {
                    require(lifetime, outlives.iter().cloned().collect());
                }
                WherePredicate::EqPredicate { lhs, rhs } => {
                    require(&self.of(lhs), [format!("= {}", self.term(rhs))].into());
                }
            }
        }
        (enclosed("<", params, ">"), enclosed(" where ", clauses, ""))
    }

    pub fn bounds(self, bounds: &[GenericBound]) -> BTreeSet<String> {
        let bound = |bound: &GenericBound| match bound {
            GenericBound::TraitBound { trait_, generic_params, modifier } => {
                let maybe = when(*modifier == TraitBoundModifier::Maybe, "?");
                self.binder(generic_params) + maybe + &self.path(trait_)
            }
            GenericBound::Outlives(lifetime) => lifetime.clone(),
            GenericBound::Use(captured) => {
                use PreciseCapturingArg::{Lifetime, Param};
                format!(
                    "use<{}>",
                    join(captured.iter().map(|(Lifetime(it) | Param(it))| it.clone()), ", ")
                )
            }
        };
        bounds.iter().map(bound).collect()
    }

    fn binder(self, params: &[GenericParamDef]) -> String {
        enclosed("for<", params.iter().map(|it| it.name.clone()), "> ")
    }

    fn term(self, term: &Term) -> String {
        match term {
            Term::Type(of) => self.of(of),
            Term::Constant(constant) => constant.expr.clone(),
        }
    }

    fn arguments(self, arguments: &Option<Box<GenericArgs>>) -> String {
        match arguments.as_deref() {
            None => String::new(),
            Some(GenericArgs::ReturnTypeNotation) => "(..)".into(),
            Some(GenericArgs::Parenthesized { inputs, output }) => {
                let output = enclosed(" -> ", output.iter().map(|it| self.of(it)), "");
                format!("({}){output}", join(inputs.iter().map(|it| self.of(it)), ", "))
            }
            Some(GenericArgs::AngleBracketed { args, constraints }) => {
                let args = args.iter().map(|argument| match argument {
                    GenericArg::Lifetime(lifetime) => lifetime.clone(),
                    GenericArg::Type(of) => self.of(of),
                    GenericArg::Const(constant) => constant.expr.clone(),
                    GenericArg::Infer => "_".into(),
                });
                let constraints = constraints.iter().map(|it| {
                    let name = it.name.clone() + &self.arguments(&it.args);
                    match &it.binding {
                        AssocItemConstraintKind::Equality(term) => {
                            format!("{name} = {}", self.term(term))
                        }
                        AssocItemConstraintKind::Constraint(bounds) => {
                            format!("{name}: {}", join(self.bounds(bounds), " + "))
                        }
                    }
                });
                enclosed("<", args.chain(constraints), ">")
            }
        }
    }
}
