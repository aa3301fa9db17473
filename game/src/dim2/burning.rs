//! Top-down foliage as fuel for a fire. Its plane is laid down as a plan.

use super::{colliders::Colliders, Foliage, World2d};
use crate::state::{Cuts, Fuel, FuelBed};
use fyrox::{
    core::pool::Handle,
    scene::{collider::BitMask, node::Node},
};
use fyrox_grass_core::{
    climate::{Climate, Curve},
    fire::{CELL_SIDE, FULL_LOAD},
    math::{Vec2, Vec3},
    rect::Rect,
};

/// A plant is fuel for this many of its widths round its root, and up to this many metres.
const REACH_WIDTHS: f32 = 0.75;
const MAX_REACH: f32 = 1.5;

fn laid(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

impl FuelBed for Foliage {
    fn cuts(&self) -> &Cuts {
        &self.cuts
    }

    fn cuts_mut(&mut self) -> &mut Cuts {
        &mut self.cuts
    }

    fn layers(&self) -> BitMask {
        self.settings.layers
    }

    fn local(&self, point: Vec3) -> Vec3 {
        laid(self.plane.local(point.xy()))
    }

    fn in_world(&self, point: Vec3) -> Vec3 {
        self.plane.in_world(point.xz()).push(self.z)
    }

    fn bounds(&self) -> Rect {
        self.settings.rect()
    }

    fn tallest(&self) -> f32 {
        self.settings.height.max
    }

    fn ground_at(&self, at: Vec2) -> Option<[Vec3; 2]> {
        self.bounds().padded(CELL_SIDE / 2.0).contains(at).then(|| [laid(at), Vec3::y()])
    }

    fn sky_and_wind(&self, _: Vec3, wind: Vec2) -> [Vec3; 2] {
        [Vec3::y(), laid(self.plane.local(self.plane.origin + wind))]
    }

    fn fuel_at(&mut self, ground: Vec3, time: f64, climate: &Climate) -> Fuel {
        let (at, year) = (ground.xz(), self.settings.year());
        // Top-down plants need no colliders.
        let groups: Vec<_> =
            self.refresh_near(Rect::at(at).padded(CELL_SIDE), &Colliders::default()).collect();
        let mut plants =
            groups.iter().filter_map(|it| self.groups.get(it)).flat_map(|it| &it.plants);
        let has_plant = plants.any(|(plant, _)| {
            (plant.root - at).norm()
                < (REACH_WIDTHS * plant.size.x).clamp(0.75 * CELL_SIDE, MAX_REACH)
                && self.regrowth.is_standing(
                    self.cuts
                        .tiles
                        .age_at(plant.cut_point(), time)
                        .min(self.cuts.burn_as_cut(at, time)),
                )
        });
        Fuel {
            load: FULL_LOAD
                * f32::from(has_plant)
                * *self.settings.season.flammability
                * year.blooming(climate.year),
            dryness: 1.0 - year.follow(Curve::GRASS_GREEN, climate.year),
        }
    }
}

impl World2d {
    pub fn beds(&self) -> impl Iterator<Item = (Handle<Node>, &dyn FuelBed)> {
        self.top_down.iter().filter_map(|it| Some((*it, self.foliage_of(*it)? as &dyn FuelBed)))
    }

    pub fn beds_mut(&mut self) -> impl Iterator<Item = &mut dyn FuelBed> {
        let has_any = !self.top_down.is_empty();
        let all = self.foliage.values_mut().take_while(move |_| has_any).map(|it| &mut *it.foliage);
        all.filter(|it| it.settings.is_top_down()).map(|it| it as &mut dyn FuelBed)
    }
}
