enum Shape {
    Dot,
    Line { length: u16 },
}
const _: () = {
    use ::packline as __packline;
    use __packline::__derive::{self, ReadField as __Read, WriteField as __Write};
    #[automatically_derived]
    impl __packline::Serialize for Shape {
        const WIRE_LAYOUT: __derive::Layout<Self> = {
            let __size = __derive::Size::one_of(
                &[
                    (0u32, __derive::Size::all_of(&[])),
                    (
                        1u32,
                        __derive::Size::all_of(&[<u16 as __Write>::WRITE_LAYOUT.size]),
                    ),
                ],
            );
            __derive::Layout::staged(__size)
        };
        #[inline(always)]
        fn serialize<__S: __packline::Sink>(
            &self,
            __encoder: &mut __packline::Encoder<__S>,
        ) -> __packline::Result<()> {
            let __tag = match *self {
                Self::Dot { .. } => 0u32,
                Self::Line { .. } => 1u32,
            };
            __encoder.write_tag(__tag);
            match self {
                Self::Line { .. } => {
                    __derive::variant_frame(
                        __encoder,
                        self,
                        #[inline(always)]
                        |__encoder, __this| {
                            let Self::Line { length: __field0 } = __this else {
                                return ::core::result::Result::Ok(())
                            };
                            <u16 as __Write>::write_field(
                                __encoder,
                                "Line.length",
                                __field0,
                            )?;
                            ::core::result::Result::Ok(())
                        },
                    )
                }
                _ => ::core::result::Result::Ok(()),
            }
        }
        #[inline]
        fn estimate_len<const __FIXED: ::core::primitive::bool>(
            &self,
            __samples: ::core::primitive::usize,
        ) -> ::core::primitive::usize {
            match self {
                Self::Dot {} => 1usize,
                Self::Line { length: __field0 } => {
                    let mut __len = 1usize;
                    <u16 as __Write>::estimate_field(&mut __len, __field0, __samples);
                    __len
                }
            }
        }
    }
};
const _: () = {
    use ::packline as __packline;
    use __packline::__derive::{self, ReadField as __Read, WriteField as __Write};
    #[automatically_derived]
    impl<'de> __packline::Deserialize<'de> for Shape {
        const WIRE_LAYOUT: __derive::Layout<Self> = {
            let __size = __derive::Size::one_of(
                &[
                    (0u32, __derive::Size::all_of(&[])),
                    (1u32, __derive::Size::all_of(&[<u16 as __Read>::READ_LAYOUT.size])),
                ],
            );
            __derive::Layout::staged(__size)
        };
        __derive::column_reader!('de);
        #[inline]
        fn deserialize<__S: __packline::Source<'de>>(
            __decoder: &mut __packline::Decoder<__S>,
        ) -> __packline::Result<Self> {
            __decoder.read_as::<Self, false>()
        }
        #[inline(always)]
        fn deserialize_into<
            '__p,
            const __FIXED: ::core::primitive::bool,
            __S: __packline::Source<'de>,
        >(
            __decoder: &mut __packline::Decoder<__S>,
            __place: &'__p mut ::core::mem::MaybeUninit<Self>,
        ) -> __packline::Result<__derive::Filled<'__p, Self>> {
            let (__start, __tag) = (__decoder.position(), __decoder.read_tag()?);
            <Self as __derive::ReadVariant<
                '_,
            >>::fill_variant(__decoder, __tag, __start, __place)
        }
        #[inline(always)]
        fn deserialize_over<
            const __FIXED: ::core::primitive::bool,
            __S: __packline::Source<'de>,
        >(
            &mut self,
            __decoder: &mut __packline::Decoder<__S>,
        ) -> __packline::Result<()> {
            let (__start, __tag) = (__decoder.position(), __decoder.read_tag()?);
            match (__tag, &mut *self) {
                (1u32, Self::Line { .. }) => {
                    __derive::variant_frame(
                        __decoder,
                        self,
                        #[inline(always)]
                        |__decoder, __this| {
                            let Self::Line { length: __field0 } = __this else {
                                return ::core::result::Result::Ok(())
                            };
                            <u16 as __Read>::overwrite_field(
                                __decoder,
                                "Line.length",
                                __field0,
                            )?;
                            ::core::result::Result::Ok(())
                        },
                    )
                }
                _ => __decoder.replace_variant(self, __tag, __start),
            }
        }
        #[inline(always)]
        fn skip_marking<
            const __FIXED: ::core::primitive::bool,
            __S: __packline::Source<'de>,
        >(
            __decoder: &mut __packline::Decoder<__S>,
            __marks: &mut impl __derive::Mark,
        ) -> __packline::Result<()> {
            let (__start, __tag) = (__decoder.position(), __decoder.read_tag()?);
            match __tag {
                0u32 => ::core::result::Result::Ok(()),
                1u32 => {
                    __derive::variant_frame(
                        __decoder,
                        (),
                        #[inline(always)]
                        |__decoder, ()| {
                            <u16 as __Read>::skip_field(__decoder, "Line.length")?;
                            ::core::result::Result::Ok(())
                        },
                    )
                }
                _ => {
                    ::core::result::Result::Err(
                        __derive::unknown_tag(__tag, "Shape", __start),
                    )
                }
            }
        }
    }
    #[automatically_derived]
    impl<'de> __derive::ReadVariant<'de> for Shape {
        #[inline(always)]
        fn fill_variant<'__p, __S: __packline::Source<'de>>(
            __decoder: &mut __packline::Decoder<__S>,
            __tag: ::core::primitive::u32,
            __start: ::core::primitive::usize,
            __place: &'__p mut ::core::mem::MaybeUninit<Self>,
        ) -> __packline::Result<__derive::Filled<'__p, Self>> {
            match __tag {
                0u32 => {
                    ::core::result::Result::Ok(
                        __derive::Filled::build(__place, || Self::Dot {}),
                    )
                }
                1u32 => {
                    __derive::variant_frame(
                        __decoder,
                        __place,
                        #[inline(always)]
                        |__decoder, __place| {
                            let __field0 = &mut ::core::mem::MaybeUninit::uninit();
                            let __field0 = <u16 as __Read>::fill_field(
                                __decoder,
                                "Line.length",
                                __field0,
                            )?;
                            ::core::result::Result::Ok(
                                __derive::Filled::build(
                                    __place,
                                    || Self::Line {
                                        length: __field0.take(),
                                    },
                                ),
                            )
                        },
                    )
                }
                _ => {
                    ::core::result::Result::Err(
                        __derive::unknown_tag(__tag, "Shape", __start),
                    )
                }
            }
        }
    }
};
