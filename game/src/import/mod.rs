//! Reads model files in place of Fyrox 1.0.1's importers, which lose pictures, vertex colours and alpha modes,
//! and panic on much else. The engine still makes a file's skins and animations.
//!
//! Every error here is a phrase that follows a file's name.

mod fbx;
mod files;
mod geometry;
mod gltf;
mod limits;
mod loaders;
mod material;
mod notes;
mod obj;
mod pictures;
mod plant;
mod plant_textures;
mod polygons;

pub(crate) use loaders::register_loaders;
pub(crate) use notes::{ColorSpace, FileNotes, MaterialNotes};

pub(crate) use plant::{is_generated, parse_design, Generated, PlantModel};
pub(crate) use plant_textures::{drop_unused_textures, textures_of};

type Outcome<T> = Result<T, String>;
