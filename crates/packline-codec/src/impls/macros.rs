//! Shapes that many impls share.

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
            const IS_LOSSLESS: bool = <$inner as Serialize>::IS_LOSSLESS;

            write_methods!(as $inner, |$this| $get);
        }
    };
}

/// Implements `Deserialize` for a sequence or a string that `$new` makes of a `$form`, with `$header` more
/// bytes on the heap. `$take` gives its memory back as a `$form`, to be read over.
#[cfg(feature = "alloc")]
macro_rules! deserialize_through {
    ([$($generics:tt)*] $type:ty => $form:ty $(, header $header:tt)?, new $new:expr $(, |$this:ident| $take:expr)?) => {
        impl<'de, $($generics)*> Deserialize<'de> for $type {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::COUNTED);

            read_methods! {
                into: |decoder, place| {
                    $(decoder.charge(1, $header, decoder.position())?;)?
                    decoder.read_wrapped::<$form, FIXED, _>(place, $new)
                },
                $(over: |$this, decoder| {
                    let mut form = $take;
                    decoder.read_over::<$form, FIXED>(&mut form).map(|()| *$this = $new(form))
                },)?
                skip: |decoder| decoder.skip_as::<$form, FIXED>(),
            }
        }
    };
}

/// Implements both traits for an enum whose variants hold one value or none, and have no name in a path.
macro_rules! tagged {
    ($name:ident $(<$parameter:ident>)? { $($tag:literal $variant:ident $(($value:ident: $type:ty))?),* }) => {
        impl<$($parameter: Serialize)?> Serialize for $name<$($parameter)?> {
            const WIRE_LAYOUT: Layout<Self> =
                Layout::of(Size::one_of(&[$(($tag, Size::EMPTY $(.then(<$type as Serialize>::WIRE_LAYOUT.size))?)),*]));

            #[inline]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                encoder.write_tag(match self { $(Self::$variant { .. } => $tag),* });
                match self {
                    $(Self::$variant $(($value))? => { $(encoder.write_as::<$type, false>($value)?)? })*
                }
                Ok(())
            }
        }

        impl<'de, $($parameter: Deserialize<'de>)?> Deserialize<'de> for $name<$($parameter)?> {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> =
                Layout::of(Size::one_of(&[$(($tag, Size::EMPTY $(.then(<$type as Deserialize>::WIRE_LAYOUT.size))?)),*]));

            #[inline]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                match (decoder.position(), decoder.read_tag()?) {
                    $((_, $tag) => Ok(Self::$variant $((decoder.read_as::<$type, false>()?))?),)*
                    (start, tag) => Err(crate::decode::unknown_tag(tag, stringify!($name), start)),
                }
            }

            #[inline]
            fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
                match (decoder.position(), decoder.read_tag()?) {
                    $((_, $tag) => { $(decoder.skip_as::<$type, false>()?)? })*
                    (start, tag) => return Err(crate::decode::unknown_tag(tag, stringify!($name), start)),
                }
                Ok(())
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
