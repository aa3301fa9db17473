//! The blades of one leaf of each shape. Every number is chosen by eye.

use super::{
    super::{design::LeafShape, random::Random},
    canvas::{turned, Blade, Outline},
};
use crate::math::{lerp, smoothstep, Vec2, Vec3};
use std::f32::consts::PI;

/// The outlines that leaves of one shape are made of.
pub struct Leaf {
    shape: LeafShape,
    blade: Outline,
    /// That of a stalk or a twig.
    pub stalk: Outline,
    /// Its width, as a share of its length.
    pub width: f32,
}

impl Leaf {
    pub fn new(shape: LeafShape, width: f32) -> Self {
        use LeafShape::*;
        let swelling = Outline::swelling;
        let teeth = |t: f32, count: f32, depth: f32| 1.0 - depth * (1.0 - (t * count).fract());
        let lobes = |t: f32, count: f32| libm::sinf(t * count * PI).abs().sqrt();
        let (own, blade) = match shape {
            Oval => (0.56, Outline::new(7.0, |t| swelling(t, 0.45, 0.75))),
            Toothed => (0.74, Outline::new(6.0, |t| swelling(t, 0.3, 0.95) * teeth(t, 11.0, 0.16))),
            Lobed => (
                0.66,
                Outline::new(5.0, |t| swelling(t, 0.62, 0.6) * lerp(0.4, 1.0, lobes(t, 5.0))),
            ),
            Maple => (1.1, Outline::new(4.0, |t| swelling(t, 0.52, 1.1) * teeth(t, 4.0, 0.3))),
            Ivy => (1.0, Outline::new(3.0, |t| swelling(t, 0.34, 0.9))),
            Lance => (0.2, Outline::new(1.0, |t| swelling(t, 0.38, 0.85))),
            Needles => (0.11, Outline::new(0.0, |t| swelling(t, 0.4, 0.35))),
            Tufts => (0.035, Outline::new(0.0, |t| swelling(t, 0.3, 0.3))),
            Scales => (0.3, Outline::new(0.0, |t| swelling(t, 0.45, 0.5) * teeth(t, 5.0, 0.35))),
            Feather => (0.36, Outline::new(1.0, |t| swelling(t, 0.3, 0.7))),
            Fern => (
                0.36,
                Outline::new(9.0, |t| swelling(t, 0.16, 0.7) * lerp(0.25, 1.0, lobes(t, 12.0))),
            ),
            Fan => (1.0, Outline::new(1.0, |t| swelling(t, 0.6, 0.9))),
            // The wind has torn it.
            Paddle => (
                0.34,
                Outline::new(46.0, |t| {
                    let tears = [0.27, 0.41, 0.46, 0.63, 0.77]
                        .map(|it| smoothstep(0.0, 0.009, (t - it).abs()));
                    swelling(t, 0.5, 0.33) * lerp(0.15, 1.0, tears.iter().product())
                }),
            ),
            Sword => (
                0.13,
                Outline::new(0.0, |t| swelling(0.12 + 0.88 * t, 0.42, 0.8) * teeth(t, 21.0, 0.09)),
            ),
        };
        Self { shape, blade, stalk: Outline::new(0.0, |t| 1.0 - 0.55 * t), width: own * width }
    }

    /// Whether it grows straight from its twig, all round that.
    pub fn is_needle(&self) -> bool {
        matches!(self.shape, LeafShape::Needles | LeafShape::Tufts | LeafShape::Scales)
    }

