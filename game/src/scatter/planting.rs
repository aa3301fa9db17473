//! Decides, for each point of the lattice, whether a blade grows there and what it is like.

use super::{
    noise::{self, Dice},
    rules, Cell, Lattice,
};
use crate::{
    math::{lerp, Area, Vec2, Vec3},
    paint::Paint,
    settings::{GrassGrowth, GrassRules, MinMax},
    surface::{Ground, Patch, Spot},
};
use fyrox::core::algebra::Vector4;
use std::ops::Range;

/// Blades are this much of their height where they are about to give out.
const EDGE_HEIGHT: f32 = 0.55;

/// The level of the cells in which a whole field is walked: 16 m.
const WALK_LEVEL: u8 = 11;

/// One blade, in field space. Unmarked numbers run from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Planted {
    pub point: Cell,
    pub root: Vec3,
    pub normal: Vec3,
    /// Where in the field's range its width lies.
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

/// A point of ground on which something may grow.
pub(crate) struct Site<'a> {
    pub spot: Spot<'a>,
    /// The share of the field's density that grows.
    pub cover: f32,
    patch: f32,
}

impl Site<'_> {
    /// The factor on the height of plants, which are shorter where they thin out.
    pub fn vigour(&self) -> f32 {
        lerp(EDGE_HEIGHT, 1.0, self.cover)
    }
}

/// All that blades depend on, apart from the paint and the ground.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Planting {
    pub lattice: Lattice,
    pub height: MinMax,
    pub growth: GrassGrowth,
    pub rules: GrassRules,
    /// Gives a root's world height by a dot product; `None` where no rule asks for it.
    pub altitude: Option<Vector4<f32>>,
}

/// A direction's heading from +Z toward +X, in turns, to within 5°.
fn rough_turns(direction: Vec2) -> f32 {
    let cosine = direction.y / (direction.x.abs() + direction.y.abs() + 1e-9);
    (0.25 - 0.25 * cosine).copysign(direction.x)
}

impl Planting {
    /// Visits the blades among the `indices` lowest-ranked points of `cell`, in rank order.
    pub fn grow(
        &self,
        paint: &Paint,
        ground: &Ground,
        cell: &Cell,
        indices: Range<u64>,
        found: &mut impl FnMut(Planted),
    ) {
        let patch = ground.near(cell.area());
        indices
            .map(|index| cell.point(index))
            .filter(|point| self.lattice.touches(point))
            .filter_map(|point| self.blade(paint, &patch, point))
            .for_each(found);
    }

    /// Visits the blades of `area` whose rank is under `limit`, in no set order.
    pub fn walk(
        &self,
        paint: &Paint,
        ground: &Ground,
        area: Area,
        limit: u64,
        found: &mut impl FnMut(Planted),
    ) {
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
            let patch = ground.near(cell.area());
            self.lattice.visit(cell, &(0..limit), &mut |point| {
                self.blade(paint, &patch, point).into_iter().for_each(&mut *found);
            });
        }
    }

    /// What paint and rules allow at a point; `None` where that is under `least`.
    #[inline(always)]
    pub fn site<'a>(
        &self,
        paint: &Paint,
        ground: &Patch<'a>,
        at: Vec2,
        least: f32,
    ) -> Option<Site<'a>> {
        let mut cover = paint.density(at);
        if cover < least {
            return None;
        }
        let patch = noise::patches(self.lattice.top.noise, at * self.growth.patch_size.recip());
        cover *= rules::by_patchiness(*self.growth.patchiness, 1.0 - patch);
        if cover < least {
            return None;
        }
        let spot = ground.spot(at)?;
        let root = Vector4::new(at.x, spot.height, at.y, 1.0);
        cover *= rules::by_slope(&self.rules, &spot)
            * rules::by_layers(&self.rules, &spot)
            * rules::by_clearance(&self.rules, ground.clearance(at))
            * self.altitude.map_or(1.0, |row| rules::by_altitude(&self.rules, row.dot(&root)));
        (cover >= least).then_some(Site { spot, cover, patch })
    }

    #[inline(always)]
    fn blade(&self, paint: &Paint, ground: &Patch, point: Cell) -> Option<Planted> {
        let at = point.position();
        let dice = Dice::new(point.noise);
        let seed = self.lattice.top.noise;
        let site = self.site(paint, ground, at, dice.unit(0))?;

        let clumping = *self.growth.clumping;
        let (from_clump, clump) = noise::nearest_clump(seed, at * self.growth.clump_size.recip());
        // In a tuft, blades face outward, and partly the way that the whole tuft leans.
        let lean = Vec2::new(clump.unit(4) - 0.5, clump.unit(5) - 0.5);
        let spread = dice.unit(2) - 0.5;
        let in_tuft = rough_turns(from_clump + lean * 0.8) + spread * 0.25;
        let heading = lerp(spread, in_tuft, f32::from(dice.unit(7) < clumping));
        // Height and tint are painted coarsely; reading them a little to one side hides that.
        let nearby = at + Vec2::new(dice.unit(5) - 0.5, dice.unit(6) - 0.5) * Paint::COARSE_TEXEL;
        Some(Planted {
            point,
            root: Vec3::new(at.x, site.spot.height, at.y),
            normal: site.spot.normal,
            width: dice.unit(1),
            height: self.height.at(lerp(dice.unit(3), clump.unit(2), clumping))
                * paint.height(nearby)
                * site.vigour(),
            heading,
            shade: (site.patch + (clump.unit(3) - 0.5) * clumping * 0.5).clamp(0.0, 1.0),
            random: dice.unit(4),
            tint: paint.tint(nearby),
            soil: site.spot.color(),
        })
    }
}
