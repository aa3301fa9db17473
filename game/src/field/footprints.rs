//! The ground that solid plants take up, for a navigation mesh.

use super::{facet::Facet, plants::Plants, Field};
use crate::{
    scatter::Instance,
    settings::{FieldId, PlantCollider, PlantId},
};
use fyrox::core::algebra::Isometry3;
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, f32::consts::FRAC_1_SQRT_2};

/// More changed rectangles than this are merged into one.
const MAX_CHANGES: usize = 256;

/// A convex prism round a plant's collider, from [`GrassScene::footprints`](crate::GrassScene::footprints). It is
/// what Recast calls a convex volume.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Footprint {
    /// The field that it grows in.
    pub field: FieldId,
    /// The plant.
    pub plant: PlantId,
    /// From three to eight corners in world X and Z, in the order that turns from X toward Z.
    pub outline: Vec<Vec2>,
    /// The world height of its foot, in metres.
    pub bottom: f32,
    /// The world height of its top, in metres.
    pub top: f32,
}

/// What a facet's footprints were at the last call of [`Field::take_footprint_changes`].
#[derive(Default)]
pub(super) struct FootprintChanges {
    /// `None` before the first call.
    seen: Option<(Isometry3<f32>, u64, Rect)>,
    areas: Vec<Rect>,
    /// The solid plants that were cut down.
    down: BTreeSet<PlantId>,
}

impl FootprintChanges {
    pub fn add(&mut self, areas: impl Iterator<Item = Rect>) {
        self.areas.extend(areas.take_while(|_| self.seen.is_some()));
        if self.areas.len() > MAX_CHANGES {
            self.areas = Vec::from_iter(self.areas.iter().copied().reduce(Rect::union));
        }
    }
}

/// The 8-DOP whose first side faces `first`. `reach` gives how far a shape goes in a direction.
fn octagon(first: Vec2, reach: impl Fn(Vec2) -> f32) -> Vec<Vec2> {
    let turned = |it: &Vec2| Some(Vec2::new(it.x - it.y, it.x + it.y) * FRAC_1_SQRT_2);
    let sides: Vec<_> =
        std::iter::successors(Some(first), turned).take(9).map(|it| (it, reach(it))).collect();
    let corner = |pair: &[(Vec2, f32)]| {
        let [(a, along_a), (b, along_b)] = [pair[0], pair[1]];
        Vec2::new(along_a * b.y - along_b * a.y, along_b * a.x - along_a * b.x) / a.perp(&b)
    };
    let mut corners: Vec<_> = sides.windows(2).map(corner).collect();
    corners.dedup_by(|a, b| (*a - *b).norm() < 1e-4);
    let first = corners[0];
    corners.pop_if(|last| (*last - first).norm() < 1e-4);
    corners
}

impl Plants<'_> {
    /// It is solid again before its collider is.
    fn is_down(&self, plant: PlantId) -> bool {
        !self.population.species.is_sturdy()
            && self.population.regrowth.growth(self.site.cuts.age_of(plant)) == 0.0
    }

    fn footprint(&self, plant: &Instance) -> Footprint {
        let (mesh, profile) = (&self.population.species.mesh, self.instances.profile(plant));
        let (rotation, base) =
            (self.site.to_world.rotation * plant.rotation(), self.site.in_world(plant.base()));
        let hulls = profile.hulls.as_ref().filter(|_| *mesh.collider == PlantCollider::Hull);
        let scale = Vec3::new(*mesh.collider_width, 1.0, *mesh.collider_width) * plant.height;
        let (points, radius): (Vec<_>, _) = match hulls {
            Some(hulls) => (
                hulls.fine.points.iter().map(|it| rotation * it.component_mul(&scale)).collect(),
                0.0,
            ),
            None => (
                vec![Vec3::zeros(), rotation * Vec3::y() * plant.height],
                self.solid_radius(plant) * plant.height,
            ),
        };
        let reach = |toward: Vec3| points.iter().map(|it| it.dot(&toward)).fold(f32::MIN, f32::max);
        let (sin, cos) = libm::sincosf(profile.length_angle);
        let first =
            (rotation * Vec3::new(sin, 0.0, cos)).xz().try_normalize(1e-3).unwrap_or(Vec2::x());
        let outline = octagon(first, |it| reach(Vec3::new(it.x, 0.0, it.y)) + radius);
        let rim = radius * (rotation * Vec3::y()).xz().norm();
        Footprint {
            field: self.field,
            plant: self.id_of(plant),
            outline: outline.into_iter().map(|it| it + base.xz()).collect(),
            bottom: base.y - reach(-Vec3::y()) - rim,
            top: base.y + reach(Vec3::y()) + rim,
        }
    }
}

