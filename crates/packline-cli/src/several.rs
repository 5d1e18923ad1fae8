//! Running a command on each of several files.

use crate::failure::{Failure, Status};
use crate::output::{Output, Safe};
use crate::progress::Progress;
use packline::arrow::__backend::expand_directories;
use std::error::Error;
use std::path::{Path, PathBuf};

/// Puts the logs of each directory in its place.
pub fn expand(files: &mut Vec<PathBuf>) -> Result<(), Failure> {
    *files = expand_directories(files)
        .map_err(|error| Failure::trouble(error.source().unwrap_or(&error).to_string()))?;
    Ok(())
}

/// Has `report` print a report on each file, under its name if there are several. A failure ends only
/// that file's report.
pub fn report_each(
    files: &[PathBuf],
    output: &mut Output,
    mut report: impl FnMut(&Path, &mut Output) -> Result<Status, Failure>,
) -> Result<Status, Failure> {
    let mut gap = "";
    run_each(files, true, output, |file, output| {
        if files.len() > 1 {
            output.print_now(&format!("{gap}==> {} <==", Safe(&file.display().to_string())))?;
            gap = "\n";
        }
        report(file, output)
    })
}

/// Gives the gravest status of all files.
pub fn run_each(
    files: &[PathBuf],
    keep_going: bool,
    output: &mut Output,
    mut run: impl FnMut(&Path, &mut Output) -> Result<Status, Failure>,
) -> Result<Status, Failure> {
    const BY_GRAVITY: [Status; 5] =
        [Status::Fine, Status::Torn, Status::Undecided, Status::Bad, Status::Trouble];
    let mut gravest = Status::Fine;
    for file in files {
        let (status, is_last) = match run(file, output) {
            Ok(status) => (status, false),
            Err(failure) if files.len() == 1 => return Err(failure),
            // A failure without a message is that of a closed output.
            Err(failure) if !keep_going || failure.message.is_none() => {
                (failure.report_after(output, &Progress::default()).unwrap_or(failure.status), true)
            }
            Err(failure) => (failure.report_after(output, &Progress::default())?, false),
        };
        gravest =
            std::cmp::max_by_key(gravest, status, |it| BY_GRAVITY.iter().position(|at| at == it));
        if is_last {
            break;
        }
    }
    Ok(gravest)
}
