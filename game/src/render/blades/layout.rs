//! The GPU layouts of blades. Each is declared once, and [`layout_glsl`] generates its GLSL.

use super::thinning::BAND;
use crate::render::shared::{texel, uniforms, CommonUniforms, NORMAL_FLOAT, TEXELS_PER_ROW};
use fyrox_grass_core::{
    actor::{FALLOFF_STEPS, RAGGEDNESS_PERIOD},
    lattice::{QUARTER_LEVEL, STEPS_PER_METRE},
    layers::{FLAT_RADIANS, TIME_CONSTANTS_TO_REST},
    wind::ForceField,
};
use std::ops::Range;

/// The greatest lengths of the arrays in `grassActors`.
pub(super) const MAX_CHUNK_ACTORS: usize = 64;
pub(super) const MAX_CHUNK_FORCE_FIELDS: usize = 8;
pub(super) const VECTORS_PER_FORCE_FIELD: usize = ForceField::VECTORS;
pub(super) const MAX_CHUNK_LAMPS: usize = 8;
pub(super) const VECTORS_PER_LAMP: usize = 3;

/// With more actors than this, looping over them for every vertex costs more than summing on the CPU. So
/// only a shader that reads them for more than their push is told of more.
pub(super) const FEW_ACTORS: usize = 4;

/// A rank is kept as the logarithm of its share of the species, in these steps up to this code.
pub(super) const RANK_STEPS_PER_OCTAVE: f32 = 64.0;
pub(super) const TOP_RANK: f32 = 1023.0;

/// A texel holds this many bits of its root's steps along X and Z. So no chunk is wider than this many
/// metres, and no draw's plants lie further apart.
pub(super) const MAX_CHUNK_LEVEL: u8 = QUARTER_LEVEL;
const _: () = assert!(MAX_CHUNK_LEVEL == 14, "`root_x` and `root_z` have that many bits");
const WINDOW_METRES: f32 = (1 << MAX_CHUNK_LEVEL) as f32 / STEPS_PER_METRE;

/// The shader takes a wrapped root for its place in the pattern of raggedness.
const _: () = assert!(WINDOW_METRES % RAGGEDNESS_PERIOD == 0.0);

/// A draw takes its plants from this many runs of its page's texels.
pub(super) const RUNS_PER_DRAW: usize = 16;

/// The bits that number a texel of a page. Those left of a word number a plant of a draw.
const TEXEL_BITS: u32 = 15;
pub(super) const MAX_CHUNK_TEXELS: usize = 1 << TEXEL_BITS;
pub(super) const MAX_POINTS_PER_BLOCK: usize = MAX_CHUNK_TEXELS / RUNS_PER_DRAW;
pub(super) const MAX_PLANTS_PER_DRAW: usize = (NORMAL_FLOAT >> TEXEL_BITS) as usize;

/// Packs a run: the draw's plants from `first_plant` on are the page's from `first_texel` on. The shader
/// subtracts each run from its plant's word, and the smallest difference is the plant's run.
pub(super) fn pack_run(first_plant: usize, first_texel: usize) -> f32 {
    let word = first_plant << TEXEL_BITS | (MAX_CHUNK_TEXELS - 1 - first_texel);
    f32::from_bits(word as u32 | NORMAL_FLOAT)
}

texel! {
    /// A plant at rest. X and Z wrap round at [`WINDOW_METRES`].
    struct BladeTexel as "blade" {
        floats 1: root_y,
            /// The height, from 0 to 1 over the species' range.
            stature: 6;
        fields 0 {
            root_x: 14, 0.5, STEPS_PER_METRE;
            root_z: 14, 0.5, STEPS_PER_METRE;
        }
        fields 2 {
            /// log2 of the share at which it appears.
            rank: 10, -TOP_RANK, RANK_STEPS_PER_OCTAVE;
            /// From 0 to 1 over the species' range.
            width: 5, 0.0, 31.0;
            normal_x: 7, -63.0, 63.0;
            normal_z: 7, -63.0, 63.0;
        }
        fields 3 {
            height_factor: 8, 1.0, 128.0;
            /// In turns.
            heading: 7, 0.0, 128.0;
            shade: 6, 0.0, 63.0;
            random: 8, 0.0, 1.0;
        }
    }
}

texel! {
    /// What has happened to a plant, in its field's space.
    struct StateTexel as "state" {
        floats 1: trail_age;
        floats 2: cut_age;
        fields 0 {
            /// A length of 127 is flat.
            lean_x: 8, -128.0, 1.0;
            lean_z: 8, -128.0, 1.0;
            squish: 10, 0.0, 1023.0;
            /// 1 if its cut is the one that a burn counts as.
            is_burnt: 1, 0.0, 1.0;
        }
        fields 3 {
            /// Signed square roots of a crowd's push, which keep small ones fine and reach 16 m.
            push_x: 9, -256.0, 64.0;
            push_y: 9, -256.0, 64.0;
            push_z: 9, -256.0, 64.0;
        }
    }
}

/// An age at which any spring has settled and any cut has grown back.
pub(super) const LONG_AGO: f32 = 1e30;

pub(super) const BLANK: StateTexel = StateTexel {
    trail_age: LONG_AGO,
    cut_age: LONG_AGO,
    lean_x: 0.0,
    lean_z: 0.0,
    squish: 0.0,
    is_burnt: 0.0,
    push_x: 0.0,
    push_y: 0.0,
    push_z: 0.0,
};

impl StateTexel {
    /// Word ranges, for partial writes.
    pub const TRAIL_WORDS: Range<usize> = 0..2;
    pub const SQUISH_WORDS: Range<usize> = 0..1;
    pub const PUSH_WORDS: Range<usize> = 3..4;
}

