//! One model plant, and how an instance set makes it from a lattice point or from a placement.

use super::{placed::Placed, InstanceSet};
use crate::{
    model::LoadedModel,
    paint::{PlantEdits, PlantPlacement},
    scatter::{
        areas::{AreaMap, RowSpot},
        maps::{laid_over, SiteMaps},
        plants::Plant,
    },
    settings::PlantId,
};
use fyrox::{core::algebra::UnitQuaternion, fxhash::FxHashSet};
use fyrox_grass_core::{
    lattice::Cell,
    math::{lerp, Vec2, Vec3},
    noise::RandomBytes,
    rect::Rect,
};
use std::f32::consts::TAU;

/// The least size of a young plant, against a grown one.
const YOUNGEST: f32 = 0.33;

/// One model plant, in field space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    pub number: u64,
    /// Where it meets the ground, and how far it is sunk from there.
    pub root: Vec3,
    pub sunk: Vec3,
    pub up: Vec3,
    /// Yaw in turns, from 0 to 1.
    pub heading: f32,
    pub height: f32,
    pub variant: usize,
    pub random: f32,
    pub shade: f32,
    pub tint: [u8; 4],
    /// How an area lays it over. A length of 127 is flat.
    pub lean: [i8; 2],
    /// Its quantile in the thinning order; `None` if it was placed, and always stays.
    pub share: Option<f32>,
}

impl Instance {
    pub fn base(&self) -> Vec3 {
        self.root - self.sunk
    }

    /// The shortest turn from Y to `up`.
    pub fn tilt_to(up: Vec3) -> UnitQuaternion<f32> {
        let half_turn = || UnitQuaternion::from_axis_angle(&Vec3::x_axis(), TAU / 2.0);
        UnitQuaternion::rotation_between(&Vec3::y(), &up).unwrap_or_else(half_turn)
    }

    /// As `plant_axes` in `shaders/model/plant.glsl`.
    pub fn rotation(&self) -> UnitQuaternion<f32> {
        Self::tilt_to(self.up)
            * UnitQuaternion::from_axis_angle(&Vec3::y_axis(), self.heading * TAU)
    }
}

impl InstanceSet {
    /// Takes up the edits since its last sync, and the rows if they may have changed. Returns where plants have.
    pub(super) fn sync_placed(
        &mut self,
        edits: &PlantEdits,
        areas: &AreaMap,
        mut has_new_rows: bool,
    ) -> Vec<Vec2> {
        let (facet, mut changed) = (self.form.scatter.facet(), Vec::new());
        let (own, earlier) = (self.id, self.edits.clone());
        for id @ PlantId { number, .. } in
            edits.differences(&earlier).filter(|it| it.species == own && !it.is_sown())
        {
            let placement = edits.placement(id).filter(|it| it.facet == facet.0);
            changed.extend(self.set_placed(number, placement).chain(id.scattered_at()));
            has_new_rows |= id.row_key().is_some();
        }
        if has_new_rows {
            let mut gone: FxHashSet<_> = self.placed.in_rows().collect();
            for plant in self.list_rows(edits, areas) {
                gone.remove(&plant.number);
                changed.extend(self.placed.set(plant.number, Some(plant)).into_iter().flatten());
            }
            changed.extend(gone.into_iter().flat_map(|it| self.placed.set(it, None)).flatten());
        }
        changed
    }

    /// Adds, changes or removes a single plant. Returns where it was and is, if it has changed.
    pub fn set_placed(
        &mut self,
        number: u64,
        placement: Option<PlantPlacement>,
    ) -> impl Iterator<Item = Vec2> {
        let placed = placement.map(|placement| Placed {
            number,
            placement,
            order: None,
            follows_row: false,
            noise: number,
        });
        self.placed.set(number, placed).into_iter().flatten()
    }

    /// How a sown plant stands when it is full-grown. Saved games rely on this arithmetic.
    pub fn placement_of_sown(&self, plant: PlantId) -> Option<PlantPlacement> {
        let bytes = RandomBytes::new(!plant.number);
        let variant = self.pick_variant(bytes).unwrap_or(0);
        Some(PlantPlacement {
            position: plant.scattered_at()?,
            heading: 360.0 * bytes.unit(3),
            height: self.heights().at(self.model.height_share_of(variant, bytes.unit(2))),
            variant: variant as u32,
            facet: plant.facet()?.0,
        })
    }

    /// The unedited plants of rows.
    fn list_rows(&self, edits: &PlantEdits, areas: &AreaMap) -> Vec<Placed> {
        let facet = self.form.scatter.facet();
        let in_row = |RowSpot { id, position, direction, number, order }| {
            let bytes = RandomBytes::new(number);
            let variant = self.pick_variant(bytes).filter(|_| !edits.has(id))?;
            let stature =
                if direction.is_some() { LoadedModel::own_stature() } else { bytes.unit(2) };
            let height = self.heights().at(self.model.height_share_of(variant, stature));
            let along = |it: Vec2| {
                (libm::atan2f(it.x, it.y) - self.model.profiles[variant].length_angle).to_degrees()
            };
            let placement = PlantPlacement {
                position,
                heading: direction.map_or(360.0 * bytes.unit(3), along),
                height,
                variant: variant as u32,
                facet: facet.0,
            };
            Some(Placed {
                number: id.number,
                placement,
                order: Some(order),
                follows_row: direction.is_some(),
                noise: !number,
            })
        };
        let mut all: Vec<_> = areas.row_spots(self.id).filter_map(in_row).collect();
        all.sort_by_key(|it| it.number);
        all.dedup_by_key(|it| it.number);
        all
    }

