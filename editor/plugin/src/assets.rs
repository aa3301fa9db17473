//! Settings that suit a model or a picture, so that dropping one makes a usable species.

use fyrox::{
    core::math::aabb::AxisAlignedBoundingBox,
    resource::{model::ModelResource, texture::TextureResource},
    scene::mesh::Mesh,
};
use fyrox_grass::{MinMax, PlantShape, Species};

/// A model outside these heights, in metres, was made in other units, and is grown knee high.
const PLAUSIBLE_HEIGHTS: std::ops::RangeInclusive<f32> = 0.05..=40.0;
const KNEE_HIGH: f32 = 0.6;

/// From this many metres a plant is a tree: still, sparse, and neither pushed nor cut.
const TREE_HEIGHT: f32 = 2.5;
const TALLEST: f32 = 20.0;

/// Its height in metres, and its width for one unit of that.
fn measure(model: &ModelResource) -> Option<(f32, f32)> {
    let state = model.state();
    let meshes =
        state.data_ref()?.get_scene().graph.linear_iter().filter(|it| it.cast::<Mesh>().is_some());
    let mut bounds = AxisAlignedBoundingBox::default();
    meshes.for_each(|mesh| {
        bounds.add_box(mesh.local_bounding_box().transform(&mesh.global_transform()))
    });
    let size = bounds.max - bounds.min;
    let height = size.y.max(size.amax() / 10.0);
    (size.min() >= 0.0 && height.is_normal()).then(|| (height, size.xz().max() / height))
}

/// Two figures, which is what a person would have typed.
fn rounded(value: f32) -> f32 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

fn range(min: f32, max: f32) -> MinMax {
    MinMax::new(rounded(min).min(TALLEST), rounded(max).min(TALLEST))
}

/// Makes a species grow a model at about its own size, and as densely as that allows.
pub(crate) fn suit_model(species: &mut Species, model: ModelResource) {
    let (height, spread) = measure(&model).unwrap_or((KNEE_HIGH, 1.0));
    let height = if PLAUSIBLE_HEIGHTS.contains(&height) { height.min(TALLEST) } else { KNEE_HIGH };
    let width = (height * spread).max(0.3 * height);
    (*species.shape, *species.model) = (PlantShape::Mesh, Some(model));
    *species.height = range(0.75 * height, 1.15 * height);
    *species.density = rounded((0.12 / (width * width)).min(3.0));
    *species.spacing = rounded(0.6 * width).min(100.0);
    *species.detail.full_distance = rounded((30.0 * height).clamp(15.0, 400.0));
    *species.detail.view_distance = rounded((80.0 * height).clamp(60.0, 1000.0));
    (*species.growth.clumping, *species.colors.variation) = (0.0, 0.25);
    (*species.colors.gust_shine, *species.response.wind) = (0.1, 0.3);
    if height >= TREE_HEIGHT {
        let upright = MinMax::new(-2.0, 2.0);
        (*species.sway_yaw, *species.sway_pitch) = (upright, upright);
        (*species.response.wind, *species.response.push, *species.response.flutter) =
            (0.03, 0.0, 0.0);
        (*species.trails.depth, *species.growth.align_to_normal) = (0.0, 0.0);
        (*species.cutting.stubble, *species.detail.shadow_distance) = (TALLEST, 120.0);
    }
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

/// Makes a model or picture that was just picked grow, if the shape would leave it unused. `path`
/// names the property that was set.
pub(crate) fn suit_new_resource(species: &mut Species, path: &str) -> bool {
    match (path, species.model.clone_inner(), species.texture.clone_inner()) {
        ("model", Some(model), _) if *species.shape != PlantShape::Mesh => {
            suit_model(species, model)
        }
        ("texture", _, Some(texture)) if *species.shape != PlantShape::Cards => {
            suit_picture(species, texture)
        }
        _ => return false,
    }
    true
}
