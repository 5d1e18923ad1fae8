#[packline(version = 2)]
struct Order {
    id: u64,
    #[packline(since = 2)]
    note: String,
}
const _: () = {
    use ::packline as __packline;
    use __packline::__derive::{self, ReadField as __Read, WriteField as __Write};
    #[automatically_derived]
    impl __packline::Serialize for Order {
        const WIRE_LAYOUT: __derive::Layout<Self> = {
            let __size = __derive::Size::one_of(
                &[
                    (
                        2u32,
                        __derive::Size::all_of(
                                &[
                                    <u64 as __Write>::WRITE_LAYOUT.size,
                                    <String as __Write>::WRITE_LAYOUT.size,
                                ],
                            )
                            .in_body(),
                    ),
                ],
            );
            __derive::Layout::direct(__size)
        };
        #[inline(always)]
        fn serialize<__S: __packline::Sink>(
            &self,
            __encoder: &mut __packline::Encoder<__S>,
        ) -> __packline::Result<()> {
            let __version = 2u32;
            __encoder.write_tag(__version);
            __encoder
                .write_body(
                    #[inline(always)]
                    |__encoder| {
                        <u64 as __Write>::write_field(__encoder, "id", &self.id)?;
                        if __version >= 2u32 {
                            <String as __Write>::write_field(
                                __encoder,
                                "note",
                                &self.note,
                            )?;
                        }
                        ::core::result::Result::Ok(())
                    },
                )
        }
        #[inline]
        fn estimate_len<const __FIXED: ::core::primitive::bool>(
            &self,
            __samples: ::core::primitive::usize,
        ) -> ::core::primitive::usize {
            let mut __len = 3usize;
            <u64 as __Write>::estimate_field(&mut __len, &self.id, __samples);
            <String as __Write>::estimate_field(&mut __len, &self.note, __samples);
            __len
        }
    }
};
const _: () = {
    use ::packline as __packline;
    use __packline::__derive::{self, ReadField as __Read, WriteField as __Write};
    #[automatically_derived]
    impl<'de> __packline::Deserialize<'de> for Order {
        const WIRE_LAYOUT: __derive::Layout<Self> = {
            let __size = __derive::Size::one_of(
                &[
                    (
                        2u32,
                        __derive::Size::all_of(
                                &[
                                    <u64 as __Read>::READ_LAYOUT.size,
                                    <String as __Read>::READ_LAYOUT.size,
                                ],
                            )
                            .in_body(),
                    ),
                ],
            );
            __derive::Layout::direct(__size)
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
            let __header = __derive::Versioned::open(__decoder, "Order", 2u32)?;
            let __body = __header.body;
            let _ = |Self { id: __field0, note: __field1 }: &Self| ();
            let __this = __place.as_mut_ptr();
            let __field0 = unsafe { __derive::place_at(&raw mut (*__this).id) };
            let __field0 = __body
                .field(
                    "id",
                    __decoder.position(),
                    <u64 as __Read>::fill_field(__decoder, "id", __field0),
                    __decoder,
                )?;
            let __field1 = unsafe { __derive::place_at(&raw mut (*__this).note) };
            let __field1 = if __header.version >= 2u32 {
                __body
                    .field(
                        "note",
                        __decoder.position(),
                        <String as __Read>::fill_field(__decoder, "note", __field1),
                        __decoder,
                    )?
            } else {
                __decoder
                    .moving::<
                        String,
                        _,
                    >(|_| {
                        ::core::result::Result::Ok(__derive::default_of::<String>())
                            .map(|__value| __derive::Filled::new(__field1, __value))
                    })?
            };
            __header.close(__decoder)?;
            ::core::result::Result::Ok({
                ::core::mem::forget((__field0, __field1));
                unsafe { __derive::Filled::assume(__place) }
            })
        }
        #[inline(always)]
        fn deserialize_over<
            const __FIXED: ::core::primitive::bool,
            __S: __packline::Source<'de>,
        >(
            &mut self,
            __decoder: &mut __packline::Decoder<__S>,
        ) -> __packline::Result<()> {
            let __header = __derive::Versioned::open(__decoder, "Order", 2u32)?;
            let __body = __header.body;
            __body
                .field(
                    "id",
                    __decoder.position(),
                    <u64 as __Read>::overwrite_field(__decoder, "id", &mut self.id),
                    __decoder,
                )?;
            if __header.version >= 2u32 {
                __body
                    .field(
                        "note",
                        __decoder.position(),
                        <String as __Read>::overwrite_field(
                            __decoder,
                            "note",
                            &mut self.note,
                        ),
                        __decoder,
                    )?
            } else {
                __decoder
                    .moving::<
                        String,
                        _,
                    >(|_| {
                        ::core::result::Result::Ok(__derive::default_of::<String>())
                            .map(|__value| *&mut self.note = __value)
                    })?
            };
            __header.close(__decoder)?;
            ::core::result::Result::Ok(())
        }
        #[inline(always)]
        fn skip_marking<
            const __FIXED: ::core::primitive::bool,
            __S: __packline::Source<'de>,
        >(
            __decoder: &mut __packline::Decoder<__S>,
            __marks: &mut impl __derive::Mark,
        ) -> __packline::Result<()> {
            let __header = __derive::Versioned::open(__decoder, "Order", 2u32)?;
            let __body = __header.body;
            if true {
                __derive::Mark::mark(__marks, 0usize, __decoder.position());
            }
            __body
                .field(
                    "id",
                    __decoder.position(),
                    <u64 as __Read>::skip_field(__decoder, "id"),
                    __decoder,
                )?;
            if __header.version >= 2u32 {
                __derive::Mark::mark(__marks, 1usize, __decoder.position());
            }
            if __header.version >= 2u32 {
                __body
                    .field(
                        "note",
                        __decoder.position(),
                        <String as __Read>::skip_field(__decoder, "note"),
                        __decoder,
                    )?
            } else {};
            __header.close(__decoder)?;
            ::core::result::Result::Ok(())
        }
    }
};
