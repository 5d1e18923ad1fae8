//! The command line.

mod tables;

pub use tables::{Export, Import, Unit};

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use packline::Config;
use std::path::{Path, PathBuf};
use std::slice::from_ref;

const DEFAULTS: Config = Config::new();

const EXIT_CODES: &str = "\
Exit codes:
  0  success, compatible schemas, or a clean file
  1  bad data, incompatible schemas, or a corrupt file
  2  wrong usage, an invalid schema file, or a failure to read or write
  3  verify found a torn tail
  4  the data may be valid, but exceeds a limit or has an opaque field";

/// Turns packline data into JSON and back, compares schemas, and checks and mends logs.
#[derive(Parser)]
#[command(name = "packline", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print each range of bytes with its path and value, as far as they can be read
    #[command(after_help = EXIT_CODES)]
    Inspect(Inspect),
    /// Print a value as JSON, or a line of JSON for each frame or each record of a log
    #[command(after_help = EXIT_CODES)]
    Json(Json),
    /// Turn JSON into a payload, or JSON lines into frames or a log: the inverse of json
    #[command(after_help = EXIT_CODES)]
    Encode(Encode),
    /// Say whether programs with two schemas can read each other's data
    #[command(after_help = EXIT_CODES)]
    Diff {
        /// The schema file before the edit; - is standard input
        old: PathBuf,
        /// The schema file after it
        new: PathBuf,
    },
    /// Say whether a log or a file of checked frames is clean, torn or corrupt, and list the damage
    #[command(after_help = EXIT_CODES)]
    Verify(Verify),
    /// Show a log's schemas, its counts, and the encoding and bytes of each column
    #[command(after_help = EXIT_CODES)]
    Info(Info),
    /// Copy all that is intact in a log, or in a file of checked frames, to a new file
    #[command(after_help = EXIT_CODES)]
    Salvage(Salvage),
    /// Merge logs, or the short blocks of one, into a new log of full blocks
    #[command(after_help = EXIT_CODES)]
    Compact(Compact),
    /// Make a log from a file of checked frames
    #[command(after_help = EXIT_CODES)]
    Convert(Convert),
    /// Write the records of logs as one table of Parquet, Arrow or JSON lines
    #[command(after_help = EXIT_CODES)]
    Export(Export),
    /// Make a log from a file of Parquet or Arrow
    #[command(after_help = EXIT_CODES)]
    Import(Import),
    /// Write a TypeScript or Python module that encodes and decodes the types of a schema
    #[command(after_help = EXIT_CODES)]
    Generate(Generate),
}

impl Command {
    /// Its files, if it takes any number of them.
    pub fn files_mut(&mut self) -> Option<&mut Vec<PathBuf>> {
        match self {
            Self::Json(Json { files, .. })
            | Self::Verify(Verify { files, .. })
            | Self::Info(Info { files, .. })
            | Self::Compact(Compact { inputs: files, .. })
            | Self::Export(Export { inputs: files, .. }) => Some(files),
            _ => None,
        }
    }

    /// The files that it reads.
    pub fn inputs(&self) -> Vec<&Path> {
        let (files, other) = match self {
            Self::Json(Json { files, values: Values { schema, .. }, .. })
            | Self::Verify(Verify { files, schema, .. }) => (&files[..], schema.as_ref()),
            Self::Info(Info { files, .. }) | Self::Compact(Compact { inputs: files, .. }) => {
                (&files[..], None)
            }
            Self::Inspect(Inspect { file, values: Values { schema, .. } })
            | Self::Encode(Encode { file, schema, .. })
            | Self::Import(Import { input: file, schema, .. })
            | Self::Salvage(Salvage { input: file, schema, .. }) => {
                (from_ref(file), schema.as_ref())
            }
            Self::Convert(Convert { input: file, schema: other, .. })
            | Self::Diff { old: file, new: other } => (from_ref(file), Some(other)),
            Self::Export(Export { inputs, .. }) => (&inputs[..], None),
            Self::Generate(Generate { schema: file, .. }) => (from_ref(file), None),
        };
        files.iter().chain(other).map(PathBuf::as_path).collect()
    }

