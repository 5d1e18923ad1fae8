//! The `Describe` trait, and the registry that gives each type one name.

use super::shape::{Definition, Field, Shape};
use alloc::{borrow::ToOwned, collections::BTreeMap, format, string::String, vec, vec::Vec};

/// A type that has a schema. Derive it. A type with hand-written impls implements it with
/// [`describe_as!`](crate::describe_as). Needs the `schema` and `std` features.
#[diagnostic::on_unimplemented(
    message = "packline cannot describe `{Self}`",
    label = "does not implement `packline::Describe`",
    note = "for a type of your own, add `#[derive(packline::Describe)]`, or for hand-written impls `packline::schema::describe_as!(Type => Form)`",
    note = "for another crate's, mark the field `#[packline(describe = \"Form\")]`, where `Form` is a type with the same bytes",
    note = "if it is only a marker, as the `M` of `Id<M>`, put `#[packline(bound = \"\")]` on the type that derives"
)]
pub trait Describe {
    /// Its shape, with integers at full width if `fixed`.
    #[doc(hidden)]
    fn describe(registry: &mut Registry, fixed: bool) -> Shape;

    /// Whether its `Default` is known to be [`Shape::zero`]. That of a user's type may read a clock.
    #[doc(hidden)]
    fn default_is_zero() -> bool {
        false
    }
}

/// Implements [`Describe`] for a type with hand-written impls: as the type whose bytes it writes, or as
/// opaque.
///
/// ```
/// use packline::schema::{Schema, describe_as};
///
/// struct Percent(u8);
/// describe_as!(Percent => u8);
/// assert_eq!(Schema::of::<Percent>(), Schema::of::<u8>());
///
/// struct Tagged<T>(T);
/// describe_as!(impl[T: packline::Describe] Tagged<T> => (u8, T));
///
/// struct Bitmap;
/// describe_as!(Bitmap => opaque "bitmap, revision 2");
/// ```
#[macro_export]
macro_rules! describe_as {
    (impl[$($generics:tt)*] $type:ty => opaque $name:literal) => {
        $crate::impl_describe!([$($generics)*] $type => |_, _| $crate::__backend::Shape::opaque($name));
    };
    (impl[$($generics:tt)*] $type:ty => $form:ty) => {
        $crate::impl_describe!([$($generics)*] $type => |registry, _| registry.alias::<Self, $form>());
    };
    ($type:ty => $($form:tt)+) => {
        $crate::describe_as!(impl[] $type => $($form)+);
    };
}

impl Field {
    /// Records the default of `T`, the field's type, if that is known to be zero.
    pub fn with_default_of<T: Describe + ?Sized>(self) -> Self {
        // An array's batch has rows, so it is not the zero of batches.
        let has_rows = matches!(self.shape, Shape::Batch(_))
            && matches!(Registry::shape_of::<T>().0, Shape::Array(..));
        let is_zero = T::default_is_zero() && !has_rows;
        Self { default: is_zero.then(|| self.shape.zero()).flatten(), ..self }
    }
}

/// The named types that have been met.
#[derive(Default)]
pub struct Registry {
    /// By where a type is defined and by its full name, neither of which goes into the schema.
    names: BTreeMap<(&'static str, &'static str), String>,
    uses: BTreeMap<&'static str, usize>,
    pub(super) definitions: BTreeMap<String, Definition>,
    /// The aliases that were entered since the last named type.
    open_aliases: Vec<&'static str>,
    /// Whether a type was met whose serde impls write other bytes.
    pub(crate) differs_from_serde: bool,
}

impl Registry {
    /// The shape of `T`, and the definition of each name in it.
    pub fn shape_of<T: Describe + ?Sized>() -> (Shape, BTreeMap<String, Definition>) {
        let mut registry = Self::default();
        (T::describe(&mut registry, false), registry.definitions)
    }

    /// Defines `T` the first time that it is met. Further types called `name` become `name#2` and so on.
    pub fn define<T: ?Sized>(
        &mut self,
        name: &'static str,
        site: &'static str,
        build: impl FnOnce(&mut Self) -> Definition,
    ) -> Shape {
        let identity = (site, core::any::type_name::<T>());
        if let Some(known) = self.names.get(&identity) {
            return Shape::Named(known.clone());
        }
        let unique = match *self.uses.entry(name).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => name.to_owned(),
            nth => format!("{name}#{nth}"),
        };
        self.names.insert(identity, unique.clone());
        let outer_aliases = core::mem::take(&mut self.open_aliases);
        let definition = build(self);
        self.open_aliases = outer_aliases;
        self.definitions.insert(unique.clone(), definition);
        Shape::Named(unique)
    }

    /// Describes `T` as `Form`. If that holds a `T` with no named type between, `T` needs a name.
    pub fn alias<T: ?Sized, Form: Describe + ?Sized>(&mut self) -> Shape {
        let name = core::any::type_name::<T>();
        if self.open_aliases.contains(&name) || self.names.contains_key(&("", name)) {
            return self.define::<T>("Recursive", "", |registry| {
                Definition::plain(vec![Field::new("0", Form::describe(registry, false))])
            });
        }
        self.open_aliases.push(name);
        let shape = Form::describe(self, false);
        self.open_aliases.pop();
        shape
    }
}
