//! Rust's error for a malformed payload.

use crate::budget::with_stack;
use crate::failure::Failure;
use crate::types::Table;
use packline_codec::Config;
use packline_reflect::__plan::{Id, plan_of, walk};
use pyo3::prelude::*;
use std::io::{self, BufRead, Read};

/// How many bytes are read between two looks for Ctrl-C.
const PIECE: usize = 1 << 20;

#[cold]
pub fn explain(
    py: Python<'_>,
    table: &Table,
    id: Id,
    payload: &[u8],
    config: &Config,
) -> Option<Failure> {
    // The model's pointers would show in the path. The schema numbers its named types alike.
    let plan = plan_of(&table.schema);
    let id = if id.0 < plan.named_count { id } else { plan.root };
    let mut input = Interruptible { py, rest: payload, unchecked: 0 };
    let outcome = with_stack(config, |config| walk(plan, id, &mut input, config, ()));
    outcome.err().map(Failure::from)
}

struct Interruptible<'a, 'py> {
    py: Python<'py>,
    rest: &'a [u8],
    unchecked: usize,
}

impl BufRead for Interruptible<'_, '_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unchecked >= PIECE {
            self.unchecked = 0;
            self.py.check_signals().map_err(io::Error::other)?;
        }
        Ok(&self.rest[..self.rest.len().min(PIECE - self.unchecked)])
    }

    fn consume(&mut self, len: usize) {
        (self.rest, self.unchecked) = (&self.rest[len..], self.unchecked + len);
    }
}

impl Read for Interruptible<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&len| self.consume(len))
    }
}
