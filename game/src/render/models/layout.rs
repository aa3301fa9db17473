//! The GPU layouts of model plants, each declared once.

use crate::{
    model::{ALPHA_CUTOFF, AZIMUTHS, ELEVATIONS, FRAME_MARGIN, ROUNDING, TILE_SIDES},
    render::shared::{climate_glsl, texel, uniforms, CommonUniforms},
    scatter::{Instance, InstanceSet},
};
use fyrox_grass_core::math::Vec3;

/// A level fades into the next over this share of the distance at which it ends.
pub(super) const FADE_BAND: f32 = 0.1;

/// A thinned impostor fades while the share falls by this many octaves, and the rest widen at most
/// this much.
pub(super) const THINNING_BAND: f32 = 0.25;
pub(super) const MAX_WIDENING: f32 = 3.0;

/// A frame's sides, in pixels: in the mips that are baked first, and in those that sharpen it.
pub(super) const ROUGH_SIDES: [usize; 3] = [16, 8, 4];
pub(super) const SHARP_SIDES: [usize; 2] = [64, 32];

/// Ivy has all its leaves to this many of their lengths, and beyond that no less than this share of them.
pub(super) const IVY_DISTANCE: f32 = 200.0;
pub(super) const IVY_MIN_SHARE: f32 = 0.06;

pub(super) type Texel = [f32; 4];

/// The width of the textures of meshes and of instances.
pub(crate) const TEXELS_PER_ROW: usize = 512;

texel! {
    /// The second texel of a vertex. The first has its position and its U.
    struct SkinTexel as "skin" {
        floats 0: v;
        fields 1 {
            normal_x: 8, -127.0, 127.0;
            normal_y: 8, -127.0, 127.0;
            normal_z: 8, -127.0, 127.0;
            is_leaf: 1, 0.0, 1.0;
            is_gltf: 1, 0.0, 1.0;
            is_unlit: 1, 0.0, 1.0;
            has_opacity_in_alpha: 1, 0.0, 1.0;
            /// Whether a [`SwingTexel`] follows.
            swings: 1, 0.0, 1.0;
        }
        fields 2 {
            red: 8, 0.0, 255.0;
            green: 8, 0.0, 255.0;
            blue: 8, 0.0, 255.0;
            part: 5, 0.0, 1.0;
        }
        fields 3 {
            /// Slots in its set of maps, or 0.
            color_map: 2, 0.0, 1.0;
            normal_map: 2, 0.0, 1.0;
            roughness_map: 2, 0.0, 1.0;
            opacity_map: 2, 0.0, 1.0;
            cutoff: 8, 0.0, 255.0;
            roughness: 7, 0.0, 127.0;
            /// Among its model's, counted from 1; or 0.
            tile: 6, 0.0, 1.0;
        }
    }
}

texel! {
    /// The third texel of a vertex with wind pivots. See [`Swings`](crate::model::Swings).
    struct SwingTexel as "swing" {
        fields 0 {
            limb_x: 8, -127.0, 127.0;
            limb_y: 8, -127.0, 127.0;
            limb_z: 8, -127.0, 127.0;
            limb_phase: 5, 0.0, 32.0;
        }
        fields 1 {
            branch_x: 8, -127.0, 127.0;
            branch_y: 8, -127.0, 127.0;
            branch_z: 8, -127.0, 127.0;
            branch_phase: 5, 0.0, 32.0;
        }
        fields 2 {
            is_fruit: 1, 0.0, 1.0;
        }
    }
}

texel! {
    /// What goes with a picture that has a tile.
    struct TileTexel as "tile" {
        fields 0 {
            /// What the alpha cutoff is multiplied by in the mips of these sides.
            at_512: 7, 0.0, 64.0;
            at_128: 7, 0.0, 64.0;
            at_32: 7, 0.0, 64.0;
            at_8: 7, 0.0, 64.0;
        }
        fields 1 {
            /// 0 clamps, 1 repeats, and 2 mirrors.
            wrap_u: 2, 0.0, 1.0;
            wrap_v: 2, 0.0, 1.0;
        }
    }
}

