//! Going through the records of a log, for `json` and `inspect`.

use super::open::{Log, Schemas};
use crate::args::{Records, Values};
use crate::failure::{Failure, Status};
use crate::frames::Frame;
use crate::input::handle_of;
use crate::output::{Output, is_stdout_closed};
use crate::progress::Progress;
use packline::Config;
use packline::logfile::__backend::{Block, Entry};
use packline::schema::__backend::{Coverage, Reader};
use packline::schema::Schema;
use same_file::Handle;
use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::thread;
use std::time::Duration;

/// How long `--follow` waits before it looks at the file again.
const PAUSE: Duration = Duration::from_millis(100);

/// Has `print` print the records that `records` selects, and reports failures as `--keep-going` says.
pub fn print_each(
    mut log: Log,
    (path, given): (&Path, Option<Schema>),
    values: &Values,
    records: &Records,
    output: &mut Output,
    print: impl FnMut(&Reader<'_>, &Frame<'_>, &mut Output) -> packline::Result<Coverage>,
) -> Result<Status, Failure> {
    let mut printer = Printer {
        name: log.name.clone(),
        output,
        print,
        schemas: Schemas::new(given, values.accept_rename),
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
    let (mut is_sought, mut successor) = (printer.from == 0, None);
    loop {
        if !is_sought && (!records.follow || printer.from <= log.reader.len()) {
            log.reader.seek(printer.from).map_err(|error| Failure::at(&log.name, &error))?;
            is_sought = true;
        }
        if printer.left == 0 || is_sought && log.each(|it, bar| printer.entry(it, bar))?.is_break()
        {
            break;
        }
        if !records.follow {
            if let Some(tail) = log.torn_tail() {
                printer.report(Failure::note(format!("{}: {tail}", log.name)), &log.progress)?;
            }
            break;
        }
        if let Some(file) = successor.take() {
            log = Log::in_file(log.name, file, &printer.config)?;
            let note = format!("{}: the name is now that of another log; reading that", log.name);
            printer.report(Failure::note(note), &log.progress)?;
            printer.from = if is_sought { 0 } else { printer.from };
            continue;
        }
        printer.output.flush().map_err(|error| Failure::of_output(&error))?;
        if is_stdout_closed() {
            break;
        }
        thread::sleep(PAUSE);
        // Before the refresh, so that the old file is read to its end.
        successor = other_file_at(path, &log.file);
        if let Err(error) = log.reader.refresh() {
            printer.pass_over(Failure::at(&log.name, &error), &log.progress)?;
        }
    }
    Ok(printer.status)
}

/// The file that has taken the name of `old`. While that is empty, the writer may still have `old`.
fn other_file_at(path: &Path, old: &File) -> Option<File> {
    let (new, old) = (handle_of(path)?, old.try_clone().and_then(Handle::from_file).ok()?);
    let has_bytes = new.as_file().metadata().is_ok_and(|about| about.len() > 0);
    new.as_file().try_clone().ok().filter(|_| new != old && has_bytes)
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
