//! The state of writing one payload, and its limits.

use super::tree::Value;
use crate::plan::{Id, Plan};
use crate::walk::{Path, Step};
use packline_codec::__backend::SliceSource;
use packline_codec::{Config, Decoder, Error, Result, Serialize};
use std::collections::BTreeSet;

pub struct Writer<'p> {
    pub plan: &'p Plan,
    pub config: Config,
    /// Whether an older version is raised to the schema's.
    pub upgrades: bool,
    pub output: &'p mut Vec<u8>,
    pub skipped_upgrades: &'p mut BTreeSet<Id>,
    /// An error leaves it where that arose.
    path: Vec<Step<'p>>,
    /// The fewest levels that a Rust type can have here, as `max_depth` counts them.
    depth: usize,
    /// For each named type that is open, the depth inside its innermost value.
    open_at: Vec<Option<usize>>,
    /// Reads nothing. It only watches the stack, with the allowance that a reader has.
    stack: Decoder<SliceSource<'static>>,
}

impl<'p> Writer<'p> {
    pub fn new(
        plan: &'p Plan,
        config: &Config,
        upgrades: bool,
        output: &'p mut Vec<u8>,
        skipped_upgrades: &'p mut BTreeSet<Id>,
    ) -> Self {
        Self {
            plan,
            config: config.with_canonical(false),
            upgrades,
            output,
            skipped_upgrades,
            path: Vec::new(),
            depth: 0,
            open_at: vec![None; plan.named_count],
            stack: Decoder::from_slice(&[], config),
        }
    }

    /// Runs `write`, and gives its error the path at which that arose.
    pub fn located(mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        write(&mut self).map_err(|error| error.with_path_text(Path(&self.path).to_string()))
    }

    /// Runs `write` one step further down the path.
    pub fn at<T>(
        &mut self,
        step: Step<'p>,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.path.push(step);
        write(self).inspect(|_| _ = self.path.pop())
    }

    /// Runs `write` for a `value` of the type `id`.
    ///
    /// A schema shows no pointers, but a type that holds itself with no collection between has one.
    pub fn inside(
        &mut self,
        id: Id,
        value: Value<'_>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.stack.check_stack(0).map_err(|_| too_deep(value))?;
        let Some(&outer) = self.open_at.get(id.0) else { return write(self) };
        self.deeper(usize::from(outer == Some(self.depth)), value, |writer| {
            writer.open_at[id.0] = Some(writer.depth);
            write(writer).inspect(|()| writer.open_at[id.0] = outer)
        })
    }

    /// Runs `write` for a `value` that lies `levels` deeper.
    pub fn deeper(
        &mut self,
        levels: usize,
        value: Value<'_>,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.depth += levels;
        if self.depth > self.config.max_depth() {
            return Err(too_deep(value));
        }
        write(self).inspect(|()| self.depth -= levels)
    }

    /// Appends `value` as its Rust type is encoded.
    pub fn put(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        packline_codec::encode_append(value, self.output)
    }

    pub fn put_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.output.try_reserve(bytes.len()).map_err(|_| Error::out_of_memory())?;
        self.output.extend_from_slice(bytes);
        Ok(())
    }

    /// Appends the length of what `write` appends, and then that.
    pub fn body(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.output.len();
        write(self)?;
        let len = self.output.len() - start;
        self.put(&len)?;
        let prefix_len = self.output.len() - start - len;
        self.output[start..].rotate_right(prefix_len);
        Ok(())
    }
}

#[cold]
fn too_deep(value: Value<'_>) -> Error {
    refuse!(LimitExceeded at value.place(), "the value is nested deeper than max_depth allows";
        "see Config::with_max_depth")
}
