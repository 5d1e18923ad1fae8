//! Reading one field.

use super::follow::{borrowing, follow};
use crate::decode::Budget;
use crate::field::steps::{ToSequence, items_are_fixed};
use crate::field::traits::{
    Container, FieldPath, Item, Locate, Member, Own, Reads, Sequence, Viewable, Visit,
};
use crate::{Config, Decoder, Deserialize, Result, Seq, Source};
use core::marker::PhantomData;

/// Reads the value at `path`. A field that the payload's version lacks gives its default.
///
/// It checks that value, and as much of what comes before as it takes to find it. It does not check
/// that earlier strings are UTF-8, nor look at anything after the value.
///
/// ```
/// #[derive(packline::Serialize, packline::Deserialize, packline::Fields)]
/// struct User { name: String, score: f64 }
///
/// let bytes = packline::encode(&User { name: "Ada".into(), score: 9.5 })?;
/// assert_eq!(packline::get(&bytes, User::FIELDS.score)?, 9.5);
/// assert_eq!(packline::get_view(&bytes, User::FIELDS.name)?, "Ada");
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn get<'de, P>(bytes: &'de [u8], path: P) -> Result<P::Target>
where
    P: Locate<'de, Codec: Reads<'de, P::Target>>,
{
    Config::new().get(bytes, path)
}

/// As [`get`], but borrows a string as `&str` and a byte string as `&[u8]`.
///
/// ```
/// #[derive(packline::Deserialize, packline::Fields)]
/// struct Photo { title: Option<String>, pixels: Vec<u8> }
///
/// let bytes = b"\x01\x03sea\x02\x00\xff";
/// assert_eq!(packline::get_view(bytes, Photo::FIELDS.title)?, Some("sea"));
/// assert_eq!(packline::get_view(bytes, Photo::FIELDS.pixels)?, [0, 255]);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn get_view<'de, P>(bytes: &'de [u8], path: P) -> Result<View<'de, P>>
where
    P: Locate<'de, Codec = Own, Target: Viewable<'de>>,
{
    Config::new().get_view(bytes, path)
}

/// As [`get`], but checks a sequence or an array and gives a view of it, without allocating.
///
/// ```
/// #[derive(packline::Serialize, packline::Deserialize, packline::Fields)]
/// struct Track { points: Vec<(f32, f32)> }
///
/// let bytes = packline::encode(&Track { points: vec![(0.0, 1.0), (2.0, 3.0)] })?;
/// assert_eq!(packline::get_seq(&bytes, Track::FIELDS.points)?.get(1)?, (2.0, 3.0));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn get_seq<'de, P>(bytes: &'de [u8], path: P) -> Result<Seq<'de, Item<P>>>
where
    P: Locate<'de, Codec = Own, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    Config::new().get_seq(bytes, path)
}

pub(super) type View<'de, P> = <<P as FieldPath>::Target as Viewable<'de>>::View;

/// Field access keeps to the limits, but is never canonical: it does not see the whole payload.
impl Config {
    /// [`get`] with these limits.
    #[inline(always)]
    pub fn get<'de, P>(&self, bytes: &'de [u8], path: P) -> Result<P::Target>
    where
        P: Locate<'de, Codec: Reads<'de, P::Target>>,
    {
        follow(borrowing(bytes), Budget::of(self), path, Get::<P>::NEW)
    }

    /// [`get_view`] with these limits.
    #[inline(always)]
    pub fn get_view<'de, P>(&self, bytes: &'de [u8], path: P) -> Result<View<'de, P>>
    where
        P: Locate<'de, Codec = Own, Target: Viewable<'de>>,
    {
        follow(borrowing(bytes), Budget::of(self), path, GetView)
    }

    /// [`get_seq`] with these limits.
    #[inline(always)]
    pub fn get_seq<'de, P>(&self, bytes: &'de [u8], path: P) -> Result<Seq<'de, Item<P>>>
    where
        P: Locate<'de, Codec = Own, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
    {
        follow(borrowing(bytes), Budget::of(self), path, GetSeq::<P>(PhantomData))
    }
}

pub(super) struct Get<P>(PhantomData<P>);

impl<P> Get<P> {
    pub(super) const NEW: Self = Self(PhantomData);
}

impl<'de, P: FieldPath<Codec: Reads<'de, P::Target>>> Visit<'de, P::Target> for Get<P> {
    type Output = P::Target;

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<P::Target> {
        decoder.is_seeking = false;
        P::Codec::read(decoder, P::FIXED)
    }

    #[inline]
    fn absent<M: Member<'de, P::Target, N>, const N: usize>(self) -> Result<P::Target> {
        M::DEFAULT
            .map(|default| default())
            .ok_or_else(|| fault!(Absent, "the field has no default"))
    }
}

pub(super) struct GetView;

impl<'de, T: Viewable<'de>> Visit<'de, T> for GetView {
    type Output = T::View;

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<T::View> {
        decoder.is_seeking = false;
        decoder.read_as::<T::View, false>()
    }
}

struct GetSeq<P>(PhantomData<P>);

impl<'de, P: ToSequence<'de>> Visit<'de, P::Target> for GetSeq<P> {
    type Output = Seq<'de, Item<P>>;

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<Self::Output> {
        decoder.is_seeking = false;
        let count = P::open_sequence(decoder)?;
        if const { items_are_fixed::<P>() } {
            Seq::read::<true, S>(decoder, count)
        } else {
            Seq::read::<false, S>(decoder, count)
        }
    }
}
