//! `packline verify` on a log.

use super::loss::Loss;
use super::open::{Log, Schemas};
use crate::failure::{Failure, Status, Undecodable, require_whole};
use crate::output::Output;
use packline::Config;
use packline::logfile::__backend::{Block, Entry};
use packline::schema::__backend::Reader;

/// Checks each block, and decodes each record.
pub fn run(
    mut log: Log,
    mut schemas: Schemas,
    config: &Config,
    output: &mut Output,
) -> Result<Status, Failure> {
    log.show_progress();
    let mut undecodable = Undecodable::default();
    let (mut intact, mut lost, mut damaged) = (0u64, Loss::default(), 0u64);
    log.all(|entry, bar| {
        let line = match entry {
            Entry::Block(mut block) => {
                let numbers = block.records();
                intact += numbers.end - numbers.start;
                let Err(error) = check(&mut block, &mut schemas, config, &mut undecodable) else {
                    return Ok(());
                };
                let failure = Failure::at(format_args!("records {numbers:?}"), &error);
                let line =
                    format!("unreadable: {}", failure.message.as_deref().unwrap_or_default());
                undecodable.add(numbers.end - numbers.start, failure);
                line
            }
            Entry::Damage(damage) => {
                lost.add(&damage);
                damaged += 1;
                format!("damaged: {damage}")
            }
            Entry::Gap(_) => return Ok(()),
        };
        bar.without_bar(|| output.print_now(&line))
    })?;

    let len = log.reader.file_len();
    let (verdict, status) = match (damaged, log.torn_tail()) {
        (0, None) => (format!("clean: {intact} record(s), {len} byte(s)"), Status::Fine),
        (0, Some(tail)) => {
            let advice = "A crash, a running writer or a cut copy leaves this. The next writer saves \
                          those bytes beside the file, and cuts them.";
            (format!("torn: {intact} intact record(s); {tail}\n{advice}"), Status::Torn)
        }
        (_, tail) => {
            let logs = log.parts(config)?.len();
            lost.is_open_ended |= tail.is_some() || logs > 1;
            let tail = tail.map(|tail| format!("torn: {tail}\n")).unwrap_or_default();
            let advice = match logs {
                ..=1 => "To copy the intact records".into(),
                _ => format!("The file has {logs} logs, and readers see the first. To join them"),
            };
            let verdict = format!(
                "{tail}corrupt: {intact} intact record(s), {lost}, and {damaged} damaged \
                 range(s) in {len} byte(s)\n{advice}: packline salvage FILE COPY"
            );
            (verdict, Status::Bad)
        }
    };
    let summary = format!("{verdict}\n{}", undecodable.summary(intact));
    output.conclude(&summary, undecodable.status.and(status))
}

/// An error is that of the whole block.
fn check(
    block: &mut Block<'_>,
    schemas: &mut Schemas,
    config: &Config,
    undecodable: &mut Undecodable,
) -> packline::Result<()> {
    let (schema, numbers) = (schemas.of(block)?, block.records());
    block.check_bounds()?;
    let reader = Reader::new(&schema, config);
    if block.batch()?.is_some_and(|batch| reader.accepts_columns(batch)) {
        return Ok(());
    }
    for (row, number) in block.rows()?.zip(numbers) {
        if let Err(error) = reader.validate(row).and_then(require_whole) {
            undecodable.add(1, Failure::at(format_args!("record {number}"), &error));
        }
    }
    Ok(())
}