uniforms! {
    /// Per-draw uniforms of blades. Angles are in radians.
    pub(super) struct DrawUniforms after CommonUniforms {
        patch_color: [f32; 3],
        variation: f32,
        /// The resting lean across the wind and along it.
        least_sway: [f32; 2],
        most_sway: [f32; 2],
        /// Where plants end, as an apparent distance.
        view_distance: f32,
        translucency: f32,
        squish_strength: f32,
        squish_threshold: f32,
        /// The terms of [`Viewpoint`].
        backward: [f32; 3],
        is_perspective: f32,
        /// Under 1 in shadows, which light passes through.
        width_scale: f32,
        /// 1 where the sun's shadows of plants are half shadows.
        dithers_shadow: f32,
        /// The share of the plants that take the picture of their drift.
        drifting: f32,
        /// 1 for cards that stand apart, and 0 for those that cover the ground.
        sparseness: f32,
        /// The terms of [`Thinning`], in octaves.
        share_at_one_metre: f32,
        thinning_power: f32,
        most_share: f32,
        curve_distance: f32,
        /// Beyond it a blade's colours blend into their average.
        full_distance: f32,
        most_widening: f32,
        texture_columns: f32,
        least_height: f32,

        widths: [f32; 2],
        /// 1 for a mesh, whose width follows its height.
        width_per_height: f32,
        /// Paint can double a plant's height, so this is twice the species' greatest.
        height_scale: f32,
        /// As a tangent.
        curl: f32,
        flutter: f32,
        align_to_normal: f32,
        push_response: f32,

        /// Yaw and pitch in the strongest cellular gust.
        gust_turn: [f32; 2],
        texture_strength: f32,
        texture_vertical_strength: f32,

        root_color: [f32; 3],
        roughness: f32,
        tip_color: [f32; 3],
        root_shade: f32,
        sun_glow: f32,
        sun_hue: [f32; 3],
        ground_blend: f32,
        gust_shine: f32,
        /// The wind's time, wrapped to one turn.
        phase: f32,
        /// The strength of the sun and the sky together.
        daylight: f32,
        sun_strength: f32,

        /// The terms of [`Spring`].
        spring_hold: f32,
        spring_release: f32,
        spring_decay: f32,
        spring_frequency: f32,
        /// The species' share of the depth that its field's trails are stamped at.
        trail_depth: f32,
        stubble: f32,
        /// From [`pack_autumn`](crate::render::shared::pack_autumn).
        autumn: f32,
        /// The ages between which a cut grows back.
        regrowth: [f32; 2],
        is_dented: f32,
        debug_view: f32,
        /// On a surface, the up direction (w = 0), or the centre that up points away from (w = 1).
        sky: [f32; 4],

        /// From here on, values vary by draw. Roots lie within [`WINDOW_METRES`] past this corner.
        window: [f32; 2],
        risen: f32,
        /// The time since the epoch of its states, or under 0 if it has none.
        state_age: f32,
        debug_tint: [f32; 3],
        is_tinted: f32,
        is_laid: f32,
        /// The strength of the far cover under it.
        cover: f32,
        bloom: [f32; 2],
        /// Each from [`pack_run`].
        runs_0: [f32; 4],
        runs_1: [f32; 4],
        runs_2: [f32; 4],
        runs_3: [f32; 4],
    }
}

/// The definitions that every stage of a grass shader starts with.
pub(super) fn layout_glsl() -> String {
    let mut glsl = format!(
        "#define GRASS_TEXELS_PER_ROW {TEXELS_PER_ROW}\n\
         #define GRASS_WINDOW_METRES {WINDOW_METRES:?}\n\
         #define GRASS_THINNING_BAND {BAND:?}\n\
         #define GRASS_TEXEL_BITS {TEXEL_BITS}u\n\
         #define GRASS_NORMAL_FLOAT {NORMAL_FLOAT}u\n\
         #define GRASS_VECTORS_PER_FORCE_FIELD {VECTORS_PER_FORCE_FIELD}\n\
         #define GRASS_VECTORS_PER_LAMP {VECTORS_PER_LAMP}\n\
         #define GRASS_RAGGEDNESS_PERIOD {RAGGEDNESS_PERIOD:?}\n\
         #define GRASS_FALLOFF_STEPS {FALLOFF_STEPS}.0\n\
         #define GRASS_FLAT_RADIANS {FLAT_RADIANS:?}\n\
         #define GRASS_TIME_CONSTANTS_TO_REST {TIME_CONSTANTS_TO_REST:?}\n"
    );
    BladeTexel::write_glsl(&mut glsl);
    StateTexel::write_glsl(&mut glsl);
    DrawUniforms::write_glsl(&mut glsl);
    glsl
}

/// The engine takes 128 weights.
const _: () = assert!(DrawUniforms::FLOATS <= 128);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_texel_comes_back_to_its_precision_and_its_fields_saturate() {
        let state = StateTexel {
            trail_age: 1.5,
            cut_age: 1e30,
            lean_x: -1.0,
            lean_z: 900.0,
            squish: 1.0,
            is_burnt: 0.0,
            push_x: -0.25,
            push_y: 0.004,
            push_z: -9.0,
        };
        let expected = StateTexel { lean_z: 127.0, push_y: 0.0, push_z: -4.0, ..state };
        assert_eq!(StateTexel::unpack(state.pack()), expected);
        assert!(state.pack().iter().all(|word| word.is_normal()));
        let four = [state, expected, StateTexel { squish: 0.3, ..state }, state];
        let four = four.map(|it| bytemuck::cast(it.pack()));
        assert_eq!(StateTexel::unpack_four(four).pack_four(), four);
    }
}
