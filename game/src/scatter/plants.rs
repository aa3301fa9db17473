//! Decides, for each point of the lattice, whether a plant grows there and what it is like.

use super::{
    habitat::Scatter,
    lattice::Cell,
    maps::SiteMaps,
    noise::{nearest_clump, RandomBytes},
};
use crate::{
    ground::GroundRegion,
    math::{lerp, Area, Vec2, Vec3},
    paint::Paint,
};
use std::ops::Range;

/// The level of the cells in which a whole field is walked: 16 m.
const WALK_LEVEL: u8 = 11;

/// One plant, in field space. Unmarked numbers run from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plant {
    pub point: Cell,
    pub root: Vec3,
    pub normal: Vec3,
    /// Where in its species' range its width lies.
    pub width: f32,
    /// In metres.
    pub height: f32,
    /// In turns, from -1 to 1.
    pub heading: f32,
    /// How far it takes the patch colour.
    pub shade: f32,
    pub random: f32,
    /// Painted colour, multiplied by its amount, then the amount.
    pub tint: [u8; 4],
    /// The colour of its ground, in the same form.
    pub soil: [u8; 4],
}

/// A direction's heading from +Z toward +X, in turns, to within 5°.
fn rough_turns(direction: Vec2) -> f32 {
    let cosine = direction.y / (direction.x.abs() + direction.y.abs() + 1e-9);
    (0.25 - 0.25 * cosine).copysign(direction.x)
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
        let region = maps.ground.near(cell.area());
        indices
            .map(|index| cell.point(index))
            .filter(|point| self.lattice.touches(point))
            .filter_map(|point| self.plant(maps, &region, point))
            .for_each(found);
    }

    /// Visits the plants of `area` whose rank is under `limit`, in no set order.
    pub fn walk(&self, maps: &SiteMaps, area: Area, limit: u64, found: &mut impl FnMut(Plant)) {
        let mut pending = vec![self.lattice.top];
        while let Some(cell) = pending.pop() {
            if cell.rank >= limit || !self.lattice.touches(&cell) || !area.overlaps(&cell.area()) {
                continue;
            }
            let is_inside = area.contains(cell.area().min) && area.contains(cell.area().max);
            if cell.level > WALK_LEVEL || !is_inside && cell.level > 0 {
                pending.extend(cell.children());
                continue;
            }
            let region = maps.ground.near(cell.area());
            self.lattice.visit(cell, &(0..limit), &mut |point| {
                self.plant(maps, &region, point).into_iter().for_each(&mut *found);
            });
        }
    }

    #[inline(always)]
    fn plant(&self, maps: &SiteMaps, region: &GroundRegion, point: Cell) -> Option<Plant> {
        let at = self.lattice.position(&point);
        let bytes = RandomBytes::new(point.noise);
        let seed = self.lattice.top.noise;
        let habitat = self.habitat(maps, region, at, bytes.unit(0), || region.point(at))?;
        if self.spacing > 0.0 && self.lattice.is_crowded_out(&point, self.spacing) {
            return None;
        }

        let clumping = *self.growth.clumping;
        let (from_clump, clump) = nearest_clump(seed, at * self.growth.clump_size.recip());
        // In a tuft, blades face outward, and more the way that the whole tuft leans.
        let lean = Vec2::new(clump.unit(4) - 0.5, clump.unit(5) - 0.5);
        let spread = bytes.unit(2) - 0.5;
        let in_tuft = rough_turns(from_clump + lean * 2.4) + spread * 0.2;
        let heading = lerp(spread, in_tuft, f32::from(bytes.unit(7) < 1.5 * clumping));
        // Height and tint are painted coarsely; reading them a little to one side hides that.
        let nearby = at + Vec2::new(bytes.unit(5) - 0.5, bytes.unit(6) - 0.5) * Paint::COARSE_TEXEL;
        Some(Plant {
            point,
            root: Vec3::new(at.x, habitat.ground.height, at.y),
            normal: habitat.ground.normal,
            width: bytes.unit(1),
            height: self.height.at(lerp(bytes.unit(3), clump.unit(2), clumping))
                * maps.height(nearby)
                * habitat.vigour,
            heading,
            shade: (habitat.patch + (clump.unit(3) - 0.5) * clumping * 0.5).clamp(0.0, 1.0),
            random: bytes.unit(4),
            tint: maps.tint(nearby),
            soil: habitat.ground.color(),
        })
    }
}
