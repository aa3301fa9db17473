//! Shares a site's ground out among its biomes. The shares at a point add up to 1, so a seam is neither bare nor
//! doubled.

use super::{maps::SiteMaps, spot::SamplePoint};
use crate::{
    paint::SpeciesPaint,
    settings::{BiomeId, BiomeRules, MinMax, SiteSettings, Species},
};
use fyrox::core::algebra::Vector4;
use fyrox_grass_core::{
    facet::FacetId,
    math::{Vec2, Vec3},
    paint::{Layer, PaintMap},
    rect::Rect,
};

/// A band of height blends as if the ground's gradient were within these, so that it ends on a plain too.
const BAND_GRADIENTS: [f32; 2] = [0.01, 1.0];

/// What decides a species' share of the ground.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Membership {
    biome: BiomeId,
    /// Whether it stays under a layer that keeps trees.
    is_sturdy: bool,
}

impl Membership {
    /// `species` is fitted to its model.
    pub fn of(species: &Species) -> Self {
        Self { biome: species.biome(), is_sturdy: species.is_sturdy() }
    }
}

/// How a site measures altitude.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Altimeter {
    /// By a dot product with a homogeneous point.
    Level(Vector4<f32>),
    Radial,
}

#[derive(Default)]
pub(crate) struct BiomeMap {
    /// In order of precedence, with the base last. Empty for a field that has no layers.
    layers: Vec<(BiomeRules, PaintMap)>,
    /// In metres.
    blend: f32,
    span: f32,
    /// `None` if no layer has a band of height.
    altimeter: Option<Altimeter>,
}

/// A step at 0 as a box filter leaves it, so that all kinds of seam look alike.
fn ramp(at: f32, reach: f32) -> f32 {
    (0.5 + 0.5 * at / reach).clamp(0.0, 1.0)
}

/// A box filter of `width` metres, sampled on a rank-1 lattice. Most points are far from any seam, and need only
/// its corners.
#[inline]
fn blurred(at: Vec2, width: f32, value: impl Fn(Vec2) -> f32) -> f32 {
    const TAPS: u8 = 21;
    /// With 21, a Fibonacci lattice.
    const STEP: u8 = 8;
    let centre = value(at);
    if Rect::at(at).padded(width / 2.0).corners().iter().all(|it| value(*it) == centre) {
        return centre;
    }
    let offset = |tap: u8| ((f32::from(tap % TAPS) + 0.5) / f32::from(TAPS) - 0.5) * width;
    (0..TAPS).map(|tap| value(at + Vec2::new(offset(tap), offset(tap * STEP)))).sum::<f32>()
        / f32::from(TAPS)
}

