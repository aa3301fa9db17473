//! Settings that suit a model or a picture, so that dropping one makes a usable species.

use fyrox::{
    asset::{Resource, TypedResourceData},
    core::log::Log,
    resource::{model::ModelResource, texture::TextureResource},
    scene::mesh::Mesh,
};
use fyrox_grass::{GrassError, MinMax, PlantShape, Species};
use std::{
    thread,
    time::{Duration, Instant},
};

/// A pack often has each model in several formats. The first of these is taken.
pub(crate) const MODEL_FORMATS: [&str; 6] = ["rgs", "plant", "glb", "gltf", "fbx", "obj"];

const KNEE_HIGH: f32 = 0.6;

/// Of a model whose size is not known, in plants a square metre.
const UNKNOWN_DENSITY: f32 = 0.05;

const MAX_WAIT: Duration = Duration::from_secs(15);

/// Two figures, which is what a person would have typed.
fn rounded(value: f32) -> f32 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

fn range(min: f32, max: f32) -> MinMax {
    MinMax::new(rounded(min), rounded(max))
}

/// Whether a resource has loaded or failed in good time. One whose loader has panicked never does.
pub(crate) fn wait_for<T: TypedResourceData>(resource: &Resource<T>) -> bool {
    let start = Instant::now();
    while resource.is_loading() && start.elapsed() < MAX_WAIT {
        thread::sleep(Duration::from_millis(1));
    }
    !resource.is_loading()
}

/// Waits for a model and its textures, and makes a species grow it.
pub(crate) fn suit_model(species: &mut Species, model: ModelResource) -> Result<(), GrassError> {
    wait_for(&model);
    let mut materials = Vec::new();
    if let Some(model) = model.state().data_ref() {
        let meshes = model.get_scene().graph.linear_iter().filter_map(|it| it.cast::<Mesh>());
        materials.extend(meshes.flat_map(Mesh::surfaces).map(|it| it.material().clone()));
    }
    for material in materials.iter().filter(|it| wait_for(it) && it.is_ok()) {
        let bindings = material.data_ref().bindings().clone();
        bindings.values().filter_map(|it| it.as_texture()).for_each(|it| _ = wait_for(&it));
    }
    species.grow_model(model)
}

/// Makes a species show a picture on knee-high cards of the picture's own proportions.
pub(crate) fn suit_picture(species: &mut Species, texture: TextureResource) {
    let size = texture.state().data_ref().and_then(|data| data.kind().rectangle_size());
    let aspect = size.map_or(1.0, |size| (size.x as f32 / size.y.max(1) as f32).clamp(0.05, 8.0));
    (*species.shape, *species.texture) = (PlantShape::Cards, Some(texture));
    *species.height = range(0.8 * KNEE_HIGH, 1.25 * KNEE_HIGH);
    *species.width = range(0.85 * KNEE_HIGH * aspect, 1.2 * KNEE_HIGH * aspect);
    *species.density = rounded((1.5 / aspect).min(4.0));
    (*species.detail.full_distance, *species.detail.view_distance) = (25.0, 90.0);
    (*species.colors.variation, *species.colors.gust_shine) = (0.25, 0.1);
    (*species.response.wind, *species.growth.align_to_normal) = (0.6, 0.1);
}

/// Makes a model or picture that was just picked grow, if the shape would leave it unused, and a
/// height that was just typed count. `path` names the property that was set.
pub(crate) fn suit_new_resource(species: &mut Species, path: &str) -> bool {
    match (path, species.model.clone_inner(), species.texture.clone_inner()) {
        ("model", Some(model), _)
            if *species.shape != PlantShape::Mesh
                || species.height == Species::default().height =>
        {
            *species.shape = PlantShape::Mesh;
            if let Err(error) = suit_model(species, model) {
                Log::info(error.to_string());
                (*species.mesh.own_size, *species.density) =
                    (true, species.density.min(UNKNOWN_DENSITY));
            }
        }
        ("height", ..) if *species.mesh.own_size => *species.mesh.own_size = false,
        ("texture", _, Some(texture)) if *species.shape != PlantShape::Cards => {
            suit_picture(species, texture)
        }
        _ => return false,
    }
    true
}
