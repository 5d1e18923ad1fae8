//! Going through the records of a log, for `json` and `inspect`.

use super::open::{Log, Schemas};
use crate::args::{Records, Values};
use crate::failure::{Failure, Status};
use crate::frames::Frame;
use crate::output::Output;
use crate::progress::Progress;
use packline::Config;
use packline::logfile::__backend::{Block, Entry};
use packline::schema::__backend::{Coverage, Reader};
use packline::schema::Schema;
use std::io::Write;
use std::ops::ControlFlow;
use std::thread;
use std::time::Duration;

/// How long `--follow` waits before it looks at the file again.
const PAUSE: Duration = Duration::from_millis(100);

/// Has `print` print the records that `records` selects, and reports failures as `--keep-going` says.
pub fn print_each(
    mut log: Log,
    given: Option<Schema>,
    values: &Values,
    records: &Records,
    output: &mut Output,
    print: impl FnMut(&Reader<'_>, &Frame<'_>, &mut Output) -> packline::Result<Coverage>,
) -> Result<Status, Failure> {
    let mut printer = Printer {
        name: log.name.clone(),
        output,
        print,
        schemas: Schemas::new(given),
        config: values.limits.config(),
        keep_going: values.keep_going,
        from: records.from.unwrap_or(0),
        left: records.limit.unwrap_or(u64::MAX),
        status: Status::Fine,
        has_met_opaque: false,
    };
    if !records.follow {
        log.progress = Progress::unless_output_shows(Some(log.reader.file_len()));
    }
    if let Some(from @ 1..) = records.from {
        while records.follow && log.reader.len() < from {
            printer.wait(&mut log)?;
        }
        log.reader.seek(from).map_err(|error| Failure::at(&log.name, &error))?;
    }
    while printer.left > 0 && log.each(|entry, bar| printer.entry(entry, bar))?.is_continue() {
        if !records.follow {
            if let Some(tail) = log.torn_tail() {
                printer.report(Failure::note(format!("{}: {tail}", log.name)), &log.progress)?;
            }
            break;
        }
        printer.wait(&mut log)?;
    }
    Ok(printer.status)
}

struct Printer<'o, P> {
    name: String,
    output: &'o mut Output,
    print: P,
    schemas: Schemas,
    config: Config,
    keep_going: bool,
    /// The first number to print, and how many records may still be printed.
    from: u64,
    left: u64,
    status: Status,
    has_met_opaque: bool,
}

impl<P> Printer<'_, P>
where
    P: FnMut(&Reader<'_>, &Frame<'_>, &mut Output) -> packline::Result<Coverage>,
{
    fn entry(&mut self, entry: Entry<'_>, bar: &Progress) -> Result<ControlFlow<()>, Failure> {
        match entry {
            Entry::Block(mut block) => self.block(&mut block, bar)?,
            Entry::Damage(damage) if damage.lost.is_empty() && !damage.is_open_ended => {
                self.report(Failure::note(format!("{}: {damage}", self.name)), bar)?
            }
            Entry::Damage(damage) => {
                let advice = if self.keep_going { "" } else { "; --keep-going reads past that" };
                self.pass_over(Failure::bad(format!("{}: {damage}{advice}", self.name)), bar)?
            }
            Entry::Gap(_) => {}
        }
        Ok(if self.left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn block(&mut self, block: &mut Block<'_>, bar: &Progress) -> Result<(), Failure> {
        let numbers = block.records();
        let schema = match self.schemas.of(block) {
            Ok(schema) => schema,
            Err(error) => {
                let place = format_args!("{}: records {numbers:?}", self.name);
                return self.pass_over(Failure::at(place, &error), bar);
            }
        };
        let rows = match block.rows() {
            Ok(rows) => rows,
            Err(error) => return self.pass_over(Failure::at(&self.name, &error), bar),
        };
        let (reader, from) = (Reader::new(&schema, &self.config), self.from);
        for (payload, number) in rows.zip(numbers).filter(|&(_, number)| number >= from) {
            let end = payload.len() as u64;
            let record = Frame { noun: "record", number, start: 0, payload_start: 0, end, payload };
            let failure =
                |error| Failure::at(format_args!("{}: record {number}", self.name), error);
            match &(self.print)(&reader, &record, self.output) {
                Err(error) => {
                    self.pass_over(failure(error), bar)?;
                    continue;
                }
                // Most records will have that field, so it is named once.
                Ok(Coverage::Opaque(error)) if !self.has_met_opaque => {
                    self.report(failure(error), bar)?;
                    self.has_met_opaque = true;
                }
                Ok(_) => {}
            }
            self.left -= 1;
            if self.left == 0 {
                break;
            }
        }
        Ok(())
    }

    fn wait(&mut self, log: &mut Log) -> Result<(), Failure> {
        self.output.flush().map_err(|error| Failure::of_output(&error))?;
        thread::sleep(PAUSE);
        let refreshed = log.reader.refresh();
        refreshed.or_else(|error| self.pass_over(Failure::at(&log.name, &error), &log.progress))
    }

    fn pass_over(&mut self, failure: Failure, bar: &Progress) -> Result<(), Failure> {
        if self.keep_going && failure.is_of_data() {
            self.report(failure, bar)
        } else {
            Err(failure)
        }
    }

    fn report(&mut self, failure: Failure, bar: &Progress) -> Result<(), Failure> {
        self.status = self.status.and(failure.report_after(self.output, bar)?);
        Ok(())
    }
}
