//! Finding the values that `inspect` and `json` print: one alone, frames, or the records of a log.

use crate::args::{Framing, Records, Values};
use crate::failure::{Failure, Status, require_whole};
use crate::frames::{self, Frame, Frames};
use crate::input::{Input, is_dash};
use crate::log::{Log, Source, records};
use crate::output::Output;
use crate::text::Alphabet;
use packline::frame::FrameReader;
use packline::logfile::__backend::is_log;
use packline::schema::__backend::{Coverage, Reader};
use packline::schema::Schema;
use std::fs::File;
use std::path::Path;

pub fn print(
    (path, schema): (&Path, Option<Schema>),
    values: &Values,
    records: &Records,
    output: &mut Output,
    print_value: impl FnOnce(&Reader<'_>, &mut Input, &mut Output) -> packline::Result<Coverage>,
    mut print_frame: impl FnMut(&Reader<'_>, &Frame<'_>, &mut Output) -> packline::Result<Coverage>,
) -> Result<Status, Failure> {
    let (config, alphabet) = (values.limits.config(), Alphabet::of(&values.text));
    let input = match open(path, values, records, alphabet.is_some())? {
        Source::Log(log) => {
            return records::print_each(*log, (path, schema), values, records, output, print_frame);
        }
        Source::Other(input) => input,
    };
    let not_a_log = |so| Failure::trouble(format!("{}: it is no log file, so {so}", input.name));
    let schema = schema.ok_or_else(|| not_a_log("it needs --schema"))?;
    if *records != Records::default() {
        return Err(not_a_log("--from, --limit and --follow do not apply"));
    }
    if values.keep_going && values.frames.is_none() {
        return Err(not_a_log("--keep-going needs --frames"));
    }
    let input = match &alphabet {
        Some(alphabet) if values.frames != Some(Framing::Lines) => {
            alphabet.decode_all(input, config.max_alloc() as u64)?
        }
        _ => input,
    };
    let (mut input, reader) =
        (input.with_progress_unless_output_shows(), Reader::new(&schema, &config));
    let Some(framing) = values.frames else {
        return print_value(&reader, &mut input, output)
            .and_then(require_whole)
            .map(|()| Status::Fine)
            .map_err(|error| {
                suggest_checked_frames(Failure::at(&input.name, &error), path, values)
            });
    };
    let takes_empty_payload = reader.validate(&[][..]).is_ok();
    let frames =
        Frames { framing, config, keep_going: values.keep_going, alphabet, takes_empty_payload };
    frames::print_each(input, frames, output, |frame, output| print_frame(&reader, frame, output))
        .map_err(|failure| suggest_checked_frames(failure, path, values))
}

/// Checked frames that are read as anything else give an error that does not point to the cause.
fn suggest_checked_frames(mut failure: Failure, path: &Path, values: &Values) -> Failure {
    let starts_with_frame = |file| {
        let mut frames = FrameReader::checked(file).with_config(values.limits.config());
        matches!(frames.read_payload(), Ok(Some(_)))
    };
    // Only a regular file can be read again.
    if failure.is_of_data()
        && values.frames != Some(Framing::Checked)
        && !is_dash(path)
        && path.is_file()
        && File::open(path).is_ok_and(starts_with_frame)
        && let Some(message) = &mut failure.message
    {
        message.push_str("; the file starts with a checked frame, so give --frames checked");
    }
    failure
}

fn open(path: &Path, values: &Values, records: &Records, is_text: bool) -> Result<Source, Failure> {
    let config = values.limits.config();
    if records.follow && (is_dash(path) || path.exists() && !path.is_file()) {
        return Err(Failure::trouble("--follow needs the name of a log file".into()));
    }
    let is_one_value =
        values.schema.is_some() && !values.keep_going && *records == Records::default();
    match values.frames {
        Some(Framing::Log) => Log::open(path, &config).map(|log| Source::Log(log.into())),
        // The log to follow may not have its header yet.
        None if records.follow => Log::open(path, &config).map(|log| Source::Log(log.into())),
        None if !is_text && !is_one_value => Source::search(path, &config),
        None if !is_text => Source::open(path, &config),
        Some(_) if !is_dash(path) && is_log(path).unwrap_or(false) => {
            Err(Failure::of_file(path, "it is a log file, so leave out --frames"))
        }
        _ => Input::open(path).map(Source::Other),
    }
}
