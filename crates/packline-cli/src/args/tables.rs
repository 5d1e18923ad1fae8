//! The arguments of `export` and `import`.

use super::{Compression, Limits};
use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Args)]
pub struct Export {
    /// The logs, in order; a directory is its *.plog
    #[arg(value_name = "LOG", required = true)]
    pub inputs: Vec<PathBuf>,
    /// The table, whose name ends in .parquet, .arrow or .jsonl
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Only these columns; a path such as ctx.country reaches into a struct
    #[arg(long, value_name = "A,B.C", value_delimiter = ',')]
    pub select: Option<Vec<String>>,
    /// Only the records with FIELD from FROM up to, but not including, TO; either may be left out
    #[arg(long = "where", value_name = "FIELD=FROM..TO", value_parser = condition)]
    pub conditions: Vec<[String; 3]>,
    /// The unit of times and durations
    #[arg(long, value_name = "UNIT", default_value = "ns")]
    pub time_unit: Unit,
    /// Round times and durations down to that unit
    #[arg(long)]
    pub truncate_times: bool,
    /// How many of a decimal's 38 digits follow the point
    #[arg(long, value_name = "N", default_value_t = 9)]
    pub decimal_scale: u8,
    /// Read older records of a type that has an upgrade function as they are stored
    #[arg(long)]
    pub as_stored: bool,
    /// Report damage, and leave out its records
    #[arg(short, long, alias = "skip-damage")]
    pub keep_going: bool,
    /// Read logs whose types share no name, as those of a renamed type
    #[arg(long)]
    pub accept_rename: bool,
    #[command(flatten)]
    pub limits: Limits,
}

/// Parquet has no seconds.
#[derive(Clone, Copy, ValueEnum)]
pub enum Unit {
    Ms,
    Us,
    Ns,
}

fn condition(text: &str) -> Result<[String; 3], &'static str> {
    let parts =
        text.split_once('=').and_then(|(field, range)| Some((field, range.split_once("..")?)));
    match parts {
        Some((_, (_, to))) if to.starts_with('=') => {
            Err("the end is never included, so `..=` is not taken")
        }
        Some((field, (from, to))) => Ok([field, from, to].map(Into::into)),
        None => Err("expected FIELD=FROM..TO"),
    }
}

#[derive(Args)]
pub struct Import {
    /// The file of Parquet or Arrow, which is only read
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The log, which must not exist yet
    #[arg(short, long, value_name = "LOG")]
    pub output: PathBuf,
    /// Write records of this schema file's type, whose fields the table has, as after export
    #[arg(short, long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// The compression of its columns
    #[arg(short, long, value_name = "KIND", default_value = "zstd")]
    pub compression: Compression,
    #[command(flatten)]
    pub limits: Limits,
}
