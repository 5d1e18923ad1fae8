//! The same tasks for wincode, which can borrow `mesh` as a slice of triangles.

use std::hint::black_box;

use super::tasks::{Tasks, ZERO};
use super::{assert_seen, keep};
use crate::formats::{Decode, Encode, Format, Wincode, WincodeConfig};
use crate::operations::contestant;
use crate::row::{Contestant, Data, Prepared, Row};
use crate::workloads::mesh::{Mesh, Triangle, Vector};

/// Adds wincode to the three rows.
pub fn join([access, read, update]: [Row; 3], data: &Data<Mesh>) -> [Row; 3] {
    [access.with(accessor(data)), read.with(reader(data)), update.with(updater(data))]
}

#[inline(always)]
fn triangles(bytes: &[u8]) -> &[Triangle] {
    wincode::config::deserialize(bytes, WincodeConfig::new()).unwrap()
}

fn accessor(data: &Data<Mesh>) -> Contestant {
    contestant::<Wincode, _>(data, |data| {
        let bytes = Wincode::encode(&*data);
        assert!(triangles(&bytes) == data.triangles, "wincode reaches other elements");
        Prepared::new(Some(bytes.len()), bytes, |bytes| std::ptr::from_ref(triangles(bytes)))
    })
}

fn reader(data: &Data<Mesh>) -> Contestant {
    #[inline(always)]
    fn pass(bytes: &[u8], see: impl FnMut(Vector)) {
        triangles(bytes).iter().map(|triangle| triangle.normal).for_each(see);
    }

    contestant::<Wincode, _>(data, |data| {
        let (bytes, mut seen) = (Wincode::encode(&*data), Vec::new());
        pass(&bytes, |normal| seen.push(normal));
        assert_seen(Wincode::NAME, &*data, &seen);
        Prepared::new(Some(bytes.len()), bytes, |bytes| pass(bytes, keep))
    })
}

fn updater(data: &Data<Mesh>) -> Contestant {
    #[inline(always)]
    fn pass(bytes: &mut [u8]) {
        let triangles: &mut [Triangle] =
            wincode::config::deserialize_mut(bytes, WincodeConfig::new()).unwrap();
        triangles.iter_mut().for_each(|triangle| triangle.normal = ZERO);
    }

    contestant::<Wincode, _>(data, |data| {
        let mut bytes = Wincode::encode(&*data);
        pass(&mut bytes);
        let changed: Mesh = Wincode::with_room(0).decode(&bytes);
        assert!(changed == data.updated(), "wincode makes another change");
        Prepared::new(Some(bytes.len()), data, move |_| pass(black_box(&mut bytes)))
    })
}
