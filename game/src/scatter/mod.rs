//! Turns a seed, a species, paint and ground into plants. Knows nothing of graphs or rendering.

mod areas;
mod biomes;
mod coarse;
mod distribution;
mod habitat;
mod instances;
mod maps;
mod neighbours;
mod orientation;
mod plants;
mod plots;
mod spot;

pub(crate) use areas::{AreaChanges, AreaContext, AreaKey, AreaMap, RowSpot, SceneArea};
pub(crate) use biomes::{Altimeter, BiomeMap, Membership};
pub(crate) use coarse::CoarseScatter;
pub(crate) use distribution::Scatter;
pub(crate) use instances::{Instance, InstanceSet};
pub(crate) use maps::SiteMaps;
pub(crate) use neighbours::Neighbours;
pub(crate) use orientation::Orientation;
pub(crate) use plants::{drifting, texture_column, Plant};
pub(crate) use plots::{Plot, PlotMap, PlotShape};
pub(crate) use spot::SamplePoint;
