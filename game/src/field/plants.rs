//! Queries on single model plants, independent of camera and renderer.

use super::{
    burning::{burnt_share, crown_burn_age},
    facet::Facet,
    population::Population,
    site::Site,
    Field,
};
use crate::{
    paint::PlantPlacement,
    scatter::{Instance, InstanceSet},
    settings::{FieldId, PlantCollider, PlantId, SpeciesId},
    state::PlantStates,
};
use fyrox::core::algebra::UnitQuaternion;
use fyrox_grass_core::{
    climate::Curve,
    math::{distance_to_segment, lerp, tangent_part, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};

/// A line is tested against instances for this many metres from each end.
const MAX_LINE_LENGTH: f32 = 600.0;

/// A trunk's optical depth over one radius: opaque in effect.
const SOLID: f32 = 20.0;

/// A bare crown has this share of its optical depth.
const BARE_SHARE: f32 = 0.12;

/// One model plant at rest, from [`GrassScene::plants_near`](crate::GrassScene::plants_near).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelPlant {
    /// The field that it grows in.
    pub field: FieldId,
    /// What names it within that field, whatever the density or the camera.
    pub id: PlantId,
    /// Its species' name. A field's own plant has none.
    pub name: String,
    /// Where its stem meets the ground, in world space.
    pub root: Vec3,
    /// Turns its upright model as it stands, in world space.
    pub rotation: UnitQuaternion<f32>,
    /// How many times as large it is as in its file.
    pub scale: f32,
    /// From its stem to its furthest tip, in metres.
    pub radius: f32,
    /// Its collider's radius, in metres, or that of a cylinder round its hulls; 0 if it has none.
    pub solid_radius: f32,
    /// Its height, its variant, and how it stands in its field.
    pub placement: PlantPlacement,
    /// From 0 (whole) to 1 (stubble).
    pub cut: f32,
}

/// Which plants [`GrassScene::plants_matching`](crate::GrassScene::plants_matching) finds. The default is all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlantFilter {
    /// Only these species, unless it is empty.
    pub species: Vec<SpeciesId>,
    /// Only plants that have a collider.
    pub is_solid: bool,
}

impl PlantFilter {
    /// Those that have a collider, such as trunks and rocks.
    pub fn solid() -> Self {
        Self { is_solid: true, ..Default::default() }
    }

    /// Those of some species.
    pub fn of_species(species: impl IntoIterator<Item = SpeciesId>) -> Self {
        Self { species: species.into_iter().collect(), ..Default::default() }
    }

    fn admits(&self, population: &Population) -> bool {
        (self.species.is_empty() || self.species.contains(&population.owner))
            && (!self.is_solid || population.is_solid())
    }
}

/// A plant at the size that it has grown to; `None` if it is removed, or a young model shows it.
#[inline]
pub(super) fn sized(
    states: &PlantStates,
    species: SpeciesId,
    plant: &Instance,
) -> Option<Instance> {
    let size = states.size_of(PlantId { species, number: plant.number });
    (size > 0.0).then_some(Instance { height: plant.height * size, ..*plant })
}

/// The model plants of one species on one facet.
#[derive(Clone, Copy)]
pub(super) struct Plants<'a> {
    pub field: FieldId,
    pub site: &'a Site,
    pub population: &'a Population,
    pub instances: &'a InstanceSet,
    /// The species in their ids.
    pub owner: SpeciesId,
}