    /// The placed plants in a cell that have ground under them.
    pub fn placed_in(&self, maps: &SiteMaps, cell: &Cell) -> Vec<Instance> {
        let rect = cell.rect();
        let mut found: Vec<_> =
            self.placed.within(rect.intersection(self.form.scatter.lattice.square())).collect();
        found.sort_unstable_by_key(|it| it.number);
        found.retain(|it| {
            it.placement.position.x < rect.max.x && it.placement.position.y < rect.max.y
        });
        found.into_iter().filter_map(|it| self.placed_instance(maps, it)).collect()
    }

    /// `None` if it has no ground, or was sown where something has been built since.
    pub(super) fn placed_instance(&self, maps: &SiteMaps, placed: &Placed) -> Option<Instance> {
        let &Placed { number, placement, order, follows_row, noise } = placed;
        let PlantPlacement { position, heading, height, variant, .. } = placement;
        let region = maps.ground.near(Rect::at(position));
        let is_built_on = self.id_of(number).is_sown() && region.clearance(position) <= 0.0;
        let ground = self.form.scatter.afloat(region.point(position).filter(|_| !is_built_on)?);
        let (root, bytes) =
            (Vec3::new(position.x, ground.height, position.y), RandomBytes::new(noise));
        let variant = variant as usize % self.model.profiles.len();
        let areas =
            maps.areas.influence_over(order.unwrap_or(i32::MAX), self.id, root, ground.normal);
        let height = Some(height * areas.height.min(2.0))
            .filter(|it| areas.cover >= 0.5 && it >= PlantPlacement::HEIGHTS.start())?;

        let heading = (heading / 360.0).rem_euclid(1.0);
        let tint = laid_over(areas.packed_tint(), maps.tint(position));
        let plant = Instance {
            number,
            root,
            sunk: Vec3::zeros(),
            up: Vec3::y(),
            heading,
            height,
            variant,
            random: bytes.unit(0),
            shade: 0.0,
            tint,
            lean: areas.packed_lean(),
            share: None,
        };
        Some(self.stood(maps, plant, ground.normal, follows_row))
    }

    /// Sets the way that a plant grows, and how far it sinks for its stem to meet the ground all round.
    fn stood(
        &self,
        maps: &SiteMaps,
        mut plant: Instance,
        normal: Vec3,
        follows_row: bool,
    ) -> Instance {
        if self.form.is_prop {
            self.bed(maps, &mut plant, normal, follows_row);
            return plant;
        }
        let up = self.form.scatter.up_at(plant.root, normal, self.form.alignment);
        let slope = up.cross(&normal).norm() / up.dot(&normal).max(0.3);
        let outward = if self.form.scatter.orientation.is_some() { up } else { Vec3::y() };
        let depth = self.form.sink + 1.5 * slope * self.profile(&plant).stem_radius * plant.height;
        Instance { up, sunk: outward * depth, ..plant }
    }

    fn pick_variant(&self, bytes: RandomBytes) -> Option<usize> {
        let pick = (bytes.unit(0) + (bytes.unit(1) - 0.5) / 256.0) * self.form.weights.last()?;
        self.form.weights.iter().position(|sum| pick < *sum)
    }

    /// Raising the share of young plants shrinks more of them, and changes none of the rest.
    fn size_by_age(&self, bytes: RandomBytes) -> f32 {
        if bytes.unit(4) < self.form.young {
            lerp(YOUNGEST, 1.0, bytes.unit(5))
        } else {
            1.0
        }
    }

    /// `None` also for a plant that the artist has moved or deleted.
    pub(super) fn scattered(&self, maps: &SiteMaps, plant: &Plant) -> Option<Instance> {
        let id = PlantId::scattered(self.id, self.form.scatter.facet(), plant.point.corner);
        (!self.edits.has(id)).then(|| self.unedited(maps, plant))?
    }

    /// Saved scenes rely on this arithmetic.
    pub(super) fn unedited(&self, maps: &SiteMaps, plant: &Plant) -> Option<Instance> {
        let id = PlantId::scattered(self.id, self.form.scatter.facet(), plant.point.corner);
        let bytes = RandomBytes::new(!plant.point.noise);
        let scatter = &self.form.scatter;
        let variant = self.pick_variant(bytes)?;
        let height = scatter.height.at(self.model.height_share_of(variant, plant.stature))
            * plant.height_factor
            * self.size_by_age(bytes);
        let reach_under = |top: f32| {
            // A prop is as wide at the ground as anywhere.
            let top = if self.form.is_prop { plant.root.y + height } else { top };
            self.model.profiles[variant].reach_under((top - plant.root.y) / height) * height
        };
        if height < *PlantPlacement::HEIGHTS.start()
            || maps.ground.is_obstructed(plant.root.xz(), scatter.habitat.clearance[0], reach_under)
            || maps.areas.is_overhung(
                self.id,
                plant.root,
                plant.normal,
                self.model.profiles[variant].crown_radius() * height,
            )
        {
            return None;
        }
        let &Plant { root, normal, random, shade, tint, lean, .. } = plant;
        let (heading, share) =
            (plant.heading.rem_euclid(1.0), Some(scatter.share_under(plant.point.rank)));
        let (number, sunk, up) = (id.number, Vec3::zeros(), Vec3::y());
        let plant = Instance {
            number,
            root,
            sunk,
            up,
            heading,
            height,
            variant,
            random,
            shade,
            tint,
            lean,
            share,
        };
        Some(self.stood(maps, plant, normal, false))
    }
}
