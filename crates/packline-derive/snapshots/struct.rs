struct Note {
    id: u32,
    text: String,
}
const _: () = {
    use ::packline as __packline;
    use __packline::__derive::{self, ReadField as __Read, WriteField as __Write};
    #[automatically_derived]
    impl __packline::Serialize for Note {
        const WIRE_LAYOUT: __derive::Layout<Self> = {
            let __size = __derive::Size::all_of(
                &[
                    <u32 as __Write>::WRITE_LAYOUT.size,
                    <String as __Write>::WRITE_LAYOUT.size,
                ],
            );
            use ::core::mem::offset_of as __offset;
            let mut __raw = __derive::RawCheck::WRITE_ONLY;
            __raw.add(<u32 as __Write>::WRITE_LAYOUT.raw, __offset!(Self, id));
            __raw.add(<String as __Write>::WRITE_LAYOUT.raw, __offset!(Self, text));
            __derive::Layout::of(__size)
                .with_raw(unsafe { __raw.witness::<Self>() })
                .built_in_place()
        };
        #[inline(always)]
        fn serialize<__S: __packline::Sink>(
            &self,
            __encoder: &mut __packline::Encoder<__S>,
        ) -> __packline::Result<()> {
            if __encoder.write_raw::<Self, false>(self) {
                return ::core::result::Result::Ok(());
            }
            <u32 as __Write>::write_field(__encoder, "id", &self.id)?;
            <String as __Write>::write_field(__encoder, "text", &self.text)?;
            ::core::result::Result::Ok(())
        }
        #[inline]
        fn estimate_len<const __FIXED: ::core::primitive::bool>(
            &self,
            __samples: ::core::primitive::usize,
        ) -> ::core::primitive::usize {
            let mut __len = 0usize;
            <u32 as __Write>::estimate_field(&mut __len, &self.id, __samples);
            <String as __Write>::estimate_field(&mut __len, &self.text, __samples);
            __len
        }
    }
};
const _: () = {
    use ::packline as __packline;
    use __packline::__derive::{self, ReadField as __Read, WriteField as __Write};
    #[automatically_derived]
    impl<'de> __packline::Deserialize<'de> for Note {
        const WIRE_LAYOUT: __derive::Layout<Self> = {
            let __size = __derive::Size::all_of(
                &[
                    <u32 as __Read>::READ_LAYOUT.size,
                    <String as __Read>::READ_LAYOUT.size,
                ],
            );
            use ::core::mem::offset_of as __offset;
            let mut __raw = __derive::RawCheck::START;
            __raw.add(<u32 as __Read>::READ_LAYOUT.raw, __offset!(Self, id));
            __raw.add(<String as __Read>::READ_LAYOUT.raw, __offset!(Self, text));
            __derive::Layout::of(__size)
                .with_raw(unsafe { __raw.witness::<Self>() })
                .built_in_place()
        };
        __derive::column_reader!('de);
        #[inline(always)]
        fn deserialize<__S: __packline::Source<'de>>(
            __decoder: &mut __packline::Decoder<__S>,
        ) -> __packline::Result<Self> {
            if let ::core::option::Option::Some(__value) = __decoder
                .read_raw::<Self, false>()
            {
                return ::core::result::Result::Ok(__value);
            }
            __decoder.fail_if_raw::<Self, false>()?;
            let __field0 = <u32 as __Read>::read_field(__decoder, "id")?;
            let __field1 = <String as __Read>::read_field(__decoder, "text")?;
            ::core::result::Result::Ok(Self {
                id: __field0,
                text: __field1,
            })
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
            let (mut __parts, __this) = __derive::Parts::<Self, 2usize>::new(__place);
            let __field0 = unsafe { __parts.place(&raw mut (*__this).id) };
            let __field0 = <u32 as __Read>::fill_field(__decoder, "id", __field0)?;
            unsafe { __parts.keep(__field0, &raw mut (*__this).id) };
            let __field1 = unsafe { __parts.place(&raw mut (*__this).text) };
            let __field1 = <String as __Read>::fill_field(__decoder, "text", __field1)?;
            unsafe { __parts.keep(__field1, &raw mut (*__this).text) };
            ::core::result::Result::Ok(unsafe { __parts.finish() })
        }
        #[inline(always)]
        fn deserialize_in_place<__S: __packline::Source<'de>>(
            &mut self,
            __decoder: &mut __packline::Decoder<__S>,
        ) -> __packline::Result<()> {
            if __decoder.read_raw_in_place(self) {
                return ::core::result::Result::Ok(());
            }
            <u32 as __Read>::overwrite_field(__decoder, "id", &mut self.id)?;
            <String as __Read>::overwrite_field(__decoder, "text", &mut self.text)?;
            ::core::result::Result::Ok(())
        }
        #[inline(always)]
        fn skip<__S: __packline::Source<'de>>(
            __decoder: &mut __packline::Decoder<__S>,
        ) -> __packline::Result<()> {
            <Self as __packline::Deserialize<'de>>::skip_marking(__decoder, &mut ())
        }
        #[inline(always)]
        fn skip_marking<__S: __packline::Source<'de>>(
            __decoder: &mut __packline::Decoder<__S>,
            __marks: &mut impl __derive::Mark,
        ) -> __packline::Result<()> {
            if __decoder.skip_raw::<Self, false>(1) {
                return ::core::result::Result::Ok(());
            }
            __derive::Mark::mark(__marks, 0usize, __decoder.position());
            <u32 as __Read>::skip_field(__decoder, "id")?;
            __derive::Mark::mark(__marks, 1usize, __decoder.position());
            <String as __Read>::skip_field(__decoder, "text")?;
            ::core::result::Result::Ok(())
        }
    }
};
