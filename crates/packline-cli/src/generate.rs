//! `packline generate`.

use crate::args::{Generate, Lang};
use crate::destination::{refuse_overwriting, write_to};
use crate::failure::{Failure, Status};
use crate::input::read_schema;
use crate::output::Output;
use packline::codegen::{__refusals, Language, generate};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

pub fn run(args: &Generate, output: &mut Output) -> Result<Status, Failure> {
    let language = match args.lang {
        Lang::Typescript => Language::TypeScript,
        Lang::Python => Language::Python,
    };
    let schema = read_schema(&args.schema)?;
    let code = generate(&schema, language).map_err(|error| {
        let message = Some(format!("{}: {error}", args.schema.display()));
        Failure { status: Status::Undecided, message }
    })?;
    match args.output.as_deref().filter(|&path| path != "-") {
        Some(path) => update(path, &code, args, output),
        None if args.check => Err(Failure::trouble("--check needs a file after -o".into())),
        None => write(Path::new("-"), &code, output),
    }?;
    for refusal in __refusals(&schema) {
        Failure::note(format!("note: {refusal}")).report();
    }
    Ok(Status::Fine)
}

fn update(path: &Path, code: &str, args: &Generate, stdout: &mut Output) -> Result<(), Failure> {
    let name = path.display();
    let trouble = |error: io::Error| Failure::trouble(format!("{name}: {error}"));
    // Reading a pipe or a device could wait for ever.
    let old = path
        .is_file()
        .then(|| read_start(path, 2 * code.len() + 8))
        .transpose()
        .map_err(trouble)?;
    match old {
        // An untouched file sets off no build that watches it.
        Some(old) if is_same_text(&old, code) => Ok(()),
        _ if args.check => {
            let state = if old.is_some() { "is out of date" } else { "does not exist" };
            let message = Some(format!("{name} {state}; run this command without --check"));
            Err(Failure { status: Status::Bad, message })
        }
        Some(_) if refuse_overwriting(path, &[&args.schema]).is_err() => {
            Err(Failure::trouble(format!("{name} is the schema; name another file after -o")))
        }
        _ => write(path, code, stdout),
    }
}

fn write(path: &Path, code: &str, stdout: &mut Output) -> Result<(), Failure> {
    write_to(path, None, stdout, |output| {
        output.write_all(code.as_bytes()).map_err(|error| Failure::of_output(&error))
    })
}

/// The file may be a large one that was named by mistake.
fn read_start(path: &Path, len: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(len as u64).read_to_end(&mut start).map(|_| start)
}

/// A checkout or an editor may have changed the line ends, or added a byte order mark.
fn is_same_text(file: &[u8], code: &str) -> bool {
    str::from_utf8(file)
        .is_ok_and(|text| text.trim_start_matches('\u{feff}').lines().eq(code.lines()))
}