    pub fn max_depth(&self) -> usize {
        match self {
            Self::Inspect(Inspect { values: Values { limits, .. }, .. })
            | Self::Json(Json { values: Values { limits, .. }, .. })
            | Self::Encode(Encode { limits, .. })
            | Self::Verify(Verify { limits, .. })
            | Self::Info(Info { limits, .. })
            | Self::Salvage(Salvage { limits, .. })
            | Self::Compact(Compact { limits, .. })
            | Self::Export(Export { limits, .. })
            | Self::Import(Import { limits, .. })
            | Self::Convert(Convert { limits, .. }) => limits.max_depth,
            Self::Diff { .. } | Self::Generate(_) => DEFAULTS.max_depth(),
        }
    }
}

#[derive(Args)]
pub struct Values {
    /// The schema file of the value's type, from Schema::to_json or assert_compatible; a log needs none
    #[arg(short, long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// Read frames of this kind instead of one value
    #[arg(short, long, value_name = "KIND")]
    pub frames: Option<Framing>,
    /// Report a payload that does not decode, or damage to frames or a log, and go on
    #[arg(short, long)]
    pub keep_going: bool,
    /// Take a type that shares no name with the log's own for a renamed one
    #[arg(long)]
    pub accept_rename: bool,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Inspect {
    /// The data; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub values: Values,
}

#[derive(Args)]
pub struct Json {
    /// The data, one file after the other; a directory is its *.plog, and - is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Print integers of 64 bits as strings, since JavaScript would round a large one
    #[arg(long)]
    pub big_ints_as_strings: bool,
    #[command(flatten)]
    pub values: Values,
    #[command(flatten)]
    pub records: Records,
}

#[derive(Args, Default, PartialEq, Eq)]
#[command(next_help_heading = "Records of a log")]
pub struct Records {
    /// Start at the record with this number; the first is 0
    #[arg(long, value_name = "NUMBER")]
    pub from: Option<u64>,
    /// Stop after this many
    #[arg(long, value_name = "COUNT")]
    pub limit: Option<u64>,
    /// At the end, wait for more, also in a new log that takes its name
    #[arg(long)]
    pub follow: bool,
}

#[derive(Args)]
pub struct Encode {
    /// The schema file of the values' type; with --append, the log's last one by default
    #[arg(short, long, value_name = "FILE", required_unless_present = "append")]
    pub schema: Option<PathBuf>,
    /// Write each of any number of values as a frame of this kind, or as a record of a log
    #[arg(short, long, value_name = "KIND")]
    pub frames: Option<Framing>,
    /// Write to this file, which stays as it was after any failure
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,
    /// Add the records to the log after --output, which may exist
    #[arg(long, requires = "output")]
    pub append: bool,
    /// Raise an older $version to the schema's, with recorded defaults and without its upgrade
    #[arg(long)]
    pub upgrade_with_defaults: bool,
    /// Take a type that shares no name with the log's own for a renamed one
    #[arg(long)]
    pub accept_rename: bool,
    /// The JSON; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub layout: Layout,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args, Clone, Copy)]
#[command(
    next_help_heading = "Blocks of a log (--append and compact go on as the log was written)"
)]
pub struct Layout {
    /// Compress each block; its readers then need the feature of that name
    #[arg(short, long, value_name = "KIND")]
    pub compression: Option<Compression>,
    /// Store the records as columns, which is smaller
    #[arg(long)]
    pub columns: bool,
    /// Store the records as rows, also in a log that has columns
    #[arg(long, conflicts_with = "columns")]
    pub rows: bool,
    /// What columns are written for; release 0.2 reads all but storage, the default
    #[arg(long, value_name = "GOAL")]
    pub goal: Option<Goal>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Goal {
    Storage,
    Size,
    Speed,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Compression {
    None,
    Lz4,
    Zstd,
}

#[derive(Args)]
#[group(id = "text", multiple = false)]
pub struct Text {
    /// The payloads or frames are text, in hex
    #[arg(long)]
    pub hex: bool,
    /// The payloads or frames are text, in base64
    #[arg(long)]
    pub base64: bool,
}

#[derive(Args)]
pub struct Verify {
    /// Also decode each payload by this schema file; a log's are decoded without one too
    #[arg(short, long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// Take a type that shares no name with the log's own for a renamed one
    #[arg(long)]
    pub accept_rename: bool,
    /// The logs or the files of checked frames; a directory is its *.plog, and - is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Info {
    /// Print only the schema with this number, or the `newest`, as a schema file
    #[arg(long, value_name = "NUMBER")]
    pub print_schema: Option<String>,
    /// The logs; a directory is its *.plog, and - is standard input
    #[arg(default_value = "-", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Salvage {
    /// The schema file for records that have lost theirs
    #[arg(short, long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// The damaged file, which is only read; - is standard input
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The copy, which must not exist yet
    #[arg(value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Compact {
    /// Merge logs whose types share no name, as those of a renamed type
    #[arg(long)]
    pub accept_rename: bool,
    /// The logs, in order, which are only read; a directory is its *.plog, and - is standard input
    #[arg(value_name = "IN", required = true)]
    pub inputs: Vec<PathBuf>,
    /// The new log, which must not exist yet
    #[arg(value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub layout: Layout,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Convert {
    /// The schema file of the frames' type
    #[arg(short, long, value_name = "FILE")]
    pub schema: PathBuf,
    /// Report damage and payloads that do not decode, and leave them out
    #[arg(short, long)]
    pub keep_going: bool,
    /// The checked frames; - is standard input
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The log, which must not exist yet
    #[arg(value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub layout: Layout,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Generate {
    /// The language of the module
    #[arg(short, long, value_name = "LANGUAGE")]
    pub lang: Lang,
    /// The schema file; - is standard input
    pub schema: PathBuf,
    /// Write the module to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write nothing, and exit with 1 unless that file is up to date
    #[arg(long, requires = "output")]
    pub check: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Lang {
    Typescript,
    Python,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Framing {
    Plain,
    Checked,
    Serial,
    SerialWithoutCrc,
    /// A payload on each line, with --hex or --base64
    Lines,
    /// A log file, which reading also finds out by itself
    Log,
}

#[derive(Args)]
#[command(next_help_heading = "Limits (a SIZE is bytes, or ends in KiB, MiB or GiB)")]
pub struct Limits {
    /// The longest payload of a frame
    #[arg(long, value_name = "SIZE", value_parser = size, default_value_t = DEFAULTS.max_frame_len())]
    max_frame_len: usize,
    /// The longest string or batch, and the most memory for the JSON or text of a value
    #[arg(long, value_name = "SIZE", value_parser = size, default_value_t = DEFAULTS.max_alloc())]
    max_alloc: usize,
    /// The deepest nesting, up to 65536
    #[arg(long, value_name = "N", default_value_t = DEFAULTS.max_depth())]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(..=1 << 16))]
    max_depth: usize,
    /// The most elements of a value that take no bytes
    #[arg(long, value_name = "N", default_value_t = DEFAULTS.max_empty_elements())]
    max_empty_elements: usize,
}

impl Limits {
    pub fn config(&self) -> Config {
        Config::new()
            .with_max_frame_len(self.max_frame_len)
            .with_max_alloc(self.max_alloc)
            .with_max_depth(self.max_depth)
            .with_max_empty_elements(self.max_empty_elements)
    }
}

/// Makes a message of the library name a flag instead of its method.
pub fn name_flags(message: String) -> String {
    let message =
        message.replace("JsonEncoder::with_upgrade_with_defaults", "--upgrade-with-defaults");
    let message = message.replace("Options::with_rename", "--accept-rename");
    ["max_frame_len", "max_alloc", "max_depth", "max_empty_elements"].iter().fold(
        message,
        |message, limit| {
            message.replace(
                &format!("Config::with_{limit}"),
                &format!("--{}", limit.replace('_', "-")),
            )
        },
    )
}

fn size(text: &str) -> Result<usize, &'static str> {
    let (number, unit) =
        text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
    let unit: usize = match unit.trim().to_ascii_lowercase().as_str() {
        _ if number.is_empty() => return Err("expected a size such as 4096 or 64MiB"),
        "" | "b" => 1,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        _ => return Err("expected a whole number, alone or with KiB, MiB or GiB"),
    };
    number.parse().ok().and_then(|number| unit.checked_mul(number)).ok_or("the size is too large")
}
