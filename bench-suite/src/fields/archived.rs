//! The same tasks on rkyv's archived types, with and without validation.
#![allow(
    unsafe_code,
    reason = "rkyv needs it to skip validation, in `munge!` and to overwrite an enum"
)]

use std::hint::black_box;

use rkyv::munge::munge;
use rkyv::rancor::Failure;
use rkyv::seal::Seal;
use rkyv::vec::ArchivedVec;

use super::tasks::Tasks;
use super::{assert_seen, keep};
use crate::formats::rkyv::{Archivable, view, view_unvalidated};
use crate::formats::{Decode, Encode, Format, Rkyv};
use crate::row::{Contestant, Data, Prepared, Role, Row};
use crate::workloads::game::{ArchivedGame, ArchivedUpdate, Game};
use crate::workloads::log::{Address, ArchivedAddress, ArchivedLine, ArchivedLog, Log};
use crate::workloads::mesh::{ArchivedMesh, ArchivedTriangle, ArchivedVector, Mesh, Vector};
use crate::workloads::save::{ArchivedMode, ArchivedPlayer, ArchivedSave, Save};

pub trait ArchivedTasks: Tasks + Archivable {
    fn read_all(archived: &Self::Archived, see: impl FnMut(Self::Seen));
    fn update_all(archived: Seal<'_, Self::Archived>);
}

/// Adds rkyv to a workload's three rows.
pub fn join<T: ArchivedTasks>([access, read, update]: [Row; 3], data: &Data<T>) -> [Row; 3] {
    [
        access.with(view(data)).with(view_unvalidated(data)),
        read.with(reader::<T, true>(data)).with(reader::<T, false>(data)),
        update.with(updater::<T, true>(data)).with(updater::<T, false>(data)),
    ]
}

fn contestant(validates: bool, setup: impl Fn() -> Prepared + 'static) -> Contestant {
    match validates {
        true => Contestant::new(Rkyv::NAME, Rkyv::ROLE, setup),
        false => Contestant::new("rkyv-unvalidated", Role::Unvalidated, setup),
    }
}

fn reader<T: ArchivedTasks, const VALIDATES: bool>(data: &Data<T>) -> Contestant {
    let data = data.clone();
    contestant(VALIDATES, move || {
        let (bytes, mut seen) = (Rkyv::encode(&*data), Vec::new());
        T::read_all(rkyv::access::<_, Failure>(&bytes).unwrap(), |fields| seen.push(fields));
        assert_seen(Rkyv::NAME, &*data, &seen);
        Prepared::new(Some(bytes.len()), bytes, |bytes| {
            let archived = match VALIDATES {
                true => rkyv::access::<_, Failure>(bytes).unwrap(),
                // SAFETY: these are the bytes that were validated above, unchanged and unmoved.
                false => unsafe { rkyv::access_unchecked(bytes) },
            };
            T::read_all(archived, keep);
        })
    })
}

fn updater<T: ArchivedTasks, const VALIDATES: bool>(data: &Data<T>) -> Contestant {
    let data = data.clone();
    contestant(VALIDATES, move || {
        let mut bytes = Rkyv::encode(&*data);
        T::update_all(rkyv::access_mut::<_, Failure>(&mut bytes).unwrap());
        let changed: T = Rkyv::with_room(0).decode(&bytes);
        assert!(changed == data.updated(), "rkyv makes another change");
        Prepared::new(Some(bytes.len()), data.clone(), move |_| {
            let bytes = black_box(&mut bytes[..]);
            T::update_all(match VALIDATES {
                true => rkyv::access_mut::<_, Failure>(bytes).unwrap(),
                // SAFETY: these bytes were validated above, and change only through a `Seal`.
                false => unsafe { rkyv::access_unchecked_mut(bytes) },
            });
        })
    })
}

#[inline(always)]
fn each<T>(elements: Seal<'_, ArchivedVec<T>>, update: impl Fn(Seal<'_, T>)) {
    let mut elements = ArchivedVec::as_slice_seal(elements);
    for index in 0..elements.len() {
        update(elements.as_mut().index(index));
    }
}

impl ArchivedTasks for Log {
    #[inline(always)]
    fn read_all(log: &ArchivedLog, mut see: impl FnMut(Self::Seen)) {
        for line in log.lines.iter() {
            let ArchivedAddress { a, b, c, d } = line.address;
            see((Address { a, b, c, d }, line.code.into(), line.size.into()));
        }
    }

    #[inline(always)]
    fn update_all(log: Seal<'_, ArchivedLog>) {
        munge!(let ArchivedLog { lines } = log);
        each(lines, |line| {
            munge!(let ArchivedLine { address, mut code, mut size, .. } = line);
            munge!(let ArchivedAddress { mut a, mut b, mut c, mut d } = address);
            (*a, *b, *c, *d, *code, *size) = (0, 0, 0, 0, 200.into(), 0.into());
        });
    }
}

impl ArchivedTasks for Mesh {
    #[inline(always)]
    fn read_all(mesh: &ArchivedMesh, mut see: impl FnMut(Vector)) {
        for ArchivedTriangle { normal, .. } in mesh.triangles.iter() {
            see(Vector { x: normal.x.into(), y: normal.y.into(), z: normal.z.into() });
        }
    }

    #[inline(always)]
    fn update_all(mesh: Seal<'_, ArchivedMesh>) {
        munge!(let ArchivedMesh { triangles } = mesh);
        each(triangles, |triangle| {
            munge!(let ArchivedTriangle { normal, .. } = triangle);
            munge!(let ArchivedVector { mut x, mut y, mut z } = normal);
            (*x, *y, *z) = (0.0.into(), 0.0.into(), 0.0.into());
        });
    }
}

// SAFETY: the archived form of an enum without fields is its one-byte tag, with no padding.
unsafe impl rkyv::traits::NoUndef for ArchivedMode {}

impl ArchivedTasks for Save {
    #[inline(always)]
    fn read_all(save: &ArchivedSave, mut see: impl FnMut(u8)) {
        for player in save.players.iter() {
            see(match player.mode {
                ArchivedMode::Survival => 0,
                ArchivedMode::Creative => 1,
                ArchivedMode::Adventure => 2,
                ArchivedMode::Spectator => 3,
            });
        }
    }

    #[inline(always)]
    fn update_all(save: Seal<'_, ArchivedSave>) {
        munge!(let ArchivedSave { players } = save);
        each(players, |player| {
            munge!(let ArchivedPlayer { mut mode, mut spawn_x, mut spawn_y, mut spawn_z, .. } = player);
            *mode = ArchivedMode::Survival;
            (*spawn_x, *spawn_y, *spawn_z) = (0.into(), 0.into(), 0.into());
        });
    }
}

impl ArchivedTasks for Game {
    #[inline(always)]
    fn read_all(game: &ArchivedGame, mut see: impl FnMut(u32)) {
        game.updates.iter().for_each(|update| see(update.score.into()));
    }

    #[inline(always)]
    fn update_all(game: Seal<'_, ArchivedGame>) {
        munge!(let ArchivedGame { updates } = game);
        each(updates, |update| {
            munge!(let ArchivedUpdate { mut score, .. } = update);
            *score = 9000.into();
        });
    }
}
