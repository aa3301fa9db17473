//! The scripts that users attach to nodes. They hold settings; [`GrassScene`](crate::GrassScene)
//! does the work, because scripts do not run in the editor.

mod actor;
mod area;
mod atmosphere;
mod climate;
mod field;
mod field_preset;
mod field_species;
mod fit;
mod foliage;
mod ivy;
mod painting;
mod ripple;
mod squishable;
mod wind;

pub use actor::GrassActor;
pub use area::GrassArea;
pub use atmosphere::GrassAtmosphere;
pub use climate::GrassClimate;
pub use field::GrassField;
pub use foliage::Foliage2d;
pub use ivy::{GrassIvy, IvyStrokes};
pub use ripple::GroundRipple;
pub use squishable::Squishable;
pub use wind::GrassWind;
