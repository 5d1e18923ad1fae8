//! The dataclasses of structs and variants, and the unions of enums.

use super::module::{Class, Module};
use super::source::words;
use crate::code::{Code, literal};
use crate::model::is_required;
use packline_reflect::__plan::{Enum, Field, Id, Kind, Versioned};

/// One field of a dataclass.
struct Member {
    annotation: String,
    /// What follows the `=`.
    default: Option<String>,
}

pub fn print(module: &Module<'_>, code: &mut Code) {
    // Unions and aliases are evaluated at once, so they come after all classes.
    let (mut unions, mut aliases) = (Vec::new(), Vec::new());
    for (id, name) in module.model.named() {
        let mut print = |class: &Class, about: String, members: Vec<Member>| {
            let is_frozen = members.is_empty() || module.hashing.is_in_key(id);
            let frozen = if is_frozen { "frozen=True, " } else { "" };
            code.line(format!("\n\n@dataclasses.dataclass({frozen}slots=True)"));
            code.indented(format!("class {}:", class.name), |code| {
                code.line(literal(&about));
                for (field, Member { annotation, default }) in class.fields.iter().zip(members) {
                    let annotation = unhidden(module, class, annotation, &mut aliases);
                    let default = default.map(|it| format!(" = {it}")).unwrap_or_default();
                    code.line(format!("{field}: {annotation}{default}"));
                }
            });
        };
        let class = module.class(id);
        match &module.model[id].kind {
            Kind::Record(record) => {
                print(class, format!("The struct `{name}`."), plain(module, &record.fields));
            }
            Kind::Versioned(it) => {
                let about = format!("The struct `{name}`, at version {}.", it.version);
                print(class, about, versioned(module, name, it));
            }
            Kind::Enum(choice) if choice.variants.is_empty() && !choice.keeps_unknown => {
                print(class, format!("The enum `{name}`, which has no values."), Vec::new());
            }
            Kind::Enum(choice) => {
                for it in &choice.variants {
                    let about = format!("The variant `{}` of `{name}`.", it.name);
                    print(module.variant(id, it.tag), about, plain(module, &it.record.fields));
                }
                unions.push(union(module, id, choice));
            }
            _ => {}
        }
    }
    for (index, line) in unions.iter().chain(&aliases).enumerate() {
        code.line(format!("{}{line}", if index == 0 { "\n\n" } else { "" }));
    }
}

/// In a class, a field such as `bytes` hides the type of that name. An annotation that names a
/// hidden type gets an alias outside the class.
fn unhidden(
    module: &Module<'_>,
    class: &Class,
    annotation: String,
    aliases: &mut Vec<String>,
) -> String {
    let is_field = |word: &str| class.fields.iter().any(|field| field == word);
    if !words(&annotation).any(is_field) {
        return annotation;
    }
    loop {
        let alias = module.fresh(&format!("_{annotation}"));
        if !is_field(&alias) {
            aliases.push(format!("{alias}: typing.TypeAlias = {annotation}"));
            return alias;
        }
    }
}

fn union(module: &Module<'_>, id: Id, choice: &Enum) -> String {
    let variants = choice.variants.iter().map(|it| module.variant(id, it.tag).name.as_str());
    let variants = variants.chain(choice.keeps_unknown.then_some("UnknownVariant"));
    // A long chain of `|` would exhaust the stack of Python's compiler.
    let lines: Vec<_> = variants.map(|name| format!("    {name},\n")).collect();
    format!("{}: typing.TypeAlias = typing.Union[\n{}]", module.class(id).name, lines.concat())
}

fn plain(module: &Module<'_>, fields: &[Field]) -> Vec<Member> {
    let member =
        |field: &Field| Member { annotation: module.annotation(field.node), default: None };
    fields.iter().map(member).collect()
}

fn has_default(owner: &Versioned, field: &Field) -> bool {
    field.default.is_some() || !is_required(owner, field)
}

/// Whether the field at `index` has a default and comes before one that has none. Python allows
/// that only if it is given by keyword.
fn is_keyword_only(owner: &Versioned, index: usize) -> bool {
    has_default(owner, &owner.fields[index])
        && owner.fields[index..].iter().any(|later| !has_default(owner, later))
}

fn versioned(module: &Module<'_>, name: &str, owner: &Versioned) -> Vec<Member> {
    let member = |(index, field): (usize, &Field)| {
        let keyword = if is_keyword_only(owner, index) { ", kw_only=True" } else { "" };
        if !is_required(owner, field) {
            let default = match keyword {
                "" => "None".into(),
                _ => format!("dataclasses.field(default=None{keyword})"),
            };
            return Member { annotation: module.optional(field.node), default: Some(default) };
        }
        let default = field.default.as_ref().map(|_| {
            let make = format!("_TYPES.default({}, {index})", literal(name));
            format!("dataclasses.field(default_factory=lambda: {make}{keyword})")
        });
        Member { annotation: module.annotation(field.node), default }
    };
    let tail = || Member { annotation: "Unknown | None".into(), default: Some("None".into()) };
    owner.fields.iter().enumerate().map(member).chain(owner.keeps_unknown.then(tail)).collect()
}
