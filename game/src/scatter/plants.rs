//! Decides, for each point of the lattice, whether a plant grows there and what it is like.

use super::{
    distribution::Scatter,
    habitat::Suitability,
    maps::{laid_over, SiteMaps},
    spot::SamplePoint,
};
use crate::{
    ground::{GroundPoint, GroundRegion},
    settings::{PlantId, Species},
};
use fyrox_grass_core::{
    facet::FacetId,
    lattice::Cell,
    math::{lerp, quick_round, rough_turns, Vec2, Vec3},
    noise::{nearest_clump, RandomBytes},
    paint::PaintMap,
    rect::Rect,
};
use std::ops::Range;

/// A field is walked in cells of at most this level, which is 16 m, and this many points. A point
/// takes longer to find among more.
const WALK_LEVEL: u8 = 11;
const WALK_POINTS: u64 = 256;

/// One plant, in field space. Unmarked numbers run from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plant {
    pub point: Cell,
    pub root: Vec3,
    pub normal: Vec3,
    /// Where in its species' range its width lies.
    pub width: f32,
    /// Height in metres.
    pub height: f32,
    /// Where in its species' range its height lies, before `height_factor`.
    pub stature: f32,
    /// Paint times habitat, from 0 to 2.
    pub height_factor: f32,
    /// Yaw in turns, from -1 to 1.
    pub heading: f32,
    /// How far it takes the patch colour.
    pub shade: f32,
    pub random: f32,
    /// Painted colour, as premultiplied RGBA.
    pub tint: [u8; 4],
    /// The colour of its ground, in the same form.
    pub soil: [u8; 4],
    /// How an area lays it over. A length of 127 is flat.
    pub lean: [i8; 2],
}

/// A point on which a plant grows, before anything else is known of that.
pub(crate) struct Root<'a> {
    pub point: Cell,
    at: Vec2,
    habitat: Suitability<'a>,
}

impl Root<'_> {
    /// Height and tint are painted coarsely; reading them a little to one side hides that.
    #[inline(always)]
    fn nearby(&self) -> Vec2 {
        let bytes = RandomBytes::new(self.point.noise);
        self.at + Vec2::new(bytes.unit(5) - 0.5, bytes.unit(6) - 0.5) * PaintMap::COARSE_TEXEL
    }
}

/// A surface's lattice is dense enough for its steepest faces, and the others take their share.
#[inline(always)]
fn takes(ground: &GroundPoint, point: &Cell) -> bool {
    RandomBytes::new(point.noise.rotate_left(17)).unit(0) * FacetId::MAX_SLANT < ground.slant
}

impl Scatter {
    /// Visits the plants among the `indices` lowest-ranked points of `cell`, in rank order.
    pub fn grow(
        &self,
        maps: &SiteMaps,
        cell: &Cell,
        indices: Range<u64>,
        found: &mut impl FnMut(Plant),
    ) {
        let region = maps.ground.near(cell.rect());
        indices
            .map(|index| cell.point(index))
            .filter(|point| self.lattice.touches(point))
            .filter_map(|point| self.root(maps, &region, point))
            .for_each(|root| found(self.plant(maps, &root)));
    }

    /// Visits the plants in `rect` whose rank is under `limit`, in no set order.
    pub fn walk(&self, maps: &SiteMaps, rect: Rect, limit: u64, found: &mut impl FnMut(Plant)) {
        self.walk_roots(maps, rect, limit, |_| true, |_| true, &mut |root| {
            found(self.plant(maps, root))
        });
    }

