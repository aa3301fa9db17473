//! Turns a seed, a species, paint and ground into plants. Knows nothing of graphs or rendering.

mod areas;
mod bearing;
mod community;
mod edges;
mod habitat;
mod instances;
mod lattice;
mod maps;
mod plants;
mod rules;
mod spot;

pub(crate) use areas::{
    outline_of, AreaChanges, AreaContext, AreaKey, AreaList, AreaMap, RowSpot, SceneArea,
};
pub(crate) use bearing::Bearing;
pub(crate) use edges::EdgeCache;
pub(crate) use habitat::Scatter;
pub(crate) use instances::{Instance, InstanceSet};
pub(crate) use lattice::{Cell, Lattice, QUARTER_LEVEL, STEPS_PER_METRE};
pub(crate) use maps::SiteMaps;
pub(crate) use plants::Plant;
pub(crate) use spot::Spot;