impl Field {
    /// How far a footprint may reach from its root, in metres. An 8-DOP's corners stand out by 8%.
    fn footprint_reach(&self) -> f32 {
        1.1 * self.solids().map(|it| it.reach()).fold(0.0, f32::max)
    }

    /// Finds those that reach into a rectangle of the world.
    pub fn footprints(&self, rect: Rect, found: &mut Vec<Footprint>) {
        let around = rect.padded(self.footprint_reach());
        for plants in self.plants().filter(|it| it.population.is_solid()) {
            let corners =
                around.corners().map(|it| plants.site.to_field(Vec3::new(it.x, 0.0, it.y)).xz());
            let is_level = (plants.site.to_world * Vec3::y()).xz().norm() < 1e-4;
            plants.visit(
                Rect::around(corners).filter(|_| is_level).unwrap_or(plants.site.square()),
                |it| {
                    if around.contains(plants.site.in_world(it.root).xz())
                        && !plants.is_down(plants.id_of(it))
                    {
                        let overlaps = |it: &Footprint| {
                            Rect::around(it.outline.iter().copied())
                                .is_some_and(|it| it.overlaps(&rect))
                        };
                        found.extend(Some(plants.footprint(it)).filter(overlaps));
                    }
                },
            );
        }
    }

    /// The world bounds of the footprints that it had at the last call of the next.
    pub fn seen_footprints(&self) -> impl Iterator<Item = Rect> + '_ {
        self.facets
            .iter()
            .filter_map(|it| Some(it.footprint_changes.seen?.2))
            .filter(|it| *it != Rect::NOWHERE)
    }

    /// Adds the rectangles of the world in which its footprints may have changed since the last call.
    pub fn take_footprint_changes(&mut self, found: &mut Vec<Rect>) {
        let whole =
            self.solids().map(|it| it.rect_in_world()).reduce(Rect::union).unwrap_or(Rect::NOWHERE);
        let (id, reach) = (self.id, self.footprint_reach());
        for facet in &mut self.facets {
            let mut changes = std::mem::take(&mut facet.footprint_changes);
            let earlier =
                changes.seen.replace((facet.site.to_world, facet.site.cuts.plants.revision, whole));
            let areas = facet.changed_footprints(id, &mut changes, earlier.map(|it| it.1));
            let is_level = (facet.site.to_world * Vec3::y()).xz().norm() < 1e-4;
            let in_world = |rect: Rect| {
                let corners = rect.intersection(facet.site.square()).corners();
                Rect::around(corners.map(|it| facet.site.in_world(Vec3::new(it.x, 0.0, it.y)).xz()))
                    .filter(|_| is_level)
            };
            match areas.filter(|_| {
                earlier.is_some_and(|it| it.0 == facet.site.to_world && it.2.overlaps(&whole))
            }) {
                Some(areas) => found.extend(
                    areas.into_iter().map(|it| in_world(it).map_or(whole, |it| it.padded(reach))),
                ),
                None => found.extend(
                    earlier
                        .map(|it| it.2)
                        .into_iter()
                        .chain([whole])
                        .filter(|it| *it != Rect::NOWHERE),
                ),
            }
            facet.footprint_changes = changes;
        }
    }
}

impl Facet {
    /// Where the roots of changed footprints are; `None` if they may be anywhere.
    fn changed_footprints(
        &self,
        field: FieldId,
        changes: &mut FootprintChanges,
        since: Option<u64>,
    ) -> Option<Vec<Rect>> {
        let (states, solid) =
            (&self.site.cuts.plants, || self.plants(field).filter(|it| it.population.is_solid()));
        let down = solid().flat_map(|plants| {
            let cut =
                states.cut.range(PlantId::all(plants.population.species.owner())).map(|it| *it.0);
            cut.filter(move |it| plants.is_down(*it))
        });
        let earlier = std::mem::replace(&mut changes.down, down.collect());
        let mut areas = std::mem::take(&mut changes.areas);
        areas.extend(
            earlier
                .symmetric_difference(&changes.down)
                .filter_map(|it| states.root_of(*it))
                .map(Rect::at),
        );
        // A plant that was given a value, or is shown by a prefab, is among these too.
        for (_, root) in states
            .changes_since(since?)?
            .filter(|(id, _)| solid().any(|it| it.population.species.owner() == *id))
        {
            areas.push(Rect::at((*root)?));
        }
        areas.sort_unstable_by_key(Rect::bits);
        areas.dedup();
        Some(areas)
    }
}