    /// A quicker `walk` that visits only wanted roots. `is_wanted` is skipped where `is_wanted_whole` holds.
    pub fn walk_roots(
        &self,
        maps: &SiteMaps,
        rect: Rect,
        limit: u64,
        is_wanted_whole: impl Fn(Rect) -> bool,
        is_wanted: impl Fn(Vec2) -> bool,
        found: &mut impl FnMut(&Root),
    ) {
        let (mut pending, is_whole) = (vec![self.lattice.top], self.is_whole(maps));
        while let Some(cell) = pending.pop() {
            if cell.rank >= limit || !self.lattice.touches(&cell) || !rect.overlaps(&cell.rect()) {
                continue;
            }
            if maps.ground.sheet().is_some() && maps.ground.heights_in(cell.rect()).is_none() {
                continue;
            }
            let is_inside = rect.contains(cell.rect().min) && rect.contains(cell.rect().max);
            if cell.level > WALK_LEVEL
                || cell.points_under(limit) > WALK_POINTS
                || !is_inside && cell.level > 0
            {
                pending.extend(cell.children());
                continue;
            }
            let (region, is_all_wanted) =
                (maps.ground.near(cell.rect()), is_wanted_whole(cell.rect()));
            // Where every point grows, the ground is a plane, and one habitat serves them all.
            let plane = is_whole.then(|| region.point(Vec2::zeros())).flatten();
            let mut whole = plane.map(|it| Root {
                point: cell,
                at: Vec2::zeros(),
                habitat: Suitability::whole(it),
            });
            self.lattice.visit(cell, &(0..limit), &mut |point| {
                let at = self.lattice.position(&point);
                if !is_all_wanted && !is_wanted(at) {
                    return;
                }
                if let Some(root) = &mut whole {
                    (root.point, root.at) = (point, at);
                    found(root);
                } else if let Some(root) = &self.root(maps, &region, point) {
                    found(root);
                }
            });
        }
    }

    /// Whether the plant on a root is taller than this many metres.
    #[inline]
    pub fn is_taller(&self, maps: &SiteMaps, root: &Root, height: f32) -> bool {
        let shortest = self.height.min * maps.height(root.nearby()) * root.habitat.factor.height;
        shortest > height * 1.001 || self.plant(maps, root).height > height
    }