impl Plants<'_> {
    /// Visits the instances that are not removed, at the sizes that they have grown to.
    pub fn visit(&self, rect: Rect, mut visit: impl FnMut(&Instance)) {
        let site = self.site;
        self.instances.visit(&self.population.maps(site), rect, |it| {
            sized(&site.cuts.plants, self.instances.id, it).iter().for_each(&mut visit)
        });
    }

    /// Visits the instances with a crown within `margin` metres of a point, and its height up their stems.
    pub fn visit_crowns(&self, point: Vec3, margin: f32, mut visit: impl FnMut(&Instance, f32)) {
        self.visit(Rect::at(point.xz()).padded(self.instances.spread() + margin), |it| {
            let (stem, away) = (self.stem_of(it), point - it.root);
            if tangent_part(away, stem).norm() < self.crown_radius(it) + margin {
                visit(it, away.dot(&stem));
            }
        });
    }

    /// In metres, uncut.
    pub fn crown_radius(&self, plant: &Instance) -> f32 {
        self.instances.profile(plant).crown_radius() * plant.height
    }

    /// `point` is in field space.
    pub fn distance_to_stem(&self, plant: &Instance, point: Vec3) -> f32 {
        let stem = self.stem_of(plant);
        (point - plant.root - stem * (point - plant.root).dot(&stem).clamp(0.0, plant.height))
            .norm()
    }

    /// How far a stem may lean from its root in XZ.
    pub fn overhang(&self) -> f32 {
        self.instances.spread() - self.instances.reach
    }

    pub fn stem_of(&self, plant: &Instance) -> Vec3 {
        if self.site.orientation.is_some() {
            plant.up
        } else {
            Vec3::y()
        }
    }

    pub fn id_of(&self, plant: &Instance) -> PlantId {
        PlantId { species: self.owner, number: plant.number }
    }

    /// In metres, after any cut.
    pub fn height_of(&self, plant: &Instance) -> f32 {
        let Population { species, regrowth, .. } = self.population;
        regrowth.height_left(
            plant.height,
            *species.cutting.stubble,
            self.site.cuts.age_of(self.id_of(plant)),
        )
    }

    /// In units of a plant's height.
    pub fn solid_radius(&self, plant: &Instance) -> f32 {
        let (mesh, profile) = (&self.population.species.mesh, self.instances.profile(plant));
        *mesh.collider_width
            * match *mesh.collider {
                PlantCollider::Trunk => profile.stem_radius,
                PlantCollider::Crown => profile.crown_radius(),
                PlantCollider::Hull => profile.radius,
                _ => 0.0,
            }
    }

    fn describe(&self, plant: &Instance) -> ModelPlant {
        let (site, profile, height) =
            (self.site, self.instances.profile(plant), self.height_of(plant));
        let stubble = *self.population.species.cutting.stubble;
        ModelPlant {
            field: self.field,
            id: self.id_of(plant),
            name: self.population.species.name.clone_inner(),
            root: site.in_world(plant.root),
            rotation: site.to_world.rotation * plant.rotation(),
            scale: plant.height / profile.height,
            radius: profile.nominal_radius() * plant.height,
            solid_radius: self.solid_radius(plant) * height,
            placement: PlantPlacement {
                position: plant.root.xz(),
                heading: plant.heading * 360.0,
                height: plant.height,
                variant: plant.variant as u32,
                facet: site.facet().0,
            },
            cut: if height < plant.height {
                (plant.height - height) / (plant.height - stubble)
            } else {
                0.0
            },
        }
    }

    /// Visits the plants that a line of field space passes near, each once.
    fn along(&self, from: Vec3, to: Vec3, mut visit: impl FnMut(&Instance)) {
        let (site, reach) = (self.site, self.instances.spread());
        let Some([enter, leave]) = site.square().padded(reach).span_of_segment(from.xz(), to.xz())
        else {
            return;
        };
        let [from, to] = [enter, leave].map(|share| from.lerp(&to, share));
        let (step, length) = ((to - from).xz(), (to - from).xz().norm());
        let pieces = (length / (4.0 * reach).max(4.0)).ceil().max(1.0);
        for piece in (0..pieces as u32).map(|it| it as f32) {
            let [start, end] = [piece, piece + 1.0].map(|it| from.lerp(&to, it / pieces));
            let rect = Rect::spanning(start.xz(), end.xz()).padded(reach);
            let is_low = || {
                self.population
                    .scatter
                    .root_heights(&self.population.maps(site), rect)
                    .is_some_and(|it| start.y.min(end.y) < it.max + self.instances.tallest)
            };
            if piece.min(pieces - piece) * length / pieces < MAX_LINE_LENGTH
                && (pieces < 4.0 || is_low())
            {
                self.visit(rect, |it| {
                    let share = (it.root - from).xz().dot(&step) / (length * length).max(1e-9);
                    let is_near = distance_to_segment(it.root.xz(), from.xz(), to.xz()) < reach;
                    if is_near && (share * pieces).floor().clamp(0.0, pieces - 1.0) == piece {
                        visit(it);
                    }
                });
            }
        }
    }

    /// The share of its leaves that the season and fire have left.
    fn leaves_of(&self, plant: &Instance) -> f32 {
        let (site, Population { species, year, regrowth, .. }) = (self.site, self.population);
        let burn = species
            .can_burn()
            .then(|| crown_burn_age(&site.cuts, plant.root.xz(), self.crown_radius(plant)));
        year.follow(Curve::LEAVES, site.climate.year_at(site.in_world(plant.root), plant.random))
            * (1.0 - burn.map_or(0.0, |it| burnt_share(it, regrowth)))
    }

    /// A field-space segment's optical depth through one plant with a share of its leaves, and the `t` at which it enters.
    fn crossing(&self, plant: &Instance, leaves: f32, from: Vec3, to: Vec3) -> (f32, f32) {
        let (profile, height, turn) = (
            self.instances.profile(plant),
            self.height_of(plant).max(1e-6),
            plant.rotation().inverse(),
        );
        let (start, step) = (turn * (from - plant.base()) / height, turn * (to - from) / height);
        if let Some(hulls) = profile.hulls.as_ref().filter(|_| self.population.species.is_prop()) {
            let is_near = span_in_cylinder(start, step, profile.radius, [0.0, 1.0]).is_some();
            let hit = is_near.then(|| hulls.fine.first_hit(start, step)).flatten();
            return hit.map_or((0.0, f32::INFINITY), |first| (SOLID, first));
        }
        let (mut depth, mut first, slice) = (0.0, f32::INFINITY, 1.0 / profile.bands.len() as f32);
        let bands = profile.bands.iter().zip(0..).map(|(it, at)| {
            (
                it.radius,
                [at, at + 1].map(|it| it as f32 * slice),
                it.extinction * lerp(1.0, BARE_SHARE, 1.0 - leaves),
            )
        });
        let trunk = self.population.species.is_tree().then_some((
            profile.stem_radius,
            [0.0, 0.5],
            SOLID / profile.stem_radius,
        ));
        for (radius, heights, extinction) in bands.chain(trunk) {
            if let Some([enter, leave]) = span_in_cylinder(start, step, radius, heights) {
                depth += extinction * (leave - enter) * step.norm();
                first = first.min(enter);
            }
        }
        (depth, first)
    }
}