impl BiomeMap {
    /// Returns where the shares have changed.
    pub fn sync(
        &mut self,
        site: &SiteSettings,
        paint: &SpeciesPaint,
        facet: FacetId,
        altimeter: Altimeter,
    ) -> Vec<Rect> {
        let base = (!site.biome_layers.is_empty()).then(BiomeRules::default);
        let painted =
            |it: &BiomeRules| (it.clone(), paint.get(it.id.paint_id()).map.of_facet(facet));
        let mut layers: Vec<_> = site.biome_layers.iter().rev().chain(&base).map(painted).collect();
        layers.sort_by_key(|it| !it.0.keeps_trees);
        let altimeter = layers.iter().any(|it| it.0.altitude.is_some()).then_some(altimeter);
        let earlier = std::mem::replace(
            self,
            Self { layers, blend: site.biome_blend, span: site.span, altimeter },
        );
        let pairs = || self.layers.iter().zip(&earlier.layers);
        let is_alike = self.layers.len() == earlier.layers.len()
            && self.altimeter == earlier.altimeter
            && pairs().all(|(now, then)| {
                now.0 == then.0 && (self.blend, self.span) == (earlier.blend, earlier.span)
            });
        if !is_alike {
            return vec![Rect::EVERYWHERE];
        }
        pairs()
            .flat_map(|(now, then)| now.1.rects_changed_since(&then.1))
            .map(|it| it.padded(self.blend / 2.0))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// How far from a change of the ground the shares may change, in metres.
    pub fn ground_reach(&self) -> f32 {
        f32::from(self.layers.iter().any(|it| !it.0.terrain_layers.is_empty())) * self.blend / 2.0
    }

    /// The share of the ground that a species' biome has at a spot.
    pub(super) fn share(&self, maps: &SiteMaps, spot: &SamplePoint) -> f32 {
        let (Membership { biome, is_sturdy }, reach) = (maps.membership, self.blend / 2.0);
        let layers = || self.layers.iter().filter(|it| !(is_sturdy && it.0.keeps_trees));
        let (mut own, mut left) = (0.0, 1.0);
        // Returns whether any ground is left.
        let mut claim = |id: BiomeId, share: f32| {
            let taken = share.min(left);
            (own, left) = (own + if id == biome { taken } else { 0.0 }, left - taken);
            left > 0.0
        };
        let around = Rect::at(spot.at).padded(reach);
        let mut painted = layers().filter(|it| it.1.is_painted_in(Layer::Biome, around));
        let is_open =
            painted.all(|(it, paint)| claim(it.id, self.painted_share(maps, paint, spot.at)));
        let has_rules =
            || maps.areas.has_biomes || self.altimeter.is_some() || self.ground_reach() > 0.0;
        if let Some(ground) = (is_open && has_rules()).then(|| spot.ground()).flatten() {
            let root = Vec3::new(spot.at.x, ground.height, spot.at.y);
            for (id, distance) in maps.areas.biomes_at(root, ground.normal) {
                if layers().any(|it| it.0.id == id) {
                    claim(id, ramp(-distance, reach));
                }
            }
            for (it, _) in
                layers().filter(|it| ground.terrain.is_some() && !it.0.terrain_layers.is_empty())
            {
                let region = maps.ground.floor_near(around);
                let showing = |at| Some(region.terrain_at(at)?.share_of_layers(&it.terrain_layers));
                claim(
                    it.id,
                    blurred(spot.at, self.blend, |at| {
                        showing(at).or_else(|| showing(spot.at)).unwrap_or(0.0)
                    }),
                );
            }
            for (id, band) in layers().filter_map(|it| Some((it.0.id, it.0.altitude?))) {
                claim(id, self.share_of_band(band, root, ground.normal));
            }
        }
        own + if biome == BiomeId::BASE { left } else { 0.0 }
    }

    /// Paint ends with the square or the facet, which is no seam.
    fn painted_share(&self, maps: &SiteMaps, paint: &PaintMap, root: Vec2) -> f32 {
        let own = paint.amount(Layer::Biome, root);
        let is_paintable = |at: Vec2| match maps.ground.sheet() {
            Some(_) => maps.ground.height_at(at).is_some(),
            None => at.amax() < self.span,
        };
        blurred(root, self.blend, |at| {
            Some(paint.amount(Layer::Biome, at))
                .filter(|it| *it == own || is_paintable(at))
                .unwrap_or(own)
        })
    }

    fn share_of_band(&self, band: MinMax, root: Vec3, normal: Vec3) -> f32 {
        let (altitude, up) = match self.altimeter {
            Some(Altimeter::Level(row)) => (row.dot(&root.push(1.0)), row.xyz()),
            _ => (root.norm(), root.normalize()),
        };
        let gradient = up.cross(&normal).norm().clamp(BAND_GRADIENTS[0], BAND_GRADIENTS[1]);
        let softness = gradient * self.blend / 2.0;
        ramp(altitude - band.min, softness) - ramp(altitude - band.max, softness)
    }

    /// Whether a species' biome plainly has none of the ground in `rect`.
    pub(super) fn is_absent_in(&self, maps: &SiteMaps, rect: Rect) -> bool {
        let Membership { biome, is_sturdy } = maps.membership;
        let Some((rules, paint)) =
            self.layers.iter().find(|it| it.0.id == biome && biome != BiomeId::BASE)
        else {
            return false;
        };
        let may_reach = |band: MinMax| match (self.altimeter, maps.ground.heights_in(rect)) {
            (Some(Altimeter::Level(row)), Some(heights)) if row.y > 0.9999 => {
                let margin = BAND_GRADIENTS[1] * self.blend / 2.0;
                heights.min + row.w < band.max + margin && heights.max + row.w > band.min - margin
            }
            _ => true,
        };
        is_sturdy && rules.keeps_trees
            || rules.terrain_layers.is_empty()
                && !paint.is_painted_in(Layer::Biome, rect.padded(self.blend / 2.0))
                && !maps.areas.has_biome_in(biome, rect)
                && !rules.altitude.is_some_and(may_reach)
    }

    pub fn bytes(&self) -> usize {
        self.layers.iter().map(|it| it.1.bytes()).sum()
    }
}