    /// Adds the blades of a leaf that has this `width` in all. A frond has more and finer leaflets.
    pub fn add<'a>(
        &'a self,
        blades: &mut Vec<Blade<'a>>,
        [base, span]: [Vec2; 2],
        (width, is_frond): (f32, bool),
        color: Vec3,
        random: &mut Random,
    ) {
        use LeafShape::*;
        let (length, tilt) =
            (span.norm(), random.in_ball().xy() * if is_frond { 0.0 } else { 0.6 });
        let stalk_color = color.component_mul(&Vec3::new(1.3, 1.15, 0.9));
        let stalk = |share: f32| {
            Blade::new(
                base,
                span * share,
                length * if is_frond { 0.014 } else { 0.022 },
                &self.stalk,
                stalk_color,
            )
        };
        let blade = |span: Vec2, width: f32| Blade {
            tilt,
            ..Blade::new(base, span, width, &self.blade, color)
        };
        let from = |share: f32, blade: Blade<'a>| Blade { base: base + span * share, ..blade };
        match self.shape {
            Needles | Tufts | Scales | Sword => blades.push(blade(span, width)),
            Oval | Toothed | Lobed | Lance | Paddle => {
                let (share, bend) =
                    (if self.shape == Lobed { 0.06 } else { 0.15 }, random.around(0.0, 0.05));
                let bend = if is_frond { 0.0 } else { bend };
                blades.push(stalk(2.0 * share));
                blades.push(Blade {
                    bend,
                    has_shadow: true,
                    ..from(share, blade(span * (1.0 - share), width))
                });
            }
            Maple => {
                blades.push(stalk(0.4));
                for (angle, size) in
                    [(-1.55, 0.42), (1.55, 0.42), (-0.75, 0.6), (0.75, 0.6), (0.0, 0.7)]
                {
                    blades.push(from(0.3, blade(turned(span, angle) * size, 0.46 * size * width)));
                }
            }
            Ivy => {
                blades.push(stalk(0.35));
                for (angle, size) in
                    [(-2.0, 0.33), (2.0, 0.33), (-1.0, 0.56), (1.0, 0.56), (0.0, 0.72)]
                {
                    blades.push(from(0.27, blade(turned(span, angle) * size, 0.68 * size * width)));
                }
            }
            Fan => {
                let radius = (0.5 * width / length).min(0.55);
                blades.push(Blade { width: 0.035 * length, ..stalk(1.0 - radius) });
                for ray in 0..33 {
                    let angle = (ray as f32 / 16.0 - 1.0) * 2.0;
                    let size = radius * random.between(0.88, 0.99) * (1.0 - 0.05 * angle * angle);
                    let ray = from(
                        1.0 - radius,
                        blade(turned(span, angle) * size, 0.078 * size * length),
                    );
                    blades.push(Blade { color: color * random.around(1.0, 0.08), ..ray });
                }
            }
            Feather | Fern => {
                let (pairs, bare, slant) = match (self.shape, is_frond) {
                    (Feather, true) => (36, 0.08, 0.95),
                    (_, true) => (22, 0.14, 1.35),
                    _ => (9, 0.1, 1.2),
                };
                let (gap, fullness) =
                    (length / pairs as f32, if self.shape == Fern { 0.9 } else { 0.45 });
                for (pair, side) in (0..pairs).flat_map(|it| [(it, -1.0), (it, 1.0)]) {
                    let share = (pair as f32 + 0.5 + 0.2 * side) / pairs as f32;
                    // A palm's leaflets cling in threes, and the gaps between those show from afar.
                    let cling =
                        f32::from(self.shape == Feather && is_frond) * (1.0 - (pair % 3) as f32);
                    let angle = lerp(slant, 0.5 * slant, share * share * share)
                        + random.around(-0.07 * cling, 0.07);
                    let at = lerp(bare, 0.95, share);
                    let size = 0.48 * width / libm::sinf(slant)
                        * Outline::swelling(lerp(0.05, 0.97, share), 0.33, fullness)
                        * random.between(0.9, 1.0);
                    let size = size.min((1.0 - at) * length / libm::cosf(angle));
                    let thick = gap
                        * if self.shape == Fern { 0.72 } else { 0.46 }
                        * (self.width / 0.36).min(1.4);
                    blades.push(Blade {
                        bend: 0.04 * side,
                        color: color * random.around(0.95 + 0.15 * share, 0.07),
                        tilt: tilt + random.in_ball().xy() * 0.25,
                        ..from(at, blade(turned(span, side * angle) * (size / length), thick))
                    });
                }
                blades.push(stalk(0.97));
            }
        }
    }
}
