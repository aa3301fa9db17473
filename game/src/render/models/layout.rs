//! The GPU layouts of model plants, each declared once.

use crate::{
    model::{AZIMUTHS, ELEVATIONS, FRAME_MARGIN, ROUNDING},
    render::shared::{texel, uniforms, CommonUniforms},
    scatter::{Instance, InstanceSet},
};
use fyrox_grass_core::math::Vec3;

/// A level fades into the next over this share of the distance at which it ends.
pub(super) const FADE_BAND: f32 = 0.1;

/// A thinned impostor fades while the share falls by this many octaves, and the rest widen at most
/// this much.
pub(super) const THINNING_BAND: f32 = 0.25;
pub(super) const MAX_WIDENING: f32 = 3.0;

pub(super) type Texel = [f32; 4];

/// The width of the textures of meshes and of instances.
pub(super) const TEXELS_PER_ROW: usize = 512;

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
            roughness: 8, 0.0, 255.0;
        }
    }
}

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
        }
        fields 2 {
            /// The painted colour, times its amount.
            red: 8, 0.0, 255.0;
            green: 8, 0.0, 255.0;
            blue: 8, 0.0, 255.0;
        }
        fields 3 {
            tint: 8, 0.0, 255.0;
            shade: 6, 0.0, 63.0;
            /// log2 of its rank's share.
            share: 11, -2047.0, 64.0;
            is_scattered: 1, 0.0, 1.0;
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
        floats 2: squish;
        fields 3 {
            /// The range of the dither within which it shows.
            fade_from: 10, 0.0, 1023.0;
            fade_to: 10, 0.0, 1023.0;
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
        /// The camera or light of this pass: its place, or else the way toward it.
        observer: [f32; 3],
        observer_is_point: f32,
        observer_backward: [f32; 3],
        /// Apparent distances. The first is in heights.
        mesh_distance: f32,
        thinning_distance: f32,
        /// How far an impostor's shadow starts behind it, as a share of its depth.
        shadow_offset: f32,

        /// The wind's lean, in heights.
        sway: f32,
        /// In radians a second.
        sway_rate: f32,
        /// In a crown's radii.
        branch_sway: f32,
        /// For each metre of height.
        flutter: f32,
        least_roughness: f32,

        mean_roughness: f32,
        /// Alpha blends it over the plant's colour.
        debug_color: [f32; 4],

                /// The address of the draw's first impostor, or of its list of meshlets.
        first_texel: f32,
        /// log2 of the quads in a meshlet.
        meshlet_shift: f32,
        has_petals: f32,
        /// An atlas frame's side, in texels.
        frame_side: f32,
        atlas_blocks: [f32; 2],
        last_mip: f32,
        /// The mip of the colours that is as large as the first of the normals.
        form_mip: f32,
        /// How much darker the foot of a far crown is.
        crown_shade: f32,
        /// How much more of a leaf is cut out when it is seen edge-on.
        edge_fade: f32,
        /// 1 where wind blows along the ground, whichever way that faces.
        is_on_surface: f32,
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
        red,
        green,
        blue,
        tint,
        shade: plant.shade,
        share: share_of(plant),
        is_scattered: plant.share.is_some().into(),
    };
    look.pack()
}

/// The definitions that every stage starts with.
pub(super) fn layout_glsl() -> String {
    let mut glsl = format!(
        "#define GRASS_TEXELS_PER_ROW {TEXELS_PER_ROW}\n\
         #define GRASS_AZIMUTHS {AZIMUTHS}.0\n\
         #define GRASS_ELEVATIONS {ELEVATIONS}.0\n\
         #define GRASS_FRAME_MARGIN {FRAME_MARGIN:?}\n\
         #define GRASS_ROUNDING {ROUNDING:?}\n\
         #define GRASS_FADE_BAND {FADE_BAND:?}\n\
         #define GRASS_THINNING_BAND {THINNING_BAND:?}\n\
                  #define GRASS_MAX_WIDENING {MAX_WIDENING:?}\n"
    );
    SkinTexel::write_glsl(&mut glsl);
    PlaceTexel::write_glsl(&mut glsl);
    LookTexel::write_glsl(&mut glsl);
    MotionTexel::write_glsl(&mut glsl);
    DentTexel::write_glsl(&mut glsl);
    ModelUniforms::write_glsl(&mut glsl);
    glsl
}
