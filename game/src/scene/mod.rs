//! The node that runs the grass of a scene, and the steps of its frame.

mod areas;
mod atmosphere;
mod climate;
mod colliders;
mod farming;
mod fields;
mod fire;
mod fire_lights;
mod found;
mod gameplay;
mod graphics;
mod node;
mod plants;
mod registration;
mod runtime;
mod saving;
mod sharing;
mod squishables;
mod stand_ins;
mod stats;
mod surroundings;
mod terrain_paint;
mod weather;
mod world;

pub use colliders::ColliderRegion;
pub use fire::FireState;
pub use node::GrassScene;
pub(crate) use registration::note_registered;
pub use saving::StateScope;
pub use stand_ins::{nodes_of_plant, plants_of_node, NodePlant};
pub use stats::{GrassStats, SpeciesCost};
