//! Packs a blade into one texel of four floats, for `grassBlade` in `shaders/blade.glsl`.

use crate::{
    math::{quick_round, Vec2, Vec3},
    scatter::{Cell, Planted, Planting},
};

/// The largest chunk whose lattice steps fit a texel: 128 m.
pub(super) const MAX_CHUNK_LEVEL: u8 = 14;

pub(super) const WIDTH_STEPS: f32 = 31.0;
pub(super) const SWAY_STEPS: f32 = 15.0;

/// A blade's rank is kept as the logarithm of its share of the field, in these steps.
const RANK_STEPS_AN_OCTAVE: f32 = 64.0;
const TOP_RANK: f32 = 1023.0;

/// In metres. Paint can double a blade's height.
pub(super) fn height_step(planting: &Planting) -> f32 {
    2.0 * planting.height.max / 256.0
}

/// Orders blades as their ranks do. The shader hides those at or above the code of its share.
pub(super) fn rank_code(log2_share: f32) -> u16 {
    quick_round(log2_share * RANK_STEPS_AN_OCTAVE + TOP_RANK + 0.499).max(0) as u16
}

/// Rises steadily, is exact at powers of two, and is within 0.01 between. `value` is positive.
fn rough_log2(value: f32) -> f32 {
    let fraction = (value.to_bits() & 0x7F_FFFF) as f32 / 0x80_0000 as f32;
    ((value.to_bits() >> 23) as i32 - 127) as f32 + fraction * (1.3466 - 0.3466 * fraction)
}

/// Returns the texel and the blade's rank code.
#[inline]
pub(super) fn pack(blade: &Planted, chunk: &Cell, planting: &Planting) -> ([f32; 4], u16) {
    let share = blade.point.rank as i64 as f32 / planting.lattice.threshold as i64 as f32;
    let rank = rank_code(rough_log2(share));
    let nearest = |value: f32| quick_round(value).max(0) as u32;
    let step = |axis: usize| (blade.point.corner[axis] - chunk.corner[axis]) as u32;
    let slope = |value: f32| nearest((value + 1.0) * 63.0);
    let texel = [
        word([(step(0), 14), (step(1), 14)]),
        blade.root.y,
        word([
            (rank.into(), 10),
            (nearest(blade.width * WIDTH_STEPS), 5),
            (slope(blade.normal.x), 7),
            (slope(blade.normal.z), 7),
        ]),
        word([
            (nearest(blade.height / height_step(planting) - 1.0), 8),
            (quick_round(blade.heading * 128.0) as u32 & 127, 7),
            (nearest(blade.shade * 63.0), 6),
            (nearest(blade.random * 256.0 - 0.5), 8),
        ]),
    ];
    (texel, rank)
}

/// What marks need to know of a packed blade, in field space.
pub(super) struct Unpacked {
    pub root: Vec3,
    pub height: f32,
    /// Two numbers from -0.5 to 0.5 that differ from blade to blade.
    pub jitter: Vec2,
    slope: Vec2,
}

impl Unpacked {
    pub fn new(texel: [f32; 4], chunk: &Cell, planting: &Planting) -> Self {
        let bits = |word: usize, first: u32, count: u32| {
            (texel[word].to_bits() >> first & ((1 << count) - 1)) as i32
        };
        let corner = [chunk.corner[0] + bits(0, 0, 14), chunk.corner[1] + bits(0, 14, 14)];
        let at = Cell { corner, ..*chunk }.position();
        Self {
            root: Vec3::new(at.x, texel[1], at.y),
            height: (bits(3, 0, 8) + 1) as f32 * height_step(planting),
            jitter: Vec2::new(bits(3, 21, 4) as f32 - 7.5, bits(3, 25, 4) as f32 - 7.5) / 16.0,
            slope: Vec2::new(bits(2, 15, 7) as f32, bits(2, 22, 7) as f32).add_scalar(-63.0) / 63.0,
        }
    }

    pub fn normal(&self) -> Vec3 {
        Vec3::new(self.slope.x, (1.0 - self.slope.norm_squared()).max(0.01).sqrt(), self.slope.y)
    }
}

/// Joins `(value, bits)` pairs, lowest first, in at most 29 bits. Setting the next bit makes an
/// ordinary float of them, which no driver alters as it might a NaN or a denormal.
pub(super) fn word<const N: usize>(fields: [(u32, u32); N]) -> f32 {
    let bits = fields
        .iter()
        .rev()
        .fold(0, |word, (value, bits)| word << bits | (*value).min((1 << bits) - 1));
    f32::from_bits(bits | 1 << 29)
}
