//! Saved Minecraft players: nested structs with a little of everything.

use crate::random::Random;
use crate::scale::Scale;

owned_types! {
    #[derive(Default)]
    pub struct Save {
        pub players: Vec<Player>,
    }

    #[derive(Copy)]
    pub enum Mode {
        Survival,
        Creative,
        Adventure,
        Spectator,
    }

    #[derive(packline::Fields)]
    pub struct Player {
        pub mode: Mode,
        pub previous_mode: Mode,
        pub score: i64,
        pub dimension: String,
        pub selected_slot: u32,
        pub selected_item: Item,
        pub spawn_dimension: Option<String>,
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
        pub inventory: Vec<Item>,
        pub chest: Vec<Item>,
        pub abilities: Abilities,
        pub portal: Option<(f64, f64, f64)>,
        pub vehicle: Option<([u32; 4], Entity)>,
        pub left_shoulder: Option<Entity>,
        pub right_shoulder: Option<Entity>,
        pub seen_credits: bool,
        pub recipe_book: RecipeBook,
    }

    pub struct Item {
        pub count: i8,
        pub slot: u8,
        pub id: String,
    }

    pub struct Abilities {
        pub walk_speed: f32,
        pub fly_speed: f32,
        pub may_fly: bool,
        pub flying: bool,
        pub invulnerable: bool,
        pub may_build: bool,
        pub builds_instantly: bool,
    }

    pub struct Entity {
        pub id: String,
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
        pub name: Option<String>,
        pub name_visible: bool,
        pub silent: bool,
        pub glowing: bool,
    }

    pub struct RecipeBook {
        pub known: Vec<String>,
        pub unseen: Vec<String>,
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

const MODES: [Mode; 4] = [Mode::Survival, Mode::Creative, Mode::Adventure, Mode::Spectator];
const DIMENSIONS: [&str; 8] =
    ["surface", "caves", "sky", "abyss", "tundra", "reef", "dunes", "marsh"];
const ITEMS: [&str; 8] =
    ["axe", "rope", "torch", "flint", "bread", "ladder", "compass", "fishingrod"];
const CREATURES: [&str; 8] =
    ["fox", "goat", "llama", "parrot", "turtle", "spider", "dolphin", "bee"];
const NAMES: [&str; 8] =
    ["Pip", "Moss", "Ember", "Pebble", "Juniper", "Fig", "Clover", "Thistledown"];
const RECIPES: [&str; 8] =
    ["map", "boat", "cake", "anvil", "fence", "bucket", "lantern", "enchantingdesk"];

/// 500 players, times `scale`.
pub fn generate(scale: Scale) -> Save {
    Save { players: Random::new(8).many(scale.of(500), player) }
}

fn player(random: &mut Random) -> Player {
    Player {
        mode: random.pick(&MODES),
        previous_mode: random.pick(&MODES),
        score: random.bits() as i64,
        dimension: random.word(&DIMENSIONS),
        selected_slot: random.bits() as u32,
        selected_item: item(random),
        spawn_dimension: random.option(|random| random.word(&DIMENSIONS)),
        spawn_x: random.bits() as i64,
        spawn_y: random.bits() as i64,
        spawn_z: random.bits() as i64,
        spawn_forced: random.option(Random::bool),
        sleep_timer: random.bits() as u16,
        exhaustion: random.f32(),
        saturation: random.f32(),
        food_timer: random.bits() as u32,
        level: random.bits() as u32,
        level_progress: random.f32(),
        experience: random.bits() as i32,
        enchantment_seed: random.bits() as i32,
        inventory: random.some(0..40, item),
        chest: random.some(0..27, item),
        abilities: abilities(random),
        portal: random.option(point),
        vehicle: random.option(|random| (uuid(random), entity(random))),
        left_shoulder: random.option(entity),
        right_shoulder: random.option(entity),
        seen_credits: random.bool(),
        recipe_book: recipe_book(random),
    }
}

fn item(random: &mut Random) -> Item {
    Item { count: random.bits() as i8, slot: random.bits() as u8, id: random.word(&ITEMS) }
}

fn abilities(random: &mut Random) -> Abilities {
    Abilities {
        walk_speed: random.f32(),
        fly_speed: random.f32(),
        may_fly: random.bool(),
        flying: random.bool(),
        invulnerable: random.bool(),
        may_build: random.bool(),
        builds_instantly: random.bool(),
    }
}

fn entity(random: &mut Random) -> Entity {
    Entity {
        id: random.word(&CREATURES),
        position: point(random),
        motion: point(random),
        rotation: (random.f32(), random.f32()),
        fall_distance: random.f32(),
        fire: random.bits() as u16,
        air: random.bits() as u16,
        on_ground: random.bool(),
        floats: random.bool(),
        invulnerable: random.bool(),
        portal_cooldown: random.bits() as i32,
        uuid: uuid(random),
        name: random.option(|random| random.word(&NAMES)),
        name_visible: random.bool(),
        silent: random.bool(),
        glowing: random.bool(),
    }
}

fn recipe_book(random: &mut Random) -> RecipeBook {
    RecipeBook {
        known: random.some(0..30, |random| random.word(&RECIPES)),
        unseen: random.some(0..10, |random| random.word(&RECIPES)),
        crafting_open: random.bool(),
        crafting_filtered: random.bool(),
        furnace_open: random.bool(),
        furnace_filtered: random.bool(),
        blasting_open: random.bool(),
        blasting_filtered: random.bool(),
        smoker_open: random.bool(),
        smoker_filtered: random.bool(),
    }
}

fn point(random: &mut Random) -> (f64, f64, f64) {
    (random.f64(), random.f64(), random.f64())
}

fn uuid(random: &mut Random) -> [u32; 4] {
    std::array::from_fn(|_| random.bits() as u32)
}
