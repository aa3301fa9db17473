//! Cuts one field's plants, and counts them.

use super::field::LiveField;
use crate::{
    math::{Area, Vec2},
    motion::{CutAt, Regrowth, Stamp},
    scatter::noise::Dice,
    Cut,
};
use fyrox::fxhash::FxHashSet;

/// Up to about this many plants are counted one by one. More are estimated from an even sample.
const MOST_COUNTED: f64 = 500_000.0;

/// The most clippings from one cut.
const MOST_CLIPPINGS: f32 = 600.0;

impl LiveField {
    /// `cut` is in field space, and within its limits. Returns how many plants fell.
    pub fn cut(&mut self, cut: &Cut) -> u64 {
        if !cut.area().overlaps(&self.square()) {
            return 0;
        }
        let area = cut.area().clipped(self.square());
        let (patch, heights, regrowth) =
            (self.ground.near(area), cut.heights(), Regrowth::new(&self.settings.cutting));
        let anchor = cut.anchor().and_then(|at| self.ground.height_at(at));
        let reaches = |at: Vec2| {
            let top = self.settings.height.max * self.settings.paint.height(at);
            let ground = anchor.or_else(|| Some(patch.spot(at)?.height));
            ground.is_some_and(|ground| heights.max >= ground && heights.min <= ground + top)
        };
        let (mut mown, mut extent) = (FxHashSet::default(), None::<Area>);
        self.cuts.stamps.stamp(area, self.cuts.now, |texel, centre, time| {
            let falls =
                cut.covers(centre) && regrowth.is_standing(Some((*texel, time))) && reaches(centre);
            if falls {
                *texel = CutAt(time);
                mown.insert(CutAt::texel_at(centre));
                let around = Area::spanning(centre, centre).padded(0.5 / CutAt::TEXELS_PER_METRE);
                extent = Some(extent.map_or(around, |extent| extent.joined(around)));
            }
            falls
        });
        let Some(extent) = extent else { return 0 };

        let field = &self.settings;
        let expected =
            field.density() * mown.len() as f64 / f64::from(CutAt::TEXELS_PER_METRE).powi(2);
        let share = (MOST_COUNTED
            / (field.density() * f64::from((extent.max - extent.min).product())))
        .min(1.0);
        let flying = field.cutting.clippings.min(MOST_CLIPPINGS / (expected * share) as f32);
        let (mut fallen, ranks) = (0, (self.planting.lattice.threshold as f64 * share) as u64);
        self.planting.walk(&field.paint, &self.ground, extent, ranks, &mut |blade| {
            if blade.height > *field.cutting.stubble
                && mown.contains(&CutAt::texel_at(blade.root.xz()))
            {
                fallen += 1;
                if Dice::new(blade.point.rank).unit(0) < flying {
                    self.clippings.throw(&blade, field);
                }
            }
        });
        (f64::from(fallen) / share).round() as u64
    }
}
