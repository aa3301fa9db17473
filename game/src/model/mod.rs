//! Turns a model file into plants: its variants, their sizes, their levels of detail and their
//! impostors. Knows nothing of fields or the renderer.

mod bake;
mod built_in;
mod cache;
mod fit;
mod generated;
mod hull;
mod kind;
mod loaded;
mod look;
mod mesh;
mod occlusion;
mod origin;
mod picture;
mod pieces;
mod profile;
mod released;
mod silhouette;
mod simplify;
mod source;
mod tile;
mod trunks;
mod units;
mod variants;

pub(crate) use bake::{
    bake_strips, form_side, ALPHA_CUTOFF, AZIMUTHS, ELEVATIONS, FRAME_MARGIN, ROUNDING,
};
pub use built_in::{built_in_plants, fill_built_in_models};
pub(crate) use built_in::{rebuild_stale_colliders, register_models};
pub(crate) use cache::ModelCache;
pub(crate) use hull::{Hull, Hulls};
pub(crate) use loaded::LoadedModel;
pub(crate) use look::{PlantMaterial, MAP_KINDS};
pub(crate) use mesh::{Mesh, Swings, Vertex};
pub(crate) use occlusion::{bake_occlusion, centre_of};
pub(crate) use origin::Origin;
pub(crate) use picture::Picture;
pub(crate) use pieces::mark_leaves;
pub(crate) use profile::Profile;
pub(crate) use simplify::simplified;
pub(crate) use tile::TILE_SIDES;
