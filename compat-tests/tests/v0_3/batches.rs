//! Batches. A later writer may choose other columns, so only the reading of the stored ones is held.

use crate::layout::encodings;
use crate::rows::{Reading, Sale, SaleView, Site, TRANSFORMS, readings, sales};
use crate::stored;
use packline::columns::{self, Batch, Builder, Chunks, Goal};
use packline::schema::Unknown;
use packline::{Columnar, Deserialize, ErrorKind, Serialize};

#[test]
fn each_transform() {
    let (rows, mut today) = (readings(), Vec::new());
    let mut builder = Builder::new().with_goal(Goal::Storage);
    builder.extend(&rows).unwrap();
    builder.finish(&mut today).unwrap();
    let bytes = stored("storage.batch", &today);
    assert_eq!(encodings(&bytes), TRANSFORMS);
    assert_eq!(columns::decode::<Reading>(&bytes).unwrap(), rows);

    let batch = Batch::<Reading>::open(&bytes).unwrap();
    assert_eq!(batch.get(599).unwrap(), rows[599]);
    let (mut chunks, mut sums): (Chunks<_, _>, Vec<f64>) =
        (batch.column(Reading::FIELDS.sum).unwrap().chunks(), Vec::new());
    while let Some(chunk) = chunks.next() {
        sums.extend_from_slice(chunk.unwrap());
    }
    assert!(sums.iter().eq(rows.iter().map(|row| &row.sum)));

    let floors = batch.column(Reading::FIELDS.site.then(Site::FIELDS.floor)).unwrap();
    let floors = floors.iter().map(|floor| floor.map_err(|error| error.kind()));
    let sites = rows.iter().map(|row| row.site.as_ref().ok_or(ErrorKind::Absent));
    assert!(floors.eq(sites.map(|site| Ok(site?.floor))));
}

#[test]
fn views_are_pushed_as_their_owned_type() {
    let (mut builder, mut bytes) = (Builder::<Sale>::new(), Vec::new());
    for sale in sales() {
        builder.push_as(&SaleView { id: sale.id, item: sale.item.as_deref() }).unwrap();
    }
    builder.finish(&mut bytes).unwrap();
    assert_eq!(columns::decode::<Sale>(&bytes).unwrap(), sales());
}

#[test]
fn rows_of_several_versions_in_one_batch() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, Columnar)]
    #[packline(version = 1)]
    struct Relay {
        id: u8,
        #[packline(unknown)]
        rest: Unknown,
    }

    #[derive(Debug, PartialEq, Deserialize, Columnar, Serialize)]
    #[packline(version = 2)]
    struct Newer {
        id: u8,
        #[packline(since = 2)]
        extra: u8,
    }

    let payloads: [&[u8]; 3] = [&[1, 1, 7], &[2, 2, 8, 80], &[1, 1, 9]];
    let rows: [Relay; 3] = payloads.map(|payload| packline::decode(payload).unwrap());
    let bytes = stored("versions.batch", &columns::encode(&rows).unwrap());
    assert_eq!(encodings(&bytes), ["open enum"]);
    assert_eq!(columns::decode::<Relay>(&bytes).unwrap(), rows);
    let newer = [(7, 0), (8, 80), (9, 0)].map(|(id, extra)| Newer { id, extra });
    assert_eq!(columns::decode::<Newer>(&bytes).unwrap(), newer);
}
