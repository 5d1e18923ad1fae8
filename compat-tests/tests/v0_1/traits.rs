//! The standard and auto traits of each public type. These checks are made by the compiler.

use crate::{Item, Order};
use packline::buf::{Chunks, Codec, TolerantCodec};
use packline::field::{At, Each, Element, ElementMut, InSome, Then, Whole};
use packline::frame::{FrameReader, FrameWriter, Recovery, Tail};
use packline::schema::{
    Finding, Inspection, Report, Schema, SchemaError, Span, Unknown, UnknownVariant,
};
use packline::serde::{Serde, bincode1::PodView};
use packline::{Config, Error, ErrorKind, ErrorPath, Fixed, IoDecoder, IoEncoder, Seq, SeqIter};
use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{fs::File, hash::Hash, io::BufReader, iter::FusedIterator, rc::Rc};

trait Plain: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

macro_rules! implement {
    ($([$($bounds:tt)+] $($type:ty),+;)+) => {$(
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    )+};
}

implement! {
    [Plain + Copy + Eq + Default] Config;
    [Plain + Copy + Eq + Hash] ErrorKind;
    [Plain + std::error::Error + 'static] Error, SchemaError;
    [Plain + Copy + Display] ErrorPath<'static>;
    [Plain + Copy + Default + Ord + Hash] Fixed<u32>, Serde<u32>;
    [Plain + Copy + Default + PartialEq] Seq<'static, u32>;
    [Plain + Clone + FusedIterator] SeqIter<'static, u32>;
    [Plain + Copy] PodView<'static, u32>, Whole<Rc<u8>>, At<Whole<Vec<Item>>>,
        InSome<Whole<Option<Item>>>, Then<Whole<Order>, Whole<Order>>, Each<Whole<Vec<Item>>>,
        Element<'static, Each<Whole<Vec<Item>>>>;
    [Debug + Send + Sync] ElementMut<'static, Each<Whole<Vec<Item>>>, Vec<u8>>;
    [Plain + Copy + Eq] Recovery, Tail;
    [Plain] FrameReader<File>, FrameWriter<File>, FrameWriter<std::io::BufWriter<File>>,
        IoEncoder<File>, IoDecoder<BufReader<File>>;
    [Plain + Clone] Chunks, TolerantCodec<Order>, TolerantCodec<Rc<u8>, Rc<u16>>;
    [Plain + Clone + Default] Codec<Order>, Codec<Rc<u8>, Rc<u16>>;
    [Plain + Clone + Eq] Schema, SchemaError;
    [Plain + Clone + Eq + Display] Finding, Report, Span;
    [Default] Report, Unknown;
    [Plain + Display] Inspection;
    [Plain + Clone + Ord + Hash] Unknown, UnknownVariant;
    [Debug] packline::Encoder<()>, packline::Decoder<()>;
    [packline::FixedWidth] u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize,
        std::num::NonZeroU32, std::num::Wrapping<u32>, [u32; 2], &'static [u32], Vec<u32>, Box<u32>,
        Seq<'static, u32>, arrayvec::ArrayVec<u32, 2>, smallvec::SmallVec<[u32; 2]>;
    [packline::serde::bincode1::Pod] u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, f32, f64;
}

/// Views are covariant, so a longer borrow can stand for a shorter one.
const _: for<'a> fn(
    &'a (),
    Seq<'static, u8>,
    PodView<'static, u8>,
) -> (Seq<'a, u8>, PodView<'a, u8>) = |_, seq, view| (seq, view);
