//! `game`, with the terrain's bytes borrowed. It has no strings.

use super::Viewable;
use crate::workloads::game::{Contact, Game, Patch, Update};

view_types! {
    pub struct GameView<'a> {
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub updates: Vec<UpdateView<'a>>,
    }

    pub struct UpdateView<'a> {
        pub contacts: Vec<Contact>,
        pub score: u32,
        pub world_radius: f32,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub terrain: Vec<PatchView<'a>>,
    }

    pub struct PatchView<'a> {
        pub chunk: (i8, i8),
        pub data: &'a [u8],
    }
}

owned_in_views!(Contact);

impl Viewable for Game {
    type View<'a> = GameView<'a>;

    fn view(&self) -> GameView<'_> {
        GameView { updates: self.updates.iter().map(update).collect() }
    }
}

fn update(update: &Update) -> UpdateView<'_> {
    UpdateView {
        contacts: update.contacts.clone(),
        score: update.score,
        world_radius: update.world_radius,
        terrain: update.terrain.iter().map(patch).collect(),
    }
}

fn patch(patch: &Patch) -> PatchView<'_> {
    PatchView { chunk: patch.chunk, data: &patch.data }
}
