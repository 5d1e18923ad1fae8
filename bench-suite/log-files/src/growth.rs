//! What changes from one million records to ten million.

use crate::Result;
use crate::contestants::{ZSTD, read_log, write_log};
use crate::log::{self, Line};
use crate::markdown::{count, duration, table};
use crate::random::Random;
use crate::scale::Scale;
use crate::timing::{median, time};
use packline::logfile::{Reader, Writer};
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const RECORDS: [usize; 2] = [1_000_000, 10_000_000];
const SAMPLES: usize = 1001;

/// The logs repeat these lines, so that the data set does not count as their memory.
fn lines() -> Vec<Line> {
    log::generate(Scale::STANDARD).lines
}

pub fn print(directory: &Path) -> Result {
    let (paths, lines) = (RECORDS.map(|records| directory.join(records.to_string())), lines());
    let peaks = |task| -> Result<[f64; 2]> {
        Ok([peak(&paths[0], task, RECORDS[0])?, peak(&paths[1], task, RECORDS[1])?])
    };
    let (writing, reading) = (peaks("write")?, peaks("read")?);
    // The two logs take turns, so that a slow spell of the machine hits both.
    let times = |samples, work: &mut dyn FnMut(usize) -> Result| -> Result<[f64; 2]> {
        let mut times = [Vec::new(), Vec::new()];
        for log in [0, 1].repeat(samples) {
            times[log].push(time(|| work(log))?);
        }
        Ok(times.map(median))
    };

    let scan = times(3, &mut |log| read_log(&paths[log], &mut |line| drop(black_box(line))))?;
    let mut readers = [Reader::<Line>::open_columns(&paths[0])?, Reader::open_columns(&paths[1])?];
    let mut random = Random::new(1);
    let seek = times(SAMPLES, &mut |log| {
        let number = random.within(0..RECORDS[log]);
        readers[log].seek(number as u64)?;
        assert_eq!(readers[log].next().transpose()?.as_ref(), Some(&lines[number % lines.len()]));
        Ok(())
    })?;
    let to_read = times(SAMPLES, &mut |log| {
        assert_eq!(Reader::<Line>::open_columns(&paths[log])?.len(), RECORDS[log] as u64);
        Ok(())
    })?;
    let to_append = times(SAMPLES, &mut |log| {
        assert_eq!(
            Writer::<Line>::open_columns_with(&paths[log], &ZSTD)?.len(),
            RECORDS[log] as u64
        );
        Ok(())
    })?;
    paths.iter().try_for_each(fs::remove_file)?;

    let row = |name: &str, [small, large]: [f64; 2], show: fn(f64) -> String| {
        vec![name.into(), show(small), show(large), format!("{:.2}", large / small)]
    };
    let kibibytes = |peak: f64| format!("{} KiB", count(peak as u64));
    let rows = [
        row("read all", scan, duration),
        row("seek to a random record, and read it", seek, duration),
        row("open to read", to_read, duration),
        row("open to append", to_append, duration),
        row("peak memory, writing all", writing, kibibytes),
        row("peak memory, reading all", reading, kibibytes),
    ];
    println!(
        "## Ten times the records\n\n\
         Logs of columns with zstd, in the page cache. Times are medians. Memory is the peak resident size of a process\n\
         that does nothing else, with the 10,000 lines that the writer repeats.\n"
    );
    print!("{}", table(&["Task", "1 million", "10 million", "Growth"], rows));
    println!(
        "At a million records, a seek and read takes 1/{:.0} of reading all.\n",
        scan[0] / seek[0]
    );
    Ok(())
}

/// Runs [`print_peak`] in a new process.
fn peak(path: &Path, task: &str, records: usize) -> Result<f64> {
    let mut command = Command::new(env::current_exe()?);
    let output = command.arg(path).args(["peak", task, &records.to_string()]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?.parse()?)
}

/// Writes or reads a log, and prints the most KiB that the process has held. Only Linux tells that.
pub fn print_peak(path: &Path, task: &str, records: usize) -> Result {
    match task {
        "write" => write_log(
            Writer::open_columns_with(path, &ZSTD)?,
            lines().iter().cycle().take(records),
        )?,
        _ => read_log(path, &mut drop)?,
    }
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    print!("{}", peak.ok_or("the process's status has no peak")?.trim());
    Ok(())
}
