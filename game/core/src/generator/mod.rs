//! Grows plants from a [`PlantDesign`]: their meshes at each LOD, and their textures.
//!
//! A design gives the same plant on every platform and in every release. So all of this uses `libm`, stable
//! sorts and its own random numbers, and a new setting's default must change nothing.

mod art;
mod controls;
mod crown;
mod design;
mod foliage;
mod ivy;
mod mesh;
mod plant;
mod random;
mod skeleton;
mod spline;
mod tubes;

pub use art::{Artwork, Bitmap, Painting};
pub use controls::{Control, ControlValue, Rgb};
pub use design::{BarkKind, CrownShape, LeafShape, PlantDesign, PlantForm};
pub use ivy::{grow_ivy, IvyDesign, IvyMesh, IvyVertex, Support, MAX_LEAVES};
pub use mesh::{PlantLod, PlantMesh, PlantPart, PlantVertex, Swing};
pub use plant::{generate, MAX_VERTICES};
