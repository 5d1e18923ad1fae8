//! What `read` and `update` do to each element of a workload.

use packline::columns::Batch;
use packline::field::{Each, Element, ElementMut, Whole};
use packline::{Deserialize, DeserializeOwned, Fields, Result, Serialize};

use crate::workloads::game::{Contact, Game, Patch, Update};
use crate::workloads::log::{Address, Line, Log};
use crate::workloads::mesh::{Mesh, Triangle, Vector};
use crate::workloads::save::{Abilities, Entity, Item, Mode, Player, RecipeBook, Save};

type Reader<'a, T> = Element<'a, Each<Whole<Vec<T>>>>;
type Writer<'a, T> = ElementMut<'a, Each<Whole<Vec<T>>>, [u8]>;

/// A workload that is one sequence.
pub trait Tasks: Serialize + Clone + 'static {
    type Element: DeserializeOwned + Clone + PartialEq;
    /// The element with its updated integers `fixed`.
    type Fixed: Serialize + DeserializeOwned + From<Self::Element>;
    /// The fields that are read.
    type Seen: PartialEq;

    fn elements(&self) -> &[Self::Element];
    fn read(element: Reader<'_, Self::Element>) -> Result<Self::Seen>;
    /// Reads the same fields of every row of a batch.
    fn read_columns(batch: &Batch<'_, Self::Element>, see: impl FnMut(Self::Seen)) -> Result<()>;
    fn update(element: &mut Writer<'_, Self::Fixed>) -> Result<()>;

    /// What reading must give.
    fn expected(element: &Self::Element) -> Self::Seen;
    /// What updating must give.
    fn updated(&self) -> Self;
}

/// Declares `$name`, with the fields of `$plain` under other attributes.
macro_rules! variant {
    ($name:ident of $plain:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(Serialize, Deserialize, Fields)]
        pub struct $name { $($(#[$attribute])* $field: $type,)* }

        impl From<$plain> for $name {
            fn from($plain { $($field),* }: $plain) -> Self {
                Self { $($field),* }
            }
        }
    };
}

variant!(FixedLine of Line {
    address: Address,
    identity: String,
    user: String,
    date: String,
    request: String,
    #[packline(fixed)] code: u16,
    #[packline(fixed)] size: u64,
});

const NOWHERE: Address = Address { a: 0, b: 0, c: 0, d: 0 };

impl Tasks for Log {
    type Element = Line;
    type Fixed = FixedLine;
    type Seen = (Address, u16, u64);

    fn elements(&self) -> &[Line] {
        &self.lines
    }

    #[inline(always)]
    fn read(line: Reader<'_, Line>) -> Result<Self::Seen> {
        let fields = Line::FIELDS;
        Ok((line.get(fields.address)?, line.get(fields.code)?, line.get(fields.size)?))
    }

    #[inline(always)]
    fn read_columns(batch: &Batch<'_, Line>, mut see: impl FnMut(Self::Seen)) -> Result<()> {
        let addresses = batch.column(Line::FIELDS.address)?;
        let (codes, sizes) = (batch.column(Line::FIELDS.code)?, batch.column(Line::FIELDS.size)?);
        let mut chunks = (addresses.chunks(), codes.chunks(), sizes.chunks());
        while let (Some(addresses), Some(codes), Some(sizes)) =
            (chunks.0.next(), chunks.1.next(), chunks.2.next())
        {
            for ((&address, &code), &size) in addresses?.iter().zip(codes?).zip(sizes?) {
                see((address, code, size));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn update(line: &mut Writer<'_, FixedLine>) -> Result<()> {
        line.set(FixedLine::FIELDS.address, &NOWHERE)?;
        line.set(FixedLine::FIELDS.code, &200)?;
        line.set(FixedLine::FIELDS.size, &0)
    }

    fn expected(line: &Line) -> Self::Seen {
        (line.address, line.code, line.size)
    }

    fn updated(&self) -> Self {
        let update = |line| Line { address: NOWHERE, code: 200, size: 0, ..line };
        Self { lines: self.lines.iter().cloned().map(update).collect() }
    }
}

pub const ZERO: Vector = Vector { x: 0.0, y: 0.0, z: 0.0 };

impl Tasks for Mesh {
    type Element = Triangle;
    type Fixed = Triangle;
    type Seen = Vector;

    fn elements(&self) -> &[Triangle] {
        &self.triangles
    }

    #[inline(always)]
    fn read(triangle: Reader<'_, Triangle>) -> Result<Vector> {
        triangle.get(Triangle::FIELDS.normal)
    }

    #[inline(always)]
    fn read_columns(batch: &Batch<'_, Triangle>, mut see: impl FnMut(Vector)) -> Result<()> {
        let mut chunks = batch.column(Triangle::FIELDS.normal)?.chunks();
        while let Some(normals) = chunks.next() {
            normals?.iter().copied().for_each(&mut see);
        }
        Ok(())
    }

    #[inline(always)]
    fn update(triangle: &mut Writer<'_, Triangle>) -> Result<()> {
        triangle.set(Triangle::FIELDS.normal, &ZERO)
    }

    fn expected(triangle: &Triangle) -> Vector {
        triangle.normal
    }

    fn updated(&self) -> Self {
        let update = |&triangle| Triangle { normal: ZERO, ..triangle };
        Self { triangles: self.triangles.iter().map(update).collect() }
    }
}

variant!(FixedPlayer of Player {
    mode: Mode,
    previous_mode: Mode,
    score: i64,
    dimension: String,
    selected_slot: u32,
    selected_item: Item,
    spawn_dimension: Option<String>,
    #[packline(fixed)] spawn_x: i64,
    #[packline(fixed)] spawn_y: i64,
    #[packline(fixed)] spawn_z: i64,
    spawn_forced: Option<bool>,
    sleep_timer: u16,
    exhaustion: f32,
    saturation: f32,
    food_timer: u32,
    level: u32,
    level_progress: f32,
    experience: i32,
    enchantment_seed: i32,
    inventory: Vec<Item>,
    chest: Vec<Item>,
    abilities: Abilities,
    portal: Option<(f64, f64, f64)>,
    vehicle: Option<([u32; 4], Entity)>,
    left_shoulder: Option<Entity>,
    right_shoulder: Option<Entity>,
    seen_credits: bool,
    recipe_book: RecipeBook,
});

impl Tasks for Save {
    type Element = Player;
    type Fixed = FixedPlayer;
    type Seen = u8;

    fn elements(&self) -> &[Player] {
        &self.players
    }

    #[inline(always)]
    fn read(player: Reader<'_, Player>) -> Result<u8> {
        Ok(player.get(Player::FIELDS.mode)? as u8)
    }

    #[inline(always)]
    fn read_columns(batch: &Batch<'_, Player>, mut see: impl FnMut(u8)) -> Result<()> {
        batch.column(Player::FIELDS.mode)?.iter().try_for_each(|mode| mode.map(|it| see(it as u8)))
    }

    #[inline(always)]
    fn update(player: &mut Writer<'_, FixedPlayer>) -> Result<()> {
        player.set(FixedPlayer::FIELDS.mode, &Mode::Survival)?;
        player.set(FixedPlayer::FIELDS.spawn_x, &0)?;
        player.set(FixedPlayer::FIELDS.spawn_y, &0)?;
        player.set(FixedPlayer::FIELDS.spawn_z, &0)
    }

    fn expected(player: &Player) -> u8 {
        player.mode as u8
    }

    fn updated(&self) -> Self {
        let update =
            |player| Player { mode: Mode::Survival, spawn_x: 0, spawn_y: 0, spawn_z: 0, ..player };
        Self { players: self.players.iter().cloned().map(update).collect() }
    }
}

variant!(FixedUpdate of Update {
    contacts: Vec<Contact>,
    #[packline(fixed)] score: u32,
    world_radius: f32,
    terrain: Vec<Patch>,
});

impl Tasks for Game {
    type Element = Update;
    type Fixed = FixedUpdate;
    type Seen = u32;

    fn elements(&self) -> &[Update] {
        &self.updates
    }

    #[inline(always)]
    fn read(update: Reader<'_, Update>) -> Result<u32> {
        update.get(Update::FIELDS.score)
    }

    #[inline(always)]
    fn read_columns(batch: &Batch<'_, Update>, mut see: impl FnMut(u32)) -> Result<()> {
        batch.column(Update::FIELDS.score)?.iter().try_for_each(|score| score.map(&mut see))
    }

    #[inline(always)]
    fn update(update: &mut Writer<'_, FixedUpdate>) -> Result<()> {
        update.set(FixedUpdate::FIELDS.score, &9000)
    }

    fn expected(update: &Update) -> u32 {
        update.score
    }

    fn updated(&self) -> Self {
        let update = |update| Update { score: 9000, ..update };
        Self { updates: self.updates.iter().cloned().map(update).collect() }
    }
}
