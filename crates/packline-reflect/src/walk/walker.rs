//! The state of a walk, and its limits.

use super::event::{Event, Group, Path, Step, Visitor};
use crate::plan::{Id, Plan};
use packline_codec::__backend::too_deep;
use packline_codec::{Config, Decoder, Error, Result, Source, fault};
use std::ops::Range;

/// A stream, or a row of a batch. Nothing is borrowed from it.
pub trait Input: Source<'static> {}

impl<S: Source<'static>> Input for S {}

pub struct Walker<'p, V> {
    pub plan: &'p Plan,
    pub config: Config,
    visitor: V,
    /// An error leaves it where that arose.
    path: Vec<Step<'p>>,
    /// How often each named type is open. A schema shows no pointers, but each repeat has one.
    open_types: Vec<usize>,
    /// How many parts took no bytes.
    empty_parts: u64,
    /// Where the outermost batch lies, while its rows are read. They have no place in the input.
    pub batch: Option<Range<usize>>,
    /// The buffer for strings.
    pub text: String,
    /// The error for the first opaque field that was passed over.
    pub opaque: Option<Error>,
}

impl<'p, V: Visitor> Walker<'p, V> {
    pub fn new(plan: &'p Plan, config: &Config, visitor: V) -> Self {
        Self {
            plan,
            config: config.with_canonical(false),
            visitor,
            path: Vec::new(),
            open_types: vec![0; plan.named_count],
            empty_parts: 0,
            batch: None,
            text: String::new(),
            opaque: None,
        }
    }

    /// Emits an event for the bytes from `start` to the input's position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn emit<S: Input>(
        &mut self,
        input: &Decoder<S>,
        start: usize,
        event: Event<'_>,
    ) -> Result<()> {
        self.emit_range(start..input.position(), event)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn emit_range(&mut self, range: Range<usize>, event: Event<'_>) -> Result<()> {
        let range = self.batch.as_ref().map_or(range, |batch| batch.end..batch.end);
        self.visitor.visit(event, range, Path(&self.path))
    }

    /// Emits an event that stands for no bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mark<S: Input>(&mut self, input: &Decoder<S>, event: Event<'_>) -> Result<()> {
        self.emit(input, input.position(), event)
    }

    /// Runs `read` between the events of a group whose header began at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn group<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        start: usize,
        group: Group<'_>,
        read: impl FnOnce(&mut Self, &mut Decoder<S>) -> Result<()>,
    ) -> Result<()> {
        self.emit(input, start, Event::Begin(group))?;
        read(self, input)?;
        self.mark(input, Event::End(group))
    }

    /// Runs `read` one step further down the path.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(&mut self, step: Step<'p>, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.path.push(step);
        read(self)?;
        self.path.pop();
        Ok(())
    }

    /// Gives `error` the path at which the walk stands.
    pub fn locate(&self, error: Error) -> Error {
        error.with_path_text(Path(&self.path).to_string())
    }

    pub fn enter(&mut self, id: Id, position: usize) -> Result<()> {
        match self.open_types.get_mut(id.0) {
            Some(open) if *open > self.config.max_depth() => return Err(too_deep().at(position)),
            Some(open) => *open += 1,
            None => {}
        }
        Ok(())
    }

    pub fn leave(&mut self, id: Id) {
        if let Some(open) = self.open_types.get_mut(id.0) {
            *open -= 1;
        }
    }

    /// Bounds the parts that take no bytes, since a file can define a struct of 2^100 of them. The
    /// bound grows with the bytes read, so that a `PhantomData` in each of many records passes.
    pub fn count_empty_part(&mut self, position: usize) -> Result<()> {
        let free = (self.config.max_empty_elements() as u64).max(1024).saturating_mul(8);
        self.empty_parts += 1;
        if self.empty_parts.saturating_sub(free) / 64 > position as u64 {
            return Err(fault!(
                LimitExceeded,
                "fields that take no bytes far exceed max_empty_elements";
                "see Config::with_max_empty_elements",
            )
            .at(position));
        }
        Ok(())
    }
}
