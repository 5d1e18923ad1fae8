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