/// Segment-cylinder intersection: the entry and exit `t`, for a cylinder on the Y axis.
fn span_in_cylinder(start: Vec3, step: Vec3, radius: f32, heights: [f32; 2]) -> Option<[f32; 2]> {
    let squared = step.xz().norm_squared().max(1e-12);
    let nearest = -start.xz().dot(&step.xz()) / squared;
    let inside = radius * radius - (start + step * nearest).xz().norm_squared();
    let half = Some(inside / squared).filter(|it| *it > 0.0)?.sqrt();
    let [a, b] = heights.map(|it| (it - start.y) / step.y);
    let (enter, leave) =
        ((nearest - half).max(a.min(b)).max(0.0), (nearest + half).min(a.max(b)).min(1.0));
    (enter < leave).then_some([enter, leave])
}

impl Facet {
    pub(super) fn plants(&self, field: FieldId) -> impl Iterator<Item = Plants<'_>> {
        let site = &self.site;
        self.populations.iter().filter_map(move |it| {
            Some(Plants {
                field,
                site,
                population: it,
                instances: it.instances(site)?,
                owner: it.owner,
            })
        })
    }
}

impl Field {
    pub(super) fn plants(&self) -> impl Iterator<Item = Plants<'_>> {
        self.facets.iter().flat_map(|facet| facet.plants(self.id))
    }

    /// Finds the plants whose stem is within `radius` of a world-space point.
    pub fn plants_near(
        &self,
        point: Vec3,
        radius: f32,
        filter: &PlantFilter,
        found: &mut Vec<ModelPlant>,
    ) {
        for plants in self.plants().filter(|it| filter.admits(it.population)) {
            let point = plants.site.to_field(point);
            plants.visit(Rect::at(point.xz()).padded(radius + plants.overhang()), |it| {
                if plants.distance_to_stem(it, point) <= radius {
                    found.push(plants.describe(it));
                }
            });
        }
    }

    pub fn plant(&self, id: PlantId) -> Option<ModelPlant> {
        let id = self.present_id(id);
        self.plants().filter(|it| it.owner == id.species).find_map(|it| {
            let instance = it.instances.find(&it.population.maps(it.site), id)?;
            Some(it.describe(&sized(&it.site.cuts.plants, it.instances.id, &instance)?))
        })
    }

    /// The first plant that a line in world space meets, of the species that are not `ignored`.
    pub fn pick(&self, from: Vec3, to: Vec3, ignored: &[SpeciesId]) -> Option<ModelPlant> {
        let mut best = (f32::INFINITY, None);
        for plants in self.plants().filter(|it| !ignored.contains(&it.instances.id)) {
            let [from, to] = [from, to].map(|it| plants.site.to_field(it));
            plants.along(from, to, |it| {
                let (depth, first) = plants.crossing(it, 1.0, from, to);
                if first < best.0 && depth > 0.02 {
                    best = (first, Some(plants.describe(it)));
                }
            });
        }
        best.1
    }

    /// The optical depth of model plants along a world-space segment.
    pub fn depth_along(&self, from: Vec3, to: Vec3) -> f32 {
        let mut depth = 0.0;
        for plants in self.plants() {
            let [from, to] = [from, to].map(|it| plants.site.to_field(it));
            plants.along(from, to, |it| {
                depth += plants.crossing(it, plants.leaves_of(it), from, to).0
            });
        }
        depth
    }
}
