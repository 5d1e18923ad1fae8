//! Shapes that many impls share.

/// Inside an impl that defines `serialize_as`: the public method, which calls it.
macro_rules! serialize_at_either_width {
    () => {
        #[inline(always)]
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            self.serialize_as::<false, S>(encoder)
        }
    };
}

/// Inside an impl that defines the three `_as` methods: the public ones, which call them. With
/// `rebuilding` it defines the in-place one too, for a type with nothing to reuse; with `refilling`, the
/// one that builds, by reading into an empty value.
macro_rules! deserialize_at_either_width {
    () => {
        #[inline(always)]
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            Self::deserialize_as::<false, S>(decoder)
        }

        #[inline(always)]
        fn deserialize_in_place<S: Source<'de>>(&mut self, decoder: &mut Decoder<S>) -> Result<()> {
            self.deserialize_in_place_as::<false, S>(decoder)
        }

        #[inline(always)]
        fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
            Self::skip_as::<false, S>(decoder)
        }
    };
    (rebuilding) => {
        deserialize_at_either_width!();

        #[inline(always)]
        fn deserialize_in_place_as<const FIXED: bool, S: Source<'de>>(
            &mut self,
            decoder: &mut Decoder<S>,
        ) -> Result<()> {
            *self = decoder.read_as::<Self, FIXED>()?;
            Ok(())
        }
    };
    (rebuilding, skipping by reading) => {
        deserialize_at_either_width!(rebuilding);

        #[inline(always)]
        fn skip_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
            decoder.read_as::<Self, FIXED>().map(drop)
        }
    };
    (refilling $(, skipping as $same_bytes:ty)?) => {
        deserialize_at_either_width!($(skipping as $same_bytes)?);

        #[inline]
        fn deserialize_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            let mut items = Self::new();
            items.deserialize_in_place_as::<FIXED, S>(decoder)?;
            Ok(items)
        }
    };
    (skipping as $same_bytes:ty) => {
        deserialize_at_either_width!();

        #[inline(always)]
        fn skip_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
            decoder.skip_as::<$same_bytes, FIXED>()
        }
    };
}

/// Implements `Serialize` by writing a reference to another type, which `$get` gives.
macro_rules! serialize_through {
    ([$($generics:tt)*] $type:ty => $inner:ty, $size:expr, $fixed_size:expr, |$this:ident| $get:expr) => {
        impl<$($generics)*> Serialize for $type {
            const WIRE_LAYOUT: Layout<Self> = Layout::of($size);
            const FIXED_LAYOUT: Layout<Self> = Layout::of($fixed_size);

            serialize_at_either_width!();

            #[inline(always)]
            fn serialize_as<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                let $this = self;
                encoder.write_as::<$inner, FIXED>($get)
            }

            #[inline]
            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                let $this = self;
                <$inner>::estimate_len::<FIXED>($get, samples)
            }
        }
    };
    ([$($generics:tt)*] $type:ty => $inner:ty, |$this:ident| $get:expr) => {
        serialize_through!(
            [$($generics)*] $type => $inner,
            <$inner as Serialize>::WIRE_LAYOUT.size,
            <$inner as Serialize>::FIXED_LAYOUT.size,
            |$this| $get
        );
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
                encoder.write(&form?)
            }
        }

        impl<'de> Deserialize<'de> for $type {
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
