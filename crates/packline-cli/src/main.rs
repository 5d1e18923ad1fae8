//! The `packline` command.

#![forbid(unsafe_code)]

mod args;
mod destination;
mod diff;
mod encode;
mod export;
mod failure;
mod frames;
mod generate;
mod import;
mod input;
mod inspect;
mod json;
mod log;
mod output;
mod progress;
mod section;
mod several;
mod text;
mod values;
mod verify;

use args::{Cli, Command};
use clap::Parser;
use destination::refuse_overwriting;
use failure::{Failure, Status};
use output::{Output, Safe};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{panic, thread};

fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(Cli { mut command }) => match command.files_mut().map(several::expand) {
            Some(Err(failure)) => failure.report(),
            _ => run_with_stack(&command),
        },
        Err(usage) if usage.use_stderr() => {
            // It quotes the arguments, which may hold anything.
            for line in usage.to_string().lines() {
                let _ = writeln!(io::stderr(), "{}", Safe(line));
            }
            Status::Trouble
        }
        Err(help) => {
            with_output(|output| output.conclude(&help.to_string().trim_end(), Status::Fine))
        }
    };
    ExitCode::from(status as u8)
}

/// Gives the decoder the stack that `Config::with_max_depth` asks for, which the main thread may lack.
fn run_with_stack(command: &Command) -> Status {
    let stack = (8 << 20) + command.max_depth() * (16 << 10);
    thread::scope(|scope| {
        let work = || with_output(|output| run(command, output));
        match thread::Builder::new().stack_size(stack).spawn_scoped(scope, work) {
            Ok(worker) => worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
            Err(error) => {
                Failure::trouble(format!("cannot get a stack of {stack} bytes: {error}")).report()
            }
        }
    })
}

fn with_output(work: impl FnOnce(&mut Output) -> Result<Status, Failure>) -> Status {
    let mut output = Output::stdout();
    let outcome = work(&mut output);
    // What could be read comes before the message that says why the rest could not.
    let flushed = output.flush().map_err(|error| Failure::of_output(&error).report());
    let status = outcome.unwrap_or_else(|failure| failure.report());
    if flushed == Err(Status::Trouble) { Status::Trouble } else { status }
}

fn run(command: &Command, output: &mut Output) -> Result<Status, Failure> {
    let inputs = command.inputs();
    if inputs.iter().filter(|path| input::is_dash(path)).count() > 1 {
        return Err(Failure::trouble("only one of the files can be standard input".into()));
    }
    refuse_overwriting(Path::new("-"), &inputs)?;
    match command {
        Command::Inspect(inspect) => inspect::run(inspect, output),
        Command::Json(json) => json::run(json, output),
        Command::Encode(encode) => encode::run(encode, output),
        Command::Diff { old, new } => diff::run(old, new, output),
        Command::Generate(args) => generate::run(args, output),
        Command::Verify(verify) => verify::run(verify, output),
        Command::Info(info) => log::info::run(info, output),
        Command::Salvage(salvage) => log::salvage::run(salvage, output),
        Command::Compact(compact) => log::compact::run(compact, output),
        Command::Export(args) => export::run(args, output),
        Command::Import(args) => import::run(args, output),
        Command::Convert(convert) => log::convert::run(convert, output),
    }
}
