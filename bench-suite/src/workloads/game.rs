//! Network updates of the game mk48.io: small integers, options and short sequences.

use crate::random::Random;
use crate::scale::Scale;

owned_types! {
    #[derive(Default)]
    pub struct Game {
        pub updates: Vec<Update>,
    }

    #[derive(packline::Fields)]
    pub struct Update {
        pub contacts: Vec<Contact>,
        pub score: u32,
        pub world_radius: f32,
        pub terrain: Vec<Patch>,
    }

    pub struct Contact {
        pub damage: u8,
        pub id: u32,
        pub kind: Option<Kind>,
        pub guidance: Guidance,
        pub player: Option<u16>,
        pub reloads: Vec<bool>,
        pub transform: Transform,
        pub turret_angles: Vec<u16>,
    }

    #[derive(Copy)]
    pub enum Kind {
        Barge,
        Battleship,
        Carrier,
        Corvette,
        Cruiser,
        Destroyer,
        Dredger,
        Frigate,
        Hovercraft,
        Submarine,
    }

    pub struct Guidance {
        pub heading: u16,
        pub submerge: bool,
        pub speed: i16,
    }

    pub struct Transform {
        pub altitude: i8,
        pub heading: u16,
        pub position: (f32, f32),
        pub speed: i16,
    }

    pub struct Patch {
        pub chunk: (i8, i8),
        #[serde(with = "serde_bytes")]
        pub data: Vec<u8>,
    }
}

/// Each kind, with its number of weapons and of turrets.
const KINDS: [(Kind, usize, usize); 10] = [
    (Kind::Barge, 2, 0),
    (Kind::Battleship, 28, 4),
    (Kind::Carrier, 12, 0),
    (Kind::Corvette, 6, 1),
    (Kind::Cruiser, 16, 3),
    (Kind::Destroyer, 13, 3),
    (Kind::Dredger, 2, 0),
    (Kind::Frigate, 9, 2),
    (Kind::Hovercraft, 4, 2),
    (Kind::Submarine, 8, 0),
];

/// 1,000 updates, times `scale`.
pub fn generate(scale: Scale) -> Game {
    Game { updates: Random::new(9).many(scale.of(1_000), update) }
}

fn update(random: &mut Random) -> Update {
    Update {
        contacts: random.some(20..40, contact),
        score: (random.f64() * random.f64() * random.f64() * 5_000.0) as u32,
        world_radius: 1_000.0 + 500.0 * random.f32(),
        terrain: random.some(3..10, patch),
    }
}

fn contact(random: &mut Random) -> Contact {
    let visible = random.chance(0.7).then(|| random.pick(&KINDS));
    let (weapons, turrets) = visible.map_or((0, 0), |(_, weapons, turrets)| (weapons, turrets));
    Contact {
        damage: if random.chance(0.6) { 0 } else { random.within(0..200) as u8 },
        id: random.within(0..6_000) as u32,
        kind: visible.map(|(kind, ..)| kind),
        guidance: Guidance {
            heading: random.bits() as u16,
            submerge: random.chance(0.1),
            speed: speed(random),
        },
        player: visible.map(|_| random.within(0..300) as u16),
        reloads: random.many(weapons, Random::bool),
        transform: Transform {
            altitude: if random.chance(0.8) { 0 } else { random.bits() as i8 },
            heading: random.bits() as u16,
            position: (1_000.0 * random.f32(), 1_000.0 * random.f32()),
            speed: speed(random),
        },
        turret_angles: random.many(turrets, |random| random.bits() as u16),
    }
}

fn speed(random: &mut Random) -> i16 {
    random.within(0..1_125) as i16 - 225
}

fn patch(random: &mut Random) -> Patch {
    let len = if random.chance(0.1) { 100..360 } else { 1..9 };
    Patch {
        chunk: (random.bits() as i8, random.bits() as i8),
        data: random.some(len, |random| random.bits() as u8),
    }
}
