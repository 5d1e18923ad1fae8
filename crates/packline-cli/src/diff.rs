//! `packline diff`.

use crate::failure::{Failure, Status};
use crate::input::read_schema;
use crate::output::Output;
use packline::schema::compare;
use std::path::Path;

pub fn run(old: &Path, new: &Path, output: &mut Output) -> Result<Status, Failure> {
    let report = compare(&read_schema(old)?, &read_schema(new)?);
    output.conclude(&report, if report.is_compatible() { Status::Fine } else { Status::Bad })
}
