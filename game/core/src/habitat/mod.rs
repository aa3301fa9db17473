//! How well a species grows at a point: the product of one factor for each rule of growth.

mod edges;
mod landform;
mod patterns;
mod rules;

pub use edges::{
    edge_tiles_in, find_bare_cells, find_broad_bare_cells, EdgeCache, EdgeKind, EDGE_REACH,
};
pub use landform::Landform;
pub use patterns::{EdgeResponse, Patterns};
pub use rules::{Factor, Habitat, HabitatPoint, HabitatRegion, LayerRules, SoftRange};
