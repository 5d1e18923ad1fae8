use packline::Describe;
use packline::frame::FrameWriter;
use packline::schema::Schema;
use std::fs::{self, DirEntry, File};
use std::io;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

#[derive(packline::Serialize, packline::Describe)]
pub struct Item {
    pub name: String,
    pub gift: bool,
}

pub const TEA: &[u8] = b"\x03tea\x01";
pub const BAD_TEA: &[u8] = b"\x03tea\x07";
pub const TEA_LINE: &str = "{\"name\":\"tea\",\"gift\":true}\n";

/// Each frame of [`TEA`] has 14 bytes, and its payload starts at the sixth.
pub fn checked(payloads: &[&[u8]]) -> Vec<u8> {
    let mut writer = FrameWriter::checked(Vec::new());
    payloads.iter().for_each(|payload| writer.write_payload(payload).unwrap());
    writer.into_inner()
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let ran = command.output().unwrap();
        let [out, err] = [ran.stdout, ran.stderr].map(|text| String::from_utf8(text).unwrap());
        Self { code: ran.status.code().expect("ended by a signal"), out, err }
    }

    pub fn all(&self) -> (i32, &str, &str) {
        (self.code, &self.out, &self.err)
    }

    #[track_caller]
    pub fn fails(&self, code: i32, part: &str) {
        assert!(self.code == code && self.err.contains(part), "{}: {}", self.code, self.err);
    }

    #[track_caller]
    pub fn says(&self, code: i32, part: &str) {
        assert!(
            self.code == code && self.out.contains(part) && self.err.is_empty(),
            "{:?}",
            self.all()
        );
    }
}

/// A folder with the files `schema` and `data`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new<T: Describe>(data: &[u8]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("schema", Schema::of::<T>().to_json()).write("data", data);
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let name = |entry: io::Result<DirEntry>| entry.unwrap().file_name().into_string().unwrap();
        let mut names: Vec<_> = fs::read_dir(self.0.path()).unwrap().map(name).collect();
        names.sort();
        names
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_packline"));
        command.current_dir(self.0.path()).args(args.split(' '));
        command
    }

    pub fn run(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    pub fn run_with_stdin(&self, args: &str, name: &str) -> Ran {
        Ran::of(self.command(args).stdin(File::open(self.0.path().join(name)).unwrap()))
    }
}
