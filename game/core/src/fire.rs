//! Fire as a front of earliest arrival, by Dijkstra's method on a grid (Finney, "Fire Growth Using Minimum Travel
//! Time Methods", 2002). Each burning cell spreads as an ellipse with the cell at its rear focus. Times are whole
//! ticks, and the arithmetic is the same on every platform.

use crate::{
    layers::{tile_of, time_of, Texel, TimedLayer, Timestamp, GRID_TILE_SIDE},
    math::{lerp, Vec2},
    noise::patches,
    rect::Rect,
};
use fxhash::FxHashMap;
use std::collections::BTreeSet;

/// In metres. A gap of one and a half cells stops a fire.
pub const CELL_SIDE: f32 = 0.5;

/// Burns lie in a layer that was made for cuts, at this fraction of their size.
const SCALE: f32 = 1.0 / (CELL_SIDE * Timestamp::TEXELS_PER_METRE);

/// From its ignition, ground has flames for this many seconds, and smoke or a burning crown for this many.
pub const FLAME_SECONDS: f32 = 5.0;
pub const SMOKE_SECONDS: f32 = 14.0;

/// This long after its ignition, a plant counts as just cut, and starts to grow back.
pub const SCORCH_SECONDS: f32 = 120.0;

/// In metres.
pub const MAX_REACH: f32 = 400.0;

/// Less fuel than this, in square metres of leaf on each of ground, does not carry a fire. More than the second
/// makes it no faster.
pub const MIN_LOAD: f32 = 0.05;
pub const FULL_LOAD: f32 = 0.8;

/// In metres a second, through thick green grass on level ground in still air.
const SPEED: f32 = 0.35;

/// Burns are stamped at multiples of this many ticks, so that they are stored as fewer shapes.
const STAMP_TICKS: i64 = 8;

pub type FireCell = [i32; 2];

/// Fire that is on its way to a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival {
    pub cell: FireCell,
    pub tick: i64,
    /// How many more metres it may travel.
    pub reach: f32,
}

/// How a cell burns.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub load: f32,
    /// From 0 (green) to 1 (straw).
    pub dryness: f32,
    /// From 0 to 1, by rain or snow.
    pub damp: f32,
    /// The way that wind and slope drive it. The usual breeze has a length of 1.
    pub drive: Vec2,
    /// Multiplies its speed.
    pub speed: f32,
}

/// How fire leaves a cell in one direction.
#[derive(Clone, Copy)]
pub struct Pace {
    /// Downwind: its speed, and the metres of reach that each metre takes.
    head: f32,
    wear: f32,
    /// This direction's share of that speed.
    share: f32,
}

/// When each cell was lit, and where fire is about to arrive.
#[derive(Clone, Default)]
pub struct Burns {
    pub tiles: TimedLayer<Timestamp>,
    front: FxHashMap<FireCell, Arrival>,
    queue: BTreeSet<(i64, FireCell)>,
}

fn scaled(rect: Rect, by: f32) -> Rect {
    Rect { min: rect.min * by, max: rect.max * by }
}

impl Burns {
    pub fn cell_at(point: Vec2) -> FireCell {
        Timestamp::texel_at(point * SCALE)
    }

    pub fn centre_of(cell: FireCell) -> Vec2 {
        Timestamp::centre_of(cell) / SCALE
    }

    pub fn tile_rect(key: [i32; 2]) -> Rect {
        scaled(Timestamp::tile_rect(key), SCALE.recip())
    }

    pub fn keys_in(&self, rect: Rect) -> Vec<[i32; 2]> {
        self.tiles.keys_in(scaled(rect, SCALE))
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.queue.is_empty()
    }

    /// The seconds since a point was lit; infinite if it never was.
    #[inline]
    pub fn age_at(&self, point: Vec2, now: f64) -> f32 {
        self.tiles.age_at(point * SCALE, now)
    }

    /// No earlier than the last ignition in an area; `None` if it has no burns.
    pub fn last_lit_in(&self, rect: Rect) -> Option<f64> {
        let mut last = None::<f64>;
        if !self.tiles.is_empty() {
            self.tiles.visit_tiles(scaled(rect, SCALE), |_, it| {
                last = Some(last.unwrap_or(f64::MIN).max(it.last_stamped))
            });
        }
        last
    }

    pub fn is_revised_since(&self, revision: u64, rect: Rect) -> bool {
        self.tiles.is_revised_since(revision, scaled(rect, SCALE))
    }

    /// Visits the cells that were lit in the last `seconds`, with their ages. `stride_in` gives the step between
    /// those that are wanted in a tile, or 0 for none; `visit` is told it.
    pub fn visit_lit(
        &self,
        now: f64,
        seconds: f32,
        stride_in: impl Fn(Rect) -> usize,
        mut visit: impl FnMut(FireCell, f32, usize),
    ) {
        const SIDE: usize = GRID_TILE_SIDE as usize;
        for (key, tile) in
            self.tiles.tiles.iter().filter(|it| now - it.1.last_stamped < seconds.into())
        {
            let (stride, time) = (stride_in(Self::tile_rect(*key)), (now - tile.epoch) as f32);
            for z in (0..SIDE * stride.min(1)).step_by(stride.max(1)) {
                for x in (0..SIDE).step_by(stride) {
                    let age = time - tile.texels.0[z * SIDE + x].0;
                    if age < seconds {
                        visit(
                            [
                                key[0] * GRID_TILE_SIDE + x as i32,
                                key[1] * GRID_TILE_SIDE + z as i32,
                            ],
                            age,
                            stride,
                        );
                    }
                }
            }
        }
    }

