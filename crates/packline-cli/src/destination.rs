//! Writing a file whole or not at all.

use crate::failure::Failure;
use crate::input::is_dash;
use crate::output::Output;
use same_file::Handle;
use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Runs `write` on `path`, or for `-` on `stdout`. A file gets all of the output or none. A pipe or a
/// device gets it as it comes.
pub fn write_to(
    path: &Path,
    stdout: &mut Output,
    write: impl FnOnce(&mut Output) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (name, failed) = (path.display().to_string(), |error| Failure::of_file(path, error));
    // Replacing /dev/stdout would lose what `>>` keeps.
    if is_dash(path) || is_same_file(path, Handle::stdout()) {
        let is_file = |it: Handle| it.as_file().metadata().is_ok_and(|about| about.is_file());
        if !Handle::stdout().is_ok_and(is_file) {
            return write(stdout);
        }
        let copied = io::copy(&mut spool(write)?, stdout);
        return copied.map(drop).map_err(|error| Failure::of_output(&error));
    }
    let old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let new = NewFile::beside(path)?;
            fill(name, new.temporary.as_file(), write)?;
            return new.put_in_place(false);
        }
        old => old.map_err(failed)?,
    };
    let about = old.metadata().map_err(failed)?;
    if !about.is_file() {
        return fill(name, &old, write);
    }
    // That program would go on writing to a file that has lost its name.
    if let Err(TryLockError::WouldBlock) = old.try_lock() {
        return Err(Failure::of_file(path, "another program is writing to it"));
    }
    drop(old);
    let new = NewFile::beside(&fs::canonicalize(path).map_err(failed)?)?;
    new.temporary.as_file().set_permissions(about.permissions()).map_err(failed)?;
    fill(name, new.temporary.as_file(), write)?;
    new.put_in_place(true)
}

/// A file without a name, which has what `write` wrote and is read from its start.
pub fn spool(write: impl FnOnce(&mut Output) -> Result<(), Failure>) -> Result<File, Failure> {
    let name = format!("a temporary file in {}", tempfile::env::temp_dir().display());
    let failed = |error| Failure::trouble(format!("{name}: {error}"));
    let mut file = tempfile::tempfile().map_err(failed)?;
    fill(name.clone(), &file, write)?;
    file.rewind().map_err(failed).map(|()| file)
}

fn fill(
    name: String,
    file: &File,
    write: impl FnOnce(&mut Output) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let file = file.try_clone().map_err(|error| Failure::trouble(format!("{name}: {error}")))?;
    let mut output = Output::new(name, file);
    write(&mut output)?;
    output.flush().map_err(|error| Failure::of_output(&error))
}

/// A file that has a temporary name until it is complete, and is removed if it never is.
pub struct NewFile {
    pub temporary: NamedTempFile,
    path: PathBuf,
}

impl NewFile {
    fn beside(path: &Path) -> Result<Self, Failure> {
        // Unlike tempfile's own, this file has the usual permissions.
        let made = tempfile::Builder::new()
            .prefix(".packline-")
            .make_in(directory_of(path), |name| File::create_new(name));
        let temporary = made.map_err(|error| Failure::of_file(path, error))?;
        Ok(Self { temporary, path: path.into() })
    }

    /// For an output that must be a new file.
    pub fn unless_present(path: &Path) -> Result<Self, Failure> {
        match fs::symlink_metadata(path) {
            _ if is_dash(path) => Err(Failure::trouble("this output must be a file, not -".into())),
            Ok(_) => Err(Failure::of_file(path, "it exists already, and is not replaced")),
            Err(_) => Self::beside(path),
        }
    }

    pub fn name(&self) -> impl Display {
        self.path.display()
    }

    /// Syncs it and gives it its name. Unless it `replaces` a file, none may have that name.
    pub fn put_in_place(self, replaces: bool) -> Result<(), Failure> {
        let Self { temporary, path } = self;
        temporary.as_file().sync_all().map_err(|error| Failure::of_file(&path, error))?;
        let renamed =
            if replaces { temporary.persist(&path) } else { temporary.persist_noclobber(&path) };
        renamed.map_err(|failed| Failure::of_file(&path, failed.error))?;
        // Not every system can sync a directory, and the file is whole either way.
        let _ = File::open(directory_of(&path)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

/// Refuses an `output` that is one of the `inputs`, under any name.
pub fn refuse_overwriting(output: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    let is_output = |input: &&Path| match is_dash(input) {
        true => is_same_file(output, Handle::stdin()),
        false => input.is_file() && is_same_file(output, Handle::from_path(input)),
    };
    match !is_dash(output) && inputs.iter().any(is_output) {
        true => Err(Failure::of_file(output, "the output would replace an input")),
        false => Ok(()),
    }
}

/// It opens `path` only if that is a regular file, since opening a named pipe waits for a writer.
fn is_same_file(path: &Path, other: io::Result<Handle>) -> bool {
    path.is_file()
        && matches!((Handle::from_path(path), other), (Ok(one), Ok(other)) if one == other)
}
