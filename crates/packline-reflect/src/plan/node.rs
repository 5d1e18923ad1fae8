//! The parts of a plan.

#![allow(missing_docs, reason = "hidden; the spec of schema files explains each item")]

use packline_codec::__backend::{Integer, Keys, Scalar};
use std::fmt::{self, Display};
use std::ops::{Deref, Index};

/// The index of a node in its plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub usize);

/// Every type of one schema.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The named types come first, in the order of their names.
    pub nodes: Vec<Node>,
    pub named_count: usize,
    pub root: Id,
    /// A node for `u8`, to stand for the bytes of a string.
    pub byte: Id,
}

/// One type.
#[derive(Clone, Debug)]
pub struct Node {
    /// Structs and enums have one. Every cycle in a plan passes through a named node.
    pub name: Option<String>,
    pub kind: Kind,
    /// False for `()`, `PhantomData`, and types that hold nothing else.
    pub has_bytes: bool,
    /// Whether its JSON can be `null`, as that of an option around it can.
    pub is_nullable: bool,
    /// Whether it is `json`, inside any options and newtypes.
    pub holds_json: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Integer(Integer),
    /// Any scalar but a string.
    Scalar(Scalar),
    Text {
        max: Option<u64>,
    },
    /// A count and elements. With `keys` it is a set.
    List {
        element: Id,
        max: Option<u64>,
        keys: Option<Keys>,
    },
    /// In JSON an object if `is_object`, and otherwise an array of pairs.
    Map {
        key: Id,
        value: Id,
        keys: Keys,
        is_object: bool,
    },
    Array {
        element: Id,
        len: u64,
    },
    /// Rows of this type, in columns.
    Batch(Id),
    Option(Id),
    Result([Id; 2]),
    Record(Record),
    Versioned(Versioned),
    Enum(Enum),
    Opaque(String),
}

/// Fields with no header: a tuple, a plain struct, or those of a variant.
#[derive(Clone, Debug)]
pub struct Record {
    pub style: Style,
    pub fields: Vec<Field>,
}

/// How a record was declared, which decides its JSON and its paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Tuple,
    /// One numbered field.
    Newtype,
    /// Several numbered fields.
    Numbered,
    Named,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Its number, if it has no name.
    pub name: String,
    pub node: Id,
    pub since: u32,
    pub retired: Option<u32>,
    pub removed: Option<u32>,
    /// The bytes of its default, if the schema records them.
    pub default: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub struct Versioned {
    pub version: u32,
    pub keeps_unknown: bool,
    /// Whether the type has an `upgrade` function, if the schema records that.
    pub has_upgrade: Option<bool>,
    /// Those of all versions.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub is_open: bool,
    /// Only an open enum can.
    pub keeps_unknown: bool,
    /// In the order of their tags.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub tag: u32,
    pub name: String,
    pub record: Record,
}

impl Plan {
    pub fn get(&self, id: Id) -> Type<'_> {
        Type { plan: self, id }
    }

    /// The type inside any newtypes. The count of steps is bounded, since an endless struct may be one.
    pub fn inside_newtypes(&self, id: Id) -> &Kind {
        let inner = |kind: &&Kind| match kind {
            Kind::Record(Record { style: Style::Newtype, fields }) => {
                Some(&self[fields[0].node].kind)
            }
            _ => None,
        };
        let chain = std::iter::successors(Some(&self[id].kind), inner);
        chain.take(self.named_count + 1).last().expect("the chain starts with the type itself")
    }
}

impl Node {
    /// Whether it is `u8`, a list of which is shown as hex.
    pub fn is_byte(&self) -> bool {
        matches!(self.kind, Kind::Integer(Integer::BYTE))
    }

    /// Whether an option around it puts its JSON in an array of one. That of `json` can be such an
    /// array itself, so its `null` gets another spelling.
    pub fn needs_brackets(&self) -> bool {
        self.is_nullable && !self.holds_json
    }
}

impl Index<Id> for Plan {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }
}

impl Field {
    /// Whether a payload of `version` has bytes for it.
    pub fn has_slot(&self, version: u32) -> bool {
        self.since <= version && self.removed.is_none_or(|removed| version < removed)
    }

    pub fn is_numbered(&self) -> bool {
        self.name.starts_with(|letter: char| letter.is_ascii_digit())
    }
}

impl Versioned {
    /// The fields in the body of a payload of `version`, in order.
    pub fn slots(&self, version: u32) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.has_slot(version))
    }

    /// The versions at which a slot comes or goes, in no order and with repeats.
    pub fn slot_changes(&self) -> impl Iterator<Item = u32> {
        self.fields.iter().flat_map(|field| [Some(field.since), field.removed]).flatten()
    }
}

impl Enum {
    pub fn variant(&self, tag: u32) -> Option<&Variant> {
        // A tag is nearly always its variant's position.
        self.variants.get(tag as usize).filter(|variant| variant.tag == tag).or_else(|| {
            let index = self.variants.binary_search_by_key(&tag, |variant| variant.tag).ok()?;
            Some(&self.variants[index])
        })
    }
}

/// A node together with its plan. Its `Display` is the short form that messages use.
#[derive(Clone, Copy)]
pub struct Type<'p> {
    pub plan: &'p Plan,
    pub id: Id,
}

impl<'p> Type<'p> {
    /// Another type of the same plan.
    pub fn part(self, id: Id) -> Self {
        self.plan.get(id)
    }

    pub fn kind(self) -> &'p Kind {
        &self.plan[self.id].kind
    }

    pub fn name(self) -> Option<&'p str> {
        self.plan[self.id].name.as_deref()
    }
}

impl Deref for Type<'_> {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.plan[self.id]
    }
}

impl Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generic = |name: &str, parts: &[Id]| {
            let parts: Vec<_> = parts.iter().map(|&id| self.part(id).to_string()).collect();
            format!("{name}<{}>", parts.join(", "))
        };
        let text = match (self.name(), self.kind()) {
            (None, Kind::Record(tuple)) => {
                generic("tuple", &Vec::from_iter(tuple.fields.iter().map(|field| field.node)))
            }
            (name, Kind::Record(_) | Kind::Versioned(_) | Kind::Enum(_)) => {
                name.unwrap_or_default().into()
            }
            (_, Kind::Integer(integer)) => integer.to_string(),
            (_, Kind::Scalar(scalar)) => scalar.name().into(),
            (_, Kind::Text { .. }) => Scalar::String.name().into(),
            (_, Kind::List { element, keys, .. }) => {
                generic(keys.map_or("seq", |keys| keys.name(false)), &[*element])
            }
            (_, Kind::Map { key, value, keys, .. }) => generic(keys.name(true), &[*key, *value]),
            (_, Kind::Array { element, len }) => format!("[{}; {len}]", self.part(*element)),
            (_, Kind::Batch(row)) => generic("batch", &[*row]),
            (_, Kind::Option(inner)) => generic("option", &[*inner]),
            (_, Kind::Result(both)) => generic("result", both),
            (_, Kind::Opaque(name)) => format!("opaque `{name}`"),
        };
        match self.kind() {
            Kind::Text { max: Some(max) } | Kind::List { max: Some(max), .. } => {
                write!(formatter, "{text} of at most {max}")
            }
            _ => formatter.write_str(&text),
        }
    }
}