    /// Sends fire to a cell, unless that is scorched or fire will be there sooner.
    pub fn send(&mut self, arrival @ Arrival { cell, tick, reach }: Arrival) {
        if reach >= 0.0 && self.age_at(Self::centre_of(cell), time_of(tick)) >= SCORCH_SECONDS {
            self.enqueue(arrival);
        }
    }

    /// For one that was sent before. Shifted rows may lie too far off for `send` to find their burns.
    pub fn enqueue(&mut self, arrival @ Arrival { cell, tick, reach }: Arrival) {
        if self.front.get(&cell).is_some_and(|it| (tick, -reach) >= (it.tick, -it.reach)) {
            return;
        }
        if let Some(later) = self.front.insert(cell, arrival) {
            self.queue.remove(&(later.tick, cell));
        }
        self.queue.insert((tick, cell));
    }

    pub fn next_tick(&self) -> Option<i64> {
        self.queue.first().map(|it| it.0)
    }

    /// Takes the next arrival, if it is due by a tick.
    pub fn pop(&mut self, tick: i64) -> Option<Arrival> {
        self.next_tick().filter(|it| *it <= tick)?;
        let arrival = self.front.remove(&self.queue.pop_first()?.1);
        if self.queue.is_empty() {
            self.front = Default::default();
        }
        arrival
    }

    /// In order.
    pub fn arrivals(&self) -> impl Iterator<Item = Arrival> + '_ {
        self.queue.iter().map(|it| self.front[&it.1])
    }

    pub fn cancel(&mut self, is_cancelled: impl Fn(FireCell) -> bool) {
        self.front.retain(|cell, _| !is_cancelled(*cell));
        self.queue.retain(|it| self.front.contains_key(&it.1));
    }

    /// Returns the tick that it has stamped, and the cell's tile.
    pub fn stamp(&mut self, cell: FireCell, tick: i64) -> (i64, [i32; 2]) {
        let tick = tick - tick.rem_euclid(STAMP_TICKS);
        self.tiles.stamp_texels([cell; 2], time_of(tick), |texels, [columns, rows], _, time| {
            texels[rows.start * GRID_TILE_SIDE as usize + columns.start] = Timestamp(time);
            true
        });
        (tick, tile_of(cell))
    }

    /// Sends fire on from a cell that has been lit. Returns its pace against the wind.
    pub fn spread(
        &mut self,
        from: Arrival,
        Conditions { load, dryness, damp, drive, speed }: Conditions,
    ) -> Pace {
        // Patches that burn badly make the front ragged, and its end too.
        let roughness = patches(0xF1BE, Self::centre_of(from.cell) * 0.17);
        let strength = drive.norm().min(4.0);
        let (eccentricity, heading) = (strength / (strength + 0.5), drive / drive.norm().max(1e-6));
        let fuel =
            (load / FULL_LOAD).sqrt().clamp(0.4, 1.0) * (1.0 + 1.5 * dryness) * (1.0 - 0.8 * damp);
        let head = SPEED * speed * fuel * (1.0 + 1.6 * strength) * lerp(1.5, 0.5, roughness);
        let wear = (1.0 + 1.4 * roughness * roughness) * (1.0 + 60.0 * damp * damp);
        for [x, z] in [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] {
            let step = Vec2::new(x as f32, z as f32) * CELL_SIDE;
            let length = step.norm();
            let share = (1.0 - eccentricity) / (1.0 - eccentricity * step.dot(&heading) / length);
            let cell = [from.cell[0] + x, from.cell[1] + z];
            self.send(from.onward(cell, length, Pace { head, wear, share }));
        }
        Pace { head, wear, share: (1.0 - eccentricity) / (1.0 + eccentricity) }
    }

    /// As [`TimedLayer::take_rows`].
    pub fn take_rows(&mut self, middle: i32, reach: i32) -> Self {
        let mut taken = Self { tiles: self.tiles.take_rows(middle, reach), ..Default::default() };
        let is_taken =
            |cell: FireCell| (middle - reach..middle + reach).contains(&tile_of(cell)[1]);
        self.arrivals()
            .filter(|it| is_taken(it.cell))
            .for_each(|it| taken.enqueue(it.shifted(-middle)));
        self.cancel(is_taken);
        taken
    }

    /// Undoes `take_rows`.
    pub fn add_rows(&mut self, other: &Self, middle: i32) {
        self.tiles.add_rows(&other.tiles, middle);
        other.arrivals().for_each(|it| self.enqueue(it.shifted(middle)));
    }

    pub fn bytes(&self) -> usize {
        self.tiles.bytes()
            + self.front.capacity() * size_of::<(FireCell, Arrival)>()
            + 2 * self.queue.len() * size_of::<(i64, FireCell)>()
    }
}

impl Arrival {
    /// At a cell that is this many metres further on.
    pub fn onward(self, cell: FireCell, length: f32, Pace { head, wear, share }: Pace) -> Self {
        let seconds = if length > 0.0 { length / (head * share) } else { 0.0 };
        Self {
            cell,
            tick: self.tick + 1 + (f64::from(seconds).min(1e6) / time_of(1)) as i64,
            // It dies out soonest where it creeps against the wind.
            reach: self.reach - length * wear * (1.9 - 0.9 * share),
        }
    }
    /// This many tiles further along Z.
    pub fn shifted(self, tiles: i32) -> Self {
        Self { cell: [self.cell[0], self.cell[1] + tiles * GRID_TILE_SIDE], ..self }
    }
}
