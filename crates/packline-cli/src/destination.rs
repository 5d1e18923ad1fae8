//! Writing a file whole or not at all.

use crate::failure::Failure;
use crate::input::{handle_of, is_dash, metadata_of};
use crate::output::Output;
use crate::section::looks_like_log;
use packline::logfile::__backend::{BlockWriter, create_like, sync_directory_of, sync_file};
use packline::logfile::Options;
use same_file::Handle;
use std::fmt::Display;
use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Runs `write` on `path`, or for `-` on `stdout`. A file gets all of the output or none, and is no
/// more open than the `source` of its data. A pipe or a device gets the output as it comes.
pub fn write_to(
    path: &Path,
    source: Option<&Path>,
    stdout: &mut Output,
    write: impl FnOnce(&mut Output) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (name, failed) = (path.display().to_string(), |error| Failure::of_file(path, error));
    // Replacing /dev/stdout would lose what `>>` keeps.
    if is_dash(path) || handle_of(path).is_some_and(|file| Some(file) == stdout_as_file()) {
        return match stdout_as_file() {
            Some(_) if looks_like_log(Path::new("/dev/stdout")) => Err(is_a_log("standard output")),
            Some(file) => add_whole(spool(write)?, file.as_file()),
            None => write(stdout),
        };
    }
    let old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        old => Some(old.map_err(failed)?),
    };
    let about = old.as_ref().map(File::metadata).transpose().map_err(failed)?;
    if let Some(old) = &old {
        if !about.as_ref().is_some_and(Metadata::is_file) {
            return fill(name, old, write);
        }
        if looks_like_log(path) {
            return Err(is_a_log(&name));
        }
        // That program would go on writing to a file that has lost its name. The lock lasts until then.
        if let Err(TryLockError::WouldBlock) = old.try_lock() {
            return Err(Failure::of_file(path, "another program is writing to it"));
        }
    }
    let real = if old.is_some() { fs::canonicalize(path).map_err(failed)? } else { path.into() };
    let new = NewFile::replacing(&real, about.as_ref(), source.and_then(metadata_of).as_ref())?;
    fill(name, new.temporary.as_file(), write)?;
    new.put_in_place(old.is_some())
}

fn is_a_log(name: &str) -> Failure {
    Failure::trouble(format!(
        "{name}: it is a log, and is left as it is; `encode --append -o LOG` adds to one"
    ))
}

/// Standard output, if that is a regular file.
fn stdout_as_file() -> Option<Handle> {
    Handle::stdout().ok().filter(|it| it.as_file().metadata().is_ok_and(|about| about.is_file()))
}

/// Copies `output` to the `file` behind standard output, and after a failure takes it out again.
fn add_whole(mut output: File, mut file: &File) -> Result<(), Failure> {
    let failed = |error| format!("cannot write to standard output: {error}");
    let len = |file: &File| file.metadata().map(|about| about.len());
    let before = len(file).map_err(|error| Failure::trouble(failed(error)))?;
    let mut counted = Counted(file, 0);
    let Err(error) = io::copy(&mut output, &mut counted) else { return Ok(()) };
    // Otherwise the bytes have replaced others, or another program has added some too.
    let is_undone = len(file).is_ok_and(|after| after == before + counted.1)
        && file.set_len(before).and_then(|()| file.seek(SeekFrom::Start(before))).is_ok();
    Err(Failure::trouble(match is_undone {
        true => format!("{}; nothing was added", failed(error)),
        false => format!("{}; it has the first {} byte(s) of the output", failed(error), counted.1),
    }))
}

