//! Encoding batches.

use crate::stand_in::StandIns;
use crate::write::{Goal, Writer};
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use packline_codec::__backend::Counter;
use packline_codec::__backend::columns::{Gather, Node, Probe, gather_field};
use packline_codec::{Columnar, Config, Encoder, Result, Serialize, Sink};
use packline_wire::columns::Measure;

/// Encodes `rows` as one batch, for [size](Goal::Size).
///
/// ```
/// #[derive(Debug, PartialEq, packline::Serialize, packline::Deserialize, packline::Columnar)]
/// struct Line { code: u16, user: String }
///
/// let lines: Vec<_> = (0..1000).map(|_| Line { code: 200, user: "ada".into() }).collect();
/// let bytes = packline::columns::encode(&lines)?;
/// assert!(bytes.len() < 50);
/// assert_eq!(packline::columns::decode::<Line>(&bytes)?, lines);
/// # Ok::<(), packline::Error>(())
/// ```
pub fn encode<T: Columnar + Serialize>(rows: &[T]) -> Result<Vec<u8>> {
    let mut output =
        to_bytes(rows, &mut Encoder::new(Counter::<false>::default(), &Config::new()))?;
    output.shrink_to_fit();
    Ok(output)
}

/// The batch of `rows`, as a part of what `encoder` is writing.
pub(crate) fn to_bytes<T: Columnar + Serialize, S: Sink>(
    rows: &[T],
    encoder: &mut Encoder<S>,
) -> Result<Vec<u8>> {
    write_gathered(rows.len(), encoder, &|nodes, encoder| gather(nodes, rows, encoder))
}

type GatherAll<'g, S> = &'g dyn Fn(&mut Vec<Node>, &mut Encoder<S>) -> Result<()>;

/// The part of that which is compiled once for all types of rows.
#[inline(never)]
fn write_gathered<S: Sink>(
    count: usize,
    encoder: &mut Encoder<S>,
    gather: GatherAll<'_, S>,
) -> Result<Vec<u8>> {
    let (mut nodes, mut output) = (Vec::new(), Vec::new());
    gather(&mut nodes, encoder)?;
    let empty_elements = Writer::default().batch(&nodes, count, &mut output)?;
    encoder.count_empty(usize::try_from(empty_elements).unwrap_or(usize::MAX))?;
    Ok(output)
}

fn gather<T: Columnar + Serialize, S: Sink>(
    nodes: &mut Vec<Node>,
    rows: &[T],
    encoder: &mut Encoder<S>,
) -> Result<()> {
    let outcome = Gather::run(nodes, encoder, rows, |chunk, columns| {
        gather_field(chunk, columns, false, || Probe::<T>::WRITE)
    });
    // The row encoder meets the same fault, and knows its path. If each level of batches in batches
    // asked it, the time would double with each.
    let is_outermost = S::ONLY_COUNTS && encoder.sink.position() == 0;
    outcome.map_err(|error| match is_outermost || error.path().is_empty() {
        true => encoder.with_sink(Counter::<true>::default()).write(rows).err().unwrap_or(error),
        false => error,
    })
}

/// Gathers rows, and encodes them as a batch. It keeps its memory for the next batch.
///
/// ```
/// use packline::columns::{Builder, Goal};
///
/// let (mut builder, mut bytes) = (Builder::<(u32, bool)>::new().with_goal(Goal::Speed), Vec::new());
/// builder.push(&(7, true))?;
/// builder.extend(&[(8, false), (9, true)])?;
/// builder.finish(&mut bytes)?;
/// assert_eq!(packline::columns::decode::<(u32, bool)>(&bytes)?[2], (9, true));
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Builder<T> {
    nodes: Vec<Node>,
    len: usize,
    /// Whether the columns may hold a part of a row after the first `len`.
    is_torn: bool,
    used: EmptyElements,
    /// The same before the last push.
    used_before: EmptyElements,
    stand_ins: StandIns,
    config: Config,
    writer: Writer,
    rows: PhantomData<fn(&T)>,
}

/// How much of `max_empty_elements` the rows have used.
#[derive(Clone, Copy, Default)]
struct EmptyElements {
    /// In rows columns.
    in_rows: usize,
    /// In the others, as far as `last_row_len` has counted them.
    measured: usize,
}

impl<T> Builder<T> {
    /// An empty builder that works for [size](Goal::Size), with the default limits.
    pub fn new() -> Self {
        let (nodes, used, used_before, stand_ins, writer, config, rows) = Default::default();
        Self { nodes, len: 0, is_torn: false, used, used_before, stand_ins, config, writer, rows }
    }

