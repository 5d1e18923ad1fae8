//! Telling a renamed type from another type that has the same bytes by chance.

use packline_reflect::__plan::{Field, Id, Kind, Node, plan_of};
use packline_reflect::Schema;
use std::collections::BTreeSet;

/// The names of the two root types, if they share neither those nor any member's. It looks through
/// what has no names of its own, so `Vec<Person>` is no `Vec<Invoice>`.
pub(crate) fn unrelated<'a>(stored: &'a Schema, own: &'a Schema) -> Option<(&'a str, &'a str)> {
    let (stored, own) = (plan_of(stored), plan_of(own));
    let (mut waiting, mut seen) = (vec![(stored.root, own.root)], BTreeSet::new());
    while let Some((was, is)) = waiting.pop() {
        // Each stored type is looked at once, which keeps this linear.
        if !seen.insert(was) {
            continue;
        }
        let (was, is) = (&stored.nodes[was.0], &own.nodes[is.0]);
        let (old, new) = (member_names(was), member_names(is));
        if old.is_empty() && new.is_empty() {
            waiting.extend(parts(was).into_iter().zip(parts(is)));
        }
        // The one field of a wrapper says nothing about what it holds.
        let is_wrapped = old.len().min(new.len()) < 2 && old.len() != new.len();
        if let (Some(was), Some(is)) = (type_name(was), type_name(is))
            && was != is
            && !(old.is_empty() || is_wrapped)
            && old.is_disjoint(&new)
        {
            return Some((was, is));
        }
    }
    None
}

/// Without the number that tells namesakes apart.
fn type_name(node: &Node) -> Option<&str> {
    node.name.as_deref()?.split('#').next()
}

fn fields(node: &Node) -> &[Field] {
    match &node.kind {
        Kind::Record(record) => &record.fields,
        Kind::Versioned(versioned) => &versioned.fields,
        _ => &[],
    }
}

fn member_names(node: &Node) -> BTreeSet<&str> {
    match &node.kind {
        Kind::Enum(it) => it.variants.iter().map(|variant| &*variant.name).collect(),
        _ => fields(node).iter().filter(|it| !it.is_numbered()).map(|it| &*it.name).collect(),
    }
}

fn parts(node: &Node) -> Vec<Id> {
    match node.kind {
        Kind::List { element, .. }
        | Kind::Array { element, .. }
        | Kind::Batch(element)
        | Kind::Option(element) => vec![element],
        Kind::Map { key, value, .. } => vec![key, value],
        Kind::Result(both) => both.into(),
        _ => fields(node).iter().map(|field| field.node).collect(),
    }
}
