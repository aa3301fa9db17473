//! Turns a model file into plants: its variants, their sizes, their levels of detail and their
//! impostors. Knows nothing of fields or the renderer.

mod bake;
mod built_in;
mod cache;
mod fit;
mod hull;
mod kind;
mod loaded;
mod look;
mod mesh;
mod origin;
mod picture;
mod pieces;
mod profile;
mod simplify;
mod source;
mod trunks;
mod units;
mod variants;

pub(crate) use bake::{
    bake_atlas, AtlasLayout, Layer, AZIMUTHS, ELEVATIONS, FRAME_MARGIN, MIN_SIDE, ROUNDING,
};
pub(crate) use built_in::register_models;
pub(crate) use cache::ModelCache;
pub(crate) use hull::{Hull, Hulls};
pub(crate) use loaded::LoadedModel;
pub(crate) use look::{PlantMaterial, MAP_KINDS};
pub(crate) use mesh::{Mesh, Vertex};
pub(crate) use origin::Origin;
pub(crate) use pieces::mark_leaves;
pub(crate) use profile::Profile;
pub(crate) use simplify::simplified;