    /// Sets the limits, which hold for each batch by itself.
    #[must_use]
    pub fn with_config(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Chooses between size and speed.
    #[must_use]
    pub fn with_goal(mut self, goal: Goal) -> Self {
        self.writer.goal = goal;
        self
    }

    /// The rows of the next batch so far.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Drops those rows.
    pub fn clear(&mut self) {
        Node::truncate(&mut self.nodes, 0);
        (self.len, self.is_torn, self.used) = (0, false, EmptyElements::default());
    }

    /// Appends the batch to `output`, and starts the next one. After an error, both are as they were.
    pub fn finish(&mut self, output: &mut Vec<u8>) -> Result<()> {
        self.write(self.writer.goal, output).map(|()| self.clear())
    }

    /// As `finish`, for any goal, and it keeps the rows.
    #[doc(hidden)]
    pub fn write(&mut self, goal: Goal, output: &mut Vec<u8>) -> Result<()> {
        let (start, mut encoder) = (output.len(), self.resume()?);
        let own_goal = core::mem::replace(&mut self.writer.goal, goal);
        let outcome = encoder.nested(|encoder| {
            let empty_elements = self.writer.batch(&self.nodes, self.len, output)?;
            encoder.count_empty(usize::try_from(empty_elements).unwrap_or(usize::MAX))
        });
        self.writer.goal = own_goal;
        outcome.inspect_err(|_| output.truncate(start))
    }

    /// Drops what a failure has left, and gives an encoder with what is left of the limits.
    fn resume(&mut self) -> Result<Encoder<Counter<false>>> {
        if core::mem::take(&mut self.is_torn) {
            Node::truncate(&mut self.nodes, self.len);
        }
        let mut encoder = Encoder::new(Counter::default(), &self.config);
        encoder.count_empty(self.used.in_rows).map(|()| encoder)
    }
}

impl<T: Columnar + Serialize> Builder<T> {
    /// Adds one row, or after an error none. [`extend`](Self::extend) is several times as fast.
    pub fn push(&mut self, row: &T) -> Result<()> {
        self.extend(core::slice::from_ref(row))
    }

    /// Adds all of `rows`, or after an error none. The error's path starts at their index in `rows`.
    pub fn extend(&mut self, rows: &[T]) -> Result<()> {
        self.add(rows)
    }
}

impl<T: Columnar> Builder<T> {
    /// As [`push`](Self::push), for a `T` with shorter lifetimes, or for a view: a type with the same
    /// fields and attributes that borrows what a `T` owns. Any other type is an error.
    ///
    /// ```
    /// #[derive(packline::Serialize, packline::Columnar)]
    /// struct Line<'a> { text: &'a str }
    ///
    /// let mut builder = packline::columns::Builder::<Line<'static>>::new();
    /// for number in 0..3 {
    ///     let text = number.to_string();
    ///     builder.push_as(&Line { text: &text })?;
    /// }
    /// assert!(builder.push_as(&7u8).is_err());
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn push_as<U: Columnar + Serialize>(&mut self, row: &U) -> Result<()> {
        self.stand_ins.check::<U, T>()?;
        self.add(core::slice::from_ref(row))
    }
}

impl<T> Builder<T> {
    /// As `push`, for a builder that must not name its rows' type. All rows must have the same columns.
    #[doc(hidden)]
    pub fn push_unchecked<U: Columnar + Serialize>(&mut self, row: &U) -> Result<()> {
        self.add(core::slice::from_ref(row))
    }

    /// The row bytes of the row that was just pushed, or a few more. `None` if `finish` could refuse the batch
    /// because of it. Call it after each push or after none.
    #[doc(hidden)]
    pub fn last_row_len(&mut self) -> Option<usize> {
        let mut measure = Measure::default();
        let len = measure.rows(&self.nodes, 1);
        self.used.measured = self.used.measured.saturating_add(measure.empty_elements);
        let empty_elements = self.used.measured.saturating_add(self.used.in_rows);
        (!measure.is_too_deep && empty_elements <= self.config.max_empty_elements()).then_some(len)
    }

    /// Takes back the row that was just pushed, and if it was `large` its memory too.
    #[doc(hidden)]
    pub fn pop(&mut self, large: bool) {
        (self.len, self.used) = (self.len - 1, self.used_before);
        Node::truncate(&mut self.nodes, self.len);
        self.nodes.iter_mut().filter(|_| large).for_each(Node::shrink);
    }

    fn add<U: Columnar + Serialize>(&mut self, rows: &[U]) -> Result<()> {
        let mut encoder = self.resume()?;
        let before = encoder.empty_elements_left();
        self.is_torn = true;
        gather(&mut self.nodes, rows, &mut encoder)?;
        self.is_torn = false;
        self.len = self.len.saturating_add(rows.len());
        self.used_before = self.used;
        self.used.in_rows += before - encoder.empty_elements_left();
        Ok(())
    }
}

impl<T> Default for Builder<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Builder<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { len, writer: Writer { goal, .. }, .. } = self;
        formatter
            .debug_struct("Builder")
            .field("len", len)
            .field("goal", goal)
            .finish_non_exhaustive()
    }
}
