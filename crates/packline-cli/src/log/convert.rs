//! `packline convert`.

use super::open::Source;
use super::write::Target;
use crate::args::Convert;
use crate::failure::{Failure, Status};
use crate::frames::{Frames, print_each};
use crate::input::read_schema;
use crate::output::Output;
use packline::ErrorKind;
use packline::schema::__backend::{Coverage, Reader};

pub fn run(convert: &Convert, output: &mut Output) -> Result<Status, Failure> {
    let (schema, config) = (read_schema(&convert.schema)?, convert.limits.config());
    let input = match Source::open(&convert.input, &config)? {
        Source::Log(log) => {
            return Err(Failure::trouble(format!("{}: it is a log already", log.name)));
        }
        Source::Other(input) => input.with_progress(),
    };
    let (name, reader) = (input.name.clone(), Reader::new(&schema, &config));
    let (mut status, mut count) = (Status::Fine, 0u64);
    let target = Target { path: &convert.output, schema: &schema, layout: convert.layout, config };
    target.create(&convert.input, |append| {
        let frames = Frames::checked(config, convert.keep_going);
        let outcome = print_each(input, frames, output, |frame, _| {
            // A log with another type's schema would be misread for good. An opaque field only
            // leaves a part unchecked.
            match reader.validate(frame.payload) {
                Err(error) if error.kind() != ErrorKind::Unsupported => return Err(error),
                _ => append(frame.payload)?,
            }
            count += 1;
            Ok(Coverage::Whole)
        });
        status = outcome.map_err(|mut failure| {
            if let (true, Some(message)) = (failure.is_of_data(), &mut failure.message) {
                *message += "; nothing was written, and --keep-going leaves such frames out";
            }
            failure
        })?;
        match count == 0 && status != Status::Fine {
            true => Err(Failure::bad(format!("{name}: no frame is an intact value of the schema"))),
            false => Ok(()),
        }
    })?;
    output.conclude(&format!("converted: {count} record(s)"), status)
}
