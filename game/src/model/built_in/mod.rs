//! The models that are built into the crate. Scenes refer to them by UUID, and presets by name.

mod plants;
mod prop_mesh;
mod props;

use fyrox::asset::manager::ResourceManager;
pub(crate) use plants::rebuild_stale_colliders;
pub use plants::{built_in_plants, fill_built_in_models};

pub(crate) fn register_models(manager: &ResourceManager) {
    for model in plants::MODELS.lock().iter().chain(props::MODELS.lock().iter()) {
        manager.register_built_in_resource(model.clone());
    }
}
