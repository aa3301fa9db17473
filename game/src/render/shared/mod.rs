//! What blades and models both draw with. It imports from neither.

mod air;
mod budget;
mod climate;
mod clock;
mod common_uniforms;
mod cover;
pub(crate) mod declare;
mod dynamic_mesh;
mod frame;
mod frustum;
mod lighting;
mod pages;
mod quads;
mod quadtree;
mod state;
mod stats;
mod textures;
mod time_budget;
mod viewpoint;

pub(crate) use air::{Air, AirLayer};
pub(crate) use budget::POWER;
pub(crate) use climate::{climate_glsl, pack_autumn, WET_DARKENING, WET_GLOSS};
pub(crate) use clock::{RenderClock, TURN_UPDATES};
pub(crate) use common_uniforms::CommonUniforms;
pub(crate) use cover::{cover_strength, has_cover};
pub(crate) use declare::{texel, uniforms, TexelBytes, NORMAL_FLOAT};
pub(crate) use dynamic_mesh::DynamicMesh;
pub(crate) use frame::Frame;
pub(crate) use frustum::{Capsule, FourBoxes, Frustum};
pub(crate) use lighting::{Lamp, Lighting};
pub(crate) use pages::{Page, PageLayout, Pages};
pub(crate) use quads::{numbered_mesh, quads, QUADS_BYTES, QUADS_PER_DRAW};
pub(crate) use quadtree::{CellKey, PassView, Quadtree, SeenCell, Step, Walk};
pub(crate) use state::RenderState;
pub(crate) use stats::{CameraStats, DrawStats};
pub(crate) use textures::{
    data_texture, gusts_of, smooth_noise, BakedRamp, FalloffTexture, TexturePool, TEXELS_PER_ROW,
};
pub(crate) use time_budget::{BuildTimer, TimeLimits, Urgency};
pub(crate) use viewpoint::Viewpoint;
