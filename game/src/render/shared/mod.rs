//! What blades and models both draw with. It imports from neither.

mod budget;
mod clock;
mod common_uniforms;
pub(crate) mod declare;
mod dynamic_mesh;
mod frame;
mod frustum;
mod lighting;
mod pages;
mod quadtree;
mod state;
mod stats;
mod textures;
mod time_budget;
mod viewpoint;

pub(crate) use budget::POWER;
pub(crate) use clock::{RenderClock, TURN_UPDATES};
pub(crate) use common_uniforms::CommonUniforms;
pub(crate) use declare::{texel, uniforms, TexelBytes, NORMAL_FLOAT};
pub(crate) use dynamic_mesh::DynamicMesh;
pub(crate) use frame::Frame;
pub(crate) use frustum::{Capsule, FourBoxes, Frustum};
pub(crate) use lighting::{Lamp, Lighting};
pub(crate) use pages::{Page, PageLayout, Pages};
pub(crate) use quadtree::{CellKey, PassView, Quadtree, SeenCell, Step, Walk};
pub(crate) use state::RenderState;
pub(crate) use stats::{CameraStats, DrawStats};
pub(crate) use textures::{
    data_texture, gusts_of, BakedRamp, FalloffTexture, TexturePool, TEXELS_PER_ROW,
};
pub(crate) use time_budget::{BuildTimer, TimeLimits, Urgency};
pub(crate) use viewpoint::Viewpoint;
