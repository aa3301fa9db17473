//! LOD selection for model plants by apparent distance, and the thinning of impostors.

use super::{
    bake::Readiness,
    layout::{FADE_BAND, THINNING_BAND},
    meshlets::MeshTable,
};
use crate::{
    field::SpeciesView,
    render::shared::{Frame, Viewpoint},
    scatter::InstanceSet,
    settings::{GrassDetail, GrassQuality, GrassTier, Species},
};
use std::f32::consts::FRAC_PI_4;

/// Meshes reach this many times a plant's size in a picture of up to this many rows, where an impostor's frame
/// then has about the pixels that it is given. In a taller one they reach further, up to half as far again.
const MESH_SIZES: f32 = 8.0;
const ROWS: f32 = 720.0;
const MAX_STRETCH: f32 = 1.5;

/// Meshes reach this many metres at the least, so that actors part them.
const MESH_METRES: f32 = 20.0;

/// A species should have about this many triangles and meshes in view at most, and for that its meshes may end
/// at this many sizes.
const MAX_TRIANGLES: f32 = 50_000.0;
const MAX_MESHES: f32 = 600.0;
const MIN_MESH_SIZES: f32 = 5.0;

/// Every plant is drawn to this many heights, or to where a view holds this many if that is further.
const WHOLE_HEIGHTS: f32 = 45.0;
const WHOLE_PLANTS: f32 = 2500.0;

/// Against the blade budget, a blade is this many triangles, and an impostor this many blades.
const TRIANGLES_PER_BLADE: f32 = 3.0;
const BLADES_PER_IMPOSTOR: f32 = 4.0;

/// A species whose Shadow Distance comes to this many metres has far shadows. By default, it is then 1.5 m tall.
const FAR_SHADOW_DISTANCE: f32 = 45.0;

/// Distances are apparent ones.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    /// Where meshes end, in plant heights.
    pub mesh_distance: f32,
    /// The finer LODs end at half of this, a quarter, and so on.
    level_distance: f32,
    /// Beyond it, the share of the plants falls with the square of distance.
    pub thinning_distance: f32,
    pub view_distance: f32,
    /// What its model must have ready.
    pub needs: Readiness,
    pub max_triangles: usize,
}

/// Rough plants per square metre.
pub(super) fn density_of(inputs: &SpeciesView, instances: &InstanceSet) -> f32 {
    let scattered = inputs.scatter.lattice.density() * inputs.usual_share;
    scattered + instances.placed_count() as f32 / (2.0 * inputs.span).powi(2)
}

/// How far every plant is drawn at the default quality, in metres.
pub(super) fn whole_distance(density: f32, instances: &InstanceSet) -> f32 {
    (WHOLE_HEIGHTS * instances.heights().max)
        .max((WHOLE_PLANTS / FRAC_PI_4 / density).sqrt())
        .min(1e6)
}

/// Whether its shadows go on to its view distance.
pub(super) fn casts_far(species: &Species, frame: &Frame) -> bool {
    frame.has_far_shadows() && *species.detail.shadow_distance >= FAR_SHADOW_DISTANCE
}

/// The apparent distance at which a species ends in a pass.
pub(super) fn view_distance(
    species: &Species,
    quality: &GrassQuality,
    view: &Viewpoint,
    is_shadow: bool,
) -> f32 {
    let own =
        if quality.thinning { *species.detail.view_distance * view.scale.max(1.0) } else { 1e9 };
    let tier = match quality.tier {
        _ if !is_shadow => return own,
        GrassTier::Low => 0.0,
        GrassTier::Medium => 1.0,
        GrassTier::High => 1.5,
    };
    own.min(*species.detail.shadow_distance * tier * view.scale.max(1.0))
}

/// All the fields of a species, as one camera sees them.
pub(super) struct Sighting<'a> {
    pub species: &'a Species,
    /// Those of any of the fields.
    pub instances: &'a InstanceSet,
    /// The greatest of the fields' densities, and the sum of their areas.
    pub density: f32,
    pub area: f32,
    /// The apparent distance of the furthest corner, and the camera's apparent altitude.
    pub farthest: f32,
    pub altitude: f32,
    pub view: &'a Viewpoint,
    /// The picture's height, in pixels.
    pub rows: f32,
    pub quality: &'a GrassQuality,
    /// By how much the blade budget thins it.
    pub octaves: f32,
}

impl Sighting<'_> {
    /// The species' Full Distance, against the default.
    fn wish(&self) -> f32 {
        *self.species.detail.full_distance / *GrassDetail::default().full_distance
    }

    fn plants_within(&self, distance: f32) -> f32 {
        let view = self.view;
        let area = match view.is_orthographic() {
            true if distance < view.offset => 0.0,
            true => 2.4 * view.offset.powi(2) / view.backward.y.abs().max(0.1),
            false => FRAC_PI_4 * distance.powi(2) / view.scale,
        };
        self.density * area.min(self.area)
    }
}

