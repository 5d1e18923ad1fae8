//! Counts visits in a memory-mapped file. The file is an ordinary payload, and is never decoded to
//! be changed: each visit writes the eight bytes of one counter.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

use memmap2::MmapMut;
use packline::{Deserialize, Fields, Serialize};

#[derive(Serialize, Deserialize, Fields)]
struct Site {
    name: String,
    pages: Vec<Page>,
}

#[derive(Serialize, Deserialize, Fields)]
struct Page {
    url: String,
    // A varint would outgrow its place at 128.
    #[packline(fixed)]
    today: u64,
    #[packline(fixed)]
    earlier: u64,
}

fn create(path: &Path) -> Result<(), Box<dyn Error>> {
    let page = |url: &str| Page { url: url.into(), today: 0, earlier: 0 };
    let site = Site { name: "shop".into(), pages: ["/", "/cart", "/help"].map(page).into() };
    Ok(fs::write(path, packline::encode(&site)?)?)
}

#[allow(unsafe_code, reason = "mapping a file is unsafe; packline's part is not")]
fn map(path: &Path) -> std::io::Result<MmapMut> {
    let file = File::options().read(true).write(true).open(path)?;
    // SAFETY: the file is this process's own, and nothing else changes it while it is mapped.
    unsafe { MmapMut::map_mut(&file) }
}

fn count_visit(site: &mut [u8], page: usize) -> packline::Result<()> {
    let counter = Site::FIELDS.pages.at(page).then(Page::FIELDS.today);
    let visits = packline::get(site, counter)?;
    packline::set(site, counter, &(visits + 1))
}

fn end_day(site: &mut [u8]) -> packline::Result<()> {
    packline::update_each(site, Site::FIELDS.pages, |page| {
        let old = page.read();
        let total = old.get(Page::FIELDS.earlier)? + old.get(Page::FIELDS.today)?;
        page.set(Page::FIELDS.earlier, &total)?;
        page.set(Page::FIELDS.today, &0)
    })
}

fn print(site: &[u8]) -> packline::Result<()> {
    println!("{}", packline::get_view(site, Site::FIELDS.name)?);
    packline::for_each(site, Site::FIELDS.pages, |page| {
        let (today, earlier) = (page.get(Page::FIELDS.today)?, page.get(Page::FIELDS.earlier)?);
        println!("  {:6} {today} today, {earlier} earlier", page.get_view(Page::FIELDS.url)?);
        Ok(())
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = &std::env::temp_dir().join(format!("packline-counters-{}", std::process::id()));
    create(path)?;

    let mut site = map(path)?;
    for visit in 0..1000 {
        count_visit(&mut site, usize::from(visit % 4 == 0))?;
    }
    end_day(&mut site)?;
    count_visit(&mut site, 2)?;
    print(&site)?;
    site.flush()?;
    drop(site);

    let stored: Site = packline::decode(&fs::read(path)?)?;
    let counts: Vec<_> = stored.pages.iter().map(|page| (page.today, page.earlier)).collect();
    assert_eq!(counts, [(0, 750), (0, 250), (1, 0)]);
    Ok(fs::remove_file(path)?)
}

#[test]
fn the_counts_reach_the_file() {
    main().unwrap();
}
