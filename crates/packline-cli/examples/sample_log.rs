//! Writes `order.json` and `orders.log` into a folder, to try the command on and to measure it.
//!
//! Arguments: the folder, then optionally the number of frames and the length of each order's note.

use packline::frame::FrameWriter;
use packline::schema::Schema;
use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::PathBuf;

#[derive(packline::Serialize, packline::Describe)]
struct Order<'a> {
    id: u64,
    items: &'a [Item<'a>],
    note: Option<&'a str>,
}

#[derive(packline::Serialize, packline::Describe)]
struct Item<'a> {
    name: &'a str,
    price: f32,
    gift: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let folder = PathBuf::from(args.next().unwrap_or_else(|| ".".into()));
    let frames: u64 = args.next().map_or(Ok(3), |count| count.parse())?;
    let note_len = args.next().map(|len| len.parse()).transpose()?;
    let note = note_len.map(|len| "ring twice ".chars().cycle().take(len).collect::<String>());

    fs::create_dir_all(&folder)?;
    fs::write(folder.join("order.json"), Schema::of::<Order>().to_json())?;
    let mut log = FrameWriter::checked(BufWriter::new(File::create(folder.join("orders.log"))?));
    for (id, name) in (300..300 + frames).zip(["tea", "coffee", "cocoa"].into_iter().cycle()) {
        let items = &[Item { name, price: 2.5 + (id % 20) as f32, gift: id % 2 == 1 }];
        log.write(&Order { id, items, note: note.as_deref() })?;
    }
    Ok(log.flush()?)
}