impl Detail {
    pub fn new(sighting: &Sighting, view_distance: f32) -> Self {
        let &Sighting { instances, quality, .. } = sighting;
        if !quality.thinning {
            let (mesh_distance, level_distance, thinning_distance) = (1e12, 1e12, 1e12);
            let (needs, max_triangles) = (Readiness::Whole, usize::MAX);
            return Self {
                mesh_distance,
                level_distance,
                thinning_distance,
                view_distance,
                needs,
                max_triangles,
            };
        }
        let tier = match quality.tier {
            GrassTier::Low => 0.7,
            GrassTier::Medium => 1.0,
            GrassTier::High => 1.5,
        };
        let (scale, least) = (tier * sighting.wish(), MESH_METRES / instances.heights().at(0.5));
        let [level_distance, mesh_distance] = [1.0, (sighting.rows / ROWS).clamp(1.0, MAX_STRETCH)]
            .map(|stretch| scale * (stretch * MESH_SIZES * size_of_plants(instances)).max(least));
        let is_all_near = sighting.farthest < level_distance * instances.heights().min / 16.0;
        let whole = whole_distance(sighting.density, instances) * scale;
        Self {
            mesh_distance,
            level_distance,
            thinning_distance: whole.hypot(sighting.altitude) * (-sighting.octaves / 2.0).exp2(),
            view_distance,
            needs: if is_all_near { Readiness::Whole } else { Readiness::Impostors },
            max_triangles: (2.0 * TRIANGLES_PER_BLADE * quality.blade_budget as f32) as usize,
        }
    }

    /// Brings meshes and impostors nearer until the camera's view of them fits the budget. Its shadows get the
    /// same distances.
    pub fn fit(&mut self, sighting: &Sighting, table: &MeshTable) {
        let &Sighting { instances, quality, view, .. } = sighting;
        if !quality.thinning {
            return;
        }
        let (height, wish) = (instances.heights().at(0.5), sighting.wish().max(1.0).powi(2));
        let has_impostors = self.needs == Readiness::Impostors;
        let is_heavy = |detail: &Self| {
            let mut triangles = 0.0;
            for levels in &table.levels {
                let mut nearer = 0.0;
                for (at, level) in levels.iter().enumerate() {
                    let all = sighting.plants_within(detail.end_of(at, levels.len()) * height)
                        / table.levels.len() as f32;
                    triangles +=
                        (all - std::mem::replace(&mut nearer, all)) * level.triangles as f32;
                }
            }
            let may_end =
                has_impostors && detail.mesh_distance > MIN_MESH_SIZES * size_of_plants(instances);
            let meshes = sighting.plants_within(detail.mesh_distance * height);
            triangles > TRIANGLES_PER_BLADE * quality.blade_budget as f32 / 2.0
                || may_end && (triangles > MAX_TRIANGLES * wish || meshes > MAX_MESHES * wish)
        };
        while self.mesh_distance > 0.01 && is_heavy(self) {
            self.mesh_distance *= 0.9;
            (self.level_distance, self.needs) =
                (self.level_distance.min(self.mesh_distance), Readiness::Impostors);
        }
        let seen = view_distance(sighting.species, quality, view, false);
        let impostors = |whole: f32| match view.is_orthographic() {
            true => sighting.plants_within(f32::MAX) * (whole / view.offset).min(1.0).powi(2),
            false => {
                let beyond = (seen.min(1.5 * sighting.area.sqrt()) / whole).max(1.0).ln();
                sighting.plants_within(whole.min(seen)) * (1.0 + 2.0 * beyond)
            }
        };
        let mut whole = self.thinning_distance;
        while whole > 0.01 && impostors(whole) * BLADES_PER_IMPOSTOR > quality.blade_budget as f32 {
            whole *= 0.9;
        }
        self.thinning_distance = whole;
    }

    fn end_of(&self, level: usize, levels: usize) -> f32 {
        match levels - 1 - level {
            0 => self.mesh_distance,
            halvings => self.level_distance / (1 << halvings) as f32,
        }
    }

    /// How far a plant has faded from a level into the next, from 0 to 1. `distance` is in its heights.
    pub fn faded(&self, distance: f32, level: usize, levels: usize) -> f32 {
        ((distance / self.end_of(level, levels) - 1.0) / FADE_BAND + 1.0).clamp(0.0, 1.0)
    }

    /// The share of the scattered plants that shows.
    pub fn share_at(&self, distance: f32) -> f32 {
        ((self.thinning_distance / distance).powi(2) * THINNING_BAND.exp2()).min(1.0)
    }
}

/// The variants' mean size, in heights.
fn size_of_plants(instances: &InstanceSet) -> f32 {
    instances.model.profiles.iter().map(|it| it.size()).sum::<f32>()
        / instances.model.profiles.len() as f32
}
