//! Shapes that many impls share.

// A type that `fixed` applies to has each method twice: as it is, and at full width. These macros make
// both from one body, in which the constant `FIXED` says which it is.

/// Defines `serialize` and `serialize_fixed`.
macro_rules! serialize_at_both_widths {
    ($(#[$inline:meta])? |$this:ident, $encoder:ident| $body:expr) => {
        serialize_at_both_widths!(@one serialize false $(#[$inline])? $this $encoder $body);
        serialize_at_both_widths!(@one serialize_fixed true $(#[$inline])? $this $encoder $body);
    };
    (@one $name:ident $fixed:literal $(#[$inline:meta])? $this:ident $encoder:ident $body:expr) => {
        $(#[$inline])?
        fn $name<S: Sink>(&self, $encoder: &mut Encoder<S>) -> Result<()> {
            const FIXED: bool = $fixed;
            let $this = self;
            $body
        }
    };
}

/// Defines `deserialize` and `deserialize_fixed`.
macro_rules! deserialize_at_both_widths {
    ($(#[$inline:meta])? |$decoder:ident| $body:expr) => {
        deserialize_at_both_widths!(@one deserialize false $(#[$inline])? $decoder Self, $body);
        deserialize_at_both_widths!(@one deserialize_fixed true $(#[$inline])? $decoder Self, $body);
    };
    (@one $name:ident $fixed:literal $(#[$inline:meta])? $decoder:ident $output:ty, $body:expr) => {
        $(#[$inline])?
        fn $name<S: Source<'de>>($decoder: &mut Decoder<S>) -> Result<$output> {
            const FIXED: bool = $fixed;
            $body
        }
    };
}

/// Defines `deserialize_in_place` and `deserialize_fixed_in_place`. Without a body they replace the
/// value with a new one.
macro_rules! in_place_at_both_widths {
    () => {
        in_place_at_both_widths!(#[inline(always)] |this, decoder| decoder.replace::<Self, FIXED>(this));
    };
    ($(#[$inline:meta])? |$this:ident, $decoder:ident| $body:expr) => {
        in_place_at_both_widths!(@one deserialize_in_place false $(#[$inline])? $this $decoder $body);
        in_place_at_both_widths!(
            @one deserialize_fixed_in_place true $(#[$inline])? $this $decoder $body
        );
    };
    (@one $name:ident $fixed:literal $(#[$inline:meta])? $this:ident $decoder:ident $body:expr) => {
        $(#[$inline])?
        fn $name<S: Source<'de>>(&mut self, $decoder: &mut Decoder<S>) -> Result<()> {
            const FIXED: bool = $fixed;
            let $this = self;
            $body
        }
    };
}

/// Defines `skip` and `skip_fixed`. Without a body they build a value and drop it.
macro_rules! skip_at_both_widths {
    () => {
        skip_at_both_widths!(|decoder| decoder.discard::<Self, FIXED>());
    };
    (|$decoder:ident| $body:expr) => {
        deserialize_at_both_widths!(@one skip false #[inline(always)] $decoder (), $body);
        deserialize_at_both_widths!(@one skip_fixed true #[inline(always)] $decoder (), $body);
    };
}

/// Defines `deserialize_into`.
macro_rules! deserialize_into {
    (|$decoder:ident, $place:ident| $body:expr) => {
        fn deserialize_into<'p, const FIXED: bool, S: Source<'de>>(
            $decoder: &mut Decoder<S>,
            $place: &'p mut core::mem::MaybeUninit<Self>,
        ) -> Result<$crate::raw::Filled<'p, Self>> {
            $body
        }
    };
}

/// Defines the methods that build a collection, by reading in place over `Self::new()`.
#[cfg(feature = "alloc")]
macro_rules! deserialize_by_filling {
    () => {
        deserialize_at_both_widths!(
            #[inline]
            |decoder| {
                let mut items = Self::new();
                decoder.read_in_place_as::<Self, FIXED>(&mut items)?;
                Ok(items)
            }
        );

        deserialize_into!(|decoder, place| {
            let mut items = Filled::build(place, Self::new);
            decoder.read_in_place_as::<Self, FIXED>(items.get_mut())?;
            Ok(items)
        });
    };
}

/// Implements `Serialize` by writing a reference to another type, which `$get` gives.
macro_rules! serialize_through {
    ([$($generics:tt)*] $type:ty => $inner:ty, |$this:ident| $get:expr) => {
        serialize_through!(
            [$($generics)*] $type => $inner,
            Layout::around(<$inner as Serialize>::WIRE_LAYOUT),
            |$this| $get
        );
    };
    ([$($generics:tt)*] $type:ty => $inner:ty, $layout:expr, |$this:ident| $get:expr) => {
        impl<$($generics)*> Serialize for $type {
            const WIRE_LAYOUT: Layout<Self> = $layout;

            serialize_at_both_widths!(
                #[inline(always)] |$this, encoder| encoder.write_as::<$inner, FIXED>($get)
            );

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                let $this = self;
                <$inner>::estimate_len::<FIXED>($get, samples)
            }
        }
    };
}

/// Implements both traits for a small type that is converted to and from a `$form`. Either way may
/// fail, and neither shows the form's members in a path.
macro_rules! converted {
    ($type:ty => $form:ty, $size:expr, |$this:ident| $to_form:expr, |$read:pat_param| $from_form:expr) => {
        impl Serialize for $type {
            const WIRE_LAYOUT: Layout<Self> = Layout::of($size);

            #[inline(always)]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                let $this = self;
                let form: Result<$form> = $to_form;
                encoder.write_as::<$form, false>(&form?)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = Layout::of($size);

            #[inline(always)]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                let start = decoder.position();
                let $read = decoder.read_as::<$form, false>().map_err(crate::Error::without_path)?;
                let value: Result<Self> = $from_form;
                value.map_err(|error| error.at(start))
            }
        }
    };
    ($type:ty => $form:ty, |$this:ident| $to_form:expr, |$read:pat_param| $from_form:expr) => {
        converted!(
            $type => $form,
            <$form as Serialize>::WIRE_LAYOUT.size,
            |$this| $to_form,
            |$read| $from_form
        );
    };
}
