//! A facet as fuel for a fire, and what a burn does to a model plant.

use super::{facet::Facet, population::Population, site::Site, Field};
use crate::{
    scatter::SamplePoint,
    settings::PlantShape,
    state::{Cuts, Fuel, FuelBed},
};
use fyrox::{
    core::pool::Handle,
    scene::{collider::BitMask, node::Node},
};
use fyrox_grass_core::{
    climate::{Climate, Curve},
    fire::{CELL_SIDE, FULL_LOAD, SCORCH_SECONDS},
    layers::Regrowth,
    math::{smoothstep, Vec2, Vec3},
    rect::Rect,
};

/// A tree is fuel only this many metres round its trunk, so that an overhanging crown takes no fire over a road. A
/// bush is for up to the second.
const TRUNK_REACH: f32 = 0.5;
const BUSH_REACH: f32 = 1.5;
const MODEL_LOAD: f32 = 0.5;

/// A crown burns away between these many seconds after the ground under it was lit.
const CROWN_SECONDS: [f32; 2] = [1.0, 11.0];

/// The seconds since fire first came under a crown; infinite if it has not.
pub(crate) fn crown_burn_age(cuts: &Cuts, root: Vec2, radius: f32) -> f32 {
    if cuts.burns.tiles.is_empty() {
        return f32::INFINITY;
    }
    let points = [[0.0, 0.0], [0.6, 0.0], [0.0, 0.6], [-0.6, 0.0], [0.0, -0.6]]
        .map(|it| root + Vec2::from(it) * radius);
    let ages = points.into_iter().map(|it| cuts.burns.age_at(it, cuts.now));
    // An earlier fire may have left some of that ground.
    let newest = ages.clone().fold(f32::INFINITY, f32::min);
    ages.filter(|it| *it < newest + SCORCH_SECONDS).fold(newest, f32::max)
}

/// How far a model plant is burnt, from 0 to 1, for an age from [`crown_burn_age`].
pub(crate) fn burnt_share(age: f32, regrowth: &Regrowth) -> f32 {
    smoothstep(CROWN_SECONDS[0], CROWN_SECONDS[1], age)
        * (1.0 - regrowth.growth(age - SCORCH_SECONDS))
}

impl Population {
    fn load_at(&self, site: &Site, spot: &SamplePoint, time: f64, year: Option<f32>) -> f32 {
        let (species, burn) = (&self.species, site.cuts.burn_as_cut(spot.at, time));
        if !species.is_model() {
            let is_standing =
                self.regrowth.is_standing(burn.min(site.cuts.cut_age_at(self.id, spot.at, time)));
            let Some(canopy) = is_standing.then(|| self.canopy_over(site, spot, 0.02)).flatten()
            else {
                return 0.0;
            };
            let height = canopy.heights.at(0.5);
            let width =
                if *species.shape == PlantShape::Mesh { height } else { species.width.at(0.5) };
            return self.density as f32 * canopy.cover * width * height * self.year.blooming(year);
        }
        let Some(instances) = self.instances(site).filter(|_| self.regrowth.is_standing(burn))
        else {
            return 0.0;
        };
        let plants = super::plants::Plants {
            field: Handle::<Node>::NONE.into(),
            site,
            population: self,
            instances,
            owner: self.owner,
        };
        let (most, mut load) = (if species.is_tree() { TRUNK_REACH } else { BUSH_REACH }, 0.0);
        plants.visit(Rect::at(spot.at).padded(most), |it| {
            let cut = site.cuts.age_of(plants.id_of(it)) + (time - site.now()) as f32;
            if (it.root.xz() - spot.at).norm()
                < plants.crown_radius(it).clamp(0.75 * CELL_SIDE, most)
                && self.regrowth.is_standing(cut)
            {
                load = MODEL_LOAD;
            }
        });
        load
    }

    /// Blades whose tips are yellow are dry all year.
    fn dryness(&self, year: Option<f32>) -> f32 {
        let tip = self.species.colors.tip.as_frgb();
        let is_blade = matches!(*self.species.shape, PlantShape::Curved | PlantShape::Triangle);
        (f32::from(is_blade) * smoothstep(0.85, 1.1, tip.x / tip.y.max(0.01)))
            .max(1.0 - self.year.follow(Curve::GRASS_GREEN, year))
    }
}

impl FuelBed for Facet {
    fn cuts(&self) -> &Cuts {
        &self.site.cuts
    }

    fn cuts_mut(&mut self) -> &mut Cuts {
        &mut self.site.cuts
    }

    fn layers(&self) -> BitMask {
        self.site.settings.layers
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.site.to_field(point)
    }

    fn in_world(&self, point: Vec3) -> Vec3 {
        self.site.in_world(point)
    }

    fn bounds(&self) -> Rect {
        self.site.square()
    }

    fn tallest(&self) -> f32 {
        Facet::tallest(self)
    }

    /// A cell on a rim has plants, though its middle may have no ground. So the point may be off `at`.
    fn ground_at(&self, at: Vec2) -> Option<[Vec3; 2]> {
        let cell = Rect::at(at).padded(0.4 * CELL_SIDE);
        let region = cell.overlaps(&self.bounds()).then(|| self.site.ground.floor_near(cell))?;
        let mut probes =
            [at].into_iter().chain(cell.corners()).filter(|it| self.bounds().contains(*it));
        probes
            .find_map(|at| region.point(at).map(|it| [Vec3::new(at.x, it.height, at.y), it.normal]))
    }

    fn sky_and_wind(&self, point: Vec3, wind: Vec2) -> [Vec3; 2] {
        let local = |it: Vec3| self.site.to_world.inverse_transform_vector(&it);
        [
            local(self.site.climate.up_at(self.site.in_world(point))),
            local(Vec3::new(wind.x, 0.0, wind.y)),
        ]
    }

    fn fuel_at(&mut self, ground: Vec3, time: f64, climate: &Climate) -> Fuel {
        let (site, region) = (&self.site, self.site.ground.near(Rect::at(ground.xz())));
        let (spot, year) =
            (SamplePoint::new(&region, ground.xz()), climate.year_at(site.in_world(ground), 0.5));
        let of_kind = |is_model| {
            self.populations
                .iter()
                .filter(move |it| it.species.is_model() == is_model && it.species.can_burn())
        };
        let (mut load, mut dry) = (0.0, 0.0);
        // Blades are quicker to ask, and are mostly enough.
        for population in of_kind(false).chain(of_kind(true)) {
            if load >= if population.species.is_model() { MODEL_LOAD / 2.0 } else { FULL_LOAD } {
                break;
            }
            let own = population.load_at(site, &spot, time, year)
                * *population.species.season.flammability;
            (load, dry) = (load + own, dry + own * population.dryness(year));
        }
        Fuel { load, dryness: dry / load.max(1e-6) }
    }
}

impl Field {
    pub fn beds(&self) -> impl Iterator<Item = &dyn FuelBed> {
        self.facets.iter().map(|it| it as &dyn FuelBed)
    }

    pub fn beds_mut(&mut self) -> impl Iterator<Item = &mut dyn FuelBed> {
        self.facets.iter_mut().map(|it| it as &mut dyn FuelBed)
    }

    pub fn set_climate(&mut self, climate: &Climate) {
        self.facets.iter_mut().for_each(|it| it.site.climate = *climate);
    }
}