texel! {
    /// How a species moves.
    struct SwayTexel as "sway" {
        floats 0:
            /// In radians a second.
            rate;
        fields 1 {
            /// What multiplies the wind's force.
            response: 12, 0.0, 1024.0;
            /// In metres for each metre of height.
            flutter: 12, 0.0, 32_768.0;
            is_bush: 1, 0.0, 1.0;
            is_prop: 1, 0.0, 1.0;
            /// 1 where wind blows along the ground, whichever way that faces.
            is_on_surface: 1, 0.0, 1.0;
        }
        fields 2 {
            /// The resting lean across the wind and along it, in heights.
            least_across: 14, -8192.0, 1400.0;
            least_along: 14, -8192.0, 1400.0;
        }
        fields 3 {
            most_across: 14, -8192.0, 1400.0;
            most_along: 14, -8192.0, 1400.0;
        }
    }
}

texel! {
    /// The rest of a species' settings.
    struct SpeciesTexel as "species" {
        fields 0 {
            patch_red: 8, 0.0, 255.0;
            patch_green: 8, 0.0, 255.0;
            patch_blue: 8, 0.0, 255.0;
            has_petals: 1, 0.0, 1.0;
        }
        fields 1 {
            variation: 8, 0.0, 250.0;
            translucency: 8, 0.0, 250.0;
            /// The least that it has; for an impostor, its mean.
            roughness: 8, 0.0, 255.0;
        }
        fields 2 {
            /// How much darker the foot of a far crown is.
            crown_shade: 8, 0.0, 255.0;
            /// See [`MeshPlace::first_tile`](super::mesh_page::MeshPlace::first_tile).
            first_tile: 16, 0.0, 1.0;
        }
        fields 3 {
            squish_strength: 12, 0.0, 400.0;
            squish_threshold: 16, 0.0, 3000.0;
        }
    }
}

texel! {
    /// How a species passes the year.
    struct SeasonTexel as "season" {
        floats 0:
        /// From [`pack_autumn`](crate::render::shared::pack_autumn).
        autumn;
        floats 1: bloom_start;
        floats 2: bloom_end;
    }
}

texel! {
    /// Where a species' impostors show, in apparent distances.
    struct RangeTexel as "range" {
        floats 0:
            /// In heights.
            mesh_distance;
        floats 1: thinning_distance;
        floats 2: view_distance;
        floats 3:
            /// The address of two texels for each variant: its centroid and its radius, and its outline.
            variants;
    }
}

texel! {
    /// What a variant's billboard is trimmed to.
    struct OutlineTexel as "outline" {
        floats 0:
            /// How much its sides close in for each unit of height.
            taper;
        fields 1 {
            /// The reach of each eighth of its height, in radii.
            reach_0: 7, 0.0, 100.0;
            reach_1: 7, 0.0, 100.0;
            reach_2: 7, 0.0, 100.0;
            reach_3: 7, 0.0, 100.0;
        }
        fields 2 {
            reach_4: 7, 0.0, 100.0;
            reach_5: 7, 0.0, 100.0;
            reach_6: 7, 0.0, 100.0;
            reach_7: 7, 0.0, 100.0;
        }
    }
}

/// The colours of petals that a species has, four to a texel.
pub(super) const PETALS: usize = 32;

/// A species' texels in a list of impostors: its sway, its settings, its season, its petals, its range and its
/// strips. In a list of meshes it has the first three, and any petals.
pub(super) const TEXELS_PER_SPECIES: usize = 5 + PETALS / 4;

/// A list of impostors has room for this many species.
pub(super) const SPECIES_PER_LIST: usize = 32;

texel! {
    /// Where a plant stands, in its group's space. A height of 0 hides it.
    struct PlaceTexel as "place" {
        floats 0: x;
        floats 1: y;
        floats 2: z;
        floats 3: height;
    }
}

