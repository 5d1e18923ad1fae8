//! Runs the command on the files of a release.

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

/// A directory with a copy of the stored files, for the command to run in.
pub struct Shell(pub tempfile::TempDir);

impl Shell {
    pub fn new() -> Self {
        let directory = tempfile::tempdir().unwrap();
        for file in fs::read_dir(crate::DATA).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), directory.path().join(file.file_name())).unwrap();
        }
        Self(directory)
    }

    /// The exit code and standard output.
    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> (i32, Vec<u8>) {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        stdin.rewind().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_packline"));
        command.args(arguments.split(' ')).current_dir(&self.0).stdin(stdin);
        let output = command.output().unwrap();
        (output.status.code().unwrap(), output.stdout)
    }

    /// The output of a run that succeeds.
    pub fn text(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        let (code, output) = self.run(arguments, input);
        assert_eq!(code, 0, "{arguments}");
        String::from_utf8(output).unwrap()
    }
}