    #[inline(always)]
    fn root<'a>(
        &self,
        maps: &SiteMaps,
        region: &GroundRegion<'a>,
        point: Cell,
    ) -> Option<Root<'a>> {
        let (at, least) = (self.lattice.position(&point), point.min_density());
        let mut spot = SamplePoint::new(region, at);
        if self.orientation.is_some() && !takes(spot.ground()?, &point) {
            return None;
        }
        if !maps.pre_sculpt_factors.is_empty() {
            let id = PlantId::scattered(maps.species, self.facet(), point.corner);
            spot.footing = maps.pre_sculpt_factors.get(&id).copied();
        }
        let habitat = self.suitability(maps, &spot, least)?;
        let is_crowded_out = match self.is_spaced_in_3d {
            true => self.has_neighbour_in_3d(maps, &point, at, &habitat.ground),
            false => self.spacing > 0.0 && self.lattice.is_crowded_out(&point, self.spacing),
        };
        (!is_crowded_out && !maps.is_crowded_at(at)).then_some(Root { point, at, habitat })
    }

    /// The plant that a next tile has on one of its points, if its ground and paint are as at this tile's edge.
    /// That tile may not be loaded.
    pub(super) fn plant_of_next_tile(&self, maps: &SiteMaps, point: Cell) -> Option<Plant> {
        let (at, reach) = (self.lattice.position(&point), self.lattice.square().max.x - 0.05);
        let edge = at.map(|it| it.clamp(-reach, reach));
        let region = maps.ground.floor_near(Rect::at(edge));
        let mut spot = SamplePoint::new(&region, edge);
        spot.beyond = at - edge;
        let habitat = self.suitability(maps, &spot, point.min_density())?;
        let is_crowded_out =
            self.spacing > 0.0 && self.lattice.is_crowded_out(&point, self.spacing);
        (!is_crowded_out && !maps.is_crowded_at(at))
            .then(|| self.plant(maps, &Root { point, at, habitat }))
    }

    /// Whether any facet takes a point of lower rank within the spacing. The back of a wall is left out.
    fn has_neighbour_in_3d(
        &self,
        maps: &SiteMaps,
        point: &Cell,
        at: Vec2,
        ground: &GroundPoint,
    ) -> bool {
        let own = [Vec3::new(at.x, ground.height, at.y), ground.normal]
            .map(|it| self.facet().in_field(it));
        maps.ground.all_sheets().iter().any(|sheet| {
            let [root, normal] = own.map(|it| sheet.facet.local(it));
            let is_rival = |other: &Cell, at: Vec2| {
                sheet.point_at(at).is_some_and(|it| {
                    let distance = (Vec3::new(at.x, it.height, at.y) - root).norm();
                    takes(&it, other) && distance < self.spacing && it.normal.dot(&normal) > -0.5
                })
            };
            sheet.bounds().is_intersects_sphere(root, self.spacing)
                && self.lattice.has_neighbour_on(
                    sheet.facet,
                    root.xz(),
                    self.spacing,
                    point.rank,
                    is_rival,
                )
        })
    }

    #[inline(always)]
    pub fn plant(&self, maps: &SiteMaps, root: &Root) -> Plant {
        let (&Root { point, at, ref habitat }, nearby) = (root, root.nearby());
        let seed = if self.lattice.tile.is_some() {
            self.lattice.pattern_noise
        } else {
            self.lattice.top.noise
        };
        let bytes = RandomBytes::new(point.noise);
        let clumping = self.clumping;
        let (from_clump, clump) =
            nearest_clump(seed, (at + self.pattern_offset) * self.clump_size.recip());
        // In a tuft, blades face outward, and more the way that the whole tuft leans.
        let lean = Vec2::new(clump.unit(4) - 0.5, clump.unit(5) - 0.5);
        let spread = bytes.unit(2) - 0.5;
        let in_tuft = rough_turns(from_clump + lean * 2.4) + spread * 0.2;
        let heading = lerp(spread, in_tuft, f32::from(bytes.unit(7) < 1.5 * clumping));
        let (stature, painted) =
            (lerp(bytes.unit(3), clump.unit(2), clumping), maps.height(nearby));
        Plant {
            point,
            root: Vec3::new(at.x, habitat.ground.height, at.y),
            normal: habitat.ground.normal,
            width: bytes.unit(1),
            height: (self.height.at(stature) * painted * habitat.factor.height)
                .min(2.0 * self.height.at(stature)),
            stature,
            height_factor: (painted * habitat.factor.height).min(2.0),
            heading,
            shade: (self.habitat.patterns.patch_at(self.noise_point(at, || habitat.ground.height))
                + (clump.unit(3) - 0.5) * clumping * 0.5)
                .clamp(0.0, 1.0),
            random: bytes.unit(4),
            tint: if habitat.tint[3] > 0 {
                laid_over(habitat.tint, maps.tint(nearby))
            } else {
                maps.tint(nearby)
            },
            lean: habitat.lean,
            soil: habitat.ground.color(),
        }
    }
}

/// The share of a species' plants that show the same picture as their neighbours.
pub(crate) fn drifting(species: &Species) -> f32 {
    (2.5 * *species.growth.clumping).min(0.85)
}

/// Which of its texture's columns a plant shows, as in `grass_pick` in `shaders/blade.glsl`.
pub(crate) fn texture_column(plant: &Plant, species: &Species, columns: u32) -> u32 {
    let random = (quick_round(plant.random * 256.0 - 0.5).clamp(0, 255) as f32 * 0.618_034).fract();
    let shade = quick_round(plant.shade * 63.0) as f32 / 63.0;
    let is_in_drift = (random * 23.0).fract() < drifting(species);
    let pick = if is_in_drift { shade * 1.6 + 0.003 } else { random * 7.0 };
    (pick.fract() * columns as f32) as u32
}