texel! {
    /// A plant's orientation, variant and colour.
    struct LookTexel as "look" {
        fields 0 {
            /// Its up axis on an octahedron, which is as precise lying down as standing.
            up_x: 9, -255.0, 255.0;
            up_z: 9, -255.0, 255.0;
            /// In heights.
            radius: 10, 0.0, 64.0;
            /// 1 where it points below its facet's horizon.
            hangs: 1, 0.0, 1.0;
        }
        fields 1 {
            /// In turns.
            heading: 12, 0.0, 4096.0;
            random: 8, 0.5, 256.0;
            variant: 6, 0.0, 1.0;
            /// 1 for an impostor that casts a far shadow.
            casts: 1, 0.0, 1.0;
            /// The share of its snow that it has dropped.
            snow_shed: 2, 0.0, 3.0;
        }
        fields 2 {
            /// The painted colour, times its amount.
            red: 8, 0.0, 255.0;
            green: 8, 0.0, 255.0;
            blue: 8, 0.0, 255.0;
            /// An impostor's species, among those of its list.
            species: 5, 0.0, 1.0;
        }
        fields 3 {
            tint: 8, 0.0, 255.0;
            shade: 6, 0.0, 63.0;
            /// log2 of its rank's share.
            share: 11, -2047.0, 64.0;
            is_scattered: 1, 0.0, 1.0;
            burnt: 3, 0.0, 7.0;
        }
    }
}

texel! {
    /// What is happening to a near plant.
    struct MotionTexel as "motion" {
        floats 0:
            /// The top's lean, in heights along the field's axes.
            lean_x;
        floats 1: lean_z;
        floats 2:
            /// The address of its species.
            species;
        fields 3 {
            /// The range of the dither within which it shows.
            fade_from: 9, 0.0, 511.0;
            fade_to: 9, 0.0, 511.0;
            squish: 7, 0.0, 127.0;
            /// How much its normal and roughness maps show. They fade before its tiles take over.
            detail: 4, 0.0, 15.0;
        }
    }
}

texel! {
    /// The denting actor, relative to the root.
    struct DentTexel as "dent" {
        floats 0: x;
        floats 1: z;
        floats 2: radius;
        floats 3:
            /// A bit for each part that is not drawn.
            hidden_parts;
    }
}

uniforms! {
    /// Per-draw uniforms of model plants.
    pub(super) struct ModelUniforms after CommonUniforms {
        /// The camera or light of this pass: its offset from the eye, or else the way toward it.
        observer: [f32; 3],
        observer_is_point: f32,
        observer_backward: [f32; 3],
        is_shadow: f32,
        /// Alpha blends it over the plant's colour.
        debug_color: [f32; 4],
        /// The address of the draw's first impostor, or of its list of meshlets.
        first_texel: f32,
        /// log2 of the quads in a meshlet.
        meshlet_shift: f32,
        /// In pixels.
        atlas_size: [f32; 2],
        wind_force: f32,
        /// The terms of [`Player`](super::player::Player).
        player: [f32; 3],
        player_radius: f32,
        player_strength: f32,
        /// The sun and the sky together, and the sun alone, in the units of a light's intensity.
        daylight: f32,
        sunlight: f32,
        has_far_shadows: f32,
        /// For ivy, in metres.
        leaf_size: f32,
        /// From [`Lighting::lamps_near`](crate::render::shared::Lighting::lamps_near).
        lamps: [[f32; 4]; 4],
        lamp_strengths: [f32; 4],
        /// Toward the sky, at the eye.
        sky: [f32; 3],
        wetness: f32,
    }
}

/// log2 of its rank's share.
fn share_of(plant: &Instance) -> f32 {
    plant.share.unwrap_or(0.0).max(1e-9).log2()
}

pub(super) fn pack_place(base: Vec3, height: f32) -> [f32; 4] {
    PlaceTexel { x: base.x, y: base.y, z: base.z, height }.pack()
}

