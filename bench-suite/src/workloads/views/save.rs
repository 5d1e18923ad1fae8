//! `save`, with every word borrowed.

use super::Viewable;
use crate::workloads::save::{Abilities, Entity, Item, Mode, Player, RecipeBook, Save};

view_types! {
    #[cfg_attr(feature = "peers", derive(bitcode::Decode))]
    pub struct SaveView<'a> {
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub players: Vec<PlayerView<'a>>,
    }

    #[cfg_attr(feature = "peers", derive(bitcode::Decode))]
    pub struct PlayerView<'a> {
        pub mode: Mode,
        pub previous_mode: Mode,
        pub score: i64,
        pub dimension: &'a str,
        pub selected_slot: u32,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub selected_item: ItemView<'a>,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub spawn_dimension: Option<&'a str>,
        pub spawn_x: i64,
        pub spawn_y: i64,
        pub spawn_z: i64,
        pub spawn_forced: Option<bool>,
        pub sleep_timer: u16,
        pub exhaustion: f32,
        pub saturation: f32,
        pub food_timer: u32,
        pub level: u32,
        pub level_progress: f32,
        pub experience: i32,
        pub enchantment_seed: i32,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub inventory: Vec<ItemView<'a>>,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub chest: Vec<ItemView<'a>>,
        pub abilities: Abilities,
        pub portal: Option<(f64, f64, f64)>,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub vehicle: Option<([u32; 4], EntityView<'a>)>,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub left_shoulder: Option<EntityView<'a>>,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub right_shoulder: Option<EntityView<'a>>,
        pub seen_credits: bool,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub recipe_book: RecipeBookView<'a>,
    }

    #[cfg_attr(feature = "peers", derive(bitcode::Decode))]
    pub struct ItemView<'a> {
        pub count: i8,
        pub slot: u8,
        pub id: &'a str,
    }

    #[cfg_attr(feature = "peers", derive(bitcode::Decode))]
    pub struct EntityView<'a> {
        pub id: &'a str,
        pub position: (f64, f64, f64),
        pub motion: (f64, f64, f64),
        pub rotation: (f32, f32),
        pub fall_distance: f32,
        pub fire: u16,
        pub air: u16,
        pub on_ground: bool,
        pub floats: bool,
        pub invulnerable: bool,
        pub portal_cooldown: i32,
        pub uuid: [u32; 4],
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub name: Option<&'a str>,
        pub name_visible: bool,
        pub silent: bool,
        pub glowing: bool,
    }

    #[cfg_attr(feature = "peers", derive(bitcode::Decode))]
    pub struct RecipeBookView<'a> {
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub known: Vec<&'a str>,
        #[cfg_attr(feature = "peers", serde(borrow))]
        pub unseen: Vec<&'a str>,
        pub crafting_open: bool,
        pub crafting_filtered: bool,
        pub furnace_open: bool,
        pub furnace_filtered: bool,
        pub blasting_open: bool,
        pub blasting_filtered: bool,
        pub smoker_open: bool,
        pub smoker_filtered: bool,
    }
}

owned_in_views!(Mode, Abilities);

impl Viewable for Save {
    type View<'a> = SaveView<'a>;

    fn view(&self) -> SaveView<'_> {
        SaveView { players: self.players.iter().map(Viewable::view).collect() }
    }
}

impl Viewable for Player {
    type View<'a> = PlayerView<'a>;

    fn view(&self) -> PlayerView<'_> {
        PlayerView {
            mode: self.mode,
            previous_mode: self.previous_mode,
            score: self.score,
            dimension: self.dimension.view(),
            selected_slot: self.selected_slot,
            selected_item: self.selected_item.view(),
            spawn_dimension: self.spawn_dimension.as_ref().map(Viewable::view),
            spawn_x: self.spawn_x,
            spawn_y: self.spawn_y,
            spawn_z: self.spawn_z,
            spawn_forced: self.spawn_forced,
            sleep_timer: self.sleep_timer,
            exhaustion: self.exhaustion,
            saturation: self.saturation,
            food_timer: self.food_timer,
            level: self.level,
            level_progress: self.level_progress,
            experience: self.experience,
            enchantment_seed: self.enchantment_seed,
            inventory: self.inventory.iter().map(Viewable::view).collect(),
            chest: self.chest.iter().map(Viewable::view).collect(),
            abilities: self.abilities.clone(),
            portal: self.portal,
            vehicle: self.vehicle.as_ref().map(|(uuid, entity)| (*uuid, entity.view())),
            left_shoulder: self.left_shoulder.as_ref().map(Viewable::view),
            right_shoulder: self.right_shoulder.as_ref().map(Viewable::view),
            seen_credits: self.seen_credits,
            recipe_book: self.recipe_book.view(),
        }
    }
}

impl Viewable for Item {
    type View<'a> = ItemView<'a>;

    fn view(&self) -> ItemView<'_> {
        ItemView { count: self.count, slot: self.slot, id: self.id.view() }
    }
}

impl Viewable for Entity {
    type View<'a> = EntityView<'a>;

    fn view(&self) -> EntityView<'_> {
        EntityView {
            id: self.id.view(),
            position: self.position,
            motion: self.motion,
            rotation: self.rotation,
            fall_distance: self.fall_distance,
            fire: self.fire,
            air: self.air,
            on_ground: self.on_ground,
            floats: self.floats,
            invulnerable: self.invulnerable,
            portal_cooldown: self.portal_cooldown,
            uuid: self.uuid,
            name: self.name.as_ref().map(Viewable::view),
            name_visible: self.name_visible,
            silent: self.silent,
            glowing: self.glowing,
        }
    }
}

impl Viewable for RecipeBook {
    type View<'a> = RecipeBookView<'a>;

    fn view(&self) -> RecipeBookView<'_> {
        RecipeBookView {
            known: self.known.iter().map(Viewable::view).collect(),
            unseen: self.unseen.iter().map(Viewable::view).collect(),
            crafting_open: self.crafting_open,
            crafting_filtered: self.crafting_filtered,
            furnace_open: self.furnace_open,
            furnace_filtered: self.furnace_filtered,
            blasting_open: self.blasting_open,
            blasting_filtered: self.blasting_filtered,
            smoker_open: self.smoker_open,
            smoker_filtered: self.smoker_filtered,
        }
    }
}