/// A file, and how many bytes it has taken.
struct Counted<'a>(&'a File, u64);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&len| self.1 += len as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file without a name, which has what `write` wrote and is read from its start.
pub fn spool(write: impl FnOnce(&mut Output) -> Result<(), Failure>) -> Result<File, Failure> {
    let name = format!("a temporary file in {}", tempfile::env::temp_dir().display());
    let failed = |error| Failure::trouble(format!("{name}: {error}"));
    // Unlike `tempfile()`, this makes a file that only its owner may open.
    let mut file = NamedTempFile::new().map_err(failed)?.into_file();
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
    /// It is no more open than `model`, and otherwise has the usual permissions.
    fn beside(path: &Path, model: Option<&Metadata>) -> Result<Self, Failure> {
        let create = |name: &Path| match model {
            Some(model) => create_like(name, model),
            None => File::options().read(true).write(true).create_new(true).open(name),
        };
        let made =
            tempfile::Builder::new().prefix(".packline-").make_in(directory_of(path), create);
        let temporary = made.map_err(|error| Failure::of_file(path, error))?;
        Ok(Self { temporary, path: path.into() })
    }

    /// It gets the owner and the permissions of the `old` file, unless fewer may read the `source`.
    #[cfg(unix)]
    fn replacing(
        path: &Path,
        old: Option<&Metadata>,
        source: Option<&Metadata>,
    ) -> Result<Self, Failure> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

        let readers = |about: &Metadata| about.mode() & 0o044;
        let kept = old.filter(|old| source.is_none_or(|it| readers(old) & !readers(it) == 0));
        let new = Self::beside(path, kept.or(source))?;
        let (file, failed) = (new.temporary.as_file(), |error| Failure::of_file(path, error));
        // Only root can give a file away.
        let _ = fchown(file, old.map(Metadata::uid), None);
        let mode = match kept {
            Some(old) if fchown(file, None, Some(old.gid())).is_ok() => old.mode() & 0o777,
            // The next run must be able to replace it, also if the source is read-only.
            _ => file.metadata().map_err(failed)?.mode() | 0o600,
        };
        // A file system without permissions may refuse this. The file is then no more open for it.
        let _ = file.set_permissions(PermissionsExt::from_mode(mode));
        Ok(new)
    }

    #[cfg(not(unix))]
    fn replacing(path: &Path, _: Option<&Metadata>, _: Option<&Metadata>) -> Result<Self, Failure> {
        Self::beside(path, None)
    }

    /// For an output that must be a new file, and has the data of `source`.
    pub fn unless_present(path: &Path, source: &Path) -> Result<Self, Failure> {
        match fs::symlink_metadata(path) {
            _ if is_dash(path) => Err(Failure::trouble("this output must be a file, not -".into())),
            Ok(_) => Err(Failure::of_file(path, "it exists already, and is not replaced")),
            Err(_) => Self::beside(path, metadata_of(source).as_ref()),
        }
    }

    pub fn log_writer(&self, options: &Options) -> Result<BlockWriter, Failure> {
        let file = self.temporary.as_file().try_clone().map_err(packline::Error::from);
        file.and_then(|file| BlockWriter::in_new_file(file, self.temporary.path(), options))
            .map_err(|error| Failure::at(self.name(), &error))
    }

    pub fn name(&self) -> impl Display {
        self.path.display()
    }

    /// Syncs it and gives it its name. Unless it `replaces` a file, none may have that name.
    pub fn put_in_place(self, replaces: bool) -> Result<(), Failure> {
        let Self { temporary, path } = self;
        sync_file(temporary.as_file()).map_err(|error| Failure::of_file(&path, error))?;
        let renamed =
            if replaces { temporary.persist(&path) } else { temporary.persist_noclobber(&path) };
        renamed.map_err(|failed| Failure::of_file(&path, failed.error))?;
        // Not every system can sync a directory, and the file is whole either way.
        let _ = sync_directory_of(&path);
        Ok(())
    }
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

/// Refuses an `output` that is one of the `inputs`, under any name or through a redirection.
pub fn refuse_overwriting(output: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    let (name, file) = match is_dash(output) {
        true => ("standard output".into(), stdout_as_file()),
        false => (output.display().to_string(), handle_of(output)),
    };
    let input_file =
        |input: &&Path| if is_dash(input) { Handle::stdin().ok() } else { handle_of(input) };
    match file.is_some() && inputs.iter().any(|input| input_file(input) == file) {
        true => Err(Failure::trouble(format!("{name}: the output would replace an input"))),
        false => Ok(()),
    }
}