pub(super) fn pack_look(plant: &Instance, instances: &InstanceSet) -> [f32; 4] {
    let [red, green, blue, tint] = plant.tint.map(|it| f32::from(it) / 255.0);
    let look = LookTexel {
        up_x: plant.up.x / plant.up.lp_norm(1),
        up_z: plant.up.z / plant.up.lp_norm(1),
        hangs: f32::from(plant.up.y < 0.0),
        radius: instances.profile(plant).radius,
        heading: plant.heading,
        random: plant.random,
        variant: plant.variant as f32,
        casts: 0.0,
        snow_shed: 0.0,
        burnt: 0.0,
        red,
        green,
        blue,
        species: 0.0,
        tint,
        shade: plant.shade,
        share: share_of(plant),
        is_scattered: plant.share.is_some().into(),
    };
    look.pack()
}

/// A plant's up axis.
#[inline]
pub(super) fn up_of(look: Texel) -> Vec3 {
    let LookTexel { up_x, up_z, hangs, .. } = LookTexel::unpack(look);
    Vec3::new(up_x, (1.0 - up_x.abs() - up_z.abs()) * (1.0 - 2.0 * hangs), up_z).normalize()
}

/// The bits that put a [`LookTexel`] of the first species in another, and those that make it cast a far shadow.
pub(super) fn look_bits(species: usize, casts: bool) -> [u32; 4] {
    let blank = LookTexel::unpack([0.0; 4]);
    LookTexel { species: species as f32, casts: casts.into(), ..blank }.pack().map(f32::to_bits)
}

/// The bits for what fire and a shake have done to a plant.
pub(super) fn damage_bits(burnt: f32, snow_shed: f32) -> [u32; 4] {
    LookTexel { burnt, snow_shed, ..LookTexel::unpack([0.0; 4]) }.pack().map(f32::to_bits)
}

#[inline]
pub(super) fn with_bits(look: Texel, bits: [u32; 4]) -> Texel {
    std::array::from_fn(|it| f32::from_bits(look[it].to_bits() | bits[it]))
}

/// The definitions that every stage starts with.
pub(super) fn layout_glsl() -> String {
    let mut glsl = format!(
        "#define GRASS_TEXELS_PER_ROW {TEXELS_PER_ROW}\n\
         #define GRASS_AZIMUTHS {AZIMUTHS}.0\n\
         #define GRASS_ELEVATIONS {ELEVATIONS}.0\n\
         #define GRASS_FRAME_MARGIN {FRAME_MARGIN:?}\n\
         #define GRASS_ALPHA_CUTOFF {ALPHA_CUTOFF:?}\n\
         #define GRASS_ROUNDING {ROUNDING:?}\n\
         #define GRASS_ROUGH_SIDE {ROUGH_SIDE}.0\n\
         #define GRASS_TILE_SIDE {TILE_SIDE}.0\n\
         #define GRASS_PETALS {PETALS}\n\
         #define GRASS_IVY_DISTANCE {IVY_DISTANCE:?}\n\
         #define GRASS_IVY_MIN_SHARE {IVY_MIN_SHARE:?}\n\
         #define GRASS_TEXELS_PER_SPECIES {TEXELS_PER_SPECIES}\n\
         #define GRASS_FADE_BAND {FADE_BAND:?}\n\
         #define GRASS_THINNING_BAND {THINNING_BAND:?}\n\
         #define GRASS_MAX_WIDENING {MAX_WIDENING:?}\n",
        ROUGH_SIDE = ROUGH_SIDES[0],
        TILE_SIDE = TILE_SIDES[0],
    );
    SkinTexel::write_glsl(&mut glsl);
    SwingTexel::write_glsl(&mut glsl);
    TileTexel::write_glsl(&mut glsl);
    SwayTexel::write_glsl(&mut glsl);
    SpeciesTexel::write_glsl(&mut glsl);
    SeasonTexel::write_glsl(&mut glsl);
    RangeTexel::write_glsl(&mut glsl);
    OutlineTexel::write_glsl(&mut glsl);
    PlaceTexel::write_glsl(&mut glsl);
    LookTexel::write_glsl(&mut glsl);
    MotionTexel::write_glsl(&mut glsl);
    DentTexel::write_glsl(&mut glsl);
    ModelUniforms::write_glsl(&mut glsl);
    glsl + &climate_glsl()
}
