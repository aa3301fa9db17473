//! Mends the paths in the project's biomes, presets and plants when a file is renamed or moved.

use crate::{
    disk::{is_plant_file, preset_files, project_files},
    plant_files::follow_moves,
};
use fyrox::{
    asset::{manager::ResourceManager, registry::RegistryContainer},
    core::log::Log,
};
use fyrox_grass::GrassPreset;

/// The engine gives no notice of a move, so its registry is compared with a copy.
#[derive(Default)]
pub(crate) struct MoveWatch {
    /// Also of the files that have left the registry, since a move from outside the editor takes one out first.
    known: RegistryContainer,
    last: RegistryContainer,
}

impl MoveWatch {
    pub fn update(&mut self, resources: &ResourceManager) {
        let registry = resources.state().resource_registry.clone();
        let registry = registry.lock();
        if *registry.inner() == self.last {
            return;
        }
        self.last = registry.inner().clone();
        drop(registry);
        let mut moves = Vec::new();
        for (id, path) in &self.last {
            let earlier = self.known.insert(*id, path.clone());
            // A path that another file has taken over is still right.
            moves.extend(earlier.filter(|it| it != path && !it.exists()).map(|it| (it, path)));
        }
        if moves.is_empty() {
            return;
        }
        for file in project_files(resources).filter(|it| is_plant_file(it)) {
            match follow_moves(&file, &moves) {
                Ok(true) => {
                    Log::info(format!("{} now has the new paths of its pictures.", file.display()))
                }
                Ok(false) => (),
                Err(error) => Log::warn(format!("Cannot mend {}: {error}", file.display())),
            }
        }
        for file in preset_files(resources) {
            let Ok(mut preset) = GrassPreset::load(&file) else { continue };
            if moves.iter().filter(|(from, to)| preset.follow_move(from, to)).count() > 0 {
                match preset.save(&file) {
                    Ok(()) => {
                        Log::info(format!("{} now has the new paths of its files.", file.display()))
                    }
                    Err(error) => Log::warn(error.to_string()),
                }
            }
        }
    }
}
