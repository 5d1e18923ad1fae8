//! The command line.

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use packline::Config;
use std::path::PathBuf;

const DEFAULTS: Config = Config::new();

const EXIT_CODES: &str = "\
Exit codes:
  0  success, compatible schemas, or a clean file
  1  bad data, incompatible schemas, or a corrupt file
  2  wrong usage, an invalid schema file, or a failure to read or write
  3  verify found a torn tail
  4  the data may be valid, but exceeds a limit or has an opaque field";

/// Shows what is in packline data, compares schemas, and checks logs.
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
    Inspect(Values),
    /// Print a value as JSON, or a line of JSON for each frame
    #[command(after_help = EXIT_CODES)]
    Json(Json),
    /// Turn JSON into a payload, or JSON lines into frames: the inverse of json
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
    /// Say whether a file of checked frames is clean, torn or corrupt, and list the damage
    #[command(after_help = EXIT_CODES)]
    Verify(Log),
    /// Write a TypeScript or Python module that encodes and decodes the types of a schema
    #[command(after_help = EXIT_CODES)]
    Generate(Generate),
}

impl Command {
    pub fn max_depth(&self) -> usize {
        match self {
            Self::Inspect(Values { limits, .. })
            | Self::Json(Json { values: Values { limits, .. }, .. })
            | Self::Encode(Encode { limits, .. })
            | Self::Verify(Log { limits, .. }) => limits.max_depth,
            Self::Diff { .. } | Self::Generate(_) => DEFAULTS.max_depth(),
        }
    }
}

#[derive(Args)]
pub struct Values {
    /// The schema file of the value's type, from Schema::to_json or assert_compatible
    #[arg(short, long, value_name = "FILE")]
    pub schema: PathBuf,
    /// Read frames of this kind instead of one value
    #[arg(short, long, value_name = "KIND")]
    pub frames: Option<Framing>,
    /// Report a payload that does not decode, or damage among checked or serial frames, and go on
    #[arg(short, long, requires = "frames")]
    pub keep_going: bool,
    /// The data; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Json {
    /// Print integers of 64 bits as strings, since JavaScript would round a large one
    #[arg(long)]
    pub big_ints_as_strings: bool,
    #[command(flatten)]
    pub values: Values,
}

#[derive(Args)]
pub struct Encode {
    /// The schema file of the values' type
    #[arg(short, long, value_name = "FILE")]
    pub schema: PathBuf,
    /// Write each of any number of values as a frame of this kind
    #[arg(short, long, value_name = "KIND")]
    pub frames: Option<Framing>,
    /// Write to this file, which stays as it was after any failure
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub output: PathBuf,
    /// Raise an older $version to the schema's, with recorded defaults and without its upgrade
    #[arg(long)]
    pub upgrade_with_defaults: bool,
    /// The JSON; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub text: Text,
    #[command(flatten)]
    pub limits: Limits,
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
pub struct Log {
    /// Also decode each payload by this schema file
    #[arg(short, long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// The checked frames; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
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
