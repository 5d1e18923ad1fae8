//! Writing a million lines, and reading them all.

use crate::contestants::ALL;
use crate::markdown::{count, duration, ratio, table};
use crate::scale::Scale;
use crate::timing::{fastest, time};
use crate::{Result, log};
use std::fs;
use std::hint::black_box;
use std::path::Path;

pub fn print(directory: &Path, rounds: usize) -> Result {
    let (lines, path) = (log::generate(Scale::times(100)).lines, directory.join("lines"));
    let mut results = ALL.map(|_| (0, Vec::new(), Vec::new()));
    // The contestants take turns, so that a slow spell of the machine hits them all.
    for round in 0..rounds {
        for (contestant, (len, writes, reads)) in ALL.iter().zip(&mut results) {
            writes.push(time(|| (contestant.write)(&path, &lines))?);
            reads.push(time(|| (contestant.read)(&path, &mut |line| drop(black_box(line))))?);
            if round == 0 {
                let mut expected = lines.iter();
                (contestant.read)(&path, &mut |line| assert_eq!(Some(&line), expected.next()))?;
                assert_eq!(expected.len(), 0, "{} left lines out", contestant.name);
            }
            *len = fs::metadata(&path)?.len();
            fs::remove_file(&path)?;
        }
    }

    let results = results.map(|(len, writes, reads)| [len as f64, fastest(writes), fastest(reads)]);
    let rows = ALL.iter().zip(results).map(|(contestant, figures @ [len, write, read])| {
        let is_peer = !contestant.name.starts_with("packline");
        let ratios = results[0].iter().zip(figures).map(|(own, other)| ratio(own / other));
        let ratios = if is_peer { ratios.collect::<Vec<_>>().join(", ") } else { String::new() };
        vec![contestant.name.into(), count(len as u64), duration(write), duration(read), ratios]
    });
    println!(
        "## A million lines\n\n\
         Each contestant writes the `log` data set to a file and syncs it, then reads it from the page cache as owned\n\
         values. zstd is at level 3, and times are the fastest of {rounds} runs. The ratios are the first row's size and times over\n\
         the peer's: below 1 is a win, and **bold is a loss**.\n"
    );
    print!("{}", table(&["Format", "Bytes", "Write", "Read", "Ratios"], rows));
    Ok(())
}
