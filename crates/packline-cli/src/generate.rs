//! `packline generate`.

use crate::args::{Generate, Lang};
use crate::failure::{Failure, Status};
use crate::input::read_schema;
use crate::output::Output;
use packline::codegen::{Language, generate};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub fn run(args: &Generate, output: &mut Output) -> Result<Status, Failure> {
    let language = match args.lang {
        Lang::Typescript => Language::TypeScript,
        Lang::Python => Language::Python,
    };
    let code = generate(&read_schema(&args.schema, Path::new(""))?, language).map_err(|error| {
        let message = Some(format!("{}: {error}", args.schema.display()));
        Failure { status: Status::Undecided, message }
    })?;
    match args.output.as_deref().filter(|&path| path != "-") {
        Some(path) => update(path, &code, args),
        None if args.check => Err(Failure::trouble("--check needs a file after -o".into())),
        None => output.write_all(code.as_bytes()).map_err(|error| Failure::of_output(&error)),
    }?;
    Ok(Status::Fine)
}

fn update(path: &Path, code: &str, args: &Generate) -> Result<(), Failure> {
    let name = path.display();
    let trouble = |error: io::Error| Failure::trouble(format!("{name}: {error}"));
    // Reading a pipe or a device could wait for ever.
    let old = path.is_file().then(|| fs::read(path)).transpose().map_err(trouble)?;
    match old {
        // An untouched file sets off no build that watches it.
        Some(old) if is_same_text(&old, code) => Ok(()),
        _ if args.check => {
            let state = if old.is_some() { "is out of date" } else { "does not exist" };
            let message = Some(format!("{name} {state}; run this command without --check"));
            Err(Failure { status: Status::Bad, message })
        }
        Some(_) if path.canonicalize().ok() == args.schema.canonicalize().ok() => {
            Err(Failure::trouble(format!("{name} is the schema; name another file after -o")))
        }
        _ => fs::write(path, code).map_err(trouble),
    }
}

/// A checkout or an editor may have changed the line ends, or added a byte order mark.
fn is_same_text(file: &[u8], code: &str) -> bool {
    str::from_utf8(file)
        .is_ok_and(|text| text.trim_start_matches('\u{feff}').lines().eq(code.lines()))
}
