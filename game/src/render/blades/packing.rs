//! Turns a plant into its texel, and a texel back into what the CPU needs of it.

use crate::{
    math::{quick_round, Vec2, Vec3},
    render::layout::{BladeTexel, StateTexel, MAX_CHUNK_LEVEL, RANK_STEPS_AN_OCTAVE, TOP_RANK},
    scatter::{Cell, Plant, Scatter, STEPS_PER_METRE},
    settings::Species,
    simd4::F32x4,
    state::{Texel, TrailTexel},
};

/// An age at which any spring has settled and any cut has grown back.
pub(super) const LONG_AGO: f32 = 1e30;

/// A blade reads the trails up to this many metres from its root.
pub(super) const TRAIL_MARGIN: f32 = 1.4 / TrailTexel::TEXELS_PER_METRE;

pub(super) const BLANK: StateTexel = StateTexel {
    trail_age: LONG_AGO,
    cut_age: LONG_AGO,
    lean_x: 0.0,
    lean_z: 0.0,
    squish: 0.0,
    push_x: 0.0,
    push_y: 0.0,
    push_z: 0.0,
};

/// Orders plants as their ranks do. The shader hides those at or above the code of its share.
fn rank_code(log2_share: f32) -> u16 {
    quick_round(log2_share * RANK_STEPS_AN_OCTAVE + TOP_RANK + 0.499).max(0) as u16
}

/// Rises steadily, is exact at powers of two, and is within 0.01 between. `value` is positive.
fn rough_log2(value: f32) -> f32 {
    let fraction = (value.to_bits() & 0x7F_FFFF) as f32 / 0x80_0000 as f32;
    ((value.to_bits() >> 23) as i32 - 127) as f32 + fraction * (1.3466 - 0.3466 * fraction)
}

/// Where the texels of a chunk have their origin, in field space.
pub(super) fn chunk_origin(chunk: &Cell, scatter: &Scatter) -> Vec2 {
    let corner = chunk.corner.map(|at| at >> MAX_CHUNK_LEVEL << MAX_CHUNK_LEVEL);
    Cell { corner, ..*chunk }.area().min + scatter.lattice.shift
}

/// The share of a species' plants that show the same picture as their neighbours.
pub(super) fn drifting(species: &Species) -> f32 {
    (2.5 * *species.growth.clumping).min(0.85)
}

/// Which of its texture's columns a plant shows, as in `grass_pick` in `shaders/blade.glsl`.
pub(crate) fn texture_column(plant: &Plant, species: &Species, columns: u32) -> u32 {
    let random = (quick_round(plant.random * 256.0 - 0.5).clamp(0, 255) as f32 * 0.618_034).fract();
    let shade = quick_round(plant.shade * 63.0) as f32 / 63.0;
    let is_in_drift = (random * 23.0).fract() < drifting(species);
    let pick = if is_in_drift { shade * 1.6 + 0.003 } else { random * 7.0 };
    (pick.fract() * columns as f32) as u32
}

#[inline]
pub(super) fn pack_plant(plant: &Plant, scatter: &Scatter) -> [f32; 4] {
    let share = plant.point.rank as i64 as f32 / scatter.lattice.threshold as i64 as f32;
    let rank = rank_code(rough_log2(share));
    let along = |axis: usize| {
        (plant.point.corner[axis].rem_euclid(1 << MAX_CHUNK_LEVEL) as f32 + 0.5) / STEPS_PER_METRE
    };
    let texel = BladeTexel {
        root_x: along(0),
        root_y: plant.root.y,
        root_z: along(1),
        rank: (f32::from(rank) - TOP_RANK) / RANK_STEPS_AN_OCTAVE,
        width: plant.width,
        normal_x: plant.normal.x,
        normal_z: plant.normal.z,
        stature: plant.stature,
        height_factor: plant.height_factor,
        heading: plant.heading + f32::from(plant.heading < 0.0),
        shade: plant.shade,
        random: plant.random * 256.0 - 0.5,
    };
    texel.pack()
}

impl BladeTexel {
    /// In field space.
    #[inline(always)]
    pub(super) fn root(&self, origin: Vec2) -> Vec3 {
        Vec3::new(origin.x + self.root_x, self.root_y, origin.y + self.root_z)
    }

    pub(super) fn normal(&self) -> Vec3 {
        let (x, z) = (self.normal_x, self.normal_z);
        Vec3::new(x, (1.0 - x * x - z * z).max(0.01).sqrt(), z)
    }

    /// In metres.
    pub(super) fn height(&self, scatter: &Scatter) -> f32 {
        scatter.height.at(self.stature) * self.height_factor
    }
}

impl BladeTexel<F32x4> {
    /// In field space.
    #[inline(always)]
    pub(super) fn roots(&self, origin: Vec2) -> [F32x4; 3] {
        [self.root_x + origin.x, self.root_y, self.root_z + origin.y]
    }

    /// The middles of the texels from which they read the trails. Reading a little to one side, by a
    /// different amount for each, hides the texels' grid.
    #[inline(always)]
    pub(super) fn trail_places(&self, origin: Vec2) -> [F32x4; 2] {
        let sixteens = (self.random / 16.0).fast_trunc_int().round_float();
        let middle = |at: F32x4, sixteenths: F32x4| {
            let texel = at * TrailTexel::TEXELS_PER_METRE + (sixteenths - 7.5) / 16.0 - 0.49;
            (texel.fast_round_int().round_float() + 0.5) / TrailTexel::TEXELS_PER_METRE
        };
        let [x, _, z] = self.roots(origin);
        [middle(x, self.random - 16.0 * sixteens), middle(z, sixteens)]
    }

    #[inline(always)]
    pub(super) fn normals(&self) -> [F32x4; 3] {
        let (x, z) = (self.normal_x, self.normal_z);
        [x, (1.0 - x * x - z * z).fast_max(0.01.into()).sqrt(), z]
    }
}
