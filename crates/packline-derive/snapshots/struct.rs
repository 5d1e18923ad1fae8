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
            __derive::Layout::direct(__size).with_raw(unsafe { __raw.witness::<Self>() })
        };
        #[inline(always)]
        fn serialize<__S: __packline::Sink>(
            &self,
            __encoder: &mut __packline::Encoder<__S>,
        ) -> __packline::Result<()> {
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
            __derive::Layout::direct(__size).with_raw(unsafe { __raw.witness::<Self>() })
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
            let _ = |Self { id: __field0, text: __field1 }: &Self| ();
            let __this = __place.as_mut_ptr();
            let __field0 = unsafe { __derive::place_at(&raw mut (*__this).id) };
            let __field0 = <u32 as __Read>::fill_field(__decoder, "id", __field0)?;
            let __field1 = unsafe { __derive::place_at(&raw mut (*__this).text) };
            let __field1 = <String as __Read>::fill_field(__decoder, "text", __field1)?;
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
            <u32 as __Read>::overwrite_field(__decoder, "id", &mut self.id)?;
            <String as __Read>::overwrite_field(__decoder, "text", &mut self.text)?;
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
            __derive::Mark::mark(__marks, 0usize, __decoder.position());
            <u32 as __Read>::skip_field(__decoder, "id")?;
            __derive::Mark::mark(__marks, 1usize, __decoder.position());
            <String as __Read>::skip_field(__decoder, "text")?;
            ::core::result::Result::Ok(())
        }
    }
};
