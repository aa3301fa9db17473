//! Geometry: that of a plant, and the few meshes that are made anew in each frame.

mod backdrop;
mod clippings;
mod dots;
mod dynamic;
mod plant;
mod squished;

pub(crate) use backdrop::Backdrop;
pub(crate) use clippings::Clippings;
pub(crate) use dots::Dots;
pub(crate) use plant::{PlantMesh, PlantMeshes, PlantModel};
pub(crate) use squished::{Pressed, SquishedMeshes};
