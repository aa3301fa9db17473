//! Turns a seed, settings, paint and ground into blades. Knows nothing of graphs or rendering.

mod lattice;
pub(crate) mod noise;
mod planting;
mod rules;
mod strip;

pub(crate) use lattice::{Cell, Lattice};
pub(crate) use planting::{Planted, Planting};
pub(crate) use strip::{Sprig, Strip};
